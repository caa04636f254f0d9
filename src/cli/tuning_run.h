/* A sweep over a case that has `steps` or `simulate`. */
#ifndef CLI_TUNING_RUN_H
#define CLI_TUNING_RUN_H

#include "analyze/sweep/axis.h"
#include "cli/case_run.h"

/* Runs the case once for each value, and writes the section in any format. There is at least one
 * axis; it reports any that it cannot take. */
void tuning_case_run(CaseRun *run, Axes axes);

#endif
