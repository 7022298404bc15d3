/* A built-in system under a benchmark, taking a fixed number of fixed steps from its start. */
#pragma once

#include <stdio.h>
#include <stdlib.h>

#include "core/sim/sim.h"

typedef struct {
    System *system;
    Sim *sim;
    Snapshot *start;
    double until;
} Subject;

static inline void insist(bool holds, const char *complaint)
{
    if (holds)
        return;
    fprintf(stderr, "bench: %s\n", complaint);
    exit(EXIT_FAILURE);
}

/* Takes over a system, or complains of `failure` if that is NULL. `settings` ends with NULL. */
static inline Subject subject_of(System *system, const Error *failure, const char *const *settings,
                                 Stepping stepping, int steps)
{
    Error error = {0};
    insist(system, failure->message);
    Subject subject = {.system = system, .until = steps * stepping.dt};
    Setup *setup = setup_new(subject.system->model);
    for (; *settings; settings++)
        insist(setup_assign_text(setup, *settings, NULL, &error), error.message);
    subject.sim = sim_new(subject.system, setup, stepping, &error);
    insist(subject.sim, error.message);
    subject.start = sim_save(subject.sim);
    setup_free(setup);
    return subject;
}

static inline Subject subject_open(const char *name, const char *const *settings, Stepping stepping,
                                   int steps)
{
    Error error = {0};
    return subject_of(system_load(name, &error), &error, settings, stepping, steps);
}

static inline void subject_close(Subject *subject)
{
    snapshot_free(subject->start);
    sim_free(subject->sim);
    system_free(subject->system);
}

/* For Contender.run. */
static inline void subject_run(void *context)
{
    Subject *subject = context;
    Error error = {0};
    insist(sim_restore(subject->sim, subject->start, &error), error.message);
    if (sim_advance(subject->sim, subject->until, NULL, NULL) != SIM_REACHED)
        insist(false, sim_ending(subject->sim)->message);
}
