/* The throttle against a model of a link, in simulated time. */
#include "support/suite.h"
#include "term/pacing/frame_throttle.h"

typedef struct {
    double bytes_per_second, round_trip;
    size_t frame_bytes;
    double stall_from, stall_to; /* nothing moves on the link */
    double loss_from, loss_to;   /* replies vanish */
    bool typing;                 /* a key comes every five seconds */
} Line;

typedef struct {
    double frames_per_second, worst_lag;
} Result;

/* Runs for 60 s at 60 frames a second, and measures the last 20 s. */
static Result simulate(Line line)
{
    FrameThrottle throttle = throttle_start(1.0 / 60);
    static double replies[4096];
    size_t sent = 0, heard = 0;
    double free_at = 0, next_frame = 0;
    Result result = {0, 0};
    for (int step = 0; step < 60000; step++) {
        double now = step * 1e-3;
        for (; heard < sent && replies[heard] <= now; heard++)
            throttle_hear_reply(&throttle, now);
        if (line.typing && step % 5000 == 0)
            throttle_hear_key(&throttle, now);
        if (now < next_frame || now < throttle_ready_at(&throttle))
            continue;
        next_frame = fmax(next_frame + 1.0 / 60, now);
        size_t bytes = step == 0 ? 0 : line.frame_bytes;
        free_at = fmax(free_at, now) + (double)bytes / line.bytes_per_second;
        if (free_at >= line.stall_from && free_at < line.stall_to)
            free_at = line.stall_to;
        if (throttle_send(&throttle, now, bytes) && !(now >= line.loss_from && now < line.loss_to))
            replies[sent++] = free_at + line.round_trip;
        if (now >= 40) {
            result.frames_per_second += 1.0 / 20;
            result.worst_lag = fmax(result.worst_lag, free_at + line.round_trip / 2 - now);
        }
    }
    return result;
}

static const double round_trips[] = {0.001, 0.03, 0.1, 0.3};

START_TEST(a_fast_link_gets_every_frame_however_long_it_is)
{
    Result result = simulate(
        (Line){.bytes_per_second = 1e6, .round_trip = round_trips[_i], .frame_bytes = 700});
    assert_near(result.frames_per_second, 60, 0.5);
}
END_TEST

static const Line thin_lines[] = {
    {.bytes_per_second = 16000, .round_trip = 0.1, .frame_bytes = 1200},
    {.bytes_per_second = 8000, .round_trip = 0.1, .frame_bytes = 1500},
    {.bytes_per_second = 8000,
     .round_trip = 0.1,
     .frame_bytes = 1500,
     .stall_from = 5,
     .stall_to = 25},
    {.bytes_per_second = 8000, .round_trip = 0.1, .frame_bytes = 12000},
    {.bytes_per_second = 960, .round_trip = 0.01, .frame_bytes = 400}};

START_TEST(a_thin_link_is_kept_busy_with_hardly_a_queue)
{
    Line line = thin_lines[_i];
    Result result = simulate(line);
    double frame_time = (double)line.frame_bytes / line.bytes_per_second;
    ck_assert_double_le(result.worst_lag, 1.5 * frame_time + line.round_trip);
    ck_assert_double_ge(result.frames_per_second, 0.75 / frame_time);
}
END_TEST

static const struct {
    double from, to, least_rate;
} losses[] = {{0, 60, 59.5}, /* no reply ever comes, so the rate is fixed */
              {5, 15, 59.5}, /* the rate comes back */
              {5, 60, 0.5}}; /* a user whose terminal falls silent is not left frozen */

START_TEST(frames_go_on_when_replies_are_lost)
{
    Line line = {1e6,           0.1, 300, .loss_from = losses[_i].from, .loss_to = losses[_i].to,
                 .typing = true};
    ck_assert_double_ge(simulate(line).frames_per_second, losses[_i].least_rate);
}
END_TEST

START_TEST(the_second_frame_waits_for_a_large_first_one_unless_the_link_proves_fast)
{
    FrameThrottle throttle = throttle_start(1.0 / 30);
    throttle_send(&throttle, 0, 0);
    throttle_hear_reply(&throttle, 0.01);
    throttle_send(&throttle, 0.01, 5000);
    ck_assert_double_gt(throttle_ready_at(&throttle), 0.25);
    throttle_hear_reply(&throttle, 0.02);
    ck_assert_double_le(throttle_ready_at(&throttle), 0.02);
}
END_TEST

START_TEST(frames_stop_when_nothing_at_all_is_heard)
{
    Line line = {1e6, 0.1, 300, .loss_from = 25, .loss_to = 60};
    assert_near(simulate(line).frames_per_second, 0, 0);
}
END_TEST

void add_tests(TCase *tests)
{
    ADD_TABLE_TEST(tests, a_fast_link_gets_every_frame_however_long_it_is, round_trips);
    ADD_TABLE_TEST(tests, a_thin_link_is_kept_busy_with_hardly_a_queue, thin_lines);
    ADD_TABLE_TEST(tests, frames_go_on_when_replies_are_lost, losses);
    tcase_add_test(tests, the_second_frame_waits_for_a_large_first_one_unless_the_link_proves_fast);
    tcase_add_test(tests, frames_stop_when_nothing_at_all_is_heard);
}
