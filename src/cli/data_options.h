/* The options by which `fit` and the lab read a file of measurements. */
#pragma once

#include "cli/command.h"
#include "cli/lists.h"
#include "core/data/observations.h"

extern const Option option_match, option_where, option_free, option_data_skip, option_data_time;
#define DATA_OPTIONS                                                                               \
    &option_match, &option_where, &option_free, &option_data_skip, &option_data_time

/* Reports its own failure, and how the file was read. Destroy the observations either way. */
Status read_observations(const Options *options, const char *path, const Sim *sim,
                         Observations *observations);

/* Appends each name of each --free. */
void read_free_names(const Options *options, Arena *arena, Words *names);
