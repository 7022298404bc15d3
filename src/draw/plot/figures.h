/* The plots of measurements that the lab and the commands both draw. */
#pragma once

#include "core/measure/spectrum.h"
#include "draw/plot/plot.h"

enum { SPECTRUM_PEAKS_LABELLED = 6 };

/* With its strongest peaks labelled. `amplitude` gives that axis its title, and may be log. */
Plot plot_spectrum(const Canvas *canvas, const Spectrum *spectrum, Axis amplitude);

/* Each shape has a value from -1 to 1 for each coordinate, and is drawn in its ink_series. */
Plot plot_mode_shapes(const Canvas *canvas, const double *const *shapes, size_t count,
                      size_t coordinates);
