/* Above the core, a small allocation that fails ends the program, cleanly and with a message. */
#pragma once

#include <stdbool.h>

/* Names what to do before that message, such as restoring the terminal. NULL is nothing. */
void must_clean_up_with(void (*clean_up)(void));

_Noreturn void out_of_memory(void);

/* Wraps an allocation: must(array_new(n, size)), must(sim_clone(sim)). */
static inline void *must(void *allocation)
{
    if (!allocation)
        out_of_memory();
    return allocation;
}

/* Likewise for a call that can fail in no other way: must_succeed(LIST_ADD(list, item)). */
static inline void must_succeed(bool succeeded)
{
    if (!succeeded)
        out_of_memory();
}
