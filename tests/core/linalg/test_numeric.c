#include "support/suite.h"

#include "core/base/trig.h"
#include "core/linalg/cholesky.h"
#include "core/linalg/lu.h"
#include "core/ode/roots.h"

enum { LARGEST = 40 };

/* B B^T, where B has `rank` columns. */
static void random_gram(uint64_t *seed, size_t n, size_t rank, double *matrix)
{
    double b[LARGEST][2 * LARGEST] = {{0}};
    for (size_t i = 0; i < n; i++)
        for (size_t k = 0; k < rank; k++)
            b[i][k] = random_between(seed, -1, 1);
    for (size_t i = 0; i < n * n; i++) {
        matrix[i] = 0;
        for (size_t k = 0; k < rank; k++)
            matrix[i] += b[i / n][k] * b[i % n][k];
    }
}

START_TEST(cholesky_solves_random_systems_at_every_width)
{
    size_t n = (size_t)_i;
    uint64_t seed = n;
    double matrix[LARGEST * LARGEST] = {0};
    double twin[LARGEST * LARGEST];
    double x[LARGEST];
    double b[LARGEST] = {0};
    random_gram(&seed, n, 2 * n, matrix);
    for (size_t j = 0; j < n; j++) {
        x[j] = random_between(&seed, -1, 1);
        for (size_t i = 0; i < n; i++)
            b[i] += matrix[i * n + j] * x[j];
    }
    for (size_t i = 0; i < n * n; i++)
        twin[i] = matrix[i] = i % n > i / n ? NAN : matrix[i]; /* only the lower triangle counts */
    ck_assert_uint_eq(cholesky_factor(n, matrix), NOT_FOUND);
    ck_assert_uint_eq(WIDE_PICK(cholesky_factor, ISA_BASELINE)(n, twin), NOT_FOUND);
    ck_assert_mem_eq(matrix, twin, n * n * sizeof(double));
    cholesky_solve(n, matrix, b);
    for (size_t i = 0; i < n; i++)
        assert_near(b[i], x[i], 1e-11);
}
END_TEST

START_TEST(cholesky_names_the_row_that_fails)
{
    double repeated[] = {2, 0, 0, 1, 3, 0, 2, 1, 2};
    double negative[] = {1, 0, 0, -1};
    double unknown[] = {NAN};
    ck_assert_uint_eq(cholesky_factor(3, repeated), 2);
    ck_assert_uint_eq(cholesky_factor(2, negative), 1);
    ck_assert_uint_eq(cholesky_factor(1, unknown), 0);
}
END_TEST

static void assert_within_two_ulp(double x, double actual, double expected)
{
    double ulp = nextafter(fabs(expected), INFINITY) - fabs(expected);
    if (!(fabs(actual - expected) <= 2 * ulp))
        ck_abort_msg("at %a: %a is not %a", x, actual, expected);
}

static void check_angles(const double *angles, size_t count)
{
    double sines[2][7];
    double cosines[2][7];
    WIDE_PICK(trig_sincos_array, ISA_BEST)(count, angles, sines[0], cosines[0]);
    WIDE_PICK(trig_sincos_array, ISA_BASELINE)(count, angles, sines[1], cosines[1]);
    for (size_t i = 0; i < count; i++) {
        SineCosine own = trig_sincos(angles[i]);
        assert_within_two_ulp(angles[i], own.sine, sin(angles[i]));
        assert_within_two_ulp(angles[i], own.cosine, cos(angles[i]));
        for (int isa = 0; isa < 2; isa++)
            if (sines[isa][i] != own.sine || cosines[isa][i] != own.cosine)
                ck_abort_msg("the evaluators differ at %a", angles[i]);
    }
}

START_TEST(sine_and_cosine_are_within_two_ulp)
{
    uint64_t seed = 5;
    for (int round = 0; round < 100000; round++) {
        double quarter_turns = round * M_PI_2; /* where the reduction cancels most */
        double angles[7] = {quarter_turns,
                            nextafter(quarter_turns, 0),
                            random_between(&seed, -1, 1),
                            random_between(&seed, -10, 10),
                            random_between(&seed, -2e5, 2e5),
                            exp(random_between(&seed, -700, 700)),
                            -exp(random_between(&seed, -20, 40))};
        check_angles(angles, 7);
    }
    ck_assert(isnan(trig_sincos(INFINITY).sine) && isnan(trig_sincos(NAN).cosine));
}
END_TEST

static double bump(void *height, double t)
{
    return *(double *)height - (t - 1.4) * (t - 1.4);
}

START_TEST(a_root_is_bracketed_to_rounding)
{
    double height = 1e-6;
    RootBracket bracket = {{0, bump(&height, 0)}, {1.4, height}};
    bracket = root_refine((RootFunction){bump, &height}, bracket, 0);
    assert_near(bracket.after.at, 1.399, 1e-15);
    ck_assert(bracket.before.value <= 0 && bracket.after.value > 0);
    ck_assert(bracket.after.at - bracket.before.at < 1e-15);
}
END_TEST

START_TEST(lu_solves_what_needs_pivoting_and_refuses_what_is_singular)
{
    double matrix[] = {0, 2, 1, 1e-20, 1, 3, 4, -1, 2}, x[] = {7, 11, 8};
    size_t swaps[3];
    ck_assert(lu_factor(3, matrix, swaps));
    lu_solve(3, matrix, swaps, x);
    for (int i = 0; i < 3; i++)
        assert_near(x[i], i + 1, 1e-15);
    ck_assert(!lu_factor(2, (double[]){1, 2, 2, 4}, swaps));
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, lu_solves_what_needs_pivoting_and_refuses_what_is_singular);
    tcase_add_loop_test(tests, cholesky_solves_random_systems_at_every_width, 1, LARGEST + 1);
    tcase_add_test(tests, cholesky_names_the_row_that_fails);
    tcase_add_test(tests, sine_and_cosine_are_within_two_ulp);
    tcase_add_test(tests, a_root_is_bracketed_to_rounding);
}
