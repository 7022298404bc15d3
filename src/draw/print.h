/* UTF-8 text on a canvas, at cell positions. Any text is safe: controls are replaced, wide
 * characters take two cells, and in ASCII the rest is spelt out (θ as theta, ² as ^2, ─ as -). So
 * write labels in their best form, and measure them with print_width. */
#pragma once

#include "core/base/text.h"
#include "draw/canvas.h"

int print_width(Look look, const char *text);

/* These return the column after the text, and cut it off at the canvas's edge. */
int print(const Canvas *canvas, int x, int y, Ink ink, const char *text);
int print_format(const Canvas *canvas, int x, int y, Ink ink, const char *format, ...)
    PRINTF_LIKE(5, 6);

/* At most `width` cells, ending in an ellipsis if it was too long. */
int print_within(const Canvas *canvas, int x, int y, int width, Ink ink, const char *text);

/* Ends just before column `right`, and returns the column where it starts. */
int print_right(const Canvas *canvas, int right, int y, Ink ink, const char *text);

void print_centred(const Canvas *canvas, int y, Ink ink, const char *text);

/* Breaks lines at spaces and newlines to fit the canvas's width. Starts in row `y`, which may be
 * negative to scroll, and returns the row after the last. On a canvas of no height it measures. */
int print_wrapped(const Canvas *canvas, int y, Ink ink, const char *text);

/* The same, but a newline counts as a space. */
int print_prose(const Canvas *canvas, int y, Ink ink, const char *text);

/* How many bytes of a text print_prose would show in the canvas's rows. */
size_t print_prose_that_fits(const Canvas *canvas, const char *text);

/* Rules of `length` cells. */
void print_rule(const Canvas *canvas, int x, int y, int length, Ink ink);
void print_upright_rule(const Canvas *canvas, int x, int y, int length, Ink ink);
