#include "lab/timeline.h"

#include "draw/must.h"

enum { MOST_BYTES = 32 << 20 };

static struct Moment *moment(Timeline *timeline, size_t index)
{
    return &timeline->moments[(timeline->first + index) % TIMELINE_LENGTH];
}

static struct Moment *newest(Timeline *timeline)
{
    return moment(timeline, timeline->count - 1);
}

static void forget(Timeline *timeline, const struct Moment *end)
{
    timeline->bytes -= snapshot_bytes(end->snapshot);
    snapshot_free(end->snapshot);
    timeline->count--;
}

void timeline_clear(Timeline *timeline)
{
    while (timeline->count > 0)
        forget(timeline, newest(timeline));
}

void timeline_save(Timeline *timeline, const Sim *sim)
{
    Snapshot *snapshot = must(sim_save(sim));
    size_t bytes = snapshot_bytes(snapshot);
    while (timeline->count > 0 && newest(timeline)->t >= sim_time(sim))
        forget(timeline, newest(timeline));
    while (timeline->count == TIMELINE_LENGTH ||
           (timeline->count > 0 && timeline->bytes + bytes > MOST_BYTES)) {
        forget(timeline, moment(timeline, 0));
        timeline->first++;
    }
    *moment(timeline, timeline->count++) = (struct Moment){sim_time(sim), snapshot};
    timeline->bytes += bytes;
}

bool timeline_restore(Timeline *timeline, double t, Sim *sim, Error *error)
{
    while (timeline->count > 1 && newest(timeline)->t > t)
        forget(timeline, newest(timeline));
    return sim_restore(sim, newest(timeline)->snapshot, error);
}
