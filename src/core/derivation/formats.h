/* A derivation as a whole file. Each sets out->failed if memory runs out. */
#pragma once

#include "core/derivation/derivation.h"

/* In the model language, with the words as comments; q'' is an acceleration. */
void derivation_as_text(const Derivation *derivation, const char *title, Text *out);

/* A document that needs only amsmath. */
void derivation_as_latex(const Derivation *derivation, const char *title, Text *out);

/* A module with the setup's parameters, less any that are hidden, and rhs(t, state) for SciPy's
 * solve_ivp. It starts from the present state of `start` or, if that is NULL, from the setup's. */
void derivation_as_python(const Derivation *derivation, const char *title, const Setup *setup,
                          const Sim *start, Text *out);
