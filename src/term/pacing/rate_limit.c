#include "term/pacing/rate_limit.h"

#include <math.h>

/* A reply that is late by this much has waited in a queue. */
static const double long_queue = 0.1;

/* The first reply, which may never come, is hoped for this long, and any other this long. */
static const double first_hope = 1, longest_hope = 3;

/* As in TCP's slow start, the rate starts low and multiplies at each reply until the link queues or
 * the frames need no more. Until it queues, they may run ahead of the rate by `burst`. */
static const double first_rate = 8000, quick_growth = 2.5, burst = 0.25;

/* A full link is left a share of what it carried, and each check that finds no queue adds to that.
 */
static const double safe_share = 0.8, slow_growth = 1.2;

/* Other checks come at intervals that double, on a full link only up to a point. */
static const double first_interval = 0.5, longest_interval_when_full = 4;

/* Over a shorter time than this a rate cannot be measured. No link is slower than 4800 baud. */
static const double shortest_span = 0.05, least_rate = 480;

RateLimit rate_limit_start(void)
{
    return (RateLimit){.rate = first_rate, .round_trip = INFINITY};
}

static double overdue_at(const RateLimit *limit)
{
    return limit->probed_at + limit->crossing + limit->round_trip + long_queue;
}

static double given_up_at(const RateLimit *limit)
{
    return limit->answers ? overdue_at(limit) + longest_hope : limit->probed_at + first_hope;
}

bool rate_limit_expects_reply(const RateLimit *limit, double now)
{
    return limit->owed && now < given_up_at(limit);
}

double rate_limit_ready_at(const RateLimit *limit, double now)
{
    double spaced = limit->drained_at - (limit->full ? 0 : burst);
    if (!limit->answers)
        return limit->owed ? fmin(spaced, given_up_at(limit)) : 0;
    /* While a reply is overdue nothing is sent, so that the queue drains. */
    bool waits = limit->owed && fmax(now, spaced) >= overdue_at(limit);
    return waits ? fmax(spaced, given_up_at(limit)) : spaced;
}

bool rate_limit_send(RateLimit *limit, double now, size_t bytes)
{
    if (!limit->owed && now > limit->drained_at + long_queue) {
        limit->since = now;
        limit->bytes = 0;
    }
    *(limit->owed ? &limit->later_bytes : &limit->bytes) += (double)bytes;
    double crossing = (double)bytes / limit->rate;
    limit->drained_at = fmax(limit->drained_at, now) + crossing;
    bool needs_more = !limit->full && limit->drained_at > now + burst / 2;
    if (limit->owed || (!needs_more && now < limit->next_check))
        return false;
    limit->owed = true;
    limit->probed_at = now;
    limit->crossing = crossing;
    limit->later_bytes = 0;
    return true;
}

static void adjust(RateLimit *limit, double now)
{
    double carried = limit->bytes / fmax(now - limit->round_trip - limit->since, shortest_span);
    if (now > overdue_at(limit)) {
        limit->full = true;
        limit->rate = fmax(safe_share * carried, least_rate);
        limit->check_interval = first_interval;
    } else if (carried < limit->rate / 2) {
        limit->full = false;
        limit->check_interval = fmax(2 * limit->check_interval, first_interval);
    } else if (limit->full) {
        bool prompt = now < limit->probed_at + limit->round_trip + limit->crossing / 2;
        limit->rate *= prompt ? quick_growth : slow_growth;
        limit->check_interval = fmin(2 * limit->check_interval, longest_interval_when_full);
    } else {
        limit->rate *= quick_growth;
        limit->check_interval = 0;
    }
}

void rate_limit_hear_reply(RateLimit *limit, double now)
{
    if (!limit->owed)
        return;
    limit->round_trip = fmin(limit->round_trip, now - limit->probed_at);
    if (limit->answers)
        adjust(limit, now);
    limit->answers = true;
    limit->owed = false;
    limit->next_check = now + limit->check_interval;
    limit->since = now - limit->round_trip;
    limit->bytes = limit->later_bytes;
    limit->drained_at = limit->since + limit->bytes / limit->rate;
}

void rate_limit_hear_key(RateLimit *limit, double now)
{
    if (limit->answers && limit->owed && now >= given_up_at(limit))
        limit->owed = false;
}
