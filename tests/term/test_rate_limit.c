/* The rate limit against a model of a link, in simulated time. */
#include "support/suite.h"
#include "term/pacing/rate_limit.h"

enum { FRAMES_PER_SECOND = 50 };

/* The second of each pair holds from 30 s on. */
typedef struct {
    double bytes_per_second[2];
    size_t frame_bytes[2];
    double round_trip;
    double lost_from; /* replies vanish from then on, unless it is 0 */
} Line;

typedef struct {
    double frames_per_second, worst_lag; /* over the last 30 s of 90 */
    double worst_lag_ever;
    int probes;
} Result;

static Result simulate(Line line)
{
    RateLimit limit = rate_limit_start();
    double free_at = 0, next_frame = 0, reply_at = INFINITY;
    Result result = {0};
    for (int step = 0; step < 90000; step++) {
        double now = step * 1e-3;
        if (now >= reply_at) {
            rate_limit_hear_reply(&limit, now);
            reply_at = INFINITY;
        }
        if (now < next_frame || now < rate_limit_ready_at(&limit, now))
            continue;
        next_frame = fmax(next_frame + 1.0 / FRAMES_PER_SECOND, now);
        size_t bytes = step == 0 ? 0 : line.frame_bytes[now >= 30];
        free_at = fmax(free_at, now) + (double)bytes / line.bytes_per_second[now >= 30];
        bool probed = rate_limit_send(&limit, now, bytes);
        result.probes += probed;
        if (probed && (line.lost_from == 0 || now < line.lost_from))
            reply_at = free_at + line.round_trip;
        result.worst_lag_ever = fmax(result.worst_lag_ever, free_at - now);
        if (now >= 60) {
            result.frames_per_second += 1.0 / 30;
            result.worst_lag = fmax(result.worst_lag, free_at - now);
        }
    }
    return result;
}

static const Line fast_lines[] = {{{1e7, 1e7}, {700, 700}, 0.001, 0},
                                  {{1e6, 1e6}, {700, 700}, 0.3, 0},
                                  {{1e6, 1e6}, {100, 2000}, 0.1, 0},
                                  {{1e6, 1e6}, {700, 700}, 0.1, -1},
                                  {{1e6, 1e6}, {700, 700}, 0.1, 2}};

START_TEST(a_fast_link_gets_every_frame_and_few_probes)
{
    Result result = simulate(fast_lines[_i]);
    assert_near(result.frames_per_second, FRAMES_PER_SECOND, 0.5);
    ck_assert_int_le(result.probes, 20);
}
END_TEST

START_TEST(a_link_that_clears_gets_every_frame_again)
{
    Result result = simulate((Line){{8000, 1e6}, {700, 700}, 0.1, 0});
    assert_near(result.frames_per_second, FRAMES_PER_SECOND, 0.5);
}
END_TEST

static const Line thin_lines[] = {{{4000, 4000}, {500, 500}, 0.1, 0},
                                  {{16000, 16000}, {1200, 1200}, 0.1, 0},
                                  {{16000, 16000}, {350, 350}, 0.3, 0},
                                  {{16000, 16000}, {100, 1200}, 0.02, 0},
                                  {{960, 960}, {200, 200}, 0.01, 0}};

START_TEST(a_thin_link_is_kept_busy_with_a_short_queue)
{
    Line line = thin_lines[_i];
    Result result = simulate(line);
    double frame_time = (double)line.frame_bytes[1] / line.bytes_per_second[1];
    ck_assert_double_le(result.worst_lag, 1);
    ck_assert_double_le(result.worst_lag_ever, 3);
    ck_assert_double_ge(result.frames_per_second, 0.7 / frame_time);
    ck_assert_int_le(result.probes, 90);
}
END_TEST

START_TEST(after_a_lost_reply_only_a_key_brings_another_probe)
{
    RateLimit limit = rate_limit_start();
    ck_assert(rate_limit_send(&limit, 0, 0));
    rate_limit_hear_reply(&limit, 0.1);
    ck_assert(rate_limit_send(&limit, 1, 5000));
    ck_assert(!rate_limit_send(&limit, 100, 5000));
    rate_limit_hear_key(&limit, 101);
    ck_assert(rate_limit_send(&limit, 102, 5000));
}
END_TEST

void add_tests(TCase *tests)
{
    ADD_TABLE_TEST(tests, a_fast_link_gets_every_frame_and_few_probes, fast_lines);
    tcase_add_test(tests, a_link_that_clears_gets_every_frame_again);
    ADD_TABLE_TEST(tests, a_thin_link_is_kept_busy_with_a_short_queue, thin_lines);
    tcase_add_test(tests, after_a_lost_reply_only_a_key_brings_another_probe);
}
