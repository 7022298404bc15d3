/* Runs the user's editor. */
#pragma once

#include "core/base/error.h"

/* Opens the file in $VISUAL, $EDITOR or else the system's editor, with its keys from `terminal`,
 * and waits. A hang-up or a signal to end the program ends the wait. Needs signals_catch. */
bool editor_run(const char *path, int terminal, Error *error);
