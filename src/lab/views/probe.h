/* An instrument at work on its own copy of the lab's run, so that it can hurry on ahead. */
#pragma once

#include "core/measure/task.h"

/* Zeroed it is idle. */
typedef struct {
    Sim *sim;
    Task *task; /* NULL if the instrument was refused */
    Error refusal;
} Probe;

/* Whether the system is small enough; if not, probe_start refuses it. */
bool probe_can_copy(const Sim *sim);

/* Starts afresh from the sim's present state. The instrument's strings must outlive the probe. */
bool probe_start(Probe *probe, const Sim *sim, const Instrument *instrument, RowSink sink);
void probe_destroy(Probe *probe);

bool probe_is_busy(const Probe *probe);
void probe_work(Probe *probe, size_t budget);

/* Why it was refused, stopped or failed, or its task's remark; empty if there is nothing to say. */
const char *probe_note(const Probe *probe);
