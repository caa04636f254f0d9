/* The report's failures, cases and pictures, from the results of the tests. */
#include "render/case.h"
#include "render/html/page.h"
#include "suite/golden.h"

/* A picture is several times the size of a table, and nobody looks through thousands. */
enum { MOST_PICTURES = 500 };
/* In each list. A page with many more would hang a browser. */
enum { MOST_ENTRIES = 10000 };

static const char *const finding_badges[FINDING_KIND_COUNT] = {
    [FINDING_DECISION] = "new decision",    [FINDING_DETAILS] = "new details",
    [FINDING_EXPECTATION] = "unmet expect", [FINDING_GOLDEN] = "golden",
    [FINDING_ORPHAN] = "no case file",      [FINDING_ERROR] = "error",
};

static const char *const kind_badges[] = {
    [CASE_SWEEP] = "sweep", [CASE_TIMELINE] = "timeline", [CASE_SIMULATION] = "simulation"};

typedef struct {
    ReportPage *page;
    const FileResult *file;
    Models *models;
    const Case *subject;     /* NULL for a section with no case */
    Arena *arena;            /* for one case */
    const TestFinding *next; /* of the findings, the first that is not yet shown */
    const TestFinding *end;
} FileView;

static const char *text_of(const FileView *view, Span span) {
    return span.length > 0 ? arena_copy_text(view->arena, span.start, span.length) : "";
}

static const char *place_text(const FileView *view, const char *path, int line) {
    return line > 0 ? arena_format(view->arena, "%s:%d", path, line) : path;
}

static bool has_finding(const FileView *view, int result) {
    return view->next < view->end && view->next->result == result;
}

/* Starts an entry with the messages of all the findings about one result. */
static HtmlList *begin_failure(FileView *view, const char *outcome, bool is_minor) {
    HtmlList *list = &view->page->parts[is_minor ? PART_DETAILS : PART_FAILURES];
    const TestFinding *first = view->next;
    html_entry_begin(list,
                     (HtmlEntry){first->name ? first->name : first->path, outcome,
                                 place_text(view, first->path, first->line),
                                 finding_badges[first->kind], is_minor ? MOOD_WARNING : MOOD_BAD,
                                 .open = !is_minor || list->count == 0});
    Document document = html_document(&list->html);
    for (; has_finding(view, first->result); view->next++) {
        if (view->next->kind == FINDING_ERROR) {
            document_verbatim(&document, span_of(view->next->message));
        } else {
            document_paragraph(&document, COLOUR_RED, view->next->message);
        }
    }
    return list;
}

static void write_expect_beside_actual(const FileView *view, const CaseResult *result,
                                       Buffer *output) {
    const Case *subject = view->subject;
    Document document = html_document(output);
    buffer_text(output, "<div class=\"columns\">");
    if (subject->expect && case_kind(subject) == CASE_SNAPSHOT) {
        Buffer json = tool_buffer();
        expect_write_json(subject->expect, &subject->model->model,
                          &(JsonWriter){&json, .broken_levels = 1}, NULL);
        buffer_text(output, "<div><h3>Expected</h3>");
        document_verbatim(&document, span_of(buffer_take(&json, view->arena)));
        buffer_text(output, "</div>");
        buffer_release(&json);
    }
    buffer_text(output, "<div><h3>Actual</h3>");
    document_verbatim(&document, result->actual);
    buffer_text(output, "</div></div>");
}

static bool only_details_changed(const CaseResult *result) {
    return result->match == GOLDEN_DETAILS_CHANGED && result->failures.count == 0;
}

static void add_case_failure(FileView *view, const CaseResult *result) {
    HtmlList *list =
        begin_failure(view, text_of(view, result->actual_outcome), only_details_changed(result));
    if (result->match == GOLDEN_SAME || result->match == GOLDEN_MISSING) {
        write_expect_beside_actual(view, result, &list->html);
    } else {
        html_side_by_side(&list->html, result->expected,
                          view->subject ? result->actual : span_of(""), view->arena);
    }
    html_entry_end(list);
}

/* The entry's own line already shows the heading. */
static Span below_heading(Span section) {
    const Span heading = section_heading(section);
    const char *end = section.start + section.length;
    const char *start = heading.start + heading.length;
    while (start < end && *start == '\n') {
        start++;
    }
    return (Span){start, (size_t)(end - start)};
}

static void add_decision(const FileView *view, const Case *subject, Document *document) {
    Buffer *output = document->output;
    npcwhy_world *world = models_world(view->models, subject->model);
    Explanation explanation;
    case_apply(subject, world);
    if (explanation_build(&explanation, world, subject->state, view->arena) == NPCWHY_OK) {
        buffer_text(output, "<div>");
        document_paragraph(document, COLOUR_BOLD, explanation.summary);
        html_score_bars(output, &explanation, world);
        buffer_text(output, "</div>");
    }
}

static const char *render_as(const FileView *view, const Case *subject, const Format *format) {
    Buffer text = tool_buffer();
    CaseRun run = {.subject = subject,
                   .world = models_world(view->models, subject->model),
                   .arena = view->arena,
                   .failures = &(Failures){.arena = view->arena},
                   .diagnostics = &(Diagnostics){.arena = view->arena}};
    render_case(&run, &(Output){format, &text, .arena = view->arena, .detail.is_brief = true});
    return buffer_finish(&text, view->arena);
}

/* Both in the case's own entry, and among the pictures. */
static void add_picture(const FileView *view, const Case *subject, Document *document) {
    ReportPage *page = view->page;
    HtmlList *pictures = &page->parts[PART_PICTURES];
    if (pictures->count == MOST_PICTURES) {
        page->undrawn_count++;
        return;
    }
    const char *svg = render_as(view, subject, format_find("svg"));
    document_add(document,
                 (DocumentBlock){BLOCK_PICTURE, .text = svg, .number = page->picture_count++});
    html_entry_begin(pictures, (HtmlEntry){.name = subject->name,
                                           .place = view->file->path,
                                           .badge = kind_badges[case_kind(subject)],
                                           .open = true});
    Document gallery = html_document(&pictures->html);
    document_add(&gallery,
                 (DocumentBlock){BLOCK_PICTURE, .text = svg, .number = page->picture_count++});
    html_entry_end(pictures);
}

static void add_case(const FileView *view, const CaseResult *result) {
    HtmlList *list = &view->page->parts[PART_CASES];
    const bool passed = case_result_passed(result) && !view->file->golden_fault;
    html_entry_begin(list, (HtmlEntry){.name = result->name,
                                       .outcome = text_of(view, result->actual_outcome),
                                       .place = place_text(view, view->file->path, result->line),
                                       .badge = passed ? "passed" : "failed",
                                       .mood = passed ? MOOD_GOOD : MOOD_BAD,
                                       .open = list->count == 0});
    buffer_text(&list->html, "<div class=\"columns\">");
    Document document = html_document(&list->html);
    if (case_kind(view->subject) == CASE_SNAPSHOT) {
        add_decision(view, view->subject, &document);
    } else {
        add_picture(view, view->subject, &document);
    }
    const bool has_table = view->subject->golden == FORM_TABLE && !view->subject->simulate;
    document_verbatim(&document,
                      below_heading(has_table ? result->actual
                                              : section_trim(span_of(
                                                    render_as(view, view->subject, TEXT_FORMAT)))));
    buffer_text(&list->html, "</div>");
    html_entry_end(list);
}

static FileView view_findings(ReportPage *page, const FileResult *file, Arena *arena) {
    TestFindings findings = {.arena = arena};
    test_findings_add(&findings, file, false);
    const TestFinding *items = findings.items;
    return (FileView){page, file, .arena = arena, .next = items,
                      .end = items ? items + findings.count : NULL};
}

static bool has_room_for_failure(const ReportPage *page, const CaseResult *result) {
    const ReportPart part = only_details_changed(result) ? PART_DETAILS : PART_FAILURES;
    return page->parts[part].count < MOST_ENTRIES;
}

/* `subject` is NULL for a section with no case. */
void report_add_case(ReportCases *cases, const FileResult *file, const CaseResult *result,
                     const Case *subject, Models *models) {
    ReportPage *page = &cases->page;
    Arena arena = tool_arena();
    CaseResult copy = *result;
    FileResult alone = *file;
    alone.results = &copy;
    alone.count = 1;
    FileView view = view_findings(page, &alone, &arena);
    view.models = models;
    view.subject = subject;
    if (has_finding(&view, -1)) {
        view.next++;
    }
    bool is_listed = true;
    if (has_finding(&view, 0) && (is_listed = has_room_for_failure(page, result))) {
        add_case_failure(&view, result);
    }
    if (subject && page->parts[PART_CASES].count < MOST_ENTRIES) {
        add_case(&view, result);
    } else if (subject) {
        is_listed = false;
    }
    cases->unlisted += !is_listed;
    const bool passed = case_result_passed(result) && !file->golden_fault;
    page->passed += passed;
    page->failed += !passed;
    arena_release(&arena);
}

/* An error voids the results that came before it. */
static void take_back_cases(ReportCases *cases) {
    for (int part = 0; part < PART_COUNT; part++) {
        Buffer html = cases->page.parts[part].html;
        html.length = cases->before.parts[part].html.length;
        cases->before.parts[part].html = html;
    }
    cases->before.subject = cases->page.subject;
    cases->page = cases->before;
    cases->unlisted = cases->unlisted_before;
}

void report_add_file(ReportCases *cases, const FileResult *file) {
    if (file->errors) {
        take_back_cases(cases);
    }
    Arena arena = tool_arena();
    FileResult whole = *file;
    whole.count = 0;
    FileView view = view_findings(&cases->page, &whole, &arena);
    if (has_finding(&view, -1) && (!file->continues || file->errors)) {
        html_entry_end(begin_failure(&view, NULL, false));
    }
    arena_release(&arena);
    cases->page.failed += file->count == 0;
    for (int index = 0; index < file->count; index++) {
        if (file->results[index].match == GOLDEN_STALE) {
            report_add_case(cases, file, &file->results[index], NULL, NULL);
        }
    }
    cases->before = cases->page;
    cases->unlisted_before = cases->unlisted;
}
