/* The report's failures, grouped by cause as `test` groups them. */
#include "render/html/page.h"
#include "render/test_report.h"

static const struct {
    const char *badge;
    const char *noun, *summary; /* of a group of those that have no cause */
} kinds[FINDING_KIND_COUNT] = {
    [FINDING_DECISION] = {"new decision"},
    [FINDING_DETAILS] = {"new details"},
    [FINDING_EXPECTATION] = {"unmet expect", "case", "an expectation is not met"},
    [FINDING_GOLDEN] = {"golden", "finding", "a golden or a section is missing, or is left over"},
    [FINDING_ORPHAN] = {"no case file", "golden", "there is no case file"},
    [FINDING_ERROR] = {"error", "file", "errors keep the cases from running"},
};

/* The findings about one result, or about a file as a whole. */
typedef struct {
    const TestFinding *first, *end;
    const CaseResult *result; /* or NULL */
} Failure;

static bool is_minor(Failure failure) {
    return failure.first->kind == FINDING_DETAILS && failure.end == failure.first + 1;
}

/* An unmet `expect` is worse than a missing section or new details, and must not hide among them.
 */
static FindingKind kind_of(Failure failure) {
    return failure.first->kind == FINDING_DECISION ? FINDING_DECISION : failure.end[-1].kind;
}

static HtmlEntry describe(Failure failure, Arena *arena) {
    const TestFinding *first = failure.first;
    const CaseResult *result = failure.result;
    const bool has_case = result && result->match != GOLDEN_STALE;
    const TestFinding *told = first->kind == FINDING_DECISION ? first : failure.end - 1;
    HtmlEntry entry = {
        first->name ? first->name : first->path,
        first->kind == FINDING_ERROR ? NULL : told->message,
        first->line > 0 ? arena_format(arena, "%s:%d", first->path, first->line) : first->path,
        kinds[kind_of(failure)].badge,
        is_minor(failure) ? MOOD_WARNING : MOOD_BAD,
        .id = html_id("failure", first->path, first->name, arena),
        .case_id = has_case ? html_id("case", first->path, first->name, arena) : NULL};
    if (result && result->expected_outcome.length > 0) {
        entry.words = arena_format(arena, "%.*s", SPAN_ARGUMENTS(result->expected_outcome));
    }
    return entry;
}

static void write_entry(HtmlList *list, Failure failure, Arena *arena) {
    const HtmlEntry entry = describe(failure, arena);
    const CaseResult *result = failure.result;
    html_entry_begin(list, entry);
    Document document = html_document(&list->html);
    for (const TestFinding *finding = failure.first; finding < failure.end; finding++) {
        if (finding->kind == FINDING_ERROR) {
            document_verbatim(&document, span_of(finding->message));
        } else {
            document_paragraph(&document, COLOUR_RED, finding->message);
        }
    }
    if (entry.case_id) {
        buffer_text(&list->html, "<p>");
        html_link(&list->html, entry.case_id, "Open the case");
        buffer_text(&list->html, "</p>");
    }
    if (result && result->expected.length > 0) {
        html_side_by_side(&list->html, result->expected,
                          entry.case_id ? result->actual : span_of(""), arena);
    }
    html_entry_end(list);
}

static void add_failure(ReportFailures *failures, Failure failure, Arena *arena) {
    const int cause = failure.first->cause;
    const FindingKind kind = kind_of(failure);
    FailureGroup *group = cause >= 0 ? &failures->by_cause[cause] : &failures->by_kind[kind];
    HtmlList *list = &group->list;
    int *listed = &failures->listed[is_minor(failure)];
    group->count++;
    group->unmet += cause >= 0 && failure.end[-1].kind == FINDING_EXPECTATION;
    if (*listed < MOST_ENTRIES || list->count == 0) {
        list->defers |= failures->listed[0] + failures->listed[1] >= FIRST_SHOWN;
        write_entry(list, failure, arena);
        ++*listed;
    }
}

void report_failures_add(ReportFailures *failures, const FileResult *file) {
    TestFindings *findings = &failures->findings;
    Arena items = tool_arena();
    findings->arena = &items;
    test_findings_add(findings, file, false);
    while (failures->cause_count < findings->causes.keys.count) {
        TOOL_PUSH(findings->causes_arena, failures->by_cause, failures->cause_count)->list.html =
            tool_buffer();
    }
    Arena arena = tool_arena();
    for (int first = 0, end = 0; first < findings->count; first = end, arena_reset(&arena)) {
        const int result = findings->items[first].result;
        for (end = first; end < findings->count && findings->items[end].result == result; end++) {
        }
        /* Each part of a long file repeats what is wrong with its golden. */
        if (result >= 0 || !file->continues || file->errors) {
            add_failure(failures,
                        (Failure){&findings->items[first], findings->items + end,
                                  result < 0 ? NULL : &file->results[result]},
                        &arena);
        }
    }
    arena_release(&arena);
    /* A run may fail a million cases, so only the causes and the counts are kept. */
    *findings = (TestFindings){.causes = findings->causes,
                               .causes_arena = findings->causes_arena,
                               .passed = findings->passed,
                               .failed = findings->failed};
    arena_release(&items);
}

static void write_group(const FailureGroup *group, const char *sentence, bool is_serious,
                        Buffer *output) {
    const HtmlList *list = &group->list;
    BUFFER_JOIN(output, "<details class=\"cause ",
                is_serious || group->unmet > 0 ? "bad" : "warning", "\"><summary>");
    html_element(output, "b", NULL, sentence);
    if (group->unmet > 0) {
        buffer_format(output, " <mark class=\"bad\">%d with an unmet expect</mark>", group->unmet);
    }
    buffer_text(output, "</summary>");
    html_list_write(list, output);
    if (group->count > list->count) {
        buffer_format(output, "<p class=\"note\">%d more not listed; --filter picks which are.</p>",
                      group->count - list->count);
    }
    buffer_text(output, "</details>\n");
}

static void write_kind(const ReportFailures *failures, FindingKind kind, Buffer *output,
                       Arena *arena) {
    const FailureGroup *group = &failures->by_kind[kind];
    if (group->count > 0) {
        write_group(group,
                    arena_format(arena, "%d %s%s: %s", group->count, kinds[kind].noun,
                                 plural(group->count), kinds[kind].summary),
                    true, output);
    }
}

/* Those that change decisions, or those that do not. */
static void write_causes(const ReportFailures *failures, bool is_serious, Buffer *output,
                         Arena *arena) {
    const Causes *causes = &failures->findings.causes;
    const Cause **sorted = causes_sorted(causes, arena);
    for (int index = 0; index < causes->keys.count; index++) {
        const Cause *cause = sorted[index];
        if ((cause->changed > 0) == is_serious) {
            write_group(&failures->by_cause[cause - causes->items],
                        cause_sentence(cause, &(Output){.arena = arena, .detail.is_brief = true}),
                        is_serious, output);
        }
    }
}

void report_failures_write(const ReportFailures *failures, Buffer *output) {
    Arena arena = tool_arena();
    write_kind(failures, FINDING_ERROR, output, &arena);
    write_causes(failures, true, output, &arena);
    for (FindingKind kind = FINDING_EXPECTATION; kind < FINDING_ERROR; kind++) {
        write_kind(failures, kind, output, &arena);
    }
    write_causes(failures, false, output, &arena);
    arena_release(&arena);
}

void report_failures_release(ReportFailures *failures) {
    for (int cause = 0; cause < failures->cause_count; cause++) {
        buffer_release(&failures->by_cause[cause].list.html);
    }
    for (int kind = 0; kind < FINDING_KIND_COUNT; kind++) {
        buffer_release(&failures->by_kind[kind].list.html);
    }
}
