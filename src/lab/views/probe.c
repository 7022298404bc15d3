#include "lab/views/probe.h"

#include <math.h>

#include "lab/messages.h"
#include "lab/views/common.h"

enum { MOST_COORDINATES = 5000 };

bool probe_can_copy(const Sim *sim)
{
    return sim_degrees(sim) <= MOST_COORDINATES;
}

bool probe_start(Probe *probe, const Sim *sim, const Instrument *instrument, RowSink sink)
{
    probe_destroy(probe);
    if (!is_small_enough(sim, MOST_COORDINATES,
                         instrument->kind == &instrument_section ? "section" : "period",
                         &probe->refusal))
        return false;
    probe->task = task_new(instrument, sim, sink, &probe->refusal);
    if (!probe->task)
        return false;
    probe->sim = must(sim_clone(sim));
    instrument_tune(instrument, false, probe->sim);
    task_begin(probe->task, probe->sim);
    return true;
}

void probe_destroy(Probe *probe)
{
    task_free(probe->task);
    sim_free(probe->sim);
    *probe = (Probe){0};
}

bool probe_is_busy(const Probe *probe)
{
    return probe->task && probe->task->state == TASK_RUNNING;
}

void probe_work(Probe *probe, size_t budget)
{
    if (!probe_is_busy(probe))
        return;
    task_advance(probe->task, INFINITY, &budget);
    if (!probe_is_busy(probe))
        probe->task->note = with_brief_time(probe->task->note);
}

const char *probe_note(const Probe *probe)
{
    return probe->task ? probe->task->note.message : probe->refusal.message;
}
