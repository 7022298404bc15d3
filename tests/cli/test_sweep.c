/* Sweeps and grids, through the real program. */
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "cli/program.h"
#include "term/expect.h"

START_TEST(a_grid_has_the_last_sweep_varying_fastest)
{
    Result result =
        shell("pendula period pendulum l=0.1:0.3:3 g=2:1:2 | cut -d, -f1,2 | tr '\\n' ' '");
    ck_assert_str_eq(result.out, "l,g 0.1,2 0.1,1 0.2,2 0.2,1 0.3,2 0.3,1 ");
}
END_TEST

static const char *const questions[] = {
    "run double-pendulum --time 3 --every 0.5",
    "run double-pendulum --time 1 --every 0.5 --method gauss",
    "run chain --time 1 --every 0.5",
    "section double-pendulum --at theta1=0 --time 10",
    "escape double-pendulum --when 'abs(theta2) > pi' --dt 0.005",
    "lyapunov double-pendulum --time 5",
    "period pendulum",
    "spectrum pendulum --time 20 --every 0.1 --peaks",
    "modes double-pendulum",
};

/* With one thread the 70th point gets a lane that another has left. */
START_TEST(a_point_of_a_sweep_equals_a_lone_run_for_any_threads)
{
    Result result =
        shell("ask() { pendula %s \"$@\" 2>/dev/null; }; "
              "ask g=3.1:10:70 --threads 1 >a && ask g=3.1:10:70 --threads 3 | cmp - a && "
              "ask g=10 | sed 1d >b && sed -n 's/^10,//p' a | cmp - b && cat b",
              questions[_i]);
    ck_assert_msg(result.status == 0 && result.out[0], "%s%s", result.out, result.err);
}
END_TEST

START_TEST(points_with_many_rows_stay_in_order)
{
    Result result = shell("ask() { pendula run pendulum --every 0.001 --time 5 \"$@\"; }; "
                          "ask l=1:6:6 --threads 2 | sed 1d | cut -d, -f2- >a && "
                          "for l in 1 2 3 4 5 6; do ask l=$l | sed 1d; done | cmp - a && wc -l <a");
    assert_contains(result.out, "30006\n");
}
END_TEST

START_TEST(a_point_that_fails_leaves_empty_cells_and_a_note)
{
    Result result = pendula("period pendulum l=-1:2:4 theta=0.001");
    assert_contains(result.err, "at l=-1: ");
    assert_contains(result.err, "at l=0: ");
    assert_contains(result.out, "\n-1,,,\n0,,,\n1,2.006");
    ck_assert_uint_eq(csv_of(result).rows, 4);
}
END_TEST

START_TEST(many_failures_are_summed_up)
{
    Result result = pendula("modes pendulum l=-99:1:101");
    assert_contains(result.err, "100 of the 101 points failed");
    ck_assert_uint_lt(strlen(result.err), 2000);
    ck_assert_int_eq(result.status, 0);
    ck_assert_int_eq(pendula("modes slope m=1:2:2").status, 1);
}
END_TEST

START_TEST(the_number_of_links_can_be_swept)
{
    Csv csv = csv_of(pendula("escape chain n=1:3:3 theta=1 --when 'theta1_dot < -0.1'"));
    for (size_t row = 0; row < 3; row++) /* the first link starts as a simple pendulum does */
        assert_near(csv_number(csv, row, "t"), 0.1 / (9.81 * sin(1)), 1e-4);
}
END_TEST

static const char *const long_work[] = {
    "run pendulum --time 1e9 --every 10",
    "escape double-pendulum theta1=1:2:100000 --when 'theta2 > 9' --time 1",
};

START_TEST(ctrl_c_keeps_whole_rows_and_clears_the_progress)
{
    char line[256];
    snprintf(line, sizeof line, "exec pendula %s -o rows.csv", long_work[_i]);
    Session *session = session_start(line, (Link){0});
    AWAIT(session, shows(session, "Ctrl-C keeps"));
    char folder[4096];
    ck_assert_ptr_nonnull(getcwd(folder, sizeof folder));
    AWAIT(session, csv_parse(shell("head -n 3 '%s/rows.csv'", folder).out).rows == 2);
    kill(session->process, SIGINT);
    ck_assert_int_eq(await_exit(session), -SIGINT);
    ck_assert(!shows(session, "Ctrl-C keeps"));
    ck_assert_uint_ge(csv_of(shell("cat '%s/rows.csv'", folder)).rows, 2);
    session_free(session);
}
END_TEST

/* The third mode of n beads has omega = 2 sqrt(F n (n + 1)) sin(3 pi/(2 n + 2)). */
START_TEST(a_sweep_of_a_count_rebuilds_the_model_at_each_point)
{
    Result result = pendula("period plucked-string --preset harmonic n=3:8:6 F=1:4:2 "
                            "'y[1]=h/2*sin(3*pi/(n+1))' --columns period");
    ck_assert_msg(result.status == 0, "%s", result.err);
    const char *row = strchr(result.out, '\n');
    for (int point = 0; point < 12; point++) {
        char *rest;
        double n = strtod(row + 1, &rest), tension = strtod(rest + 1, &rest);
        double omega = 2 * sqrt(tension * n * (n + 1)) * sin(3 * M_PI / (2 * n + 2));
        assert_near(strtod(rest + 1, &rest), 2 * M_PI / omega, 1e-8);
        row = rest;
    }
    assert_contains(pendula("run plucked-string 'y[39]=7' n=40 --columns y39 --time 0").out,
                    "\n7\n");
    assert_contains(pendula("run plucked-string 'y[9]=7' n=4").err, "y[9] is out of range");
    assert_contains(pendula("run plucked-string y1=0:1:2 n=2:4:3").err, "y1 cannot be varied");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_sweep_of_a_count_rebuilds_the_model_at_each_point);
    use_scratch_folder(tests);
    tcase_add_test(tests, a_grid_has_the_last_sweep_varying_fastest);
    ADD_TABLE_TEST(tests, a_point_of_a_sweep_equals_a_lone_run_for_any_threads, questions);
    tcase_add_test(tests, points_with_many_rows_stay_in_order);
    tcase_add_test(tests, a_point_that_fails_leaves_empty_cells_and_a_note);
    tcase_add_test(tests, many_failures_are_summed_up);
    tcase_add_test(tests, the_number_of_links_can_be_swept);
    ADD_TABLE_TEST(tests, ctrl_c_keeps_whole_rows_and_clears_the_progress, long_work);
}
