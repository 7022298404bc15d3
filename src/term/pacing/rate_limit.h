/* Paces frames behind tmux or screen, which answer the probes of frame_throttle.h themselves. A
 * probe can be passed through them, but its reply comes back as if it were typed: it goes to the
 * pane that has the focus, and it cancels a prefix key. So probes are few. They measure the link's
 * rate, and frames are then spaced by their size. Times are in seconds. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

typedef struct {
    bool answers;               /* a reply has come */
    bool owed;                  /* another is to come */
    bool full;                  /* the link has been seen to queue */
    double rate;                /* in bytes a second */
    double drained_at;          /* when, at that rate, all that was sent will have gone */
    double round_trip;          /* the least so far */
    double since, bytes;        /* a stretch of steady sending, up to the probe if one is owed */
    double later_bytes;         /* sent after that probe */
    double probed_at, crossing; /* the second is what the frame before the probe should take */
    double next_check, check_interval;
} RateLimit;

/* Its first probe should go before any frame. */
RateLimit rate_limit_start(void);

/* The earliest time for the next frame, unless a reply brings it forward. */
double rate_limit_ready_at(const RateLimit *limit, double now);

/* Notes that a frame is being sent. True if a probe is to follow it. */
bool rate_limit_send(RateLimit *limit, double now, size_t bytes);

void rate_limit_hear_reply(RateLimit *limit, double now);

/* After a reply has gone astray there are no more probes until a key shows that the lab has the
 * focus again. */
void rate_limit_hear_key(RateLimit *limit, double now);

/* Whether a reply is on its way, as far as one can tell. */
bool rate_limit_expects_reply(const RateLimit *limit, double now);
