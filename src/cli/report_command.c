#include "cli/files.h"
#include "render/escape.h"
#include "render/html/page.h"

enum { OPTION_GOLDEN, OPTION_FILTER, OPTION_QUICK, OPTION_COUNT };

static const CommandOption options[OPTION_COUNT] = {
    {"golden", "DIR", "where the goldens are; by default, golden beside cases"},
    {"filter", "TEXT", "take only the cases with TEXT in their name or path"},
    {"quick", NULL, "leave out the searches: check and the boundary table"},
};

typedef struct {
    Invocation *invocation;
    ReportPage page;
    bool has_errors;
} Report;

static void see_case(void *context, const FileResult *file, const CaseResult *result,
                     const Case *subject) {
    Report *report = context;
    report_add_case(&report->page, file, result, subject, report->invocation->models);
}

static void see_file(void *context, const FileResult *file) {
    Report *report = context;
    report_add_file(&report->page, file);
    if (file->errors) {
        console_complain(report->invocation->console, file->errors);
        report->has_errors = true;
    }
}

static void add_model(Report *report, const Case *base, Arena *arena) {
    Invocation *invocation = report->invocation;
    ReportModel subject = {base, find_set_variables(invocation, base),
                           .set_count = invocation->overrides.assignment_count};
    CheckReport check;
    Boundaries boundaries;
    if (!invocation->values[OPTION_QUICK]) {
        const CheckOptions request = {.base = base,
                                      .fixed = subject.set,
                                      .fixed_count = subject.set_count,
                                      .use_z3 = true,
                                      .progress = invocation->progress};
        check = check_model(&request, arena);
        boundaries = boundaries_find(base, (Cases){0}, invocation->progress, arena);
        subject.check = &check;
        subject.boundaries = &boundaries;
    }
    report_add_model(&report->page, &subject, arena);
}

/* A model has no targets of its own, so the field of one can be set only in its cases. */
static Overrides without_fields(Overrides overrides, const Model *model, Arena *arena) {
    const char **kept = ARENA_NEW(arena, const char *, overrides.assignment_count);
    int count = 0;
    for (int index = 0; index < overrides.assignment_count; index++) {
        const Span name = assignment_name(model, overrides.assignments[index]);
        if (names_find(&model->input_names, name) >= 0 ||
            names_find(&model->param_names, name) >= 0) {
            kept[count++] = overrides.assignments[index];
        }
    }
    overrides.assignments = kept;
    overrides.assignment_count = count;
    return overrides;
}

static void add_models(Report *report) {
    Invocation *invocation = report->invocation;
    const Overrides given = invocation->overrides;
    Arena arena = tool_arena();
    for (int index = 0; index < report->page.model_paths.count; index++) {
        const npcwhy_model *model = models_load(
            invocation->models, report->page.model_paths.names[index], invocation->diagnostics);
        invocation->overrides = without_fields(given, &model->model, &arena);
        Case base;
        if (case_from_overrides(&base, model, &invocation->overrides, &arena,
                                invocation->diagnostics)) {
            add_model(report, &base, &arena);
        }
        arena_reset(&arena);
    }
    invocation->overrides = given;
    arena_release(&arena);
}

static const char *describe_subject(const Invocation *invocation) {
    Buffer text = tool_buffer();
    for (int index = 0; index < invocation->operand_count; index++) {
        BUFFER_JOIN(&text, " ", invocation->operands[index]);
    }
    append_shell_option(&text, "--filter", invocation->values[OPTION_FILTER]);
    append_shell_option(&text, "--model", invocation->overrides.model);
    buffer_text(&text, invocation_overrides_text(invocation));
    const char *subject = buffer_finish(&text, invocation->arena);
    return subject + (*subject == ' ');
}

static void write_page(Report *report) {
    Invocation *invocation = report->invocation;
    Buffer *output = invocation->output.text;
    ReportPage *page = &report->page;
    if (page->cases.unlisted > 0) {
        const char *remark = arena_format(
            invocation->arena, "%d cases are counted but not listed; --filter picks which are",
            page->cases.unlisted);
        page->subject = arena_format(invocation->arena, "%s (%s)", page->subject, remark);
        invocation_notice(invocation, "%s", remark);
    }
    report_page_write(page, output);
    if (report->has_errors) {
        invocation_keep_page(invocation);
    }
    invocation_notice(invocation, "%d passed, %d failed", page->failures.findings.passed,
                      page->failures.findings.failed);
}

static ExitStatus run(Invocation *invocation) {
    if (!invocation_has_page_file(invocation, "report.html")) {
        return EXIT_BAD_INPUT;
    }
    Report report = {invocation,
                     .page = report_page_make(describe_subject(invocation), invocation->arena)};
    report.page.overrides = invocation_overrides_text(invocation);
    const TestFindings *findings = &report.page.failures.findings;
    run_suite((Suite){invocation->operands, invocation->operand_count,
                      invocation->values[OPTION_GOLDEN], invocation->values[OPTION_FILTER],
                      see_file, &report, .see_case = see_case},
              invocation);
    if (findings->passed + findings->failed == 0 && invocation->diagnostics->count == 0) {
        invocation_refuse(invocation, "found no cases");
    }
    invocation_protect_models(invocation);
    if (invocation->diagnostics->count == 0) {
        add_models(&report);
    }
    if (invocation->diagnostics->count == 0) {
        write_page(&report);
    }
    report_page_release(&report.page);
    if (report.has_errors) {
        return EXIT_BAD_INPUT;
    }
    return findings->failed > 0 ? EXIT_FINDING : EXIT_FINE;
}

const Command report_command = {
    .name = "report",
    .summary = "Write the tests, pictures and models as one HTML page",
    .usage = "[PATH...] -o FILE",
    .help = "Runs the cases as test does, and writes a page that needs no other file: failures\n"
            "by cause, then each case with sliders to try it live, the sweeps and timelines,\n"
            "and each model with its curves, check's findings and the boundary table.\n"
            "It exits as test would, and writes the page even when cases fail.\n",
    .example = "npcwhy report cases/robot -o report.html\n",
    .most_operands = ANY_NUMBER,
    .options = options,
    .option_count = OPTION_COUNT,
    .takes = TAKES_MODEL | TAKES_PROFILE | TAKES_SET | TAKES_OUTPUT | TAKES_EFFORT,
    .run = run,
};
