/* A measure of distance between two states of a system that does not depend on its units. Each
 * coordinate counts against the largest size that it has had, and each rate against that size times
 * a frequency learnt from the differences themselves. A var counts as a coordinate does. */
#pragma once

#include "core/sim/sim.h"

typedef struct {
    size_t n, vars;
    size_t count;  /* of a whole state: the coordinates, the rates and the vars */
    double *sizes; /* this and the next three: of the coordinates and then the vars */
    double *peaks, *kin_peaks;
    size_t *kin;                         /* the first coordinate with the same unit */
    double coordinate_share, rate_share; /* their ratio is the frequency squared */
    double time;                         /* of the latest state */
    double *difference;                  /* a whole state; see norm_compare */
    double *phase;                       /* likewise, for norm_displace */
} StateNorm;

/* Takes its memory from the arena. False if that ran out. */
bool norm_init(StateNorm *norm, const Sim *sim, Arena *arena);
void norm_forget(StateNorm *norm);

/* Takes in the sizes of a state. */
void norm_observe(StateNorm *norm, const Sim *sim);

/* Sets norm->difference to an arbitrary direction about as long as the state is large. */
void norm_pick_direction(StateNorm *norm, const Sim *sim);

/* Observes the sim, sets norm->difference to the twin's state less the sim's, with whole turns
 * left out, and returns its length. */
double norm_compare(StateNorm *norm, const Sim *sim, const Sim *twin);

/* The same, but the norm learns nothing from it. */
double norm_distance(StateNorm *norm, const Sim *sim, const Sim *twin);

double norm_length(const StateNorm *norm, const double *difference);

/* Puts the twin at the sim's state plus `factor` times norm->difference. */
bool norm_displace(StateNorm *norm, const Sim *sim, double factor, Sim *twin, Error *error);
