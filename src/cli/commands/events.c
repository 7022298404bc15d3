/* pendula events */
#include "cli/measure.h"

enum { IMPULSE_COLUMN = 3 };

/* The impulses against the time, or against a swept setting. */
static bool choose_chart(Chart *chart, const Options *options, Error *error)
{
    (void)options;
    (void)error;
    size_t swept = chart->grid->count;
    chart_choose(chart, chart_dots, 0, swept + IMPULSE_COLUMN);
    return true;
}

static Status run(const Options *options)
{
    return measure(options,
                   (Measurement){{.kind = &instrument_events}, .choose_chart = choose_chart});
}

const Command command_events = {
    .name = "events",
    .summary = "list impacts, partings, sticks and slips",
    .details = "Writes a row for each, and for each firing of a when or an every, with the state "
               "just after it, up to 10 s or --time.",
    .example = "events bouncing-ball --time 2",
    .options = OPTIONS(TIMED_OPTIONS),
    .sweeps = true,
    .run = run,
};
