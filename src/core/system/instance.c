#include "core/system/engine.h"

#include <string.h>

static void extend(Slice *slice, size_t column)
{
    if (slice->count++ == 0)
        slice->first = column;
}

static void note_place(ColumnLayout *places, ColumnRole role, size_t column)
{
    switch (role) {
    case COLUMN_TIME:
        *places =
            (ColumnLayout){.q.first = column + 1, .v.first = column + 1, .potential = NOT_FOUND};
        break;
    case COLUMN_COORDINATE: extend(&places->q, column); break;
    case COLUMN_RATE: extend(&places->v, column); break;
    case COLUMN_KINETIC: places->kinetic = column; break;
    case COLUMN_POTENTIAL: places->potential = column; break;
    case COLUMN_ENERGY: places->energy = column; break;
    case COLUMN_WORK: places->work = column; break;
    case COLUMN_HEAT: places->heat = column; break;
    case COLUMN_MULTIPLIER: extend(&places->multipliers, column); break;
    case COLUMN_VAR: extend(&places->vars, column); break;
    case COLUMN_WATCH: extend(&places->watches, column); break;
    }
    if (places->potential == NOT_FOUND && role != COLUMN_KINETIC)
        places->kinetic = column + 1;
}

bool instance_add_column(Instance *instance, Column column, Error *error)
{
    note_place(&instance->places, column.role, instance->columns.count);
    column.name = arena_string(&instance->names, column.name, strlen(column.name));
    if (!column.unit.name)
        column.unit = (Unit){"", 1};
    return (column.name && LIST_ADD(instance->columns, column)) || error_no_memory(error);
}

bool instance_add_energy_columns(Instance *instance, bool with_parts, Unit unit, Error *error)
{
    const Column columns[] = {{.name = "kinetic", .role = COLUMN_KINETIC, .unit = unit},
                              {.name = "potential", .role = COLUMN_POTENTIAL, .unit = unit},
                              {.name = "energy", .role = COLUMN_ENERGY, .unit = unit},
                              {.name = "work", .role = COLUMN_WORK, .unit = unit}};
    for (size_t i = with_parts ? 0 : 2; i < COUNT(columns); i++)
        if (!instance_add_column(instance, columns[i], error))
            return false;
    return true;
}
