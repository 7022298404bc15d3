#include "term/frame_throttle.h"

#include <math.h>
#include <string.h>

/* The first reply holds up the second frame this long at most, and is hoped for this long. */
static const double first_wait = 0.25, first_hope = 1;

/* Below the first of these delays in the queue the window grows, and above the second it shrinks.
 */
static const double short_queue = 0.03, long_queue = 0.06;
enum { LEAST_WINDOW = 2 };

/* A link is taken to be no thinner than a 9600 baud line, in bytes a second. */
static const double thinnest_link = 960;

Pacer pacer_start(double interval)
{
    return (Pacer){
        .interval = interval, .window = LEAST_WINDOW, .round_trip = INFINITY, .since_silence = -1};
}

double pacer_ready_at(const Pacer *pacer)
{
    if (pacer->owed == 0)
        return 0;
    if (!pacer->answers)
        return pacer->probes[0].time + first_wait;
    /* Spreading the window over the round trip keeps the motion even. On a link that is full, a
     * frame is fresher if it waits here until the one before is nearly through. */
    if (pacer->owed < pacer->window) {
        double crossing = (double)pacer->probes[pacer->owed - 1].bytes * pacer->seconds_per_byte;
        double set_off = fmax(pacer->last_sent, pacer->last_heard - pacer->round_trip);
        return fmax(pacer->last_sent + 0.75 * pacer->round_trip / pacer->window,
                    pacer->window == LEAST_WINDOW ? set_off + 0.9 * crossing : 0);
    }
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
    double sent = pacer->probes[0].time, bytes = (double)pacer->probes[0].bytes;
    memmove(pacer->probes, pacer->probes + 1, (size_t)--pacer->owed * sizeof *pacer->probes);
    pacer->round_trip = fmin(pacer->round_trip, now - sent);
    if (bytes > 0) {
        double crossing = now - fmax(pacer->last_heard, sent + pacer->round_trip);
        double weight = pacer->seconds_per_byte > 0 ? 0.25 : 1;
        pacer->seconds_per_byte += weight * (crossing / bytes - pacer->seconds_per_byte);
    }
    pacer->answers = true;
    pacer->last_heard = now;
    pacer->since_silence = pacer->since_silence == 0 ? 1 : -1;

    double queued = now - sent - pacer->round_trip;
    double full_rate = fmin(pacer->round_trip / pacer->interval + LEAST_WINDOW, PACER_MEMORY / 2.0);
    if (queued < short_queue && pacer->window < full_rate)
        pacer->window++;
    else if (queued > long_queue && pacer->window > LEAST_WINDOW)
        pacer->window--;
}

bool pacer_expects_reply(const Pacer *pacer, double now)
{
    return pacer->owed > 0 && (pacer->answers || now < pacer->probes[0].time + first_hope);
}
