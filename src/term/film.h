/* Makes a cast of the lab with no terminal and no clock, so that it is the same on every run. */
#pragma once

#include "lab/lab.h"
#include "term/console.h"
#include "term/script.h"

typedef struct {
    const char *path; /* "-" is standard output */
    bool replace;     /* an existing file, once the new cast is whole */
    Size size;
    double fps;
    double seconds; /* 0 for as long as the script suggests */
} Film;

/* Braille in 256 colours, unless the wish says otherwise. */
Look film_look(LookWish wish);

/* A failure, or a signal to end the program, leaves no new file behind. */
bool film_make(Lab *lab, const Script *script, Film film, Problem *problem);
