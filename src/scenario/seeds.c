/* Each thread takes the next seed, runs it, and keeps only its totals. They are least values,
 * greatest values and sums of whole numbers, so they come out the same on any number of cores. */
#include "scenario/simulation.h"

#include "platform/threads.h"

#include <stdatomic.h>

typedef struct {
    const Simulation *simulation;
    const Progress *progress;
    Ensemble parts[MOST_THREADS];
    atomic_int next;
} SeedRuns;

static Ensemble ensemble_make(const Simulation *simulation, Arena *arena) {
    return (Ensemble){
        .ran = ARENA_NEW(arena, SeedTally, simulation->subject->model->model.node_count)};
}

static void merge_tally(SeedTally *tally, SeedTally other, bool is_first) {
    tally->low = is_first || other.low < tally->low ? other.low : tally->low;
    tally->high = is_first || other.high > tally->high ? other.high : tally->high;
    tally->sum += other.sum;
}

static void merge_seeds(SeedSet *set, SeedSet other) {
    set->first =
        other.count > 0 && (set->count == 0 || other.first < set->first) ? other.first : set->first;
    set->count += other.count;
}

static void merge(Ensemble *whole, const Ensemble *part, int node_count) {
    if (part->count == 0) {
        return;
    }
    for (TallyKind kind = 0; kind < TALLY_COUNT; kind++) {
        merge_tally(&whole->tallies[kind], part->tallies[kind], whole->count == 0);
    }
    for (int node = ROOT; node < node_count; node++) {
        merge_tally(&whole->ran[node], part->ran[node], whole->count == 0);
    }
    merge_seeds(&whole->failing, part->failing);
    merge_seeds(&whole->faulty, part->faulty);
    whole->fingerprint += part->fingerprint;
    whole->has_bad_number |= part->has_bad_number;
    whole->count += part->count;
}

static SeedTally tally_of(int64_t value) {
    return (SeedTally){value, value, (double)value};
}

static Ensemble sum_up(const SimulationResult *result, npcwhy_world *world, Arena *arena) {
    const History *history = &result->history;
    const int64_t measures[TALLY_COUNT] = {history->switches, history->flips,
                                           history->delay.longest, history->delay.total,
                                           result->lost};
    Failures failures = {.arena = arena};
    simulation_check(result, world, &failures);
    Ensemble own = ensemble_make(result->simulation, arena);
    own.count = 1;
    for (TallyKind kind = 0; kind < TALLY_COUNT; kind++) {
        own.tallies[kind] = tally_of(measures[kind]);
    }
    for (int node = ROOT; node < history->model->model.node_count; node++) {
        own.ran[node] = tally_of(history->lanes[node].ran);
    }
    own.failing = (SeedSet){failures.count > 0, result->seed};
    own.faulty = (SeedSet){simulation_symptoms(result, arena).has_fault, result->seed};
    own.fingerprint = result->simulation->seed_count == 1
                          ? history->fingerprint
                          : fingerprint_number(history->fingerprint, (uint64_t)result->seed);
    own.has_bad_number = history->hazard != NULL;
    return own;
}

static void run_seeds(void *context, int thread) {
    SeedRuns *runs = context;
    const Simulation *simulation = runs->simulation;
    const npcwhy_model *model = simulation->subject->model;
    npcwhy_world *world = npcwhy_world_create(model);
    Arena scratch = tool_arena();
    for (int index = 0; (index = runs->next++) < simulation->seed_count; arena_reset(&scratch)) {
        progress_show(thread == 0 ? runs->progress : NULL, "running seeds", index,
                      simulation->seed_count);
        const SimulationResult result =
            simulation_run(simulation, simulation->seed + index, world, NULL, NULL, &scratch);
        const Ensemble own = sum_up(&result, world, &scratch);
        merge(&runs->parts[thread], &own, model->model.node_count);
    }
    arena_release(&scratch);
    npcwhy_world_free(world);
}

Ensemble simulation_run_seeds(const Simulation *simulation, const Progress *progress,
                              Arena *arena) {
    const int thread_count =
        simulation->seed_count < threads_count() ? simulation->seed_count : threads_count();
    SeedRuns runs = {simulation, .progress = progress};
    for (int thread = 0; thread < thread_count; thread++) {
        runs.parts[thread] = ensemble_make(simulation, arena);
    }
    threads_run(thread_count, run_seeds, &runs);
    for (int thread = 1; thread < thread_count; thread++) {
        merge(runs.parts, &runs.parts[thread], simulation->subject->model->model.node_count);
    }
    return runs.parts[0];
}
