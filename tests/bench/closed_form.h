/* The peers' double pendulum: its equations written by hand, and stepped by a plain loop or GSL. */
#pragma once

#include <gsl/gsl_errno.h>
#include <gsl/gsl_odeiv2.h>
#include <math.h>

#include "bench/subject.h"

#define MAP_DT 0.005
#define MAP_TIME 10.0

static inline void need(bool condition)
{
    insist(condition, "it could not run, or its results differ from the peer's");
}

/* Not constants, so that the compiler knows no more of them than the tape does. */
static struct {
    double m1, m2, l1, l2, g;
} peer;

static inline void peer_slope(const double *y, double *slope)
{
    double sine = sin(y[0] - y[1]);
    double cosine = cos(y[0] - y[1]);
    double mass = peer.m1 + peer.m2;
    double upper = -peer.m2 * peer.l2 * y[3] * y[3] * sine - mass * peer.g * sin(y[0]);
    double lower = peer.l1 * y[2] * y[2] * sine - peer.g * sin(y[1]);
    double inertia = peer.m1 + peer.m2 * sine * sine;
    slope[0] = y[2];
    slope[1] = y[3];
    slope[2] = (upper - peer.m2 * cosine * lower) / (peer.l1 * inertia);
    slope[3] = (mass * lower - cosine * upper) / (peer.l2 * inertia);
}

static inline void peer_step(double *y, double h)
{
    double k[4][4];
    double stage[4];
    peer_slope(y, k[0]);
    for (int s = 1; s < 4; s++) {
        for (int i = 0; i < 4; i++)
            stage[i] = y[i] + (s == 3 ? h : h / 2) * k[s - 1][i];
        peer_slope(stage, k[s]);
    }
    for (int i = 0; i < 4; i++)
        y[i] += h / 6 * (k[0][i] + 2 * k[1][i] + 2 * k[2][i] + k[3][i]);
}

/* The largest change of the energy over the largest kinetic energy, by the same sums for both. */
typedef struct {
    double first, worst, kinetic;
} Drift;

static inline void drift_add(Drift *drift, const double *y, bool first)
{
    double upper = peer.l1 * y[2];
    double lower = peer.l2 * y[3];
    double mass = peer.m1 + peer.m2;
    double kinetic =
        mass * upper * upper / 2 + peer.m2 * lower * (lower / 2 + upper * cos(y[0] - y[1]));
    double energy = kinetic - peer.g * (mass * peer.l1 * cos(y[0]) + peer.m2 * peer.l2 * cos(y[1]));
    if (first)
        *drift = (Drift){energy, 0, 0};
    drift->worst = fmax(drift->worst, fabs(energy - drift->first));
    drift->kinetic = fmax(drift->kinetic, kinetic);
}

static inline int gsl_slope(double t, const double *y, double *slope, void *unused)
{
    (void)t;
    (void)unused;
    peer_slope(y, slope);
    return GSL_SUCCESS;
}

static inline void peer_take_parameters(void)
{
    Subject subject = subject_open("double-pendulum", (const char *[]){NULL}, (Stepping){0}, 0);
    const Setup *setup = sim_setup(subject.sim);
    peer.m1 = setup_named(setup, "m1");
    peer.m2 = setup_named(setup, "m2");
    peer.l1 = setup_named(setup, "l1");
    peer.l2 = setup_named(setup, "l2");
    peer.g = setup_named(setup, "g");
    subject_close(&subject);
}

static inline gsl_odeiv2_driver *peer_driver(void)
{
    static const gsl_odeiv2_system system = {gsl_slope, NULL, 4, NULL};
    return gsl_odeiv2_driver_alloc_y_new(&system, gsl_odeiv2_step_rk8pd, 1e-3, 1e-13, 1e-13);
}

static inline bool peer_flips(double *y)
{
    for (int step = 0; step < MAP_TIME / MAP_DT && fabs(y[1]) <= M_PI; step++)
        peer_step(y, MAP_DT);
    return fabs(y[1]) > M_PI;
}
