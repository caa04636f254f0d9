#include "cli/files.h"
#include "render/case.h"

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

static ExitStatus run_sweep(Invocation *invocation) {
    const Case *subject = load_one_case(invocation, invocation->operands[0]);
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

const Command sweep_command = {
    .name = "sweep",
    .summary = "Find where the choice switches as an input moves, or map two inputs",
    .usage = "CASE [INPUT[=LO:HI[:STEP]]...]",
    .help = "With one INPUT, runs a rising and a falling pass, and prints the exact switch\n"
            "points and the hysteresis loop. With two, maps who wins where. An INPUT is an\n"
            "input, a param, or a target's field such as enemies.orc.distance; without one,\n"
            "the case's own \"sweep\" is run. A case with \"steps\" or \"simulate\" is run once\n"
            "for each value, to count its switches and flips.\n",
    .example = "npcwhy sweep cases/robot/margin.json requestUrgency\n"
               "npcwhy sweep cases/robot/margin.json leakSeverity requestUrgency=0.5:1:0.01\n",
    .least_operands = 1,
    .most_operands = ANY_NUMBER,
    .takes = TAKES_USUAL | TAKES_EFFORT,
    .formats = FORMATS_ALL,
    .run = run_sweep,
};
