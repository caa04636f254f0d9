#include "base/buffer.h"

#include <stdio.h>

enum { FIRST_CAPACITY = 256 };

Buffer buffer_make(npcwhy_allocator allocator) {
    return (Buffer){.allocator = allocator};
}

void buffer_release(Buffer *buffer) {
    memory_release(&buffer->allocator, buffer->bytes);
    *buffer = buffer_make(buffer->allocator);
}

bool buffer_grow(Buffer *buffer, size_t extra) {
    const size_t needed = buffer->length + extra + 1;
    size_t capacity = buffer->capacity ? buffer->capacity * 2 : FIRST_CAPACITY;
    capacity = capacity < needed ? needed : capacity;
    char *bytes = buffer->failed ? NULL : memory_allocate(&buffer->allocator, capacity);
    if (!bytes) {
        buffer->failed = true;
        return false;
    }
    if (buffer->bytes) {
        memcpy(bytes, buffer->bytes, buffer->length);
    }
    memory_release(&buffer->allocator, buffer->bytes);
    buffer->bytes = bytes;
    buffer->capacity = capacity;
    return true;
}

void buffer_repeat(Buffer *buffer, char character, size_t count) {
    if (buffer_reserve(buffer, count)) {
        memset(buffer->bytes + buffer->length, character, count);
        buffer->length += count;
    }
}

void buffer_join(Buffer *buffer, const char *const *texts) {
    for (; *texts; texts++) {
        buffer_text(buffer, *texts);
    }
}

void buffer_format_list(Buffer *buffer, const char *format, va_list arguments) {
    if (!buffer_reserve(buffer, 0)) {
        return;
    }
    va_list again;
    va_copy(again, arguments);
    const size_t room = buffer->capacity - buffer->length;
    const int written = vsnprintf(buffer->bytes + buffer->length, room, format, arguments);
    const size_t length = written > 0 ? (size_t)written : 0;
    if (length < room) {
        buffer->length += length;
    } else if (buffer_reserve(buffer, length)) {
        vsnprintf(buffer->bytes + buffer->length, length + 1, format, again);
        buffer->length += length;
    }
    va_end(again);
}

void buffer_format(Buffer *buffer, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    buffer_format_list(buffer, format, arguments);
    va_end(arguments);
}

const char *buffer_string(Buffer *buffer) {
    if (!buffer->bytes) {
        return "";
    }
    buffer->bytes[buffer->length] = '\0';
    return buffer->bytes;
}

const char *buffer_take(Buffer *buffer, Arena *arena) {
    const char *copy = arena_copy_text(arena, buffer_string(buffer), buffer->length);
    arena->failed |= buffer->failed;
    buffer->length = 0;
    return copy ? copy : "";
}
