#include "draw/blocks.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "core/base/memory.h"

enum { SIDE = 8, MOST_PAINTS = 8 };

/* In samples. A sliver that only just fits would stick out from a corner like an ear. */
enum { EDGE_HANDICAP = 3 };

/* Bit 8 y + x of a mask is the sample in row y and column x. */
#define LOWER(eighths) (~UINT64_C(0) << (SIDE * (SIDE - (eighths))))
#define LEFT(eighths) (UINT64_C(0x0101010101010101) * ((1U << (eighths)) - 1))

/* With their inverses these are all the eighths, halves and quadrants. The diagonal pair is left
 * out: it fits no edge. */
static const struct {
    uint64_t mask;
    uint32_t character, inverse; /* 0 if the inverse has no character that every font has */
} blocks[] = {
    {0, ' ', 0},
    {LOWER(4), U'▄', U'▀'},
    {LEFT(4), U'▌', U'▐'},
    {LOWER(4) & LEFT(4), U'▖', U'▜'},
    {LOWER(4) & ~LEFT(4), U'▗', U'▛'},
    {~LOWER(4) & LEFT(4), U'▘', U'▟'},
    {~LOWER(4) & ~LEFT(4), U'▝', U'▙'},
    {LOWER(1), U'▁', 0},
    {LOWER(2), U'▂', 0},
    {LOWER(3), U'▃', 0},
    {LOWER(5), U'▅', 0},
    {LOWER(6), U'▆', 0},
    {LOWER(7), U'▇', 0},
    {LEFT(2), U'▎', 0},
    {LEFT(6), U'▊', 0},
};

/* The paints of one cell, and where each lies. */
typedef struct {
    size_t count;
    Paint paints[MOST_PAINTS];
    uint64_t masks[MOST_PAINTS];
    int areas[MOST_PAINTS];
} Patches;

static int area_of(uint64_t mask)
{
    return __builtin_popcountll(mask);
}

static void add_samples(Patches *patches, Paint paint, uint64_t mask, uint32_t shown)
{
    if (!(shown >> paint_material(paint) & 1))
        paint = 0;
    size_t i = 0;
    while (i < patches->count && i + 1 < MOST_PAINTS && patches->paints[i] != paint)
        i++;
    if (i == patches->count)
        patches->paints[patches->count++] = paint;
    patches->masks[i] |= mask;
}

static bool is_even(const Paint *samples, ptrdiff_t stride)
{
    uint64_t even = samples[0] * LEFT(1), difference = 0;
    for (int y = 0; y < SIDE; y++) {
        uint64_t row;
        memcpy(&row, samples + y * stride, sizeof row);
        difference |= row ^ even;
    }
    return difference == 0;
}

static Patches find_patches(const Paint *samples, ptrdiff_t stride, uint32_t shown)
{
    Patches patches = {0};
    for (int y = 0; y < SIDE; y++, samples += stride)
        for (int x = 0, start = 0; x < SIDE; x++)
            if (x + 1 == SIDE || samples[x + 1] != samples[x]) {
                uint64_t run = (2U << x) - (1U << start);
                add_samples(&patches, samples[x], run << (SIDE * y), shown);
                start = x + 1;
            }
    for (size_t i = 0; i < patches.count; i++)
        patches.areas[i] = area_of(patches.masks[i]);
    return patches;
}

/* How wrong one paint looks in place of another. A body's outline counts for more than its
 * shading, and more than the edge of what lies behind it. */
static int contrast(Paint a, Paint b)
{
    enum { AMONG_GREYS = 6, AMONG_BODIES = 8, AT_OUTLINE = 24 };
    if (paint_material(a) == paint_material(b))
        return abs(a - b);
    if (paint_is_body(a) != paint_is_body(b))
        return AT_OUTLINE;
    return paint_is_body(a) ? AMONG_BODIES : AMONG_GREYS;
}

/* Sets the two paints that leave the least wrong, and returns where the front one is nearer. */
static uint64_t choose_paints(const Patches *patches, BlockFit *fit)
{
    int least = INT_MAX;
    uint64_t best = 0;
    fit->front = fit->back = patches->paints[0];
    for (size_t i = 0; i < patches->count; i++)
        for (size_t j = 0; j < i; j++) {
            int wrong = 0;
            uint64_t mask = 0;
            for (size_t k = 0; k < patches->count; k++) {
                int as_front = contrast(patches->paints[k], patches->paints[i]);
                int as_back = contrast(patches->paints[k], patches->paints[j]);
                wrong += patches->areas[k] * (as_front < as_back ? as_front : as_back);
                mask |= as_front < as_back ? patches->masks[k] : 0;
            }
            if (wrong < least) {
                least = wrong;
                best = mask;
                fit->front = patches->paints[i];
                fit->back = patches->paints[j];
            }
        }
    return best;
}

static void swap_paints(BlockFit *fit)
{
    Paint front = fit->front;
    fit->front = fit->back;
    fit->back = front;
}

static void choose_character(uint64_t mask, BlockFit *fit)
{
    int least = INT_MAX;
    size_t best = 0;
    bool inverted = false;
    for (size_t i = 0; i < COUNT(blocks); i++) {
        int differing = area_of(mask ^ blocks[i].mask), handicap = i > 0 ? EDGE_HANDICAP : 0;
        int wrong = differing + handicap, inverse_wrong = SIDE * SIDE - differing + handicap;
        if (wrong < least || inverse_wrong < least) {
            inverted = inverse_wrong < wrong;
            least = inverted ? inverse_wrong : wrong;
            best = i;
        }
    }
    if (inverted)
        swap_paints(fit);
    fit->character = blocks[best].character;
    fit->inverse = blocks[best].inverse;
}

BlockFit blocks_fit(const Paint *samples, ptrdiff_t stride, uint32_t shown)
{
    if (is_even(samples, stride)) {
        Paint paint = shown >> paint_material(samples[0]) & 1 ? samples[0] : 0;
        return (BlockFit){' ', 0, paint, paint, paint, 0, paint_is_body(paint)};
    }
    Patches patches = find_patches(samples, stride, shown);
    BlockFit fit = {0};
    uint64_t mask = choose_paints(&patches, &fit);
    fit.most = area_of(mask) > SIDE * SIDE / 2 ? fit.front : fit.back;
    for (size_t i = 0; i < patches.count; i++) {
        fit.has_body |= paint_is_body(patches.paints[i]);
        if (paint_material(patches.paints[i]) != paint_material(fit.most))
            fit.dissent += patches.areas[i];
    }
    choose_character(mask, &fit);
    return fit;
}

/* The terminal's own background has no number, and comes to the front only by reversing. */
static Cell cell_with(Look look, uint32_t character, Paint front, Paint back)
{
    Cell cell = {.character = character, .color = paint_color(look, front ? front : back)};
    if (!front)
        cell.style = STYLE_REVERSE;
    else if (back)
        cell_fill(&cell, paint_color(look, back));
    return cell;
}

/* Roughly the bytes that it takes to change from the one's colours to the other's. */
static int change_cost(Cell from, Cell to)
{
    enum { TO_REVERSE = 3, TO_COLOR = 9 };
    return TO_COLOR * ((from.color != to.color) + (to.fill && from.fill != to.fill)) +
           TO_REVERSE * ((from.style != to.style) + (to.style == STYLE_REVERSE));
}

Cell blocks_cell(Look look, BlockFit fit, Cell left)
{
    if (fit.character == ' ') {
        /* In many fonts full blocks have seams between them, and spaces have none. */
        Cell cell = {.character = ' ', .color = COLOR_DEFAULT};
        if (fit.back)
            cell_fill(&cell, paint_color(look, fit.back));
        if (paint_is_body(fit.back) && left.fill != cell.fill)
            return cell_with(look, ' ', 0, fit.back);
        return cell;
    }
    Cell cell = cell_with(look, fit.character, fit.front, fit.back);
    if (!fit.inverse)
        return cell;
    Cell other = cell_with(look, fit.inverse, fit.back, fit.front);
    return change_cost(left, other) < change_cost(left, cell) ? other : cell;
}
