/* A measure of distance between two states of a system that does not depend on its units. Each
 * coordinate counts against the largest size that it has had, and each rate against that size times
 * a frequency learnt from the differences themselves. */
#pragma once

#include "core/sim/sim.h"

/* Arrays of 2 n numbers are the coordinates and then the rates. */
typedef struct {
    size_t n;
    double *sizes;
    double *peaks, *kin_peaks;
    size_t *kin;                         /* the first coordinate with the same unit */
    double coordinate_share, rate_share; /* their ratio is the frequency squared */
    double time;                         /* of the latest state */
    double *difference;                  /* 2 n; see gauge_compare */
    double *phase;                       /* 2 n, for gauge_displace */
} Gauge;

/* Takes its memory from the arena. False if that ran out. */
bool gauge_init(Gauge *gauge, const Sim *sim, Arena *arena);
void gauge_forget(Gauge *gauge);

/* Takes in the sizes of a state. */
void gauge_observe(Gauge *gauge, const Sim *sim);

/* Sets gauge->difference to an arbitrary direction about as long as the state is large. */
void gauge_pick_direction(Gauge *gauge, const Sim *sim);

/* Observes the sim, sets gauge->difference to the twin's state less the sim's, with whole turns
 * left out, and returns its length. */
double gauge_compare(Gauge *gauge, const Sim *sim, const Sim *twin);

double gauge_length(const Gauge *gauge, const double *difference);

/* Puts the twin at the sim's state plus `factor` times gauge->difference. */
bool gauge_displace(Gauge *gauge, const Sim *sim, double factor, Sim *twin, Problem *problem);
