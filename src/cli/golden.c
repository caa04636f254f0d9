#include "cli/golden.h"

#include "scenario/lines.h"
#include "scenario/memory.h"

#define HEADER_START "npcwhy golden format "
#define FORMAT_NUMBER "1"
#define SECTION_START "== "

bool golden_has_header(Span text) {
    text = span_skip_byte_order_mark(text);
    return text.length >= strlen(HEADER_START) &&
           memcmp(text.start, HEADER_START, strlen(HEADER_START)) == 0;
}

static Span with_line_feeds(Span text, Arena *arena) {
    if (!memchr(text.start, '\r', text.length)) {
        return span_skip_byte_order_mark(text);
    }
    char *bytes = ARENA_NEW(arena, char, text.length + 2);
    size_t length = 0;
    LineReader lines = lines_from_text(text);
    while (lines_next(&lines)) {
        memcpy(bytes + length, lines.line.text.start, lines.line.text.length);
        length += lines.line.text.length;
        bytes[length++] = '\n';
    }
    lines_release(&lines);
    return (Span){bytes, length};
}

Span section_trim(Span section) {
    while (section.length > 0 && section.start[section.length - 1] == '\n') {
        section.length--;
    }
    return section;
}

/* It looks for "=", which is far rarer than a line feed. */
static const char *next_section(const char *from, const char *end) {
    while (from < end && (from = memchr(from + 1, '=', (size_t)(end - from - 1)))) {
        if (from[-1] == '\n' && strncmp(from, SECTION_START, strlen(SECTION_START)) == 0) {
            return from;
        }
    }
    return end;
}

Golden golden_parse(Span text, Arena *arena) {
    Golden golden = {0};
    text = with_line_feeds(text, arena);
    const char *end = text.start + text.length;
    const char *start = next_section(text.start, end);
    const Span header = section_trim((Span){text.start, (size_t)(start - text.start)});
    if (!span_equals(header, span_of(HEADER_START FORMAT_NUMBER))) {
        golden.fault = "does not start with the one line \"" HEADER_START FORMAT_NUMBER "\"";
    }
    while (start < end) {
        const char *next = next_section(start, end);
        *TOOL_PUSH(arena, golden.sections, golden.count) =
            section_trim((Span){start, (size_t)(next - start)});
        start = next;
    }
    return golden;
}

Pieces golden_begin(Arena *arena) {
    Pieces text = {0};
    pieces_add(&text, span_of(HEADER_START FORMAT_NUMBER), arena);
    pieces_add(&text, span_of("\n"), arena);
    return text;
}

void golden_add_section(Pieces *text, Span section, Arena *arena) {
    text->items[text->count - 1] = span_of("\n\n");
    pieces_add(text, section, arena);
    pieces_add(text, span_of("\n"), arena);
}

Span section_heading(Span section) {
    const size_t skipped = strlen(SECTION_START);
    if (section.length < skipped) {
        return span_of("");
    }
    const char *start = section.start + skipped;
    const char *end = memchr(start, '\n', section.length - skipped);
    return (Span){start, end ? (size_t)(end - start) : section.length - skipped};
}

size_t heading_name_length(Span heading, size_t limit) {
    while (limit-- > 0) {
        if (limit + 1 < heading.length && memcmp(heading.start + limit, ": ", 2) == 0) {
            return limit;
        }
    }
    return 0;
}

Span section_outcome(Span section, Span name) {
    const Span heading = section_heading(section);
    const size_t skipped = name.length + 2;
    const bool named = heading.length >= skipped &&
                       memcmp(heading.start, name.start, name.length) == 0 &&
                       memcmp(heading.start + name.length, ": ", 2) == 0;
    return named ? (Span){heading.start + skipped, heading.length - skipped} : (Span){0};
}
