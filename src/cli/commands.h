/* Each NAME_command.c defines one of these. */
#ifndef CLI_COMMANDS_H
#define CLI_COMMANDS_H

#include "cli/command.h"

extern const Command explain_command;
extern const Command test_command;
extern const Command sweep_command;
extern const Command why_command;
extern const Command boundaries_command;
extern const Command mutate_command;
extern const Command check_command;
extern const Command diff_command;
extern const Command replay_command;
extern const Command report_command;
extern const Command bench_command;
extern const Command init_command;
extern const Command schema_command;

#endif
