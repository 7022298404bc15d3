/* Finds what is conserved. A law is claimed only where its rate of change simplifies to 0. */
#pragma once

#include "core/derivation/derivation.h"

/* Fills in the laws of a derivation that has all the rest. False on failure. */
bool laws_find(Derivation *derivation, const Setup *setup, size_t effort);

/* Whether a parameter is 0, and may be said to be. */
bool laws_take_as_zero(const Derivation *derivation, const Setup *setup, size_t setting);

/* How much of a coordinate's name its family shares. */
size_t laws_stem_length(const char *name);
const char *laws_axis(const char *name); /* what ends r3_x, or else nothing */
