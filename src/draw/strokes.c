/* The canvas's lines. */
#include <math.h>

#include "draw/canvas.h"

static Spot between(Spot from, Spot to, double share)
{
    return (Spot){from.x + share * (to.x - from.x), from.y + share * (to.y - from.y)};
}

static Spot flipped(Spot spot)
{
    return (Spot){spot.y, spot.x};
}

/* Cuts a line to a little more than 0 <= x <= width. False if nothing is left. */
static bool clip_across(Spot *from, Spot *to, double width)
{
    double low = -DOTS_DOWN, high = width + DOTS_DOWN;
    if (fmax(from->x, to->x) < low || fmin(from->x, to->x) > high)
        return false;
    Spot *ends[] = {from, to};
    for (int i = 0; i < 2; i++) {
        Spot *end = ends[i], other = *ends[1 - i];
        double edge = fmin(fmax(end->x, low), high);
        if (edge != end->x)
            *end = (Spot){edge, between(other, *end, (edge - other.x) / (end->x - other.x)).y};
    }
    return true;
}

static bool is_within(Spot spot, Spot extent)
{
    return spot.x >= 0 && spot.y >= 0 && spot.x <= extent.x && spot.y <= extent.y;
}

static bool clip(const Canvas *canvas, Spot *from, Spot *to)
{
    Spot extent = canvas_extent(canvas);
    if (is_within(*from, extent) && is_within(*to, extent))
        return true;
    if (!isfinite(to->x - from->x) || !isfinite(to->y - from->y) ||
        !clip_across(from, to, extent.x))
        return false;
    Spot start = flipped(*from), end = flipped(*to);
    if (!clip_across(&start, &end, extent.y))
        return false;
    *from = flipped(start);
    *to = flipped(end);
    return true;
}

/* The places where a line crosses the middles of the columns that are `pitch` dots wide. Marking
 * only those keeps a curve one mark thick, however finely it is cut up. */
typedef struct {
    Spot from;
    double slope, pitch;
    int next, end;
} Crossings;

static Crossings crossings(Spot from, Spot to, double pitch)
{
    double slope = to.x == from.x ? 0 : (to.y - from.y) / (to.x - from.x);
    double left = from.x < to.x ? from.x : to.x, right = from.x < to.x ? to.x : from.x;
    return (Crossings){from, slope, pitch, (int)ceil(left / pitch - 0.5),
                       (int)floor(right / pitch - 0.5) + 1};
}

static Spot next_crossing(Crossings *line)
{
    double x = (line->next++ + 0.5) * line->pitch;
    return (Spot){x, line->from.y + (x - line->from.x) * line->slope};
}

static void braille_line(const Canvas *canvas, Spot from, Spot to, Ink ink)
{
    bool steep = fabs(to.y - from.y) > fabs(to.x - from.x);
    Crossings line = steep ? crossings(flipped(from), flipped(to), 1) : crossings(from, to, 1);
    if (line.next >= line.end)
        canvas_dot(canvas, to, ink);
    while (line.next < line.end) {
        Spot spot = next_crossing(&line);
        canvas_dot(canvas, steep ? flipped(spot) : spot, ink);
    }
}

/* `lean` is in dots across for each dot down. A nearly upright line slants only in the rows where
 * it changes column. */
static int steep_character(Spot spot, double lean)
{
    double reach = fabs(lean) * DOTS_DOWN / 2;
    bool stays = floor((spot.x - reach) / DOTS_ACROSS) == floor((spot.x + reach) / DOTS_ACROSS);
    if (fabs(lean) < 0.06 || (stays && fabs(lean) < 0.3))
        return '|';
    return lean > 0 ? '\\' : '/';
}

/* A shallow line is drawn with characters that sit at its height in the cell. */
static int shallow_character(Spot spot, double slope)
{
    double depth = spot.y / DOTS_DOWN - floor(spot.y / DOTS_DOWN);
    if (fabs(slope) > 0.75 && depth > fabs(slope) / 2)
        return '_';
    if (fabs(slope) > 0.75)
        return slope > 0 ? '\\' : '/';
    if (fabs(slope) < 0.02)
        return depth < 0.8 ? '-' : '_';
    return depth < 0.28 ? '\'' : depth < 0.62 ? '-' : depth < 0.84 ? '.' : '_';
}

static bool is_alone(const Canvas *canvas, Spot spot)
{
    int x = (int)floor(spot.x / DOTS_ACROSS), y = (int)floor(spot.y / DOTS_DOWN);
    for (int i = 0; i < 9; i++)
        if (!canvas_is_blank(canvas, x + i % 3 - 1, y + i / 3 - 1))
            return false;
    return true;
}

static void ascii_line(const Canvas *canvas, Spot from, Spot to, Ink ink)
{
    bool steep = fabs(to.y - from.y) / DOTS_DOWN > fabs(to.x - from.x) / DOTS_ACROSS;
    Crossings line =
        steep ? crossings(flipped(from), flipped(to), DOTS_DOWN) : crossings(from, to, DOTS_ACROSS);
    if (line.next >= line.end && is_alone(canvas, to))
        canvas_dot(canvas, to, ink);
    while (line.next < line.end) {
        Spot spot = steep ? flipped(next_crossing(&line)) : next_crossing(&line);
        int character = (steep ? steep_character : shallow_character)(spot, line.slope);
        canvas_mark(canvas, spot, (uint32_t)character, ink);
    }
}

void canvas_line(const Canvas *canvas, Spot from, Spot to, Ink ink)
{
    if (clip(canvas, &from, &to))
        (canvas->look.glyphs == GLYPHS_ASCII ? ascii_line : braille_line)(canvas, from, to, ink);
}
