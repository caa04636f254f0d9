/* What an NPC does again and again: the cycles that its actions come in, and the tasks that it
 * keeps starting. Simulations and logs show it each change of action, and it needs no more memory
 * for a long run than for a short one. */
#ifndef SCENARIO_CONDUCT_H
#define SCENARIO_CONDUCT_H

#include "scenario/history.h"

enum { LONGEST_CYCLE = 12, MOST_CYCLES = 64 };

/* A time in which one machine went round one cycle without a break. */
typedef struct {
    Microseconds from, to;
    int npc;
    int64_t line; /* of a log, where it starts */
} CycleSpell;

/* Actions that followed one another in the same order, three times running or more. */
typedef struct {
    int actions[LONGEST_CYCLE]; /* as first seen; -1 is nothing */
    int length;
    int64_t times;
    int64_t laps,
        quick_laps; /* from each start to its next; those that follow a stay of a second or less */
    double lap_seconds;   /* of all those */
    Microseconds covered; /* by all its stretches */
    CycleSpell longest;
} Cycle;

static inline double cycle_period(const Cycle *cycle) {
    return cycle->lap_seconds / (double)cycle->laps;
}

/* Whether it has the action, or one inside the group. */
bool cycle_has(const Cycle *cycle, const Model *model, int node);

/* Those of all the NPCs. Past MOST_CYCLES, a new one displaces the one that covers least. */
typedef struct {
    Cycle *items;
    int count;
} Cycles;

/* The longest in time first. */
void cycles_sort(Cycles *cycles);

/* One NPC's attempts at an action, a sequence or a `try`. One that is suspended is not cut short.
 */
typedef struct {
    int node;
    int64_t finished;
    int64_t worst_setback; /* the most times that it was cut short on the way to a finish */
    Microseconds last_finish;
    /* The rest is about the attempts since then. */
    int64_t starts, cut_short;
    Microseconds first_start, last_cut;
    /* Of the cut that is one too many: the decision, or NULL; and its place. */
    const Case *moment;
    int successor; /* the action that was chosen there, or -1 */
    Microseconds moment_time, moment_progress;
    int64_t moment_line;
} Attempts;

/* By the second cut a loop has usually settled. A task that has been done before gets the benefit
 * of the doubt for much longer than it has ever needed. */
static inline int64_t attempts_patience(const Attempts *attempts) {
    return attempts->finished == 0 ? 2 : 10 + 3 * attempts->worst_setback;
}

static inline bool attempts_never_finish(const Attempts *attempts) {
    return attempts->cut_short >= attempts_patience(attempts) && attempts->starts >= 3;
}

typedef struct CycleWatch CycleWatch;

/* Of one NPC. */
typedef struct {
    int npc;
    CycleWatch *watches; /* for each machine */
    Attempts *attempts;  /* at each node that it has started */
    int attempt_count;
} Conduct;

/* Hears of each spell when it is over, as a cycle whose `longest` is that spell. */
typedef void CycleListener(void *context, const Cycle *cycle);

/* What all the NPCs of a run share. */
typedef struct {
    const Model *model;
    Arena *arena;
    Cycles cycles;
    int moments_left;        /* that may yet be kept */
    bool needs_record;       /* a status alone does not say how an action of this model has ended */
    CycleListener *listener; /* or NULL */
    void *context;
} Onlooker;

Onlooker onlooker_make(const Model *model, Arena *arena);
Conduct conduct_make(const Onlooker *onlooker, int npc);

/* A decision at which one machine's action does not simply continue. */
typedef struct {
    const Case *snapshot;
    const npcwhy_world
        *world; /* that has decided it; by the `explain` schedule, if `needs_record` */
    int machine;
    int action; /* that follows, which in a log need not be the model's choice; or -1 */
    Microseconds time;
    int64_t line;
} Turn;

void conduct_see(Onlooker *onlooker, Conduct *conduct, const Turn *turn);
/* For a turn that is only rehearsed, as a run ends: notes what is done by then, and nothing else.
 */
void conduct_see_finishes(const Onlooker *onlooker, Conduct *conduct, const Turn *turn);
/* Whether some machine has gone round a cycle often enough for it to count, and still does. */
bool conduct_is_in_cycle(const Onlooker *onlooker, const Conduct *conduct);
/* Closes the cycles that are still going round. */
void conduct_end(Onlooker *onlooker, Conduct *conduct, Microseconds time);
/* The same where the NPC jumps to another state: no cycle reaches across that. */
void conduct_break(Onlooker *onlooker, Conduct *conduct, Microseconds time);
/* They are added if it has none. */
Attempts *conduct_attempts(const Onlooker *onlooker, Conduct *conduct, int node);

#endif
