/* Runs a copy ahead to learn how far the motion will reach, so that the frame and the energy bars
 * can be set before it gets there. */
#pragma once

#include "core/sim/sim.h"
#include "draw/hull.h"

typedef struct {
    Hull hull;
    double most_kinetic, least_potential, most_potential;
} Reach;

Reach reach_of(const Sim *sim, const Scene *scene);
void reach_merge(Reach *reach, const Reach *other);

/* Zeroed it is idle. */
typedef struct {
    Sim *sim; /* NULL unless it is on its way */
    Scene scene;
    double start, pace;
    size_t samples, allowance;
    Reach soon, all;     /* over the next few seconds, and as far as it has gone */
    double halfway_size; /* of `all` */
    bool drifts;         /* the motion goes ever farther, so only `soon` is worth showing */
} Scout;

void scout_send(Scout *scout, const Sim *sim, const Scene *scene, double pace);
void scout_destroy(Scout *scout);

/* Returns true when it has arrived, and is idle again. */
bool scout_advance(Scout *scout, size_t *budget);

/* What to make room for, by what it knows so far. */
const Reach *scout_report(const Scout *scout);

/* The time up to which `soon` holds. */
double scout_soon_until(const Scout *scout);
