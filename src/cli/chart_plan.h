/* Settles the picture and its columns: the command's choice, and then the user's. */
#pragma once

#include "cli/question.h"

/* Fails if there would be nothing to draw. */
bool chart_plan(Chart *chart, const Question *question, const Options *options,
                const Measurement *measurement, Error *error);
