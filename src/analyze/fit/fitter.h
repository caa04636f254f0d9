/* What the files of this folder share.
 *
 * A wish is something that must hold: a case's `expect`, or an invariant in one world. A setting is
 * an array with a value for each dial. Most wishes become truths of one space, whose only free
 * dimensions are the dials, so the columns judge 64 settings at once and the solver can prove that
 * there is none. What cannot be put so, such as a simulation, is judged by really running it. */
#ifndef ANALYZE_FIT_FITTER_H
#define ANALYZE_FIT_FITTER_H

#include "analyze/fit/fit.h"
#include "analyze/trial.h"
#include "platform/threads.h"
#include "search/search.h"

/* No search for a value, or for the end of a range, goes further from 0. */
#define FURTHEST_VALUE 1e9

typedef struct {
    const Audition *audition; /* NULL for an invariant */
    FitCitation citation;
    Value truth;     /* which holds wherever the wish does */
    Value hazard;    /* a NaN has a say, which fails the case as a rule, whatever its truth */
    bool needs_run;  /* it may fail where its truth holds, even with no hazard */
    bool is_unmet;   /* it is run, and failed where the last search began */
    bool is_excused; /* it has been given up, and counts as holding */
    bool *reads;     /* for each dial: it may have a say */
} Wish;

typedef struct Stencil Stencil;

typedef struct {
    const FitJob *job;
    const npcwhy_model *model;
    Arena *arena;
    Trial *trial;
    Space *space; /* the trial's */
    int dial_count;
    int *dimensions; /* for each dial */
    double *home;    /* the setting of today, within the dials' limits */
    bool may_change_sign;
    bool stops_at_failure; /* the runs after one that fails count as failing, which saves time */
    bool may_need_fewer;   /* the search for a smaller set of dials has run out */
    Wish *wishes;
    int wish_count;
    Batch *batch;  /* of all their truths; made again when there are more */
    LaneSet unrun; /* in the last judgement: a truth failed there, so nothing was run */
    Stencil *stencils;
    int stencil_count;
    npcwhy_world *worlds[MOST_THREADS];
    int64_t spent;
    Random random;
} Fitter;

/* ---- wishes.c ---- */

Fitter fitter_make(const FitJob *job, Arena *arena);
void fitter_release(Fitter *fitter);

static inline double *setting_copy(const Fitter *fitter, const double *setting) {
    return ARENA_COPY(fitter->arena, double, setting, fitter->dial_count);
}

/* The values that searches give a dial. */
Interval dial_bounds(const Fitter *fitter, int dial);
/* The nearest of those to `value`, on the dial's grid. */
double dial_admit(const Fitter *fitter, int dial, double value);
/* What a change to it is measured against. */
double dial_scale(const Fitter *fitter, int dial);
/* Whether a case takes the dial's value, and does not have its own or its profile's. */
bool case_follows_dial(const Fitter *fitter, const Case *subject, int dial);
/* The case's params under a setting. */
double *params_under(const Fitter *fitter, const Case *subject, const double *setting,
                     Arena *arena);
double *setting_point(const Fitter *fitter, const double *setting, Arena *arena);

/* Judges up to COLUMN_LANES settings, one after another in `settings`. `failing` gets the lanes in
 * which each wish is seen to fail. Where a truth fails, nothing is run; and where no unmet wish is
 * mended, the other runs are spared. Gives the lanes in which all hold. */
LaneSet wishes_judge(Fitter *fitter, const double *settings, int count, LaneSet *failing);
/* It leaves each wish's truth in the batch. */
bool wishes_hold(Fitter *fitter, const double *setting);
/* By real decisions: the first thing that is wrong, or NULL. */
const char *wish_failure(Fitter *fitter, const Wish *wish, const double *setting, Arena *arena);
bool wishes_need_runs(const Fitter *fitter);
void wishes_mark_unmet(Fitter *fitter, const double *setting);

/* ---- truths.c. Each adds a wish. ---- */

void wish_for_case(Fitter *fitter, const Audition *audition);
/* False if it cannot be put as a truth. */
bool wish_for_invariant(Fitter *fitter, int invariant, const Case *world);
void stencils_release(Fitter *fitter);

/* ---- solve.c ---- */

/* Numbers of wishes. */
typedef struct {
    int *items;
    int count;
} WishSet;

typedef struct {
    SearchVerdict verdict;
    double *setting;  /* FOUND: all hold there. Otherwise the best that was met */
    WishSet conflict; /* NONE */
} Solution;

/* Moves only the dials that are `free`, from `start`. `budget` is in operations. */
Solution solve(Fitter *fitter, const bool *free, const double *start, int64_t budget);
/* The same for all the dials that have a say. Of its conflict no wish can be left out, and it is as
 * small as a quick look finds. */
Solution solve_or_refute(Fitter *fitter, const bool *free, const double *start, int64_t budget);

/* For which values a conflict is proved: within dial_bounds, up to FURTHEST_CLAIMED, or for all. */
typedef enum {
    CONFLICT_WHERE_SEARCHED,
    CONFLICT_WHERE_MODERATE,
    CONFLICT_EVERYWHERE
} ConflictReach;

ConflictReach conflict_reach(Fitter *fitter, WishSet conflict);

/* ---- evolution.c ---- */

/* Moves `setting` to the best that it meets, and gives whether all wishes hold there. If they do,
 * it also lies well inside the region in which they do, where that has an inside. */
bool evolve(Fitter *fitter, const bool *free, double *setting, int64_t budget);

/* Tries 64 values of each dial that is `free`, alone, and moves the one that leaves the fewest
 * failures. Gives that dial, or -1 if none does better than `setting`. */
int move_best_dial(Fitter *fitter, const bool *free, double *setting);

/* ---- ranges.c. All wishes hold at `setting`. ---- */

/* A range that is reported is proved, and is about the cases alone. */
typedef enum { RANGE_TO_SETTLE, RANGE_TO_REPORT } RangeUse;

FitRange range_find(Fitter *fitter, const double *setting, int dial, RangeUse use);
void round_ties(Fitter *fitter, double *setting);
/* Moves one dial towards home, to a round value with some room to spare. False if it has no room,
 * as when it must tie with another. */
bool settle_dial(Fitter *fitter, double *setting, int dial);

/* ---- invariants.c ---- */

typedef enum { INVARIANTS_HOLD, INVARIANTS_WISHED, INVARIANTS_BROKEN } InvariantsVerdict;

/* For each invariant that the setting breaks, it adds a wish if it can. One that is broken today
 * already, or that is undecided, gets only a word in the result. */
InvariantsVerdict invariants_enforce(Fitter *fitter, const double *setting, Fit *fit);

#endif
