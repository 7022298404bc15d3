#include "core/study/prediction.h"

#include <math.h>
#include <stdlib.h>

#include "core/data/scatter.h"

/* In nanoseconds. A slice bounds the work between two counts of the cost. */
enum { ROW_COST = 200, RESTART_COST = 3000, SLICE = 1000000 };

/* Far below the error of any measurement. A system with its own stepping is less smooth. */
static const double TOLERANCE = 1e-10, OWN_STEPPING_PRECISION = 1e-8;

/* Energy and work are accounts, not things that move: beside a coordinate they add nothing. */
Strings prediction_names(const Sim *sim, Arena *arena)
{
    const char **names = arena_alloc(arena, sim_column_count(sim) * sizeof *names);
    size_t count = 0;
    for (size_t i = 1; names && i < sim_column_count(sim); i++) {
        const Column *column = &sim_columns(sim)[i];
        if (column->role != COLUMN_ENERGY && column->role != COLUMN_WORK)
            names[count++] = column->name;
    }
    return (Strings){names, count};
}

/* Chooses what the user has not of the stepping, and returns the precision. */
static double tune(Sim *sim)
{
    if (!sim_has_choice_of_method(sim))
        return OWN_STEPPING_PRECISION;
    Stepping stepping = sim_stepping(sim);
    if (stepping.dt > 0)
        return TOLERANCE;
    stepping.method = stepping.method_chosen ? stepping.method : METHOD_AUTO;
    stepping.tolerance = stepping.tolerance > 0 ? stepping.tolerance : TOLERANCE;
    Error ignored; /* the sim is then as it was */
    sim_set_stepping(sim, stepping, &ignored);
    return fmax(stepping.tolerance, TOLERANCE);
}

bool prediction_init(Prediction *prediction, const Sim *sim, const Observations *observations,
                     const Table *constants, Error *error)
{
    *prediction = (Prediction){
        .observations = observations,
        .sim = sim_clone(sim),
        .values = array_new(observations->count, observations->matches.count * sizeof(double)),
        .constants = array_new(table_width(constants), sizeof(double)),
        .constant_count = table_width(constants),
        .outcome = SIM_REACHED};
    if (!prediction->sim || !prediction->values || !prediction->constants)
        return error_no_memory(error);
    prediction->precision = tune(prediction->sim);
    for (size_t m = 0; m < observations->matches.count; m++) {
        prediction->sides[m] =
            observable_parse(sim, constants, observations->matches.items[m].model, error);
        if (!prediction->sides[m])
            return error_prepend(error, "on the model's side of a match: ");
        prediction->wraps[m] =
            observable_heading(prediction->sides[m]).column.wraps &&
            scatter_of(observations->matches.items[m].values, observations->count).is_wrapped;
    }
    return true;
}

void prediction_destroy(Prediction *prediction)
{
    for (size_t m = 0; m < MATCH_LIMIT; m++)
        observable_free(prediction->sides[m]);
    sim_free(prediction->sim);
    free(prediction->values);
    free(prediction->constants);
    *prediction = (Prediction){0};
}

void prediction_begin(Prediction *prediction, const Setup *setup, const double *constants,
                      size_t rows)
{
    for (size_t i = 0; i < prediction->constant_count; i++)
        prediction->constants[i] = constants[i];
    prediction->rows = rows;
    prediction->done = 0;
    prediction->cost = RESTART_COST;
    bool started = sim_restart(prediction->sim, setup, &prediction->ending);
    prediction->outcome = started ? SIM_BUSY : SIM_FAILED;
}

static bool take_row(Prediction *prediction)
{
    const Observations *observations = prediction->observations;
    size_t row = prediction->done;
    for (size_t m = 0; m < observations->matches.count; m++) {
        const Match *match = &observations->matches.items[m];
        observable_sample(prediction->sides[m], prediction->sim);
        double value = observable_value(prediction->sides[m], prediction->constants);
        prediction->values[m * observations->count + row] = value;
        if (!isfinite(value) && !isnan(match->values[row]))
            return error_set(&prediction->ending, "t = %g: %s has no value",
                             observations->times[row], match->model);
    }
    prediction->done++;
    return true;
}

Outcome prediction_advance(Prediction *prediction, size_t *budget)
{
    size_t slice = budget && *budget < SLICE ? *budget : SLICE;
    size_t left = slice;
    while (prediction->outcome == SIM_BUSY && left > 0) {
        double t = prediction->observations->times[prediction->done];
        Outcome outcome = sim_advance(prediction->sim, t, NULL, &left);
        if (outcome == SIM_BUSY)
            break;
        budget_spend(&left, ROW_COST);
        if (outcome != SIM_REACHED)
            prediction->ending = *sim_ending(prediction->sim);
        if (outcome == SIM_FAILED || !take_row(prediction))
            prediction->outcome = SIM_FAILED;
        else if (prediction->done == prediction->rows)
            prediction->outcome = outcome;
    }
    prediction->cost += slice - left;
    budget_spend(budget, slice - left);
    return prediction->outcome;
}

double prediction_residual(const Prediction *prediction, size_t match, size_t row)
{
    double residual = prediction->observations->matches.items[match].values[row] -
                      prediction_of(prediction, match)[row];
    return prediction->wraps[match] ? remainder(residual, 2 * M_PI) : residual;
}

double prediction_rms(const Prediction *prediction, size_t match)
{
    double squares = 0, count = 0;
    for (size_t row = 0; row < prediction->done; row++) {
        double residual = prediction_residual(prediction, match, row);
        squares += isnan(residual) ? 0 : residual * residual;
        count += isnan(residual) ? 0 : 1;
    }
    return sqrt(squares / count);
}
