#include "render/html/page.h"

#include "platform/embed.h"
#include "render/phrases.h"

EMBED(page_style, "src/render/html/page.css");
EMBED(panel_style, "src/render/html/panel.css");
EMBED(situation_script, "src/render/html/situation.js");
EMBED(expect_script, "src/render/html/expect.js");
EMBED(controls_script, "src/render/html/controls.js");
EMBED(decision_script, "src/render/html/decision.js");
EMBED(panel_script, "src/render/html/panel.js");
EMBED(lists_script, "src/render/html/lists.js");

typedef struct {
    const char *id, *title;
    const HtmlList *list;
} Section;

ReportPage report_page_make(const char *subject, Arena *arena) {
    ReportPage page = {arena,
                       subject,
                       .model_paths.exact = true,
                       .failures.findings.causes_arena = arena,
                       .models.html = tool_buffer(),
                       .live_models = tool_buffer(),
                       .check_flags = tool_buffer()};
    for (int list = 0; list < CASE_LIST_COUNT; list++) {
        page.cases.lists[list].html = tool_buffer();
    }
    for (int kind = 0; kind < FINDING_KIND_COUNT; kind++) {
        page.failures.by_kind[kind].list.html = tool_buffer();
    }
    return page;
}

void report_page_release(ReportPage *page) {
    for (int list = 0; list < CASE_LIST_COUNT; list++) {
        buffer_release(&page->cases.lists[list].html);
    }
    report_failures_release(&page->failures);
    buffer_release(&page->models.html);
    buffer_release(&page->live_models);
    buffer_release(&page->check_flags);
}

static bool has_faults(const ReportPage *page) {
    return page->failures.findings.failed > 0 || page->check_flags.length > 0;
}

static void write_header(const ReportPage *page, const char *tally, const Section *sections,
                         int count, Buffer *output) {
    buffer_text(output, "<header><div><h1>npcwhy report</h1>");
    html_badge(output, page->failures.findings.failed > 0 ? MOOD_BAD : MOOD_GOOD, tally);
    if (page->check_errors > 0) {
        buffer_format(output, "<mark class=\"bad\">check finds %d error%s</mark>",
                      page->check_errors, plural(page->check_errors));
    } else if (page->is_unchecked) {
        html_badge(output, MOOD_PLAIN, "invariants not checked");
    }
    html_element(output, "small", NULL, page->subject);
    BUFFER_JOIN(output, "<nav>", has_faults(page) ? "<a href=\"#failures\">What failed</a>" : "");
    for (const Section *section = sections; section < sections + count; section++) {
        if (section->list->count > 0) {
            buffer_format(output, "<a href=\"#%s\">%s <small>%d</small></a>", section->id,
                          section->title, section->list->count);
        }
    }
    buffer_text(output, "</nav></div></header>\n");
}

static void begin_section(const char *id, const char *title, Buffer *output) {
    BUFFER_JOIN(output, "<section id=\"", id, "\"><div class=\"heading\"><h2>", title,
                "</h2></div>\n");
}

static void write_faults(const ReportPage *page, Buffer *output) {
    const HtmlList *pictures = &page->cases.lists[CASE_FAILED_PICTURES];
    begin_section("failures", "What failed", output);
    buffer_append(output, page->check_flags.bytes, page->check_flags.length);
    if (pictures->count > 0) {
        buffer_format(output,
                      "<p class=\"flag bad\"><b>%d of the sweeps and timelines fail%s:</b> ",
                      pictures->count, pictures->count == 1 ? "s" : "");
        buffer_append(output, pictures->html.bytes, pictures->html.length);
        buffer_text(output, "</p>\n");
    }
    report_failures_write(&page->failures, output);
    buffer_text(output, "</section>\n");
}

static void write_section(const ReportPage *page, const Section *section, Buffer *output) {
    begin_section(section->id, section->title, output);
    html_list_write(section->list, output);
    if (section->list == &page->cases.lists[CASE_PICTURES] && page->cases.undrawn > 0) {
        buffer_format(output, "<p class=\"note\">%d more not drawn; --filter picks which are.</p>",
                      page->cases.undrawn);
    }
    buffer_text(output, "</section>\n");
}

/* See situation.js. */
static void write_data(const ReportPage *page, Buffer *output) {
    const Buffer *situations = &page->cases.lists[CASE_SITUATIONS].html;
    Buffer json = tool_buffer();
    JsonWriter head = {.output = &json};
    json_begin_object(&head, NULL);
    json_write_text(&head, "overrides", page->overrides);
    json_write_number(&head, "unlisted", page->cases.unlisted);
    html_write_colours(&head);
    buffer_text(&json, ", \"models\": [\n");
    buffer_append(&json, page->live_models.bytes, page->live_models.length);
    buffer_text(&json, "], \"cases\": [\n");
    buffer_append(&json, situations->bytes, situations->length);
    buffer_text(&json, "]}");
    html_data(output, "live", (Span){json.bytes, json.length});
    buffer_release(&json);
}

void report_page_write(const ReportPage *page, Buffer *output) {
    const Section sections[] = {
        {"cases", "Cases", &page->cases.lists[CASE_ENTRIES]},
        {"pictures", "Sweeps and timelines", &page->cases.lists[CASE_PICTURES]},
        {"models", "Models", &page->models}};
    const TestFindings *findings = &page->failures.findings;
    const char *tally =
        arena_format(page->arena, "%d passed, %d failed", findings->passed, findings->failed);
    html_page_begin(output, arena_format(page->arena, "npcwhy: %s", tally),
                    arena_format(page->arena, "%s%s", page_style, panel_style));
    write_header(page, tally, sections, COUNT_OF(sections), output);
    buffer_text(output, "<main>\n<noscript><p class=\"note\">Without JavaScript, only the start "
                        "of each list is shown, and no case can be tried.</p></noscript>\n");
    if (has_faults(page)) {
        write_faults(page, output);
    }
    for (const Section *section = sections; section < sections + COUNT_OF(sections); section++) {
        if (section->list->count > 0) {
            write_section(page, section, output);
        }
    }
    buffer_text(output, "</main>\n");
    write_data(page, output);
    html_page_end(output,
                  arena_format(page->arena, "%s%s%s%s%s%s", situation_script, expect_script,
                               controls_script, decision_script, panel_script, lists_script));
}
