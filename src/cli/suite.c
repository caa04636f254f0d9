#include "cli/suite.h"

#include "cli/case_run.h"
#include "cli/golden_match.h"
#include "cli/golden_paths.h"
#include "scenario/path.h"

#include <strings.h>

/* One case file against its golden. */
typedef struct {
    const Suite *suite;
    Invocation *invocation;
    Arena *arena, *scratch; /* for the file, and for one case */
    Buffer *text;           /* one section */
    Diagnostics diagnostics;
    FileResult file;
    Cases cases;
    Golden golden;
    SectionMatch match; /* its sections become what the golden should hold */
    bool filtered;      /* only some of its cases are run */
    bool outdated;      /* the golden should be written */
    int number, total;  /* of files */
} FileRun;

static bool contains(const char *text, const char *part) {
    for (const size_t length = strlen(part); *text; text++) {
        if (strncasecmp(text, part, length) == 0) {
            return true;
        }
    }
    return false;
}

static void read_golden(FileRun *run) {
    const char *path = run->file.golden_path;
    Diagnostics faults = {.arena = run->arena};
    const Source *source = file_read(path, run->arena, &faults);
    if (source) {
        run->golden = golden_parse(source->text, run->arena);
        run->file.golden_fault = run->golden.fault;
    } else if (path_exists(path)) {
        report(&run->diagnostics, (Place){0}, "%s: %s", path, faults.entries[0].error.message);
    } else {
        run->file.golden_fault = "is missing";
    }
    run->outdated = run->file.golden_fault != NULL;
}

static void compare(FileRun *run, int index, CaseResult *result) {
    const Span actual = section_trim((Span){buffer_string(run->text), run->text->length});
    result->expected = run->match.sections[index];
    if (span_equals(actual, result->expected)) {
        result->actual = result->expected;
    } else {
        result->actual =
            (Span){arena_copy_text(run->arena, actual.start, actual.length), actual.length};
        result->match = GOLDEN_DETAILS_CHANGED;
        run->match.sections[index] = result->actual;
        run->outdated = true;
    }
    const Span name = run->match.names[index];
    result->expected_outcome = section_outcome(result->expected, name);
    result->actual_outcome = section_outcome(result->actual, name);
    if (!result->expected.start) {
        result->match = GOLDEN_MISSING;
    } else if (!span_equals(result->expected_outcome, result->actual_outcome) ||
               (result->match == GOLDEN_DETAILS_CHANGED &&
                find_changed_switch(case_kind(result->subject), result->expected, result->actual,
                                    &result->expected_outcome, &result->actual_outcome,
                                    run->arena))) {
        result->match = GOLDEN_DECISION_CHANGED;
    }
}

static void run_case(FileRun *run, int index) {
    const Case *subject = &run->cases.items[index];
    CaseResult *result = &run->file.results[run->file.count++];
    *result = (CaseResult){.name = subject->name,
                           .subject = subject,
                           .line = subject->line,
                           .failures.arena = run->arena};
    arena_reset(run->scratch);
    run->text->length = 0;
    CaseRun one = {.subject = subject,
                   .world = models_world(run->invocation->models, subject->model),
                   .arena = run->scratch,
                   .output = run->text,
                   .failures = &result->failures,
                   .diagnostics = &run->diagnostics,
                   .progress = run->invocation->progress};
    case_run(&one);
    if (one.has_bad_number) {
        failures_add(&result->failures, "a NaN, or a score that is not finite, is in the table");
    }
    compare(run, index, result);
    progress_show(run->invocation->progress, "testing",
                  run->number + (double)index / run->cases.count, run->total);
}

static void add_stale(FileRun *run, Span section) {
    const Span heading = section_heading(section);
    const size_t length = heading_name_length(heading, heading.length);
    const Span name = {heading.start, length ? length : heading.length};
    run->file.results[run->file.count++] =
        (CaseResult){.name = arena_copy_text(run->arena, name.start, name.length),
                     .match = GOLDEN_STALE,
                     .expected = section,
                     .expected_outcome = section_outcome(section, name)};
}

/* A filter keeps the sections that it did not look at, even those with no case. */
static Pieces compose_golden(const FileRun *run) {
    Pieces text = golden_begin(run->arena);
    for (int index = 0; index < run->cases.count; index++) {
        if (run->match.sections[index].start) {
            golden_add_section(&text, run->match.sections[index], run->arena);
        }
    }
    for (int section = 0; run->filtered && section < run->golden.count; section++) {
        if (!run->match.claimed[section]) {
            golden_add_section(&text, run->golden.sections[section], run->arena);
        }
    }
    return text;
}

static bool is_wanted(const FileRun *run, const char *name) {
    const Suite *suite = run->suite;
    return (!suite->only || name_is(name, suite->only)) &&
           (!suite->filter || contains(name, suite->filter) ||
            contains(run->file.path, suite->filter));
}

static void run_cases(FileRun *run) {
    read_golden(run);
    run->match = golden_match(&run->golden, run->cases, run->arena);
    run->outdated |= !run->match.in_order && !run->filtered;
    int stale = 0;
    for (int section = 0; section < run->golden.count; section++) {
        stale += !run->match.claimed[section];
    }
    run->file.results = ARENA_NEW(run->arena, CaseResult, run->cases.count + stale);
    for (int index = 0; index < run->cases.count; index++) {
        if (is_wanted(run, run->cases.items[index].name)) {
            run_case(run, index);
        }
    }
    for (int section = 0; !run->filtered && section < run->golden.count; section++) {
        if (!run->match.claimed[section]) {
            add_stale(run, run->golden.sections[section]);
        }
    }
}

static bool meets_expectations(const FileResult *file) {
    for (int index = 0; index < file->count; index++) {
        if (file->results[index].failures.count > 0) {
            return false;
        }
    }
    return true;
}

static void keep_errors(FileRun *run) {
    const Diagnostic *first = &run->diagnostics.entries[0];
    const size_t length = strlen(run->file.path);
    if (strncmp(first->text, run->file.path, length) == 0 && first->text[length] == ':') {
        run->file.error_line = first->error.line;
    }
    run->text->length = 0;
    diagnostics_write(&run->diagnostics, run->text);
    run->file.errors = buffer_take(run->text, run->arena);
    run->file.golden_fault = NULL;
    run->file.count = 0;
}

static void run_file(FileRun *run) {
    const Suite *suite = run->suite;
    run->filtered = suite->only || (suite->filter && !contains(run->file.path, suite->filter));
    if (case_file_load(&run->cases, run->file.path, &run->invocation->overrides,
                       run->invocation->models, run->arena, &run->diagnostics)) {
        run_cases(run);
    }
    if (run->diagnostics.count > 0) {
        keep_errors(run);
    } else if (run->outdated && meets_expectations(&run->file)) {
        run->file.golden = compose_golden(run);
    }
    if (run->file.errors || run->file.count > 0) {
        suite->see(suite->context, &run->file);
    }
}

static FileResult result_for(GoldenPair pair) {
    return (FileResult){
        .path = pair.path, .golden_path = pair.golden, .golden_root = pair.golden_root};
}

static void see_orphans(const Suite *suite, const GoldenPairs *pairs, Arena *arena,
                        Diagnostics *diagnostics) {
    const GoldenPairs orphans = golden_pairs_find_orphans(pairs, arena, diagnostics);
    for (int index = 0; index < orphans.file_count; index++) {
        FileResult file = result_for(orphans.files[index]);
        file.golden_fault = "has no case file";
        suite->see(suite->context, &file);
    }
}

void suite_run(const Suite *suite, Invocation *invocation) {
    Arena paths = tool_arena();
    Arena arena = tool_arena();
    Arena scratch = tool_arena();
    Buffer text = tool_buffer();
    const int errors = invocation->diagnostics->count;
    const GoldenPairs pairs = golden_pairs_find(
        suite->paths, suite->path_count, suite->golden_folder, &paths, invocation->diagnostics);
    /* A golden is an orphan only if every case file is known. */
    const bool complete = pairs.file_count > 0 && !suite->filter && !suite->only &&
                          invocation->diagnostics->count == errors;
    for (int index = 0; index < pairs.file_count; index++) {
        arena_reset(&arena);
        run_file(&(FileRun){.suite = suite,
                            .invocation = invocation,
                            .arena = &arena,
                            .scratch = &scratch,
                            .text = &text,
                            .diagnostics.arena = &arena,
                            .file = result_for(pairs.files[index]),
                            .number = index,
                            .total = pairs.file_count});
    }
    if (complete) {
        see_orphans(suite, &pairs, &paths, invocation->diagnostics);
    }
    buffer_release(&text);
    arena_release(&scratch);
    arena_release(&arena);
    arena_release(&paths);
}
