/* pendula section */
#include <math.h>

#include "cli/measure.h"

static const Option option_at = {"at", "'A=B'", .help = "a row each time A rises through B"};
static const Option option_strobe = {"strobe", "T", "a row at each multiple of T",
                                     .read = option_read_interval};

/* A column that varies by less than this holds only the error of locating the section. */
static const double PINNED = 1e-9;

/* A section pins one column down. An angle pinned at pi may wrap to either end. */
static bool is_pinned(const Chart *chart, size_t column)
{
    for (size_t row = 1; row < table_row_count(chart->table); row++) {
        double first = table_row(chart->table, 0)[column];
        double gap = table_row(chart->table, row)[column] - first;
        gap = table_column(chart->table, column)->wraps ? remainder(gap, 2 * M_PI) : gap;
        if (fabs(gap) > PINNED * fmax(1, fabs(first)))
            return false;
    }
    return true;
}

/* Dots of the first coordinate that the section leaves free, and its rate. */
static void paint_portrait(const Chart *planned, const Canvas *canvas)
{
    Chart chart = *planned;
    size_t n = sim_degrees(chart.sim);
    size_t first = chart.grid->count + 1;
    size_t coordinate = first;
    while (coordinate < first + n &&
           (is_pinned(&chart, coordinate) || is_pinned(&chart, coordinate + n)))
        coordinate++;
    bool is_free = coordinate < first + n;
    bool rate_tells_more =
        is_pinned(&chart, first) && fabs(table_row(chart.table, 0)[first + n]) > PINNED;
    chart.ys[0] = is_free ? coordinate : rate_tells_more ? first + n : first;
    if (is_free && chart.grid->count != 1) {
        chart.x = coordinate;
        chart.ys[0] = coordinate + n;
    }
    chart_dots(&chart, canvas);
}

static bool choose_chart(Chart *chart, const Options *options, Error *error)
{
    (void)error;
    size_t swept = chart->grid->count;
    chart_choose(chart, chart->is_chosen ? chart_dots : paint_portrait, swept == 1 ? 0 : swept,
                 swept + 1);
    chart->by_point = swept > 1 || options_have(options, &option_x);
    return true;
}

static Status run(const Options *options)
{
    if (options_have(options, &option_at) && options_have(options, &option_strobe))
        return report_text(STATUS_USAGE,
                           "a section is taken either --at a crossing or by --strobe");
    Instrument instrument = {&instrument_section,
                             .every = options_value(options, &option_strobe).duration,
                             .condition = options_value(options, &option_at).text};
    return measure(options, (Measurement){instrument, choose_chart, .may_vanish = "t"});
}

const Command command_section = {
    .name = "section",
    .summary = "take a Poincare section, by crossing or by strobe",
    .details = "Writes the columns of run at each rising crossing or each flash of the strobe, "
               "for 200 s unless told otherwise.",
    .example = "section double-pendulum --at 'theta1=0' --time 2000 --plot",
    .options = OPTIONS(&option_at, &option_strobe, TIMED_OPTIONS),
    .needs = OPTIONS(&option_at, &option_strobe),
    .sweeps = true,
    .reserved = true,
    .run = run,
};
