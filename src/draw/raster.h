/* A picture with depth, on its way to a canvas. Shapes are filled at 8x8 samples a cell; lines,
 * stamps and labels wait until the end, when it is known what hides them. So the order of drawing
 * matters only between equal depths. Everything is clipped, and nan draws nothing. */
#pragma once

#include "core/base/memory.h"
#include "core/base/text.h"
#include "draw/canvas.h"
#include "draw/paint.h"

enum { CELL_SAMPLES = 8 };

/* A point as it is seen. Its depth is in dots, grows towards the eye, and is linear across the
 * image of a flat face. */
typedef struct {
    Spot spot;
    double depth;
} Vertex;

typedef enum {
    STROKE_LINE,
    STROKE_FAINT, /* gives way to any other stroke in its cell */
    STROKE_DOTTED /* likewise */
} StrokeKind;

typedef struct {
    Vertex from, to;
    Ink ink;
    StrokeKind kind;
} Stroke;

typedef struct {
    Vertex centre;
    const char *rows[3]; /* as for canvas_stamp */
    Ink ink;
    size_t order;
} Stamp;

typedef struct {
    Spot spot, away;
    size_t text; /* where it starts in Raster.words */
    Ink ink;
} Label;

/* Zeroed it is ready for raster_begin. It keeps its memory from one picture to the next. */
typedef struct {
    Canvas canvas;
    int width, height; /* in samples */
    size_t room;       /* in cells */
    Paint *paints;
    float *depths;  /* of the samples that have a paint */
    Cell *backdrop; /* the faint strokes */
    LIST(Stroke) strokes;
    LIST(Stamp) stamps;
    LIST(Label) labels;
    Text words;
    bool rough_rims; /* in ASCII, a partly covered cell shows which part, for want of an outline */
} Raster;

void raster_destroy(Raster *raster);

/* The canvas must be blank. */
void raster_begin(Raster *raster, const Canvas *canvas);
void raster_finish(Raster *raster);

/* A flat face, by the even-odd rule. */
void raster_polygon(Raster *raster, const Vertex *corners, size_t count, Paint paint);
void raster_disc(Raster *raster, Vertex centre, double radius, Paint paint);

void raster_stroke(Raster *raster, Vertex from, Vertex to, Ink ink, StrokeKind kind);
void raster_stamp(Raster *raster, Vertex centre, const char *const rows[3], Ink ink);

/* With `away` at 0 it is centred on the spot. Otherwise it stands beside it, in that direction if
 * that is clear of bodies and other labels, and is left out if nowhere is. The text is copied. */
void raster_label(Raster *raster, Spot spot, Spot away, const char *text, Ink ink);

/* What is at a spot: no paint outside the picture. */
Paint raster_paint_at(const Raster *raster, Spot spot, double *depth);
