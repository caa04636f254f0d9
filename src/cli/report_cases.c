#include "cli/report_cases.h"

#include "cli/case_run.h"
#include "cli/golden.h"
#include "render/html/views.h"

/* A picture is several times the size of a table, and nobody looks through thousands. */
enum { MOST_PICTURES = 500 };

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
    for (; has_finding(view, first->result); view->next++) {
        if (view->next->kind == FINDING_ERROR) {
            html_lines(&list->html, span_of(view->next->message));
        } else {
            html_element(&list->html, "p", "fault", view->next->message);
        }
    }
    return list;
}

static void write_expect_beside_actual(const FileView *view, const CaseResult *result,
                                       Buffer *output) {
    const Case *subject = result->subject;
    buffer_text(output, "<div class=\"columns\">");
    if (subject->expect && case_kind(subject) == CASE_SNAPSHOT) {
        Buffer json = tool_buffer();
        expect_write_json(subject->expect, &subject->model->model,
                          &(JsonWriter){&json, .broken_levels = 1}, NULL);
        buffer_text(output, "<div><h3>Expected</h3>");
        html_lines(output, span_of(buffer_take(&json, view->arena)));
        buffer_text(output, "</div>");
        buffer_release(&json);
    }
    buffer_text(output, "<div><h3>Actual</h3>");
    html_lines(output, result->actual);
    buffer_text(output, "</div></div>");
}

static void add_case_failure(FileView *view, const CaseResult *result) {
    const bool is_minor = result->match == GOLDEN_DETAILS_CHANGED && result->failures.count == 0;
    HtmlList *list = begin_failure(view, text_of(view, result->actual_outcome), is_minor);
    if (result->match == GOLDEN_SAME || result->match == GOLDEN_MISSING) {
        write_expect_beside_actual(view, result, &list->html);
    } else {
        html_side_by_side(&list->html, result->expected,
                          result->subject ? result->actual : span_of(""), view->arena);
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

static void write_decision(const FileView *view, const Case *subject, Buffer *output) {
    npcwhy_world *world = models_world(view->models, subject->model);
    Explanation explanation;
    case_apply(subject, world);
    if (explanation_build(&explanation, world, subject->state, view->arena) == NPCWHY_OK) {
        buffer_text(output, "<div>");
        html_element(output, "p", "verdict", explanation.summary);
        html_score_bars(output, &explanation, world);
        buffer_text(output, "</div>");
    }
}

static const char *draw(const FileView *view, const Case *subject) {
    Buffer svg = tool_buffer();
    case_run(&(CaseRun){.subject = subject,
                        .world = models_world(view->models, subject->model),
                        .style.format = FORMAT_SVG,
                        .arena = view->arena,
                        .output = &svg,
                        .failures = &(Failures){.arena = view->arena},
                        .diagnostics = &(Diagnostics){.arena = view->arena}});
    const char *picture = buffer_finish(&svg, view->arena);
    return picture;
}

/* Both in the case's own entry, and among the pictures. */
static void write_picture(const FileView *view, const Case *subject, Buffer *output) {
    ReportPage *page = view->page;
    HtmlList *pictures = &page->parts[PART_PICTURES];
    if (pictures->count == MOST_PICTURES) {
        page->undrawn_count++;
        return;
    }
    const char *svg = draw(view, subject);
    html_picture(output, svg, page->picture_count++);
    html_entry_begin(pictures, (HtmlEntry){.name = subject->name,
                                           .place = view->file->path,
                                           .badge = kind_badges[case_kind(subject)],
                                           .open = true});
    html_picture(&pictures->html, svg, page->picture_count++);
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
    if (case_kind(result->subject) == CASE_SNAPSHOT) {
        write_decision(view, result->subject, &list->html);
    } else {
        write_picture(view, result->subject, &list->html);
    }
    html_lines(&list->html, below_heading(result->actual));
    buffer_text(&list->html, "</div>");
    html_entry_end(list);
}

void report_add_file(ReportPage *page, const FileResult *file, const TestFindings *findings,
                     Models *models) {
    Arena arena = tool_arena();
    const TestFinding *items = findings->items;
    FileView view = {page, file, models, &arena, items, items ? items + findings->count : NULL};
    if (has_finding(&view, -1)) {
        html_entry_end(begin_failure(&view, NULL, false));
    }
    for (int index = 0; index < file->count; index++) {
        arena_reset(&arena);
        if (has_finding(&view, index)) {
            add_case_failure(&view, &file->results[index]);
        }
        if (file->results[index].subject) {
            add_case(&view, &file->results[index]);
        }
    }
    page->passed += findings->passed;
    page->failed += findings->failed;
    arena_release(&arena);
}
