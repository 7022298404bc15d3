/* pendula modes */
#include <math.h>

#include "cli/measure.h"
#include "core/measure/modes.h"
#include "draw/plot/figures.h"

enum { OMEGA_COLUMN = 2, FIRST_SHAPE_COLUMN, MODES_SHOWN = 4 };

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
    Plot plot = plot_mode_shapes(canvas, shapes, count, sim_degrees(chart->sim));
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

static void inspect(void *context, Sim *sim)
{
    ModesOptions *own = context;
    own->decay = own->decay || modes_may_decay(sim);
}

static Status run(const Options *options)
{
    ModesOptions own = {0};
    Instrument instrument = {&instrument_modes, .options = &own};
    return measure(options,
                   (Measurement){instrument, choose_chart, inspect, &own, .may_vanish = "omega"});
}

const Command command_modes = {
    .name = "modes",
    .summary = "find the normal modes about the nearest equilibrium",
    .details = "Writes each mode's omega_squared, omega (empty if it is unstable) and shape, the "
               "lowest first.",
    .example = "modes double-pendulum theta1=0 theta2=0",
    .options = OPTIONS(TABLE_OPTIONS),
    .sweeps = true,
    .reserved = true,
    .run = run,
};
