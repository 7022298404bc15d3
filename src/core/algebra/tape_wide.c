/* Running a tape on many states, each instruction being dispatched once for them all. */
#include "core/algebra/tape.h"

#include "core/base/trig_kernel.h"
#include "core/linalg/cholesky.h"

/* The last result takes up to half of the registers. */
enum { MOST_WIDTH = WIDE_COUNT < 8 ? 8 : TAPE_MANY_LANES / WIDE_COUNT };

_Static_assert((int)MOST_WIDTH <= (int)TRIG_MOST_VECTORS, "a row of angles must fit");

#define EACH_VECTOR _Pragma("GCC unroll 8") for (size_t k = 0; k < width; k++)

static inline Wide invert_pivot(Wide pivot, Wide diagonal)
{
    return wide_select(pivot > CHOLESKY_LEAST_PIVOT * wide_abs(diagonal), 1 / pivot, wide_all(NAN));
}

static inline Wide where(Wide a, Wide b)
{
    return wide_select(a > 0, b, wide_select(a <= 0, wide_all(0), a));
}

static inline Wide held(Wide mode, Wide b)
{
    Wide sign = wide_sign(b);
    return wide_select(mode + sign < INFINITY, mode, sign);
}

#define ROW(operand) ((Wide *)((char *)slots + step.operand * (stride * sizeof(Wide))))

/* `width` vectors of each slot are worked on, and a slot has `stride`. */
static ALWAYS_INLINE void run(const Tape *tape, Wide *slots, size_t width, size_t stride)
{
    const Instruction *next = tape->code.items;
    Wide a[MOST_WIDTH] = {0};
    for (size_t left = tape->code.count; left > 0; left--) {
        const Instruction step = *next++;
        if (step.loads)
            EACH_VECTOR a[k] = ROW(a)[k];
        switch ((Code)step.code) {
        case CODE_MUL: EACH_VECTOR a[k] = a[k] * ROW(b)[k]; break;
        case CODE_MUL_ADD: EACH_VECTOR a[k] = a[k] * ROW(b)[k] + ROW(c)[k]; break;
        case CODE_MUL_SUB: EACH_VECTOR a[k] = a[k] * ROW(b)[k] - ROW(c)[k]; break;
        case CODE_MUL_SUB_FROM: EACH_VECTOR a[k] = ROW(c)[k] - a[k] * ROW(b)[k]; break;
        case CODE_MUL_MUL: EACH_VECTOR a[k] = a[k] * ROW(b)[k] * ROW(c)[k]; break;
        case CODE_ADD_PRODUCT: EACH_VECTOR a[k] = a[k] + ROW(b)[k] * ROW(c)[k]; break;
        case CODE_SUB_PRODUCT: EACH_VECTOR a[k] = a[k] - ROW(b)[k] * ROW(c)[k]; break;
        case CODE_FROM_PRODUCT: EACH_VECTOR a[k] = ROW(b)[k] * ROW(c)[k] - a[k]; break;
        case CODE_MUL_PRODUCT: EACH_VECTOR a[k] = a[k] * (ROW(b)[k] * ROW(c)[k]); break;
        case CODE_ADD: EACH_VECTOR a[k] = a[k] + ROW(b)[k]; break;
        case CODE_SUB: EACH_VECTOR a[k] = a[k] - ROW(b)[k]; break;
        case CODE_SUB_FROM: EACH_VECTOR a[k] = ROW(b)[k] - a[k]; break;
        case CODE_PIVOT: EACH_VECTOR a[k] = invert_pivot(a[k], ROW(b)[k]); break;
        case CODE_DIV: EACH_VECTOR a[k] = a[k] / ROW(b)[k]; break;
        case CODE_NEG: EACH_VECTOR a[k] = -a[k]; break;
        case CODE_COPY: break;
        case CODE_ABS: EACH_VECTOR a[k] = wide_abs(a[k]); break;
        case CODE_SQRT: EACH_VECTOR a[k] = wide_sqrt(a[k]); break;
        case CODE_WHERE: EACH_VECTOR a[k] = where(a[k], ROW(b)[k]); break;
        case CODE_HELD: EACH_VECTOR a[k] = held(a[k], ROW(b)[k]); break;
        case CODE_SINCOS:
            wide_sincos_row(width, ROW(a), ROW(out), ROW(c));
            EACH_VECTOR a[k] = wide_all(0); /* so that no register need be saved */
            continue;
        case CODE_APPLY:
            WIDE_NAME(op_apply_many)
            (step.op, width * WIDE_COUNT, (const double *)ROW(a), (const double *)ROW(b),
             (double *)ROW(out));
            EACH_VECTOR a[k] = wide_all(0);
            continue;
        default: __builtin_unreachable();
        }
        if (step.stores)
            EACH_VECTOR ROW(out)[k] = a[k];
    }
}

void WIDE_NAME(tape_run_few)(const Tape *tape, double *slots)
{
    run(tape, (Wide *)slots, TAPE_FEW_LANES / WIDE_COUNT, TAPE_FEW_LANES / WIDE_COUNT);
}

void WIDE_NAME(tape_run_many)(const Tape *tape, double *slots)
{
    for (size_t first = 0; first < TAPE_MANY_LANES / WIDE_COUNT; first += MOST_WIDTH)
        run(tape, (Wide *)slots + first, MOST_WIDTH, TAPE_MANY_LANES / WIDE_COUNT);
}
