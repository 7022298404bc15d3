/* Eigenvalues, the Fourier transform and digits, against their definitions. */
#include <complex.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/base/text.h"
#include "core/linalg/eigen.h"
#include "core/linalg/fft.h"
#include "core/linalg/vector.h"
#include "core/measure/spectrum.h"
#include "core/study/sweep.h"
#include "support/suite.h"

enum { MOST = 24 };

/* Every third matrix is sparse, so that it splits and has equal values. */
static void fill_symmetric(uint64_t seed, size_t n, double scale, double *matrix)
{
    bool sparse = seed % 3 == 0;
    for (size_t i = 0; i < n; i++)
        for (size_t j = 0; j <= i; j++) {
            double entry = random_between(&seed, -1, 1);
            matrix[i * n + j] = matrix[j * n + i] = scale * (sparse ? trunc(1.2 * entry) : entry);
        }
}

START_TEST(symmetric_eigenvectors_satisfy_their_equation)
{
    size_t n = 1 + (size_t)_i % MOST;
    double scale = pow(10, (_i % 5 - 2) * 80);
    double matrix[MOST * MOST], copy[MOST * MOST], vectors[MOST * MOST], values[MOST];
    fill_symmetric((uint64_t)_i, n, scale, matrix);
    memcpy(copy, matrix, n * n * sizeof *copy);
    ck_assert(eigen_symmetric(n, copy, values, vectors));
    for (size_t k = 0; k < n; k++) {
        ck_assert(k == 0 || values[k - 1] <= values[k]);
        for (size_t i = 0; i < n; i++) {
            assert_near(vector_dot(n, matrix + i * n, vectors + k * n),
                        values[k] * vectors[k * n + i], 1e-13 * scale);
            assert_near(vector_dot(n, vectors + i * n, vectors + k * n), i == k, 1e-13);
        }
    }
}
END_TEST

static void assert_among(const Complex *values, size_t n, Complex wanted, double tolerance)
{
    double nearest = INFINITY;
    for (size_t i = 0; i < n; i++)
        nearest = fmin(nearest, cabs(values[i] - wanted));
    assert_near(nearest, 0, tolerance);
}

/* Shifts alone never move a cyclic permutation. */
START_TEST(a_cycle_has_the_roots_of_unity)
{
    size_t n = (size_t)_i;
    Complex matrix[MOST * MOST] = {0}, values[MOST];
    for (size_t i = 0; i < n; i++)
        matrix[(i + 1) % n * n + i] = 1;
    ck_assert(eigen_general(n, matrix, values));
    for (size_t k = 0; k < n; k++)
        assert_among(values, n, cexp(2 * M_PI * I * (double)k / (double)n), 1e-13);
}
END_TEST

/* Shears, each undone on the other side, hide a diagonal without changing its values. */
START_TEST(general_eigenvalues_survive_a_change_of_basis)
{
    uint64_t seed = (uint64_t)_i;
    size_t n = 2 + (size_t)_i % 10;
    Complex matrix[MOST * MOST] = {0}, wanted[MOST], values[MOST];
    for (size_t i = 0; i < n; i++)
        matrix[i * n + i] = wanted[i] = (double)i + random_between(&seed, -3, 3) * I;
    for (size_t k = 0; k < n * n; k++) {
        size_t from = k / n, to = k % n;
        double shear = from == to ? 0 : random_between(&seed, -0.5, 0.5);
        for (size_t j = 0; j < n; j++)
            matrix[to * n + j] += shear * matrix[from * n + j];
        for (size_t j = 0; j < n; j++)
            matrix[j * n + from] -= shear * matrix[j * n + to];
    }
    ck_assert(eigen_general(n, matrix, values));
    for (size_t i = 0; i < n; i++)
        assert_among(values, n, wanted[i], 1e-10);
}
END_TEST

START_TEST(elimination_needs_no_leading_pivot)
{
    Complex matrix[] = {0, 2, I, 1, 1, 0, 3, 0, 1};
    Complex vector[] = {4 + 3 * I, 3, 6};
    solve_general(3, matrix, vector, 1e-300);
    for (int i = 0; i < 3; i++)
        assert_near(cabs(vector[i] - (i + 1)), 0, 1e-14);
}
END_TEST

START_TEST(the_fast_transform_equals_the_plain_sum)
{
    size_t n = (size_t)1 << _i;
    uint64_t seed = 7;
    double real[128], imaginary[128];
    Complex input[128];
    for (size_t j = 0; j < n; j++) {
        real[j] = random_between(&seed, -1, 1);
        imaginary[j] = random_between(&seed, -1, 1);
        input[j] = real[j] + imaginary[j] * I;
    }
    fft(n, real, imaginary);
    for (size_t k = 0; k < n; k++) {
        Complex sum = 0;
        for (size_t j = 0; j < n; j++)
            sum += input[j] * cexp(-2 * M_PI * I * (double)(j * k % n) / (double)n);
        assert_near(cabs(real[k] + imaginary[k] * I - sum), 0, 1e-13);
    }
}
END_TEST

START_TEST(a_spectrum_finds_two_tones_on_a_drift_and_no_others)
{
    double samples[3000];
    for (size_t i = 0; i < COUNT(samples); i++) {
        double t = 0.01 * (double)i;
        samples[i] = 50 + 3 * t + 2 * sin(2 * M_PI * 1.2345 * t) + 0.05 * cos(2 * M_PI * 7.77 * t);
    }
    Spectrum spectrum = {0};
    ck_assert(spectrum_analyse(&spectrum, samples, COUNT(samples), 0.01));
    ck_assert_uint_eq(spectrum.peak_count, 2);
    assert_near(spectrum.peaks[0].frequency, 1.2345, 1e-4);
    assert_near(spectrum.peaks[0].amplitude, 2, 2e-3);
    assert_near(spectrum.peaks[1].frequency, 7.77, 1e-4);
    assert_near(spectrum.peaks[1].amplitude, 0.05, 5e-5);
    ck_assert(spectrum_analyse(&spectrum, samples, 3, 0.01));
    ck_assert_uint_eq(spectrum.count + spectrum.peak_count, 0);
    spectrum_destroy(&spectrum);
}
END_TEST

START_TEST(a_range_gives_its_decimals_exactly)
{
    Range range = {.from = -0.3, .to = 0.9, .count = 13};
    for (size_t i = 0; i < range.count; i++)
        ck_assert(range_value(&range, i) == ((double)i - 3) / 10);
    Range turn = {.from = -M_PI, .to = M_PI, .count = 7};
    ck_assert(range_value(&turn, 0) == -M_PI && range_value(&turn, 3) == 0);
    assert_near(range_value(&turn, 4), M_PI / 3, 1e-15);
}
END_TEST

static void assert_printed_alike(double number)
{
    char plain[32] = "nan";
    for (int precision = 15; strtod(plain, NULL) != number; precision++)
        snprintf(plain, sizeof plain, "%.*g", precision, number + 0.0);
    Text quick = {0};
    text_add_number(&quick, number);
    if (strcmp(quick.bytes, plain) != 0)
        ck_abort_msg("%a came as %s, not %s", number, quick.bytes, plain);
    text_destroy(&quick);
}

START_TEST(a_table_has_the_digits_that_printf_would_give)
{
    uint64_t seed = 11;
    for (int i = 0; i < 60000; i++) {
        double number = random_between(&seed, -1, 1) * pow(10, i % 30 - 12);
        assert_printed_alike(number);
        assert_printed_alike((float)number);
        assert_printed_alike(i / 1000.0);
    }
    for (int power = -60; power <= 60; power++)
        for (int base = 2; base <= 10; base += 8) {
            assert_printed_alike(pow(base, power));
            assert_printed_alike(nextafter(pow(base, power), 0));
            assert_printed_alike(nextafter(pow(base, power), INFINITY));
        }
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_table_has_the_digits_that_printf_would_give);
    tcase_add_loop_test(tests, symmetric_eigenvectors_satisfy_their_equation, 0, 50);
    tcase_add_loop_test(tests, a_cycle_has_the_roots_of_unity, 1, 9);
    tcase_add_loop_test(tests, general_eigenvalues_survive_a_change_of_basis, 0, 20);
    tcase_add_test(tests, elimination_needs_no_leading_pivot);
    tcase_add_loop_test(tests, the_fast_transform_equals_the_plain_sum, 0, 8);
    tcase_add_test(tests, a_spectrum_finds_two_tones_on_a_drift_and_no_others);
    tcase_add_test(tests, a_range_gives_its_decimals_exactly);
}
