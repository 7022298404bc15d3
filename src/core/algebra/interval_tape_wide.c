/* Sums and products are bounded as vectors, and the rest lane by lane. */
#include "core/algebra/interval_tape.h"

#include "core/algebra/tape.h"
#include "core/base/wide.h"

enum { WIDTH = TAPE_MANY_LANES / WIDE_COUNT };

typedef struct {
    Wide low[WIDTH], high[WIDTH];
} Ranges;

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
    out->low[k] = wide_max(wide_max(a->low[k], -a->high[k]), wide_all(0));
    out->high[k] = wide_max(-a->low[k], a->high[k]);
}

static inline void bound_product(const Ranges *a, const Ranges *b, Ranges *out, size_t k)
{
    if (a == b) {
        bound_size(a, out, k);
        out->low[k] *= out->low[k];
        out->high[k] *= out->high[k];
        return;
    }
    Wide p = a->low[k] * b->low[k], q = a->low[k] * b->high[k];
    Wide r = a->high[k] * b->low[k], s = a->high[k] * b->high[k];
    out->low[k] = wide_min(wide_min(p, q), wide_min(r, s));
    out->high[k] = wide_max(wide_max(p, q), wide_max(r, s));
}

void WIDE_NAME(interval_tape_bound_many)(const IntervalTape *tape, double *ranges, double *poison)
{
    Ranges *nodes = (Ranges *)ranges;
    for (size_t i = 0; i < tape->whole.operations.count; i++) {
        Node node = tape->nodes.items[tape->whole.operations.items[i]];
        const Ranges *a = &nodes[node.a];
        const Ranges *b = op_arity(node.op) > 1 ? &nodes[node.b] : a;
        Ranges *out = &nodes[tape->whole.operations.items[i]];
        for (size_t k = 0; k < WIDTH; k++) {
            switch (node.op) {
            case OP_NEG: out->low[k] = -a->high[k], out->high[k] = -a->low[k]; break;
            case OP_ABS: bound_size(a, out, k); break;
            case OP_ADD:
                out->low[k] = a->low[k] + b->low[k], out->high[k] = a->high[k] + b->high[k];
                break;
            case OP_SUB:
                out->low[k] = a->low[k] - b->high[k], out->high[k] = a->high[k] - b->low[k];
                break;
            case OP_MUL: bound_product(a, b, out, k); break;
            default: bound_by_lane(node.op, a, b, out, k);
            }
            ((Wide *)poison)[k] += 0 * (out->high[k] - out->low[k]);
        }
    }
}
