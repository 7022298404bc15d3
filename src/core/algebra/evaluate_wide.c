#include "core/algebra/graph.h"

#include "core/base/exponential_kernel.h"

#define EACH_PAIR(formula)                                                                         \
    for (size_t k = 0; k < count; k += WIDE_COUNT) {                                               \
        Wide x = wide_load(a + k);                                                                 \
        Wide y __attribute__((unused)) = wide_load(b + k);                                         \
        wide_store(out + k, formula);                                                              \
    }

static inline Wide unless_nan(Wide x, Wide otherwise)
{
    return wide_select(wide_abs(x) >= 0, otherwise, x);
}

void WIDE_NAME(op_apply_many)(Op op, size_t count, const double *a, const double *b, double *out)
{
    switch (op) {
    case OP_EXP: EACH_PAIR(wide_exp(x)) break;
    case OP_LOG: EACH_PAIR(wide_log(x)) break;
    case OP_TANH: EACH_PAIR(wide_tanh(x)) break;
    case OP_POW: EACH_PAIR(wide_pow(x, y)) break;
    case OP_SQRT: EACH_PAIR(wide_sqrt(x)) break;
    case OP_SIGN: EACH_PAIR(wide_sign(x)) break;
    case OP_MIN: EACH_PAIR(unless_nan(x, wide_min(x, y))) break;
    case OP_MAX: EACH_PAIR(unless_nan(x, wide_max(x, y))) break;
    default:
        for (size_t k = 0; k < count; k++)
            out[k] = op_apply(op, a[k], b[k]);
    }
}
