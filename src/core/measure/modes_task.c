/* The modes as rows of a table. The task needs no request, and ends as it begins. */
#include <math.h>
#include <string.h>

#include "core/measure/cyclic.h"
#include "core/measure/instrument.h"
#include "core/measure/modes.h"

enum { LEADING_COLUMNS = 3, MOST_NAMED = 8 };

typedef struct {
    Task task;
    double *row;
    Routhian *routhian; /* these two are for a steady motion */
    bool *cyclic;
} Lister;

static ModesOptions options_of(const Task *task)
{
    const ModesOptions *options = task->instrument.options;
    return options ? *options : (ModesOptions){0};
}

static size_t shape_size(const Task *task, const Sim *sim)
{
    const Routhian *routhian = ((const Lister *)task)->routhian;
    return routhian ? routhian_remaining(routhian).count : sim_degrees(sim);
}

/* Which of the sim's coordinates a shape's i-th is. */
static size_t coordinate_of(const Task *task, size_t i)
{
    const Routhian *routhian = ((const Lister *)task)->routhian;
    return routhian ? routhian_remaining(routhian).items[i] : i;
}

static bool add_shape_columns(Task *task, const Sim *sim, size_t first, Error *error)
{
    for (size_t i = 0; i < shape_size(task, sim); i++) {
        const Column *own = &sim_columns(sim)[first + coordinate_of(task, i)];
        Column column = {own->name, own->role, .unit = {"", 1}};
        if (!task_add_heading(task, (Heading){.column = column}, error))
            return false;
    }
    return true;
}

static bool reduce(Lister *lister, const Sim *sim, Error *error)
{
    ModesOptions options = options_of(&lister->task);
    lister->cyclic = arena_alloc(&lister->task.arena, sim_degrees(sim) * sizeof *lister->cyclic);
    if (!lister->cyclic)
        return error_no_memory(error);
    bool is_known = options.degrees == sim_degrees(sim); /* a sweep may change their number */
    if (is_known || cyclic_find(sim, lister->cyclic, error))
        lister->routhian = routhian_new(sim, is_known ? options.cyclic : lister->cyclic, error);
    return lister->routhian != NULL;
}

static bool create(Task *task, const Sim *sim, Error *error)
{
    size_t n = sim_degrees(sim);
    Lister *lister = (Lister *)task;
    lister->row = arena_alloc(&task->arena, (LEADING_COLUMNS + 2 * n + 1) * sizeof *lister->row);
    return (lister->row || error_no_memory(error)) &&
           (!options_of(task).cyclic || reduce(lister, sim, error)) &&
           task_add_column(task, "mode", (Unit){"", 1}, error) &&
           task_add_column(task, "omega_squared", (Unit){"1/s^2", 1}, error) &&
           task_add_column(task, "omega", (Unit){"rad/s", 1}, error) &&
           add_shape_columns(task, sim, sim_places(sim)->q.first, error) &&
           (!options_of(task).decay ||
            (task_add_column(task, "decay", (Unit){"1/s", 1}, error) &&
             add_shape_columns(task, sim, sim_places(sim)->v.first, error)));
}

static void destroy(Task *task)
{
    routhian_free(((Lister *)task)->routhian);
}

static void name_value(Task *task, const char *separator, size_t column, double value)
{
    const Column *named = &sim_columns(task->sim)[column];
    error_append(&task->note, "%s %s = %g%s%s", separator, named->name, value / named->unit.factor,
                 named->unit.name[0] ? " " : "", named->unit.name);
}

static void name_equilibrium(Task *task, const Modes *modes)
{
    const Routhian *routhian = ((Lister *)task)->routhian;
    const ColumnLayout *places = sim_places(task->sim);
    Indices cyclic = routhian ? routhian_cyclic(routhian) : (Indices){0};
    bool moved = false;
    bool moving = false;
    bool unstable = false;
    for (size_t i = 0; i < modes->degrees; i++) {
        double start = sim_phase(task->sim)[coordinate_of(task, i)];
        moved |= fabs(modes->equilibrium[i] - start) > 1e-9 * fabs(start);
        moving |= sim_rates(task->sim)[coordinate_of(task, i)] != 0;
    }
    for (size_t k = 0; k < modes->count; k++)
        unstable |= modes->modes[k].unstable;
    bool at_rest = moving && cyclic.count == 0;
    if (!moved && !unstable && !at_rest)
        return;
    task_doubt(task, "the %s is %sat", cyclic.count > 0 ? "steady motion" : "equilibrium",
               unstable ? "unstable, " : "");
    for (size_t i = 0; i < modes->degrees && i < MOST_NAMED; i++)
        name_value(task, i ? "," : "", places->q.first + coordinate_of(task, i),
                   modes->equilibrium[i]);
    if (modes->degrees > MOST_NAMED)
        error_append(&task->note, ", ...");
    for (size_t i = 0; i < cyclic.count && i < MOST_NAMED; i++)
        name_value(task, ",", places->v.first + cyclic.items[i],
                   routhian_rates(routhian)[cyclic.items[i]]);
    if (at_rest)
        error_append(&task->note, "; it is one of rest, %s",
                     routhian ? "for no coordinate is cyclic" : "whatever the starting rates");
}

static bool hold_momenta(Lister *lister, Error *error)
{
    const Sim *sim = lister->task.sim;
    Indices held = routhian_cyclic(lister->routhian);
    if (!cyclic_find(sim, lister->cyclic, error))
        return false;
    for (size_t i = 0; i < held.count; i++)
        if (!lister->cyclic[held.items[i]])
            return error_set(error, "%s is not cyclic here, as it is at the ends of the sweep",
                             sim_columns(sim)[sim_places(sim)->q.first + held.items[i]].name);
    routhian_hold(lister->routhian, sim);
    return held.count < sim_degrees(sim) ||
           error_set(error, "every coordinate is cyclic, so nothing is left to oscillate");
}

static void begin(Task *task)
{
    Modes modes = {0};
    Lister *lister = (Lister *)task;
    double *row = lister->row;
    if ((lister->routhian && !hold_momenta(lister, &task->note)) ||
        !modes_find_steady(&modes, task->sim, lister->routhian, &task->note)) {
        modes_destroy(&modes);
        task_fail(task);
        return;
    }
    size_t n = modes.degrees;
    for (size_t k = 0; k < modes.count; k++) {
        const Mode *mode = &modes.modes[k];
        row[0] = (double)(k + 1);
        row[1] = mode->omega_squared;
        row[2] = mode->omega;
        memcpy(row + LEADING_COLUMNS, mode->shape, n * sizeof *row);
        row[LEADING_COLUMNS + n] = mode->decay;
        memcpy(row + LEADING_COLUMNS + n + 1, mode->shape + n, n * sizeof *row);
        task_add_row(task, row);
    }
    if (modes.at_kink)
        task_doubt(task, "the force has a kink or a jump at the equilibrium, so small swings are "
                         "not harmonic and these modes do not hold; 'pendula period' times them");
    else
        name_equilibrium(task, &modes);
    modes_destroy(&modes);
    task_finish(task);
}

const InstrumentKind instrument_modes = {
    .size = sizeof(Lister),
    .needs_phase = "find normal modes",
    .create = create,
    .destroy = destroy,
    .begin = begin,
};
