#include "draw/plot/figures.h"

#include <math.h>

enum { PEAK_LABEL_WIDTH = 4, WIDTH_FOR_UNITS = 70, COLUMNS_PER_MARKER = 3 };

/* Shares of the strongest peak: what a linear plot still shows, and the foot of a log plot. */
static const double FAINTEST_LINEAR = 1.0 / 30, FAINTEST_LOG = 1e-4;

/* A label beside a close neighbour's could be taken for that one's, so it is left out. */
static void label_peaks(const Plot *plot, const Spectrum *spectrum)
{
    int width = plot->inside.area.width;
    double room = (plot->x.high - plot->x.low) * PEAK_LABEL_WIDTH / fmax(width, 1);
    for (size_t i = 0; i < spectrum->peak_count && i < SPECTRUM_PEAKS_LABELLED; i++) {
        Peak peak = spectrum->peaks[i];
        bool crowded = false;
        for (size_t j = 0; j < i; j++)
            crowded |= fabs(spectrum->peaks[j].frequency - peak.frequency) < room;
        Numeral label = width >= WIDTH_FOR_UNITS ? number_with_unit(peak.frequency, plot->x.unit, 4)
                                                 : number_brief(peak.frequency, 4);
        if (!crowded)
            plot_label(plot, peak.frequency, peak.amplitude, INK_ACCENT, label.text);
    }
}

static double last_visible(const Spectrum *spectrum)
{
    size_t last = spectrum->count > 0 ? spectrum->count - 1 : 0;
    double highest = (double)last;
    while (spectrum->peak_count && last > 1 &&
           spectrum->amplitudes[last] < spectrum->peaks[0].amplitude * FAINTEST_LINEAR)
        last--;
    return fmin(1.5 * (double)last, highest) * spectrum->spacing;
}

Plot plot_spectrum(const Canvas *canvas, const Spectrum *spectrum, Axis amplitude)
{
    Axis f = axis_named("frequency", (Unit){"Hz", 1});
    Axis a = axis_named(amplitude.label, amplitude.unit);
    f.low = a.low = a.high = 0;
    f.high = amplitude.log ? spectrum->top : last_visible(spectrum);
    axis_round(&f);
    size_t count = (size_t)fmin(f.high / spectrum->spacing + 1, (double)spectrum->count);
    for (size_t i = 0; i < count; i++)
        axis_include(&a, spectrum->amplitudes[i]);
    a.log = amplitude.log;
    a.low = a.log ? a.high * FAINTEST_LOG : 0;
    a.high *= a.log ? 2 : 1.15; /* room above the highest peak for its label */
    axis_round(&a);

    Plot plot = plot_begin(canvas, f, a);
    for (size_t i = 1; i < count; i++)
        plot_line(&plot, (double)(i - 1) * spectrum->spacing,
                  fmax(spectrum->amplitudes[i - 1], a.low), (double)i * spectrum->spacing,
                  fmax(spectrum->amplitudes[i], a.low), ink_series(0));
    label_peaks(&plot, spectrum);
    return plot;
}

Plot plot_mode_shapes(const Canvas *canvas, const double *const *shapes, size_t count,
                      size_t coordinates)
{
    Axis x = {"coordinate", .low = 0.5, .high = (double)coordinates + 0.5, .whole = true};
    Plot plot = plot_begin(canvas, x, (Axis){"shape", .low = -1, .high = 1});
    plot_level(&plot, 0);
    bool marked = COLUMNS_PER_MARKER * (int)(coordinates * count) < plot.inside.area.width;
    for (size_t k = count; k-- > 0;) {
        const double *shape = shapes[k];
        for (size_t i = 1; i < coordinates; i++)
            plot_line(&plot, (double)i, shape[i - 1], (double)i + 1, shape[i], ink_series(k));
        for (size_t i = 0; marked && i < coordinates; i++)
            plot_marker(&plot, (double)i + 1, shape[i], ink_series(k));
    }
    return plot;
}
