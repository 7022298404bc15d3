/* Contacts, frictions and rules in a derivation. For derivation/ only.
 *
 * Here the constraints' multipliers are numbered first, and the other forces after them. */
#pragma once

#include "core/derivation/sheet_writer.h"

/* Sets Derivation.forces and Derivation.reactions. A failure shows in algebra.failed. */
void reactions_derive(Derivation *derivation, size_t effort);

/* The name of a force that is numbered from the constraints' count on. */
const char *reactions_name(const Model *model, size_t number);

/* Adds an unknown impulse to `pushes` for each jump in the Lagrangian. Returns whether those can
 * change the energy. */
bool reactions_add_jumps(Derivation *derivation, Expr *pushes);

/* Whether some rule's reset can change a quantity. */
bool reactions_reset(const Derivation *derivation, Expr quantity);

void sheet_add_reactions(SheetWriter *writer, const Derivation *derivation);
