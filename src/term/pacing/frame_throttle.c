#include "term/pacing/frame_throttle.h"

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

/* Until a frame has been timed it is taken to be this thin, so that the second frame does not queue
 * up, already stale, behind the first, which is the largest. */
static const double untimed_link = 14400;

/* A server only asks whether its client is alive once it has had nothing to send for a while. */
static const double longest_silence = 10;

/* A frame sets off at these shares of the time that it is due, so that the link is never idle. */
static const double early_in_window = 0.75, early_behind_frame = 0.9;

/* Of the latest frame, in the running mean of the link's speed. */
static const double latest_weight = 0.25;

FrameThrottle throttle_start(double interval)
{
    return (FrameThrottle){.interval = interval,
                           .window = LEAST_WINDOW,
                           .round_trip = INFINITY,
                           .seconds_per_byte = 1 / untimed_link,
                           .since_silence = -1};
}

bool throttle_is_silent(const FrameThrottle *throttle)
{
    double since = fmax(throttle->probes[0].time, fmax(throttle->last_heard, throttle->last_key));
    return throttle->answers && throttle->owed > 0 && throttle->last_sent > since + longest_silence;
}

double throttle_ready_at(const FrameThrottle *throttle)
{
    if (throttle->owed == 0)
        return 0;
    if (!throttle->answers)
        return throttle->probes[0].time + first_wait;
    if (throttle_is_silent(throttle))
        return INFINITY;
    /* Spreading the window over the round trip keeps the motion even. On a link that is full, a
     * frame is fresher if it waits here until the one before is nearly through. */
    if (throttle->owed < throttle->window) {
        double crossing =
            (double)throttle->probes[throttle->owed - 1].bytes * throttle->seconds_per_byte;
        double set_off = fmax(throttle->last_sent, throttle->last_heard - throttle->round_trip);
        return fmax(throttle->last_sent + early_in_window * throttle->round_trip / throttle->window,
                    throttle->window == LEAST_WINDOW ? set_off + early_behind_frame * crossing : 0);
    }
    /* Replies can be lost, so a long silence earns one more frame. */
    return fmax(throttle->last_sent, throttle->last_heard) + 1 + throttle->round_trip +
           (double)throttle->probes[0].bytes / thinnest_link;
}

bool throttle_send(FrameThrottle *throttle, double now, size_t bytes)
{
    throttle->last_sent = now;
    if (!throttle->answers && throttle->owed > 0)
        return false;
    if (throttle->owed >= throttle->window) {
        /* If the last such frame got its reply and no other came, the link works but they are lost.
         */
        if (throttle->since_silence == 1)
            throttle->owed = 0;
        throttle->since_silence = 0;
    }
    if (throttle->owed == THROTTLE_MEMORY)
        return false;
    throttle->probes[throttle->owed].time = now;
    throttle->probes[throttle->owed++].bytes = bytes;
    return true;
}

void throttle_hear_reply(FrameThrottle *throttle, double now)
{
    if (throttle->owed == 0)
        return;
    double sent = throttle->probes[0].time, bytes = (double)throttle->probes[0].bytes;
    memmove(throttle->probes, throttle->probes + 1,
            (size_t)--throttle->owed * sizeof *throttle->probes);
    throttle->round_trip = fmin(throttle->round_trip, now - sent);
    if (bytes > 0) {
        double crossing = now - fmax(throttle->last_heard, sent + throttle->round_trip);
        double weight = throttle->is_timed ? latest_weight : 1;
        throttle->is_timed = true;
        throttle->seconds_per_byte += weight * (crossing / bytes - throttle->seconds_per_byte);
    }
    throttle->answers = true;
    throttle->last_heard = now;
    throttle->since_silence = throttle->since_silence == 0 ? 1 : -1;

    double queued = now - sent - throttle->round_trip;
    double full_rate =
        fmin(throttle->round_trip / throttle->interval + LEAST_WINDOW, THROTTLE_MEMORY / 2.0);
    /* A bare probe says nothing of the room for frames. */
    if (bytes > 0 && queued < short_queue && throttle->window < full_rate)
        throttle->window++;
    else if (queued > long_queue && throttle->window > LEAST_WINDOW)
        throttle->window--;
}

void throttle_hear_key(FrameThrottle *throttle, double now)
{
    throttle->last_key = now;
}

bool throttle_expects_reply(const FrameThrottle *throttle, double now)
{
    return throttle->owed > 0 && (throttle->answers || now < throttle->probes[0].time + first_hope);
}
