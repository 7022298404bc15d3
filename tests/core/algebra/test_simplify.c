#include <stdlib.h>

#include "core/algebra/calculus.h"
#include "core/algebra/textbook/convert.h"
#include "core/algebra/textbook/fraction.h"
#include "core/algebra/textbook/simplify.h"
#include "support/suite.h"

enum { EFFORT = 200000, VARIABLES = 3 };

static Graph graph;
static double settings[VARIABLES], coordinates[VARIABLES], rates[VARIABLES];

static void begin(void)
{
    ck_assert(graph_init(&graph));
}

static void end(void)
{
    graph_destroy(&graph);
}

static double value_of(Expr expr)
{
    ExprList order = {0};
    double *values = array_new(graph.count, sizeof *values);
    ck_assert(graph_reach(&graph, &expr, 1, &order));
    Variables variables = {{[VARIABLE_SETTING] = settings,
                            [VARIABLE_COORDINATE] = coordinates,
                            [VARIABLE_RATE] = rates}};
    graph_evaluate(&graph, &order, &variables, values);
    double value = values[expr];
    free(values);
    free(order.items);
    return value;
}

/* How many operations change with the motion: those of one kind, or all if that is OP_NUMBER. */
static size_t count_moving(const Expr *exprs, size_t count, Op op)
{
    ExprList order = {0};
    ck_assert(graph_reach(&graph, exprs, count, &order));
    size_t found = 0;
    for (size_t i = 0; i < order.count; i++) {
        const Node *node = &graph.nodes[order.items[i]];
        found += (node->uses & USES_MOTION) && node->op > OP_NEG && (!op || node->op == op);
    }
    free(order.items);
    return found;
}

static Expr setting(size_t i)
{
    return graph_variable(&graph, VARIABLE_SETTING, i);
}

static Expr coordinate(size_t i)
{
    return graph_variable(&graph, VARIABLE_COORDINATE, i);
}

static Expr square(Expr x)
{
    return graph_mul(&graph, x, x);
}

/* A length times the sine or the cosine of a coordinate. */
static Expr arm(size_t length, Op op, size_t angle)
{
    return graph_mul(&graph, setting(length), graph_unary(&graph, op, coordinate(angle)));
}

static size_t random_below(uint64_t *seed, size_t count)
{
    return (size_t)random_between(seed, 0, (double)count);
}

/* Mostly sums and products of sines and cosines, as a Lagrangian is. */
static Expr random_expr(uint64_t *seed, int depth)
{
    static const VariableKind kinds[] = {VARIABLE_SETTING, VARIABLE_COORDINATE, VARIABLE_RATE};
    size_t pick = random_below(seed, depth ? 16 : 8), index = random_below(seed, VARIABLES);
    if (depth == 0 && pick < 3)
        return graph_variable(&graph, kinds[pick], index);
    if (depth == 0 && pick == 3)
        return graph_number(&graph, (double)(1 + index) / 3);
    if (depth == 0)
        return graph_unary(&graph, pick % 2 ? OP_SIN : OP_COS, coordinate(index));
    Expr a = random_expr(seed, depth - 1);
    Expr b = random_expr(seed, pick % 2 ? depth - 1 : depth / 2);
    Expr positive = graph_add(&graph, EXPR_ONE, square(b));
    switch (pick) {
    case 0: return graph_unary(&graph, index ? OP_SIN : OP_COS, a);
    case 1: return graph_div(&graph, a, positive);
    case 2: return graph_mul(&graph, a, graph_unary(&graph, OP_SQRT, positive));
    case 3: return graph_unary(&graph, index ? OP_ABS : OP_TANH, a);
    case 4: return graph_add(&graph, square(a), square(b));
    default: return graph_binary(&graph, pick < 10 ? OP_MUL : pick < 13 ? OP_ADD : OP_SUB, a, b);
    }
}

static Expr as_a_reader_sees(Expr expr, size_t effort)
{
    Algebra algebra;
    const Poly *poly;
    ck_assert(algebra_init(&algebra, &graph, FOR_READING, effort));
    ck_assert(convert_from_graph(&algebra, &expr, 1, &poly));
    ck_assert(convert_to_graph(&algebra, &poly, 1, &expr));
    algebra_destroy(&algebra);
    return expr;
}

START_TEST(random_expressions_keep_their_values)
{
    uint64_t seed = 5;
    int simplified = 0;
    for (int trial = 0; trial < 1500; trial++) {
        Expr original = random_expr(&seed, 4), quick;
        if (trial % 2)
            calculus_partial(&graph, &original, 1, coordinate(0), &original);
        quick = original;
        simplified += simplify_exprs(&graph, &quick, 1, EFFORT);
        Expr readable = as_a_reader_sees(original, trial % 5 ? EFFORT : (size_t)trial / 5);
        for (size_t i = 0; i < VARIABLES; i++) {
            settings[i] = random_between(&seed, -1, 1);
            coordinates[i] = random_between(&seed, -1.5, 1.5);
            rates[i] = random_between(&seed, -1, 1);
        }
        double expected = value_of(original);
        assert_near(value_of(quick), expected, 1e-10 * (1 + fabs(expected)));
        assert_near(value_of(readable), expected, 1e-10 * (1 + fabs(expected)));
        end();
        begin();
    }
    ck_assert_int_gt(simplified, 1300);
}
END_TEST

/* The second derivatives of |r2'|^2 / 2 by the rates. */
START_TEST(a_double_pendulum_needs_two_angles_and_no_squares)
{
    Expr position[2], velocity[2], mass[3];
    for (size_t i = 0; i < 2; i++)
        position[i] =
            graph_add(&graph, arm(0, i ? OP_COS : OP_SIN, 0), arm(1, i ? OP_COS : OP_SIN, 1));
    calculus_total(&graph, position, 2, velocity);
    Expr twice = graph_add(&graph, square(velocity[0]), square(velocity[1]));
    for (size_t i = 0; i < 3; i++) {
        calculus_partial(&graph, &twice, 1, graph_variable(&graph, VARIABLE_RATE, i > 0), &mass[i]);
        calculus_partial(&graph, &mass[i], 1, graph_variable(&graph, VARIABLE_RATE, i > 1),
                         &mass[i]);
    }
    Expr alone[] = {mass[0], mass[1], mass[2]};
    ck_assert(simplify_exprs(&graph, alone, 3, EFFORT));
    ck_assert(!graph_uses(&graph, alone[0], USES_MOTION));
    ck_assert(!graph_uses(&graph, alone[2], USES_MOTION));
    ck_assert_uint_eq(count_moving(alone, 3, OP_NUMBER), 3); /* c cos(a - b) */

    /* Where gravity needs both angles anyway, the cosine of their difference comes from them. */
    Expr with_gravity[] = {mass[1], arm(0, OP_SIN, 0), arm(1, OP_SIN, 1)};
    ck_assert(simplify_exprs(&graph, with_gravity, 3, EFFORT));
    ck_assert_uint_eq(count_moving(with_gravity, 3, OP_SIN), 2);
    ck_assert_uint_eq(count_moving(with_gravity, 3, OP_COS), 2);
}
END_TEST

START_TEST(small_differences_keep_their_accuracy)
{
    Expr across = graph_sub(&graph, arm(0, OP_SIN, 1), arm(0, OP_SIN, 2));
    Expr down = graph_sub(&graph, arm(0, OP_COS, 1), arm(0, OP_COS, 2));
    Expr gap = graph_add(&graph, square(across), square(down));
    Expr far = graph_sub(&graph, coordinate(0), graph_number(&graph, 1e8));
    const Expr originals[] = {square(far),
                              square(graph_add(&graph, far, arm(1, OP_SIN, 1))),
                              square(graph_sub(&graph, coordinate(0), setting(0))),
                              square(graph_sub(&graph, setting(1), arm(1, OP_COS, 1))),
                              gap,
                              graph_div(&graph, across, graph_unary(&graph, OP_SQRT, gap))};
    settings[0] = 1e8;
    settings[1] = 1;
    coordinates[0] = 1e8 + 0.25;
    coordinates[1] = 1e-4;
    coordinates[2] = 1e-4 + 1e-9;
    for (size_t i = 0; i < COUNT(originals); i++) {
        Expr simplified = originals[i];
        ck_assert(simplify_exprs(&graph, &simplified, 1, EFFORT));
        assert_near(value_of(simplified) / value_of(originals[i]), 1, 1e-7);
    }
}
END_TEST

START_TEST(high_powers_of_a_ratio_are_not_taken_apart)
{
    Expr ratio = graph_div(&graph, coordinate(1), coordinate(0));
    Expr power = graph_binary(&graph, OP_POW, ratio, graph_number(&graph, 32));
    coordinates[0] = coordinates[1] = 1e-15;
    simplify_exprs(&graph, &power, 1, EFFORT);
    assert_near(value_of(power), 1, 1e-14);
}
END_TEST

START_TEST(too_little_effort_leaves_the_expressions_alone)
{
    Expr original = graph_add(&graph, square(arm(0, OP_SIN, 0)), square(arm(0, OP_COS, 0)));
    Expr expr = original;
    ck_assert(!simplify_exprs(&graph, &expr, 1, 5));
    ck_assert_uint_eq(expr, original);
    ck_assert(simplify_exprs(&graph, &expr, 1, 500));
    ck_assert_uint_eq(expr, square(setting(0)));
}
END_TEST

/* Multiplied out, the number of terms would double at each level. */
START_TEST(deep_nesting_neither_overflows_nor_explodes)
{
    Expr expr = coordinate(0);
    for (int i = 0; i < 30000; i++)
        expr = graph_add(&graph, graph_mul(&graph, square(expr), arm(0, OP_SIN, 1)),
                         graph_mul(&graph, expr, arm(1, OP_COS, 2)));
    settings[0] = -1;
    settings[1] = 2;
    coordinates[0] = coordinates[1] = coordinates[2] = 0.5;
    double expected = value_of(expr);
    assert_near(value_of(as_a_reader_sees(expr, EFFORT)), expected, 1e-12);
    simplify_exprs(&graph, &expr, 1, EFFORT);
    assert_near(value_of(expr), expected, 1e-12);
}
END_TEST

static const struct {
    double number;
    Fraction fraction;
} fractions[] = {{0.5, {1, 2, SURD_NONE}},
                 {0.4 + 1, {7, 5, SURD_NONE}},
                 {0.1 * 23, {2.3, 1, SURD_NONE}},
                 {9.81 / 2, {4.905, 1, SURD_NONE}},
                 {13.0 / 24, {13, 24, SURD_NONE}},
                 {M_PI / 6, {1, 6, SURD_PI}},
                 {4 * M_PI * M_PI, {4, 1, SURD_PI_SQUARED}},
                 {M_SQRT1_2, {1, 2, SURD_ROOT_2}},
                 {M_E, {M_E, 1, SURD_NONE}},
                 {6.674e-11, {6.674e-11, 1, SURD_NONE}}};

START_TEST(coefficients_are_recognised)
{
    Fraction found = fraction_of(fractions[_i].number, SURD_COUNT - 1);
    ck_assert_double_eq(found.numerator, fractions[_i].fraction.numerator);
    ck_assert_double_eq(found.denominator, fractions[_i].fraction.denominator);
    ck_assert_int_eq(found.surd, fractions[_i].fraction.surd);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, begin, end);
    tcase_add_test(tests, random_expressions_keep_their_values);
    tcase_add_test(tests, a_double_pendulum_needs_two_angles_and_no_squares);
    tcase_add_test(tests, small_differences_keep_their_accuracy);
    tcase_add_test(tests, high_powers_of_a_ratio_are_not_taken_apart);
    tcase_add_test(tests, too_little_effort_leaves_the_expressions_alone);
    tcase_add_test(tests, deep_nesting_neither_overflows_nor_explodes);
    ADD_TABLE_TEST(tests, coefficients_are_recognised, fractions);
}
