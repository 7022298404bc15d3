/* A system ready to run: a model and the engine that moves it. It is immutable, so any number of
 * running copies and threads may share it. */
#pragma once

#include "core/system/setup.h"

/* A key that a system would like for one of its settings. */
typedef struct {
    char key; /* one of < > v x */
    const char *setting;
    enum { SHORTCUT_ADD, SHORTCUT_TOGGLE } action; /* a toggle goes between 0 and `amount` */
    double amount;
    const char *label;
} Shortcut;

typedef struct System {
    struct System *self; /* by which even a const one can be shared */
    const char *name;    /* as it was asked for */
    const char *path;    /* its file; NULL if it is built in or came from standard input */
    bool named;          /* it is in the catalogue, so `use NAME` finds it */
    const char *source;  /* decoded */
    Model *model;        /* with its title, settings, presets and warnings */
    const Shortcut *shortcuts;
    size_t shortcut_count;

    const struct Engine *engine;
    void *compiled;
    Arena names;
    atomic_size_t sharers; /* beyond its first owner */
} System;

/* Opens a name of the catalogue, a file, or "-" for standard input. NULL on failure. */
System *system_load(const char *name, Error *error);

/* Compiles bytes as if they had been read from the file `path`. */
System *system_from_text(const char *path, const char *bytes, size_t length, Error *error);

/* Each system_share needs a system_free of its own. Both are safe in any thread. */
System *system_share(const System *system);
void system_free(System *system);

/* The system as it is for a setup's counts, shared or newly built, and in `fitted` a resolved copy
 * of the setup for it. The caller frees both. NULL on failure. */
System *system_for_setup(const System *system, const Setup *setup, Setup **fitted, Error *error);

/* What `pendula show` prints: the source or, for a system with an engine of its own, a file that
 * uses it and sets every parameter. */
void system_show(const System *system, Text *out);

/* The Euler-Lagrange terms (lagrangian/equations.h), or NULL if it has no symbolic form. */
const struct Equations *system_equations(const System *system);
