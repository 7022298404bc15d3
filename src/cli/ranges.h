/* Sweeps on the command line, NAME=FROM:TO:COUNT[:log] and NAME=A,B,C, and NAME=LOW:HIGH to search.
 */
#pragma once

#include "cli/options.h"
#include "core/study/sweep.h"

/* Whether a NAME=... is one of these, and not a plain setting. */
bool is_range(const char *word);

/* With `searches` there must be one range to search, which becomes the grid's last. The values may
 * use the settings of `setup`. Lists are kept in the arena. */
bool ranges_read(const Options *options, bool searches, const Model *model, const Setup *setup,
                 Arena *arena, ParameterGrid *grid, Warnings *warnings, Error *error);
