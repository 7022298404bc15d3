/* What the lab and `record` share. */
#pragma once

#include "cli/command.h"
#include "lab/lab.h"

extern const Option option_fps, option_paused;

/* Loads the system, if the options name one, and sees that it can start. Reports any failure. */
Status load_for_lab(const Options *options, System **system, Setup **setup);

/* Takes over the system and the setup, which may be NULL. NULL on failure. */
Lab *open_lab(const Options *options, System *system, Setup *setup, Look look, bool kiosk,
              Error *error);
