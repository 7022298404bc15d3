/* Runs an instrument, once or over a sweep, and writes its answer as CSV or as a chart. */
#pragma once

#include "cli/chart.h"
#include "cli/command.h"

/* `table` has the headings, and keeps the rows for `chart`, which is NULL for CSV. A lone run moves
 * the sim on. After Ctrl-C it writes what there is and does not return. */
Status answer(const Options *options, const Instrument *instrument, const ParameterGrid *grid,
              Sim *sim, Table *table, Chart *chart);
