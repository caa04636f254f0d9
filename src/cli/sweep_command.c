#include "base/limits.h"
#include "cli/files.h"
#include "platform/path.h"
#include "render/case.h"
#include "render/results.h"

static bool flush(void *invocation) {
    return invocation_flush(invocation);
}

static Axes read_axes(Invocation *invocation, const Case *subject) {
    if (invocation->operand_count > 1) {
        return axes_read(subject, invocation->operands + 1, invocation->operand_count - 1,
                         invocation->arena, invocation->diagnostics);
    }
    if (subject->sweep) {
        return axes_of_case(subject, invocation->arena, invocation->diagnostics);
    }
    invocation_refuse(invocation, "name an input or a param to sweep, as NAME or NAME=LO:HI:STEP");
    return (Axes){0};
}

static ExitStatus sweep_cases(Invocation *invocation, Auditions cases) {
    const npcwhy_model *model = cases.items->subject.model;
    Case base;
    const Overrides settings = {.profile = invocation->overrides.profile};
    case_from_overrides(&base, model, &settings, invocation->arena, invocation->diagnostics);
    const Axes axes = read_axes(invocation, &base);
    if (axes.count == 0) {
        return EXIT_BAD_INPUT;
    }
    double decisions = 0;
    for (int index = 0; index < cases.count; index++) {
        decisions += (double)audition_decisions(&cases.items[index]) * axes.items->count;
    }
    if (decisions > LIMIT_CELLS) {
        return invocation_refuse(
            invocation,
            "that is %s decisions, more than the limit of 100 million: use a larger step",
            number_shortest(decisions).text);
    }
    render_case_sweep(
        &model->model, axes.items,
        shares_along(model, cases, axes.items, invocation->progress, invocation->arena),
        &invocation->output);
    return EXIT_FINE;
}

/* One name, which is a param of the model. */
static bool sweeps_param(const Invocation *invocation, const Model *model) {
    return names_find(&model->param_names, assignment_name(model, invocation->operands[1])) >= 0;
}

static ExitStatus sweep_one(Invocation *invocation, const Case *subject) {
    const Axes axes = subject ? read_axes(invocation, subject) : (Axes){0};
    if (axes.count == 0) {
        return EXIT_BAD_INPUT;
    }
    Failures failures = {.arena = invocation->arena};
    CaseRun run = {.subject = subject,
                   .world = models_world(invocation->models, subject->model),
                   .arena = invocation->arena,
                   .failures = &failures,
                   .diagnostics = invocation->diagnostics,
                   .progress = invocation->progress};
    Output output = invocation->output;
    output.flush = flush;
    output.context = invocation;
    invocation_shortfall(invocation, render_sweep(&run, axes, &output));
    return EXIT_FINE;
}

static ExitStatus run_sweep(Invocation *invocation) {
    const char *path = invocation->operands[0];
    const bool may_be_many = invocation->operand_count == 2 && !invocation->case_name &&
                             (path_is_folder(path) || path_is_regular_file(path));
    if (!may_be_many && path_is_folder(path)) {
        return invocation_refuse(
            invocation, "%s is a folder: name one param to sweep over its cases, or one case file",
            path);
    }
    if (!may_be_many) {
        return sweep_one(invocation, load_one_case(invocation, path));
    }
    const Auditions cases = load_auditions(invocation, &path, 1, &invocation->overrides);
    if (cases.count <= 1) {
        return sweep_one(invocation, cases.count == 1 ? &cases.items->subject : NULL);
    }
    if (sweeps_param(invocation, &cases.items->subject.model->model)) {
        return sweep_cases(invocation, cases);
    }
    return invocation_refuse(
        invocation,
        "%s has %d cases; pick one, as in --case \"%s\", or sweep a param over them all", path,
        cases.count, cases.items->subject.name);
}

const Command sweep_command = {
    .name = "sweep",
    .summary = "Find where the choice switches as an input moves, or map two inputs",
    .usage = "CASE [INPUT[=LO:HI[:STEP]]...]",
    .help = "With one INPUT, runs a rising and a falling pass, and prints the exact switch\n"
            "points and the hysteresis loop. With two, maps who wins where. An INPUT is an\n"
            "input, a param, or a target's field such as enemies.orc.distance; without one,\n"
            "the case's own \"sweep\" is run. A case with \"steps\" or \"simulate\" is run once\n"
            "for each value, to count its switches and flips. Where CASE is a folder, or has\n"
            "several cases, a param is swept over all of them, to count how many pass.\n",
    .example = "npcwhy sweep cases/robot/margin.json requestUrgency\n"
               "npcwhy sweep cases/robot/margin.json leakSeverity requestUrgency=0.5:1:0.01\n",
    .least_operands = 1,
    .most_operands = ANY_NUMBER,
    .names_follow = true,
    .takes = TAKES_USUAL | TAKES_EFFORT,
    .formats = FORMATS_ALL,
    .run = run_sweep,
};
