#include "lab/apparatus/apparatus.h"

#include <math.h>

void apparatus_remove_gates(Apparatus *apparatus)
{
    while (apparatus->gate_count > 0)
        photogate_destroy(&apparatus->gates[--apparatus->gate_count]);
    apparatus->gates_used_last = false;
}

void apparatus_clear(Apparatus *apparatus)
{
    apparatus_remove_gates(apparatus);
    pinned_run_destroy(&apparatus->pin);
    *apparatus = (Apparatus){0};
}

void apparatus_note_jump(Apparatus *apparatus, const Sim *sim, bool same_settings)
{
    Stopwatch *stopwatch = &apparatus->stopwatch;
    double t = sim_time(sim);
    if (stopwatch->state == STOPWATCH_RUNNING && (t < stopwatch->lap_end || t == 0))
        stopwatch_start(stopwatch, fmin(t, stopwatch->start));
    else if (!same_settings)
        *stopwatch = (Stopwatch){0};
    for (size_t i = 0; i < apparatus->gate_count; i++) {
        Photogate *gate = &apparatus->gates[i];
        size_t kept = same_settings && gate->count > 0 && gate->latest[0].t < t ? gate->count : 0;
        photogate_reset(gate, sim);
        gate->count = kept;
    }
    apparatus->cursor = (PlotCursor){0};
}

bool apparatus_follow(Apparatus *apparatus, const Sim *sim, bool ended, size_t budget)
{
    /* A gate at the very place where the run stops must be given the chance to trip. */
    double t = ended ? nextafter(sim_time(sim), INFINITY) : sim_time(sim);
    bool arrived = true;
    for (size_t i = 0; i < apparatus->gate_count; i++) {
        size_t share = budget;
        arrived &= photogate_follow(&apparatus->gates[i], t, &share);
    }
    if (apparatus->pin.sim)
        pinned_run_follow(&apparatus->pin, sim_time(sim), &budget);
    apparatus->gates_behind = !arrived;
    return arrived;
}

bool apparatus_is_behind(const Apparatus *apparatus)
{
    return apparatus->gates_behind || apparatus->pin.behind;
}

void apparatus_read_gates(const Apparatus *apparatus, bool first, Measurements *out)
{
    const Photogate *gates = apparatus->gates;
    bool lone = apparatus->gate_count == 1;
    if (lone && !first && gates->count > 1)
        measurements_add(out, "period", gates->latest[0].t - gates->latest[1].t, unit_seconds);
    for (size_t i = 0; i < apparatus->gate_count; i++)
        photogate_read(&gates[i], first ? gates[i].first : gates[i].latest[0],
                       lone ? "" : (char[]){(char)('1' + i), '\0'}, out);
}

bool apparatus_all_passed(const Apparatus *apparatus)
{
    for (size_t i = 0; i < apparatus->gate_count; i++)
        if (apparatus->gates[i].count == 0)
            return false;
    return true;
}

size_t next_extreme(const History *history, size_t column, size_t row, int way)
{
    for (size_t i = row + (size_t)way; i > 0 && i < history->count - 1; i += (size_t)way) {
        double here = history_row(history, i)[column];
        double rise = here - history_row(history, i - 1)[column];
        double fall = here - history_row(history, i + 1)[column];
        if (rise != 0 && rise * fall >= 0)
            return i;
    }
    return row;
}
