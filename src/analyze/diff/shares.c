/* Each change's share of the ordinary worlds. */
#include "analyze/diff/comparison.h"

#include "analyze/population.h"

enum { SAMPLE_WORK = 30000000 };

enum { IS_VALID, IS_CHANGED, FIRST_ACTION }; /* the results of the batch */

static void count_lanes(Comparison *comparison, const Population *population, double *point,
                        double *frame) {
    const Batch *batch = population->batch;
    const LaneSet valid = batch_truth(batch, IS_VALID);
    comparison->diff->compared += __builtin_popcountll(valid);
    for (LaneSet rest = valid & batch_truth(batch, IS_CHANGED); rest; rest &= rest - 1) {
        for (int result = FIRST_ACTION; result < batch->result_count; result++) {
            frame[batch->results[result]] =
                population_number(population, result, lowest_lane(rest));
        }
        batch_get(batch, lowest_lane(rest), point);
        const ChangeWitness region =
            comparison_region_at(comparison, point, frame, comparison->space->arena);
        comparison_enter(comparison, region, NULL)->count++;
        comparison->diff->changed++;
    }
}

void comparison_measure_shares(Comparison *comparison) {
    Space *space = comparison->space;
    Value *results = NULL;
    int count = 0;
    *TOOL_PUSH(space->arena, results, count) = space->valid;
    *TOOL_PUSH(space->arena, results, count) = comparison->differs;
    for (int side = OLD; side <= NEW; side++) {
        for (int machine = 0; machine < comparison->diff->models[side]->machine_count; machine++) {
            *TOOL_PUSH(space->arena, results, count) =
                comparison->records[side]->machines[machine].action;
        }
    }
    Population population = population_make(space, results, count, SAMPLE_WORK);
    comparison->diff->basis = population.is_enumerated ? DIFF_ENUMERATED : DIFF_SAMPLED;
    double *point = ARENA_COPY(space->arena, double, population.point, space->dimension_count);
    double *frame = frame_create(space->graph, space->arena);
    while (population_next(&population)) {
        count_lanes(comparison, &population, point, frame);
    }
}
