/* Cases that run over time: timelines, and the snapshots of any case. */
#ifndef SCENARIO_RUN_H
#define SCENARIO_RUN_H

#include "platform/progress.h"
#include "scenario/expect.h"
#include "scenario/history.h"

enum {
    STEP_KEY_AT,
    STEP_KEY_NAME,
    STEP_KEY_WORLD,
    STEP_KEY_STATUS,
    STEP_KEY_EVENT,
    STEP_KEY_INTENT,
    STEP_KEY_EXPECT,
    STEP_KEY_COUNT,
};

extern const char *const step_keys[STEP_KEY_COUNT];

typedef struct {
    double at;
    const char *name; /* or NULL */
    Place place;
    const Json *changes;     /* to the world, or NULL */
    npcwhy_status *statuses; /* for each machine, or NULL */
    int event;               /* or -1 */
    const char *intent;      /* or NULL */
    const Expect *expect;    /* or NULL */
} Step;

/* A case's `steps`: decisions at given times, with the state carried from each to the next. The
 * case's own state is that at time 0, and its event and intent belong to the first step. */
typedef struct {
    const Case *subject;
    Step *steps;
    int count;
} Timeline;

/* False after reporting. It borrows `subject`, which must have `steps`. */
bool timeline_read(Timeline *timeline, const Case *subject, Arena *arena, Diagnostics *diagnostics);

typedef struct {
    const Timeline *timeline;
    npcwhy_world *world;
    Arena *arena;
    const Step *step;
    /* The step's decision as a snapshot, with the step's `expect`. The next step changes it in
     * place, so case_copy what must last. */
    Case now;
} TimelineWalk;

/* for (TimelineWalk walk = timeline_walk(...); timeline_next(&walk);) { look at walk.now } */
TimelineWalk timeline_walk(const Timeline *timeline, npcwhy_world *world, Arena *arena);
/* Makes the decision of the step that it leaves, and applies the next step to the world. The
 * caller may use the world as it likes in between. False after the last step. */
bool timeline_next(TimelineWalk *walk);

/* From the first step to `tail` after the last. */
History timeline_history(const Timeline *timeline, Microseconds tail, npcwhy_world *world,
                         Arena *arena);

static inline bool timeline_is_last(const Timeline *timeline, const Step *step) {
    return step == &timeline->steps[timeline->count - 1];
}

/* Where a snapshot stands in its case. All zero is a case of one snapshot. */
typedef struct {
    CaseKind kind;
    bool follows;   /* its state is what the snapshot before it left, and the game's statuses */
    double seconds; /* since that one */
} Succession;

/* The snapshot lasts only for the call. */
typedef void SeeSnapshot(void *context, const Case *snapshot, Succession succession);

/* A snapshot is its own; a timeline has one for each step, and a simulation for each of its first
 * ticks. False for a sweep, which gives none. */
bool case_each_snapshot(const Case *subject, npcwhy_world *world, SeeSnapshot *see, void *context,
                        Diagnostics *diagnostics);

#endif
