/* Where each part of a state lies. Nothing else works out an offset.
 *
 *     q | v | variables | ledger | multipliers | spare | modes
 *
 * The first four are the state y, which a method steps. The derivative of y leaves out that of q,
 * which is v. A tape's inputs are t and then all seven. */
#pragma once

#include <stddef.h>

typedef struct {
    size_t first, count;
} Slice;

/* The energy that has come in through forces and moving parts, and that has left as heat. */
typedef enum { ACCOUNT_DRIVING, ACCOUNT_HEAT, ACCOUNT_COUNT } Account;

typedef struct {
    Slice q, v;      /* the coordinates and their rates */
    Slice variables; /* those with equations of first order */
    Slice ledger;    /* by Account; no derivative depends on these */
    Slice multipliers, spare;
    Slice modes; /* discrete: they hold still during a step */
    size_t size, derivative_size;
} Layout;

static inline size_t slice_end(Slice slice)
{
    return slice.first + slice.count;
}

static inline Slice slice_after(Slice slice, size_t count)
{
    return (Slice){slice_end(slice), count};
}

static inline Layout layout_make(size_t coordinates, size_t variables, size_t multipliers,
                                 size_t modes)
{
    Layout layout = {.q = {0, coordinates}};
    layout.v = slice_after(layout.q, coordinates);
    layout.variables = slice_after(layout.v, variables);
    layout.ledger = slice_after(layout.variables, ACCOUNT_COUNT);
    layout.multipliers = slice_after(layout.ledger, multipliers);
    layout.spare = slice_after(layout.multipliers, 1);
    layout.modes = slice_after(layout.spare, modes);
    layout.size = slice_end(layout.ledger);
    layout.derivative_size = layout.size - coordinates;
    return layout;
}

/* The row of a derivative that drives y[index]: for a coordinate, its acceleration. */
static inline size_t layout_row(const Layout *layout, size_t index)
{
    return index < layout->v.first ? index : index - layout->v.first;
}

static inline size_t layout_account_row(const Layout *layout, Account account)
{
    return layout_row(layout, layout->ledger.first + account);
}
