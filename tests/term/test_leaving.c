/* Every way out of the lab, over a link long enough for replies to be under way. */
#include <poll.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

#include "term/expect.h"

static const Link distant = {.round_trip = 0.06, .background = "rgb:00/00/00"};

static const struct {
    const char *keys;
    int signal, status;
} exits[] = {
    {"q", 0, 0},           {"\003", 0, -SIGINT},    {"\034", 0, -SIGQUIT},  {"", SIGTERM, -SIGTERM},
    {"", SIGHUP, -SIGHUP}, {"", SIGSEGV, -SIGSEGV}, {"", SIGABRT, -SIGABRT}};

START_TEST(the_terminal_is_left_as_it_was)
{
    Session *session = start_rig("exec pendula rig.mech", distant);
    await_motion(session);
    if (exits[_i].signal)
        kill(session->process, exits[_i].signal);
    else
        session_type(session, exits[_i].keys);
    expect_clean_exit(session, exits[_i].status);
}
END_TEST

/* On one processor, the reader of a frame tends to run before its writer is back from `write`. */
START_TEST(a_crash_in_the_midst_of_a_frame_leaves_it_as_it_was_too)
{
    cpu_set_t one;
    CPU_ZERO(&one);
    CPU_SET(sched_getcpu(), &one);
    ck_assert_int_eq(sched_setaffinity(0, sizeof one, &one), 0);
    Session *session = start_rig("exec nice pendula rig.mech", (Link){0});
    poll(&(struct pollfd){session->master, POLLIN, 0}, 1, 100);
    kill(session->process, SIGABRT);
    expect_clean_exit(session, -SIGABRT);
}
END_TEST

START_TEST(quitting_before_the_first_reply_leaks_nothing)
{
    Link link = distant;
    link.mute = _i;
    Session *session = session_start("exec pendula rig.mech", link);
    AWAIT(session, session->down.bytes.length > 0);
    ck_assert_int_eq(write(session->master, "q", 1), 1);
    expect_clean_exit(session, 0);
}
END_TEST

/* A plain sh, unlike bash, does not mend the terminal's modes after a job. */
static Session *start_job(const char *command)
{
    Session *session = session_start("exec sh -i", distant);
    AWAIT(session, shows(session, "prompt>"));
    tcgetattr(session->slave, &session->modes);
    session_type(session, command);
    await_motion(session);
    return session;
}

static void suspend(Session *session)
{
    session_type(session, "\032");
    AWAIT(session, shows(session, "Stopped") && session_is_idle(session));
    AWAIT(session, is_restored(session));
    ck_assert(!shows(session, "^["));
}

START_TEST(it_suspends_and_comes_back)
{
    Session *session = start_job("pendula rig.mech\r");
    suspend(session);
    session_resize(session, (Size){120, 40});
    session_type(session, _i ? "bg; sleep 0.2; fg\r" : "fg\r");
    await_motion(session);
    ck_assert(session->emulator->mouse && shows(session, RIG_TITLE));
    session_type(session, "q");
    AWAIT(session, is_restored(session) && session_is_idle(session));
    session_type(session, "exit\r");
    ck_assert_int_eq(await_exit(session), 0);
    ck_assert(!shows(session, "^["));
    session_free(session);
}
END_TEST

START_TEST(a_suspended_lab_can_be_killed)
{
    Session *session = start_job("pendula rig.mech\r");
    suspend(session);
    session_type(session, "kill %1; fg; echo Status $?\r");
    AWAIT(session, shows(session, "Status 143"));
    AWAIT(session, is_restored(session));
    session_free(session);
}
END_TEST

START_TEST(a_kiosk_cannot_be_suspended)
{
    Session *session = start_job("pendula rig.mech --kiosk\r");
    session_type(session, "\032\033[C");
    kill(-tcgetpgrp(session->master), SIGTSTP);
    AWAIT(session, shown_number(session, "heft") > 2);
    await_motion(session);
    session_free(session);
}
END_TEST

static const char *const hang_ups[] = {"exec pendula rig.mech",
                                       "trap '' HUP; exec pendula rig.mech",
                                       "trap '' HUP; exec pendula rig.mech --paused"};

START_TEST(a_hang_up_ends_it)
{
    Session *session = start_rig(hang_ups[_i], distant);
    session_hang_up(session);
    int status = await_exit(session);
    ck_assert(status == 1 || (_i == 0 && status == -SIGHUP));
    session_free(session);
}
END_TEST

START_TEST(a_hang_up_ends_it_during_an_edit)
{
    Session *session =
        start_rig("trap '' HUP; EDITOR='echo Editing; read line #' exec pendula rig.mech", distant);
    session_type(session, "e");
    AWAIT(session, shows(session, "Editing"));
    session_hang_up(session);
    ck_assert_int_eq(await_exit(session), 1);
    session_free(session);
}
END_TEST

/* With no replies to go by, only the full pseudo-terminal holds it back. */
START_TEST(a_reader_that_stalls_costs_no_processor_and_loses_nothing)
{
    Session *session = start_rig("exec pendula rig.mech", (Link){.mute = true});
    ck_assert_int_eq(tcflow(session->slave, TCOOFF), 0);
    session_type(session, " ");
    await_rest(session, 0.5);
    session_type(session, " ");
    ck_assert_int_eq(tcflow(session->slave, TCOON), 0);
    await_motion(session);
    quit(session);
}
END_TEST

START_TEST(on_a_thin_link_it_keeps_up_and_keeps_time)
{
    Link thin = {.size = {200, 50}, .bytes_per_second = 4000, .round_trip = 0.1};
    Session *session = start_rig("exec pendula rig.mech", thin);
    AWAIT(session, shown_number(session, "clock") > 3);
    ck_assert_uint_lt(session->down.parcels.count - session->down.delivered, 12);
    ck_assert_uint_lt(session->down.parcels.count, 75); /* half the full rate */
    session_type(session, "\033[C");
    AWAIT(session, shown_number(session, "heft") > 2);
    quit(session);
}
END_TEST

void add_tests(TCase *tests)
{
    use_scratch_folder(tests);
    ADD_TABLE_TEST(tests, the_terminal_is_left_as_it_was, exits);
    tcase_add_loop_test(tests, a_crash_in_the_midst_of_a_frame_leaves_it_as_it_was_too, 0, 10);
    tcase_add_loop_test(tests, quitting_before_the_first_reply_leaks_nothing, 0, 2);
    tcase_add_loop_test(tests, it_suspends_and_comes_back, 0, 2);
    tcase_add_test(tests, a_suspended_lab_can_be_killed);
    tcase_add_test(tests, a_kiosk_cannot_be_suspended);
    ADD_TABLE_TEST(tests, a_hang_up_ends_it, hang_ups);
    tcase_add_test(tests, a_hang_up_ends_it_during_an_edit);
    tcase_add_test(tests, a_reader_that_stalls_costs_no_processor_and_loses_nothing);
    tcase_add_test(tests, on_a_thin_link_it_keeps_up_and_keeps_time);
}
