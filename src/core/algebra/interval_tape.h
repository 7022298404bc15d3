/* Expressions compiled to be bounded over a stretch of time. Like a Tape it is immutable, and each
 * user has an array of its own, with an Enclosure for each node. Settings and modes hold still. */
#pragma once

#include "core/algebra/interval_arithmetic.h"
#include "core/base/isa.h"

/* The moving nodes that some roots depend on, in the order of evaluation. */
typedef struct {
    ExprList inputs, operations;
} TapePath;

/* Every Expr in it is an index into `nodes`. */
typedef struct {
    LIST(Node) nodes;
    ExprList roots, constants;
    TapePath whole;
    LIST(TapePath) paths; /* of the first roots, one by one */
} IntervalTape;

typedef struct {
    double ends[2];
    Interval range, slope;
} Enclosure;

/* The first `path_count` roots can also be evaluated alone. False if memory ran out; destroy the
 * tape either way. */
bool interval_tape_compile(IntervalTape *tape, const Graph *graph, const Expr *roots, size_t count,
                           size_t path_count);
void interval_tape_destroy(IntervalTape *tape);
bool interval_tape_equals(const IntervalTape *tape, const IntervalTape *other);

void interval_tape_prepare(const IntervalTape *tape, const Variables *constants, Enclosure *nodes);

/* Gives every node a range, from those of the inputs: the natural extension. It is quick, but too
 * wide by about as much as the inputs move. */
void interval_tape_bound(const IntervalTape *tape, Enclosure *nodes);

/* Gives a root's nodes their values at one end, from those of the inputs. */
double interval_tape_evaluate(const IntervalTape *tape, size_t root, size_t end, Enclosure *nodes);

typedef struct {
    bool unresolved; /* some function jumps, or its argument sweeps a feature; see features.h */
    bool torn;       /* see interval_may_tear */
} Roughness;

/* Gives a root's nodes ranges and slopes, from the ends of all and the slopes of the inputs: the
 * mean value form, which is too wide only by the square of the `duration`. */
Roughness interval_tape_refine(const IntervalTape *tape, size_t root, double duration,
                               Enclosure *nodes);

/* interval_tape_bound on TAPE_MANY_LANES at once. Each node has a row of lows and then one of
 * highs. A bound is never tighter than that of one state, and is nan where it is not known. */
WIDE_DECLARE(void, interval_tape_bound_many, (const IntervalTape *tape, double *ranges));
