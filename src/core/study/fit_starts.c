/* Measurements seldom begin just at the model's start, and holding a wrong start would bend every
 * other value. So the starts that the matches rest on are first fitted too, and are held only if
 * the data then agree with them. */
#include <math.h>
#include <stdlib.h>

#include "core/study/fit_private.h"

/* The data begin elsewhere if their first row is this many times their noise from the model's, or
 * if a fitted start is the second many errors from it. */
static const double START_IN_NOISE = 4, START_IN_ERRORS = 3;

/* How far a start is moved to see what it acts on, and the share of that which counts as acting. */
static const double NUDGE = 1e-4, LEAST_RESPONSE = 1e-6;

/* With fewer points to spare, the errors would be too rough to judge a start by. */
enum { SPARE_POINTS = 4 };

/* The user's settings, at the present values of the unknowns. */
static bool reset_setup(Fit *fit, double *constants)
{
    Error refusal;
    return setup_copy(fit->setup, fit->given) &&
           unknowns_apply(&fit->unknowns, fit->values, fit->setup, constants, &refusal);
}

/* Fills in what each match gives at t = 0, with the start of one column moved, if it is not 0. */
static bool sample_start(Fit *fit, const Sim *sim, size_t column, double *values)
{
    double constants[UNKNOWN_LIMIT];
    Error refusal;
    if (!reset_setup(fit, constants))
        return false;
    if (column > 0) {
        SettingKey key = sim_start_key(sim, column);
        setup_assign_number(fit->setup, key, setup_value(fit->setup, key) + NUDGE, &refusal);
    }
    prediction_begin(&fit->prediction, fit->setup, constants, 1);
    while (prediction_advance(&fit->prediction, NULL) == SIM_BUSY)
        continue;
    for (size_t m = 0; m < fit->observations->matches.count; m++)
        values[m] = prediction_of(&fit->prediction, m)[0];
    return fit->prediction.outcome != SIM_FAILED;
}

static bool has_room_for_two_more(const Fit *fit)
{
    size_t points = 0;
    for (size_t m = 0; m < fit->observations->matches.count; m++)
        points += fit->scatters[m].count;
    size_t count = fit->unknowns.count + 2;
    return count <= UNKNOWN_LIMIT && count + SPARE_POINTS <= points;
}

/* A coordinate's start takes its rate's along, unless the user has set it. */
static bool imply(Fit *fit, const Sim *sim, size_t column, Error *error)
{
    bool takes_rate = column < slice_end(sim_places(sim)->q) &&
                      !setup_is_assigned(fit->given, sim_start_key(sim, column));
    return unknowns_imply(&fit->unknowns, sim, column, error) &&
           (!takes_rate || unknowns_imply(&fit->unknowns, sim, column + sim_degrees(sim), error));
}

bool fit_imply_starts(Fit *fit, const Sim *sim, Error *error)
{
    size_t matches = fit->observations->matches.count;
    size_t degrees = sim_degrees(sim);
    size_t first = sim_places(sim)->q.first;
    double base[MATCH_LIMIT] = {0}, moved[MATCH_LIMIT] = {0};
    size_t causes[MATCH_LIMIT] = {0}, cause[MATCH_LIMIT] = {0};
    if (2 * degrees > UNKNOWN_LIMIT || !sample_start(fit, sim, 0, base))
        return true;
    for (size_t column = first; column < first + 2 * degrees; column++) {
        bool sampled = sample_start(fit, sim, column, moved);
        for (size_t m = 0; sampled && m < matches; m++)
            if (fabs(moved[m] - base[m]) > LEAST_RESPONSE * NUDGE * fit->scatters[m].spread) {
                causes[m]++;
                cause[m] = column;
            }
    }
    for (size_t m = 0; m < matches; m++) {
        double miss = fabs(fit->observations->matches.items[m].values[0] - base[m]);
        Scatter scatter = fit->scatters[m];
        bool is_elsewhere = miss > START_IN_NOISE * scatter.noise + LEAST_RESPONSE * scatter.spread;
        if (causes[m] != 1 || !(is_elsewhere || has_room_for_two_more(fit)))
            continue;
        size_t before = fit->unknowns.count;
        if (!imply(fit, sim, cause[m], error))
            return false;
        fit->begins_elsewhere |= is_elsewhere && fit->unknowns.count > before;
    }
    return true;
}

/* With data that are exact, the errors are those that the least noise would give. */
static bool agrees_with_starts(const Fit *fit, size_t count)
{
    const FitResult *result = &fit->result;
    double least_rms = LEAST_RESPONSE * fit->scatters[0].spread;
    for (size_t j = fit->unknowns.count; j < count; j++) {
        double miss = fabs(fit->values[j] - setup_value(fit->setup, fit->unknowns.items[j].key));
        if (miss * fmin(result->rms / least_rms, 1) > START_IN_ERRORS * result->errors[j])
            return false;
    }
    return true;
}

bool fit_holds_starts(Fit *fit)
{
    Unknowns *unknowns = &fit->unknowns;
    size_t count = unknowns->count;
    while (unknowns->count > 0 && unknowns->items[unknowns->count - 1].is_implied)
        unknowns->count--;
    double constants[UNKNOWN_LIMIT];
    bool holds =
        unknowns->count < count && reset_setup(fit, constants) &&
        (fit->state == FIT_FOUND ? agrees_with_starts(fit, count) : !fit->begins_elsewhere);
    if (!holds)
        unknowns->count = count;
    return holds;
}
