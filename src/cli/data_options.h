/* The options by which `fit` and the lab read a file of measurements. */
#pragma once

#include "cli/command.h"
#include "cli/lists.h"
#include "lab/lab_data.h"

extern const Option option_data, option_match, option_where, option_free, option_data_skip,
    option_data_time;
#define DATA_OPTIONS                                                                               \
    &option_match, &option_where, &option_free, &option_data_skip, &option_data_time

/* Reports its own failure, and how the file was read. Destroy the observations either way. */
Status read_observations(const Options *options, const char *path, const Sim *sim,
                         Observations *observations);

/* Appends each name of each --free. */
void read_free_names(const Options *options, Arena *arena, Words *names);

/* What --data gives the lab. Zeroed it is empty. */
typedef struct {
    LabData data;
    Arena arena;
    Words names;
} LoadedData;

/* Reads the file of --data, if there is one, and checks the matches and the free names against the
 * system, which may be NULL. Reports its own failure. Destroy it either way. */
Status load_data(const Options *options, const System *system, const Setup *setup,
                 LoadedData *loaded);
void loaded_data_destroy(LoadedData *loaded);
