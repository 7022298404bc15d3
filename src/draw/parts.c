#include "draw/parts.h"

#include <math.h>

/* Longer than any screen: such a part is far too enlarged for its details to matter. */
static const double longest_detailed = 20000;

/* Measures along a line and to its right, as seen. */
typedef struct {
    Vertex origin;
    Spot along;
    double length, climb; /* the depth that it gains in a dot */
} Ruler;

static Ruler ruler_between(Vertex from, Vertex to)
{
    double x = to.spot.x - from.spot.x, y = to.spot.y - from.spot.y, length = hypot(x, y);
    return (Ruler){from, {x / length, y / length}, length, (to.depth - from.depth) / length};
}

static Vertex ruler_at(Ruler ruler, double along, double right)
{
    return (Vertex){{ruler.origin.spot.x + along * ruler.along.x - right * ruler.along.y,
                     ruler.origin.spot.y + along * ruler.along.y + right * ruler.along.x},
                    ruler.origin.depth + along * ruler.climb};
}

static bool has_detail(Ruler ruler)
{
    return ruler.length > 1 && ruler.length < longest_detailed;
}

static void mark(const Picture *picture, Vertex place, const char *text, Ink ink)
{
    if (!picture->is_shadow)
        raster_stamp(picture->raster, place, (const char *const[]){"", text, ""}, ink);
}

/* In dots. Copies that are to be told apart, and a small picture, have room only for the finest. */
static int line_weight(const Picture *picture)
{
    if (picture_is_ascii(picture) || picture->only || picture->prefers_dots)
        return 1;
    return picture_size(picture) == PICTURE_SMALL ? 1 : 2;
}

/* Lines side by side, each a whole dot from the last, so that the thickness is even. */
void part_wire(const Picture *picture, Vertex from, Vertex to, Ink ink)
{
    bool steep = fabs(to.spot.y - from.spot.y) > fabs(to.spot.x - from.spot.x);
    int dots = line_weight(picture);
    for (int i = 0; i < dots; i++) {
        double shift = i - (dots - 1) / 2.0, x = steep ? shift : 0, y = steep ? 0 : shift;
        picture_line(picture, (Vertex){{from.spot.x + x, from.spot.y + y}, from.depth},
                     (Vertex){{to.spot.x + x, to.spot.y + y}, to.depth}, ink);
    }
}

/* With eight colours a thin part would take a body's, so it stays a line. */
static bool is_thin_part_solid(const Picture *picture)
{
    Look look = picture->raster->canvas.look;
    return line_weight(picture) > 1 && look.glyphs == GLYPHS_BLOCKS && look.colors == COLORS_256;
}

/* Blocks can follow a zigzag or a barb only in a large picture. */
static bool is_fine_part_solid(const Picture *picture)
{
    return is_thin_part_solid(picture) && picture_size(picture) == PICTURE_LARGE;
}

/* The stretch of a ruler from `start` on, never so thin that the blocks break it up. */
static void fill_shaft(const Picture *picture, Ruler ruler, double start, double half, Paint paint)
{
    half = fmax(half, 0.85);
    Vertex corners[] = {ruler_at(ruler, start, half), ruler_at(ruler, ruler.length, half),
                        ruler_at(ruler, ruler.length, -half), ruler_at(ruler, start, -half)};
    raster_polygon(picture->raster, corners, COUNT(corners), paint);
}

void part_rod(const Picture *picture, Vertex from, Vertex to, Material material, Ink ink)
{
    if (!is_thin_part_solid(picture))
        part_wire(picture, from, to, ink);
    else if (!picture->is_shadow)
        fill_shaft(picture, ruler_between(from, to), 0, 0.12 * picture->bob_radius,
                   paint_of(material, TONE_SHADED));
}

/* Cells are too coarse for a drawn zigzag, so the characters make one. */
static void ascii_spring(const Picture *picture, Ruler ruler, Ink ink)
{
    double rows = fabs(ruler.along.y) / DOTS_DOWN, columns = fabs(ruler.along.x) / DOTS_ACROSS;
    double pitch = 1 / fmax(rows, columns);
    static const char *const turns[2][2] = {{"/", "\\"}, {"<", ">"}};
    for (int i = 0; i * pitch <= ruler.length; i++)
        mark(picture, ruler_at(ruler, i * pitch, 0), turns[rows > columns][i % 2], ink);
}

static void draw_coil(const Picture *picture, Vertex from, Vertex to, Material material)
{
    if (is_fine_part_solid(picture) && !picture->is_shadow)
        fill_shaft(picture, ruler_between(from, to), 0, 0, paint_of(material, TONE_PLAIN));
    else
        picture_line(picture, from, to, material_ink(material));
}

void part_spring(const Picture *picture, Vertex from, Vertex to, Material material)
{
    Ink ink = material_ink(material);
    Ruler ruler = ruler_between(from, to);
    if (!has_detail(ruler)) {
        picture_line(picture, from, to, ink);
        return;
    }
    if (picture_is_ascii(picture)) {
        ascii_spring(picture, ruler, ink);
        return;
    }
    double size = picture->bob_radius;
    double usual = fmax(picture->typical.spring_length * picture->camera->scale, 3 * size);
    double lead = fmin(1.2 * size, ruler.length / 7), coiled = ruler.length - 2 * lead;
    double width = fmin(1 + 0.55 * size, 1 + usual / 9);
    int corners = 2 * (int)fmin(fmax(usual / (7 + 0.7 * size), 3), 16);
    Vertex last = ruler_at(ruler, lead, 0);
    draw_coil(picture, from, last, material);
    for (int i = 0; i <= corners; i++) {
        Vertex next = i == corners ? ruler_at(ruler, lead + coiled, 0)
                                   : ruler_at(ruler, lead + coiled * (i + 0.5) / corners,
                                              i % 2 ? width : -width);
        draw_coil(picture, last, next, material);
        last = next;
    }
    draw_coil(picture, last, to, material);
}

void part_arrow(const Picture *picture, Vertex tail, Spot head, const char *label,
                Material material)
{
    Vertex tip = {head, tail.depth};
    Ruler back = ruler_between(tip, tail);
    Ink ink = material_ink(material);
    if (!(back.length > 1.5) || picture->is_shadow)
        return;
    /* The label of an arrow that leaves the picture stays at the edge. */
    Spot extent = canvas_extent(&picture->raster->canvas);
    Spot end = {fmin(fmax(head.x, 1), extent.x - 1),
                fmin(fmax(head.y, 1), extent.y - DOTS_DOWN - 1)};
    if (*label && hypot(end.x - head.x, end.y - head.y) < back.length)
        raster_label(picture->raster, end, (Spot){-back.along.x, -back.along.y}, label, ink);
    double barb = fmin(5 + 0.6 * picture->bob_radius, back.length);
    if (is_fine_part_solid(picture)) {
        Vertex corners[] = {tip, ruler_at(back, barb, 0.52 * barb), ruler_at(back, 0.72 * barb, 0),
                            ruler_at(back, barb, -0.52 * barb)};
        raster_polygon(picture->raster, corners, COUNT(corners), paint_of(material, TONE_PLAIN));
        fill_shaft(picture, back, barb / 2, 0.08 * picture->bob_radius,
                   paint_of(material, TONE_PLAIN));
        return;
    }
    part_wire(picture, tail, tip, ink);
    if (picture_is_ascii(picture)) {
        static const char *const tips[2][2] = {{"v", "^"}, {">", "<"}};
        bool level = fabs(back.along.x) > fabs(back.along.y);
        mark(picture, tip, tips[level][(level ? back.along.x : back.along.y) > 0], ink);
        return;
    }
    for (int side = -1; side <= 1; side += 2)
        picture_line(picture, tip, ruler_at(back, 0.6 * barb, 0.45 * barb * side), ink);
}

double part_ground_depth(const Picture *picture)
{
    return DOTS_DOWN * fmax(round(0.17 * picture->bob_radius), picture_is_ascii(picture) ? 1 : 0.5);
}

void part_ground(const Picture *picture, const Point ends[2], const bool joined[2])
{
    Vertex from = picture_see(picture, ends[0]), to = picture_see(picture, ends[1]);
    Ruler ruler = ruler_between(from, to);
    if (picture->is_shadow)
        return;
    double depth = part_ground_depth(picture);
    double start = joined[0] ? -depth : 0, end = ruler.length + (joined[1] ? depth : 0);
    Vertex corners[] = {from, to, ruler_at(ruler, end, depth), ruler_at(ruler, start, depth)};
    /* In ASCII a ground that runs along the cells is a row of them, and any other only a line. */
    bool ascii = picture_is_ascii(picture), square = fabs(ruler.along.x * ruler.along.y) < 1e-3;
    if (!ascii || square)
        raster_polygon(picture->raster, corners, COUNT(corners),
                       paint_of(MATERIAL_SUPPORT, ascii ? TONE_PLAIN : TONE_SHADED));
    if (ascii ? !square : !material_is_solid(picture->raster->canvas.look, MATERIAL_SUPPORT))
        picture_line(picture, from, to, INK_MUTED);
}

void part_spark(const Picture *picture, Vertex centre, Spot towards, double reach)
{
    Ruler ruler = ruler_between(centre, (Vertex){towards, centre.depth});
    double start = reach + DOTS_ACROSS, length = fmin(2 + reach / 2, picture->bob_radius);
    picture_line(picture, ruler_at(ruler, start, 0), ruler_at(ruler, start + length, 0),
                 INK_WARNING);
}
