/* A state as JSON. Cases, `next` and saved states all use these keys. */
#ifndef RUNTIME_STATE_JSON_H
#define RUNTIME_STATE_JSON_H

#include "base/json.h"
#include "runtime/runtime.h"

/* Any of them may be NULL. */
typedef struct {
    const Json *current; /* null, a name, {action, target, status, elapsed, groups}, or a list */
    const Json *memory;  /* cell: value */
    const Json
        *cooldowns; /* node or node:target: seconds left; or node: a list of {target, seconds} */
    const Json *timers;  /* cell: seconds of a pending dwell, or a trace's age */
    const Json *stack;   /* suspended states, oldest first: {action, elapsed, groups} */
    const Json *retries; /* node: how often it has failed and started again */
    const Json *repeats; /* node: how often it has been done and started again */
} StateJson;

/* The keys of a current action. A suspended one has those before ACTIVITY_KEY_TARGET. */
enum {
    ACTIVITY_KEY_ACTION,
    ACTIVITY_KEY_ELAPSED,
    ACTIVITY_KEY_GROUPS,
    ACTIVITY_KEY_TARGET,
    ACTIVITY_KEY_STATUS,
    ACTIVITY_KEY_COUNT,
};

/* The keys of one target's cooldown. */
enum { RESTING_KEY_TARGET, RESTING_KEY_SECONDS, RESTING_KEY_COUNT };

extern const char *const resting_keys[RESTING_KEY_COUNT];
extern const char *const activity_keys[ACTIVITY_KEY_COUNT];
extern const char *const status_names[NPCWHY_FAILED + 1];

/* Resets the state, then reads it. A name may be `attack:orc`. False after reporting errors. */
bool state_read_json(npcwhy_state *state, const StateJson *json, Diagnostics *diagnostics);
/* The same for a saved game. A part that is well formed but does not fit the model is no error: it
 * is reported to `misfits` and left out. */
bool state_read_what_fits(npcwhy_state *state, const StateJson *json, Diagnostics *errors,
                          Diagnostics *misfits);

/* An object, which borrows from the state. Parts of it are missing if the arena fails. */
Json state_to_json(const npcwhy_state *state, Arena *arena);
/* Writes its members into an object that the caller has begun. False if memory ran out. */
bool state_write_json(const npcwhy_state *state, JsonWriter *writer);
/* The whole object of npcwhy_state_save. If memory runs out, the writer's buffer has failed. */
void state_write_saved(const npcwhy_state *state, JsonWriter *writer, const char *key);

#endif
