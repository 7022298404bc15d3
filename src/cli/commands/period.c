/* pendula period */
#include "core/measure/period.h"
#include "cli/measure.h"

/* A driven swing has the period of its drive; what varies is its amplitude. */
static bool choose_chart(Chart *chart, const Options *options, Error *error)
{
    return chart_choose_by_sweeps(chart, sim_depends_on_time(chart->sim) ? 1 : 0, options, error);
}

static Status run(const Options *options)
{
    Instrument instrument = {&instrument_period, .of = options_value(options, &option_of).text};
    return measure(options, (Measurement){instrument, choose_chart, .may_vanish = "period"});
}

const Command command_period = {
    .name = "period",
    .summary = "time a swing or a rotation",
    .details = "Writes the period, the amplitude and the kind of motion: swing, rotation, "
               "irregular or none. Without --time it watches for as long as it needs.",
    .example = "period pendulum theta=1deg:179deg:90 --plot",
    .options = OPTIONS(&option_of, TIMED_OPTIONS),
    .sweeps = true,
    .reserved = true,
    .run = run,
};
