/* On made-up data with known noise, the truth lies within the errors as often as it should. */
#include <string.h>

#include "core/models.h"
#include "core/study/fit.h"

enum { ROWS = 80, TRIALS = 300, NAMES = 4 };

static const char SPRING[] = "param k = 6, b = 0\ncoord x = 0\n"
                             "L = 1/2 x'^2 - 1/2 k x^2\nforce x = -b x'\n";
static const char *const names[NAMES] = {"k", "b", "x", "x_dot"};
static const double truth[NAMES] = {9.04, 0.4, 1, -0.2}; /* x = exp(-t/5) cos(3 t) */

static double times[ROWS], positions[ROWS], rates[ROWS];
static uint32_t lines[ROWS];
static Match matches[] = {{"x", .values = positions}, {"x'", .values = rates}};

/* Box and Muller's. */
static double normal(uint64_t *seed)
{
    double radius = sqrt(-2 * log(1 - random_between(seed, 0, 1)));
    return radius * cos(random_between(seed, 0, 2 * M_PI));
}

/* Beside their spreads, the rates have five times the noise of the positions. */
static Observations observe(uint64_t *seed, size_t match_count)
{
    for (size_t i = 0; i < ROWS; i++) {
        double t = times[i] = 0.1 * (double)i;
        positions[i] = exp(-t / 5) * cos(3 * t) + 0.02 * normal(seed);
        rates[i] = -exp(-t / 5) * (cos(3 * t) / 5 + 3 * sin(3 * t)) + 0.3 * normal(seed);
    }
    return (Observations){.file = "",
                          .count = ROWS,
                          .times = times,
                          .lines = lines,
                          .matches = {matches, match_count, match_count}};
}

/* The bounds are 3.3 binomial standard deviations about 68.3% and 95.4% of the trials. */
START_TEST(the_errors_cover_the_truth_as_often_as_they_should)
{
    Sim *sim = sim_of(SPRING);
    uint64_t seed = 2026;
    double within_one[NAMES] = {0}, within_two[NAMES] = {0};
    size_t patterns = 0;
    for (size_t trial = 0; trial < TRIALS; trial++) {
        Observations observations = observe(&seed, (size_t)_i);
        Error error;
        Fit *fit = fit_new(sim, &observations, (Strings){names, NAMES}, &error);
        ck_assert_int_eq(fit_advance(fit, NULL), FIT_FOUND);
        const FitResult *result = fit_result(fit);
        for (size_t j = 0; j < NAMES; j++) {
            double miss = fabs(result->values[j] - truth[j]) / result->errors[j];
            within_one[j] += miss < 1;
            within_two[j] += miss < 2;
        }
        patterns += result->notes.count > 0 && strstr(result->notes.items[0].message, "pattern");
        fit_free(fit);
    }
    for (size_t j = 0; j < NAMES; j++) {
        assert_near(within_one[j] / TRIALS, 0.683, 0.089);
        assert_near(within_two[j] / TRIALS, 0.954, 0.040);
    }
    ck_assert_uint_le(patterns, 2);
}
END_TEST

START_TEST(a_budget_does_not_change_the_result)
{
    Sim *sim = sim_of(SPRING);
    Observations observations = observe(&(uint64_t){1}, 2);
    Error error;
    Fit *whole = fit_new(sim, &observations, (Strings){names, NAMES}, &error);
    Fit *sliced = fit_new(sim, &observations, (Strings){names, NAMES}, &error);
    fit_advance(whole, NULL);
    size_t slices = 0;
    while (fit_advance(sliced, &(size_t){3000}) == FIT_RUNNING)
        slices++;
    ck_assert_uint_gt(slices, 100);
    for (size_t j = 0; j < NAMES; j++)
        ck_assert_double_eq(fit_result(whole)->values[j], fit_result(sliced)->values[j]);
    fit_free(whole);
    fit_free(sliced);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, the_errors_cover_the_truth_as_often_as_they_should, 1, 3);
    tcase_add_test(tests, a_budget_does_not_change_the_result);
}
