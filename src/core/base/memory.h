/* Growing arrays and arenas. Nothing here exits: a failure is returned. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#define COUNT(array) (sizeof(array) / sizeof((array)[0]))

/* An index that points at nothing. */
#define NOT_FOUND ((size_t)-1)

/* A growing array. Zeroed it is empty; its owner frees `items`. */
#define LIST(Type)                                                                                 \
    struct {                                                                                       \
        Type *items; /* NOLINT(bugprone-macro-parentheses) */                                      \
        size_t count, capacity;                                                                    \
    }

/* Appends a value, such as a compound literal. False if memory ran out. */
#define LIST_ADD(list, ...)                                                                        \
    (((list).count < (list).capacity ||                                                            \
      array_reserve(&(list).items, &(list).capacity, (list).count + 1,                             \
                    sizeof *(list).items)) && /* NOLINT(bugprone-sizeof-expression) */             \
     ((list).items[(list).count] = (__VA_ARGS__), (list).count++, true))

/* Makes room for `wanted` items. `items` is the address of the array's pointer. */
bool array_reserve(void *items, size_t *capacity, size_t wanted, size_t item_size);

/* Zeroed and aligned for any vector; not NULL for a count of 0. Release with free. */
void *array_new(size_t count, size_t item_size);

/* Takes the next `count` numbers of a block that several arrays share. */
static inline double *carve(double **memory, size_t count)
{
    *memory += count;
    return *memory - count;
}

/* Many small allocations that end together. Zeroed it is empty. */
typedef struct {
    struct ArenaBlock *newest;
} Arena;

void *arena_alloc(Arena *arena, size_t size); /* zeroed */
char *arena_string(Arena *arena, const char *text, size_t length);
void arena_destroy(Arena *arena);
