/* What the keys and the mouse do to the motion. */
#include <stdio.h>
#include <string.h>

#include "lab/drag.h"
#include "lab/driver.h"
#include "lab/views/viewing.h"

/* The same system run on its own up to the lab's time. */
static void assert_on_course(const Driver *driver)
{
    const Sim *shown = lab_sim(driver->lab);
    Error error;
    Sim *alone = sim_new(sim_system(shown), sim_setup(shown), (Stepping){0}, &error);
    ck_assert_int_eq(sim_advance(alone, sim_time(shown), NULL, NULL), SIM_REACHED);
    ck_assert_mem_eq(sim_values(alone), sim_values(shown),
                     sim_column_count(shown) * sizeof(double));
    sim_free(alone);
}

START_TEST(speed_and_single_steps_leave_the_trajectory_alone)
{
    Driver *driver = driver_open("double-pendulum");
    driver_press(driver, "] ]");
    driver_wait(driver, 2);
    assert_near(driver_column(driver, "t"), 8, 1e-9);
    assert_on_course(driver);
    driver_press(driver, "[ [ r");
    for (int i = 0; i < 100; i++)
        driver_press(driver, ".");
    assert_near(driver_column(driver, "t"), 1, 1e-12);
    assert_on_course(driver);
}
END_TEST

START_TEST(a_paused_lab_is_still)
{
    Driver *driver = driver_open("double-pendulum");
    driver_wait(driver, 1);
    driver_press(driver, "Space");
    ck_assert(!lab_is_moving(driver->lab));
    char before[8000];
    snprintf(before, sizeof before, "%s", driver_screen(driver));
    assert_contains(before, "paused");
    driver_wait(driver, 10);
    ck_assert_str_eq(driver_screen(driver), before);
}
END_TEST

START_TEST(doubling_the_mass_doubles_the_energy_at_once)
{
    Driver *driver = driver_open("pendulum");
    driver_wait(driver, 0.3);
    driver_press(driver, "Space");
    double theta = driver_column(driver, "theta");
    assert_shows(driver, "total       4.905 J");
    driver_press(driver, "Enter");
    driver_enter(driver, "1 + 1");
    assert_shows(driver, "total       9.810 J");
    assert_near(driver_column(driver, "work"), -4.905, 1e-8);
    ck_assert_double_eq(driver_column(driver, "theta"), theta);
    assert_near(sim_ledger(lab_sim(driver->lab)).error, 0, 1e-8);
}
END_TEST

static const char units_model[] =
    "param l = 20 [cm], g = 9.81, b = 0\ncoord theta = 30 deg\nrequire l > 0, b >= 0\n"
    "L = l^2 theta'^2 / 2 + g l cos(theta)\ndraw bob l (sin(theta), -cos(theta))\n";

START_TEST(a_typed_value_is_in_the_unit_shown)
{
    Driver *driver = driver_open_text(units_model);
    driver_press(driver, "Enter");
    assert_shows(driver, "l in cm = 20");
    driver_enter(driver, "35");
    assert_near(driver_setting(driver, "l"), 0.35, 1e-15);
    driver_wait(driver, 1);
    driver_press(driver, "Down Down Down Enter");
    driver_enter(driver, "90/2");
    ck_assert_double_eq(driver_column(driver, "t"), 0);
    assert_near(driver_column(driver, "theta"), M_PI / 4, 1e-15);
}
END_TEST

START_TEST(a_refused_value_can_be_mended)
{
    Driver *driver = driver_open_text(units_model);
    driver_press(driver, "Enter");
    driver_enter(driver, "-35");
    assert_shows(driver, "l > 0");
    assert_near(driver_setting(driver, "l"), 0.2, 1e-15);
    driver_press(driver, "Home Delete Enter");
    assert_near(driver_setting(driver, "l"), 0.35, 1e-15);
}
END_TEST

START_TEST(arrows_come_back_to_where_they_began)
{
    Driver *driver = driver_open_text(units_model);
    driver_press(driver, "Down Right Right Right");
    assert_near(driver_setting(driver, "g"), 11.01, 1e-12);
    driver_press(driver, "Left Left Left");
    ck_assert_double_eq(driver_setting(driver, "g"), 9.81);
    driver_press(driver, "Down Shift-Right");
    ck_assert_double_eq(driver_setting(driver, "b"), 1);
    driver_press(driver, "h h h h h h h h h h h");
    ck_assert_double_eq(driver_setting(driver, "b"), 0);
    assert_shows(driver, "b >= 0");
}
END_TEST

START_TEST(rewinding_undoes_edits_and_goes_on_exactly)
{
    Driver *driver = driver_open("double-pendulum");
    driver_wait(driver, 3.5);
    driver_press(driver, "Right");
    driver_wait(driver, 0.5);
    driver_press(driver, "Backspace");
    assert_near(driver_column(driver, "t"), 3, 1e-9);
    ck_assert_double_eq(driver_setting(driver, "m1"), 1);
    driver_press(driver, ", , , .");
    assert_near(driver_column(driver, "t"), 2.98, 1e-9);
    driver_press(driver, "Space");
    driver_wait(driver, 5);
    assert_on_course(driver);
}
END_TEST

START_TEST(the_past_is_bounded)
{
    Driver *driver = driver_open("pendulum");
    driver_press(driver, "] ] ] ] ] ] ] ]");
    driver_wait(driver, 2);
    driver_press(driver, "Backspace Backspace");
    assert_shows(driver, "as far back as the lab remembers");
    ck_assert_double_gt(driver_column(driver, "t"), 200);
    assert_on_course(driver);
}
END_TEST

START_TEST(a_stop_is_a_message_and_the_lab_goes_on)
{
    Driver *driver = driver_open("slope");
    driver_wait(driver, 4);
    assert_shows(driver, "reached the foot of the slope");
    ck_assert(!lab_is_moving(driver->lab));
    driver_press(driver, "Backspace");
    ck_assert(lab_is_moving(driver->lab));
    assert_not_shown(driver, "reached the foot");
    driver_press(driver, "r");
    ck_assert_double_eq(driver_column(driver, "x"), 0);
}
END_TEST

START_TEST(a_failure_is_a_message)
{
    Driver *driver = driver_open_text("coord x = 1\nL = x'^2/2 + x^4\ndraw bob (x, 0)\n");
    driver_wait(driver, 10);
    assert_shows(driver, "failed");
    assert_shows(driver, "t = 0.92"); /* the integral of 1 / sqrt(2 (x^4 - 1)) from 1 on is 0.927 */
}
END_TEST

START_TEST(a_heavy_model_slows_down_and_says_so)
{
    Driver *driver = driver_open("double-pendulum");
    for (int i = 0; i < 50; i++)
        lab_tick(driver->lab, 0.02, 500);
    assert_shows(driver, "Too heavy for real time");
    ck_assert_double_lt(driver_column(driver, "t"), 0.9);
    assert_on_course(driver);
    driver_wait(driver, 1.5);
    assert_not_shown(driver, "Too heavy");
}
END_TEST

START_TEST(a_stiff_model_runs_in_real_time_and_says_how)
{
    Driver *driver = driver_open_text(
        "coord x = 1, y\nT = x'^2/2 + 1e-6 y'^2/2\nV = x^2/2 + (x - y)^2/2\ndissipation 5 y'^2");
    for (int i = 0; i < 25; i++)
        lab_tick(driver->lab, 0.02, 5000000);
    assert_shows(driver, "stiff, so radau has taken over");
    assert_not_shown(driver, "Too heavy");
    driver_command(driver, "method dop853");
    assert_shows(driver, "Now stepping by dop853");
    driver_press(driver, "i");
    assert_shows(driver, "Now stepping by rk4");
}
END_TEST

START_TEST(the_method_key_is_offered_only_where_it_works)
{
    Driver *driver = driver_open("pendulum");
    driver_resize(driver, 250, 50);
    assert_shows(driver, "i method  r restart");
    driver = driver_open("solid");
    driver_resize(driver, 250, 50);
    assert_shows(driver, "zoom  r restart");
}
END_TEST

START_TEST(the_method_key_shows_eulers_error)
{
    Driver *driver = driver_open("pendulum");
    driver_press(driver, "i");
    assert_shows(driver, "gauss");
    driver_wait(driver, 2);
    assert_near(sim_ledger(lab_sim(driver->lab)).error, 0, 1e-9);
    driver_press(driver, "i");
    driver_wait(driver, 5);
    assert_shows(driver, "euler");
    ck_assert_double_gt(fabs(sim_ledger(lab_sim(driver->lab)).error), 1e-4);
}
END_TEST

START_TEST(a_preset_starts_from_the_defaults)
{
    Driver *driver = driver_open_text(
        "param k = 1\ncoord x = 1\nL = x'^2 - k x^2\npreset far: x = 7 \"a long way out\"\n");
    driver_press(driver, "Right p");
    assert_shows(driver, "a long way out");
    driver_press(driver, "Down Enter");
    ck_assert_double_eq(driver_column(driver, "x"), 7);
    ck_assert_double_eq(driver_setting(driver, "k"), 1);
}
END_TEST

START_TEST(one_link_of_a_chain_can_be_set)
{
    Driver *driver = driver_open("chain");
    driver_press(driver, "Enter");
    driver_enter(driver, "300");
    driver_press(driver, "Down Enter");
    driver_enter(driver, "250");
    driver_press(driver, "Down Enter");
    assert_shows(driver, "m₂₅₀ in kg");
    driver_enter(driver, "7");
    ck_assert_double_eq(driver_setting(driver, "m250"), 7);
    ck_assert_double_eq(driver_setting(driver, "m249"), driver_setting(driver, "m"));
    ck_assert_uint_eq(sim_degrees(lab_sim(driver->lab)), 300);
    driver_press(driver, "Up Up Enter");
    driver_enter(driver, "4");
    ck_assert_uint_eq(sim_degrees(lab_sim(driver->lab)), 4);
}
END_TEST

START_TEST(a_system_has_keys_of_its_own)
{
    Driver *driver = driver_open("solid");
    driver_press(driver, "v");
    ck_assert_double_gt(driver_setting(driver, "viscosity"), 0);
    driver_press(driver, "v b");
    ck_assert_double_eq(driver_setting(driver, "viscosity"), 0);
    assert_shows(driver, "more than its starting values");
}
END_TEST

START_TEST(the_present_can_become_the_start)
{
    Driver *driver = driver_open("double-pendulum");
    driver_wait(driver, 1);
    double rate = driver_column(driver, "theta2_dot");
    driver_press(driver, "b r");
    ck_assert_double_eq(driver_column(driver, "t"), 0);
    ck_assert_double_eq(driver_column(driver, "theta2_dot"), rate);
    driver = driver_open_text("coord x = 1\nL = x'^2/2 - x^2/2 + x cos(t)\n");
    driver_press(driver, "b");
    assert_shows(driver, "depends on t");
}
END_TEST

START_TEST(the_wheel_changes_the_parameter_under_it)
{
    Driver *driver = driver_open("double-pendulum");
    driver_press(driver, "a");
    Rect row = driver_find(driver, "l2");
    driver_point(driver, INPUT_SCROLL_UP, row.x, row.y);
    assert_near(driver_setting(driver, "l2"), 1.1, 1e-12);
    driver_point(driver, INPUT_MOUSE_PRESS, row.x, row.y);
    assert_shows(driver, "l2 in m = 1.1");
}
END_TEST

/* The pendulum in its angle, then in x and y with a constraint, then the size of an atom. */
static const char *const draggable[] = {
    "coord a = 90 deg\nr = (sin(a), -cos(a))\nL = a'^2/2 - 9 r.y\n",
    "coord x = 1, y = 0\nr = (x, y)\nL = |r'|^2/2 - 9 y\nconstraint N: x^2 + y^2 = 1\n",
    "coord x = 1e-10, y = 0\nr = (x, y)\nL = |r'|^2/2 - |r|^2/2 - 5e-11 y\n"};

START_TEST(a_bob_can_be_dragged)
{
    char source[400];
    snprintf(source, sizeof source,
             "%swatch bearing = atan2(r.x, -r.y)\ndraw pivot (0, 0)\ndraw bob r\n", draggable[_i]);
    Driver *driver = driver_open_text(source);
    driver_press(driver, "a");
    Rect pivot = driver_find(driver, "(+)"), bob = driver_find(driver, "(@)");
    driver_point(driver, INPUT_MOUSE_PRESS, bob.x + 1, bob.y);
    driver_point(driver, INPUT_MOUSE_DRAG, pivot.x + 1 - 14, pivot.y + 7);
    driver_wait(driver, 1);
    assert_near(driver_column(driver, "bearing"), -M_PI / 4, 0.08);
    ck_assert_double_eq(sim_ledger(lab_sim(driver->lab)).kinetic, 0);
    driver_point(driver, INPUT_MOUSE_RELEASE, 0, 0);
    driver_wait(driver, 0.2);
    ck_assert_double_gt(sim_ledger(lab_sim(driver->lab)).kinetic, 0);
    assert_near(sim_ledger(lab_sim(driver->lab)).error, 0, 1e-6);
}
END_TEST

/* The last bob of each can reach (0.3, -0.4). */
static const char *const reaching[] = {"use double-pendulum", "use atwood", "use elastic-pendulum",
                                       "use chain\nset n = 3, l = 0.3",
                                       "use chain\nset n = 200, l = 0.005"};

START_TEST(a_drag_brings_the_bob_to_the_pointer)
{
    Sim *sim = sim_clone(lab_sim(driver_open_text(reaching[_i])->lab));
    Camera camera = {.scale = 40};
    camera_turn(&camera, 0, 0);
    Scene scene = {0};
    sim_draw(sim, &scene);
    size_t bob = scene.shapes.count - 1;
    while (scene.shapes.items[bob].kind != SHAPE_BOB)
        bob--;
    Error error;
    ck_assert(drag_to(sim, bob, &camera, camera_project(&camera, (Point){0.3, -0.4, 0}), &error));
    sim_draw(sim, &scene);
    assert_near(scene.points.items[scene.shapes.items[bob].first].x, 0.3, 0.01);
    assert_near(scene.points.items[scene.shapes.items[bob].first].y, -0.4, 0.01);
    scene_destroy(&scene);
    sim_free(sim);
}
END_TEST

START_TEST(a_count_rebuilds_the_model_and_a_long_array_takes_one_row)
{
    Driver *driver =
        driver_open_text("param n = 6\ncoord x[i] = i [m] for i = 1 to n\nparam k = 2\n"
                         "x[i]'' = -k x[i] for i = 1 to n\n");
    driver_resize(driver, 100, 50);
    driver_press(driver, "Space Down Down Left Down Enter");
    driver_enter(driver, "30 cm");
    assert_near(driver_setting(driver, "x6"), 0.3, 0);
    driver_command(driver, "set k = 5");

    driver_press(driver, "Up Up Up Right");
    assert_near(driver_setting(driver, "x7"), 7, 0);
    assert_near(driver_setting(driver, "x6"), 0.3, 0);
    driver_press(driver, "Left Left Right");
    assert_near(driver_setting(driver, "x6"), 6, 0);
    assert_near(driver_setting(driver, "k"), 5, 0);
    driver_command(driver, "set n = 1e9");
    assert_shows(driver, "1000000000 values");
    assert_near(driver_setting(driver, "n"), 6, 0);
}
END_TEST

START_TEST(neither_an_index_nor_a_function_gives_a_hidden_value_away)
{
    Driver *driver = driver_open_text("param k[1..2] = 3, a = 1\nhide k[2]\nf(s) = k[2] s\n"
                                      "coord x = 1\nx'' = -a f(x)\n");
    driver_command(driver, _i ? "set a = k[1 + 1]" : "set a = f(1)");
    assert_shows(driver, "is hidden");
    assert_near(driver_setting(driver, "a"), 1, 0);
}
END_TEST

START_TEST(a_model_of_vars_alone_opens_on_their_plot)
{
    Driver *driver = driver_open_text("var atoms = 800\nrate atoms = -atoms\n");
    driver_wait(driver, 1);
    assert_shows(driver, "600");
    assert_not_shown(driver, "kinetic");
}
END_TEST

START_TEST(home_in_the_picker_goes_to_the_first_system_as_in_release_1)
{
    Driver *driver = driver_open("kepler");
    driver_press(driver, "m Home Enter");
    ck_assert_str_eq(sim_system(lab_sim(driver->lab))->name, "pendulum");
}
END_TEST

START_TEST(equations_that_would_hold_the_keys_up_are_left_to_derive)
{
    Driver *driver = driver_open_text("coord x[i] = 1 for i = 1 to 201\n"
                                      "L = sum(x[i]'^2 - x[i]^2 for i = 1 to 201)\n");
    driver_press(driver, "8");
    assert_shows(driver, "No equations to show");
    assert_shows(driver, "derive");
}
END_TEST

START_TEST(a_restart_shows_no_sparks_of_the_last_run)
{
    Driver *driver = driver_open("colliding-carts");
    driver_wait(driver, 1.5);
    const Event *events;
    ck_assert_uint_gt(sim_events(lab_sim(driver->lab), &events), 0);
    driver_press(driver, "Space r");
    for (size_t i = sim_events(lab_sim(driver->lab), &events); i-- > 0;)
        ck_assert(events[i].kind != EVENT_HITS);
}
END_TEST

/* The totals from the bottom of the well, which these motions seldom or never come near; and where
 * there is no well, from the perihelion. */
static const struct {
    const char *text;
    double total;
} totals[] = {{"use double-pendulum\nset theta1 = 90 deg, theta2 = 180 deg\n", 4 * 9.81},
              {"coord x = 1, y, y' = 1\nT = (x'^2 + y'^2) / 2\nV = (x^2 + y^2) / 2 - 7\n", 1},
              {"coord r = (1, 0)\nmass 2 at r\nV = 3 r.y\nconstraint S: |r| = 1\n", 3},
              {"coord r = 1, a, a' = 1.2\nT = (r'^2 + r^2 a'^2) / 2\nV = -1/r\n", 0.72}};

START_TEST(a_conserved_total_stands_still)
{
    Driver *driver = driver_open_text(totals[_i].text);
    driver_resize(driver, 160, 45);
    for (int i = 0; i < 4; i++) {
        assert_near(viewing_number_after(driver, "total "), totals[_i].total, 1e-9);
        driver_wait(driver, 3);
    }
}
END_TEST

/* A hexagonal rod stands on the floor, and its weight strains it only a little. */
START_TEST(the_solid_counts_its_potential_from_the_floor)
{
    Driver *driver = driver_open_text("use solid\nset tilt = 0, height = 0\n");
    double mass = 1000 * 1.5 * sqrt(3) * 0.1 * 0.1;
    driver_wait(driver, 1);
    assert_near(viewing_number_after(driver, "total"), mass * 9.81 / 2, 0.06);
}
END_TEST

START_TEST(a_weight_written_as_a_force_puts_energy_in_and_has_no_potential)
{
    Driver *driver = driver_open_text("coord y\nmass 2 at y\nforce y = -6\nstop when y < -2\n");
    driver_wait(driver, 2);
    assert_shows(driver, "put in      12.00");
    assert_not_shown(driver, "potential");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_weight_written_as_a_force_puts_energy_in_and_has_no_potential);
    ADD_TABLE_TEST(tests, a_conserved_total_stands_still, totals);
    tcase_add_test(tests, the_solid_counts_its_potential_from_the_floor);
    tcase_add_test(tests, home_in_the_picker_goes_to_the_first_system_as_in_release_1);
    tcase_add_test(tests, equations_that_would_hold_the_keys_up_are_left_to_derive);
    tcase_add_test(tests, a_restart_shows_no_sparks_of_the_last_run);
    tcase_add_loop_test(tests, neither_an_index_nor_a_function_gives_a_hidden_value_away, 0, 2);
    tcase_add_test(tests, a_model_of_vars_alone_opens_on_their_plot);
    tcase_add_test(tests, a_count_rebuilds_the_model_and_a_long_array_takes_one_row);
    tcase_add_test(tests, a_stiff_model_runs_in_real_time_and_says_how);
    tcase_add_test(tests, speed_and_single_steps_leave_the_trajectory_alone);
    tcase_add_test(tests, a_paused_lab_is_still);
    tcase_add_test(tests, doubling_the_mass_doubles_the_energy_at_once);
    tcase_add_test(tests, a_typed_value_is_in_the_unit_shown);
    tcase_add_test(tests, a_refused_value_can_be_mended);
    tcase_add_test(tests, arrows_come_back_to_where_they_began);
    tcase_add_test(tests, rewinding_undoes_edits_and_goes_on_exactly);
    tcase_add_test(tests, the_past_is_bounded);
    tcase_add_test(tests, a_stop_is_a_message_and_the_lab_goes_on);
    tcase_add_test(tests, a_failure_is_a_message);
    tcase_add_test(tests, a_heavy_model_slows_down_and_says_so);
    tcase_add_test(tests, the_method_key_is_offered_only_where_it_works);
    tcase_add_test(tests, the_method_key_shows_eulers_error);
    tcase_add_test(tests, a_preset_starts_from_the_defaults);
    tcase_add_test(tests, one_link_of_a_chain_can_be_set);
    tcase_add_test(tests, a_system_has_keys_of_its_own);
    tcase_add_test(tests, the_present_can_become_the_start);
    tcase_add_test(tests, the_wheel_changes_the_parameter_under_it);
    ADD_TABLE_TEST(tests, a_bob_can_be_dragged, draggable);
    ADD_TABLE_TEST(tests, a_drag_brings_the_bob_to_the_pointer, reaching);
}
