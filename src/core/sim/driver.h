/* Runs the integrator for an engine with Dynamics, and says why when it cannot. For sim/ only. */
#pragma once

#include "core/sim/running.h"

/* After Engine.create: sets the sizes. Then, once there is a state, makes the rest. */
void driver_measure(Sim *sim);
bool driver_create(Sim *sim);
void driver_destroy(Sim *sim);

/* Takes in the present settings and stepping. */
void driver_prepare(Sim *sim);

/* Whether a feature limits the steps at those. */
bool driver_heeds_feature(const Sim *sim, size_t feature);

/* These do for Dynamics what a Scheme does. */
bool driver_start(Sim *sim, Error *error);
bool driver_step(Sim *sim, double *end, Error *error);
void driver_sample(Sim *sim, double t);
bool driver_resume(Sim *sim, Error *error);

/* Goes on from a truncated step. */
bool driver_restart(Sim *sim, Error *error);

/* Whether the latest step is so short beside the motion's changes that a parabola follows it: its
 * method is of low order, and the forces' features would allow a step 1/`fineness` times as long.
 */
bool driver_step_is_short(Sim *sim, double fineness);

/* Returns false. */
bool driver_refuse_chatter(Sim *sim, Error *error);
