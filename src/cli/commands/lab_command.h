/* What the lab, `lesson` and `record` share. */
#pragma once

#include "cli/data_options.h"
#include "lab/lab.h"

extern const Option option_fps, option_paused, option_no_mouse, option_record, option_kiosk,
    option_student, option_hand_in;
#define LAB_OPTIONS                                                                                \
    &option_force, LOOK_OPTIONS, &option_fps, &option_no_mouse, &option_paused, &option_record,    \
        &option_kiosk, &option_student, &option_hand_in

/* Runs the lab on the terminal: on that lesson or, with NULL, on the options' system. */
Status run_lab(const Options *options, const char *lesson);

/* Loads the system and the data, if the options name them, and sees that it can start. Reports any
 * failure. Destroy the data either way, after the lab. */
Status load_for_lab(const Options *options, System **system, Setup **setup, LoadedData *data);

/* Takes over the system and the setup, which may be NULL. NULL on failure. */
Lab *open_lab(const Options *options, System *system, Setup *setup, const LoadedData *data,
              Look look, bool kiosk, Error *error);
