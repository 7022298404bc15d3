/* pendula escape */
#include "cli/measure.h"

static const Option option_when = {"when", "'A>B'", .help = "the condition to wait for"};

static bool choose_chart(Chart *chart, const Options *options, Error *error)
{
    chart->low_stands_out = true;
    return chart_choose_by_sweeps(chart, 0, options, error);
}

static Status run(const Options *options)
{
    Instrument instrument = {&instrument_escape,
                             .condition = options_value(options, &option_when).text};
    return measure(options, (Measurement){instrument, choose_chart, .may_vanish = "t"});
}

const Command command_escape = {
    .name = "escape",
    .summary = "find when a condition first holds",
    .details = "Writes that time, or an empty cell if it does not come within 100 s or --time.",
    .example = "escape double-pendulum --when 'abs(theta2) > pi'",
    .options = OPTIONS(&option_when, &option_time, TABLE_OPTIONS),
    .needs = OPTIONS(&option_when),
    .sweeps = true,
    .reserved = true,
    .run = run,
};
