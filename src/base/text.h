/* UTF-8 text. */
#ifndef BASE_TEXT_H
#define BASE_TEXT_H

#include "base/buffer.h"

/* Text that need not be terminated. */
typedef struct {
    const char *start;
    size_t length;
} Span;

/* The arguments for "%.*s". */
#define SPAN_ARGUMENTS(span) (int)(span).length, (span).start

static inline Span span_of(const char *text) {
    return (Span){text, strlen(text)};
}

static inline bool span_equals(Span left, Span right) {
    return left.length == right.length &&
           (left.length == 0 || memcmp(left.start, right.start, left.length) == 0);
}

static inline bool span_starts_with(Span span, const char *start) {
    return span.length >= strlen(start) && memcmp(span.start, start, strlen(start)) == 0;
}

static inline Span span_skip(Span span, size_t length) {
    return (Span){span.start + length, span.length - length};
}

/* The offset of the first `part` in it, or its length if there is none. */
size_t span_find(Span span, const char *part);

/* In any locale. */
static inline bool is_digit(char character) {
    return character >= '0' && character <= '9';
}

/* Without surrounding spaces, tabs, line ends and no-break spaces. */
Span span_trim(Span span);
Span span_skip_byte_order_mark(Span span);

/* The bytes in the character at the start of `text`, or 0 if they are not UTF-8. */
size_t text_character_length(Span text);
size_t text_character_count(Span text);
/* The offset of the first byte that is NUL or not UTF-8, or the length if there is none. */
size_t text_find_invalid(Span text);

/* Appends `text` with control characters, direction overrides and invalid bytes spelled as
 * escapes, so that it cannot steer a terminal or break a line. */
void text_append_visible(Buffer *buffer, Span text);

#endif
