#include "core/algebra/interval_arithmetic.h"

#include "core/base/trig_kernel.h"

#define EMPTY ((Interval){NAN, NAN})
#define NOT_NEGATIVE ((Interval){0, INFINITY})
#define UNIT ((Interval){-1, 1})

static Interval point(double x)
{
    return (Interval){x, x};
}

static Interval hull(Interval a, Interval b)
{
    return (Interval){fmin(a.low, b.low), fmax(a.high, b.high)};
}

static Interval clip(Interval a, Interval domain)
{
    if (a.high < domain.low || a.low > domain.high)
        return EMPTY;
    return (Interval){fmax(a.low, domain.low), fmin(a.high, domain.high)};
}

static Interval negate(Interval a)
{
    return (Interval){-a.high, -a.low};
}

static Interval magnitude(Interval a)
{
    return a.low >= 0 ? a : a.high <= 0 ? negate(a) : (Interval){0, fmax(-a.low, a.high)};
}

static Interval add(Interval a, Interval b)
{
    Interval sum = {a.low + b.low, a.high + b.high};
    return isnan(sum.low) || isnan(sum.high) ? INTERVAL_ENTIRE : sum;
}

/* An infinite end is only a limit, so 0 times it is 0. */
static double product(double a, double b)
{
    return a == 0 || b == 0 ? 0 : a * b;
}

static Interval multiply(Interval a, Interval b)
{
    Interval range = interval_of(product(a.low, b.low), product(a.low, b.high));
    return interval_with(interval_with(range, product(a.high, b.low)), product(a.high, b.high));
}

Interval interval_square(Interval a)
{
    Interval size = isnan(a.low) ? a : magnitude(a);
    return (Interval){size.low * size.low, size.high * size.high};
}

/* For an operation that is monotonic in each operand. */
static Interval corners(Op op, Interval a, Interval b)
{
    Interval range = point(op_apply(op, a.low, b.low));
    range = hull(range, point(op_apply(op, a.high, b.high)));
    if (b.low < b.high) {
        range = hull(range, point(op_apply(op, a.low, b.high)));
        range = hull(range, point(op_apply(op, a.high, b.low)));
    }
    return range;
}

static Interval monotonic(Op op, Interval a)
{
    return corners(op, a, point(0));
}

static Interval divide(Interval a, Interval b)
{
    if (!interval_contains(b, 0))
        return corners(OP_DIV, a, b);
    if (b.low == 0 && b.high > 0)
        return multiply(a, (Interval){1 / b.high, INFINITY});
    return multiply(a, INTERVAL_ENTIRE);
}

/* Within half a turn there is one extreme at most, where the slope changes its sign. */
static Interval sinusoid(Op op, Interval a)
{
    if (!(a.high - a.low < M_PI))
        return UNIT;
    WideSineCosine ends = wide_sincos((Wide){a.low, a.high});
    Wide value = op == OP_SIN ? ends.sine : ends.cosine;
    Wide slope = op == OP_SIN ? ends.cosine : -ends.sine;
    Interval range = interval_of(value[0], value[1]);
    return slope[0] * slope[1] < 0 ? interval_with(range, slope[0] > 0 ? 1 : -1) : range;
}

static Interval power(Interval a, Interval b)
{
    if (b.low < b.high || b.low != floor(b.low))
        return a.high < 0 ? EMPTY : corners(OP_POW, clip(a, NOT_NEGATIVE), b);
    if (fmod(b.low, 2) == 0)
        return corners(OP_POW, magnitude(a), b);
    return b.low < 0 && interval_contains(a, 0) ? INTERVAL_ENTIRE : corners(OP_POW, a, b);
}

bool interval_may_tear(Op op, Interval a, Interval b)
{
    switch (op) {
    case OP_TAN: return !(a.high - a.low < M_PI / 2) || tan(a.low) > tan(a.high);
    case OP_DIV: return interval_contains(b, 0);
    case OP_POW: return b.low < 0 && interval_contains(a, 0);
    case OP_ATAN2: return interval_contains(a, 0) && b.low <= 0 && (a.low < a.high || b.high >= 0);
    default: return false;
    }
}

Interval interval_apply(Op op, Interval a, Interval b)
{
    if (op == OP_WHERE && a.high <= 0)
        return point(0);
    if (isnan(a.low) || (op_arity(op) > 1 && isnan(b.low)))
        return op == OP_WHERE && a.low <= 0 ? point(0) : EMPTY;
    switch (op) {
    case OP_NEG: return negate(a);
    case OP_ABS: return magnitude(a);
    case OP_SQRT:
    case OP_LOG: return monotonic(op, clip(a, NOT_NEGATIVE));
    case OP_ASIN:
    case OP_ACOS: return monotonic(op, clip(a, UNIT));
    case OP_SIN:
    case OP_COS: return sinusoid(op, a);
    case OP_TAN: return interval_may_tear(op, a, b) ? INTERVAL_ENTIRE : monotonic(op, a);
    case OP_COSH: return monotonic(op, magnitude(a));
    case OP_SIGN:
    case OP_ATAN:
    case OP_SINH:
    case OP_TANH:
    case OP_ERF:
    case OP_CBRT:
    case OP_FLOOR:
    case OP_EXP: return monotonic(op, a);
    case OP_ADD: return add(a, b);
    case OP_SUB: return add(a, negate(b));
    case OP_MUL: return multiply(a, b);
    case OP_DIV: return divide(a, b);
    case OP_POW: return power(a, b);
    case OP_ATAN2: return interval_may_tear(op, a, b) ? (Interval){-M_PI, M_PI} : corners(op, a, b);
    case OP_MIN:
    case OP_MAX: return (Interval){op_apply(op, a.low, b.low), op_apply(op, a.high, b.high)};
    case OP_WHERE: return a.low > 0 ? b : interval_with(b, 0);
    case OP_NUMBER:
    case OP_VARIABLE:
    case OP_PIVOT:
    case OP_HELD:
    case OP_HELD_FLOOR: break;
    }
    return INTERVAL_ENTIRE;
}

static Interval of(Op op, Interval a)
{
    return interval_apply(op, a, a);
}

/* df/da for f of one operand. */
static Interval derivative(Op op, Interval a, Interval f)
{
    Interval one = point(1);
    switch (op) {
    case OP_NEG: return point(-1);
    case OP_SQRT: return divide(point(0.5), f);
    case OP_ABS: return a.low >= 0 ? one : a.high <= 0 ? point(-1) : UNIT;
    case OP_FLOOR:
    case OP_SIGN: return f.low == f.high ? point(0) : NOT_NEGATIVE;
    case OP_SIN: return of(OP_COS, a);
    case OP_COS: return negate(of(OP_SIN, a));
    case OP_TAN: return add(one, interval_square(f));
    case OP_ASIN:
    case OP_ACOS:
        return divide(point(op == OP_ASIN ? 1 : -1),
                      of(OP_SQRT, add(one, negate(interval_square(a)))));
    case OP_ATAN: return divide(one, add(one, interval_square(a)));
    case OP_SINH: return of(OP_COSH, a);
    case OP_COSH: return of(OP_SINH, a);
    case OP_TANH: return add(one, negate(interval_square(f)));
    case OP_EXP: return f;
    case OP_LOG: return divide(one, a);
    case OP_ERF: return multiply(point(M_2_SQRTPI), of(OP_EXP, negate(interval_square(a))));
    case OP_CBRT: return divide(point(1.0 / 3), interval_square(f));
    default: return INTERVAL_ENTIRE;
    }
}

static Interval power_slope(MovingInterval a, MovingInterval b, Interval f)
{
    Interval by_base = multiply(b.range, power(a.range, add(b.range, point(-1))));
    return add(multiply(by_base, a.slope), multiply(multiply(f, of(OP_LOG, a.range)), b.slope));
}

Interval interval_slope(Op op, MovingInterval a, MovingInterval b, Interval result)
{
    if (isnan(result.low) || interval_may_tear(op, a.range, b.range))
        return INTERVAL_ENTIRE;
    switch (op) {
    case OP_ADD: return add(a.slope, b.slope);
    case OP_SUB: return add(a.slope, negate(b.slope));
    case OP_MUL: return add(multiply(a.slope, b.range), multiply(a.range, b.slope));
    case OP_DIV: return divide(add(a.slope, negate(multiply(result, b.slope))), b.range);
    case OP_POW: return power_slope(a, b, result);
    case OP_ATAN2:
        return divide(add(multiply(a.slope, b.range), negate(multiply(a.range, b.slope))),
                      add(interval_square(a.range), interval_square(b.range)));
    case OP_MIN:
    case OP_MAX:
        if (a.range.high > b.range.low && b.range.high > a.range.low)
            return hull(a.slope, b.slope);
        return (a.range.high <= b.range.low) == (op == OP_MIN) ? a.slope : b.slope;
    case OP_WHERE:
        return a.range.low > 0 ? b.slope : a.range.high <= 0 ? point(0) : INTERVAL_ENTIRE;
    default: return multiply(derivative(op, a.range, result), a.slope);
    }
}
