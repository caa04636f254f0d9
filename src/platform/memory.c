#include "platform/memory.h"

#include <stdio.h>
#include <stdlib.h>

static void *allocate_or_exit(void *context, size_t size) {
    (void)context;
    void *memory = malloc(size ? size : 1);
    if (!memory) {
        fputs("npcwhy: out of memory\n", stderr);
        _Exit(2);
    }
    return memory;
}

static void release(void *context, void *memory) {
    (void)context;
    free(memory);
}

const npcwhy_allocator tool_allocator = {allocate_or_exit, release, NULL};

const char *buffer_finish(Buffer *buffer, Arena *arena) {
    const char *text = buffer_take(buffer, arena);
    buffer_release(buffer);
    return text;
}

char *arena_text(Arena *arena, const char *text) {
    return arena_copy_text(arena, text, strlen(text));
}

const char *arena_format_list(Arena *arena, const char *format, va_list arguments) {
    Buffer buffer = tool_buffer();
    buffer_format_list(&buffer, format, arguments);
    return buffer_finish(&buffer, arena);
}

const char *arena_format(Arena *arena, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *text = arena_format_list(arena, format, arguments);
    va_end(arguments);
    return text;
}

typedef struct {
    const char *item;
    int (*compare)(const void *, const void *);
} SortKey;

static int compare_keys(const void *left_key, const void *right_key) {
    const SortKey *left = left_key, *right = right_key;
    const int order = left->compare(left->item, right->item);
    return order != 0 ? order : (left->item > right->item) - (left->item < right->item);
}

void sort_stably(void *items, size_t count, size_t size,
                 int (*compare)(const void *, const void *)) {
    if (count < 2) {
        return;
    }
    SortKey *keys = allocate_or_exit(NULL, count * (sizeof *keys + size));
    char *unsorted = memcpy(keys + count, items, count * size);
    for (size_t index = 0; index < count; index++) {
        keys[index] = (SortKey){unsorted + index * size, compare};
    }
    qsort(keys, count, sizeof *keys, compare_keys);
    for (size_t index = 0; index < count; index++) {
        memcpy((char *)items + index * size, keys[index].item, size);
    }
    free(keys);
}

Span pieces_join(Pieces pieces, Arena *arena) {
    size_t length = 0;
    for (int index = 0; index < pieces.count; index++) {
        length += pieces.items[index].length;
    }
    char *bytes = ARENA_NEW(arena, char, length + 1);
    char *next = bytes;
    for (int index = 0; index < pieces.count; index++) {
        memcpy(next, pieces.items[index].start, pieces.items[index].length);
        next += pieces.items[index].length;
    }
    return (Span){bytes, length};
}
