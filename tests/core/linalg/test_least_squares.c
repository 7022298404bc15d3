/* Levenberg-Marquardt against closed forms. */
#include "core/linalg/least_squares.h"
#include "support/suite.h"

enum { POINTS = 20 };

typedef double Residual(const double *point, size_t i);

static double found[3];
static Estimate estimates[3];

static LeastSquaresState minimize(Residual *residual, size_t unknowns, size_t count,
                                  const double *start, bool (*allows)(void *, const double *))
{
    double sizes[3] = {0}, steps[3] = {0};
    for (size_t j = 0; j < unknowns; j++)
        sizes[j] = fabs(start[j]);
    ResidualFunction function = {unknowns, count, 10, 1e-12, sizes, steps, allows, NULL};
    LeastSquares *search = least_squares_new(function, start, false);
    LeastSquaresState state = LEAST_SQUARES_RUNNING;
    while (state == LEAST_SQUARES_RUNNING) {
        for (size_t i = 0; i < count; i++)
            least_squares_room(search)[i] = residual(least_squares_trial(search), i);
        state = least_squares_tell(search, !allows || allows(NULL, least_squares_trial(search)));
    }
    for (size_t j = 0; j < unknowns; j++)
        found[j] = least_squares_point(search)[j];
    if (state == LEAST_SQUARES_CONVERGED)
        least_squares_estimate(search, estimates);
    least_squares_free(search);
    return state;
}

static double height(size_t i)
{
    uint64_t seed = 1000003 * (i + 1);
    random_between(&seed, 0, 1);
    return 3 - 0.5 * (double)i + random_between(&seed, -0.2, 0.2);
}

static double line(const double *point, size_t i)
{
    return point[0] + point[1] * (double)i - height(i);
}

/* The textbook's regression line, and the errors of its intercept and slope. */
static void regress(double values[2], double errors[2])
{
    double mean_x = (POINTS - 1) / 2.0, mean_y = 0, xx = 0, xy = 0, squares = 0;
    for (size_t i = 0; i < POINTS; i++) {
        mean_y += height(i) / POINTS;
        xx += pow((double)i - mean_x, 2);
        xy += ((double)i - mean_x) * height(i);
    }
    values[1] = xy / xx;
    values[0] = mean_y - values[1] * mean_x;
    for (size_t i = 0; i < POINTS; i++)
        squares += pow(line(values, i), 2);
    errors[0] = sqrt(squares / (POINTS - 2) * (1.0 / POINTS + mean_x * mean_x / xx));
    errors[1] = sqrt(squares / (POINTS - 2) / xx);
}

START_TEST(a_line_has_the_textbook_errors)
{
    double values[2], errors[2];
    regress(values, errors);
    ck_assert_int_eq(minimize(line, 2, POINTS, (double[]){0, 0}, NULL), LEAST_SQUARES_CONVERGED);
    for (size_t j = 0; j < 2; j++) {
        assert_near(found[j], values[j], 0.01 * errors[j]);
        assert_near(estimates[j].error, errors[j], 1e-4 * errors[j]);
    }
}
END_TEST

static double rosenbrock(const double *point, size_t i)
{
    return i == 0 ? 10 * (point[1] - point[0] * point[0]) : i == 1 ? 1 - point[0] : 0;
}

START_TEST(it_follows_a_curved_valley)
{
    ck_assert_int_eq(minimize(rosenbrock, 2, 3, (double[]){-1.2, 1}, NULL),
                     LEAST_SQUARES_CONVERGED);
    assert_near(found[0], 1, 1e-9);
    assert_near(found[1], 1, 1e-9);
}
END_TEST

static double decay(const double *point, size_t i)
{
    return 1e9 * point[0] * exp(-1e-7 * point[1] * (double)i) - 4 * exp(-0.3 * (double)i);
}

START_TEST(the_unknowns_may_have_any_scale)
{
    ck_assert_int_eq(minimize(decay, 2, POINTS, (double[]){0, 0}, NULL), LEAST_SQUARES_CONVERGED);
    assert_near(found[0], 4e-9, 1e-17);
    assert_near(found[1], 3e6, 0.01);
}
END_TEST

static double line_by_ratio(const double *point, size_t i)
{
    return line((double[]){point[0], point[1] / point[2]}, i);
}

START_TEST(a_ratio_is_not_taken_apart)
{
    double values[2], errors[2];
    regress(values, errors);
    ck_assert_int_eq(minimize(line_by_ratio, 3, POINTS, (double[]){1, -2, 3}, NULL),
                     LEAST_SQUARES_CONVERGED);
    assert_near(estimates[0].error, errors[0], 1e-4 * errors[0]);
    ck_assert(isnan(estimates[1].error) && isnan(estimates[2].error));
    ck_assert_uint_eq(estimates[2].group, 1);
    assert_near(estimates[1].valley / estimates[2].valley, values[1], 1e-3);
}
END_TEST

START_TEST(an_idle_unknown_stays_and_has_no_error)
{
    ck_assert_int_eq(minimize(line, 3, POINTS, (double[]){0, 0, 7}, NULL), LEAST_SQUARES_CONVERGED);
    ck_assert_double_eq(found[2], 7);
    ck_assert(isnan(estimates[2].error) && estimates[2].group == 2 && estimates[1].error > 0);
}
END_TEST

static bool never_falls(void *context, const double *point)
{
    (void)context;
    return point[1] >= 0;
}

START_TEST(a_limit_holds_one_unknown_and_frees_the_rest)
{
    double mean = 0;
    for (size_t i = 0; i < POINTS; i++)
        mean += height(i) / POINTS;
    ck_assert_int_eq(minimize(line, 2, POINTS, (double[]){0, 1}, never_falls),
                     LEAST_SQUARES_CONVERGED);
    ck_assert_double_eq(found[1], 0);
    ck_assert(estimates[1].at_limit && !estimates[0].at_limit);
    assert_near(found[0], mean, 0.01);
}
END_TEST

static double cliff(const double *point, size_t i)
{
    (void)i;
    return point[0] >= 1 ? point[0] : 9;
}

START_TEST(the_foot_of_a_cliff_is_no_minimum)
{
    ck_assert_int_ne(minimize(cliff, 1, POINTS, (double[]){2}, NULL), LEAST_SQUARES_CONVERGED);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_line_has_the_textbook_errors);
    tcase_add_test(tests, it_follows_a_curved_valley);
    tcase_add_test(tests, the_unknowns_may_have_any_scale);
    tcase_add_test(tests, a_ratio_is_not_taken_apart);
    tcase_add_test(tests, an_idle_unknown_stays_and_has_no_error);
    tcase_add_test(tests, a_limit_holds_one_unknown_and_frees_the_rest);
    tcase_add_test(tests, the_foot_of_a_cliff_is_no_minimum);
}
