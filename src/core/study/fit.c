/* Making a fit, and running the model for its searches. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/study/fit_private.h"

/* The model starts where the data do if it is within this many times their noise. */
static const double START_IN_NOISE = 4;

/* How far a start is moved to see what it acts on, and the share of that which counts as acting. */
static const double NUDGE = 1e-4, LEAST_RESPONSE = 1e-6;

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

/* Fills in what each match gives at t = 0, with the start of one column moved, if it is not 0. */
static bool sample_start(Fit *fit, const Sim *sim, size_t column, double *values)
{
    double constants[UNKNOWN_LIMIT];
    Error refusal;
    if (!setup_copy(fit->setup, sim_setup(sim)) || !apply(fit, fit->values, constants, &refusal))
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

/* A match that rests on one start, and does not begin where its data do, frees that start. A
 * coordinate's start takes its rate's along: the data did not begin at the model's release. */
static bool imply_starts(Fit *fit, const Sim *sim, Error *error)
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
        if (causes[m] != 1 ||
            !(miss > START_IN_NOISE * scatter.noise + LEAST_RESPONSE * scatter.spread))
            continue;
        size_t before = fit->unknowns.count;
        if (!unknowns_imply(&fit->unknowns, sim, cause[m], error) ||
            (fit->unknowns.count > before && cause[m] < first + degrees &&
             !unknowns_imply(&fit->unknowns, sim, cause[m] + degrees, error)))
            return false;
    }
    return true;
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
    fit->residuals = array_new(observations->count, observations->matches.count * sizeof(double));
    if (!fit->setup || !fit->residuals)
        return error_no_memory(error);
    for (size_t m = 0; m < observations->matches.count; m++) {
        fit->scatters[m] = scatter_of(observations->matches.items[m].values, observations->count);
        fit->weights[m] = 1 / fit->scatters[m].spread;
    }

    double constants[UNKNOWN_LIMIT];
    return apply(fit, fit->values, constants, error) &&
           (free.count == 0 || imply_starts(fit, sim, error)) &&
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
    free(fit->residuals);
    free(fit->result.notes.items);
    free(fit);
}
