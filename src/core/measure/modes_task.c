/* The modes as rows of a table. The task needs no request, and ends as it begins. */
#include <math.h>
#include <string.h>

#include "core/linalg/vector.h"
#include "core/measure/instrument.h"
#include "core/measure/modes.h"

enum { LEADING_COLUMNS = 3, MOST_NAMED = 8 };

typedef struct {
    Task task;
    double *row;
} Lister;

static ModesOptions options_of(const Task *task)
{
    const ModesOptions *options = task->instrument.options;
    return options ? *options : (ModesOptions){0};
}

static bool add_shape_columns(Task *task, const Sim *sim, size_t first, Error *error)
{
    for (size_t i = first; i < first + sim_degrees(sim); i++) {
        Column column = {sim_columns(sim)[i].name, sim_columns(sim)[i].role, .unit = {"", 1}};
        if (!task_add_heading(task, (Heading){.column = column}, error))
            return false;
    }
    return true;
}

static bool create(Task *task, const Sim *sim, Error *error)
{
    size_t n = sim_degrees(sim);
    Lister *lister = (Lister *)task;
    lister->row = arena_alloc(&task->arena, (LEADING_COLUMNS + 2 * n + 1) * sizeof *lister->row);
    return (lister->row || error_no_memory(error)) &&
           task_add_column(task, "mode", (Unit){"", 1}, error) &&
           task_add_column(task, "omega_squared", (Unit){"1/s^2", 1}, error) &&
           task_add_column(task, "omega", (Unit){"rad/s", 1}, error) &&
           add_shape_columns(task, sim, sim_places(sim)->q.first, error) &&
           (!options_of(task).decay ||
            (task_add_column(task, "decay", (Unit){"1/s", 1}, error) &&
             add_shape_columns(task, sim, sim_places(sim)->v.first, error)));
}

static void name_equilibrium(Task *task, const Modes *modes)
{
    const double *start = sim_phase(task->sim);
    const Column *coordinates = sim_columns(task->sim) + sim_places(task->sim)->q.first;
    bool moved = false;
    bool unstable = false;
    for (size_t i = 0; i < modes->degrees; i++)
        moved |= fabs(modes->equilibrium[i] - start[i]) > 1e-9 * fabs(start[i]);
    for (size_t k = 0; k < modes->count; k++)
        unstable |= modes->modes[k].unstable;
    bool moving = vector_largest(modes->degrees, start + modes->degrees) > 0;
    if (!moved && !unstable && !moving)
        return;
    error_set(&task->note, "the equilibrium is %sat", unstable ? "unstable, " : "");
    for (size_t i = 0; i < modes->degrees && i < MOST_NAMED; i++) {
        Unit unit = coordinates[i].unit;
        error_append(&task->note, "%s %s = %g%s%s", i ? "," : "", coordinates[i].name,
                     modes->equilibrium[i] / unit.factor, unit.name[0] ? " " : "", unit.name);
    }
    task->note.kind = ERROR_DOUBT;
    if (modes->degrees > MOST_NAMED)
        error_append(&task->note, ", ...");
    if (moving)
        error_append(&task->note, "; it is one of rest, whatever the starting rates");
}

static void begin(Task *task)
{
    Modes modes;
    double *row = ((Lister *)task)->row;
    if (!modes_find(&modes, task->sim, &task->note)) {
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
    name_equilibrium(task, &modes);
    modes_destroy(&modes);
    task_finish(task);
}

const InstrumentKind instrument_modes = {
    .size = sizeof(Lister),
    .needs_phase = "find normal modes",
    .create = create,
    .begin = begin,
};
