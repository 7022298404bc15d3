/* Copies of a running system that start a hair apart and are left to go their own ways. */
#pragma once

#include "core/measure/lyapunov.h"

enum { TWINS_LIMIT = 50 };

typedef struct Twins Twins;

/* Makes `count` twins, from 1 to the limit, of the sim as it is now. The k-th is off by k hairs,
 * as a share of each coordinate's size. NULL on failure. Make them anew when the sim jumps. */
Twins *twins_new(const Sim *sim, size_t count, double hair, Error *error);
void twins_free(Twins *twins);

/* Moves them on together, and returns whether all have got there, stopped or failed. If the
 * optional budget ran out first, the next call finishes that stretch before it starts another. */
bool twins_advance(Twins *twins, double until, size_t *budget);

size_t twins_count(const Twins *twins);

/* Only to draw and to read. */
Sim *twins_sim(const Twins *twins, size_t index);

/* As of the last stretch that all of them finished: its end, how far the first twin was from the
 * original motion (1 is about the size of that motion), and the Lyapunov exponent or nan. */
double twins_time(const Twins *twins);
double twins_separation(const Twins *twins);
double twins_exponent(const Twins *twins);
LyapunovVerdict twins_verdict(const Twins *twins);
