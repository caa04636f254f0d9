/* The layout that sweeps and maps share. */
#include "render/sweep/parts.h"

#include "render/width.h"

enum { FLUSH_BYTES = 1 << 16, LONGEST_LABEL = 28 };

const char *const pass_names[PASS_COUNT] = {"rising", "falling"};

bool page_end_row(const SweepPage *page) {
    buffer_character(page->output, '\n');
    return !page->flush || page->output->length < FLUSH_BYTES || page->flush(page->context);
}

/* No name can close the fence: each is indented by four spaces, or has more after it. */
void page_begin_picture(const SweepPage *page) {
    buffer_text(page->output, page->style.format == FORMAT_MARKDOWN ? "\n```text\n" : "\n");
}

void page_end_picture(const SweepPage *page) {
    buffer_text(page->output, page->style.format == FORMAT_MARKDOWN ? "```\n" : "");
}

static Buffer visible_text(const char *text) {
    Buffer visible = tool_buffer();
    text_append_visible(&visible, span_of(text));
    return visible;
}

size_t label_width(const char *text) {
    Buffer visible = visible_text(text);
    const size_t width = text_width(span_of(buffer_string(&visible)));
    buffer_release(&visible);
    return width < LONGEST_LABEL ? width : LONGEST_LABEL;
}

void page_label(const SweepPage *page, const char *text, size_t width) {
    Buffer visible = visible_text(text);
    const Span whole = span_of(buffer_string(&visible));
    const bool is_cut = text_width(whole) > width;
    const Span kept = is_cut ? text_within_width(whole, width - 1) : whole;
    buffer_repeat(page->output, ' ', width - text_width(kept) - is_cut);
    buffer_append(page->output, kept.start, kept.length);
    buffer_text(page->output, is_cut ? "…" : "");
    buffer_release(&visible);
}

JsonWriter page_begin_json(const SweepPage *page, const Case *subject) {
    JsonWriter writer = {.output = page->output};
    json_begin_object(&writer, NULL);
    json_write_text(&writer, "name", subject->name);
    return writer;
}

void page_end_json(JsonWriter *writer) {
    json_end_object(writer);
    buffer_character(writer->output, '\n');
}
