/* Colours by what they mean. Each look has its own palette. */
#pragma once

#include <stddef.h>

#include "draw/cells.h"

enum { SERIES_INKS = 6, FADE_INKS = 3, LOAD_INKS = 9, SHADE_INKS = 12 };

typedef enum {
    INK_TEXT,
    INK_STRONG,   /* titles */
    INK_MUTED,    /* labels, units and axes */
    INK_FAINT,    /* rules, grids and shadows */
    INK_ACCENT,   /* keys, and whatever is chosen */
    INK_REVERSED, /* a cursor, or the current tab */
    INK_GOOD,
    INK_WARNING,
    INK_ERROR,
    INK_KINETIC,
    INK_POTENTIAL,
    INK_HEAT,
    INK_GHOST,  /* a pinned run */
    INK_SERIES, /* this and the rest are reached through the functions below */
    INK_FADED = INK_SERIES + SERIES_INKS,
    INK_LOAD = INK_FADED + SERIES_INKS * FADE_INKS,
    INK_SHADE = INK_LOAD + LOAD_INKS,
    INK_COUNT = INK_SHADE + SHADE_INKS
} Ink;

/* Hues that are easy to tell apart, for curves and bodies. They repeat after SERIES_INKS. */
Ink ink_series(size_t index);

/* The same hue sinking into the background as `age` goes from 0 to 1. */
Ink ink_faded(size_t index, double age);

/* Blue for compressed at -1, neutral at 0, red for stretched at 1. */
Ink ink_load(double load);

/* A ramp of colours for a map, from quiet at 0 to striking at 1. */
Ink ink_shade(double level);

Cell ink_cell(Look look, Ink ink, uint32_t character);
