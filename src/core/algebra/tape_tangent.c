/* Differentiating a tape, instruction by instruction: the forward mode. */
#include "core/algebra/tape.h"

#include "core/algebra/interval_arithmetic.h"
#include "core/base/trig.h"

typedef struct {
    double value, slope;
} Dual;

static double product_slope(Dual a, Dual b)
{
    return a.slope * b.value + a.value * b.slope;
}

static MovingInterval as_interval(Dual x)
{
    return (MovingInterval){{x.value, x.value}, {x.slope, x.slope}};
}

static double slope_of(const Instruction *step, Dual a, Dual b, Dual c, double result)
{
    switch ((Code)step->code) {
    case CODE_MUL: return product_slope(a, b);
    case CODE_MUL_ADD: return product_slope(a, b) + c.slope;
    case CODE_MUL_SUB: return product_slope(a, b) - c.slope;
    case CODE_MUL_SUB_FROM: return c.slope - product_slope(a, b);
    case CODE_MUL_MUL:
    case CODE_MUL_PRODUCT: return product_slope((Dual){a.value * b.value, product_slope(a, b)}, c);
    case CODE_ADD_PRODUCT: return a.slope + product_slope(b, c);
    case CODE_SUB_PRODUCT: return a.slope - product_slope(b, c);
    case CODE_FROM_PRODUCT: return product_slope(b, c) - a.slope;
    case CODE_ADD: return a.slope + b.slope;
    case CODE_SUB: return a.slope - b.slope;
    case CODE_SUB_FROM: return b.slope - a.slope;
    case CODE_PIVOT: return -a.slope * result * result;
    case CODE_DIV: return (a.slope - result * b.slope) / b.value;
    case CODE_NEG: return -a.slope;
    case CODE_COPY: return a.slope;
    case CODE_ABS: return a.value < 0 ? -a.slope : a.slope;
    case CODE_SQRT: return a.slope == 0 ? 0 : a.slope / (2 * result);
    case CODE_WHERE: return a.value > 0 ? b.slope : 0;
    case CODE_HELD: return 0;
    case CODE_SINCOS: return a.slope * trig_sincos(a.value).cosine;
    case CODE_APPLY: break;
    }
    if (a.slope == 0 && b.slope == 0)
        return 0;
    return interval_slope(step->op, as_interval(a), as_interval(b), (Interval){result, result}).low;
}

const double *tape_run_tangent(const Tape *tape, double *slots, double *slopes)
{
    for (size_t i = 0; i < tape->code.count; i++) {
        Instruction step = tape->code.items[i];
        Dual a = {slots[step.a], slopes[step.a]};
        Dual b = {slots[step.b], slopes[step.b]};
        Dual c = {slots[step.c], slopes[step.c]};
        step.loads = true;
        tape_run(&(Tape){.code = {&step, 1, 1}}, slots);
        slopes[step.out] = slope_of(&step, a, b, c, slots[step.out]);
        if (step.code == CODE_SINCOS)
            slopes[step.c] = -a.slope * slots[step.out];
    }
    return slopes + tape->first_output;
}
