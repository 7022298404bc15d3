/* pendula run */
#include "cli/measure.h"

/* A system without coordinates shows the two columns after t, its energies. */
static bool choose_chart(Chart *chart, const Options *options, Error *error)
{
    (void)options;
    (void)error;
    size_t swept = chart->grid->count;
    size_t degrees = sim_degrees(chart->sim);
    size_t wanted = swept > 0 ? 1 : degrees > 0 ? degrees : 2;
    chart_choose(chart, chart_curves, swept, swept + 1);
    for (; chart->y_count < wanted && chart->y_count < CHART_SERIES_LIMIT; chart->y_count++)
        chart->ys[chart->y_count] = swept + 1 + chart->y_count;
    chart->by_point = swept > 0;
    return true;
}

static Status run(const Options *options)
{
    Instrument instrument = {&instrument_trajectory,
                             .every = options_value(options, &option_every).duration};
    return measure(options, (Measurement){instrument, choose_chart, .searches_last_row = true});
}

const Command command_run = {
    .name = "run",
    .summary = "tabulate the motion",
    .details = "Writes t, the coordinates, their rates, the energies, the work, the multipliers "
               "and the watches as CSV, every 0.01 s for 10 s unless told otherwise.",
    .example = "run pendulum theta=170deg --time 20 --plot",
    .options = OPTIONS(&option_every, TIMED_OPTIONS),
    .sweeps = true,
    .reserved = true,
    .run = run,
};
