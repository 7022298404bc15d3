/* Making a fit, and running the model for its searches. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/study/fit_private.h"

/* A trial point is given up once it has taken this many times the work that the user's guess would:
 * its motion is far quicker, or stiffer, than that of the data. */
static const double MOST_COST_RATIO = 100;

static bool apply(Fit *fit, const double *values, double *constants, Error *error)
{
    return unknowns_apply(&fit->unknowns, values, fit->setup, constants, error);
}

static void start_model(Fit *fit, const double *values, size_t rows)
{
    double constants[UNKNOWN_LIMIT];
    Error refusal; /* the prediction meets it again, and keeps it */
    apply(fit, values, constants, &refusal);
    prediction_begin(&fit->prediction, fit->setup, constants, rows);
}

static void expand(const Fit *fit, const double *point, double values[UNKNOWN_LIMIT])
{
    memmove(values, fit->values, sizeof fit->values);
    for (size_t k = 0; k < fit->active_count; k++)
        values[fit->active[k]] = point[k];
}

static bool allows(void *context, const double *point)
{
    double values[UNKNOWN_LIMIT], constants[UNKNOWN_LIMIT];
    Error refusal;
    expand(context, point, values);
    return apply(context, values, constants, &refusal);
}

const double *fit_residuals(const Fit *fit, size_t match)
{
    return fit->residuals + match * fit->observations->count;
}

static void find_residuals(Fit *fit)
{
    const Observations *observations = fit->observations;
    for (size_t m = 0; m < observations->matches.count; m++)
        for (size_t i = 0; i < fit->prediction.done; i++)
            fit->residuals[m * observations->count + i] =
                prediction_residual(&fit->prediction, m, i);
}

void fit_begin_run(Fit *fit, FitStage stage, size_t rows)
{
    fit->stage = stage;
    fit->runs = 0;
    if (!fit->is_run_current || fit->prediction.rows != rows)
        start_model(fit, fit->values, rows);
    fit->is_run_current = false;
}

static bool is_active(const Unknown *unknown, FitStage stage)
{
    return unknown->kind == UNKNOWN_START || stage >= STAGE_SPAN ||
           (stage == STAGE_CONSTANTS && unknown->kind == UNKNOWN_CONSTANT);
}

void fit_begin_search(Fit *fit, FitStage stage, size_t rows)
{
    double start[UNKNOWN_LIMIT];
    ResidualFunction function = {.precision = fit->prediction.precision,
                                 .sizes = fit->active_sizes,
                                 .steps = fit->active_steps,
                                 .allows = allows,
                                 .context = fit};
    for (size_t j = 0; j < fit->unknowns.count; j++) {
        const Unknown *unknown = &fit->unknowns.items[j];
        if (!is_active(unknown, stage))
            continue;
        size_t k = function.unknowns++;
        fit->active[k] = j;
        fit->active_sizes[k] = unknown->kind == UNKNOWN_PARAMETER ? fabs(unknown->guess) : 0;
        fit->active_steps[k] = fit->steps[j];
        start[k] = fit->values[j];
    }
    fit->active_count = function.unknowns;
    for (size_t m = 0; m < fit->observations->matches.count; m++) {
        size_t count = 0;
        for (size_t i = 0; i < rows; i++)
            count += isnan(fit->observations->matches.items[m].values[i]) ? 0 : 1;
        function.residuals += count;
        function.magnitude = hypot(function.magnitude,
                                   sqrt((double)count) * fit->weights[m] * fit->scatters[m].spread);
    }
    least_squares_free(fit->search);
    fit->search = least_squares_new(function, start, stage != STAGE_FINAL);
    if (!fit->search) {
        error_no_memory(&fit->result.problem);
        fit->state = FIT_FAILED;
    }
    /* The lookahead has just run the model at this point. */
    bool is_at_hand = fit->stage == STAGE_LOOKAHEAD && fit->prediction.outcome != SIM_FAILED;
    fit->is_run_current = false;
    fit->rows = rows;
    fit->stage = stage;
    fit->runs = 0;
    if (!is_at_hand)
        start_model(fit, fit->values, rows);
}

static void tell_search(Fit *fit, bool has_value)
{
    double *room = least_squares_room(fit->search);
    for (size_t m = 0; has_value && m < fit->observations->matches.count; m++)
        for (size_t i = 0; i < fit->rows; i++)
            if (!isnan(fit->observations->matches.items[m].values[i]))
                *room++ = fit->weights[m] * fit_residuals(fit, m)[i];
    if (fit->runs++ == 0 && !fit->has_moved) {
        fit->usual_cost = fit->prediction.cost;
        fit->usual_rows = fit->rows;
        fit->has_moved = fit->stage == STAGE_SPAN;
    }
    double tried[UNKNOWN_LIMIT];
    memcpy(tried, least_squares_trial(fit->search), fit->active_count * sizeof *tried);
    fit->search_state = least_squares_tell(fit->search, has_value);
    if (fit->search_state == LEAST_SQUARES_RUNNING) {
        double values[UNKNOWN_LIMIT];
        expand(fit, least_squares_trial(fit->search), values);
        start_model(fit, values, fit->rows);
        return;
    }
    const double *point = least_squares_point(fit->search);
    fit->is_run_current = has_value && memcmp(point, tried, fit->active_count * sizeof *point) == 0;
    expand(fit, point, fit->values);
    for (size_t k = 0; k < fit->active_count; k++)
        fit->steps[fit->active[k]] = fit->active_steps[k];
    fit_next_stage(fit);
}

static double cost_limit(const Fit *fit)
{
    const double *times = fit->observations->times;
    double by_rows = (double)fit->rows / (double)fit->usual_rows;
    double usual_time = times[fit->usual_rows - 1];
    double by_time = usual_time > 0 ? times[fit->rows - 1] / usual_time : INFINITY;
    return MOST_COST_RATIO * (double)fit->usual_cost * fmax(fmax(by_rows, by_time), 1);
}

FitState fit_advance(Fit *fit, size_t *budget)
{
    while (fit->state == FIT_RUNNING && budget_remains(budget)) {
        Outcome outcome = prediction_advance(&fit->prediction, budget);
        bool is_too_costly = fit->runs > 0 && (double)fit->prediction.cost > cost_limit(fit);
        if (outcome == SIM_BUSY && !is_too_costly)
            continue;
        find_residuals(fit);
        if (fit->stage == STAGE_LOOKAHEAD || fit->stage == STAGE_CURVE)
            fit_next_stage(fit);
        else
            tell_search(fit, outcome != SIM_FAILED && !is_too_costly);
    }
    return fit->state;
}

double fit_progress(const Fit *fit)
{
    double span = (double)fit->rows / (double)fit->observations->count;
    double rounds = (double)fit->runs / (double)(fit->unknowns.count + 1);
    return fit->stage == STAGE_CURVE ? 1 : span * (1 + rounds) / (3 + rounds);
}

const FitResult *fit_result(const Fit *fit)
{
    return &fit->result;
}

static bool check_count(const Fit *fit, Error *error)
{
    const Observations *observations = fit->observations;
    size_t count = 0;
    for (size_t m = 0; m < observations->matches.count; m++)
        count += fit->scatters[m].count;
    if (count <= fit->unknowns.count)
        error_set(error, "too few points: there are %zu, and %zu free names need at least %zu",
                  count, fit->unknowns.count, fit->unknowns.count + 1);
    else if (observations->times[observations->count - 1] == 0)
        error_set(error, "too few points: all the rows of %s that are used have one time",
                  observations->file);
    else
        return true;
    error->kind = ERROR_DOUBT; /* the fault is the data's, not the caller's */
    return false;
}

static bool equip(Fit *fit, const Sim *sim, Strings free, Error *error)
{
    const Observations *observations = fit->observations;
    for (size_t j = 0; j < free.count; j++) {
        if (!unknowns_add(&fit->unknowns, sim, observations, free.items[j], error))
            return false;
        fit->values[j] = fit->unknowns.items[j].guess;
    }
    if (!prediction_init(&fit->prediction, sim, observations, &fit->unknowns.constants, error))
        return false;
    fit->setup = setup_clone(sim_setup(sim));
    fit->given = setup_clone(sim_setup(sim));
    fit->residuals = array_new(observations->count, observations->matches.count * sizeof(double));
    if (!fit->setup || !fit->given || !fit->residuals)
        return error_no_memory(error);
    for (size_t m = 0; m < observations->matches.count; m++) {
        fit->scatters[m] = scatter_of(observations->matches.items[m].values, observations->count);
        fit->weights[m] = 1 / fit->scatters[m].spread;
    }

    double constants[UNKNOWN_LIMIT];
    return apply(fit, fit->values, constants, error) &&
           (free.count == 0 || fit_imply_starts(fit, sim, error)) &&
           (setup_copy(fit->setup, sim_setup(sim)) || error_no_memory(error)) &&
           check_count(fit, error);
}

Fit *fit_new(const Sim *sim, const Observations *observations, Strings free, Error *error)
{
    Fit *fit = calloc(1, sizeof *fit);
    if (!fit) {
        error_no_memory(error);
        return NULL;
    }
    fit->observations = observations;
    if (equip(fit, sim, free, error)) {
        fit_first_stage(fit);
        return fit;
    }
    fit_free(fit);
    return NULL;
}

void fit_free(Fit *fit)
{
    if (!fit)
        return;
    least_squares_free(fit->search);
    prediction_destroy(&fit->prediction);
    unknowns_destroy(&fit->unknowns);
    setup_free(fit->setup);
    setup_free(fit->given);
    free(fit->residuals);
    free(fit->result.notes.items);
    free(fit);
}
