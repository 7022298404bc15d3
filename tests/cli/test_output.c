/* What becomes of the file of -o when things go wrong. */
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "cli/program.h"
#include "term/expect.h"

static const char *const no_answers[] = {"pendula modes driven-pendulum",
                                         "pendula modes driven-pendulum gamma=1:2:3",
                                         "pendula run pendulum --every 1e-9 --plot",
                                         "pendula derive chain --format python",
                                         "ulimit -f 8; pendula run pendulum",
                                         "ulimit -f 1; pendula derive disk-pendulum",
                                         "ulimit -f 8; pendula record pendulum --force",
                                         "ln keep.csv .link; ulimit -f 8; pendula run pendulum"};

START_TEST(an_old_file_survives_a_command_that_fails)
{
    Result result = shell("mkdir a; cd a; echo kept >keep.csv; (%s -o keep.csv); "
                          "echo $? $(cat keep.csv) $(ls -A | grep -vx .link)",
                          no_answers[_i]);
    ck_assert_msg(!strcmp(result.out, "1 kept keep.csv\n") ||
                      !strcmp(result.out, "2 kept keep.csv\n"),
                  "%s: %s", no_answers[_i], result.out);
    ck_assert_str_ne(result.err, "");
}
END_TEST

static const char *const oversized[] = {
    "run pendulum --every 1e-9", "run slope --every 1e-9",         "section pendulum --strobe 1e-9",
    "run pendulum l=1:2:100000", "run slope m=1:2:3 --every 2e-7", "run slope m=1:2:1000000"};

/* Filling the limit would take several seconds of the processor. */
START_TEST(a_plot_past_its_limit_is_refused_before_the_work)
{
    Result result = shell("ulimit -t 1; pendula %s --plot", oversized[_i]);
    ck_assert_int_eq(result.status, 1);
    assert_contains(result.err, "limit of 512 MiB");
}
END_TEST

START_TEST(a_plot_that_a_stop_keeps_small_is_drawn)
{
    ck_assert_int_eq(pendula("run slope --time 1e9 --plot").status, 0);
    ck_assert_int_eq(pendula("run slope m=1:2:40 --time 1e9 --plot").status, 0);
}
END_TEST

START_TEST(a_refusal_makes_no_new_file)
{
    ck_assert_str_eq(shell("mkdir a; cd a; pendula modes driven-pendulum -o b.csv; ls -A").out, "");
}
END_TEST

static const char *const precious[][2] = {
    {"a.cast", "a.cast"},   {"B.MECH", "B.MECH"},     {"a.Cast", "a.Cast"},
    {"a.mech", "link.csv"}, {"a.script", "a.script"}, {"hand-in-0001.txt", "hand-in-0001.txt"}};

START_TEST(a_model_or_a_cast_needs_force)
{
    const char *file = precious[_i][0], *name = precious[_i][1];
    Result result = shell("echo kept >%s; ln -s %s link.csv; pendula run pendulum -o %s; cat %s",
                          file, file, name, file);
    ck_assert_str_eq(result.out, "kept\n");
    assert_contains(result.err, "--force");
    result = shell("pendula run pendulum -o %s --force && test -L link.csv && cat %s", name, file);
    ck_assert_uint_eq(csv_of(result).rows, 1001);
}
END_TEST

START_TEST(a_file_at_its_limit_ends_with_a_whole_row)
{
    Result result = shell("ulimit -f 8; pendula run pendulum %s a.csv", _i ? "-o" : ">");
    ck_assert_int_eq(result.status, 1);
    assert_contains(result.err, "ulimit -f");
    ck_assert_uint_gt(csv_of(shell("cat a.csv")).rows, 10);
}
END_TEST

/* The old file is first longer than the new one, and then shorter. */
START_TEST(a_replaced_file_keeps_its_permissions_and_its_other_names)
{
    Result result = shell("seq %d >a.csv; cp a.csv b.csv; chmod 640 a.csv b.csv; ln b.csv c.csv; "
                          "pendula run pendulum -o a.csv; pendula run pendulum -o b.csv; "
                          "pendula run pendulum | cmp - a.csv && cmp a.csv c.csv && "
                          "ls -l a.csv b.csv | cut -c 1-10",
                          _i ? 10 : 100000);
    ck_assert_str_eq(result.out, "-rw-r-----\n-rw-r-----\n");
}
END_TEST

static const char *const streams[] = {
    "pendula run pendulum -o /dev/stdout",
    "pendula run pendulum -o /dev/stdout | cat",
    "pendula run pendulum -o /dev/fd/3 3>&1",
    "mkfifo p; pendula run pendulum -o p & cat p",
    "ln -s later.csv a.csv; pendula run pendulum -o a.csv; cat later.csv",
    "pendula run pendulum -o /dev/null && test -c /dev/null && pendula run pendulum -o -"};

START_TEST(devices_pipes_and_links_are_written_through)
{
    ck_assert_uint_eq(csv_of(shell("%s", streams[_i])).rows, 1001);
}
END_TEST

START_TEST(a_cast_into_a_closed_pipe_ends_quietly)
{
    Result result = shell("pendula record pendulum --time 1000 -o - | head -n 1");
    assert_contains(result.out, "\"version\": 2");
    ck_assert_str_eq(result.err, "");
}
END_TEST

static Session *start_writing(const char *command)
{
    Session *session = session_start(command, (Link){0});
    AWAIT(session, has_written(session->process));
    return session;
}

static Result in_folder(const char *command)
{
    char folder[4096];
    ck_assert_ptr_nonnull(getcwd(folder, sizeof folder));
    return shell("cd '%s' && %s", folder, command);
}

static void end_by(Session *session, int signal_number)
{
    kill(session->process, signal_number);
    ck_assert_int_eq(await_exit(session), -signal_number);
    session_free(session);
}

static const int interruptions[] = {SIGINT, SIGTERM, SIGHUP};

START_TEST(an_interrupted_table_keeps_whole_rows)
{
    for (int old = 0; old < 2; old++) {
        in_folder(old ? "echo old >a.csv" : "true");
        end_by(start_writing("exec pendula run pendulum --time 1e9 -o a.csv"), interruptions[_i]);
        ck_assert_uint_gt(csv_of(in_folder("cat a.csv")).rows, 100);
    }
}
END_TEST

START_TEST(a_signal_that_was_ignored_stays_ignored)
{
    Session *session =
        start_writing("trap '' INT HUP; exec pendula run pendulum --time 1e9 -o /dev/null");
    kill(session->process, SIGINT);
    kill(session->process, SIGHUP);
    session_run(session, 0.3);
    ck_assert(!session->ended);
    end_by(session, SIGTERM);
}
END_TEST

static const char *const killed[] = {"exec pendula run pendulum --time 1e9 -o a/keep",
                                     "exec pendula record pendulum --time 86400 -o a/keep --force",
                                     "exec pendula record pendulum --time 86400 -o a/new"};

START_TEST(a_kill_leaves_the_old_file_and_no_other)
{
    in_folder("mkdir a; echo kept >a/keep");
    end_by(start_writing(killed[_i]), SIGKILL);
    ck_assert_str_eq(in_folder("ls -A a; cat a/keep").out, "keep\nkept\n");
}
END_TEST

void add_tests(TCase *tests)
{
    use_scratch_folder(tests);
    ADD_TABLE_TEST(tests, an_old_file_survives_a_command_that_fails, no_answers);
    ADD_TABLE_TEST(tests, a_plot_past_its_limit_is_refused_before_the_work, oversized);
    tcase_add_test(tests, a_plot_that_a_stop_keeps_small_is_drawn);
    tcase_add_test(tests, a_refusal_makes_no_new_file);
    ADD_TABLE_TEST(tests, a_model_or_a_cast_needs_force, precious);
    tcase_add_loop_test(tests, a_file_at_its_limit_ends_with_a_whole_row, 0, 2);
    tcase_add_loop_test(tests, a_replaced_file_keeps_its_permissions_and_its_other_names, 0, 2);
    ADD_TABLE_TEST(tests, devices_pipes_and_links_are_written_through, streams);
    tcase_add_test(tests, a_cast_into_a_closed_pipe_ends_quietly);
    ADD_TABLE_TEST(tests, an_interrupted_table_keeps_whole_rows, interruptions);
    tcase_add_test(tests, a_signal_that_was_ignored_stays_ignored);
    ADD_TABLE_TEST(tests, a_kill_leaves_the_old_file_and_no_other, killed);
}
