/* Records kept once for each key, so that equal ones have the same address. */
#pragma once

#include "core/base/memory.h"

/* Zeroed it is empty. */
typedef struct {
    Arena arena;
    struct PoolSlot *slots;
    size_t count, capacity, bytes;
} Pool;

/* A record is `header` bytes, which start zeroed, and then the key. Keys are whole words without
 * padding. Returns NULL if memory ran out. */
void *pool_intern(Pool *pool, size_t header, const void *key, size_t key_size, bool *fresh);

void pool_destroy(Pool *pool);
