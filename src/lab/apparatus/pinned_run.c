#include "lab/apparatus/pinned_run.h"

#include <math.h>

#include "draw/must.h"

void pinned_run_destroy(PinnedRun *pin)
{
    sim_free(pin->sim);
    history_destroy(&pin->history);
    scene_destroy(&pin->scene);
    *pin = (PinnedRun){0};
}

void pinned_run_take(PinnedRun *pin, const Sim *sim, const History *past, double interval)
{
    pinned_run_destroy(pin);
    pin->sim = must(sim_clone(sim));
    history_init(&pin->history, sim_column_count(sim), interval);
    Error ignored;
    if (!past) {
        sim_restart(pin->sim, NULL, &ignored);
        return;
    }
    pin->history.first = past->first;
    for (size_t i = 0; i < past->count; i++)
        history_add(&pin->history, history_row(past, i));
}

void pinned_run_follow(PinnedRun *pin, double t, size_t *budget)
{
    History *history = &pin->history;
    Error ignored;
    if (t < sim_time(pin->sim))
        sim_restart(pin->sim, NULL, &ignored);
    if (t < (double)history->first * history->interval)
        history->first = history->count = 0;
    for (double next = history_next_time(history);
         next >= sim_time(pin->sim) && next <= t &&
         sim_advance(pin->sim, next, NULL, budget) == SIM_REACHED;
         next = history_next_time(history))
        history_add(history, sim_values(pin->sim));
    if (*budget > 0)
        sim_advance(pin->sim, fmin(t, history_next_time(history)), NULL, budget);
    pin->behind = *budget == 0 && sim_time(pin->sim) < t;
    sim_draw(pin->sim, &pin->scene);
}
