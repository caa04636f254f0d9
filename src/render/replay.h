/* The report of a replayed log. */
#ifndef RENDER_REPLAY_H
#define RENDER_REPLAY_H

#include "analyze/replay/replay.h"
#include "render/style.h"

typedef struct {
    const char *log_name;
    const char *model_path; /* for the cases in JSON, or NULL */
    const char *command;    /* that replayed it, ready for a shell; or NULL if it cannot be rerun */
} ReplayNames;

/* Any format but SVG. CSV has the table of mismatches alone. */
void render_replay(Buffer *output, const Replay *replay, ReplayNames names, npcwhy_world *world,
                   Style style, Arena *arena);

#endif
