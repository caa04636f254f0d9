/* Memory for everything above the library. It never fails: the program says so and exits. */
#ifndef PLATFORM_MEMORY_H
#define PLATFORM_MEMORY_H

#include "base/buffer.h"
#include "base/text.h"

extern const npcwhy_allocator tool_allocator;

static inline Arena tool_arena(void) {
    return arena_make(tool_allocator);
}

static inline Buffer tool_buffer(void) {
    return buffer_make(tool_allocator);
}

/* ARENA_PUSH for an arena that cannot fail, so that the result is never NULL. */
#define TOOL_PUSH(arena, items, count)                                                             \
    (arena_make_room(arena, &(items), (size_t)(count), sizeof(__typeof__(*(items)))),              \
     &(items)[(count)++])

/* Takes back what was allocated since `earlier`, a copy of the arena, if that is in one block. */
static inline void arena_rewind(Arena *arena, const Arena *earlier) {
    if (arena->block == earlier->block) {
        arena->used = earlier->used;
    }
}

/* Moves the text into `arena`, and releases the buffer. */
const char *buffer_finish(Buffer *buffer, Arena *arena);

char *arena_text(Arena *arena, const char *text);
const char *arena_format(Arena *arena, const char *format, ...) PRINTF_LIKE(2, 3);
const char *arena_format_list(Arena *arena, const char *format, va_list arguments)
    PRINTF_LIKE(2, 0);

/* As qsort, but items that compare equal keep their order, so that no result depends on the C
 * library. `items` may be NULL if there are none. */
void sort_stably(void *items, size_t count, size_t size,
                 int (*compare)(const void *, const void *));

/* A text in parts, so that a long one need not be copied to be joined. */
typedef struct {
    Span *items;
    int count;
} Pieces;

static inline void pieces_add(Pieces *pieces, Span piece, Arena *arena) {
    *TOOL_PUSH(arena, pieces->items, pieces->count) = piece;
}

/* Terminated. */
Span pieces_join(Pieces pieces, Arena *arena);

#endif
