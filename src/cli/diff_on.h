/* `diff --on`: two models, on case files or on a game's log. */
#ifndef CLI_DIFF_ON_H
#define CLI_DIFF_ON_H

#include "analyze/diff/diff.h"
#include "cli/command.h"

/* `model_paths` are those that `models` were loaded from. Failures are reported. */
Diff diff_on(Invocation *invocation, const char *path, const npcwhy_model *const models[2],
             const char *const model_paths[2]);

#endif
