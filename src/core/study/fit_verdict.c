/* What a finished search may be said to have found. */
#include <math.h>
#include <string.h>

#include "core/language/inline_expression.h"
#include "core/study/fit_private.h"

/* Shares of the data's spread that the residuals keep. Above the first the model explains nothing;
 * above the second, with a pattern, it misses the motion. Below the third they are the error of
 * the steps or of rounding, whatever their shape. */
static const double NOTHING_EXPLAINED = 0.95, MOTION_MISSED = 0.5, EXACT = 1e-6;

/* Normal noise lies this many times its rms out once in 500 million rows. */
static const double OUTLIER = 6;

/* Two names keep their ratio along a valley if their relative changes agree to this. */
static const double SAME_RATIO = 1e-2;

static void add_note(Fit *fit, const Error *note)
{
    if (!LIST_ADD(fit->result.notes, *note)) {
        error_no_memory(&fit->result.problem);
        fit->state = FIT_FAILED;
    }
}

static const char *unit_of(Fit *fit, size_t match)
{
    Unit unit = observable_heading(fit->prediction.sides[match]).column.unit;
    const char *name = si_unit_name(unit, &fit->unknowns.arena);
    return name ? name : "";
}

/* A speed or a length swings just as an angle does, so a good fit does not show the pairing to be
 * right. An expression on either side is not judged: a number in it may stand for a length. */
static void check_dimensions(Fit *fit, size_t match)
{
    const Match *paired = &fit->observations->matches.items[match];
    Column column = observable_heading(fit->prediction.sides[match]).column;
    if (!*column.name || !*column.unit.name ||
        !dimension_clashes(inline_unit(column.unit.name).dimension, paired->dimension))
        return;
    Text data = {0};
    dimension_describe(paired->dimension, &data);
    Error note;
    error_set(&note, "%s is in %s, but is matched with a column that is %s: check the match",
              paired->model, unit_of(fit, match), text_string(&data));
    text_destroy(&data);
    add_note(fit, &note);
}

/* A model that gives a constant, as the acceleration of a free fall is, has only the level to meet.
 */
static bool is_missed(const Fit *fit, size_t match, Misfit misfit)
{
    Scatter model = scatter_of(prediction_of(&fit->prediction, match), fit->rows);
    if (model.is_constant && misfit.rms < MOTION_MISSED * fabs(model.mean))
        return false;
    double share = misfit.rms / fit->scatters[match].spread;
    return share > NOTHING_EXPLAINED || (share > MOTION_MISSED && misfit_has_pattern(misfit));
}

static void remark_on_match(Fit *fit, size_t match, Misfit misfit)
{
    const Observations *observations = fit->observations;
    const char *model = observations->matches.items[match].model;
    Error note;
    if (misfit.rms < EXACT * fit->scatters[match].spread)
        return;
    if (misfit_has_pattern(misfit)) {
        fit->result.has_pattern = true;
        error_set(&note,
                  "the residuals of %s have a pattern (neighbours correlate by %.2f), so the true "
                  "errors are larger than those given: the model may lack something, or a start "
                  "may need to be free",
                  model, misfit.correlation);
        add_note(fit, &note);
    }
    double worst = fabs(fit_residuals(fit, match)[misfit.worst]);
    if (worst > OUTLIER * misfit.rms) {
        unsigned line = observations->lines[misfit.worst];
        error_set(&note,
                  "line %u of %s is %.0f times the rms away from the model's %s: if it is a slip, "
                  "leave it out with --where '$0 != %u'",
                  line, observations->file, worst / misfit.rms, model, line);
        add_note(fit, &note);
    }
}

/* Fills in the rms. Returns a match that shows the model to be astray, or NOT_FOUND: it misses them
 * all, or is no nearer to one than a constant would be, and not for noise. */
static size_t sum_up(Fit *fit, Misfit *misfits)
{
    size_t matches = fit->observations->matches.count;
    FitResult *result = &fit->result;
    double squares = 0, count = 0;
    bool follows = false;
    size_t astray = NOT_FOUND;
    result->rms_unit = unit_of(fit, 0);
    for (size_t m = 0; m < matches; m++) {
        misfits[m] = misfit_of(fit_residuals(fit, m), fit->rows);
        squares += misfits[m].rms * misfits[m].rms * (double)misfits[m].count;
        count += (double)misfits[m].count;
        bool missed = is_missed(fit, m, misfits[m]);
        follows |= !missed;
        if (missed && misfit_has_pattern(misfits[m]) &&
            misfits[m].rms > NOTHING_EXPLAINED * fit->scatters[m].spread)
            astray = m;
        result->rms_unit = strcmp(result->rms_unit, unit_of(fit, m)) == 0 ? result->rms_unit : "";
    }
    result->rms = sqrt(squares / count);
    return follows || astray != NOT_FOUND ? astray : 0;
}

static void remark_on_matches(Fit *fit, const Misfit *misfits)
{
    const Observations *observations = fit->observations;
    Error note;
    error_set(&note, "each match is weighed by its own rms");
    for (size_t m = 0; m < observations->matches.count; m++) {
        remark_on_match(fit, m, misfits[m]);
        const char *unit = unit_of(fit, m);
        error_append(&note, "%s%.3g%s%s for %s", m ? ", " : ": ", misfits[m].rms, *unit ? " " : "",
                     unit, observations->matches.items[m].model);
    }
    if (observations->matches.count > 1)
        add_note(fit, &note);
}

static void refuse(Fit *fit, const Misfit *misfits, size_t astray)
{
    Error *problem = &fit->result.problem;
    fit->state = FIT_ASTRAY;
    if (astray != NOT_FOUND)
        error_set(
            problem,
            "the fit did not converge on the data: at best %s is %.3g away from them (rms), "
            "and their own spread is %.3g. Check the match, its sign and its units; free an "
            "offset or a starting value; give a nearer guess; or, in chaos, fit a shorter time",
            fit->observations->matches.items[astray].model, misfits[astray].rms,
            fit->scatters[astray].spread);
    else if (fit->search_state == LEAST_SQUARES_TOO_SLOW)
        error_set(problem, "the fit did not converge: the values were still drifting at the limit "
                           "of its steps. Free fewer names, or give a nearer guess");
    else if (fit->search_state == LEAST_SQUARES_STALLED)
        error_set(problem, "the fit did not converge: the motion does not change smoothly with the "
                           "free names, as in chaos. Fit a shorter time, or give a nearer guess");
    else
        error_set(problem, "the fit did not converge: it came to values beside which the model "
                           "cannot run. Free fewer names, or give another guess");
}

/* As g / l is. Where the two are equal, a ratio cannot be told from a difference. */
static void append_ratio(const Fit *fit, const Estimate *estimates, size_t a, size_t b, Error *out)
{
    double ratio = fit->values[a] / fit->values[b];
    if (fabs(estimates[a].valley / estimates[b].valley / ratio - 1) < SAME_RATIO &&
        fabs(ratio - 1) > 2 * SAME_RATIO)
        error_append(out, ", which give only %s/%s = %.4g", fit->unknowns.items[a].name,
                     fit->unknowns.items[b].name, ratio);
}

static void describe_group(Fit *fit, const Estimate *estimates, size_t first)
{
    Error *problem = &fit->result.problem;
    size_t members[UNKNOWN_LIMIT] = {0}, count = 0;
    for (size_t j = first; j < fit->unknowns.count; j++)
        if (estimates[j].group == first)
            members[count++] = j;
    error_append(problem, "%s", problem->message[0] ? "; " : "");
    for (size_t k = 0; k < count; k++)
        error_append(problem, "%s%s",
                     k == 0          ? ""
                     : k + 1 < count ? ", "
                                     : " and ",
                     fit->unknowns.items[members[k]].name);
    if (count == 1) {
        error_append(problem, " has no effect that these data show: do not free it");
        return;
    }
    error_append(problem, " cannot be told apart by these data");
    if (count == 2)
        append_ratio(fit, estimates, members[0], members[1], problem);
    error_append(problem, ": hold one of them at a known value");
}

static void take_estimates(Fit *fit)
{
    FitResult *result = &fit->result;
    Estimate estimates[UNKNOWN_LIMIT];
    least_squares_estimate(fit->search, estimates);
    Error implied = {0}, note;
    for (size_t j = 0; j < fit->unknowns.count; j++) {
        const Unknown *unknown = &fit->unknowns.items[j];
        result->errors[j] = estimates[j].error;
        result->values[j] = isnan(estimates[j].error) ? NAN : fit->values[j];
        if (isnan(estimates[j].error) && estimates[j].group == j) {
            fit->state = FIT_UNDETERMINED;
            describe_group(fit, estimates, j);
        }
        if (estimates[j].at_limit && !isnan(estimates[j].error)) {
            error_set(&note,
                      "%s is at the limit that the model allows, and the data would take it "
                      "further",
                      unknown->name);
            add_note(fit, &note);
        }
        if (unknown->is_implied && !isnan(estimates[j].error))
            error_append(&implied, "%s%s = %.6g +/- %.2g%s%s", implied.message[0] ? ", " : "",
                         unknown->name, result->values[j], result->errors[j],
                         *unknown->unit ? " " : "", unknown->unit);
    }
    if (implied.message[0]) {
        error_prepend(&implied, "the start is fitted too, since the data do not begin at the "
                                "model's: ");
        add_note(fit, &implied);
    }
}

void fit_judge(Fit *fit)
{
    FitResult *result = &fit->result;
    const Prediction *prediction = &fit->prediction;
    *result = (FitResult){
        .unknowns = &fit->unknowns, .setup = sim_setup(prediction->sim), .prediction = prediction};
    for (size_t j = 0; j < UNKNOWN_LIMIT; j++)
        result->values[j] = result->errors[j] = NAN;
    if (prediction->outcome == SIM_FAILED) {
        fit->state = FIT_FAILED;
        result->problem = prediction->ending;
        error_prepend(&result->problem, "the model cannot run to the end of the data: ");
        return;
    }
    fit->state = FIT_FOUND;
    for (size_t m = 0; m < fit->observations->matches.count; m++)
        check_dimensions(fit, m);
    Error note = prediction->ending;
    double end = fit->observations->times[fit->rows - 1];
    if (prediction->outcome == SIM_STOPPED && sim_time(prediction->sim) < (1 - EXACT) * end) {
        error_append(&note, "; its last values stand for the rows from there to t = %g", end);
        add_note(fit, &note);
    }
    Misfit misfits[MATCH_LIMIT] = {{0}};
    size_t astray = sum_up(fit, misfits);
    if (fit->unknowns.count > 0 &&
        (astray != NOT_FOUND || fit->search_state != LEAST_SQUARES_CONVERGED)) {
        refuse(fit, misfits, astray);
        return;
    }
    take_estimates(fit);
    remark_on_matches(fit, misfits);
}
