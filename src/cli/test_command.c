#include "cli/files.h"
#include "platform/folder.h"
#include "platform/path.h"
#include "render/escape.h"
#include "render/test_report.h"
#include "suite/golden.h"
#include "suite/suite.h"

#include <errno.h>
#include <stdlib.h>

enum {
    OPTION_GOLDEN,
    OPTION_UPDATE,
    OPTION_PRUNE,
    OPTION_FILTER,
    OPTION_JUNIT,
    OPTION_COVERAGE,
    OPTION_WATCH,
    OPTION_COUNT,
};

static const CommandOption options[OPTION_COUNT] = {
    {"golden", "DIR", "where the goldens are; by default, golden beside cases"},
    {"update", "[=details]",
     "write the goldens that changed, unless an expect fails; with =details, only the cases whose "
     "decision stands"},
    {"prune", NULL, "delete the goldens that have no case file"},
    {"filter", "TEXT", "run only the cases with TEXT in their name or path"},
    {"junit", "FILE", "also write the results as JUnit XML"},
    {"coverage", NULL, "list what no case reaches"},
    {"watch", NULL, "run again whenever a file is saved"},
};

typedef struct {
    Invocation *invocation;
    Update update;
    Watch *watch; /* or NULL */
    SuiteCoverage coverage;
    TestFindings findings;
    Differences differences;
    FILE *junit;             /* or NULL */
    const char *last_errors; /* as complained of; or NULL */
    Buffer advice;      /* a line for each golden that was written or pruned, and then the remedy */
    Sentences renewals; /* a command for each table of boundaries that is out of date */
    int shrunk;         /* cases whose tables have been written as decisions */
    bool has_details, has_more, needs_prune; /* what there is to accept */
    bool is_blocked, has_unmet_wish, has_files;
} TestRun;

/* Prunes a golden, if that was asked for and is due. True if it was pruned or written. */
static bool settle(TestRun *run, const FileResult *file) {
    Invocation *invocation = run->invocation;
    const bool pruned =
        !file->path && invocation->values[OPTION_PRUNE] &&
        golden_delete(file->golden_path, file->golden_root, invocation->diagnostics);
    if (pruned || (file->settled && !file->continues)) {
        buffer_text(&run->advice, pruned ? "pruned " : "wrote ");
        terminal_line(&run->advice, false, COLOUR_NONE, file->golden_path);
    }
    for (int index = 0; index < file->count; index++) {
        run->shrunk += file->results[index].shrinks &&
                       case_result_is_accepted(&file->results[index], file->settled);
    }
    return pruned || file->settled;
}

/* What is wrong with a golden as a whole was said with the file's first part. */
static void drop_repeated_fault(TestFindings *findings, const FileResult *file, int first) {
    if (file->continues && file->golden_fault) {
        memmove(&findings->items[first], &findings->items[first + 1],
                (size_t)(--findings->count - first) * sizeof *findings->items);
    }
}

static void note_remedies(TestRun *run, const FileResult *file, int first) {
    for (int index = first; index < run->findings.count; index++) {
        const TestFinding *finding = &run->findings.items[index];
        if (finding->accepted) {
            continue;
        }
        const bool is_detail = finding->kind == FINDING_DETAILS;
        const bool is_more = finding->kind == FINDING_DECISION || finding->kind == FINDING_GOLDEN;
        run->has_details |= is_detail;
        run->has_more |= is_more;
        run->needs_prune |=
            finding->kind == FINDING_ORPHAN && !run->invocation->values[OPTION_PRUNE];
        run->is_blocked |= (is_detail || is_more) && file->blocked;
        run->has_unmet_wish |= finding->kind == FINDING_EXPECTATION && !finding->is_of_outdated_row;
    }
}

static void note_renewal(TestRun *run, const FileResult *file) {
    const char *model = NULL;
    for (int index = 0; !model && index < file->count; index++) {
        model =
            file->results[index].failures.count > 0 ? file->results[index].outdating_model : NULL;
    }
    if (!model) {
        return;
    }
    Buffer command = tool_buffer();
    escape_shell(&command, run->invocation->program);
    buffer_text(&command, " boundaries ");
    escape_shell(&command, model);
    buffer_text(&command, " -o ");
    escape_shell(&command, file->path);
    const char *text = buffer_finish(&command, run->findings.arena);
    if (run->renewals.count == 0 ||
        strcmp(run->renewals.items[run->renewals.count - 1], text) != 0) {
        sentences_add(&run->renewals, text, run->findings.arena);
    }
}

static void see_file(void *context, const FileResult *file) {
    TestRun *run = context;
    const bool settled = settle(run, file);
    const int first = run->findings.count;
    test_findings_add(&run->findings, file, settled);
    run->has_files = true;
    if (run->invocation->output.format->kind == FORMAT_TEXT) {
        differences_add(&run->differences, file, run->invocation->output.coloured);
    }
    note_remedies(run, file, first);
    note_renewal(run, file);
    /* A slip in an option or in a model is the same for file after file. */
    if (file->errors && !(run->last_errors && strcmp(run->last_errors, file->errors) == 0)) {
        console_complain(run->invocation->console, file->errors);
        run->last_errors = run->findings.items[first].message;
    }
    if (run->junit) {
        junit_write_file(file, &run->findings, first, run->junit);
    }
    if (run->watch) {
        watch_add(run->watch, file->golden_root);
    }
    /* The cases that rest on a base may lie outside the operands. */
    if (run->watch && file->path && run->invocation->operand_count > 0) {
        watch_add(run->watch, file->path);
    }
    drop_repeated_fault(&run->findings, file, first);
}

static void see_case(void *context, const FileResult *file, const CaseResult *result,
                     const Case *subject) {
    (void)file;
    (void)result;
    suite_coverage_see(&((TestRun *)context)->coverage, subject);
}

static bool is_varied(const Overrides *overrides) {
    return overrides->profile || overrides->assignment_count > 0;
}

static void write_command(TestRun *run, const char *purpose, const char *update, bool prunes) {
    const Invocation *invocation = run->invocation;
    Buffer *output = &run->advice;
    BUFFER_JOIN(output, "To accept ", purpose, ": ");
    escape_shell(output, invocation->program);
    BUFFER_JOIN(output, " test", update, prunes ? " --prune" : "");
    append_shell_option(output, "--golden", invocation->values[OPTION_GOLDEN]);
    append_shell_option(output, "--model", invocation->overrides.model);
    append_shell_option(output, "--filter", invocation->values[OPTION_FILTER]);
    append_shell_option(output, "--case", invocation->case_name);
    bool past_options = false;
    for (int index = 0; index < invocation->operand_count; index++) {
        const bool dashed = invocation->operands[index][0] == '-';
        buffer_text(output, dashed && !past_options ? " -- " : " ");
        escape_shell(output, invocation->operands[index]);
        past_options |= dashed;
    }
    buffer_character(output, '\n');
}

static void write_remedies(TestRun *run) {
    Buffer *output = &run->advice;
    if (is_varied(&run->invocation->overrides)) {
        return;
    }
    if (run->shrunk > 0) {
        buffer_format(output,
                      "For %d case%s the golden now holds only decisions, and no longer a table.\n",
                      run->shrunk, plural(run->shrunk));
    }
    if (run->is_blocked) {
        BUFFER_JOIN(
            output,
            "A golden is not updated as a whole while an expectation in its case file fails.\n",
            run->has_unmet_wish ? "First mend the model, or change that \"expect\".\n" : "");
    }
    const size_t start = output->length;
    if (run->has_details && (run->has_more || run->is_blocked) && run->update != UPDATE_DETAILS) {
        write_command(run, "only those whose decision stands", " --update=details", false);
    }
    for (int index = 0; index < run->renewals.count; index++) {
        BUFFER_JOIN(output, "To move the boundaries with the model: ", run->renewals.items[index],
                    "\n");
    }
    const bool needs_update = (run->has_details || run->has_more) && run->update != UPDATE_ALL;
    if (needs_update || run->needs_prune) {
        write_command(run, "the changes", needs_update ? " --update" : "", run->needs_prune);
    }
    buffer_text(output, output->length > start ? "\n" : "");
}

static void write_results(TestRun *run) {
    Invocation *invocation = run->invocation;
    const char *junit_path = invocation->values[OPTION_JUNIT];
    if (run->junit) {
        junit_save(junit_path, &run->findings, run->junit, invocation->diagnostics);
    }
    write_remedies(run);
    const char *actions = getenv("GITHUB_ACTIONS");
    TestReport report = {&run->findings, .differences = &run->differences,
                         .advice = buffer_string(&run->advice), .has_files = run->has_files,
                         .annotates = actions && name_is(actions, "true")};
    if (invocation->values[OPTION_COVERAGE]) {
        report.coverages = suite_coverage_end(&run->coverage, invocation->progress);
        report.coverage_count = run->coverage.count;
    }
    render_tests(&report, &invocation->output);
}

static Update update_of(const Invocation *invocation) {
    const char *value = invocation->values[OPTION_UPDATE];
    if (!value) {
        return UPDATE_NONE;
    }
    return *value ? UPDATE_DETAILS : UPDATE_ALL;
}

static ExitStatus run_once(Invocation *invocation, Watch *watch) {
    const char *filter = invocation->values[OPTION_FILTER];
    const char *junit_path = invocation->values[OPTION_JUNIT];
    FILE *junit = junit_path ? file_open_scratch() : NULL;
    if (junit_path && !junit) {
        report_file_error(invocation->diagnostics, junit_path, "write", errno);
        return EXIT_BAD_INPUT;
    }
    Arena arena = tool_arena();
    TestRun run = {.invocation = invocation,
                   .update = update_of(invocation),
                   .junit = junit,
                   .watch = watch,
                   .coverage = {&arena, .models = invocation->models},
                   .findings.arena = &arena,
                   .differences = {&arena, .is_brief = invocation->output.detail.is_brief},
                   .advice = tool_buffer()};
    run.findings.is_brief =
        invocation->output.format->kind == FORMAT_TEXT && !junit && run.differences.is_brief;
    run_suite((Suite){invocation->operands, invocation->operand_count,
                      invocation->values[OPTION_GOLDEN], filter, see_file, &run,
                      invocation->case_name, run.update,
                      .see_case = invocation->values[OPTION_COVERAGE] ? see_case : NULL},
              invocation);
    if (!run.has_files && invocation->diagnostics->count == 0) {
        const char *wanted = invocation->case_name ? invocation->case_name : filter;
        invocation_notice(
            invocation, "found no cases%s%s", wanted ? " that match " : "",
            wanted ? wanted : advise_on_no_cases(invocation->operands, invocation->operand_count));
    }
    if (invocation->diagnostics->count > 0) {
        invocation_flush(invocation);
    }
    write_results(&run);
    if (junit) {
        fclose(junit);
    }
    buffer_release(&run.advice);
    arena_release(&arena);
    if (run.last_errors) {
        return EXIT_BAD_INPUT;
    }
    return run.findings.failed > 0 || !run.has_files ? EXIT_FINDING : EXIT_FINE;
}

static bool is_watched(const char *path) {
    return is_case_path(path) || is_model_path(path) || path_ends_with(path, ".txt");
}

static void watch_each(Watch *watch, const Names *paths) {
    for (int index = 0; index < paths->count; index++) {
        watch_add(watch, paths->names[index]);
    }
}

/* It ends only with a signal, or when its output can no longer be written. */
static ExitStatus run_watching(Invocation *invocation) {
    Watch watch = watch_make(is_watched);
    if (invocation->operand_count == 0) {
        watch_add(&watch, "cases");
    }
    for (int index = 0; index < invocation->operand_count; index++) {
        watch_add(&watch, invocation->operands[index]);
    }
    for (;;) {
        run_once(invocation, &watch);
        watch_each(&watch, &invocation->models->paths);
        watch_each(&watch, &invocation->models->bases);
        models_release(invocation->models);
        if (!invocation_flush(invocation)) {
            break;
        }
        invocation_notice(invocation, "watching for changes; Ctrl-C stops");
        watch_wait(&watch);
        console_complain(invocation->console, "\n");
    }
    watch_release(&watch);
    return EXIT_BAD_INPUT;
}

static ExitStatus run_tests(Invocation *invocation) {
    const char *const *values = invocation->values;
    if (update_of(invocation) == UPDATE_DETAILS && !name_is(values[OPTION_UPDATE], "details")) {
        return invocation_refuse(invocation, "--update takes no value, or =details, not \"%s\"",
                                 values[OPTION_UPDATE]);
    }
    /* Taken for a path, the word would be an error only after the other paths had been accepted. */
    for (int index = 0; update_of(invocation) == UPDATE_ALL && index < invocation->operand_count;
         index++) {
        if (name_is(invocation->operands[index], "details") &&
            !path_exists(invocation->operands[index])) {
            return invocation_refuse(invocation, "write --update=details, with an equals sign");
        }
    }
    if (values[OPTION_WATCH] && (values[OPTION_UPDATE] || values[OPTION_PRUNE])) {
        return invocation_refuse(
            invocation,
            "--watch cannot go with --update or --prune, which would accept every save");
    }
    if (values[OPTION_UPDATE] && is_varied(&invocation->overrides)) {
        return invocation_refuse(invocation, "--update cannot go with --set or --profile: the "
                                             "goldens would not match the files");
    }
    if (values[OPTION_PRUNE] && (values[OPTION_FILTER] || invocation->case_name)) {
        return invocation_refuse(invocation, "--prune cannot go with --filter or --case");
    }
    const char *junit = values[OPTION_JUNIT];
    if (junit && strcmp(junit, "-") == 0) {
        return invocation_refuse(invocation, "--junit needs a file, such as npcwhy.xml");
    }
    if (junit && (is_case_path(junit) || is_model_file(junit))) {
        return invocation_refuse(
            invocation,
            "--junit would write XML over %s; give it a file of its own, such as npcwhy.xml",
            junit);
    }
    return values[OPTION_WATCH] ? run_watching(invocation) : run_once(invocation, NULL);
}

const Command test_command = {
    .name = "test",
    .summary = "Compare the cases with their goldens, and check each expect",
    .usage = "[PATH...]",
    .help = "Runs every case in the given files and folders, or in cases. Each must meet its\n"
            "expect and match its golden: cases/a/b.json has the golden golden/a/b.txt.\n"
            "A base stands for the cases of every model that extends it.\n",
    .example = "npcwhy test\nnpcwhy test cases/robot --filter margin --update\n",
    .most_operands = ANY_NUMBER,
    .options = options,
    .option_count = OPTION_COUNT,
    .takes = TAKES_MODEL | TAKES_CASE | TAKES_PROFILE | TAKES_SET | TAKES_EFFORT | TAKES_ALL,
    .formats = FORMATS_TEXT_JSON,
    .run = run_tests,
};
