/* Sweeps on the command line, NAME=FROM:TO:COUNT[:log] and NAME=A,B,C, and NAME=LOW:HIGH to search.
 */
#pragma once

#include "cli/question.h"

/* Whether a NAME=... is one of these, and not a plain setting. */
bool is_range(const char *word);

/* Fills in the question's grid. If it searches there must be one range to search, which becomes the
 * last. The values may use the settings of `setup`. */
bool ranges_read(Question *question, const Options *options, const Model *model, const Setup *setup,
                 Warnings *warnings, Error *error);
