/* pendula potential */
#include "core/measure/potential.h"

#include <stdlib.h>
#include <string.h>

#include "cli/lists.h"
#include "cli/measure.h"

enum { USUAL_POINTS = 201 };

static const Option option_along = {"of", "NAME", .help = "the coordinate to vary (the first)"};
static const Option option_range = {"range", "A:B:N",
                                    .help = "N of its values from A to B (around its well)"};

/* FROM:TO, FROM:TO:COUNT or FROM:TO:COUNT:log */
static bool read_range(const char *text, Arena *arena, PotentialOptions *own, Error *error)
{
    Words parts = {0};
    split_list(text, ':', arena, &parts);
    const char **part = parts.items;
    bool sound = parts.count >= 2 && parts.count <= 4 && part[0][0] && part[1][0] &&
                 (parts.count < 3 ||
                  read_count(part[2], strlen(part[2]), POTENTIAL_POINT_LIMIT, &own->count)) &&
                 (parts.count < 4 || strcmp(part[3], "log") == 0);
    if (sound)
        *own = (PotentialOptions){part[0], part[1], own->count, parts.count == 4};
    free(parts.items);
    return sound || error_set(error,
                              "--range is written FROM:TO:COUNT, with up to the limit of 1,000,000 "
                              "points, not '%s'",
                              text);
}

static bool choose_chart(Chart *chart, const Options *options, Error *error)
{
    (void)options;
    (void)error;
    size_t swept = chart->grid->count;
    chart_choose(chart, chart_curves, swept, swept + 1);
    chart->by_point = swept > 0;
    return true;
}

static Status run(const Options *options)
{
    Error error;
    Arena arena = {0};
    PotentialOptions own = {.count = USUAL_POINTS};
    const char *range = options_value(options, &option_range).text;
    bool read = !range || read_range(range, &arena, &own, &error);
    Measurement measurement = {
        {&instrument_potential, .of = options_value(options, &option_along).text, .options = &own},
        .choose_chart = choose_chart};
    if (measure_searches(options)) {
        own.count = 0;
        measurement.argument = (ArgumentRange){own.from, own.to};
    }
    Status status = read ? measure(options, measurement) : report(STATUS_USAGE, &error);
    arena_destroy(&arena);
    return status;
}

const Command command_potential = {
    .name = "potential",
    .summary = "tabulate the effective potential along a coordinate",
    .details = "Writes the energy with the start's cyclic momenta held, and the other coordinates "
               "at rest at their starts. A search runs along --range, if that is given.",
    .example = "potential kepler --of r --range 0.2:3:100 --plot",
    .options = OPTIONS(&option_along, &option_range, TABLE_OPTIONS),
    .sweeps = true,
    .run = run,
};
