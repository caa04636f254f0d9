/* The keys of a log's rows, for all that write a log and for the reader. */
#ifndef MODEL_LOG_KEYS_H
#define MODEL_LOG_KEYS_H

#include "model/model.h"

typedef enum {
    LOG_TIME,
    LOG_NPC,
    LOG_ACTION,
    LOG_TARGET,
    LOG_STATUS,
    LOG_EVENT,
    LOG_INTENT,
    LOG_PROFILE,
    LOG_CLOCK,
    LOG_STATE,
    LOG_COLUMN_COUNT,
} LogColumn;

extern const char *const log_column_names[LOG_COLUMN_COUNT];

#define LOG_OWN_PREFIX "log."
#define LOG_PARAM_PREFIX "params."

/* The most seconds, either side of 0, that a row may give. It takes in seconds since 1970, and its
 * microseconds still fit a whole number. */
#define LOG_LATEST_TIME 1e12

/* An input keeps its name, and its former names, so each of these has as many `log.` before it as
 * it takes to differ from them all. Check the arena after either. */
const char *log_key(const Model *model, LogColumn column, Arena *arena);
const char *log_param_key(const Model *model, int param, Arena *arena);

/* Whether the rows that are written for this model have a target. */
bool log_has_target(const Model *model);

#endif
