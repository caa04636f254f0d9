#include "cli/suite.h"

#include "cli/case_run.h"
#include "cli/golden.h"
#include "cli/golden_paths.h"
#include "scenario/lines.h"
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
    Span *sections;    /* for each case: the golden's, and then what the golden should hold */
    bool *claimed;     /* for each section of the golden */
    bool filtered;     /* only some of its cases are run */
    bool outdated;     /* the golden should be written */
    int number, total; /* of files */
} FileRun;

static bool contains(const char *text, const char *part) {
    for (const size_t length = strlen(part); *text; text++) {
        if (strncasecmp(text, part, length) == 0) {
            return true;
        }
    }
    return false;
}

/* As a heading shows it. It is valid until the next section is written. */
static Span shown_name(const FileRun *run, int index) {
    run->text->length = 0;
    text_append_visible(run->text, span_of(run->cases.items[index].name));
    return (Span){buffer_string(run->text), run->text->length};
}

/* No start if the section has another name. */
static Span outcome_after(Span name, Span section) {
    const Span heading = section_heading(section);
    const size_t skipped = name.length + 2;
    const bool named = heading.length >= skipped &&
                       !memcmp(heading.start, name.start, name.length) &&
                       !memcmp(heading.start + name.length, ": ", 2);
    return named ? (Span){heading.start + skipped, heading.length - skipped} : (Span){0};
}

static bool has_separator(Span text) {
    return heading_name_length(text, text.length) > 0;
}

static bool outcome_may_have_separator(const Case *subject) {
    const Model *model = &subject->model->model;
    bool found = false;
    for (int node = ROOT + 1; node < model->node_count; node++) {
        const int list = model->nodes[node].targets;
        found |= has_separator(span_of(model->nodes[node].name));
        for (int row = 0; list >= 0 && row < subject->lists[list].count; row++) {
            const char *id = subject->lists[list].ids[row];
            found |= id[0] == ' ' || has_separator(span_of(id));
        }
    }
    return found;
}

/* `a: b: flee (rule)` is the section of the case `a: b`, unless `a` could choose `b: flee`. */
static bool is_section_of(const FileRun *run, int index, int section) {
    const Span outcome = outcome_after(shown_name(run, index), run->golden.sections[section]);
    return outcome.start &&
           (!has_separator(outcome) || outcome_may_have_separator(&run->cases.items[index]));
}

static void claim(FileRun *run, int index, int section) {
    run->sections[index] = run->golden.sections[section];
    run->claimed[section] = true;
}

/* A name may hold ": " too, so a section goes to the longest name that its heading starts with. */
static void match_by_name(FileRun *run, int first) {
    Names names = {.exact = true};
    int *indexes = ARENA_NEW(run->arena, int, run->cases.count);
    for (int index = first; index < run->cases.count; index++) {
        if (names_find(&names, shown_name(run, index)) < 0) {
            indexes[names_add(&names, run->arena, buffer_take(run->text, run->arena))] = index;
        }
    }
    for (int section = first; section < run->golden.count; section++) {
        const Span heading = section_heading(run->golden.sections[section]);
        for (size_t length = heading.length; (length = heading_name_length(heading, length));) {
            const int number = names_find(&names, (Span){heading.start, length});
            if (number >= 0 && !run->sections[indexes[number]].start &&
                is_section_of(run, indexes[number], section)) {
                claim(run, indexes[number], section);
                break;
            }
        }
    }
}

static void match_sections(FileRun *run) {
    run->sections = ARENA_NEW(run->arena, Span, run->cases.count);
    run->claimed = ARENA_NEW(run->arena, bool, run->golden.count);
    int index = 0;
    while (index < run->cases.count && index < run->golden.count &&
           is_section_of(run, index, index)) {
        claim(run, index, index);
        index++;
    }
    if (index < run->golden.count) {
        run->outdated |= !run->filtered;
        match_by_name(run, index);
    }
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
    result->expected = run->sections[index];
    if (span_equals(actual, result->expected)) {
        result->actual = result->expected;
    } else {
        result->actual =
            (Span){arena_copy_text(run->arena, actual.start, actual.length), actual.length};
        result->match = GOLDEN_DETAILS_CHANGED;
        run->sections[index] = result->actual;
        run->outdated = true;
    }
    const Span name = shown_name(run, index);
    result->expected_outcome = outcome_after(name, result->expected);
    result->actual_outcome = outcome_after(name, result->actual);
    if (!result->expected.start) {
        result->match = GOLDEN_MISSING;
    } else if (!span_equals(result->expected_outcome, result->actual_outcome)) {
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
                     .expected_outcome = outcome_after(name, section)};
}

/* A filter keeps the sections that it did not look at, even those with no case. */
static Pieces compose_golden(const FileRun *run) {
    Pieces text = golden_begin(run->arena);
    for (int index = 0; index < run->cases.count; index++) {
        if (run->sections[index].start) {
            golden_add_section(&text, run->sections[index], run->arena);
        }
    }
    for (int section = 0; run->filtered && section < run->golden.count; section++) {
        if (!run->claimed[section]) {
            golden_add_section(&text, run->golden.sections[section], run->arena);
        }
    }
    return text;
}

static void run_cases(FileRun *run) {
    read_golden(run);
    match_sections(run);
    int stale = 0;
    for (int section = 0; section < run->golden.count; section++) {
        stale += !run->claimed[section];
    }
    run->file.results = ARENA_NEW(run->arena, CaseResult, run->cases.count + stale);
    for (int index = 0; index < run->cases.count; index++) {
        if (!run->filtered || contains(run->cases.items[index].name, run->suite->filter)) {
            run_case(run, index);
        }
    }
    for (int section = 0; !run->filtered && section < run->golden.count; section++) {
        if (!run->claimed[section]) {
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
    run->filtered = suite->filter && !contains(run->file.path, suite->filter);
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
    const bool complete =
        pairs.file_count > 0 && !suite->filter && invocation->diagnostics->count == errors;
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
