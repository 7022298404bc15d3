/* What would give a hidden parameter away, other than by measuring the motion. */
#pragma once

#include "core/sim/sim.h"

bool secrecy_applies(const Sim *sim);

/* If anything is hidden: the energies, the multipliers, and a watch that is made of it, of a
 * multiplier or of an acceleration. */
bool secrecy_hides_column(const Sim *sim, size_t column);

/* Whether anything is drawn to a size that is hidden, so that the scene must have no scale. */
bool secrecy_hides_lengths(const Sim *sim);

/* Refuses a typed text that names anything hidden: "t > g" would be a way to read g. */
bool secrecy_allows(const Sim *sim, const char *text, Error *error);
