/* The inside of a Fit, for the fit*.c files. */
#pragma once

#include "core/data/scatter.h"
#include "core/study/fit.h"

typedef enum {
    STAGE_CONSTANTS, /* they and the starts alone, over the first swing */
    STAGE_STARTS,    /* they alone, over the first few rows */
    STAGE_SPAN,      /* everything, roughly */
    STAGE_LOOKAHEAD, /* one run, to see how far the model keeps step */
    STAGE_FINAL,
    STAGE_CURVE /* one run, for the result */
} FitStage;

struct Fit {
    const Observations *observations;
    Unknowns unknowns;
    Scatter scatters[MATCH_LIMIT];
    double weights[MATCH_LIMIT];
    Setup *setup, *given;
    bool begins_elsewhere; /* the first row is plainly not at the model's start */
    Prediction prediction;
    double *residuals;
    double values[UNKNOWN_LIMIT], steps[UNKNOWN_LIMIT];

    FitState state;
    FitStage stage;
    size_t rows;                   /* that the stage covers */
    size_t runs;                   /* of the model, in this stage */
    size_t usual_cost, usual_rows; /* of a run at the parameters that the user gave */
    bool has_moved;                /* from those */
    bool is_run_current; /* the search that has just ended last ran the model at fit->values */
    size_t reweightings;

    /* The trial of first guesses, over the first few swings. */
    size_t guess; /* NOT_FOUND once one is chosen */
    double best_values[UNKNOWN_LIMIT], best_misfit;

    /* The stage's search, which may leave some of the unknowns as they are. */
    LeastSquares *search;
    LeastSquaresState search_state;
    size_t active[UNKNOWN_LIMIT], active_count;
    double active_sizes[UNKNOWN_LIMIT], active_steps[UNKNOWN_LIMIT];

    FitResult result;
};

/* fit.c */

/* Each starts the model on the first `rows` rows: for a search, or once at fit->values. */
void fit_begin_search(Fit *fit, FitStage stage, size_t rows);
void fit_begin_run(Fit *fit, FitStage stage, size_t rows);

/* Of one match, over the rows of the latest run. */
const double *fit_residuals(const Fit *fit, size_t match);

/* fit_stages.c */

void fit_first_stage(Fit *fit);
void fit_next_stage(Fit *fit); /* after a search has ended, or a single run */

/* fit_starts.c */

/* Adds to the unknowns the starts that the matches rest on. */
bool fit_imply_starts(Fit *fit, const Sim *sim, Error *error);

/* After a verdict: takes those out again, and returns true, unless the data need them. */
bool fit_holds_starts(Fit *fit);

/* fit_verdict.c: fills in the result and the state. */

void fit_judge(Fit *fit);
