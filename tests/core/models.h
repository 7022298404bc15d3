/* Loads and runs a model's text through the core alone. */
#pragma once

#include "core/sim/trigger.h"
#include "support/suite.h"

/* What these return lasts until the test ends. `settings` is NAME=VALUE with ';' between. */
System *system_of(const char *text);
Setup *setup_of(const System *system, const char *settings);
Sim *sim_with(const System *system, const char *settings, Stepping stepping);
Sim *sim_of(const char *text);

/* The described error of a text that cannot be loaded or started; fails the test if it can. */
const char *refusal_of(const char *text);
const char *warnings_of(const char *text);
const char *described(const Error *error);

/* A trigger on a condition, or on a column's passing a level. */
Trigger *trigger_of(const Sim *sim, const char *condition, ConditionKind kind);
Trigger *trigger_at(const Sim *sim, size_t column, double level, double direction);

void run_to(Sim *sim, double t);
double column(const Sim *sim, const char *name);

/* The largest energy error in a hundred samples up to a time. */
double energy_error(Sim *sim, double until);
