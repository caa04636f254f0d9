#include "suite/case_run.h"

static void check_decision(CaseRun *run, const Expect *expect, const Explanation *explanation,
                           double at) {
    if (expect) {
        expect_check(expect, explanation,
                     arena_format(explanation->arena, "at %s s: ", number_shortest(at).text),
                     run->failures);
    }
}

void case_run_steps(CaseRun *run, const Timeline *timeline, SeeStep *see, void *context) {
    Arena scratch = tool_arena();
    for (TimelineWalk walk = timeline_walk(timeline, run->world, run->arena); timeline_next(&walk);
         arena_reset(&scratch)) {
        Explanation explanation;
        explanation_build_to((Narration){.unfolded = run->unfolded}, &explanation, run->world,
                             walk.now.state, &scratch);
        if (see) {
            see(context, &walk, &explanation);
        }
        check_decision(run, walk.step->expect, &explanation, walk.step->at);
        if (timeline_is_last(timeline, walk.step)) {
            check_decision(run, run->subject->expect, &explanation, walk.step->at);
        }
        run->has_bad_number |= explanation.has_bad_number;
    }
    arena_release(&scratch);
}

static SimulationResult run_seed(const CaseRun *run, const Simulation *simulation, int64_t seed) {
    return simulation_run(simulation, seed, run->world, NULL, run->progress, run->arena);
}

static void check_seeds(CaseRun *run, const Simulation *simulation, SeedSet failing) {
    const SimulationResult result = run_seed(run, simulation, failing.first);
    Failures own = {.arena = run->arena};
    simulation_check(&result, run->world, &own);
    for (int index = 0; index < own.count; index++) {
        failures_add(run->failures, "with seed %lld (%d of %d seeds fail%s): %s",
                     (long long)failing.first, failing.count, simulation->seed_count,
                     failing.count == 1 ? "s" : "", own.messages[index]);
    }
}

Simulated case_run_simulation(CaseRun *run, const Simulation *simulation, bool is_for_golden) {
    Simulated simulated = {0};
    Ensemble *ensemble = &simulated.ensemble;
    if (simulation->seed_count > 1) {
        *ensemble = simulation_run_seeds(simulation, run->progress, run->arena);
    }
    const SeedSet telling = ensemble->failing.count > 0 ? ensemble->failing : ensemble->faulty;
    simulated.result = run_seed(
        run, simulation, telling.count > 0 && !is_for_golden ? telling.first : simulation->seed);
    simulated.symptoms = simulation_symptoms(&simulated.result, run->arena);
    if (ensemble->count == 0) {
        simulation_check(&simulated.result, run->world, run->failures);
    } else if (ensemble->failing.count > 0) {
        check_seeds(run, simulation, ensemble->failing);
    }
    run->has_bad_number |= ensemble->has_bad_number || simulated.result.history.hazard ||
                           (simulated.result.bad_formula && !is_for_golden);
    return simulated;
}
