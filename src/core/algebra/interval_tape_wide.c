/* interval_apply on vectors, to the same bits where all is finite. Where it is not, the bound is
 * given up: it becomes nan. Rare operations go lane by lane. */
#include "core/algebra/interval_tape.h"

#include "core/algebra/tape.h"
#include "core/base/trig_kernel.h"

enum { WIDTH = TAPE_MANY_LANES / WIDE_COUNT };

#define EACH_VECTOR _Pragma("GCC unroll 4") for (size_t k = 0; k < WIDTH; k++)

typedef struct {
    Wide low[WIDTH], high[WIDTH];
} Ranges;

static inline void set(Ranges *out, size_t k, Wide low, Wide high)
{
    out->low[k] = low;
    out->high[k] = high;
}

static inline void set_hull(Ranges *out, size_t k, Wide p, Wide q, Wide r, Wide s)
{
    set(out, k, wide_min(wide_min(p, q), wide_min(r, s)), wide_max(wide_max(p, q), wide_max(r, s)));
}

static inline void give_up(Ranges *out, size_t k, WideMask where)
{
    set(out, k, (Wide)((WideMask)out->low[k] | where), (Wide)((WideMask)out->high[k] | where));
}

static inline WideMask is_unknown(const Ranges *a, size_t k)
{
    return ~(a->high[k] - a->low[k] < INFINITY);
}

static void bound_by_lane(Op op, const Ranges *a, const Ranges *b, Ranges *out, size_t k)
{
    for (int i = 0; i < WIDE_COUNT; i++) {
        Interval range = interval_apply(op, (Interval){a->low[k][i], a->high[k][i]},
                                        (Interval){b->low[k][i], b->high[k][i]});
        out->low[k][i] = range.low;
        out->high[k][i] = range.high;
    }
}

static inline void bound_size(const Ranges *a, Ranges *out, size_t k)
{
    set(out, k, wide_max(wide_max(a->low[k], -a->high[k]), wide_all(0)),
        wide_max(-a->low[k], a->high[k]));
}

static inline void bound_product(const Ranges *a, const Ranges *b, Ranges *out, size_t k)
{
    if (a == b) {
        bound_size(a, out, k);
        set(out, k, out->low[k] * out->low[k], out->high[k] * out->high[k]);
        return;
    }
    set_hull(out, k, a->low[k] * b->low[k], a->low[k] * b->high[k], a->high[k] * b->low[k],
             a->high[k] * b->high[k]);
}

static inline void bound_quotient(const Ranges *a, const Ranges *b, Ranges *out, size_t k)
{
    set_hull(out, k, a->low[k] / b->low[k], a->low[k] / b->high[k], a->high[k] / b->low[k],
             a->high[k] / b->high[k]);
    give_up(out, k, (b->low[k] <= 0) & (b->high[k] >= 0));
}

/* At the ends of the latest angle, whose sine and cosine are mostly bounded one after the other. */
typedef struct {
    const Ranges *angle;
    Ranges sine, cosine;
} TrigEnds;

/* Within half a turn there is one extreme at most, where the slope changes its sign. */
static void bound_sinusoid(Op op, const Ranges *a, TrigEnds *ends, Ranges *out)
{
    if (ends->angle != a) {
        ends->angle = a;
        wide_sincos_row(WIDTH, a->low, ends->sine.low, ends->cosine.low);
        wide_sincos_row(WIDTH, a->high, ends->sine.high, ends->cosine.high);
    }
    const Ranges *value = op == OP_SIN ? &ends->sine : &ends->cosine;
    const Ranges *slope = op == OP_SIN ? &ends->cosine : &ends->sine;
    double sign = op == OP_SIN ? 1 : -1;
    EACH_VECTOR
    {
        WideMask is_wide = a->high[k] - a->low[k] >= M_PI;
        WideMask turns = slope->low[k] * slope->high[k] < 0;
        WideMask rises = sign * slope->low[k] > 0;
        set(out, k,
            wide_select(is_wide | (turns & ~rises), wide_all(-1),
                        wide_min(value->low[k], value->high[k])),
            wide_select(is_wide | (turns & rises), wide_all(1),
                        wide_max(value->low[k], value->high[k])));
    }
}

/* Lows with lows, and highs with highs. */
static void apply_to_ends(Op op, const Ranges *a, const Ranges *b, Ranges *out)
{
    WIDE_NAME(op_apply_many)
    (op, (size_t)2 * TAPE_MANY_LANES, (const double *)a, (const double *)b, (double *)out);
}

static void bound_rising(Op op, const Ranges *a, Ranges *out)
{
    EACH_VECTOR set(out, k, op == OP_SQRT ? wide_max(a->low[k], wide_all(0)) : a->low[k],
                    a->high[k]);
    apply_to_ends(op, out, out, out);
    EACH_VECTOR
    {
        WideMask failed = is_unknown(out, k);
        set_hull(out, k, out->low[k], out->high[k], out->low[k], out->high[k]);
        give_up(out, k, failed);
    }
}

static void bound_power(const Ranges *a, const Ranges *b, Ranges *out)
{
    apply_to_ends(OP_POW, a, b, out);
    EACH_VECTOR
    {
        if (wide_any((a->low[k] <= 0) | (b->low[k] < b->high[k])))
            bound_by_lane(OP_POW, a, b, out, k);
        else
            set_hull(out, k, out->low[k], out->high[k], out->low[k], out->high[k]);
    }
}

/* A branch that is not taken may have no value. */
static inline void bound_branch(const Ranges *a, const Ranges *b, Ranges *out, size_t k)
{
    WideMask always = a->low[k] > 0;
    WideMask never = a->high[k] <= 0;
    set(out, k, wide_select(always, b->low[k], wide_min(b->low[k], wide_all(0))),
        wide_select(always, b->high[k], wide_max(b->high[k], wide_all(0))));
    give_up(out, k, is_unknown(b, k));
    set(out, k, wide_where(~never, out->low[k]), wide_where(~never, out->high[k]));
    give_up(out, k, is_unknown(a, k));
}

static inline void bound_operation(Op op, const Ranges *restrict a, const Ranges *restrict b,
                                   TrigEnds *ends, Ranges *restrict out)
{
    switch (op) {
    case OP_NEG: EACH_VECTOR set(out, k, -a->high[k], -a->low[k]); return;
    case OP_ADD: EACH_VECTOR set(out, k, a->low[k] + b->low[k], a->high[k] + b->high[k]); return;
    case OP_SUB: EACH_VECTOR set(out, k, a->low[k] - b->high[k], a->high[k] - b->low[k]); return;
    case OP_WHERE: EACH_VECTOR bound_branch(a, b, out, k); return;
    case OP_ABS: EACH_VECTOR bound_size(a, out, k); break;
    case OP_MUL: EACH_VECTOR bound_product(a, b, out, k); break;
    case OP_DIV: EACH_VECTOR bound_quotient(a, b, out, k); break;
    case OP_SIN:
    case OP_COS: bound_sinusoid(op, a, ends, out); break;
    case OP_SQRT:
    case OP_LOG:
    case OP_EXP:
    case OP_TANH:
    case OP_SIGN: bound_rising(op, a, out); break;
    case OP_MIN:
    case OP_MAX: apply_to_ends(op, a, b, out); break;
    case OP_POW: bound_power(a, b, out); break;
    default: EACH_VECTOR bound_by_lane(op, a, b, out, k);
    }
    /* The vectors' min and max may have dropped a nan. */
    Wide widths = wide_all(0);
    EACH_VECTOR widths += (a->high[k] - a->low[k]) + (b->high[k] - b->low[k]);
    if (wide_any(~(widths < INFINITY)))
        EACH_VECTOR give_up(out, k, is_unknown(a, k) | is_unknown(b, k));
}

void WIDE_NAME(interval_tape_bound_many)(const IntervalTape *tape, double *ranges)
{
    Ranges *nodes = (Ranges *)ranges;
    TrigEnds ends;
    ends.angle = NULL;
    for (size_t i = 0; i < tape->whole.operations.count; i++) {
        Node node = tape->nodes.items[tape->whole.operations.items[i]];
        bound_operation(node.op, &nodes[node.a], &nodes[op_arity(node.op) > 1 ? node.b : node.a],
                        &ends, &nodes[tape->whole.operations.items[i]]);
    }
}
