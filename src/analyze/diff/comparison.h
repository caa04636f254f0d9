/* Two models in one space, under one set of params. compare.c has the steps. */
#ifndef ANALYZE_DIFF_COMPARISON_H
#define ANALYZE_DIFF_COMPARISON_H

#include "analyze/diff/diff.h"
#include "search/difference.h"
#include "search/list_bound.h"

/* One world of a change, and the action of each machine of each model there. */
typedef struct {
    const double *point;
    int *actions[2];
} ChangeWitness;

typedef struct {
    const DiffOptions *options;
    Diff *diff;
    Space *space;
    const Record *records[2];
    TargetNeeds needs[2];
    Value differs;
    Difference difference;
    Value sought;      /* one of its two truths */
    bool *suspects[2]; /* for each node of each model: the edit touches it */
    Value *chosen[2];  /* and the truth that it is chosen, in the terms of `difference` */
    Budget budget;
    ChangeWitness *regions; /* for each change */
    int region_count;
    int open_pairs; /* of actions, for which it is undecided whether one changes to the other */
    bool ran_out, needs_list; /* of a search that was undecided */
} Comparison;

ChangeWitness comparison_region_at(const Comparison *comparison, const double *point,
                                   const double *frame, Arena *arena);
/* The change that a world belongs to, which is added if it is new. */
DiffChange *comparison_enter(Comparison *comparison, ChangeWitness region, const char *state);

/* A witness counts only if real decisions confirm it. Until a change is known, any difference will
 * do. After that it matters what both models choose, which takes more rows. */
SearchResult comparison_find(const Comparison *comparison, const Space *space, Budget *budget,
                             Value truth, bool is_first, SearchOptions options);
void comparison_note_obstacle(Comparison *comparison, const SearchResult *result);

/* shares.c */
void comparison_measure_shares(Comparison *comparison);

/* splits.c */
void comparison_find_rare_changes(Comparison *comparison);
/* Holds where both models choose as they do in the region. */
Value comparison_in_region(const Comparison *comparison, Graph *graph, const ChangeWitness *region);

#endif
