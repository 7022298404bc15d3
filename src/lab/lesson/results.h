/* The teacher's table of what has been handed in. */
#pragma once

#include "core/base/error.h"

/* Adds CSV with a row for each hand-in, in the order of their files. Any other file in the folder
 * gets a warning. */
bool results_tabulate(const char *folder, Text *out, Warnings *warnings, Error *error);
