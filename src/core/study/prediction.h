/* What a model gives for the matches of some observations, at their times. */
#pragma once

#include "core/data/observations.h"
#include "core/measure/observable.h"

/* The model's columns that a column of data may match by its name alone. They last as long as the
 * sim's columns and the arena. Empty if memory ran out. */
Strings prediction_names(const Sim *sim, Arena *arena);

/* Zeroed it is empty. Others only read it. */
typedef struct {
    const Observations *observations;
    Sim *sim;
    double precision; /* roughly, the relative noise of its values */
    Observable *sides[MATCH_LIMIT];
    bool wraps[MATCH_LIMIT]; /* an angle whose data jump by a turn, and are compared within one */
    double *values;          /* a run of observations->count for each match */
    double *constants;
    size_t constant_count;

    size_t rows, done; /* how many are asked for, and how many it has */
    size_t cost;       /* so far, as a budget counts it */
    /* SIM_BUSY until it has them all or has failed. After a stop the last values stand. */
    Outcome outcome;
    Error ending;
} Prediction;

/* Copies the sim. The headings of `constants` are more names that the matches may use. The
 * observations must outlive it. Destroy it even on failure. */
bool prediction_init(Prediction *prediction, const Sim *sim, const Observations *observations,
                     const Table *constants, Error *error);
void prediction_destroy(Prediction *prediction);

/* Starts afresh, for the first `rows` rows. The structural settings must be those of the sim. */
void prediction_begin(Prediction *prediction, const Setup *setup, const double *constants,
                      size_t rows);

/* Works for a while, within the optional budget. Call it until it is no longer SIM_BUSY. */
Outcome prediction_advance(Prediction *prediction, size_t *budget);

/* Data - model in a row that it has, or nan for a blank; and the rms of all that it has. */
double prediction_residual(const Prediction *prediction, size_t match, size_t row);
double prediction_rms(const Prediction *prediction, size_t match);

static inline const double *prediction_of(const Prediction *prediction, size_t match)
{
    return prediction->values + match * prediction->observations->count;
}
