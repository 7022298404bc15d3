#include "core/base/memory.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

enum { CACHE_LINE = 64, ARENA_BLOCK_SIZE = 16384 };

struct ArenaBlock {
    struct ArenaBlock *older;
    size_t used, size;
    max_align_t data[];
};

static size_t round_up(size_t size, size_t multiple)
{
    return (size + multiple - 1) / multiple * multiple;
}

bool array_reserve(void *items, size_t *capacity, size_t wanted, size_t item_size)
{
    if (wanted <= *capacity)
        return true;
    if (wanted > SIZE_MAX / 4 / item_size)
        return false;
    size_t grown = wanted > 2 * *capacity ? wanted + 7 : 2 * *capacity;
    void *old;
    memcpy(&old, items, sizeof old);
    void *moved = realloc(old, grown * item_size);
    if (!moved)
        return false;
    memcpy(items, &moved, sizeof moved);
    *capacity = grown;
    return true;
}

void *array_new(size_t count, size_t item_size)
{
    if (count > SIZE_MAX / 2 / item_size)
        return NULL;
    size_t size = round_up(count * item_size + (count == 0), CACHE_LINE);
    void *array = aligned_alloc(CACHE_LINE, size);
    return array ? memset(array, 0, size) : NULL;
}

void *arena_alloc(Arena *arena, size_t size)
{
    size = round_up(size, _Alignof(max_align_t));
    struct ArenaBlock *block = arena->newest;
    if (!block || block->size - block->used < size) {
        size_t room = size > ARENA_BLOCK_SIZE ? size : ARENA_BLOCK_SIZE;
        block = calloc(1, sizeof *block + room);
        if (!block)
            return NULL;
        block->older = arena->newest;
        block->size = room;
        arena->newest = block;
    }
    block->used += size;
    return (char *)block->data + block->used - size;
}

char *arena_string(Arena *arena, const char *text, size_t length)
{
    char *copy = arena_alloc(arena, length + 1);
    return copy ? memcpy(copy, text, length) : NULL;
}

void arena_destroy(Arena *arena)
{
    while (arena->newest) {
        struct ArenaBlock *older = arena->newest->older;
        free(arena->newest);
        arena->newest = older;
    }
}
