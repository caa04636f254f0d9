/* How cases that are meant to join a suite name their model. */
#ifndef CLI_SAVED_MODEL_PATH_H
#define CLI_SAVED_MODEL_PATH_H

#include "cli/command.h"

/* NULL where they should not name it. */
const char *saved_model_path(Invocation *invocation, const npcwhy_model *model);

#endif
