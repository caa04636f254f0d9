/* Whether a tiny move of a row's inputs or timers makes the model choose what the game chose. */
#ifndef ANALYZE_REPLAY_NEAR_MISS_H
#define ANALYZE_REPLAY_NEAR_MISS_H

#include "program/interval.h"
#include "scenario/log_player.h"

typedef struct {
    double amount;
    bool follows_floats; /* a large number may also move as far as a 32-bit float rounds it */
} Tolerance;

typedef struct NearMiss NearMiss;

NearMiss *near_miss_create(const npcwhy_model *model, Tolerance tolerance, Arena *arena);

/* True only for a move that it has tried. The entry's world is left with that decision, or else
 * with the row's own; the snapshot is left as it was. */
bool near_miss_find(NearMiss *search, LogEntry *entry);

#endif
