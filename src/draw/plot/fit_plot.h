/* Measurements with a model through them, as the lab and `fit --plot` both draw them. */
#pragma once

#include "core/study/fit.h"
#include "draw/plot/plot.h"

/* A panel for each match, as far as there is room, and under it one of its residuals, between two
 * times. The model is drawn for the rows that it has. `now` is marked, and may be nan. */
void plot_prediction(const Canvas *canvas, const Prediction *prediction, double from, double to,
                     double now);

/* Adds "l = 1.4483 ± 0.0002 m" and so on, then the rms; nothing for a name with no value. A
 * newline stands where the next would not fit the width. */
void fit_result_describe(const FitResult *result, Look look, int width, Text *out);
