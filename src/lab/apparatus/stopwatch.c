#include "lab/apparatus/stopwatch.h"

#include <math.h>

/* Half swings that differ by more than this factor are not those of one oscillation. */
static const double most_unevenness = 1.5;

void stopwatch_start(Stopwatch *stopwatch, double t)
{
    *stopwatch = (Stopwatch){STOPWATCH_RUNNING, .start = t, .lap_end = t};
}

void stopwatch_lap(Stopwatch *stopwatch, double t)
{
    stopwatch->laps++;
    stopwatch->last_lap = t - stopwatch->lap_end;
    stopwatch->lap_end = t;
}

/* The mean time between the turning points since `from`, or 0 if it is not steady. */
static double half_swing(const History *history, size_t rate_column, double from)
{
    double first = 0, last = 0, shortest = INFINITY, longest = 0, before = 0;
    size_t turns = 0;
    for (size_t i = 0; i < history->count; i++) {
        const double *row = history_row(history, i);
        if (row[0] >= from && row[rate_column] * before < 0) {
            shortest = turns ? fmin(shortest, row[0] - last) : shortest;
            longest = turns ? fmax(longest, row[0] - last) : longest;
            first = turns++ ? first : row[0];
            last = row[0];
        }
        before = row[rate_column] != 0 ? row[rate_column] : before;
    }
    return turns > 1 && longest < most_unevenness * shortest ? (last - first) / (double)(turns - 1)
                                                             : 0;
}

/* It only counts the swings; the time is the hand's, with the hand's error. */
void stopwatch_stop(Stopwatch *stopwatch, const Sim *sim, const History *history)
{
    stopwatch->state = STOPWATCH_STOPPED;
    stopwatch->elapsed = sim_time(sim) - stopwatch->start;
    if (stopwatch->laps > 0)
        stopwatch_lap(stopwatch, sim_time(sim));
    double half = sim_degrees(sim) == 0 ? 0
                                        : half_swing(history, sim_places(sim)->v.first,
                                                     stopwatch->start - stopwatch->elapsed / 4);
    stopwatch->swings = half > 0 ? round(stopwatch->elapsed / half) / 2 : 0;
}

void stopwatch_read(const Stopwatch *stopwatch, double t, Measurements *out)
{
    double time = stopwatch->state == STOPWATCH_RUNNING ? t - stopwatch->start : stopwatch->elapsed;
    if (stopwatch->swings > 0)
        measurements_add(out, "period", time / stopwatch->swings, unit_seconds);
    measurements_add(out, "time", time, unit_seconds);
    if (stopwatch->swings > 0)
        measurements_add(out, "swings", stopwatch->swings, unit_none);
    if (stopwatch->laps > 0) {
        measurements_add(out, "laps", (double)stopwatch->laps, unit_none);
        measurements_add(out, "lap", stopwatch->last_lap, unit_seconds);
    }
}
