/* The block character and the two paints that best stand for a cell's 8x8 samples. */
#pragma once

#include "draw/paint.h"

typedef struct {
    uint32_t character; /* a space if the cell is all `back` */
    uint32_t inverse;   /* the same with the paints exchanged, or 0 */
    Paint front, back;
    Paint most;  /* whichever of the two covers more */
    int dissent; /* how many samples are not of its material */
    bool has_body;
} BlockFit;

/* `stride` is from one row of samples to the next. Only the materials whose bits are set in `shown`
 * count; the others are taken for no paint. */
BlockFit blocks_fit(const Paint *samples, ptrdiff_t stride, uint32_t shown);

/* The cell for a fit. No paint is the terminal's own background. Of the ways to write it, this is
 * the one that takes the fewest bytes after the cell on its left. */
Cell blocks_cell(Look look, BlockFit fit, Cell left);
