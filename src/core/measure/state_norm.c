#include "core/measure/state_norm.h"

#include <math.h>
#include <string.h>

/* A coordinate that has hardly moved is given this share of the size of its kin. */
static const double LEAST_SHARE = 1e-3;

static bool are_kin(const Column *a, const Column *b)
{
    const char *first = a->unit.name ? a->unit.name : "";
    return a->wraps == b->wraps && strcmp(first, b->unit.name ? b->unit.name : "") == 0;
}

bool gauge_init(Gauge *gauge, const Sim *sim, Arena *arena)
{
    size_t n = sim_degrees(sim);
    double *numbers = arena_alloc(arena, 7 * n * sizeof *numbers);
    size_t *kin = arena_alloc(arena, n * sizeof *kin);
    if (!numbers || !kin)
        return false;
    *gauge = (Gauge){n,
                     numbers,
                     numbers + n,
                     numbers + 2 * n,
                     kin,
                     .difference = numbers + 3 * n,
                     .phase = numbers + 5 * n};
    const Column *coordinates = sim_columns(sim) + 1;
    for (size_t i = 0; i < n; i++)
        while (!are_kin(&coordinates[kin[i]], &coordinates[i]))
            kin[i]++;
    return true;
}

void gauge_forget(Gauge *gauge)
{
    for (size_t i = 0; i < gauge->n; i++)
        gauge->peaks[i] = gauge->kin_peaks[i] = 0;
    gauge->coordinate_share = gauge->rate_share = 0;
}

void gauge_observe(Gauge *gauge, const Sim *sim)
{
    const double *position = sim_values(sim) + 1;
    const Column *coordinates = sim_columns(sim) + 1;
    gauge->time = sim_time(sim);
    for (size_t i = 0; i < gauge->n; i++) {
        double size = coordinates[i].wraps ? fmin(fabs(position[i]), 1) : fabs(position[i]);
        gauge->peaks[i] = fmax(gauge->peaks[i], size);
        gauge->kin_peaks[gauge->kin[i]] = fmax(gauge->kin_peaks[gauge->kin[i]], size);
    }
    for (size_t i = 0; i < gauge->n; i++) {
        double kin_peak = gauge->kin_peaks[gauge->kin[i]];
        gauge->sizes[i] = kin_peak > 0 ? fmax(gauge->peaks[i], LEAST_SHARE * kin_peak) : 1;
    }
}

/* Multiples of the golden ratio fall into no pattern that a symmetry could share. */
static double scattered(size_t index)
{
    return 0.5 + 0.5 * fmod((double)(index + 1) * 0.6180339887498949, 1);
}

void gauge_pick_direction(Gauge *gauge, const Sim *sim)
{
    size_t n = gauge->n;
    gauge_observe(gauge, sim);
    for (size_t i = 0; i < n; i++) {
        gauge->difference[i] = scattered(i) * gauge->sizes[i] / sqrt((double)n);
        gauge->difference[n + i] = scattered(n + i) * sim_values(sim)[1 + n + i] / sqrt((double)n);
    }
}

static double sum_of_squares(const Gauge *gauge, const double *half)
{
    double sum = 0;
    for (size_t i = 0; i < gauge->n; i++)
        sum += (half[i] / gauge->sizes[i]) * (half[i] / gauge->sizes[i]);
    return sum;
}

double gauge_length(const Gauge *gauge, const double *difference)
{
    double weight = gauge->rate_share > 0 ? gauge->coordinate_share / gauge->rate_share : 0;
    /* Near rest the first rates suggest a frequency far too low to have been seen by now. */
    weight = fmin(weight, gauge->time * gauge->time);
    return sqrt(sum_of_squares(gauge, difference) +
                weight * sum_of_squares(gauge, difference + gauge->n));
}

double gauge_compare(Gauge *gauge, const Sim *sim, const Sim *twin)
{
    gauge_observe(gauge, sim);
    const Column *columns = sim_columns(sim) + 1;
    for (size_t i = 0; i < 2 * gauge->n; i++) {
        double gap = sim_values(twin)[1 + i] - sim_values(sim)[1 + i];
        gauge->difference[i] =
            columns[i].wraps && fabs(gap) > M_PI ? remainder(gap, 2 * M_PI) : gap;
    }
    double length = gauge_length(gauge, gauge->difference);
    if (length > 0) {
        gauge->coordinate_share += sum_of_squares(gauge, gauge->difference) / length / length;
        gauge->rate_share += sum_of_squares(gauge, gauge->difference + gauge->n) / length / length;
    }
    return gauge_length(gauge, gauge->difference);
}

bool gauge_displace(Gauge *gauge, const Sim *sim, double factor, Sim *twin, Problem *problem)
{
    for (size_t i = 0; i < 2 * gauge->n; i++)
        gauge->phase[i] = sim_values(sim)[1 + i] + factor * gauge->difference[i];
    return sim_place(twin, gauge->phase, problem);
}
