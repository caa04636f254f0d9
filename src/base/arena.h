/* Memory that is released all at once.
 *
 * An allocation that fails returns NULL and sets `failed`, which stays set. The library checks;
 * the command line passes an allocator that never returns NULL. */
#ifndef BASE_ARENA_H
#define BASE_ARENA_H

#include "npcwhy.h"

#include <stdbool.h>
#include <stddef.h>

#define COUNT_OF(array) ((int)(sizeof(array) / sizeof((array)[0])))

void *memory_allocate(const npcwhy_allocator *allocator, size_t size);
void memory_release(const npcwhy_allocator *allocator, void *memory);

typedef struct ArenaBlock ArenaBlock;

typedef struct {
    npcwhy_allocator allocator;
    ArenaBlock *block;
    size_t used;
    bool failed;
} Arena;

Arena arena_make(npcwhy_allocator allocator);
/* A zeroed struct whose first member is an Arena that holds the struct itself, or NULL. */
void *arena_create_owner(npcwhy_allocator allocator, size_t size);
void arena_release(Arena *arena);
/* Forgets the contents but keeps the newest block, for loops that fill the arena many times. */
void arena_reset(Arena *arena);

/* Takes over all that `other` holds, and leaves that empty. The two have one allocator. */
void arena_adopt(Arena *arena, Arena *other);

/* Zeroed. A count of 0 gives a valid pointer. */
void *arena_allocate(Arena *arena, size_t count, size_t size);
/* The same, at the start of a cache line, where vectors load fastest. */
void *arena_allocate_aligned(Arena *arena, size_t count, size_t size);
void *arena_copy(Arena *arena, const void *items, size_t count, size_t size);
char *arena_copy_text(Arena *arena, const char *text, size_t length);

bool arena_make_room(Arena *arena, void *address_of_items, size_t count, size_t size);

/* A copy that ARENA_PUSH can go on growing. */
void *arena_copy_growing(Arena *arena, const void *items, size_t count, size_t size);

#define ARENA_NEW(arena, Type, count) ((Type *)arena_allocate(arena, (size_t)(count), sizeof(Type)))
#define ARENA_COPY(arena, Type, items, count)                                                      \
    ((Type *)arena_copy(arena, items, (size_t)(count), sizeof(Type)))

/* Appends one zeroed item to an array that only this macro has grown, and gives its address.
 * The array may move. Its capacity is implied by its count. */
#define ARENA_PUSH(arena, items, count)                                                            \
    (arena_make_room(arena, &(items), (size_t)(count), sizeof(__typeof__(*(items))))               \
         ? &(items)[(count)++]                                                                     \
         : NULL)

#endif
