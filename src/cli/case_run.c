#include "cli/case_run.h"

#include "render/explanation.h"

static void snapshot_case_run(CaseRun *run) {
    const Case *subject = run->subject;
    Explanation explanation;
    const npcwhy_result result =
        explanation_build(&explanation, run->world, subject->state, run->arena);
    if (result != NPCWHY_OK) {
        report(run->diagnostics, subject->place, "%s", npcwhy_result_text(result));
        return;
    }
    render_explanation(run->output, &explanation, subject->name, run->style);
    expect_check(subject->expect, &explanation, "", run->failures);
    run->has_bad_number |= explanation.has_bad_number;
}

void case_run(CaseRun *run) {
    static void (*const kinds[])(CaseRun *) = {
        [CASE_SNAPSHOT] = snapshot_case_run,
        [CASE_SWEEP] = sweep_case_run,
        [CASE_TIMELINE] = timeline_case_run,
        [CASE_SIMULATION] = simulation_case_run,
    };
    case_apply(run->subject, run->world);
    kinds[case_kind(run->subject)](run);
}
