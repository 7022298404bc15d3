/* Loads a system and derives its equations, for the tests of what is printed. */
#pragma once

#include "core/derivation/derivation.h"
#include "support/suite.h"

typedef struct {
    System *system;
    Setup *setup;
    Derivation *derivation; /* NULL if the system has no symbolic form */
    Error error;
} Derived;

/* `model` is a built-in name, or a model's text if it has more than one line. `setting` is
 * NAME=VALUE, or NULL. */
Derived derived_open(const char *model, const char *setting);
void derived_close(Derived *derived);

/* A running copy, some way into its motion. */
Sim *derived_in_motion(const Derived *derived);

/* A chain of pendulums, typed out by the positions of its bobs. */
void write_typed_chain(int links, Text *out);
