#include "core/data/scatter.h"

#include <math.h>
#include <stdlib.h>

enum { NOISE_SAMPLES = 200 };

/* Data that vary by less than this share of their size are constant. */
static const double CONSTANT = 1e-9;

/* The median size of a normal deviate. */
static const double QUARTILE = 0.6745;

/* A turn counts once the data have come back by this much noise, kept within these spreads. A sine
 * has 2.8 spreads from crest to trough. */
static const double TURN_IN_NOISE = 6, LEAST_TURN = 0.25, GREATEST_TURN = 2;

/* A pattern is a correlation that is both this large and this many standard errors from 0. */
static const double LEAST_CORRELATION = 0.2, SIGNIFICANCE = 3;

static int compare(const void *a, const void *b)
{
    double x = *(const double *)a, y = *(const double *)b;
    return (x > y) - (x < y);
}

/* Second differences of white noise have sqrt(6) times its size, and hide little of a smooth curve.
 */
static double noise_of(const double *values, size_t rows)
{
    double bends[NOISE_SAMPLES];
    double before[2] = {NAN, NAN};
    size_t count = 0;
    for (size_t i = 0; i < rows && count < NOISE_SAMPLES; i++) {
        if (isnan(values[i]))
            continue;
        if (!isnan(before[0]))
            bends[count++] = fabs(values[i] - 2 * before[1] + before[0]);
        before[0] = before[1];
        before[1] = values[i];
    }
    qsort(bends, count, sizeof *bends, compare);
    return count ? bends[count / 2] / (QUARTILE * sqrt(6)) : 0;
}

static size_t first_swing(const double *values, size_t rows, double turn)
{
    double low = INFINITY, high = -INFINITY;
    int direction = 0;
    size_t turns = 0;
    for (size_t i = 0; i < rows; i++) {
        low = fmin(low, values[i]);
        high = fmax(high, values[i]);
        int now = direction <= 0 && values[i] > low + turn    ? 1
                  : direction >= 0 && values[i] < high - turn ? -1
                                                              : direction;
        if (now == direction)
            continue;
        if (direction != 0 && ++turns == 2)
            return i + 1;
        direction = now;
        low = high = values[i];
    }
    return rows;
}

Scatter scatter_of(const double *values, size_t rows)
{
    Scatter scatter = {.noise = noise_of(values, rows)};
    double mean = 0, squares = 0, low = INFINITY, high = -INFINITY, last = NAN, jump = 0;
    for (size_t i = 0; i < rows; i++) {
        if (isnan(values[i]))
            continue;
        double change = values[i] - mean; /* Welford's update */
        mean += change / (double)++scatter.count;
        squares += change * (values[i] - mean);
        low = fmin(low, values[i]);
        high = fmax(high, values[i]);
        jump = fmax(jump, fabs(values[i] - last));
        last = values[i];
    }
    scatter.spread = sqrt(squares / (double)scatter.count);
    scatter.mean = mean;
    scatter.is_constant = !(scatter.spread > CONSTANT * fabs(mean));
    if (scatter.is_constant)
        scatter.spread = mean != 0 ? fabs(mean) : 1;
    scatter.is_wrapped = jump > M_PI && high - low < 2 * M_PI + TURN_IN_NOISE * scatter.noise;
    double turn = fmax(TURN_IN_NOISE * scatter.noise, LEAST_TURN * scatter.spread);
    scatter.swing = first_swing(values, rows, fmin(turn, GREATEST_TURN * scatter.spread));
    return scatter;
}

Misfit misfit_of(const double *residuals, size_t rows)
{
    Misfit misfit = {0};
    double squares = 0, products = 0, last = 0, worst = -1;
    for (size_t i = 0; i < rows; i++) {
        if (isnan(residuals[i]))
            continue;
        misfit.count++;
        squares += residuals[i] * residuals[i];
        products += residuals[i] * last;
        last = residuals[i];
        misfit.worst = fabs(last) > worst ? i : misfit.worst;
        worst = fmax(worst, fabs(last));
    }
    misfit.rms = misfit.count ? sqrt(squares / (double)misfit.count) : 0;
    misfit.correlation = squares > 0 ? products / squares : 0;
    return misfit;
}

bool misfit_has_pattern(Misfit misfit)
{
    return misfit.correlation > fmax(LEAST_CORRELATION, SIGNIFICANCE / sqrt((double)misfit.count));
}
