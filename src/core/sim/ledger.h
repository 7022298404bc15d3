/* The books: energy - work must stay what it was. The work is the sum of three accounts: driving,
 * less heat, and edits. For sim/ only; each function reads the latest sample. */
#pragma once

#include "core/sim/running.h"

double ledger_balance(const Sim *sim);

/* Takes the sample in, and notes a drift beyond the accuracy that was asked for. */
void ledger_check(Sim *sim, bool after_jump);

/* Bounds the column of the work, or of the energy, over the latest step of an integrator; any other
 * column is left unbounded. It may take samples. */
Interval ledger_range(Sim *sim, size_t column);
