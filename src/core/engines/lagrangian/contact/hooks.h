/* What the engine calls for a model whose ContactPlan is needed. */
#pragma once

#include "core/engines/lagrangian/program.h"

/* Wraps the instance's Dynamics, which must be complete. NULL if memory ran out. */
struct Contacts *contacts_new(Workspace *work);
void contacts_free(struct Contacts *contacts);

/* After the constraints have been met, at a start or an edit: moves the state out of its contacts
 * and chooses modes for it. Any impact waits for the first transition. */
bool contacts_resume(struct Contacts *contacts, double t, double *y, Error *error);

/* For Engine.touch. */
Touch contacts_touch(const struct Contacts *contacts, size_t multiplier);
