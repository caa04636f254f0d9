/* Each NAME_command.c defines one of these. */
#ifndef CLI_COMMANDS_H
#define CLI_COMMANDS_H

#include "cli/command.h"

extern const Command explain_command __attribute__((weak));
extern const Command test_command __attribute__((weak));
extern const Command sweep_command __attribute__((weak));
extern const Command why_command __attribute__((weak));
extern const Command boundaries_command __attribute__((weak));
extern const Command mutate_command __attribute__((weak));
extern const Command check_command __attribute__((weak));
extern const Command diff_command __attribute__((weak));
extern const Command replay_command __attribute__((weak));
extern const Command report_command __attribute__((weak));
extern const Command bench_command __attribute__((weak));
extern const Command init_command __attribute__((weak));
extern const Command schema_command __attribute__((weak));

#endif
