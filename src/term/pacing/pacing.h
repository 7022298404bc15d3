/* When a terminal has room for a frame, and the probes that find that out: the throttle, and behind
 * a multiplexer the rate limit as well. Times are in seconds. */
#pragma once

#include "core/base/text.h"
#include "term/pacing/frame_throttle.h"
#include "term/pacing/rate_limit.h"

typedef struct {
    const char *probe;   /* for the throttle */
    const char *relayed; /* for the rate limit; NULL unless there is a multiplexer to pass */
    bool relay_due;
    FrameThrottle throttle;
    RateLimit limit;
} Pacing;

/* The environment tells which multiplexer there is. */
Pacing pacing_start(double frame_interval);

/* The earliest time for the next frame, unless a reply or a key brings it forward. */
double pacing_ready_at(const Pacing *pacing, double now);

/* Notes that a frame is being sent, and adds the probe that is to follow it, if any. */
void pacing_send(Pacing *pacing, double now, size_t bytes, Text *out);

/* Returns a probe to send now, or "". */
const char *pacing_hear_reply(Pacing *pacing, double now, bool palette_heard);
void pacing_hear_key(Pacing *pacing, double now);

/* How many replies are on their way, as far as one can tell. */
int pacing_replies_expected(const Pacing *pacing, double now);
