#include "draw/parts.h"

#include <math.h>

/* Longer than any screen: such a part is far too enlarged for its details to matter. */
static const double longest_detailed = 20000;

/* Measures along a line and to its right, as seen. */
typedef struct {
    Spot origin, along;
    double length;
} Ruler;

static Ruler ruler_between(Spot from, Spot to)
{
    double length = hypot(to.x - from.x, to.y - from.y);
    return (Ruler){from, {(to.x - from.x) / length, (to.y - from.y) / length}, length};
}

static Spot ruler_spot(Ruler ruler, double along, double right)
{
    return (Spot){ruler.origin.x + along * ruler.along.x - right * ruler.along.y,
                  ruler.origin.y + along * ruler.along.y + right * ruler.along.x};
}

/* How far along it the next cell lies. */
static double ruler_pitch(Ruler ruler)
{
    return 1 / fmax(fabs(ruler.along.x) / DOTS_ACROSS, fabs(ruler.along.y) / DOTS_DOWN);
}

static bool has_detail(Ruler ruler)
{
    return ruler.length > 1 && ruler.length < longest_detailed;
}

static bool is_ascii(const Canvas *canvas)
{
    return canvas->look.glyphs == GLYPHS_ASCII;
}

void part_pivot(const Canvas *canvas, Spot spot, double size, Ink ink)
{
    if (is_ascii(canvas)) {
        canvas_mark(canvas, spot, '+', ink);
        return;
    }
    /* An eye, hollow so that it is not taken for a bob. */
    double rim = size < 4 ? 2.3 : 3.2;
    for (int y = -3; y <= 3; y++) {
        for (int x = -3; x <= 3; x++) {
            Spot dot = {spot.x + x, spot.y + y};
            if (hypot(x, y) < rim - 0.9)
                canvas_erase(canvas, dot);
            else if (hypot(x, y) < rim)
                canvas_dot(canvas, dot, ink);
        }
    }
}

static void ascii_box(const Canvas *canvas, Spot centre, double half_side, Ink ink)
{
    int across = half_side < 1.5 ? 0 : half_side < 4.4 ? 1 : half_side < 6 ? 2 : 3;
    int down = across > 1;
    for (int y = -down; y <= down; y++) {
        for (int x = -across; x <= across; x++) {
            bool side = across > 0 && (x == -across || x == across);
            const char *row = y != 0 ? "+-+" : down ? "|#|" : "[#]";
            Spot spot = {centre.x + x * DOTS_ACROSS, centre.y + y * DOTS_DOWN};
            canvas_mark(canvas, spot, (uint32_t)row[side ? 1 + x / across : 1], ink);
        }
    }
}

void part_box(const Canvas *canvas, Spot centre, double half_side, Ink ink)
{
    if (is_ascii(canvas)) {
        ascii_box(canvas, centre, half_side, ink);
        return;
    }
    int half = (int)lround(half_side);
    for (int y = -half; y <= half; y++)
        for (int x = -half; x <= half; x++)
            canvas_dot(canvas, (Spot){centre.x + x, centre.y + y}, ink);
}

/* Cells are too coarse for a drawn zigzag, so the characters make one. */
static void ascii_spring(const Canvas *canvas, Ruler ruler, Ink ink)
{
    bool upright = fabs(ruler.along.y) / DOTS_DOWN > fabs(ruler.along.x) / DOTS_ACROSS;
    double pitch = ruler_pitch(ruler);
    for (int i = 0; i * pitch <= ruler.length; i++) {
        const char *turns = upright ? "<>" : "/\\";
        canvas_mark(canvas, ruler_spot(ruler, i * pitch, 0), (uint32_t)turns[i % 2], ink);
    }
}

void part_spring(const Canvas *canvas, Spot from, Spot to, double size, Ink ink)
{
    Ruler ruler = ruler_between(from, to);
    if (!has_detail(ruler)) {
        canvas_line(canvas, from, to, ink);
        return;
    }
    if (is_ascii(canvas)) {
        ascii_spring(canvas, ruler, ink);
        return;
    }
    int corners = size < 3.5 ? 8 : 14;
    double lead = fmin(1.5 * size, ruler.length / 6), coiled = ruler.length - 2 * lead;
    double width = fmin(fmax(2, 0.9 * size), 1 + ruler.length / 6);
    Spot last = ruler_spot(ruler, lead, 0);
    canvas_line(canvas, from, last, ink);
    for (int i = 0; i <= corners; i++) {
        Spot next = i == corners ? ruler_spot(ruler, lead + coiled, 0)
                                 : ruler_spot(ruler, lead + coiled * (i + 0.5) / corners,
                                              i % 2 ? width : -width);
        canvas_line(canvas, last, next, ink);
        last = next;
    }
    canvas_line(canvas, last, to, ink);
}

void part_arrow(const Canvas *canvas, Spot tail, Spot head, double size, Ink ink)
{
    Ruler back = ruler_between(head, tail);
    canvas_line(canvas, tail, head, ink);
    if (!(back.length > 2))
        return;
    if (is_ascii(canvas)) {
        bool level = fabs(back.along.x) > fabs(back.along.y);
        const char *tips = level ? "><" : "v^";
        canvas_mark(canvas, head, (uint32_t)tips[(level ? back.along.x : back.along.y) > 0], ink);
        return;
    }
    double barb = fmin(2 + 0.6 * size, back.length / 2);
    canvas_line(canvas, head, ruler_spot(back, barb, 0.6 * barb), ink);
    canvas_line(canvas, head, ruler_spot(back, barb, -0.6 * barb), ink);
}

void part_ground(const Canvas *canvas, Spot from, Spot to, double size)
{
    Ruler ruler = ruler_between(from, to);
    double depth = 1.5 + 0.6 * size,
           gap = is_ascii(canvas) ? 2 * ruler_pitch(ruler) : ceil(depth) + 1;
    for (int i = 1; has_detail(ruler) && i * gap <= ruler.length; i++) {
        if (is_ascii(canvas)) {
            double below =
                1 / fmax(fabs(ruler.along.y) / DOTS_ACROSS, fabs(ruler.along.x) / DOTS_DOWN);
            canvas_mark(canvas, ruler_spot(ruler, i * gap, below), '/', INK_FAINT);
        } else {
            canvas_line(canvas, ruler_spot(ruler, i * gap, 0),
                        ruler_spot(ruler, i * gap - depth, depth), INK_FAINT);
        }
    }
    canvas_line(canvas, from, to, INK_MUTED);
}
