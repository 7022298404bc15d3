#include "core/measure/state_norm.h"

#include <math.h>
#include <string.h>

/* A coordinate that has hardly moved is given this share of the size of its kin. */
static const double LEAST_SHARE = 1e-3;

static bool are_kin(const Column *a, const Column *b)
{
    const char *first = a->unit.name ? a->unit.name : "";
    return a->role == b->role && a->wraps == b->wraps &&
           strcmp(first, b->unit.name ? b->unit.name : "") == 0;
}

/* The column of the i-th size. */
static size_t column_sized(const StateNorm *norm, const Sim *sim, size_t i)
{
    return column_of_state(sim_places(sim), i < norm->n ? i : norm->n + i);
}

bool norm_init(StateNorm *norm, const Sim *sim, Arena *arena)
{
    size_t sized = sim_degrees(sim) + sim_places(sim)->vars.count;
    size_t count = sim_state_count(sim);
    double *numbers = arena_alloc(arena, (3 * sized + 2 * count) * sizeof *numbers);
    size_t *kin = arena_alloc(arena, sized * sizeof *kin);
    if (!numbers || !kin)
        return false;
    *norm = (StateNorm){sim_degrees(sim), sim_places(sim)->vars.count, count, .kin = kin};
    norm->sizes = carve(&numbers, sized);
    norm->peaks = carve(&numbers, sized);
    norm->kin_peaks = carve(&numbers, sized);
    norm->difference = carve(&numbers, count);
    norm->phase = numbers;
    const Column *columns = sim_columns(sim);
    for (size_t i = 0; i < sized; i++)
        while (!are_kin(&columns[column_sized(norm, sim, kin[i])],
                        &columns[column_sized(norm, sim, i)]))
            kin[i]++;
    return true;
}

void norm_forget(StateNorm *norm)
{
    for (size_t i = 0; i < norm->n + norm->vars; i++)
        norm->peaks[i] = norm->kin_peaks[i] = 0;
    norm->coordinate_share = norm->rate_share = 0;
}

void norm_observe(StateNorm *norm, const Sim *sim)
{
    const double *values = sim_values(sim);
    const Column *columns = sim_columns(sim);
    norm->time = sim_time(sim);
    for (size_t i = 0; i < norm->n + norm->vars; i++) {
        size_t column = column_sized(norm, sim, i);
        double size = columns[column].wraps ? fmin(fabs(values[column]), 1) : fabs(values[column]);
        norm->peaks[i] = fmax(norm->peaks[i], size);
        norm->kin_peaks[norm->kin[i]] = fmax(norm->kin_peaks[norm->kin[i]], size);
    }
    for (size_t i = 0; i < norm->n + norm->vars; i++) {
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
    /* One that only events change, such as a count of them, starts the same; unless all do, as in a
     * map. */
    const Var *vars = sim_system(sim)->model->vars.items;
    bool is_map = n == 0;
    for (size_t i = 0; i < norm->vars; i++)
        is_map &= !vars[i].rate_place.source;
    for (size_t i = 0; i < norm->vars; i++) {
        bool moves = is_map || vars[i].rate_place.source;
        norm->difference[2 * n + i] =
            moves ? scattered(2 * n + i) * norm->sizes[n + i] / sqrt((double)norm->vars) : 0;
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
    double of_vars = 0;
    for (size_t i = 0; i < norm->vars; i++)
        of_vars += pow(difference[2 * norm->n + i] / norm->sizes[norm->n + i], 2);
    return sqrt(sum_of_squares(norm, difference) + of_vars +
                weight * sum_of_squares(norm, difference + norm->n));
}

double norm_distance(StateNorm *norm, const Sim *sim, const Sim *twin)
{
    const Column *columns = sim_columns(sim);
    const ColumnLayout *places = sim_places(sim);
    for (size_t i = 0; i < norm->count; i++) {
        size_t column = column_of_state(places, i);
        double gap = sim_values(twin)[column] - sim_values(sim)[column];
        norm->difference[i] =
            columns[column].wraps && fabs(gap) > M_PI ? remainder(gap, 2 * M_PI) : gap;
    }
    return norm_length(norm, norm->difference);
}

double norm_compare(StateNorm *norm, const Sim *sim, const Sim *twin)
{
    norm_observe(norm, sim);
    double length = norm_distance(norm, sim, twin);
    if (length > 0) {
        norm->coordinate_share += sum_of_squares(norm, norm->difference) / length / length;
        norm->rate_share += sum_of_squares(norm, norm->difference + norm->n) / length / length;
    }
    return norm_length(norm, norm->difference);
}

bool norm_displace(StateNorm *norm, const Sim *sim, double factor, Sim *twin, Error *error)
{
    for (size_t i = 0; i < norm->count; i++)
        norm->phase[i] =
            sim_values(sim)[column_of_state(sim_places(sim), i)] + factor * norm->difference[i];
    return sim_place_state(twin, norm->phase, error);
}
