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

bool norm_init(StateNorm *norm, const Sim *sim, Arena *arena)
{
    size_t n = sim_degrees(sim);
    double *numbers = arena_alloc(arena, 7 * n * sizeof *numbers);
    size_t *kin = arena_alloc(arena, n * sizeof *kin);
    if (!numbers || !kin)
        return false;
    *norm = (StateNorm){n,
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

void norm_forget(StateNorm *norm)
{
    for (size_t i = 0; i < norm->n; i++)
        norm->peaks[i] = norm->kin_peaks[i] = 0;
    norm->coordinate_share = norm->rate_share = 0;
}

void norm_observe(StateNorm *norm, const Sim *sim)
{
    const double *position = sim_phase(sim);
    const Column *coordinates = sim_columns(sim) + 1;
    norm->time = sim_time(sim);
    for (size_t i = 0; i < norm->n; i++) {
        double size = coordinates[i].wraps ? fmin(fabs(position[i]), 1) : fabs(position[i]);
        norm->peaks[i] = fmax(norm->peaks[i], size);
        norm->kin_peaks[norm->kin[i]] = fmax(norm->kin_peaks[norm->kin[i]], size);
    }
    for (size_t i = 0; i < norm->n; i++) {
        double kin_peak = norm->kin_peaks[norm->kin[i]];
        norm->sizes[i] = kin_peak > 0 ? fmax(norm->peaks[i], LEAST_SHARE * kin_peak) : 1;
    }
}

/* Multiples of the golden ratio fall into no pattern that a symmetry could share. */
static double scattered(size_t index)
{
    return 0.5 + 0.5 * fmod((double)(index + 1) * 0.6180339887498949, 1);
}

void norm_pick_direction(StateNorm *norm, const Sim *sim)
{
    size_t n = norm->n;
    norm_observe(norm, sim);
    for (size_t i = 0; i < n; i++) {
        norm->difference[i] = scattered(i) * norm->sizes[i] / sqrt((double)n);
        norm->difference[n + i] = scattered(n + i) * sim_rates(sim)[i] / sqrt((double)n);
    }
}

static double sum_of_squares(const StateNorm *norm, const double *half)
{
    double sum = 0;
    for (size_t i = 0; i < norm->n; i++)
        sum += (half[i] / norm->sizes[i]) * (half[i] / norm->sizes[i]);
    return sum;
}

double norm_length(const StateNorm *norm, const double *difference)
{
    double weight = norm->rate_share > 0 ? norm->coordinate_share / norm->rate_share : 0;
    /* Near rest the first rates suggest a frequency far too low to have been seen by now. */
    weight = fmin(weight, norm->time * norm->time);
    return sqrt(sum_of_squares(norm, difference) +
                weight * sum_of_squares(norm, difference + norm->n));
}

double norm_compare(StateNorm *norm, const Sim *sim, const Sim *twin)
{
    norm_observe(norm, sim);
    const Column *columns = sim_columns(sim) + 1;
    for (size_t i = 0; i < 2 * norm->n; i++) {
        double gap = sim_phase(twin)[i] - sim_phase(sim)[i];
        norm->difference[i] = columns[i].wraps && fabs(gap) > M_PI ? remainder(gap, 2 * M_PI) : gap;
    }
    double length = norm_length(norm, norm->difference);
    if (length > 0) {
        norm->coordinate_share += sum_of_squares(norm, norm->difference) / length / length;
        norm->rate_share += sum_of_squares(norm, norm->difference + norm->n) / length / length;
    }
    return norm_length(norm, norm->difference);
}

bool norm_displace(StateNorm *norm, const Sim *sim, double factor, Sim *twin, Error *error)
{
    for (size_t i = 0; i < 2 * norm->n; i++)
        norm->phase[i] = sim_phase(sim)[i] + factor * norm->difference[i];
    return sim_place(twin, norm->phase, error);
}
