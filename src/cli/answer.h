/* Runs an instrument, once, over a sweep or in a search, and writes its answer as CSV or a chart.
 */
#pragma once

#include "cli/question.h"

/* The question's table keeps the rows for `chart`, which is NULL for CSV. A lone run moves the sim
 * on. After Ctrl-C it writes what there is and does not return. */
Status answer(const Options *options, Question *question, Sim *sim, Chart *chart);
