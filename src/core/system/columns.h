/* The quantities that a running system shows, and where each lies among its values. */
#pragma once

#include "core/language/model.h"
#include "core/ode/layout.h"

typedef enum {
    COLUMN_TIME,
    COLUMN_COORDINATE,
    COLUMN_RATE,
    COLUMN_KINETIC,
    COLUMN_POTENTIAL,
    COLUMN_ENERGY,
    COLUMN_WORK,
    COLUMN_HEAT,
    COLUMN_MULTIPLIER,
    COLUMN_WATCH,
    COLUMN_VAR
} ColumnRole;

typedef struct {
    const char *name;
    ColumnRole role;
    Unit unit;
    /* A coordinate, not a length, whose equations repeat when it grows by 2 pi; or an atan2. */
    bool wraps;
    Expr expr; /* its formula, in the engine's graph, or EXPR_ZERO if it can only be sampled */
} Column;

/* Column 0 is t. The rates follow the coordinates, so the two together are a phase. */
typedef struct {
    Slice q, v, multipliers, watches, vars;
    size_t kinetic;   /* one past the columns if there is none: it is then q' A q' / 2 */
    size_t potential; /* or NOT_FOUND */
    size_t energy, work;
    size_t heat; /* 0 if there is none */
} ColumnLayout;

/* The column of a part of the state: the coordinates, the rates and then the vars. */
static inline size_t column_of_state(const ColumnLayout *places, size_t index)
{
    size_t phase = places->q.count + places->v.count;
    return index < phase ? places->q.first + index : places->vars.first + index - phase;
}
