/* The ordinary worlds of a space, in which nothing has ended, started again, been suspended or been
 * proposed, and timers are short. Each dimension is drawn uniformly and independently from a fixed
 * seed. If the worlds are few enough, all are visited instead, and what is counted is exact.
 *
 *     Population population = population_make(space, results, count, work);
 *     while (population_next(&population)) { read population.batch; skip the invalid lanes }
 */
#ifndef ANALYZE_POPULATION_H
#define ANALYZE_POPULATION_H

#include "search/batch.h"

typedef struct {
    const Space *origin;
    Batch *batch;
    bool is_enumerated;
    int64_t total, placed;
    double *point;
    int *drawn, *resting; /* the dimensions that vary */
    int drawn_count, resting_count;
    Random random;
} Population;

/* `work` is the operations that all the worlds may take, which leaves a large model fewer. */
Population population_make(const Space *space, const Value *results, int count, double work);
/* Runs the batch on the next worlds. False when there are none left. */
bool population_next(Population *population);

/* A result that is a number, in one lane. */
static inline double population_number(const Population *population, int result, int lane) {
    const Graph *graph = population->origin->graph;
    const Value value = population->batch->results[result];
    return graph_is_constant(graph, value) ? graph->nodes[value].low
                                           : batch_numbers(population->batch, result)[lane];
}

#endif
