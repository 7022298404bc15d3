#include "support/suite.h"

#include <stdlib.h>

#include "core/algebra/calculus.h"
#include "core/algebra/tape.h"

enum { N = 3, POOL = 40, OUTPUTS = 6 };

typedef struct {
    double settings[N], t, q[N], rates[N];
} State;

/* An expression, and its value worked out beside it with no simplifying. */
typedef struct {
    Expr expr;
    double value;
} Known;

static State random_state(uint64_t *seed)
{
    State state = {.t = random_between(seed, 0.2, 2)};
    for (int i = 0; i < N; i++) {
        state.settings[i] = random_between(seed, 0.5, 2);
        state.q[i] = random_between(seed, -2, 2);
        state.rates[i] = random_between(seed, -2, 2);
    }
    return state;
}

static double evaluate(const Graph *graph, Expr expr, const State *state)
{
    ExprList order = {0};
    double *values = calloc(graph->count, sizeof *values);
    ck_assert(graph_reach(graph, &expr, 1, &order));
    graph_evaluate(graph, &order,
                   &(Variables){{state->settings, &state->t, state->q, state->rates}}, values);
    double value = values[expr];
    free(values);
    free(order.items);
    return value;
}

/* Well inside the operation's domain and away from its kinks, so that differences are accurate. */
static bool is_comfortable(Op op, double a, double b)
{
    switch (op) {
    case OP_SQRT:
    case OP_LOG:
    case OP_POW: return a > 0.3;
    case OP_ABS:
    case OP_SIGN:
    case OP_ATAN2: return fabs(a) > 0.3;
    case OP_ASIN:
    case OP_ACOS:
    case OP_TAN: return fabs(a) < 0.9;
    case OP_DIV: return fabs(b) > 0.3;
    case OP_MIN:
    case OP_MAX: return fabs(a - b) > 0.1;
    default: return true;
    }
}

static void fill_pool(Graph *graph, uint64_t *seed, const State *state, Known *pool)
{
    static const double numbers[] = {2, 3, 0.5, -1, 1.5};
    size_t count = 0;
    pool[count++] = (Known){graph_variable(graph, VARIABLE_TIME, 0), state->t};
    for (size_t i = 0; i < N; i++) {
        pool[count++] = (Known){graph_variable(graph, VARIABLE_SETTING, i), state->settings[i]};
        pool[count++] = (Known){graph_variable(graph, VARIABLE_COORDINATE, i), state->q[i]};
        pool[count++] = (Known){graph_variable(graph, VARIABLE_RATE, i), state->rates[i]};
    }
    for (size_t i = 0; i < COUNT(numbers); i++)
        pool[count++] = (Known){graph_number(graph, numbers[i]), numbers[i]};
    while (count < POOL) {
        bool arithmetic = random_between(seed, 0, 1) < 0.6;
        Op op = (Op)(arithmetic ? random_between(seed, OP_ADD, OP_POW + 1)
                                : random_between(seed, OP_NEG, OP_PIVOT));
        Known a = pool[(size_t)random_between(seed, 0, (double)count)];
        Known b = pool[(size_t)random_between(seed, 0, (double)count)];
        double value = op_apply(op, a.value, b.value);
        if (is_comfortable(op, a.value, b.value) && fabs(value) < 5)
            pool[count++] = (Known){op_arity(op) == 1 ? graph_unary(graph, op, a.expr)
                                                      : graph_binary(graph, op, a.expr, b.expr),
                                    value};
    }
}

START_TEST(simplifying_keeps_values_and_derivatives_match_differences)
{
    uint64_t seed = (uint64_t)_i + 1;
    for (int round = 0; round < 40; round++) {
        Graph graph;
        Known pool[POOL];
        State state = random_state(&seed);
        ck_assert(graph_init(&graph));
        fill_pool(&graph, &seed, &state, pool);
        for (size_t k = POOL - 5; k < POOL; k++) {
            Expr f = pool[k].expr;
            assert_near(evaluate(&graph, f, &state), pool[k].value, 1e-11);

            const double h = 1e-6;
            State ahead = state;
            State behind = state;
            ahead.t += h;
            behind.t -= h;
            for (size_t i = 0; i < N; i++) {
                ahead.q[i] += h * state.rates[i];
                behind.q[i] -= h * state.rates[i];
            }
            Expr slope;
            calculus_total(&graph, &f, 1, &slope);
            double difference =
                (evaluate(&graph, f, &ahead) - evaluate(&graph, f, &behind)) / (2 * h);
            assert_near(evaluate(&graph, slope, &state), difference, 1e-6 * (1 + fabs(difference)));

            size_t i = k % N;
            Expr variable = graph_variable(&graph, k % 2 ? VARIABLE_RATE : VARIABLE_COORDINATE, i);
            ahead = behind = state;
            (k % 2 ? ahead.rates : ahead.q)[i] += h;
            (k % 2 ? behind.rates : behind.q)[i] -= h;
            difference = (evaluate(&graph, f, &ahead) - evaluate(&graph, f, &behind)) / (2 * h);
            calculus_partial(&graph, &f, 1, variable, &slope);
            assert_near(evaluate(&graph, slope, &state), difference, 1e-6 * (1 + fabs(difference)));
            calculus_gradient(&graph, f, &variable, 1, &slope);
            assert_near(evaluate(&graph, slope, &state), difference, 1e-6 * (1 + fabs(difference)));
        }
        graph_destroy(&graph);
    }
}
END_TEST

START_TEST(equal_expressions_are_one_node)
{
    Graph storage;
    Graph *graph = &storage;
    ck_assert(graph_init(graph));
    Expr m = graph_variable(graph, VARIABLE_SETTING, 0);
    Expr x = graph_variable(graph, VARIABLE_COORDINATE, 0);
    Expr y = graph_variable(graph, VARIABLE_COORDINATE, 1);
    Expr two = graph_number(graph, 2);
    ck_assert_uint_eq(graph_add(graph, x, y), graph_add(graph, y, x));
    ck_assert_uint_eq(graph_sub(graph, x, y), graph_neg(graph, graph_sub(graph, y, x)));
    ck_assert_uint_eq(graph_add(graph, x, x), graph_mul(graph, x, two));
    ck_assert_uint_eq(graph_mul(graph, graph_mul(graph, m, x), y),
                      graph_mul(graph, x, graph_mul(graph, y, m)));
    ck_assert_uint_eq(graph_sub(graph, graph_mul(graph, m, x), graph_mul(graph, x, m)), EXPR_ZERO);
    ck_assert_uint_eq(graph_unary(graph, OP_COS, graph_neg(graph, x)),
                      graph_unary(graph, OP_COS, x));
    ck_assert_uint_ne(graph_unary(graph, OP_SQRT, graph_mul(graph, x, x)), x);
    graph_destroy(graph);
}
END_TEST

static const TapeInputs inputs = {{[VARIABLE_COORDINATE] = 1, [VARIABLE_RATE] = 1 + N}, 1 + 2 * N};

static void run_scalar(const Tape *tape, double *slots)
{
    tape_run(tape, slots);
}

START_TEST(every_evaluator_gives_the_same_bits)
{
    const struct {
        size_t lanes;
        void (*run)(const Tape *, double *);
    } evaluators[] = {{1, run_scalar},
                      {TAPE_FEW_LANES, WIDEST_PICK(tape_run_few, ISA_BASELINE)},
                      {TAPE_FEW_LANES, WIDEST_PICK(tape_run_few, ISA_AVX2)},
                      {TAPE_FEW_LANES, WIDEST_PICK(tape_run_few, ISA_BEST)},
                      {TAPE_MANY_LANES, WIDEST_PICK(tape_run_many, ISA_AVX2)},
                      {TAPE_MANY_LANES, WIDEST_PICK(tape_run_many, ISA_BASELINE)},
                      {TAPE_MANY_LANES, WIDEST_PICK(tape_run_many, ISA_BEST)}};
    size_t lanes = evaluators[_i].lanes;
    uint64_t seed = 99;
    for (int round = 0; round < 100; round++) {
        Graph graph;
        Known pool[POOL];
        State states[TAPE_MANY_LANES];
        states[0] = random_state(&seed);
        ck_assert(graph_init(&graph));
        fill_pool(&graph, &seed, &states[0], pool);
        /* Among them a repeat, a constant or an input, and a pivot. */
        Expr outputs[OUTPUTS] = {
            pool[POOL - 1].expr, pool[POOL - 2].expr,
            pool[POOL - 1].expr, pool[round % POOL].expr,
            EXPR_ZERO,           graph_binary(&graph, OP_PIVOT, pool[POOL - 3].expr, pool[2].expr)};
        for (size_t k = 15; k < POOL; k += 2)
            outputs[4] =
                graph_sub(&graph, graph_mul(&graph, pool[k].expr, pool[k - 5].expr), outputs[4]);
        Tape tape;
        ck_assert(tape_compile(&tape, &graph, inputs, outputs, OUTPUTS));
        double *prepared = tape_new_slots(&tape);
        double *slots = array_new(tape.slot_count * lanes, sizeof *slots);
        for (size_t lane = 0; lane < lanes; lane++) {
            const State *state = &states[lane];
            if (lane > 0)
                states[lane] = random_state(&seed);
            tape_prepare(&tape, state->settings, prepared);
            tape_prepare_lane(&tape, prepared, slots, lanes, lane);
            slots[lane] = state->t;
            for (size_t i = 0; i < N; i++) {
                slots[(1 + i) * lanes + lane] = state->q[i];
                slots[(1 + N + i) * lanes + lane] = state->rates[i];
            }
        }
        evaluators[_i].run(&tape, slots);
        evaluators[_i].run(&tape, slots); /* a run must leave the inputs and constants alone */
        for (size_t i = 0; i < OUTPUTS * lanes; i++) {
            double expected = evaluate(&graph, outputs[i / lanes], &states[i % lanes]);
            double actual = slots[tape.first_output * lanes + i];
            ck_assert(actual == expected || (isnan(actual) && isnan(expected)));
        }
        free(slots);
        free(prepared);
        tape_destroy(&tape);
        graph_destroy(&graph);
    }
}
END_TEST

START_TEST(the_tape_hoists_pairs_and_reuses)
{
    Graph graph;
    ck_assert(graph_init(&graph));
    Expr x = graph_variable(&graph, VARIABLE_COORDINATE, 0);
    Expr fixed = graph_unary(&graph, OP_EXP, graph_variable(&graph, VARIABLE_SETTING, 0));
    Expr f = x;
    for (int i = 0; i < 100; i++)
        f = graph_add(&graph, graph_mul(&graph, fixed, graph_unary(&graph, OP_SIN, f)),
                      graph_unary(&graph, OP_COS, f));
    Tape tape;
    ck_assert(tape_compile(&tape, &graph, inputs, &f, 1));
    ck_assert_uint_eq(tape.code.count,
                      200); /* a sine with its cosine, and a product with its sum */
    ck_assert_uint_le(tape.slot_count, inputs.count + 4);
    tape_destroy(&tape);
    graph_destroy(&graph);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, simplifying_keeps_values_and_derivatives_match_differences, 0, 10);
    tcase_add_test(tests, equal_expressions_are_one_node);
    tcase_add_loop_test(tests, every_evaluator_gives_the_same_bits, 0, 5);
    tcase_add_test(tests, the_tape_hoists_pairs_and_reuses);
}
