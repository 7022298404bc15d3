/* Decides when a link has room for another frame. Writes over SSH never block, so the only sign of
 * a queue is the terminal's reply to a probe sent after each frame. Times are in seconds. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

enum { THROTTLE_MEMORY = 64 };

typedef struct {
    double interval; /* between frames at the full rate */
    bool answers;    /* a reply has come */
    int owed;        /* replies still to come, the oldest first in `probes` */
    struct {
        double time;
        size_t bytes; /* of the frame before it */
    } probes[THROTTLE_MEMORY];
    int window;              /* how many may be owed */
    double round_trip;       /* the least so far */
    double seconds_per_byte; /* smoothed */
    bool is_timed;           /* or else that is a guess */
    double last_sent, last_heard, last_key;
    int since_silence; /* replies since a frame was sent without room for it, or -1 */
} FrameThrottle;

FrameThrottle throttle_start(double interval);

/* The earliest time for the next frame, unless a reply brings it forward. INFINITY once the link
 * has gone silent. */
double throttle_ready_at(const FrameThrottle *throttle);

/* Notes that a frame is being sent. True if a probe is to follow it. */
bool throttle_send(FrameThrottle *throttle, double now, size_t bytes);

void throttle_hear_reply(FrameThrottle *throttle, double now);

/* A key shows that the link works, even if its replies are lost. */
void throttle_hear_key(FrameThrottle *throttle, double now);

/* Whether a terminal that used to reply has said nothing for so long that no one can be watching.
 */
bool throttle_is_silent(const FrameThrottle *throttle);

/* Whether a reply is on its way, as far as one can tell. */
bool throttle_expects_reply(const FrameThrottle *throttle, double now);
