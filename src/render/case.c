#include "render/case.h"

#include "render/history.h"
#include "render/results.h"
#include "render/sweep.h"
#include "render/symptoms.h"

#include <assert.h>

enum { MAP_AXES = 2 };

/* With no output, it writes the case's line in a golden of decisions. */
static void decide_snapshot(CaseRun *run, const Output *output, Buffer *line) {
    const Case *subject = run->subject;
    const Narration narration = {!output && !expect_needs_rows(subject->expect), run->unfolded};
    Explanation explanation;
    const npcwhy_result result =
        explanation_build_to(narration, &explanation, run->world, subject->state, run->arena);
    if (result != NPCWHY_OK) {
        report(run->diagnostics, subject->place, "%s", npcwhy_result_text(result));
        return;
    }
    if (output) {
        render_explanation(&explanation, subject->name, output);
    } else {
        run->decision_length = explanation_write_line(&explanation, subject, line);
    }
    expect_check(subject->expect, &explanation, "", run->failures);
    run->has_bad_number |= explanation.has_bad_number;
}

static void run_snapshot(CaseRun *run, const Output *output) {
    decide_snapshot(run, output, NULL);
}

/* Gives a sentence if the result is not exact, and otherwise NULL. */
static const char *sweep_snapshot(CaseRun *run, Axes axes, bool stands_alone,
                                  const Output *output) {
    const char *shortfall = NULL;
    if (axes.count > MAP_AXES) {
        report(run->diagnostics, axes.items[MAP_AXES].place,
               "a snapshot is swept over one input or two, not %d", axes.count);
    } else if (axes.count == MAP_AXES) {
        Map *map = map_create(run->subject, axes, run->progress, run->arena);
        render_map(map, output);
        run->fingerprint = map_fingerprint(map);
        map_release(map);
    } else {
        Passes *passes =
            passes_run(run->subject, axes.items, run->progress, run->arena, run->diagnostics);
        if (passes) {
            render_passes(passes, stands_alone, output);
            shortfall = passes_shortfall(passes, run->arena);
            passes_release(passes);
        }
    }
    return shortfall;
}

/* Runs a timeline or a simulation once for each value. */
static void sweep_over_time(CaseRun *run, Axes axes, bool stands_alone, const Output *output) {
    Tuning tuning;
    if (axes.count > 1) {
        report(run->diagnostics, axes.items[1].place,
               "a timeline or a simulation is swept over one name at a time: fix %s with --set",
               axes.items[1].name);
    } else if (tuning_run(&tuning, run->subject, axes.items, run->world, run->progress, run->arena,
                          run->diagnostics)) {
        render_tuning(&tuning, stands_alone, output);
        run->fingerprint = tuning.fingerprint;
        run->has_bad_number |= tuning.has_bad_number;
    }
}

const char *render_sweep(CaseRun *run, Axes axes, const Output *output) {
    assert(axes.count > 0);
    if (!run->subject->steps && !run->subject->simulate) {
        return sweep_snapshot(run, axes, true, output);
    }
    case_apply(run->subject, run->world);
    sweep_over_time(run, axes, true, output);
    return NULL;
}

/* The case's `expect` is of its own decision, before anything is swept. */
static void run_sweep(CaseRun *run, const Output *output) {
    const Case *subject = run->subject;
    const Axes axes = axes_of_case(subject, run->arena, run->diagnostics);
    Explanation explanation;
    if (axes.count == 0) {
        return;
    }
    if (subject->expect &&
        explanation_build(&explanation, run->world, subject->state, run->arena) == NPCWHY_OK) {
        expect_check(subject->expect, &explanation, "", run->failures);
    }
    sweep_snapshot(run, axes, false, output);
}

/* The sweep takes the place of the run's own report. Expectations hold for the run as written. */
static void run_own_tuning(CaseRun *run, const Output *output) {
    const Axes axes = axes_of_case(run->subject, run->arena, run->diagnostics);
    if (axes.count > 0) {
        sweep_over_time(run, axes, false, output);
    }
}

static void run_timeline(CaseRun *run, const Output *output) {
    Timeline timeline;
    if (!timeline_read(&timeline, run->subject, run->arena, run->diagnostics)) {
        return;
    }
    if (run->subject->sweep) {
        case_run_steps(run, &timeline, NULL, NULL);
        run_own_tuning(run, output);
    } else {
        render_timeline(run, &timeline, output);
    }
}

static void run_simulation(CaseRun *run, const Output *output) {
    Simulation simulation;
    if (!simulation_read(&simulation, run->subject, run->arena, run->diagnostics)) {
        return;
    }
    const Simulated simulated = case_run_simulation(run, &simulation, output_is_golden(output));
    if (run->subject->sweep) {
        run_own_tuning(run, output);
    } else {
        render_simulation(&simulated, run->world, output);
        run->fingerprint = simulated.ensemble.count > 0 ? simulated.ensemble.fingerprint
                                                        : simulated.result.history.fingerprint;
        run->fault = symptoms_fault_text(&simulated.result, &simulated.symptoms, run->arena);
    }
}

void render_case(CaseRun *run, const Output *output) {
    static void (*const kinds[])(CaseRun *, const Output *) = {
        [CASE_SNAPSHOT] = run_snapshot,
        [CASE_SWEEP] = run_sweep,
        [CASE_TIMELINE] = run_timeline,
        [CASE_SIMULATION] = run_simulation,
    };
    case_apply(run->subject, run->world);
    kinds[case_kind(run->subject)](run, output);
}

void render_section(CaseRun *run, Buffer *text, MarkedBlocks *marked) {
    if (run->subject->golden == FORM_DECISIONS && case_kind(run->subject) == CASE_SNAPSHOT) {
        case_apply(run->subject, run->world);
        decide_snapshot(run, NULL, text);
    } else {
        render_case(run, &(Output){TEXT_FORMAT, text, run->arena, .marked = marked});
    }
}
