/* The sampler looks for a witness by local search, and then makes it round. It holds one point
 * of a tape, and can never prove that there is no witness. */
#ifndef SEARCH_SAMPLER_H
#define SEARCH_SAMPLER_H

#include "search/tape.h"

typedef struct {
    const Tape *tape;
    const Interval *ranges; /* that the slots stay within */
    double *frame;          /* the point, and every value there */
    const double *anchor;   /* for each dimension: what it holds if the tape has no slot for it */
    Random random;
    int64_t spent;
    Value frozen;    /* a slot that steps leave alone, or VALUE_FALSE */
    bool stays_near; /* no move goes further than it needs to */
    Worklist stale;  /* the values whose operands have changed */
} Sampler;

/* What a step passed on its way down from the goal. Missing values are VALUE_FALSE. */
typedef struct {
    Value branch; /* for the solver to branch on: the highest open truth, minimum or maximum */
    int branch_depth;
    Value comparison; /* the one nearest to the slot */
} Backtrace;

Sampler sampler_make(const Tape *tape, const double *anchor, Arena *arena);

/* Each of these moves the point, and leaves the frame up to date. */
void sampler_load(Sampler *sampler, const double *point);
void sampler_randomise(Sampler *sampler);
void sampler_set(Sampler *sampler, Value slot, double value);
/* Moves into these ranges, and keeps to them from now on. */
void sampler_enter(Sampler *sampler, const Interval *ranges);

/* Moves one slot. `settled`, which may be NULL, marks each minimum and maximum whose operand is
 * known, and so is nothing to branch on. */
Backtrace sampler_step(Sampler *sampler, const bool *settled);
/* Takes up to so many steps. Gives whether it ends on a witness. */
bool sampler_run(Sampler *sampler, int steps);

/* Whether the goal holds here, with the real planner where there is one. */
bool sampler_holds(Sampler *sampler);
/* Writes only the dimensions that the tape has slots for. */
void sampler_write_point(const Sampler *sampler, double *point);
double *sampler_point(const Sampler *sampler, Arena *arena);

/* sampler_witness.c. The sampler stands on a witness, before and after each of these. */

/* Takes out the targets and the state that the witness does not need, puts back the anchor's values
 * where they will do, and rounds the rest. */
void witness_round(Sampler *sampler, Arena *arena);

/* Pulls every slot towards the anchor. Gives how far away it stays: 1 for each slot that differs,
 * and at most 1 more for how much. */
double witness_pull_near(Sampler *sampler);

#endif
