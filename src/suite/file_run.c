/* A case file is run against its golden in one pass, holding a few cases and sections at a time.
 * For each case: write its section, claim the golden's section of that name, and compare the two.
 * Sections that no case claims are stale. Under --update a new golden is drafted along the way, and
 * takes the old one's place only if the whole file ran and met its expectations. */
#include "suite/file_run.h"

#include "platform/host.h"
#include "platform/path.h"
#include "suite/former_section.h"
#include "suite/givens.h"

/* A file's results are handed on when they take this much memory. */
enum { PART_BYTES = 16 << 20 };

/* One pass of a case file against its golden. */
typedef struct {
    const Suite *suite;
    Arena *part, *scratch; /* for the results not yet handed on, and for one case */
    SectionQueue *sections;
    Buffer *name;      /* of the case in hand, as a heading shows it */
    int number, total; /* of files */
    double start;      /* in processor seconds, of the part in hand */
    const Source *source;
    Diagnostics *diagnostics;
    FileResult file;
    FILE *golden_stream; /* or NULL */
    GoldenReader *golden;
    GoldenNames golden_names;
    bool filtered; /* only some of its cases are run */
    bool outdated; /* the golden should be written */
    size_t part_bytes;
    bool drafts; /* it composes a new golden, in case that is wanted */
    GoldenDraft draft;
    /* Results are handed on as accepted or not, which under --update depends on the whole file. So
     * a pass that outgrows one part goes on in silence to settle the golden, and a second pass
     * reports against the old one, which is still open. */
    bool is_trial, has_verdict;
} FileRun;

static Span keep_text(FileRun *run, Span text) {
    run->part_bytes += text.length;
    return text.start ? (Span){arena_copy_text(run->part, text.start, text.length), text.length}
                      : text;
}

static void draft_section(FileRun *run, Span section) {
    if (run->drafts && !run->file.blocked && section.start &&
        !golden_draft_add(&run->draft, section)) {
        report(run->diagnostics, (Place){run->source, NO_OFFSET},
               "a case's section of the golden would be past the limit of 256 MB, or of 64 MB for "
               "a line");
    }
}

/* A golden that cannot be written is an error of the whole run, and leaves its file unsettled. */
static void settle_golden(FileRun *run) {
    /* With a filter that no case passes, there is nothing to accept. */
    const bool has_results = run->file.count > 0 || run->is_trial;
    if (run->drafts && run->outdated && has_results && !run->file.blocked && !run->file.errors) {
        run->file.settled = golden_draft_commit(&run->draft);
    } else {
        golden_draft_abandon(&run->draft);
    }
}

static void end_part(FileRun *run) {
    FileResult *file = &run->file;
    if (!run->is_trial && (file->count > 0 || file->errors)) {
        file->seconds = processor_seconds() - run->start;
        run->suite->see(run->suite->context, file);
        run->start = processor_seconds();
        file->continues = true;
    }
    arena_reset(run->part);
    file->results = NULL;
    file->count = 0;
    run->part_bytes = 0;
}

static void make_room(FileRun *run) {
    if (run->part_bytes > PART_BYTES && run->diagnostics->count == 0) {
        run->is_trial = run->suite->update != UPDATE_NONE && !run->has_verdict;
        end_part(run);
    }
}

/* An array that doubles in an arena may take four times what it holds. */
static CaseResult *add_result(FileRun *run, Span name) {
    run->part_bytes += 4 * sizeof(CaseResult);
    CaseResult *result = TOOL_PUSH(run->part, run->file.results, run->file.count);
    result->name = keep_text(run, name).start;
    result->failures.arena = run->part;
    return result;
}

static Span shown_name(const FileRun *run, const Case *subject) {
    run->name->length = 0;
    text_append_visible(run->name, span_of(subject->name));
    return (Span){buffer_string(run->name), run->name->length};
}

/* Then the golden has today's names, and a former one stands in it only by chance. */
static bool spoils_heading(Span expected, Span actual, Span former) {
    const Span heading = section_heading(expected);
    return span_equals(section_heading(actual), heading) &&
           !span_equals(section_heading(former), heading);
}

/* The case's section as it would be in the golden's own terms: as a table or as decisions, and
 * under the golden's names. So a case that has come to ask for decisions is held to its table until
 * the golden is written. */
static WrittenSection restate(FileRun *run, WrittenSection written, Span expected) {
    Diagnostics *ignored = &(Diagnostics){.arena = run->scratch};
    if (section_form(expected) != written.subject->golden) {
        Case *subject = ARENA_COPY(run->scratch, Case, written.subject, 1);
        subject->golden = section_form(expected);
        written = section_write(run->suite, subject, run->scratch, ignored);
    }
    const Span actual = section_with_fingerprint(&written, expected, run->scratch);
    if (!written.subject->model->model.has_former_names || span_equals(actual, expected)) {
        return written;
    }
    const WrittenSection former = former_section(&run->golden_names, run->suite, written.subject,
                                                 expected, actual, run->scratch);
    return former.text.start && !spoils_heading(expected, actual, former.text) ? former : written;
}

/* For a section that is not the golden's, letter for letter. */
static void judge(FileRun *run, const WrittenSection *own, Span name, CaseResult *result) {
    const WrittenSection written = restate(run, *own, result->expected);
    const Span actual = section_with_fingerprint(&written, result->expected, run->scratch);
    const bool is_same =
        span_equals(actual, result->expected) ||
        only_adds_defaults(&written.subject->model->model, result->expected, actual, run->scratch);
    const bool grows = own->subject->golden == FORM_TABLE && written.subject->golden != FORM_TABLE;
    result->shrinks = own->subject->golden != FORM_TABLE && written.subject->golden == FORM_TABLE;
    if (is_same && !grows) {
        result->expected = result->actual;
        return;
    }
    result->actual = keep_text(run, is_same ? result->actual : actual);
    result->expected = keep_text(run, result->expected);
    result->expected_outcome = section_outcome(result->expected, name);
    result->actual_outcome = section_outcome(result->actual, name);
    const bool has_changed =
        !is_same &&
        find_changed_decision(&written, result->expected, result->actual, &result->expected_outcome,
                              &result->actual_outcome, run->part);
    result->match = has_changed ? GOLDEN_DECISION_CHANGED : GOLDEN_DETAILS_CHANGED;
    if (has_changed && own->subject->is_boundary_row) {
        result->outdating_model = own->subject->model->model.source.name;
    }
    if (has_changed && own->fault) {
        result->discrepancies = discrepancies_of_text(own->fault, run->part);
    } else if (written.subject->golden == FORM_TABLE) {
        result->discrepancies =
            discrepancies_find(written.subject, result->expected, result->actual, run->part);
    } else if (has_changed && own->subject->is_boundary_row && own->failures.count == 0) {
        result->discrepancies = discrepancies_of_text(
            "boundaries has written the row anew, perhaps for another world", run->part);
    } else if (!has_changed) {
        result->discrepancies = discrepancies_of_text(
            grows ? "a table is asked for, where the golden has only decisions"
                  : "the decision leaves another state",
            run->part);
    }
}

static void add_failures(FileRun *run, const Failures *failures, CaseResult *result) {
    for (int index = 0; index < failures->count; index++) {
        failures_add(&result->failures, "%s", failures->messages[index]);
    }
    run->file.blocked |= failures->count > 0 && run->suite->update != UPDATE_DETAILS;
}

static void run_case(FileRun *run, const WrittenSection *written) {
    const Case *subject = written->subject;
    CaseResult *result = add_result(run, span_of(subject->name));
    result->line = subject->line;
    add_failures(run, &written->failures, result);
    const Span name = shown_name(run, subject);
    const Span expected = golden_claim(run->golden, subject, name, written->text);
    const Span actual = section_with_fingerprint(written, expected, run->scratch);
    const bool is_identical = span_equals(actual, expected);
    result->expected = expected;
    result->actual = actual;
    result->actual_outcome = section_outcome(actual, name);
    if (!expected.start) {
        result->match = GOLDEN_MISSING;
    } else if (!is_identical && run->diagnostics->count == 0) {
        judge(run, written, name, result);
    }
    const bool stands = result->match == GOLDEN_SAME || result->match == GOLDEN_DETAILS_CHANGED;
    result->is_held =
        run->suite->update == UPDATE_DETAILS && (!stands || result->failures.count > 0);
    run->outdated |= !is_identical && !result->is_held;
    draft_section(run, result->is_held ? expected : actual);
    if (run->suite->see_case && !run->has_verdict && run->diagnostics->count == 0) {
        run->suite->see_case(run->suite->context, &run->file, result, subject);
    }
    if (result->match == GOLDEN_SAME || result->match == GOLDEN_MISSING) {
        result->expected = result->actual = (Span){0};
        result->expected_outcome = result->actual_outcome = (Span){0};
    }
}

static void add_stale(FileRun *run, Span section) {
    section = keep_text(run, section);
    const Span heading = section_heading(section);
    const size_t length = heading_name_length(heading, heading.length);
    const Span name = {heading.start, length ? length : heading.length};
    CaseResult *result = add_result(run, name);
    result->match = GOLDEN_STALE;
    result->expected = section;
    result->expected_outcome = section_outcome(section, name);
    result->is_held = run->suite->update == UPDATE_DETAILS;
    run->outdated |= !result->is_held;
    draft_section(run, result->is_held ? section : (Span){0});
}

static void run_cases(FileRun *run) {
    const Suite *suite = run->suite;
    CaseReader *reader =
        case_reader_open(run->source, suite->overrides, suite->models, NULL, run->diagnostics);
    section_queue_start(run->sections, reader, run->file.path, run->diagnostics);
    for (const WrittenSection *written; (written = section_queue_next(run->sections));) {
        const Case *subject = written->subject;
        make_room(run);
        arena_reset(run->scratch);
        if (written->text.start) {
            run_case(run, written);
        } else {
            draft_section(run,
                          golden_claim(run->golden, subject, shown_name(run, subject), (Span){0}));
        }
        if (suite->is_scout && (run->outdated || !written->text.start)) {
            report(run->diagnostics, subject->place, "this case does not pass");
            break;
        }
        const double done = (double)subject->place.offset / (double)run->source->text.length;
        progress_show(suite->progress, "testing", run->number + done, run->total);
    }
    case_reader_close(reader);
}

/* A filter keeps the sections that it did not look at, even those with no case. */
static void see_unclaimed(FileRun *run) {
    for (Span section; (section = golden_next_unclaimed(run->golden)).start;) {
        make_room(run);
        (run->filtered ? draft_section : add_stale)(run, section);
    }
    run->outdated |= !run->filtered && !golden_is_in_order(run->golden);
}

static void keep_errors(FileRun *run) {
    const Diagnostic *first = &run->diagnostics->entries[0];
    const size_t length = strlen(run->file.path);
    if (strncmp(first->text, run->file.path, length) == 0 && first->text[length] == ':') {
        run->file.error_line = first->error.line;
    }
    Buffer errors = tool_buffer();
    diagnostics_write(run->diagnostics, &errors);
    run->file.errors = buffer_finish(&errors, run->part);
    run->file.golden_fault = NULL;
    run->file.count = 0;
    run->is_trial = false;
}

static void run_pass(FileRun *run) {
    run->golden = golden_open(run->golden_stream);
    run->file.golden_fault = run->golden_stream ? golden_format_fault(run->golden) : "is missing";
    run->outdated = run->file.golden_fault != NULL;
    const Update least = run->file.golden_fault ? UPDATE_ALL : UPDATE_DETAILS;
    run->drafts = run->suite->update >= least && !run->has_verdict;
    run->draft =
        golden_draft(run->file.golden_path, run->file.golden_root, run->suite->diagnostics);
    run->golden_names = golden_names_make();
    if (run->source) {
        run_cases(run);
    }
    if (run->diagnostics->count == 0) {
        see_unclaimed(run);
    }
    if (golden_read_fault(run->golden)) {
        report(run->diagnostics, (Place){0}, "%s: cannot read: %s", run->file.golden_path,
               golden_read_fault(run->golden));
    }
    if (run->diagnostics->count > 0) {
        keep_errors(run);
    }
    settle_golden(run);
    end_part(run);
    golden_names_release(&run->golden_names);
    golden_close(run->golden);
}

bool file_runner_run(FileRunner *runner, const GoldenPairs *pairs, int number, Survey *survey) {
    const Suite *suite = runner->suite;
    Arena *arena = &runner->whole;
    arena_reset(arena);
    FileRun run = {suite,
                   &runner->part,
                   &runner->scratch,
                   runner->sections,
                   &runner->name,
                   number,
                   pairs->file_count,
                   processor_seconds(),
                   .file = file_result_for(pairs->files[number])};
    run.filtered = suite->only || (suite->filter && !path_contains(run.file.path, suite->filter));
    run.diagnostics = &(Diagnostics){.arena = arena};
    run.source = file_read(run.file.path, arena, run.diagnostics);
    if (survey && survey_finds_model(survey, run.file.path, run.source)) {
        return false;
    }
    if (path_exists(run.file.golden_path)) {
        run.golden_stream = suite->update == UPDATE_NONE
                                ? file_open(run.file.golden_path, run.diagnostics)
                                : file_open_replaceable(run.file.golden_path, run.diagnostics);
    }
    FileRun first = run;
    run_pass(&first);
    if (first.is_trial) {
        run.has_verdict = true;
        run.file.settled = first.file.settled;
        run.file.blocked = first.file.blocked;
        if (run.golden_stream) {
            file_seek(run.golden_stream, 0);
        }
        run_pass(&run);
    }
    file_close(run.golden_stream);
    return true;
}

FileRunner file_runner_make(const Suite *suite, int thread_count) {
    return (FileRunner){suite,
                        tool_arena(),
                        tool_arena(),
                        tool_arena(),
                        section_queue_create(suite, thread_count),
                        .name = tool_buffer()};
}

void file_runner_release(FileRunner *runner) {
    section_queue_release(runner->sections);
    buffer_release(&runner->name);
    arena_release(&runner->scratch);
    arena_release(&runner->part);
    arena_release(&runner->whole);
}
