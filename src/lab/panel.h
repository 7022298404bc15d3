/* What the side panels and lists have in common. */
#pragma once

#include "draw/canvas.h"

/* A name and a rule to the edge. */
void panel_heading(const Canvas *canvas, int y, const char *name);

/* A name as the model's file has it: a rate with a prime, not _dot. */
void panel_spell_name(const char *name, char *out, size_t size);

/* The pointer before a row of a list, in columns 0 and 1. Returns the ink for the row's name. */
Ink panel_pointer(const Canvas *canvas, int y, bool chosen);

/* The first row to show of `count`, moved as little as keeps rows `from` to `to` in sight. */
int panel_scroll(int top, int from, int to, int count, int height);

/* A bar in the last column, if not all the rows fit. */
void panel_scrollbar(const Canvas *canvas, int top, int count);

/* For "Up Down k j PageUp PageDown Home End": where that key leads among `count` rows. */
size_t panel_move(size_t chosen, size_t count, int which, bool wraps);
