#include "draw/must.h"

#include <stdio.h>
#include <stdlib.h>

static void (*before_exit)(void);

void must_clean_up_with(void (*clean_up)(void))
{
    before_exit = clean_up;
}

void out_of_memory(void)
{
    if (before_exit)
        before_exit();
    fputs("pendula: out of memory\n", stderr);
    exit(EXIT_FAILURE);
}
