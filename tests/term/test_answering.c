/* Pastes, and keys while the lab or a command is held up by one piece of work. */
#include <signal.h>
#include <stdio.h>
#include <string.h>

#include "term/expect.h"

#define PASTE(text) "\033[200~" text "\033[201~"

START_TEST(a_paste_is_text_for_a_prompt_and_nothing_elsewhere)
{
    Session *session = start_rig("exec pendula rig.mech", (Link){0});
    assert_contains(session->down.bytes.bytes, "\033[?2004h");
    session_type(session, PASTE("cos(theta)\rq\r"));
    AWAIT(session, shows(session, "paste was left out"));
    session_type(session, "\r" PASTE("e\u0301x"));
    AWAIT(session, shows(session, "e\u0301x"));
    session_type(session, "\025" PASTE("3 +\r\ncos(0)\r"));
    AWAIT(session, shows(session, "3 + cos(0)"));
    session_type(session, "*2\r");
    AWAIT(session, !shows(session, "3 + cos(0)") && shown_number(session, "heft") == 5);
    session_type(session, "q");
    await_exit(session);
    assert_contains(session->down.bytes.bytes, "\033[?2004l");
    expect_clean_exit(session, 0);
    expect_command("echo $(ls)!", 0, "rig.mech!");
}
END_TEST

/* A step of this is some ten factorings of a 2000 by 2000 matrix, and takes seconds. */
#define HUGE "chain n=2000 solver=dense --method gauss"

/* The processor's time, which a loaded machine does not stretch, since the moment of asking. */
static void expect_prompt_exit(Session *session, const char *keys, int status)
{
    double before = processor_seconds(session->process);
    session_type(session, keys);
    ck_assert_int_eq(await_exit(session), status);
    ck_assert_double_lt(session->cpu_seconds - before, 0.25);
}

static void await_work(Session *session, double seconds)
{
    double before = processor_seconds(session->process);
    AWAIT(session, processor_seconds(session->process) > before + seconds);
}

static const struct {
    const char *keys;
    int status;
} endings[] = {{"q", 0}, {"\003", -SIGINT}};

START_TEST(the_lab_ends_in_the_midst_of_a_huge_step)
{
    Session *session = session_start("exec pendula " HUGE " --record a.cast", (Link){0});
    AWAIT(session, shows(session, "quit"));
    await_work(session, 0.3);
    session_type(session, "\033[B");
    AWAIT(session, shows(session, "Busy"));
    expect_prompt_exit(session, endings[_i].keys, endings[_i].status);
    ck_assert(is_restored(session) && shows(session, "a.cast"));
    session_free(session);
}
END_TEST

START_TEST(the_lab_ends_while_long_equations_are_derived)
{
    FILE *file = fopen("long.mech", "w");
    ck_assert_ptr_nonnull(file);
    fputs("r0 = (0, 0)\nT0 = 0\n", file);
    for (int i = 1; i <= 200; i++)
        fprintf(file, "coord a%d = 1\nr%d = r%d + (sin(a%d), cos(a%d))\nT%d = T%d + |r%d'|^2\n", i,
                i, i - 1, i, i, i, i - 1, i);
    fputs("L = T200\n", file);
    fclose(file);
    Session *session = session_start("exec pendula long.mech --paused", (Link){0});
    AWAIT(session, shows(session, "8 equations"));
    session_type(session, "8");
    await_work(session, 0.02);
    expect_prompt_exit(session, "q", 0);
    ck_assert(is_restored(session));
    session_free(session);
}
END_TEST

static const char *const commands[] = {
    "exec pendula " HUGE, "exec pendula record " HUGE " -o a.cast",
    "exec pendula run " HUGE " -o a.csv", "exec pendula run " HUGE " g=1:2:9 --threads 2 -o a.csv",
    "exec pendula run " HUGE " --plot"};

START_TEST(ctrl_c_is_heard_from_the_start)
{
    Session *session = session_start(commands[_i / 2], (Link){0});
    await_work(session, _i % 2 ? 1.5 : 0.1);
    expect_prompt_exit(session, "\003", -SIGINT);
    ck_assert(is_restored(session));
    session_free(session);
}
END_TEST

static const char *const cramped[][2] = {
    {"exec pendula solid slices=1 --kiosk", "shared server"},
#ifndef __SANITIZE_ADDRESS__ /* which needs terabytes of addresses */
    {"ulimit -v 600000; exec pendula solid slices=1", "not enough memory"},
#endif
};

START_TEST(an_edit_that_is_too_large_leaves_the_lab_as_it_was)
{
    Session *session = session_start(cramped[_i][0], (Link){0});
    AWAIT(session, shows(session, "Elastic solid"));
    session_type(session, ":set sides=600000\r");
    AWAIT(session, shows(session, cramped[_i][1]));
    session_type(session, "\003");
    ck_assert_int_eq(await_exit(session), -SIGINT);
    session_free(session);
}
END_TEST

void add_tests(TCase *tests)
{
    use_scratch_folder(tests);
    tcase_add_test(tests, a_paste_is_text_for_a_prompt_and_nothing_elsewhere);
    ADD_TABLE_TEST(tests, the_lab_ends_in_the_midst_of_a_huge_step, endings);
    ADD_TABLE_TEST(tests, an_edit_that_is_too_large_leaves_the_lab_as_it_was, cramped);
    tcase_add_test(tests, the_lab_ends_while_long_equations_are_derived);
    tcase_add_loop_test(tests, ctrl_c_is_heard_from_the_start, 0, 2 * COUNT(commands));
}
