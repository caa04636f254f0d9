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

SimulationResult case_run_simulation(CaseRun *run, const Simulation *simulation) {
    const SimulationResult result =
        simulation_run(simulation, run->world, NULL, run->progress, run->arena);
    Explanation explanation;
    case_apply(&result.last, run->world);
    explanation_build(&explanation, run->world, result.last.state, run->arena);
    check_decision(run, run->subject->expect, &explanation,
                   to_seconds((result.history.decisions - 1) * simulation->tick));
    simulation_check(&result, run->failures);
    run->has_bad_number |= result.history.hazard != NULL;
    return result;
}
