/* What each operation means. Every other evaluator must agree with this one to the bit. */
#include <math.h>

#include "core/algebra/graph.h"
#include "core/base/exponential_kernel.h"
#include "core/base/trig.h"
#include "core/linalg/cholesky.h"

double op_apply(Op op, double a, double b)
{
    switch (op) {
    case OP_NUMBER:
    case OP_VARIABLE: break;
    case OP_NEG: return -a;
    case OP_SQRT: return sqrt(a);
    case OP_ABS: return fabs(a);
    case OP_SIGN: return a > 0 ? 1 : a < 0 ? -1 : a;
    case OP_SIN: return trig_sincos(a).sine;
    case OP_COS: return trig_sincos(a).cosine;
    case OP_TAN: return tan(a);
    case OP_ASIN: return asin(a);
    case OP_ACOS: return acos(a);
    case OP_ATAN: return atan(a);
    case OP_SINH: return sinh(a);
    case OP_COSH: return cosh(a);
    case OP_TANH: return wide_tanh(wide_all(a))[0];
    case OP_EXP: return wide_exp(wide_all(a))[0];
    case OP_LOG: return wide_log(wide_all(a))[0];
    case OP_ERF: return erf(a);
    case OP_CBRT: return cbrt(a);
    case OP_FLOOR: return floor(a);
    case OP_ADD: return a + b;
    case OP_SUB: return a - b;
    case OP_MUL: return a * b;
    case OP_DIV: return a / b;
    case OP_POW: return wide_pow(wide_all(a), wide_all(b))[0];
    case OP_ATAN2: return atan2(a, b);
    case OP_MIN: return a < b || isnan(a) ? a : b;
    case OP_MAX: return a > b || isnan(a) ? a : b;
    case OP_PIVOT: return cholesky_pivot_is_sound(a, b) ? 1 / a : NAN;
    case OP_WHERE: return a > 0 ? b : a <= 0 ? 0 : a;
    case OP_HELD: return isunordered(a, b) ? op_apply(OP_SIGN, b, 0) : a;
    case OP_HELD_FLOOR: return isunordered(a, b) ? floor(b) : a;
    }
    return a;
}

double node_evaluate(Node node, const Variables *variables, const double *values)
{
    if (node.op == OP_NUMBER)
        return node.number;
    if (node.op == OP_VARIABLE)
        return variables->of[node.kind][node.index];
    return op_apply(node.op, values[node.a], op_arity(node.op) > 1 ? values[node.b] : 0);
}

void graph_evaluate(const Graph *graph, const ExprList *order, const Variables *variables,
                    double *values)
{
    for (size_t i = 0; i < order->count; i++)
        values[order->items[i]] = node_evaluate(graph->nodes[order->items[i]], variables, values);
}
