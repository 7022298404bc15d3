/* The last pass of compiling a tape. For tape.c. */
#pragma once

#include "core/algebra/tape.h"

/* Makes each instruction take the last result as `a` where it can, and clears the `loads` and the
 * `stores` that this spares. No result changes by a bit. False if memory ran out. */
bool tape_chain(Tape *tape);
