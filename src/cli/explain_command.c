#include "cli/files.h"
#include "render/case.h"
#include "render/results.h"

/* Enough to keep a pipe busy, and little enough that memory does not grow with the cases. */
enum { FLUSH_BYTES = 1 << 16 };

/* Each kind of case has its own columns, and a picture is of one case. */
static bool fits_format(Invocation *invocation, const CheckedCases *cases) {
    const FormatKind format = invocation->output.format->kind;
    const int snapshots = cases->snapshots;
    const bool needs_one =
        format == FORMAT_SVG || (format == FORMAT_CSV && snapshots < cases->count);
    if (invocation->operand_count > 1 && !invocation->output.format->write) {
        invocation_refuse(
            invocation,
            "one action is shown in full only in text or Markdown; this format has them all");
    } else if (needs_one && cases->count > 1) {
        invocation_refuse(invocation,
                          "this format holds one such case at a time; choose it with --case");
    } else if (format == FORMAT_SVG && snapshots > 0) {
        invocation_refuse(invocation,
                          "a single decision has no picture; use sweep, or another --format");
    } else if (format == FORMAT_CSV && snapshots > 0) {
        explanation_write_csv_headings(invocation->output.text);
    }
    return invocation->diagnostics->count == 0;
}

/* The second operand, with all that lies inside it. False after reporting. */
static bool read_wanted(Invocation *invocation, const Case *subject, Detail *detail, Arena *arena) {
    const Model *model = &subject->model->model;
    const char *name = invocation->operands[1];
    Pattern pattern;
    if (!pattern_read(model, span_of(name), invocation_place(invocation), &pattern, arena,
                      invocation->diagnostics)) {
        return false;
    }
    const Choice choice = pattern.choice;
    if (choice.node < 0) {
        invocation_refuse(invocation, "name an action or a group to see in full, not \"%s\"", name);
        return false;
    }
    /* A timeline's lists may change. */
    if (choice.target && !subject->steps &&
        case_require_row(&subject->lists[model->nodes[choice.node].targets], span_of(choice.target),
                         invocation_place(invocation), invocation->diagnostics) < 0) {
        return false;
    }
    bool *wanted = ARENA_NEW(arena, bool, model->node_count);
    for (int node = ROOT + 1; node < model->node_count; node++) {
        wanted[node] = wanted[model->nodes[node].parent] || pattern_has_node(&pattern, node);
    }
    detail->wanted = wanted;
    detail->target = choice.target;
    return true;
}

/* An unmet `expect` is for `test` to judge: with --set, a different decision is the point. */
static bool explain_case(Invocation *invocation, const Case *subject, npcwhy_world *world,
                         Arena *arena) {
    Failures failures = {.arena = arena};
    CaseRun run = {subject,
                   world,
                   arena,
                   &failures,
                   invocation->diagnostics,
                   .progress = invocation->progress};
    Output output = invocation->output;
    output.arena = arena;
    output.detail.advice =
        "This is in brief. To see more, add an action's name for that action in full, or --all.";
    if (invocation->operand_count == 1 || read_wanted(invocation, subject, &output.detail, arena)) {
        run.unfolded = output.detail.wanted;
        render_case(&run, &output);
    }
    arena_reset(arena);
    return run.has_bad_number;
}

static ExitStatus explain_cases(Invocation *invocation, CheckedCases *cases) {
    const bool is_document = invocation->output.format->write != NULL;
    Arena arena = arena_make(invocation->arena->allocator);
    bool has_bad_number = false;
    for (int index = 0; index < cases->count; index++) {
        const Case *subject = checked_cases_next(cases);
        buffer_text(invocation->output.text, is_document && index > 0 ? "\n" : "");
        has_bad_number |= explain_case(invocation, subject,
                                       models_world(invocation->models, subject->model), &arena);
        const bool has_bad_name =
            invocation->operand_count > 1 && invocation->diagnostics->count > 0;
        if (has_bad_name ||
            (invocation->output.text->length > FLUSH_BYTES && !invocation_flush(invocation))) {
            break;
        }
    }
    arena_release(&arena);
    return has_bad_number ? EXIT_FINDING : EXIT_FINE;
}

static ExitStatus run(Invocation *invocation) {
    const Source *source =
        file_read(invocation->operands[0], invocation->arena, invocation->diagnostics);
    if (!source) {
        return EXIT_BAD_INPUT;
    }
    const Overrides overrides = case_overrides(invocation);
    CheckedCases cases;
    checked_cases_open(&cases, source, &overrides, invocation->models, invocation->diagnostics);
    const ExitStatus status =
        fits_format(invocation, &cases) ? explain_cases(invocation, &cases) : EXIT_BAD_INPUT;
    checked_cases_close(&cases);
    return status;
}

const Command explain_command = {
    .name = "explain",
    .summary = "Show what an NPC picks, and why",
    .usage = "CASE [ACTION]",
    .help = "Prints the inputs, rules, scores and exclusions of each case in the file,\n"
            "and one sentence that says why the action is chosen. A table of more than 40\n"
            "rows is printed in brief: name an ACTION to see that in full, or give --all.\n"
            "--set and --current try a variation without editing the file. It exits 1 where\n"
            "a NaN, or a score that is not finite, appears in the table.\n",
    .example = "npcwhy explain cases/robot/margin.json\n"
               "npcwhy explain cases/robot/margin.json --set requestUrgency=0.95\n",
    .least_operands = 1,
    .most_operands = 2,
    .names_follow = true,
    .takes = TAKES_USUAL | TAKES_ALL,
    .formats = FORMATS_ALL,
    .run = run,
};
