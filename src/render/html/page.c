#include "render/html/page.h"

#include "platform/embed.h"

EMBED(page_style, "src/render/html/page.css");
EMBED(page_script, "src/render/html/page.js");

static const struct {
    const char *id, *title;
} parts[PART_COUNT] = {
    {"failures", "Failures"}, {"details", "Changed details"},
    {"cases", "Cases"},       {"pictures", "Sweeps and timelines"},
    {"models", "Models"},
};

static void write_header(const ReportPage *page, Buffer *output) {
    buffer_text(output, "<header><div><h1>npcwhy report</h1>");
    buffer_format(output, "<mark class=\"%s\">%d passed, %d failed</mark>",
                  page->failed > 0 ? "bad" : "good", page->passed, page->failed);
    html_element(output, "small", NULL, page->subject);
    buffer_text(output, "<nav>");
    for (int part = 0; part < PART_COUNT; part++) {
        if (page->parts[part].count > 0) {
            buffer_format(output, "<a href=\"#%s\">%s <small>%d</small></a>", parts[part].id,
                          parts[part].title, page->parts[part].count);
        }
    }
    buffer_text(output, "</nav></div></header>\n");
}

static void write_part(const ReportPage *page, int part, Buffer *output) {
    BUFFER_JOIN(output, "<section id=\"", parts[part].id, "\"><div class=\"heading\"><h2>",
                parts[part].title, "</h2></div>\n");
    html_list_write(&page->parts[part], output);
    if (part == PART_PICTURES && page->undrawn_count > 0) {
        buffer_format(output, "<p class=\"note\">%d more not drawn; --filter picks which are.</p>",
                      page->undrawn_count);
    }
    buffer_text(output, "</section>\n");
}

void report_page_write(const ReportPage *page, Buffer *output) {
    Buffer title = tool_buffer();
    buffer_format(&title, "npcwhy: %d passed, %d failed", page->passed, page->failed);
    html_page_begin(output, buffer_string(&title), page_style);
    buffer_release(&title);
    write_header(page, output);
    buffer_text(output, "<main>\n<noscript><p class=\"note\">Without JavaScript, only the start "
                        "of each list is shown.</p></noscript>\n");
    for (int part = 0; part < PART_COUNT; part++) {
        if (page->parts[part].count > 0) {
            write_part(page, part, output);
        }
    }
    buffer_text(output, "</main>\n");
    html_page_end(output, page_script);
}
