/* The options that `check` and `diff` share. */
#ifndef CLI_SEARCH_OPTIONS_H
#define CLI_SEARCH_OPTIONS_H

#include "cli/command.h"
#include "scenario/variable.h"

#define EFFORT_OPTION                                                                              \
    { "effort", "N", "search N times as long before giving up (default 1)" }
#define NO_Z3_OPTION                                                                               \
    { "no-z3", NULL, "never run Z3" }

/* False after reporting. */
static inline bool read_effort(Invocation *invocation, int option, double *effort) {
    return invocation_number(invocation, option, 0.001, 10000, effort);
}

/* What --set names, for a case that it has been applied to. */
const Variable *find_set_variables(Invocation *invocation, const Case *subject);

#endif
