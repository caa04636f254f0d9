/* A game's log against the model: where they disagree, and which NPCs flap. */
#ifndef ANALYZE_REPLAY_REPLAY_H
#define ANALYZE_REPLAY_REPLAY_H

#include "analyze/replay/recorder.h"
#include "platform/progress.h"

enum { MOST_MISMATCH_KINDS = 1000, MOST_FLAPPERS = 10 };

/* How far a logged number may be from the one that the game decided on. */
typedef struct {
    double amount;
    bool follows_floats; /* a large number may also move as far as a 32-bit float rounds it */
} Tolerance;

/* The rows on which the game chose one action, and the model another for one reason. Under an
 * `all` root, a row goes by the first machine that differs. */
typedef struct {
    bool close;         /* they are near misses */
    Choice game, model; /* with the targets of the first row */
    npcwhy_reason reason;
    int64_t count;
    int64_t line; /* this and the rest are of the first row */
    const char *npc;
    Microseconds time;
    Case snapshot;
} Mismatch;

/* How often one NPC changed its action in the log. */
typedef struct {
    const char *name;
    int64_t rows, switches, flips;
    int64_t first_flip_line;
    int flip_from, flip_to; /* the actions of the first flip */
    SwitchWatch *watches;   /* for each machine */
    Conduct conduct;
    Microseconds last_time;
} Flapper;

/* A task that some NPCs keep starting, and never finish. */
typedef struct {
    Attempts attempts; /* of the one that starts it most often */
    const char *npc;
    int npc_count;
} Unfinished;

typedef struct {
    Cycle cycle;
    const char *npc; /* of its longest stretch */
} LoggedCycle;

typedef struct {
    const npcwhy_model *model;
    Tolerance tolerance;
    int64_t rows, agree, close, disagree, bad; /* the last four add up to the first */
    int64_t switches, flips;                   /* the game's own */
    int npc_count;
    Names never_logged;
    Mismatch *mismatches; /* disagreements and then close ones, each by falling count */
    int mismatch_count;
    Flapper flappers[MOST_FLAPPERS]; /* by flips, then by switches */
    int flapper_count;
    LoggedCycle *cycles;    /* the longest in time first */
    Unfinished *unfinished; /* in the model's order */
    int cycle_count, unfinished_count;
} Replay;

typedef struct {
    LogReader *reader;
    LogPlayer *player;
    const npcwhy_model *model;
    Tolerance tolerance;
    const Progress *progress; /* or NULL */
    Recorder *recorder;       /* is shown each row that has a place; or NULL */
    Arena *arena;
    Diagnostics *diagnostics;
} ReplayJob;

/* Reports each bad row, and reads on. The result needs neither the reader nor the player. */
Replay replay_run(const ReplayJob *job);

/* Replays in silence up to the row on `line`. NULL after reporting that it is bad, absent or no
 * decision. */
const LogEntry *replay_to_line(const ReplayJob *job, int64_t line);

/* ---- habits.c ---- */

/* Shows the onlooker a sound row. It may run the entry's world again, for the same decision. */
void habits_see(Onlooker *onlooker, Flapper *npc, const LogEntry *entry, int64_t line);
/* After the last row. `has_statuses` says that the log tells when actions are done. */
void habits_sum_up(Replay *replay, Onlooker *onlooker, Flapper *npcs, bool has_statuses);

/* ---- near_miss.c ---- */

typedef struct NearMiss NearMiss;

NearMiss *near_miss_create(const npcwhy_model *model, Tolerance tolerance, Arena *arena);

/* Whether a tiny change to a row's inputs or timers makes the model choose what the game chose.
 * True only for a change that it has tried. The entry's world is left with that decision, or else
 * with the row's own; the snapshot is left as it was. */
bool near_miss_find(NearMiss *search, LogEntry *entry);

#endif
