/* The search along one axis for a switch point: the first value at which a condition starts to
 * hold. The grid is all the numbers with the axis's `places`, so it is far finer than its steps. */
#ifndef ANALYZE_SWITCH_POINT_H
#define ANALYZE_SWITCH_POINT_H

#include "analyze/axis.h"
#include "analyze/trial.h"
#include "platform/progress.h"

/* Whether the values between the steps were ruled out, or else why they were only sampled. Where
 * there are several causes, the one that comes last here is reported. */
typedef enum {
    EXACTNESS_PROVED,
    INEXACT_CYCLE,     /* memory goes round a cycle, and it matters where in it a pass moves on */
    INEXACT_MEMORY,    /* memory builds up from one decision to the next */
    INEXACT_TOO_HARD,  /* the solver gave up, or a real decision contradicted it */
    INEXACT_PLAN,      /* the condition depends on what a planner does */
    INEXACT_LONG_LIST, /* the trial has no space */
} Exactness;

typedef struct {
    double before, first; /* neighbours on the grid: it holds at `first`, and not at `before` */
    double at;            /* the shortest decimal that the tolerance cannot tell from them */
    bool inclusive;       /* it holds at `at` itself, and not only past it */
} SwitchPoint;

/* Stands for a plain value, such as a word or the start of a range. */
static inline SwitchPoint switch_point_at(double value) {
    return (SwitchPoint){value, value, value, true};
}

typedef struct {
    Trial *trial;
    const Axis *axis;
    bool (*holds)(void *context); /* the condition, by real decisions of the trial as it stands */
    void *context;
    Value truth;       /* the same condition, as a value of the trial's space */
    bool samples_only; /* there is no such value, so no proof is tried and the caller claims none */
    bool is_unseen;    /* the comparisons behind the condition are not in the space's graph */
    Exactness exactness; /* the worst of all the searches so far */
    int failed_proofs;
    const Progress *progress; /* or NULL; shown only while every step is being tried */
} SwitchSearch;

/* Looks past `from`, where the condition must not hold, as far as `to`, which may be the lower of
 * the two. False if it finds none. The trial is left at an arbitrary value of the axis. */
bool switch_search_find(SwitchSearch *search, double from, double to, SwitchPoint *point);

/* Sets the trial to this value of the axis, and tests the condition. */
static inline bool switch_search_holds_at(const SwitchSearch *search, double value) {
    trial_set(search->trial, search->axis->variable, value);
    return search->holds(search->context);
}

static inline void switch_search_downgrade(SwitchSearch *search, Exactness exactness) {
    if (exactness > search->exactness) {
        search->exactness = exactness;
    }
}

#endif
