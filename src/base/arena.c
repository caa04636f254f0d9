#include "base/arena.h"

#include "base/floats.h"

#include <stdalign.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

/* The most that a block holds, unless one allocation needs more. The fuzzers set it to 0. */
#ifndef ARENA_BLOCK_BYTES
#define ARENA_BLOCK_BYTES (1 << 20)
#endif

enum { FIRST_BLOCK_BYTES = 4096, FIRST_CAPACITY = 4 };

struct ArenaBlock {
    ArenaBlock *previous;
    size_t capacity;
    alignas(max_align_t) char bytes[];
};

void *memory_allocate(const npcwhy_allocator *allocator, size_t size) {
    if (!allocator->allocate) {
        return malloc(size);
    }
    WholeFloats *host = floats_suspend();
    void *memory = allocator->allocate(allocator->context, size);
    floats_resume(host);
    return memory;
}

void memory_release(const npcwhy_allocator *allocator, void *memory) {
    if (!allocator->allocate) {
        free(memory);
    } else if (memory && allocator->release) {
        WholeFloats *host = floats_suspend();
        allocator->release(allocator->context, memory);
        floats_resume(host);
    }
}

Arena arena_make(npcwhy_allocator allocator) {
    return (Arena){.allocator = allocator};
}

void *arena_create_owner(npcwhy_allocator allocator, size_t size) {
    Arena arena = arena_make(allocator);
    void *owner = arena_allocate(&arena, 1, size);
    return owner ? memcpy(owner, &arena, sizeof arena) : NULL;
}

static void release_blocks(const npcwhy_allocator *allocator, ArenaBlock *block) {
    while (block) {
        ArenaBlock *previous = block->previous;
        memory_release(allocator, block);
        block = previous;
    }
}

void arena_release(Arena *arena) {
    /* An arena may live inside one of its own blocks. */
    const Arena old = *arena;
    *arena = arena_make(old.allocator);
    release_blocks(&old.allocator, old.block);
}

void arena_reset(Arena *arena) {
    if (arena->block) {
        release_blocks(&arena->allocator, arena->block->previous);
        arena->block->previous = NULL;
    }
    arena->used = 0;
    arena->failed = false;
}

void arena_adopt(Arena *arena, Arena *other) {
    ArenaBlock **end = &other->block;
    while (*end) {
        end = &(*end)->previous;
    }
    if (arena->block) {
        *end = arena->block->previous;
        arena->block->previous = other->block;
    } else {
        *arena = *other;
    }
    *other = arena_make(other->allocator);
}

static bool add_block(Arena *arena, size_t bytes) {
    size_t capacity = arena->block ? arena->block->capacity * 2 : FIRST_BLOCK_BYTES;
    capacity = capacity > ARENA_BLOCK_BYTES ? ARENA_BLOCK_BYTES : capacity;
    capacity = capacity < bytes ? bytes : capacity;
    ArenaBlock *block = memory_allocate(&arena->allocator, sizeof *block + capacity);
    if (!block) {
        return false;
    }
    block->previous = arena->block;
    block->capacity = capacity;
    arena->block = block;
    arena->used = 0;
    return true;
}

static void *reserve(Arena *arena, size_t count, size_t size) {
    const size_t mask = alignof(max_align_t) - 1;
    size_t bytes = 0;
    const bool sane = !__builtin_mul_overflow(count, size, &bytes) && bytes < SIZE_MAX / 4;
    bytes = (bytes + mask) & ~mask;
    const bool fits = arena->block && bytes <= arena->block->capacity - arena->used;
    if (!sane || (!fits && !add_block(arena, bytes))) {
        arena->failed = true;
        return NULL;
    }
    arena->used += bytes;
    return arena->block->bytes + arena->used - bytes;
}

void *arena_allocate(Arena *arena, size_t count, size_t size) {
    void *memory = reserve(arena, count, size);
    return memory ? memset(memory, 0, count * size) : NULL;
}

void *arena_allocate_aligned(Arena *arena, size_t count, size_t size) {
    enum { CACHE_LINE_BYTES = 64 };
    char *memory = arena_allocate(arena, count + CACHE_LINE_BYTES / size + 1, size);
    return memory ? memory + -(uintptr_t)memory % CACHE_LINE_BYTES : NULL;
}

void *arena_copy(Arena *arena, const void *items, size_t count, size_t size) {
    void *memory = reserve(arena, count, size);
    return memory && count > 0 ? memcpy(memory, items, count * size) : memory;
}

char *arena_copy_text(Arena *arena, const char *text, size_t length) {
    char *copy = reserve(arena, length + 1, 1);
    if (copy) {
        memcpy(copy, text, length);
        copy[length] = '\0';
    }
    return copy;
}

bool arena_make_room(Arena *arena, void *address_of_items, size_t count, size_t size) {
    char *items = NULL;
    memcpy(&items, address_of_items, sizeof items);
    const bool full = count == 0 || (count >= FIRST_CAPACITY && (count & (count - 1)) == 0);
    if (full) {
        char *larger = reserve(arena, count == 0 ? FIRST_CAPACITY : count * 2, size);
        if (!larger) {
            return false;
        }
        items = count == 0 ? larger : memcpy(larger, items, count * size);
        memcpy(address_of_items, &items, sizeof items);
    }
    memset(items + count * size, 0, size);
    return true;
}

void *arena_copy_growing(Arena *arena, const void *items, size_t count, size_t size) {
    size_t capacity = FIRST_CAPACITY;
    while (capacity < count) {
        capacity *= 2;
    }
    void *memory = reserve(arena, capacity, size);
    return memory && count > 0 ? memcpy(memory, items, count * size) : memory;
}
