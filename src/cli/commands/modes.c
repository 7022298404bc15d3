/* pendula modes */
#include <math.h>
#include <stdlib.h>

#include "cli/measure.h"
#include "core/measure/cyclic.h"
#include "core/measure/modes.h"
#include "draw/must.h"
#include "draw/plot/figures.h"

enum { OMEGA_COLUMN = 2, FIRST_SHAPE_COLUMN, MODES_SHOWN = 4 };

static const Option option_steady = {"steady",
                                     .help = "about a steady motion, with the cyclic momenta held"};

static void paint_shapes(const Chart *chart, const Canvas *canvas)
{
    size_t rows = table_row_count(chart->table);
    size_t count = rows < MODES_SHOWN ? rows : MODES_SHOWN;
    const double *shapes[MODES_SHOWN];
    Numeral omegas[MODES_SHOWN];
    const char *names[MODES_SHOWN];
    for (size_t k = 0; k < count; k++) {
        const double *row = table_row(chart->table, k);
        shapes[k] = row + FIRST_SHAPE_COLUMN;
        omegas[k] = number_with_unit(row[OMEGA_COLUMN], (Unit){"rad/s", 1}, 4);
        names[k] = isnan(row[OMEGA_COLUMN]) ? "unstable" : omegas[k].text;
    }
    size_t coordinates = 0;
    for (size_t i = FIRST_SHAPE_COLUMN; i < table_width(chart->table); i++)
        coordinates += table_column(chart->table, i)->role == COLUMN_COORDINATE;
    Plot plot = plot_mode_shapes(canvas, shapes, count, coordinates);
    plot_legend(&plot, names, count);
}

static bool choose_chart(Chart *chart, const Options *options, Error *error)
{
    (void)options;
    (void)error;
    size_t swept = chart->grid->count;
    chart_choose(chart, swept > 0 || chart->is_chosen ? chart_dots : paint_shapes, 0,
                 swept + OMEGA_COLUMN);
    return true;
}

typedef struct {
    ModesOptions options;
    bool steady;
    bool *cyclic;
} Inspection;

/* A momentum is held if it is cyclic at both ends of a sweep. */
static Routhian *hold_cyclic(Inspection *inspection, const Sim *sim, Error *error)
{
    size_t n = sim_degrees(sim);
    bool *cyclic = must(array_new(n, sizeof *cyclic));
    bool found = cyclic_find(sim, cyclic, error);
    for (size_t i = 0; n == inspection->options.degrees && i < n; i++)
        cyclic[i] &= inspection->cyclic[i];
    free(inspection->cyclic);
    inspection->options.cyclic = inspection->cyclic = cyclic;
    inspection->options.degrees = n;
    Routhian *routhian = found ? routhian_new(sim, cyclic, error) : NULL;
    if (routhian)
        routhian_hold(routhian, sim);
    return routhian;
}

static bool inspect(void *context, Sim *sim, Error *error)
{
    Inspection *inspection = context;
    Routhian *routhian = inspection->steady ? hold_cyclic(inspection, sim, error) : NULL;
    if (inspection->steady && !routhian)
        return false;
    inspection->options.decay = inspection->options.decay || modes_may_decay(sim, routhian);
    routhian_free(routhian);
    return true;
}

static Status run(const Options *options)
{
    Inspection inspection = {.steady = options_have(options, &option_steady)};
    Instrument instrument = {&instrument_modes, .options = &inspection.options};
    Status status = measure(options, (Measurement){instrument, choose_chart, inspect, &inspection,
                                                   .may_vanish = "omega"});
    free(inspection.cyclic);
    return status;
}

const Command command_modes = {
    .name = "modes",
    .summary = "find the normal modes about the nearest equilibrium",
    .details = "Writes each mode's omega_squared, omega (empty if it is unstable) and shape, the "
               "lowest first.",
    .example = "modes double-pendulum theta1=0 theta2=0",
    .options = OPTIONS(&option_steady, TABLE_OPTIONS),
    .sweeps = true,
    .reserved = true,
    .run = run,
};
