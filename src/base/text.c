#include "base/text.h"

#include <stdint.h>

static bool is_space(char character) {
    return character == ' ' || character == '\t' || character == '\r' || character == '\n';
}

static bool is_no_break_space(const char *bytes) {
    return bytes[0] == '\xC2' && bytes[1] == '\xA0';
}

Span span_trim(Span span) {
    while (span.length > 0 &&
           (is_space(span.start[0]) || (span.length > 1 && is_no_break_space(span.start)))) {
        const size_t width = is_space(span.start[0]) ? 1 : 2;
        span = (Span){span.start + width, span.length - width};
    }
    while (span.length > 0) {
        const char *last = span.start + span.length - 1;
        if (!is_space(*last) && !(span.length > 1 && is_no_break_space(last - 1))) {
            break;
        }
        span.length -= is_space(*last) ? 1 : 2;
    }
    return span;
}

Span span_skip_byte_order_mark(Span span) {
    const bool marked = span.length >= 3 && memcmp(span.start, "\xEF\xBB\xBF", 3) == 0;
    return marked ? (Span){span.start + 3, span.length - 3} : span;
}

static size_t decode(Span text, uint32_t *code) {
    static const uint32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
    const unsigned char *bytes = (const unsigned char *)text.start;
    *code = bytes[0];
    if (bytes[0] < 0x80) {
        return 1;
    }
    const size_t length = 2U + (bytes[0] >= 0xE0) + (bytes[0] >= 0xF0);
    if (bytes[0] < 0xC2 || bytes[0] > 0xF4 || length > text.length) {
        return 0;
    }
    uint32_t value = bytes[0] & (0x7FU >> length);
    for (size_t index = 1; index < length; index++) {
        if ((bytes[index] & 0xC0) != 0x80) {
            return 0;
        }
        value = value << 6 | (bytes[index] & 0x3FU);
    }
    if (value < least[length] || value > 0x10FFFF || (value >= 0xD800 && value <= 0xDFFF)) {
        return 0;
    }
    *code = value;
    return length;
}

size_t text_character_length(Span text) {
    uint32_t code = 0;
    return text.length > 0 ? decode(text, &code) : 0;
}

size_t text_character_count(Span text) {
    size_t count = 0;
    for (size_t index = 0; index < text.length; index++) {
        count += ((unsigned char)text.start[index] & 0xC0) != 0x80;
    }
    return count;
}

/* Whether the next eight bytes are all ASCII, and none is NUL. */
static bool starts_with_plain_word(Span text) {
    uint64_t word = 0;
    if (text.length >= sizeof word) {
        memcpy(&word, text.start, sizeof word);
    }
    return ((word | (word - UINT64_C(0x0101010101010101))) & UINT64_C(0x8080808080808080)) == 0;
}

size_t text_find_invalid(Span text) {
    size_t offset = 0;
    while (offset < text.length && text.start[offset] != '\0') {
        if (starts_with_plain_word(span_skip(text, offset))) {
            offset += sizeof(uint64_t);
            continue;
        }
        const size_t length =
            (unsigned char)text.start[offset] < 0x80
                ? 1
                : text_character_length((Span){text.start + offset, text.length - offset});
        if (length == 0) {
            break;
        }
        offset += length;
    }
    return offset;
}

/* XML cannot hold U+FFFE or U+FFFF at all. */
static bool is_invisible(uint32_t code) {
    return code < 0x20 || (code >= 0x7F && code < 0xA0) || (code >= 0x2028 && code <= 0x202E) ||
           (code >= 0x2066 && code <= 0x2069) || code == 0xFFFE || code == 0xFFFF;
}

void text_append_visible(Buffer *buffer, Span text) {
    size_t plain = 0;
    for (size_t offset = 0; offset < text.length;) {
        if (text.start[offset] >= ' ' && text.start[offset] <= '~') {
            offset++;
            continue;
        }
        uint32_t code = 0;
        const size_t length = decode((Span){text.start + offset, text.length - offset}, &code);
        const size_t next = offset + (length ? length : 1);
        if (length == 0 || is_invisible(code)) {
            buffer_append(buffer, text.start + plain, offset - plain);
            buffer_format(buffer, length > 1 ? "\\u%04x" : "\\x%02x", (unsigned)code);
            plain = next;
        }
        offset = next;
    }
    buffer_append(buffer, text.start + plain, text.length - plain);
}

size_t span_find(Span span, const char *part) {
    size_t offset = 0;
    while (offset < span.length &&
           (span.start[offset] != part[0] || !span_starts_with(span_skip(span, offset), part))) {
        offset++;
    }
    return offset;
}
