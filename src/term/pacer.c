#include "term/pacer.h"

#include <math.h>
#include <string.h>

/* The first reply holds up the second frame this long at most, and is hoped for this long. */
static const double first_wait = 0.25, first_hope = 1;

/* Time that a frame spends queued: below the first the window grows, above the second it shrinks
 * to two frames, and above the third to one. */
static const double short_queue = 0.03, long_queue = 0.06, jammed_queue = 0.4;

/* A link is taken to be no thinner than a 9600 baud line, in bytes a second. */
static const double thinnest_link = 960;

Pacer pacer_start(double interval)
{
    return (Pacer){.interval = interval, .window = 2, .round_trip = INFINITY, .since_silence = -1};
}

double pacer_ready_at(const Pacer *pacer)
{
    if (pacer->owed == 0)
        return 0;
    if (!pacer->answers)
        return pacer->probes[0].time + first_wait;
    /* Spreading the window over the round trip keeps the motion even. */
    if (pacer->owed < pacer->window)
        return pacer->last_sent + 0.75 * pacer->round_trip / pacer->window;
    /* Replies can be lost, so a long silence earns one more frame. */
    return fmax(pacer->last_sent, pacer->last_heard) + 1 + pacer->round_trip +
           (double)pacer->probes[0].bytes / thinnest_link;
}

bool pacer_send(Pacer *pacer, double now, size_t bytes)
{
    pacer->last_sent = now;
    if (!pacer->answers && pacer->owed > 0)
        return false;
    if (pacer->owed >= pacer->window) {
        /* If the last such frame got its reply and no other came, the link works but they are lost.
         */
        if (pacer->since_silence == 1)
            pacer->owed = 0;
        pacer->since_silence = 0;
    }
    if (pacer->owed == PACER_MEMORY)
        return false;
    pacer->probes[pacer->owed].time = now;
    pacer->probes[pacer->owed++].bytes = bytes;
    return true;
}

void pacer_hear_reply(Pacer *pacer, double now)
{
    if (pacer->owed == 0)
        return;
    double trip = now - pacer->probes[0].time;
    memmove(pacer->probes, pacer->probes + 1, (size_t)--pacer->owed * sizeof *pacer->probes);
    pacer->answers = true;
    pacer->last_heard = now;
    pacer->since_silence = pacer->since_silence == 0 ? 1 : -1;
    pacer->round_trip = fmin(pacer->round_trip, trip);

    double queued = trip - pacer->round_trip;
    double full_rate = fmin(pacer->round_trip / pacer->interval + 2, PACER_MEMORY / 2.0);
    if (queued < (pacer->window == 1 ? jammed_queue / 2 : short_queue) && pacer->window < full_rate)
        pacer->window++;
    else if (queued > long_queue && pacer->window > (queued > jammed_queue ? 1 : 2))
        pacer->window--;
}

bool pacer_expects_reply(const Pacer *pacer, double now)
{
    return pacer->owed > 0 && (pacer->answers || now < pacer->probes[0].time + first_hope);
}
