/* A saved experiment: "use SYSTEM" and some "set" lines. */
#pragma once

#include "core/ode/stepping.h"
#include "core/system/setup.h"
#include "core/system/system.h"

/* Adds the text of a file that is to lie at `path`. It holds the system's own text if it cannot
 * use the system by a name or a path. */
void experiment_file_compose(const System *system, const Setup *setup, Stepping stepping,
                             const char *path, Text *out);
