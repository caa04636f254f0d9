/* The report's cases and pictures, from the results of the tests. */
#include "render/brief.h"
#include "render/case.h"
#include "render/html/page.h"
#include "render/results.h"

/* A picture is several times the size of a table, and nobody looks through thousands. */
enum { MOST_PICTURES = 500, MOST_FLAGGED_PICTURES = 12 };

static const char *const kind_badges[][2] = {
    [CASE_SWEEP] = {"sweep", "failed sweep"},
    [CASE_TIMELINE] = {"timeline", "failed timeline"},
    [CASE_SIMULATION] = {"simulation", "failed simulation"}};

typedef struct {
    ReportCases *cases;
    const FileResult *file;
    const Case *subject;
    npcwhy_world *world;
    Arena *arena;
    HtmlEntry entry;
    bool has_failed;
} CaseView;

static void render_as(const CaseView *view, const Format *format, bool is_narrow, Buffer *output) {
    CaseRun run = {.subject = view->subject,
                   .world = view->world,
                   .arena = view->arena,
                   .failures = &(Failures){.arena = view->arena},
                   .diagnostics = &(Diagnostics){.arena = view->arena}};
    render_case(&run, &(Output){format, output, .arena = view->arena, .detail.is_brief = true,
                                .is_narrow = is_narrow});
}

static void flag_picture(const CaseView *view, const char *id) {
    HtmlList *flags = &view->cases->lists[CASE_FAILED_PICTURES];
    if (flags->count < MOST_FLAGGED_PICTURES) {
        buffer_text(&flags->html, flags->count > 0 ? ", " : "");
        html_link(&flags->html, id, view->subject->name);
    }
    buffer_text(&flags->html, flags->count++ == MOST_FLAGGED_PICTURES ? ", and more" : "");
}

/* A picture that shrank to fit a phone would lose its text, so each is drawn wide and narrow, and
 * page.css shows one of the two. */
typedef struct {
    const char *svg[2];
} Drawings;

static const char *draw(const CaseView *view, bool is_narrow) {
    Buffer text = tool_buffer();
    render_as(view, format_find("svg"), is_narrow, &text);
    return buffer_finish(&text, view->arena);
}

/* A narrow picture cuts long texts short, and has each whole in a tip, which no finger can reach.
 */
static void write_captions(const char *svg, Buffer *output) {
    static const char cut[] = "…<title>";
    for (const char *text = svg; (text = strstr(text, cut));) {
        text += strlen(cut);
        buffer_format(output, "<p class=\"note\">%.*s</p>", (int)strcspn(text, "<"), text);
    }
}

/* `number` is unique in the page. */
static void write_drawings(Drawings drawings, int number, Buffer *output) {
    Document document = html_document(output);
    buffer_text(output, "<div class=\"drawings\">");
    for (int index = 0; index < COUNT_OF(drawings.svg); index++) {
        document_add(&document, (DocumentBlock){BLOCK_PICTURE, .text = drawings.svg[index],
                                                .number = 2 * number + index});
    }
    write_captions(drawings.svg[1], output);
    buffer_text(output, "</div>");
}

/* Both in the case's own entry, and among the pictures. */
static void add_picture(const CaseView *view, Buffer *output) {
    HtmlList *pictures = &view->cases->lists[CASE_PICTURES];
    const char *id = html_id("picture", view->file->path, view->subject->name, view->arena);
    const bool has_room = pictures->count < MOST_PICTURES;
    if (view->has_failed) {
        flag_picture(view, has_room ? id : view->entry.id);
    }
    if (!has_room) {
        view->cases->undrawn++;
        return;
    }
    const Drawings drawings = {{draw(view, false), draw(view, true)}};
    write_drawings(drawings, 2 * pictures->count, output);
    html_entry_begin(pictures,
                     (HtmlEntry){.name = view->subject->name,
                                 .place = view->file->path,
                                 .badge = kind_badges[case_kind(view->subject)][view->has_failed],
                                 .mood = view->has_failed ? MOOD_BAD : MOOD_PLAIN,
                                 .open = true,
                                 .id = id,
                                 .case_id = view->entry.id});
    write_drawings(drawings, 2 * pictures->count + 1, &pictures->html);
    html_entry_end(pictures);
}

/* The world must still hold the explained decision. Of a long table, only the winner and its
 * nearest rivals get bars. */
static void write_bars(const CaseView *view, const Explanation *explanation, Buffer *output) {
    enum { MOST_ROWS = 16, MOST_RIVALS = 5 };
    const Explanation shown =
        explanation->row_count > MOST_ROWS
            ? brief_make(explanation, (Room){.rivals = MOST_RIVALS, .causes = 2, .facts = 4}).shown
            : *explanation;
    html_score_bars(output, &shown, view->world);
}

static void write_body(const CaseView *view, const CaseResult *result,
                       const Explanation *explanation, Buffer *output) {
    Document document = html_document(output);
    document.arena = view->arena;
    document.detail.is_brief = true;
    for (int index = 0; index < result->failures.count; index++) {
        document_paragraph(&document, COLOUR_RED, result->failures.messages[index]);
    }
    buffer_text(output, "<div class=\"written\">");
    if (case_kind(view->subject) != CASE_SNAPSHOT) {
        add_picture(view, output);
        render_as(view, &html_format, false, output);
    } else if (explanation) {
        write_bars(view, explanation, output);
        document_explanation(&document, explanation, NULL);
    }
    buffer_text(output, "</div>");
}

static const char *text_of(Span span, Arena *arena) {
    return span.length > 0 ? arena_copy_text(arena, span.start, span.length) : "";
}

static HtmlEntry describe(const CaseView *view, const CaseResult *result) {
    Arena *arena = view->arena;
    const char *path = view->file->path;
    const Model *model = &view->subject->model->model;
    return (HtmlEntry){
        .name = result->name,
        .outcome = text_of(result->actual_outcome, arena),
        .place = result->line > 0 ? arena_format(arena, "%s:%d", path, result->line) : path,
        .badge = view->has_failed ? "failed" : "passed",
        .mood = view->has_failed ? MOOD_BAD : MOOD_GOOD,
        .id = html_id("case", path, result->name, arena),
        .words =
            arena_format(arena, "%s %s", text_of(result->expected_outcome, arena), model->name)};
}

static int number_model(ReportPage *page, const Model *model) {
    const int known = names_find(&page->model_paths, span_of(model->source.name));
    return known >= 0 ? known : names_add(&page->model_paths, page->arena, model->source.name);
}

void report_add_case(ReportPage *page, const FileResult *file, const CaseResult *result,
                     const Case *subject, Models *models) {
    const int model = number_model(page, &subject->model->model);
    HtmlList *entries = &page->cases.lists[CASE_ENTRIES];
    if (entries->count == MOST_ENTRIES) {
        page->cases.unlisted++;
        return;
    }
    Arena arena = tool_arena();
    CaseView view = {&page->cases, file,
                     subject,      models_world(models, subject->model),
                     &arena,       .has_failed = !case_result_passed(result) || file->golden_fault};
    view.entry = describe(&view, result);
    case_apply(subject, view.world);
    Explanation built;
    const Explanation *explanation =
        explanation_build(&built, view.world, subject->state, &arena) == NPCWHY_OK ? &built : NULL;

    Buffer *situations = &page->cases.lists[CASE_SITUATIONS].html;
    buffer_text(situations, entries->count > 0 ? ",\n" : "");
    live_write_situation(&(LiveCase){subject, explanation, model, file->path, view.entry.id},
                         situations, &arena);
    html_entry_begin(entries, view.entry);
    write_body(&view, result, explanation, &entries->html);
    html_entry_end(entries);
    arena_release(&arena);
}

/* An error voids the results that came before it. */
static void take_back_cases(ReportPage *page) {
    for (int list = 0; list < CASE_LIST_COUNT; list++) {
        Buffer html = page->cases.lists[list].html;
        html.length = page->settled.lists[list].html.length;
        page->settled.lists[list].html = html;
    }
    page->cases = page->settled;
}

void report_add_file(ReportPage *page, const FileResult *file) {
    if (file->errors) {
        take_back_cases(page);
    }
    page->settled = page->cases;
    report_failures_add(&page->failures, file);
}
