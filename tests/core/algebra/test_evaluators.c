/* Our own elementary functions, and the evaluators that work on vectors or on slopes. */
#include "support/suite.h"

#include <float.h>
#include <stdlib.h>

#include "core/algebra/interval_tape.h"
#include "core/algebra/tape.h"

enum { LANES = TAPE_MANY_LANES };

static const double special[] = {
    0,     -0.0, 1,    -1,   2,      -2,      0.5,     -0.5,   3,     -3,       1.5,       17, -17,
    709.7, 710,  -740, -746, 1e-310, DBL_MIN, DBL_MAX, 1e-200, 1e200, INFINITY, -INFINITY, NAN};

static long double exact(Op op, long double a, long double b)
{
    return op == OP_EXP ? expl(a) : op == OP_LOG ? logl(a) : op == OP_TANH ? tanhl(a) : powl(a, b);
}

static bool is_same(double a, double b)
{
    return isnan(a) ? isnan(b) : a == b && !signbit(a) == !signbit(b);
}

static void check_lanes(Op op, const double *a, const double *b, double ulps)
{
    double out[ISA_COUNT][LANES];
    for (Isa isa = 0; isa < ISA_COUNT; isa++)
        WIDEST_PICK(op_apply_many, isa)(op, LANES, a, b, out[isa]);
    for (size_t k = 0; k < LANES; k++) {
        double own = op_apply(op, a[k], b[k]);
        for (Isa isa = 0; isa < ISA_COUNT; isa++)
            if (!is_same(own, out[isa][k]))
                ck_abort_msg("the evaluators differ at %a, %a", a[k], b[k]);
        if (ulps == 0)
            continue;
        long double truth = exact(op, a[k], b[k]);
        double size = fabs((double)truth);
        bool is_near = size > 0 && fabsl(own - truth) <= ulps * (nextafter(size, INFINITY) - size);
        if (!is_same(own, (double)truth) && !is_near)
            ck_abort_msg("at %.17g, %.17g it is %.17g, not %.17Lg", a[k], b[k], own, truth);
    }
}

static const struct {
    Op op;
    double ulps; /* 0 if it is exact by its definition */
} functions[] = {{OP_EXP, 1}, {OP_LOG, 1}, {OP_TANH, 2.5}, {OP_POW, 4},
                 {OP_MIN, 0}, {OP_MAX, 0}, {OP_SIGN, 0}};

START_TEST(elementary_functions_are_right_and_the_same_everywhere)
{
    Op op = functions[_i].op;
    uint64_t seed = 3;
    double a[LANES];
    double b[LANES];
    for (size_t round = 0; round < 5000; round++) {
        for (size_t k = 0; k < LANES; k++) {
            double size = k % 2 ? random_between(&seed, 0, 4) : exp(random_between(&seed, -40, 7));
            a[k] = round < COUNT(special) ? special[round] : k % 3 ? size : -size;
            b[k] = random_between(&seed, -20, 20);
            b[k] = round < COUNT(special) ? special[k % COUNT(special)]
                   : k % 5                ? b[k]
                   : round % 2            ? floor(b[k]) / 2
                                          : 1.5;
        }
        check_lanes(op, a, b, functions[_i].ulps);
    }
}
END_TEST

START_TEST(a_power_that_is_a_double_is_exact)
{
    for (int base = -30; base <= 30; base++) {
        double power = 1;
        for (int exponent = 0; fabs(power) < 0x1p53 && exponent < 60; exponent++) {
            ck_assert_double_eq(op_apply(OP_POW, base, exponent), power);
            if (base > 0)
                ck_assert_double_eq(op_apply(OP_POW, base * base, exponent / 2.0), power);
            power *= base;
        }
    }
}
END_TEST

/* The last operation that a model can call for, in the order of Op. */
#define LAST_OP OP_WHERE

static Expr apply_to_inputs(Graph *graph, Op op)
{
    Expr x = graph_variable(graph, VARIABLE_COORDINATE, 0);
    Expr y = graph_variable(graph, VARIABLE_COORDINATE, 1);
    return graph_intern(
        graph,
        (Node){.op = (uint8_t)op, .uses = USES_COORDINATE, .a = x, .b = op_arity(op) > 1 ? y : 0});
}

START_TEST(bounds_on_lanes_hold_those_of_one_state)
{
    Graph graph;
    IntervalTape tape;
    ck_assert(graph_init(&graph));
    Expr root = apply_to_inputs(&graph, (Op)_i);
    ck_assert(interval_tape_compile(&tape, &graph, &root, 1, 0));
    double(*ranges)[2][LANES] = array_new(tape.nodes.count, sizeof *ranges);
    Node node = tape.nodes.items[tape.roots.items[0]];
    uint64_t seed = 7;
    size_t known = 0;
    for (int round = 0; round < 200; round++) {
        for (size_t i = 0; i < tape.whole.inputs.count * LANES; i++) {
            double(*input)[LANES] = ranges[tape.whole.inputs.items[i / LANES]];
            input[0][i % LANES] = random_between(&seed, -2, 4);
            input[1][i % LANES] =
                input[0][i % LANES] +
                (round % 3 == 0 && i >= LANES ? 0 : exp(random_between(&seed, -5, 2)));
        }
        WIDEST_PICK(interval_tape_bound_many, (Isa)(round % ISA_COUNT))(&tape, **ranges);
        for (size_t k = 0; k < LANES; k++) {
            Expr b = op_arity(node.op) > 1 ? node.b : node.a;
            Interval one =
                interval_apply(node.op, (Interval){ranges[node.a][0][k], ranges[node.a][1][k]},
                               (Interval){ranges[b][0][k], ranges[b][1][k]});
            Interval many = {ranges[tape.roots.items[0]][0][k], ranges[tape.roots.items[0]][1][k]};
            if (many.low > one.low || many.high < one.high)
                ck_abort_msg("[%g, %g] is within [%g, %g]", many.low, many.high, one.low, one.high);
            known += many.low == one.low && many.high == one.high;
        }
    }
    ck_assert_uint_gt(known, (size_t)50 * LANES);
    free(ranges);
    interval_tape_destroy(&tape);
    graph_destroy(&graph);
}
END_TEST

/* Its sums and products come in every form that a tape has. */
static Expr tangle(Graph *graph, Op op, uint64_t *seed)
{
    Expr parts[16] = {graph_variable(graph, VARIABLE_COORDINATE, 0),
                      graph_variable(graph, VARIABLE_COORDINATE, 1), apply_to_inputs(graph, op)};
    for (size_t i = 3; i < COUNT(parts); i++) {
        Expr other = parts[(size_t)random_between(seed, 0, (double)i)];
        if (random_between(seed, 0, 1) < 0.5)
            other = graph_mul(graph, other, parts[i % 3]);
        Op join = (Op[]){OP_ADD, OP_SUB, OP_MUL}[(int)random_between(seed, 0, 3)];
        parts[i] = i % 2 ? graph_binary(graph, join, parts[i - 1], other)
                         : graph_binary(graph, join, other, parts[i - 1]);
    }
    return parts[COUNT(parts) - 1];
}

START_TEST(a_tapes_tangent_is_its_slope)
{
    const double step = 1e-6;
    uint64_t seed = (uint64_t)_i;
    for (int round = 0; round < 20 && _i != OP_PIVOT; round++) {
        Graph graph;
        Tape tape;
        ck_assert(graph_init(&graph));
        Expr root = tangle(&graph, (Op)_i, &seed);
        ck_assert(tape_compile(&tape, &graph, (TapeInputs){.count = 2}, &root, 1));
        double *slots = tape_new_slots(&tape);
        double *slopes = tape_new_slots(&tape);
        double values[3];
        tape_prepare(&tape, NULL, slots);
        slopes[0] = 0.7;
        slopes[1] = -0.4;
        for (int i = 0; i < 3; i++) {
            slots[0] = 0.3 + (i - 1) * step * slopes[0];
            slots[1] = 0.8 + (i - 1) * step * slopes[1];
            values[i] = *tape_run(&tape, slots);
        }
        double slope = (values[2] - values[0]) / (2 * step);
        assert_near(*tape_run_tangent(&tape, slots, slopes), slope,
                    1e-4 * (fabs(slope) + fabs(values[1]) + 1));
        free(slots);
        free(slopes);
        tape_destroy(&tape);
        graph_destroy(&graph);
    }
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, elementary_functions_are_right_and_the_same_everywhere, 0,
                        COUNT(functions));
    tcase_add_test(tests, a_power_that_is_a_double_is_exact);
    tcase_add_loop_test(tests, bounds_on_lanes_hold_those_of_one_state, OP_NEG, LAST_OP + 1);
    tcase_add_loop_test(tests, a_tapes_tangent_is_its_slope, OP_NEG, LAST_OP + 1);
}
