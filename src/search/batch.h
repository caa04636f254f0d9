/* Evaluates a few values of a space at many points, and no more of the graph than they need. */
#ifndef SEARCH_BATCH_H
#define SEARCH_BATCH_H

#include "program/columns.h"
#include "search/space.h"

/* For one point at a time. */
typedef struct {
    const Space *space;
    Program program;
    double *frame;
} Slice;

/* It also works out the space's validity. */
Slice slice_make(const Space *space, const Value *values, int count, Arena *arena);
/* Fills the frame, and gives whether the point is valid. Plans come from the real planner. */
bool slice_evaluate(const Slice *slice, const double *point);

/* For one truth at one point: whether that is valid, and the truth holds there. */
bool space_holds_at(const Space *space, Value truth, const double *point);

/* For COLUMN_LANES points at a time, each in a lane of its own. */
typedef struct {
    const Space *space;
    double **lanes; /* for each dimension: its value in each lane, or NULL where it has no effect */
    int64_t spent;

    const Value *results;
    int result_count;
    LaneSet used;
    Columns *columns; /* NULL in a space with planners, whose lanes go through the slice */
    Slice slice;
    double *point, *numbers;
    int64_t cost; /* of a run */
} Batch;

/* Unless `frees_all`, a fixed dimension keeps its value. The graph is not read again. */
Batch *batch_create(const Space *space, const Value *results, int count, bool frees_all,
                    Arena *arena);

void batch_put(Batch *batch, int lane, const double *point);
/* Puts one point in every lane. */
void batch_fill(Batch *batch, const double *point);
/* Writes the dimensions that have lanes. */
void batch_get(const Batch *batch, int lane, double *point);

/* Of so many lanes, from the first. */
void batch_run(Batch *batch, int count);
/* These take the position of a result: the first of a truth, and the second of any other. */
LaneSet batch_truth(const Batch *batch, int result);
const double *batch_numbers(const Batch *batch, int result);

static inline int lowest_lane(LaneSet lanes) {
    return __builtin_ctzll(lanes);
}

/* One lane's way along one dimension, from where a truth holds to where it may not. */
typedef struct {
    int dimension;
    Bisection ends;
} Crossing;

/* Puts each lane at one end of its crossing, and runs them. */
void batch_run_ends(Batch *batch, const Crossing *crossings, int count, bool held);
/* Brings the two ends of each crossing together, as far as the truth that is the first result holds
 * at one and fails at the other. Gives the lanes where it does. */
LaneSet batch_bisect(Batch *batch, Crossing *crossings, int count);

#endif
