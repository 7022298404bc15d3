/* Plots with labelled axes, in braille or ASCII. Whatever is not finite is left out. */
#pragma once

#include "draw/canvas.h"
#include "draw/plot/axis.h"

/* Owns nothing. On a canvas too small for them the labels go first, and then the axes. */
typedef struct {
    Canvas inside;  /* where the data goes */
    Canvas heading; /* the rest of the row that holds the y axis's title */
    Axis x, y;      /* made proper */
} Plot;

/* Draws the axes. */
Plot plot_begin(const Canvas *canvas, Axis x, Axis y);

/* Where a point lies on plot->inside. */
Spot plot_spot(const Plot *plot, double x, double y);

/* Point i is (x[i * stride], y[i * stride]); a stride of 0 counts as 1. */
typedef struct {
    const double *x, *y;
    size_t count, stride;
} Series;

/* Widens two axes to hold the series. */
void series_span(Series series, Axis *x, Axis *y);

/* Lines break where an angle wraps. */
void plot_line(const Plot *plot, double x0, double y0, double x1, double y1, Ink ink);
void plot_curve(const Plot *plot, Series series, Ink ink);
void plot_dots(const Plot *plot, Series series, Ink ink);

/* A point that stands out, such as the present state. */
void plot_marker(const Plot *plot, double x, double y, Ink ink);

/* A faint dotted line across the plot at a height; draw it before the data. */
void plot_level(const Plot *plot, double y);

/* Writes text just above or beside a point. Returns false if there was no blank place for it. */
bool plot_label(const Plot *plot, double x, double y, Ink ink, const char *text);

/* Names the curves drawn in ink_series(0), (1), ..., as far as there is room in the heading. */
void plot_legend(const Plot *plot, const char *const *names, size_t count);

/* Values on an even grid that spans the axes, ends included: [i * rows + j] is at the i-th x and
 * the j-th y. Where a value is nan the map is blank. */
typedef struct {
    const double *values;
    size_t columns, rows;
    bool low_stands_out; /* as a quick escape should, against a blank that means never */
} Grid;

/* A shaded map over the range of `z`, with its axes and a legend. */
Plot plot_map(const Canvas *canvas, Axis x, Axis y, Axis z, Grid grid);
