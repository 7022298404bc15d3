/* Least squares of a system against measurements. A long oscillation has a false minimum for each
 * period, so it fits a first swing and then lengthens the span as far as the model keeps step. */
#pragma once

#include "core/study/unknowns.h"

typedef enum {
    FIT_RUNNING,
    FIT_FOUND,
    FIT_UNDETERMINED, /* it follows the data, but some of the names have no value */
    FIT_ASTRAY,       /* no name has a value; the curve shows where it ended */
    FIT_FAILED        /* the model did not even run */
} FitState;

typedef struct {
    const Unknowns *unknowns;
    double values[UNKNOWN_LIMIT], errors[UNKNOWN_LIMIT]; /* nan where there is none */
    double rms;                                          /* of all the residuals */
    const char *rms_unit;                                /* empty if the matches differ in theirs */
    Error problem;                                       /* unless the state is FIT_FOUND */
    Warnings notes;
    bool has_pattern; /* in its residuals, as one of the notes says */

    /* Where it ended, unless the state is FIT_FAILED. */
    const Setup *setup;
    const Prediction *prediction;
} FitResult;

typedef struct Fit Fit;

/* Starts from the sim's settings, which it copies; the observations must outlive it. Each of `free`
 * is as for unknowns_add, and there may be none. NULL on failure. */
Fit *fit_new(const Sim *sim, const Observations *observations, Strings free, Error *error);
void fit_free(Fit *fit);

/* Works until it ends or the optional budget runs out. How the work is cut up does not matter. */
FitState fit_advance(Fit *fit, size_t *budget);

double fit_progress(const Fit *fit); /* a rough share, from 0 to 1 */

/* Once it has ended. */
const FitResult *fit_result(const Fit *fit);
