/* The amplitude spectrum of evenly spaced samples, and its peaks. */
#pragma once

#include "core/measure/task.h"

/* Samples the column `of`, more quickly than by default if it must. Rows: frequency (Hz), omega,
 * amplitude. */
extern const InstrumentKind instrument_spectrum;

typedef struct {
    bool peaks; /* a row for each peak only */
} SpectrumOptions;

#define SPECTRUM_FAINTEST_PEAK 3e-3 /* as a share of the strongest */

enum { SPECTRUM_LEAST_SAMPLES = 16, SPECTRUM_PEAK_LIMIT = 12, SPECTRUM_SAMPLE_LIMIT = 1 << 22 };

/* A sinusoid of this frequency, in Hz, and amplitude. */
typedef struct {
    double frequency, amplitude;
} Peak;

/* Zeroed it is empty. It keeps its memory from one analysis to the next. */
typedef struct {
    double *amplitudes; /* at the frequencies 0, spacing, 2 spacing, ... */
    size_t count;
    double spacing;
    Peak peaks[SPECTRUM_PEAK_LIMIT]; /* the strongest first, located between the bins */
    size_t peak_count;
    double top;       /* the frequency above which there is next to nothing: where to end a plot */
    size_t crossings; /* how often the samples cross their best line */
    size_t capacity;
} Spectrum;

/* Takes any number of finite samples, `interval` seconds apart; too few give an empty spectrum. The
 * mean and the drift are left out. About 0.1 ms for 1,000 samples. False if memory ran out. */
bool spectrum_analyse(Spectrum *spectrum, const double *samples, size_t count, double interval);
void spectrum_destroy(Spectrum *spectrum);

/* Analyses what a task of instrument_spectrum has sampled so far. NULL if memory ran out. */
const Spectrum *spectrum_reading(Task *task);
