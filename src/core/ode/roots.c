#include "core/ode/roots.h"

#include <float.h>
#include <math.h>

enum { PEAK_ROUNDS = 40, ROOT_ROUNDS = 200 };

typedef struct {
    double time, margin;
} Sample;

static Sample sample(Margin function, double time)
{
    return (Sample){time, function.at(function.context, time)};
}

/* Golden-section search, which ends as soon as it finds the margin positive or out of reach. */
static Sample find_peak(Margin function, Sample low, Sample high)
{
    const double golden = 0.3819660112501051;
    Sample best = sample(function, low.time + golden * (high.time - low.time));
    for (int round = 0; round < PEAK_ROUNDS && !(best.margin > 0); round++) {
        if (best.margin + 4 * (best.margin - fmin(low.margin, high.margin)) < 0)
            break;
        bool rightwards = high.time - best.time > best.time - low.time;
        Sample far = rightwards ? high : low;
        Sample trial = sample(function, best.time + golden * (far.time - best.time));
        if (trial.margin > best.margin) {
            *(rightwards ? &low : &high) = best;
            best = trial;
        } else {
            *(rightwards ? &high : &low) = trial;
        }
    }
    return best;
}

/* False position with the Illinois rule; every fourth round halves, which bounds the worst case. */
static double find_root(Margin function, Sample low, Sample high)
{
    double resolution = 2 * DBL_EPSILON * high.time;
    int last_side = 0;
    for (int round = 1; round < ROOT_ROUNDS && high.time - low.time > 2 * resolution; round++) {
        double share = low.margin / (low.margin - high.margin);
        if (round % 4 == 0 || !(share >= 0 && share <= 1))
            share = 0.5;
        double time = low.time + share * (high.time - low.time);
        Sample next =
            sample(function, fmin(fmax(time, low.time + resolution), high.time - resolution));
        int side = next.margin > 0 ? 1 : -1;
        *(side > 0 ? &high : &low) = next;
        if (side == last_side)
            (side > 0 ? &low : &high)->margin /= 2;
        last_side = side;
    }
    return high.time;
}

bool tripwire_locate(Tripwire wire, double time, double margin, Margin function, double *when)
{
    if (!tripwire_is_near(wire, time, margin))
        return false;
    Sample low = {wire.time, wire.margin};
    Sample high = {time, margin};
    if (!(margin > 0))
        high = find_peak(function, low, high);
    if (!(high.margin > 0))
        return false;
    *when = find_root(function, low, high);
    return true;
}
