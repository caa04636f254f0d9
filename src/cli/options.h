/* A command's options: reading them, and listing them in its help. */
#ifndef CLI_OPTIONS_H
#define CLI_OPTIONS_H

#include "cli/command.h"

/* `arguments[0]` is the command's name. False if --help was asked for or an error was reported. */
bool options_read(Invocation *invocation, int count, char **arguments);
void options_write_help(const Command *command, Arena *arena, Buffer *output);

#endif
