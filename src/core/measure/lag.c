#include "core/measure/lag.h"

#include <complex.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/engines/lagrangian/equations.h"
#include "core/measure/observable.h"

enum { SAMPLES = 256 };

/* As shares of the force's range: what it may differ by after a period, and the least amplitude of
 * a fundamental that is more than the leak from a harmonic. */
static const double REPEATS_WITHIN = 1e-2, LEAST_FUNDAMENTAL = 1e-2;
/* A swing that leads by less than this many radians is in phase. */
static const double IN_PHASE = 1e-6;

typedef struct {
    double complex fundamental;
    double first, last, least, greatest;
} Drive;

/* Samples the forces over the period after the peak, with the system held at rest in `phase`. */
static void sample_forces(const Sim *sim, Swing swing, const ExprList *order, const double *phase,
                          double *values, Drive *drives)
{
    const Equations *equations = system_equations(sim_system(sim));
    Variables variables = sim_variables(sim);
    variables.of[VARIABLE_COORDINATE] = phase;
    variables.of[VARIABLE_RATE] = phase + equations->n;
    for (size_t k = 0; k <= SAMPLES; k++) {
        double turn = (double)k / SAMPLES;
        double t = swing.peak_time + turn * swing.period;
        variables.of[VARIABLE_TIME] = &t;
        graph_evaluate(&equations->graph, order, &variables, values);
        for (size_t i = 0; i < equations->n; i++) {
            double force = values[equations->force[i]];
            Drive *drive = &drives[i];
            if (k == 0)
                *drive = (Drive){0, force, force, force, force};
            else
                drive->fundamental +=
                    force * cexp(-2 * M_PI * turn * (double complex)I) * 2 / SAMPLES;
            drive->last = force;
            drive->least = fmin(drive->least, force);
            drive->greatest = fmax(drive->greatest, force);
        }
    }
}

static bool has_the_period(const Drive *drive)
{
    double range = drive->greatest - drive->least;
    return range > 0 && fabs(drive->last - drive->first) <= REPEATS_WITHIN * range &&
           cabs(drive->fundamental) >= LEAST_FUNDAMENTAL * range;
}

static double lag_of(const Drive *drives, size_t count, size_t own)
{
    double complex chosen = 0;
    for (size_t i = 0; i < count; i++)
        if (has_the_period(&drives[i]) && cabs(drives[i].fundamental) > cabs(chosen))
            chosen = drives[i].fundamental;
    if (own < count && has_the_period(&drives[own]))
        chosen = drives[own].fundamental;
    double lag = cabs(chosen) > 0 ? carg(chosen) : NAN;
    return lag < -IN_PHASE ? lag + 2 * M_PI : lag < 0 ? 0 : lag;
}

double lag_behind_drive(const Sim *sim, Swing swing)
{
    const Equations *equations = system_equations(sim_system(sim));
    if (!equations || !sim_depends_on_time(sim))
        return NAN;
    size_t n = equations->n;
    size_t own = swing.column - sim_places(sim)->q.first;
    ExprList order = {0};
    double *values = array_new(equations->graph.count, sizeof *values);
    double *phase = array_new(2 * n, sizeof *phase);
    Drive *drives = array_new(n, sizeof *drives);
    double lag = NAN;
    if (values && phase && drives && graph_reach(&equations->graph, equations->force, n, &order)) {
        memcpy(phase, sim_phase(sim), n * sizeof *phase);
        if (own < n)
            phase[own] = swing.middle;
        sample_forces(sim, swing, &order, phase, values, drives);
        lag = lag_of(drives, n, own);
    }
    free(order.items);
    free(values);
    free(phase);
    free(drives);
    return lag;
}
