#include "lab/time_scale.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

#include "draw/must.h"
#include "lab/key_budget.h"

enum { MOST_STEPS = 8000, ENOUGH_STEPS = 2000, STEPS_PER_CHECK = 50 };

/* Periods, in seconds: those that can be watched in real time, and what others are brought to. */
static const double quickest = 0.1, slowest = 60, comfortable = 3;

/* In seconds: a trial that gets no further than the first is of a quick motion, however few its
 * steps; a period below the second is rounding; the last is for a trial with no end. */
static const double no_headway = 1e-7, least_period = 1e-100, end_of_time = 1e18;

/* What has been seen of one coordinate. */
typedef struct {
    double low, high, least_rate, most_rate;
} Excursion;

/* Where there are no coordinates, the vars stand in for them. */
static Slice watched_columns(const Sim *sim)
{
    return sim_degrees(sim) > 0 ? sim_places(sim)->q : sim_places(sim)->vars;
}

static void observe(const Sim *sim, Excursion *seen, bool first)
{
    size_t n = watched_columns(sim).count;
    const double *q = sim_values(sim) + watched_columns(sim).first;
    const double *rate = sim_degrees(sim) > 0 ? sim_rates(sim) : sim_var_rates(sim);
    for (size_t i = 0; i < n; i++) {
        Excursion old = first ? (Excursion){q[i], q[i], 0, 0} : seen[i];
        seen[i] = (Excursion){fmin(old.low, q[i]), fmax(old.high, q[i]),
                              fmin(old.least_rate, rate[i]), fmax(old.most_rate, rate[i])};
    }
}

/* The longest of pi range / top speed, which for a sine is its period. With `returning`, only of
 * the coordinates that have turned back or gone round. 0 if there is none. */
static double longest_period(const Sim *sim, const Excursion *seen, bool returning)
{
    double longest = 0;
    for (size_t i = 0; i < watched_columns(sim).count; i++) {
        double range = seen[i].high - seen[i].low;
        double speed = fmax(seen[i].most_rate, -seen[i].least_rate);
        bool round = sim_columns(sim)[watched_columns(sim).first + i].wraps && range > 2 * M_PI;
        bool back = seen[i].least_rate < 0 && seen[i].most_rate > 0;
        if (speed > 0 && (round || back || !returning))
            longest = fmax(longest, round ? 2 * M_PI / speed : M_PI * range / speed);
    }
    return longest;
}

static bool is_watchable(double period)
{
    return period >= quickest && period <= slowest;
}

/* Before a whole period has passed, a slow motion can look like the start of a quicker one. */
static bool shows_real_time_will_do(const Sim *sim, const Excursion *seen)
{
    double period = longest_period(sim, seen, false);
    return is_watchable(period) && sim_time(sim) > 1.5 * period;
}

/* 0 if the trial does not tell. */
static double try_motion(Sim *sim, Excursion *seen)
{
    size_t budget = KEY_BUDGET, steps = 1;
    observe(sim, seen, true);
    /* The first step tells what each one costs; to observe it costs as much again. */
    sim_advance(sim, DBL_MIN, NULL, &budget);
    size_t cost = 2 * (KEY_BUDGET - budget);
    Outcome outcome = SIM_BUSY;
    while (outcome == SIM_BUSY && steps < MOST_STEPS && budget > 0) {
        size_t one_step = 1;
        outcome = sim_advance(sim, end_of_time, NULL, &one_step);
        observe(sim, seen, false);
        budget_spend(&budget, cost);
        if (++steps % STEPS_PER_CHECK == 0 && shows_real_time_will_do(sim, seen))
            return 0;
    }
    if (outcome == SIM_STOPPED)
        return fmin(sim_time(sim), longest_period(sim, seen, false));
    double returning = longest_period(sim, seen, true), any = longest_period(sim, seen, false);
    if (returning >= quickest)
        return returning;
    bool conclusive = outcome == SIM_BUSY && (steps >= ENOUGH_STEPS || sim_time(sim) < no_headway);
    return conclusive && any < quickest ? any : 0;
}

double time_scale_find(const Sim *sim)
{
    if (sim_state_count(sim) == 0 || sim_step_cost(sim) / BUILD_SLOWNESS > KEY_BUDGET)
        return 1;
    Error ignored;
    Sim *trial = sim_new(sim_system(sim), sim_setup(sim), (Stepping){0}, &ignored);
    if (!trial)
        return 1;
    Excursion *seen = must(array_new(watched_columns(sim).count, sizeof *seen));
    double period = try_motion(trial, seen);
    free(seen);
    sim_free(trial);
    if (!(period > least_period) || is_watchable(period))
        return 1;
    return pow(10, round(log10(period / comfortable)));
}
