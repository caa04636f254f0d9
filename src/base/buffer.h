/* Growing text. After a failed allocation it ignores writes and keeps `failed` set. */
#ifndef BASE_BUFFER_H
#define BASE_BUFFER_H

#include "base/arena.h"

#include <stdarg.h>
#include <string.h>

/* To GCC, plain "printf" means that of the target's own C library, which may be older than C11. */
#ifdef __clang__
#define PRINTF_LIKE(format_index, first) __attribute__((format(printf, format_index, first)))
#else
#define PRINTF_LIKE(format_index, first) __attribute__((format(gnu_printf, format_index, first)))
#endif

typedef struct {
    npcwhy_allocator allocator;
    char *bytes;
    size_t length, capacity;
    bool failed;
} Buffer;

Buffer buffer_make(npcwhy_allocator allocator);
void buffer_release(Buffer *buffer);
bool buffer_grow(Buffer *buffer, size_t extra);

/* Makes room for `extra` more bytes and a terminator. */
static inline bool buffer_reserve(Buffer *buffer, size_t extra) {
    return (buffer->bytes && extra < buffer->capacity - buffer->length) ||
           buffer_grow(buffer, extra);
}

static inline void buffer_append(Buffer *buffer, const char *bytes, size_t length) {
    if (length > 0 && buffer_reserve(buffer, length)) {
        memcpy(buffer->bytes + buffer->length, bytes, length);
        buffer->length += length;
    }
}

static inline void buffer_text(Buffer *buffer, const char *text) {
    buffer_append(buffer, text, strlen(text));
}

static inline void buffer_character(Buffer *buffer, char character) {
    buffer_append(buffer, &character, 1);
}

void buffer_repeat(Buffer *buffer, char character, size_t count);

/* Appends each of its strings in turn. It is several times quicker than buffer_format. */
#define BUFFER_JOIN(buffer, ...) buffer_join(buffer, (const char *const[]){__VA_ARGS__, NULL})
void buffer_join(Buffer *buffer, const char *const *texts);

/* Not for fractions, which printf writes in the host's locale: see base/number.h. */
void buffer_format(Buffer *buffer, const char *format, ...) PRINTF_LIKE(2, 3);
void buffer_format_list(Buffer *buffer, const char *format, va_list arguments) PRINTF_LIKE(2, 0);

/* Terminated, and valid until the next write. */
const char *buffer_string(Buffer *buffer);

/* Moves the text into `arena` and empties the buffer. On failure: "", with the arena failed. */
const char *buffer_take(Buffer *buffer, Arena *arena);

#endif
