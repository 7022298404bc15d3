/* The order of a fit's searches: the starts, a first swing, longer spans, and then every row. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/study/fit_private.h"

enum {
    FIRST_SHARE = 8,  /* the first span is at most this part of the rows, if they show no swing */
    START_SHARE = 8,  /* of the first span, for the starts alone */
    TRIAL_SWINGS = 4, /* a guess must follow the data for this many first spans */
    MOST_GROWTH = 4,  /* of a span in one stage */
    MOST_REWEIGHTINGS = 8
};

/* If the first guess leads nowhere, each parameter in turn is tried at these multiples of it. */
static const double GUESS_FACTORS[] = {4, 1 / 4.0, 16, 1 / 16.0, 100, 1 / 100.0};

/* Mean squares of residuals, over the data's variance. Under the first, plus twice the noise, a
 * model follows the data. Above the second, and 4 times what was fitted, it has lost step. */
static const double FOLLOWING = 0.05, OUT_OF_STEP = 0.25;

/* Weights have settled once none changes by more than this share. A match has no more weight than
 * residuals of the second share of its spread would give it. */
static const double SETTLED = 0.02, LEAST_RMS = 1e-6;

static size_t at_most(size_t a, size_t b)
{
    return a < b ? a : b;
}

static size_t at_least(size_t a, size_t b)
{
    return a > b ? a : b;
}

static size_t first_span(const Fit *fit)
{
    size_t all = fit->observations->count;
    size_t rows = all;
    for (size_t m = 0; m < fit->observations->matches.count; m++)
        rows = at_most(rows, fit->scatters[m].swing);
    rows = rows < all ? rows : all / FIRST_SHARE;
    return at_most(at_least(rows, 2 * fit->unknowns.count + 2), all);
}

static size_t trial_span(const Fit *fit)
{
    return at_most(TRIAL_SWINGS * first_span(fit), fit->observations->count);
}

static size_t count_kind(const Fit *fit, UnknownKind kind)
{
    size_t count = 0;
    for (size_t j = 0; j < fit->unknowns.count; j++)
        count += fit->unknowns.items[j].kind == kind;
    return count;
}

static void begin_starts(Fit *fit)
{
    size_t rows = at_least(first_span(fit) / START_SHARE, 3);
    fit_begin_search(fit, STAGE_STARTS, at_most(rows, fit->observations->count));
}

/* Guess 0 is the user's own. False if there are no more. */
static bool begin_guess(Fit *fit)
{
    size_t scalable[UNKNOWN_LIMIT], count = 0;
    for (size_t j = 0; j < fit->unknowns.count; j++) {
        const Unknown *unknown = &fit->unknowns.items[j];
        fit->values[j] = unknown->guess;
        fit->steps[j] = 0;
        if (unknown->kind == UNKNOWN_PARAMETER && unknown->guess != 0)
            scalable[count++] = j;
    }
    if (fit->guess > count * COUNT(GUESS_FACTORS))
        return false;
    if (fit->guess > 0 && count > 0)
        fit->values[scalable[(fit->guess - 1) % count]] *= GUESS_FACTORS[(fit->guess - 1) / count];
    fit->stage = STAGE_CONSTANTS;
    if (count_kind(fit, UNKNOWN_CONSTANT) > 0)
        fit_begin_search(fit, STAGE_CONSTANTS, first_span(fit));
    else
        begin_starts(fit);
    return true;
}

void fit_first_stage(Fit *fit)
{
    fit->best_misfit = INFINITY;
    fit->guess = 0;
    begin_guess(fit);
}

/* The mean square of the residuals of a row, over the variance of the data. */
static double row_misfit(const Fit *fit, size_t row)
{
    size_t matches = fit->observations->matches.count;
    double sum = 0;
    for (size_t m = 0; m < matches; m++) {
        double share = fit_residuals(fit, m)[row] / fit->scatters[m].spread;
        sum += isnan(share) ? 0 : share * share;
    }
    return sum / (double)matches;
}

static double mean_misfit(const Fit *fit, size_t from, size_t to)
{
    double sum = 0;
    for (size_t row = from; row < to; row++)
        sum += row_misfit(fit, row);
    return sum / (double)(to - from);
}

static bool follows_data(const Fit *fit, double misfit)
{
    size_t matches = fit->observations->matches.count;
    double noise = 0;
    for (size_t m = 0; m < matches; m++)
        noise += pow(fit->scatters[m].noise / fit->scatters[m].spread, 2) / (double)matches;
    return misfit < FOLLOWING + 2 * noise;
}

static void begin_lookahead(Fit *fit)
{
    size_t end = fit->guess == NOT_FOUND || fit->rows >= trial_span(fit) ? fit->observations->count
                                                                         : trial_span(fit);
    fit_begin_run(fit, STAGE_LOOKAHEAD, at_most(MOST_GROWTH * fit->rows, end));
}

/* Returns whether to go on from the present values; if not, another stage has begun. */
static bool judge_guess(Fit *fit)
{
    double misfit = fit->prediction.done >= fit->rows ? mean_misfit(fit, 0, fit->rows) : INFINITY;
    if (follows_data(fit, misfit)) {
        fit->guess = NOT_FOUND;
        return true;
    }
    if (fit->guess == 0 || misfit < fit->best_misfit) {
        fit->best_misfit = misfit;
        memcpy(fit->best_values, fit->values, sizeof fit->values);
    }
    fit->guess++;
    if (begin_guess(fit))
        return false;
    fit->guess = NOT_FOUND;
    memcpy(fit->values, fit->best_values, sizeof fit->values);
    begin_lookahead(fit);
    return false;
}

/* The next span ends where the model has lost step, but is at least half as long again. */
static void lengthen_span(Fit *fit)
{
    if (fit->guess != NOT_FOUND && fit->rows >= trial_span(fit) && !judge_guess(fit))
        return;
    size_t done = fit->prediction.done;
    size_t window = at_least(first_span(fit) / 2, 1);
    size_t rows = fit->rows;
    double limit = done > rows ? fmax(OUT_OF_STEP, 4 * mean_misfit(fit, 0, rows)) : 0;
    while (rows < done && mean_misfit(fit, rows, at_most(rows + window, done)) < limit)
        rows = at_most(rows + window, done);
    rows = at_most(at_least(rows, fit->rows + (fit->rows + 1) / 2), fit->prediction.rows);
    bool is_last = rows == fit->observations->count && fit->guess == NOT_FOUND;
    fit_begin_search(fit, is_last ? STAGE_FINAL : STAGE_SPAN, rows);
}

/* Matches differ in their units and their noise, so each is weighed by its own residuals: the most
 * likely fit, if the noise is normal. Returns whether that changed the weights. */
static bool reweigh(Fit *fit)
{
    size_t matches = fit->observations->matches.count;
    double weights[MATCH_LIMIT];
    double least = INFINITY, most = 0;
    for (size_t m = 0; m < matches; m++) {
        Misfit misfit = misfit_of(fit_residuals(fit, m), fit->rows);
        /* One with few points could be met exactly, and would then outweigh all the rest. */
        bool is_telling = misfit.count > 2 * fit->unknowns.count;
        double rms = is_telling ? misfit.rms : fmax(misfit.rms, fit->scatters[m].noise);
        weights[m] = 1 / fmax(rms, LEAST_RMS * fit->scatters[m].spread);
        least = fmin(least, weights[m] / fit->weights[m]);
        most = fmax(most, weights[m] / fit->weights[m]);
    }
    if (most <= (1 + SETTLED) * least || fit->reweightings++ == MOST_REWEIGHTINGS)
        return false;
    memcpy(fit->weights, weights, matches * sizeof *weights);
    return true;
}

static void conclude(Fit *fit)
{
    fit_judge(fit);
    if (!fit_holds_starts(fit))
        return;
    bool was_found = fit->state == FIT_FOUND;
    free(fit->result.notes.items);
    fit->result = (FitResult){0};
    fit->state = FIT_RUNNING;
    fit->reweightings = 0;
    if (was_found)
        fit_begin_search(fit, STAGE_FINAL, fit->rows);
    else
        fit_first_stage(fit);
}

void fit_next_stage(Fit *fit)
{
    switch (fit->stage) {
    case STAGE_CONSTANTS: begin_starts(fit); break;
    case STAGE_STARTS: fit_begin_search(fit, STAGE_SPAN, first_span(fit)); break;
    case STAGE_SPAN: begin_lookahead(fit); break;
    case STAGE_LOOKAHEAD: lengthen_span(fit); break;
    case STAGE_FINAL: fit_begin_run(fit, STAGE_CURVE, fit->rows); break;
    case STAGE_CURVE:
        if (fit->search_state == LEAST_SQUARES_CONVERGED && fit->prediction.outcome != SIM_FAILED &&
            reweigh(fit))
            fit_begin_search(fit, STAGE_FINAL, fit->rows);
        else
            conclude(fit);
    }
}
