/* pendula spectrum */
#include "core/measure/spectrum.h"
#include "cli/measure.h"
#include "draw/must.h"
#include "draw/plot/figures.h"

static const Option option_peaks = {"peaks", .help = "only the peaks, the strongest first"};

static void paint_spectrum(const Chart *chart, const Canvas *canvas)
{
    const Spectrum *spectrum = spectrum_reading(chart->task);
    must_succeed(spectrum != NULL);
    Axis amplitude = axis_of_column(table_column(chart->table, chart->ys[0]));
    plot_spectrum(canvas, spectrum, amplitude);
}

static bool choose_chart(Chart *chart, const Options *options, Error *error)
{
    (void)options;
    (void)error;
    size_t swept = chart->grid->count;
    if (swept > 0)
        chart_choose(chart, chart_dots, 0, swept);
    else
        chart_choose(chart, chart->is_chosen ? chart_curves : paint_spectrum, 0, 2);
    return true;
}

static Status run(const Options *options)
{
    /* A plot shows the whole of one spectrum, or the peaks along a sweep. A search is about the
     * strongest peak. */
    SpectrumOptions own = {.peaks = options_have(options, &option_plot)
                                        ? options->sweeps.count > 0
                                        : options_have(options, &option_peaks) ||
                                              measure_searches(options)};
    Instrument instrument = {&instrument_spectrum,
                             .every = options_value(options, &option_every).duration,
                             .of = options_value(options, &option_of).text, .options = &own};
    return measure(options, (Measurement){instrument, .choose_chart = choose_chart});
}

const Command command_spectrum = {
    .name = "spectrum",
    .summary = "find the frequencies in a motion",
    .details = "Writes the frequency in Hz, omega and the amplitude, from 200 s of motion unless "
               "told otherwise.",
    .example = "spectrum double-pendulum theta1=5deg theta2=0 --peaks",
    .options = OPTIONS(&option_of, &option_peaks, &option_every, TIMED_OPTIONS),
    .sweeps = true,
    .reserved = true,
    .run = run,
};
