/* Running a tape on many states, each instruction being dispatched once for them all. */
#include "core/algebra/tape.h"

#include "core/base/trig_kernel.h"
#include "core/linalg/cholesky.h"

_Static_assert(TAPE_MANY_LANES / WIDE_COUNT <= TRIG_MOST_VECTORS, "a row of angles must fit");

#define EACH_VECTOR _Pragma("GCC unroll 8") for (size_t k = 0; k < width; k++)

static void apply_by_lane(Op op, size_t lanes, const double *a, const double *b, double *out)
{
    for (size_t k = 0; k < lanes; k++)
        out[k] = op_apply(op, a[k], b[k]);
}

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
    Wide sign = wide_select(b > 0, wide_all(1), wide_select(b < 0, wide_all(-1), b));
    return wide_select(mode + sign < INFINITY, mode, sign);
}

/* `width` counts the vectors in a slot. */
static ALWAYS_INLINE void run(const Tape *tape, Wide *slots, size_t width)
{
    const Instruction *code = tape->code.items;
    for (size_t i = 0, count = tape->code.count; i < count; i++) {
        Instruction step = code[i];
        const Wide *a = slots + step.a * width;
        const Wide *b = slots + step.b * width;
        Wide *c = slots + step.c * width;
        Wide *out = slots + step.out * width;
        switch ((Code)step.code) {
        case CODE_MUL: EACH_VECTOR out[k] = a[k] * b[k]; break;
        case CODE_MUL_ADD: EACH_VECTOR out[k] = a[k] * b[k] + c[k]; break;
        case CODE_MUL_SUB: EACH_VECTOR out[k] = a[k] * b[k] - c[k]; break;
        case CODE_SUB_MUL: EACH_VECTOR out[k] = c[k] - a[k] * b[k]; break;
        case CODE_MUL_MUL: EACH_VECTOR out[k] = a[k] * b[k] * c[k]; break;
        case CODE_ADD: EACH_VECTOR out[k] = a[k] + b[k]; break;
        case CODE_SUB: EACH_VECTOR out[k] = a[k] - b[k]; break;
        case CODE_SINCOS: wide_sincos_row(width, a, out, c); break;
        case CODE_PIVOT: EACH_VECTOR out[k] = invert_pivot(a[k], b[k]); break;
        case CODE_DIV: EACH_VECTOR out[k] = a[k] / b[k]; break;
        case CODE_NEG: EACH_VECTOR out[k] = -a[k]; break;
        case CODE_COPY: EACH_VECTOR out[k] = a[k]; break;
        case CODE_ABS: EACH_VECTOR out[k] = wide_abs(a[k]); break;
        case CODE_SQRT: EACH_VECTOR out[k] = wide_sqrt(a[k]); break;
        case CODE_WHERE: EACH_VECTOR out[k] = where(a[k], b[k]); break;
        case CODE_HELD: EACH_VECTOR out[k] = held(a[k], b[k]); break;
        case CODE_APPLY:
            apply_by_lane(step.op, width * WIDE_COUNT, (const double *)a, (const double *)b,
                          (double *)out);
            break;
        }
    }
}

void WIDE_NAME(tape_run_few)(const Tape *tape, double *slots)
{
    run(tape, (Wide *)slots, TAPE_FEW_LANES / WIDE_COUNT);
}

void WIDE_NAME(tape_run_many)(const Tape *tape, double *slots)
{
    run(tape, (Wide *)slots, TAPE_MANY_LANES / WIDE_COUNT);
}
