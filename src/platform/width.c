#include "platform/width.h"

#include <utf8proc.h>

size_t text_width(Span text) {
    size_t width = 0;
    for (size_t offset = 0; offset < text.length;) {
        const utf8proc_uint8_t *bytes = (const utf8proc_uint8_t *)text.start + offset;
        utf8proc_int32_t code = 0;
        const utf8proc_ssize_t length =
            *bytes < 0x80
                ? 0
                : utf8proc_iterate(bytes, (utf8proc_ssize_t)(text.length - offset), &code);
        width += length > 0 ? (size_t)utf8proc_charwidth(code) : 1;
        offset += length > 0 ? (size_t)length : 1;
    }
    return width;
}

Span text_within_width(Span text, size_t width) {
    Span kept = {text.start, 0};
    for (size_t used = 0; kept.length < text.length;) {
        const Span rest = {text.start + kept.length, text.length - kept.length};
        const size_t length = text_character_length(rest);
        used += length > 0 ? text_width((Span){rest.start, length}) : 1;
        if (used > width) {
            break;
        }
        kept.length += length > 0 ? length : 1;
    }
    return kept;
}

const char *text_cropped(const char *text, size_t width, Arena *arena) {
    if (text_width(span_of(text)) <= width) {
        return text;
    }
    const Span start = text_within_width(span_of(text), width - strlen("..."));
    return arena_format(arena, "%.*s...", SPAN_ARGUMENTS(start));
}
