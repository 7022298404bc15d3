/* A student's instruments and notebook, against closed forms. */
#include <string.h>

#include "cli/program.h"
#include "lab/driver.h"
#include "lab/views/viewing.h"
#include "term/expect.h"

static const double g = 9.81;

static double noted(const Driver *driver, size_t row, const char *name)
{
    const Notebook *notebook = lab_notebook(driver->lab);
    size_t column = measurements_find(&notebook->columns, name);
    ck_assert_msg(column != NOT_FOUND && row < notebook->notes.count, "no %s in row %zu", name,
                  row);
    return notebook->notes.items[row].values[column];
}

START_TEST(the_stopwatch_keeps_the_motions_time_and_the_hands_error)
{
    Driver *driver = driver_open("pendulum");
    driver_command(driver, "set theta = 2");
    driver_press(driver, "] ]");
    driver_wait(driver, 0.04);
    driver_press(driver, "S");
    driver_wait(driver, 2);
    driver_press(driver, "T W");
    assert_shows(driver, "still running");
    driver_wait(driver, 3.06);
    driver_press(driver, "S r W");
    assert_near(noted(driver, 0, "time"), 20.24, 1e-9);
    assert_near(noted(driver, 0, "swings"), 10, 0);
    assert_near(noted(driver, 0, "period"), 2.024, 1e-9);
    assert_near(noted(driver, 0, "lap"), 12.24, 1e-9);
    driver_press(driver, "Right");
    assert_not_shown(driver, "Stopwatch"); /* that reading was of other settings */
}
END_TEST

START_TEST(three_gates_time_the_race)
{
    Driver *driver = driver_open("rolling-race");
    driver_command(driver, "gate ball > length");
    driver_command(driver, "gate 5 < disk");
    driver_press(driver, "G");
    driver_enter(driver, "hoop >= 500 [cm]");
    driver_wait(driver, 5);
    driver_press(driver, "W");
    const double inertia[] = {0.4, 0.5, 1}, course[] = {8, 5, 5};
    const char *const times[] = {"time1", "time2", "time3"}, *const speeds[] = {"speed1", "speed2",
                                                                                "speed3"};
    for (size_t i = 0; i < 3; i++) {
        double a = g * sin(8 * M_PI / 180) / (1 + inertia[i]);
        assert_near(noted(driver, 0, times[i]), sqrt(2 * course[i] / a), 1e-9);
        assert_near(noted(driver, 0, speeds[i]), sqrt(2 * course[i] * a), 1e-9);
    }
}
END_TEST

START_TEST(a_gate_trips_once_a_swing_and_forgets_on_a_restart)
{
    Driver *driver = driver_open_text("coord x = 1\nL = x'^2 - 4 x^2\n");
    driver_command(driver, "gate x < 0");
    driver_wait(driver, 8);
    driver_press(driver, "W r W");
    assert_near(noted(driver, 0, "time"), M_PI / 4 + 2 * M_PI, 1e-8);
    assert_near(noted(driver, 0, "speed"), 2, 1e-8);
    assert_near(noted(driver, 0, "period"), M_PI, 1e-8);
    assert_shows(driver, "not passed every gate");
}
END_TEST

START_TEST(the_cursor_reads_peaks_and_differences)
{
    Driver *driver = driver_open("driven-oscillator");
    driver_command(driver, "preset free");
    driver_wait(driver, 4);
    driver_press(driver, "C Down Down Down Enter Up Up W");
    double omega = sqrt(25 - 0.0625), t = noted(driver, 0, "t");
    assert_near(noted(driver, 0, "dt"), 2 * M_PI / omega, 0.011);
    assert_near(noted(driver, 0, "x_now"),
                0.4 * exp(-0.25 * t) * (cos(omega * t) + 0.25 / omega * sin(omega * t)), 1e-8);
    ck_assert_double_eq(driver_setting(driver, "w"), 5);
    driver_press(driver, "Escape Right");
    ck_assert_double_gt(driver_setting(driver, "w"), 5);
}
END_TEST

START_TEST(a_pinned_run_plays_in_step_with_its_own_settings)
{
    Driver *driver =
        driver_open_text("param k = 1\ncoord x = 1\nL = x'^2 - k x^2\ndraw bob (x, 0)\n");
    driver_wait(driver, 1);
    driver_press(driver, "P");
    driver_command(driver, "set k = 9");
    driver_press(driver, "r");
    driver_wait(driver, 3);
    driver_press(driver, "Backspace");
    const PinnedRun *pin = &lab_apparatus(driver->lab)->pin;
    assert_near(sim_values(pin->sim)[1], cos(2), 1e-8);
    assert_near(driver_column(driver, "x"), cos(6), 1e-8);
    assert_near(history_row(&pin->history, 250)[1], cos(2.5), 1e-8);
}
END_TEST

/* A rewind makes it start again, which here is more than a key may cost. */
START_TEST(a_pinned_run_catches_up_while_the_lab_is_paused)
{
    Driver *driver = driver_open("double-pendulum");
    driver_press(driver, "P ] ] ] ] ] ]");
    driver_wait(driver, 4);
    driver_press(driver, "Space ,");
    const PinnedRun *pin = &lab_apparatus(driver->lab)->pin;
    ck_assert(pin->behind);
    viewing_settle(driver);
    ck_assert_double_eq(sim_values(pin->sim)[1], driver_column(driver, "theta1"));
}
END_TEST

START_TEST(vary_fills_the_notebook_and_the_line_has_units)
{
    Driver *driver = driver_open("pendulum");
    driver_command(driver, "set theta = 0.1");
    driver_press(driver, "Space");
    driver_command(driver, "vary l = 1:3:5");
    driver_command(driver, "plot period^2 against l");
    driver_command(driver, "line");
    viewing_settle(driver);
    assert_near(noted(driver, 3, "l"), 2.5, 0);
    assert_near(viewing_number_after(driver, "slope"), 4 * M_PI * M_PI / g, 2e-5);
    assert_shows(driver, "s²/m");
    ck_assert_double_eq(driver_setting(driver, "l"), 1);

    driver_command(driver, "plot perod against l");
    assert_shows(driver, "did you mean 'period'");
    driver_press(driver, "Escape");
    driver_command(driver, "system atwood");
    driver_press(driver, "O q");
    assert_shows(driver, "will be lost");
    driver_press(driver, "n");
    ck_assert_int_eq(lab_take_request(driver->lab), LAB_WANTS_NOTHING);
    driver_press(driver, "d");
    driver_command(driver, "copy");
    ck_assert_int_eq(lab_take_request(driver->lab), LAB_WANTS_COPY);
    assert_contains(lab_copied_text(driver->lab), "l (m)\tperiod (s)\tamplitude (deg)\n1\t2.00606");
    ck_assert_ptr_null(strstr(lab_copied_text(driver->lab), "\n3\t"));
}
END_TEST

START_TEST(the_graph_tells_apart_the_values_of_a_second_setting)
{
    Driver *driver = driver_open("pendulum");
    driver_press(driver, "Space");
    driver_command(driver, "vary l = 1:3:3");
    viewing_settle(driver);
    driver_command(driver, "plot period against l");
    assert_not_shown(driver, "▲");
    driver_command(driver, "set g = 2");
    driver_command(driver, "vary l = 1:3:3");
    viewing_settle(driver);
    assert_shows(driver, "● g=9.81  ▲ g=2");
    size_t triangles = 0;
    for (const char *at = driver_screen(driver); (at = strstr(at, "▲")); at++)
        triangles++;
    ck_assert_uint_eq(triangles, 1 + 3);
}
END_TEST

START_TEST(vary_times_a_gate_and_leaves_a_formula_as_it_was)
{
    Driver *driver = driver_open("slope");
    driver_press(driver, "Space");
    driver_command(driver, "gate x > 2");
    driver_command(driver, "vary I = 0:0.25:2");
    viewing_settle(driver);
    assert_near(noted(driver, 0, "time"), sqrt(4 * sqrt(5) / g), 1e-9);
    assert_near(noted(driver, 1, "time"), sqrt(8 * sqrt(5) / g), 1e-9);
    driver_command(driver, "set m = 4");
    assert_near(driver_setting(driver, "I"), 0.5, 1e-15);
}
END_TEST

/* n masses between two walls: the lowest mode has omega = 2 sin(pi / (2 (n + 1))). */
START_TEST(vary_can_change_a_count)
{
    Driver *driver =
        driver_open_text("param n = 2\ncoord x[i] = 0.1 for i = 1 to n\n"
                         "T = sum(x[i]'^2 for i = 1 to n)/2\n"
                         "V = (x[1]^2 + x[n]^2 + sum((x[i + 1] - x[i])^2 for i = 1 to n - 1))/2\n");
    driver_press(driver, "Space 6");
    driver_command(driver, "vary n = 3:5:3");
    viewing_settle(driver);
    for (size_t n = 3; n <= 5; n++)
        assert_near(noted(driver, n - 3, "omega1"), 2 * sin(M_PI / (2 * (double)(n + 1))), 1e-7);
    ck_assert_double_eq(driver_setting(driver, "n"), 2);
}
END_TEST

START_TEST(copy_reaches_the_terminals_clipboard)
{
    put_file("still.mech", "title Still\ncoord x = 1\nL = x'^2\n");
    Session *session = session_start("exec pendula --kiosk --paused still.mech", (Link){0});
    AWAIT(session, shows(session, "Still"));
    session_type(session, "W:copy\r");
    AWAIT(session, shows(session, "clipboard, if"));
    const char *sent = strstr(text_string(&session->down.bytes), "\033]52;c;");
    ck_assert_ptr_nonnull(sent);
    sent += strlen("\033]52;c;");
    assert_contains(shell("echo %.*s | base64 -d", (int)strcspn(sent, "\a"), sent).out,
                    "\n1\t0\t1\t0\n");
    session_free(session);
}
END_TEST

/* The first of Anscombe's quartet: y = 3.0001 + 0.50009 x, with errors 1.1247 and 0.11791. */
START_TEST(the_line_has_the_published_errors)
{
    static const double xs[] = {10, 8, 13, 9, 11, 14, 6, 4, 12, 7, 5, 99};
    static const double ys[] = {8.04, 6.95, 7.58,  8.81, 8.33, 9.96,
                                7.24, 4.26, 10.84, 4.82, 5.68, 0};
    Notebook notebook = {.fitted = true};
    Error error;
    for (size_t i = 0; i < COUNT(xs); i++) {
        Measurements settings = {0}, readings = {0};
        measurements_add(&settings, "x", xs[i], (Unit){"kg", 1});
        measurements_add(&readings, "y", ys[i], (Unit){"N", 1});
        ck_assert(notebook_add(&notebook, &settings, &readings, "", &error));
    }
    notebook.notes.items[11].struck = true;
    NotebookGraph graph;
    ck_assert(notebook_graph(&notebook, &graph, &error));
    assert_near(graph.line.slope.value, 0.50009, 5e-6);
    assert_near(graph.line.intercept.value, 3.0001, 5e-5);
    assert_near(graph.line.slope_error, 0.11791, 5e-6);
    assert_near(graph.line.intercept_error, 1.1247, 5e-5);
    ck_assert_str_eq(graph.line.slope.unit, "m/s^2");
    notebook_destroy(&notebook);
}
END_TEST

static const char *const units[][2] = {{"sqrt(l/g)", "s"}, {"theta", "deg"},   {"l theta'", "m/s"},
                                       {"l + g", ""},      {"sin(theta)", ""}, {"log(l)", ""}};

START_TEST(an_expression_has_the_unit_of_its_parts)
{
    Measurements list = {0};
    measurements_add(&list, "l", 2, (Unit){"cm", 0.01});
    measurements_add(&list, "g", 9, (Unit){"m/s^2", 1});
    measurements_add(&list, "theta", 0, (Unit){"deg", M_PI / 180});
    measurements_add(&list, "theta_dot", 3, (Unit){"deg/s", M_PI / 180});
    Calculation calculation;
    Error error;
    ck_assert_msg(calculation_compile(&calculation, &list, units[_i][0], &error), "%s",
                  error.message);
    ck_assert_str_eq(calculation_result(&calculation, &list).unit, units[_i][1]);
    calculation_destroy(&calculation);
    ck_assert(!calculation_compile(&calculation, &list, "l'", &error));
    calculation_destroy(&calculation);
}
END_TEST

void add_tests(TCase *tests)
{
    use_scratch_folder(tests);
    tcase_add_test(tests, the_stopwatch_keeps_the_motions_time_and_the_hands_error);
    tcase_add_test(tests, three_gates_time_the_race);
    tcase_add_test(tests, a_gate_trips_once_a_swing_and_forgets_on_a_restart);
    tcase_add_test(tests, the_cursor_reads_peaks_and_differences);
    tcase_add_test(tests, a_pinned_run_plays_in_step_with_its_own_settings);
    tcase_add_test(tests, a_pinned_run_catches_up_while_the_lab_is_paused);
    tcase_add_test(tests, vary_fills_the_notebook_and_the_line_has_units);
    tcase_add_test(tests, the_graph_tells_apart_the_values_of_a_second_setting);
    tcase_add_test(tests, vary_times_a_gate_and_leaves_a_formula_as_it_was);
    tcase_add_test(tests, vary_can_change_a_count);
    tcase_add_test(tests, copy_reaches_the_terminals_clipboard);
    tcase_add_test(tests, the_line_has_the_published_errors);
    ADD_TABLE_TEST(tests, an_expression_has_the_unit_of_its_parts, units);
}
