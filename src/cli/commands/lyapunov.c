/* pendula lyapunov */
#include "core/measure/lyapunov.h"
#include "cli/measure.h"

static bool choose_chart(Chart *chart, const Options *options, Error *error)
{
    return chart_choose_by_sweeps(chart, 0, options, error);
}

static Status run(const Options *options)
{
    Instrument instrument = {.kind = &instrument_lyapunov};
    return measure(options, (Measurement){instrument, .choose_chart = choose_chart});
}

const Command command_lyapunov = {
    .name = "lyapunov",
    .summary = "measure how fast neighbouring motions part",
    .details = "Writes the largest Lyapunov exponent in 1/s, over 200 s unless told otherwise.",
    .example = "lyapunov double-pendulum --time 1000",
    .options = OPTIONS(TIMED_OPTIONS),
    .sweeps = true,
    .reserved = true,
    .run = run,
};
