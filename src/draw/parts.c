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
    double rim = size < 2.3 ? 1.5 : size < 4 ? 2.3 : 3.2;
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

void part_rod(const Canvas *canvas, Spot from, Spot to, double size, Ink ink)
{
    if (size < 4 || is_ascii(canvas)) {
        canvas_line(canvas, from, to, ink);
        return;
    }
    Ruler ruler = ruler_between(from, to);
    for (int side = -1; side <= 1; side += 2)
        canvas_line(canvas, ruler_spot(ruler, 0, 0.35 * side),
                    ruler_spot(ruler, ruler.length, 0.35 * side), ink);
}

void part_small_wheel(const Canvas *canvas, Spot hub, double radius, double turn, Ink ink)
{
    static const char *const rims[][3] = {
        {"", "( )", ""}, {".-.", "(   )", "`-'"}, {".---.", "(     )", "`---'"}};
    if (!is_ascii(canvas) || !(radius > 2)) {
        canvas_disc(canvas, hub, fmax(radius, 1.5), ink);
        return;
    }
    canvas_stamp(canvas, hub, rims[(radius > 3.8) + (radius > 6)], ink);
    if (isfinite(turn))
        canvas_mark(canvas, hub,
                    (uint32_t) "-/|\\"[(lround(remainder(turn, M_PI) * 4 / M_PI) + 4) % 4], ink);
}

void part_box(const Canvas *canvas, Spot centre, double half_side, Ink ink)
{
    static const char *const boxes[][3] = {{"", "#", ""},
                                           {"", "[#]", ""},
                                           {"+---+", "|###|", "+---+"},
                                           {"+-----+", "|#####|", "+-----+"}};
    if (is_ascii(canvas)) {
        canvas_stamp(canvas, centre, boxes[(half_side > 1.5) + (half_side > 4.4) + (half_side > 6)],
                     ink);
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

void part_spring(const Canvas *canvas, Spot from, Spot to, double usual_length, double size,
                 Ink ink)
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
    int corners = 2 * (int)fmin(fmax(usual_length / (7 + 1.6 * size), size), 16);
    double lead = fmin(1.5 * size, ruler.length / 6), coiled = ruler.length - 2 * lead;
    double width = fmin(0.8 + 0.8 * size, 1 + usual_length / 9);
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
