/* NAME=FROM:TO:COUNT on the command line. */
#pragma once

#include "cli/options.h"
#include "core/study/sweep.h"

/* The ends may use the settings of `setup`. */
bool ranges_read(const Options *options, const Model *model, const Setup *setup,
                 ParameterGrid *grid, Warnings *warnings, Error *error);
