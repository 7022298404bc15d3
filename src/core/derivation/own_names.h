/* Recognises the model's own definitions among the parts of its equations. */
#pragma once

#include "core/derivation/derivation.h"

/* Fills in `own_names`: each definition or watch that is one function or one bracket. */
bool own_names_find(Derivation *derivation, size_t effort);
