#include "draw/labels.h"

#include <math.h>

#include "draw/print.h"

/* `taken` is the labels that have been placed. */
static bool is_clear(const Raster *raster, Rect place, const Rect *taken, size_t count)
{
    Rect area = raster->canvas.area;
    if (place.x < 0 || place.y < 0 || place.x + place.width > area.width || place.y >= area.height)
        return false;
    for (size_t i = 0; i < count; i++)
        if (taken[i].y == place.y && taken[i].x <= place.x + place.width &&
            place.x <= taken[i].x + taken[i].width)
            return false;
    for (int x = place.x; x < place.x + place.width; x++)
        if (paint_is_body(raster_paint_at(raster, cell_middle(x, place.y), NULL)))
            return false;
    return true;
}

static int strokes_under(const Raster *raster, Rect place)
{
    int count = 0;
    for (int x = place.x; x < place.x + place.width; x++)
        count += !canvas_is_blank(&raster->canvas, x, place.y);
    return count;
}

/* Tries round the spot, starting in the label's own direction. The width is 0 if nowhere will do.
 */
static Rect place_beside(const Raster *raster, const Label *label, int width, const Rect *taken,
                         size_t count)
{
    static const double eighths[] = {0, 1, -1, 2, -2, 3, -3};
    Rect best = {0};
    int least = width + 1;
    for (size_t i = 0; i < COUNT(eighths) && least > 0; i++) {
        double angle = atan2(label->away.y, label->away.x) + eighths[i] * M_PI / 4;
        double x = label->spot.x / DOTS_ACROSS + cos(angle) * (width / 2.0 + 1) - width / 2.0;
        double y = label->spot.y / DOTS_DOWN + sin(angle);
        Rect place = {(int)lround(x), (int)floor(y), width, 1};
        if (is_clear(raster, place, taken, count) && strokes_under(raster, place) < least) {
            least = strokes_under(raster, place);
            best = place;
        }
    }
    return best;
}

void labels_draw(const Raster *raster)
{
    enum { MOST_TAKEN = 64 };
    const Canvas *canvas = &raster->canvas;
    Spot extent = canvas_extent(canvas);
    Rect taken[MOST_TAKEN];
    size_t count = 0;
    for (size_t i = 0; i < raster->labels.count; i++) {
        const Label *label = &raster->labels.items[i];
        const char *text = raster->words.bytes + label->text;
        Spot spot = label->spot;
        if (!(spot.x >= 0 && spot.y >= 0 && spot.x < extent.x && spot.y < extent.y) ||
            !isfinite(label->away.x + label->away.y))
            continue;
        int width = print_width(canvas->look, text);
        double left = fmin(spot.x / DOTS_ACROSS - (width - 1) / 2.0, canvas->area.width - width);
        Rect place = {(int)fmax(left, 0), (int)spot.y / DOTS_DOWN, width, 1};
        if (label->away.x != 0 || label->away.y != 0)
            place = place_beside(raster, label, width, taken, count);
        if (place.width == 0)
            continue;
        print(canvas, place.x, place.y, label->ink, text);
        if (count < MOST_TAKEN)
            taken[count++] = place;
    }
}
