#include "core/algebra/textbook/pool.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

typedef struct PoolSlot {
    uint32_t hash, key_size;
    char *record;
} PoolSlot;

enum { FIRST_CAPACITY = 256 };

static uint32_t hash_key(const char *key, size_t size)
{
    uint64_t hash = size;
    for (size_t at = 0; at + sizeof hash <= size; at += sizeof hash) {
        uint64_t word;
        memcpy(&word, key + at, sizeof word);
        hash = (hash ^ word) * 0x9e3779b97f4a7c15U;
        hash ^= hash >> 32;
    }
    return (uint32_t)hash;
}

static bool grow(Pool *pool)
{
    size_t capacity = pool->capacity ? 2 * pool->capacity : FIRST_CAPACITY;
    PoolSlot *slots = array_new(capacity, sizeof *slots);
    if (!slots)
        return false;
    for (size_t i = 0; i < pool->capacity; i++) {
        if (!pool->slots[i].record)
            continue;
        size_t at = pool->slots[i].hash & (capacity - 1);
        while (slots[at].record)
            at = (at + 1) & (capacity - 1);
        slots[at] = pool->slots[i];
    }
    free(pool->slots);
    pool->bytes += (capacity - pool->capacity) * sizeof *slots;
    pool->slots = slots;
    pool->capacity = capacity;
    return true;
}

void *pool_intern(Pool *pool, size_t header, const void *key, size_t key_size, bool *fresh)
{
    *fresh = false;
    if (2 * pool->count >= pool->capacity && !grow(pool))
        return NULL;
    uint32_t hash = hash_key(key, key_size);
    size_t at = hash & (pool->capacity - 1);
    for (; pool->slots[at].record; at = (at + 1) & (pool->capacity - 1)) {
        const PoolSlot *slot = &pool->slots[at];
        if (slot->hash == hash && slot->key_size == key_size &&
            memcmp(slot->record + header, key, key_size) == 0)
            return slot->record;
    }
    char *record = arena_alloc(&pool->arena, header + key_size);
    if (!record)
        return NULL;
    memcpy(record + header, key, key_size);
    pool->slots[at] = (PoolSlot){hash, (uint32_t)key_size, record};
    pool->count++;
    pool->bytes += header + key_size;
    *fresh = true;
    return record;
}

void pool_destroy(Pool *pool)
{
    arena_destroy(&pool->arena);
    free(pool->slots);
    *pool = (Pool){0};
}
