/* A built-in system set up for a test. Whatever should not fail here fails the test if it does. */
#pragma once

#include "core/sim/sim.h"
#include "support/suite.h"

typedef struct {
    System *system;
    Sim *sim;
} Rig;

/* `settings` are words: NAME=VALUE, or the name of a preset. They must draw no warning. */
Rig rig_open(const char *name, const char *settings);
Rig rig_open_stepping(const char *name, const char *settings, Stepping stepping);
void rig_close(Rig rig);

/* Why the system will not start with these settings. */
Error rig_refusal(const char *name, const char *settings, Stepping stepping);

/* Changes parameters in mid-run. */
void rig_edit(Rig rig, const char *settings);

double rig_value(Rig rig, const char *column);
double rig_setting(Rig rig, const char *name);

void rig_run_to(Rig rig, double t);

/* These return the time: of a `stop when`, and of the column's next pass through a level. */
double rig_run_to_stop(Rig rig);
double rig_run_to_crossing(Rig rig, const char *column, double level, double direction);

/* The time from the column's next rise through the level to the one after. */
double rig_period(Rig rig, const char *column, double level);

typedef struct {
    double least, most;
} Extent;

/* Runs on for a while, and gives the extent of a column over a thousand samples. */
Extent rig_extent(Rig rig, const char *column, double duration);

/* Likewise the largest energy error, against the largest kinetic energy of the whole run. */
double rig_energy_error(Rig rig, double duration);
