/* The views that measure, against known values. */

#include "lab/views/viewing.h"

static const double g = 9.81;

static size_t count_on_screen(Driver *driver, const char *text)
{
    size_t count = 0;
    for (const char *at = driver_screen(driver); (at = strstr(at, text)); at++)
        count++;
    return count;
}

START_TEST(the_timer_tells_swings_from_rotations_and_chaos)
{
    Driver *driver = viewing_open(&period_view, "pendulum", "theta=90deg");
    viewing_settle(driver);
    double period = 1.1803405990 * 2 * M_PI / sqrt(g);
    assert_shows(driver, "θ swings");
    assert_near(viewing_number_after(driver, "period   "), period, 1e-6);
    assert_near(viewing_number_after(driver, "amplitude"), 90, 0.01);

    Error error;
    ck_assert(lab_assign(driver->lab, "theta_dot=9", &error));
    driver_wait(driver, 1);
    assert_shows(driver, "θ rotates");

    driver = viewing_open(&period_view, "double-pendulum", "");
    viewing_settle(driver);
    assert_shows(driver, "θ₁ is irregular");
    assert_shows(driver, "θ₁′ (°/s)"); /* the spectrum of an angle that winds */
}
END_TEST

START_TEST(the_spectrum_labels_its_peaks)
{
    Driver *driver = viewing_open(&period_view,
                                  "coord a = 1, b = 0.5\n"
                                  "L = a'^2 - (2 pi 0.625 a)^2 + b'^2 - (2 pi 1.75 b)^2\n"
                                  "watch both = a + b\n",
                                  "");
    driver_press(driver, "n");
    driver_enter(driver, "both");
    viewing_settle(driver);
    assert_shows(driver, "frequency (Hz)");
    assert_shows(driver, " 0.625 ");
    assert_shows(driver, " 1.75 ");
}
END_TEST

/* Damped and driven, it settles on one point a period, and on three at a third of that. */
START_TEST(a_driven_system_is_strobed_at_its_drive)
{
    Driver *driver = viewing_open(&section_view,
                                  "param w = 3\ncoord x = 0\nL = x'^2/2 - x^2/2\n"
                                  "force x = 5 cos(w t) - 2 x'\n",
                                  "");
    viewing_settle(driver);
    assert_shows(driver, "3000 points, one each period of the drive");
    size_t marks = count_on_screen(driver, "●");
    driver_press(driver, "d");
    driver_enter(driver, "2 pi / (3 w)");
    viewing_settle(driver);
    ck_assert_uint_gt(marks, 0);
    ck_assert_uint_eq(count_on_screen(driver, "●"), marks + 2);
}
END_TEST

START_TEST(a_section_fills_in_or_says_that_it_is_never_crossed)
{
    Driver *driver = viewing_open(&section_view, "elastic-pendulum", "");
    assert_shows(driver, "0 points, rising through θ = 0");
    lab_tick(driver->lab, 0.02, 5000000);
    assert_not_shown(driver, " 0 points");
    assert_not_shown(driver, "3000 points");
    assert_shows(driver, "r′ (m/s)");

    driver = viewing_open(&section_view, "pendulum", "");
    assert_shows(driver, "No section to take");
    driver_press(driver, "o");
    driver_enter(driver, "theta = 2");
    viewing_settle(driver);
    assert_shows(driver, "Never crossed");
}
END_TEST

START_TEST(a_closed_orbit_is_one_point)
{
    Driver *driver = viewing_open(&section_view, "kepler", "");
    for (int frame = 0; frame < 20; frame++)
        lab_tick(driver->lab, 0.02, 5000000);
    ck_assert_uint_eq(count_on_screen(driver, "●"), 1);
}
END_TEST

START_TEST(a_chosen_mode_is_started_and_keeps_its_shape)
{
    Driver *driver = viewing_open(&modes_view, "double-pendulum", "");
    viewing_settle(driver);
    assert_near(viewing_number_after(driver, "▸ 1"), sqrt(g * (2 - M_SQRT2)), 1e-4);
    driver_press(driver, "n z z z z");
    assert_near(viewing_number_after(driver, "▸ 2"), sqrt(g * (2 + M_SQRT2)), 1e-4);
    driver_press(driver, "g");
    driver_wait(driver, 1);
    double upper = driver_column(driver, "theta1");
    assert_near(driver_column(driver, "theta2") / upper, -M_SQRT2, 2e-3);
    assert_near(upper / driver_setting(driver, "theta1"), cos(sqrt(g * (2 + M_SQRT2))), 2e-3);

    Rect first = driver_find(driver, "2.397");
    driver_point(driver, INPUT_MOUSE_PRESS, first.x, first.y);
    assert_near(driver_setting(driver, "theta2") / driver_setting(driver, "theta1"), M_SQRT2, 1e-6);
}
END_TEST

START_TEST(an_unstable_mode_is_marked)
{
    Driver *driver = viewing_open(&modes_view, "pendulum", "theta=179deg");
    assert_shows(driver, "unstable");
    assert_near(viewing_number_after(driver, "ω² ="), -g, 1e-4);
}
END_TEST

START_TEST(twins_part_in_chaos_and_close_up_under_friction)
{
    Driver *driver = viewing_open(&twins_view, "double-pendulum", "theta2=120deg");
    assert_shows(driver, "5 twins, started 1e-6 apart");
    driver_press(driver, "n n n");
    assert_shows(driver, "50 twins");
    driver_press(driver, "n");
    assert_shows(driver, "1 twin,");
    viewing_run(driver, 60);
    ck_assert_double_gt(viewing_number_after(driver, "separation  "), 0.05);
    assert_near(viewing_number_after(driver, "exponent"), 1.42, 0.5);

    driver =
        viewing_open(&twins_view, "coord x = 1\nL = x'^2/2 - x^2/2\ndissipation 0.1 x'^2\n", "");
    viewing_run(driver, 100);
    assert_near(viewing_number_after(driver, "exponent"), -0.1, 0.015);
}
END_TEST

START_TEST(equations_show_their_present_values)
{
    Driver *driver = viewing_open(&equations_view, "pendulum", "m=2");
    assert_shows(driver, "L = ½ m l² θ′² + m g l cos(θ)");
    assert_shows(driver, "conserved while b = 0");
    viewing_run(driver, 0.3);
    assert_near(viewing_number_after(driver, "p_θ  "), 2 * driver_column(driver, "theta_dot"),
                1e-3);
    assert_near(viewing_number_after(driver, "θ″  "), -g * sin(driver_column(driver, "theta")),
                1e-3);

    Error error;
    ck_assert(lab_assign(driver->lab, "b=1", &error));
    assert_shows(driver, "is not conserved");
    driver_press(driver, "a");
    driver_resize(driver, 80, 30);
    assert_shows(driver, "E' = -b l^2 theta'^2");
}
END_TEST

START_TEST(a_narrow_page_breaks_no_short_bracket)
{
    Driver *driver = viewing_open(&equations_view, "double-pendulum", "");
    driver_press(driver, "a");
    assert_shows(driver, "cos(theta1 - theta2)");
    assert_not_shown(driver, "  - theta2)");
}
END_TEST

START_TEST(long_equations_scroll)
{
    Driver *driver = viewing_open(&equations_view, "disk-pendulum", "");
    assert_shows(driver, "Lagrangian");
    for (int i = 0; !strstr(driver_screen(driver), "Shared parts"); i++) {
        ck_assert_int_lt(i, 30);
        driver_press(driver, "PageDown");
    }
    assert_not_shown(driver, "Lagrangian");
}
END_TEST

/* Level with the pivot and at rest, the acceleration is -g. */
START_TEST(no_view_shows_a_hidden_parameter)
{
    Driver *driver =
        viewing_open(lab_views[_i], "use pendulum\nset g = 3.717, theta = 90 deg\nhide g\n", "");
    driver_resize(driver, 200, 50);
    driver_wait(driver, 0.1);
    assert_not_shown(driver, "3.717");
    assert_not_shown(driver, "3.72");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, the_timer_tells_swings_from_rotations_and_chaos);
    tcase_add_test(tests, the_spectrum_labels_its_peaks);
    tcase_add_test(tests, a_driven_system_is_strobed_at_its_drive);
    tcase_add_test(tests, a_section_fills_in_or_says_that_it_is_never_crossed);
    tcase_add_test(tests, a_closed_orbit_is_one_point);
    tcase_add_test(tests, a_chosen_mode_is_started_and_keeps_its_shape);
    tcase_add_test(tests, an_unstable_mode_is_marked);
    tcase_add_test(tests, twins_part_in_chaos_and_close_up_under_friction);
    tcase_add_test(tests, equations_show_their_present_values);
    tcase_add_test(tests, a_narrow_page_breaks_no_short_bracket);
    tcase_add_test(tests, long_equations_scroll);
    tcase_add_loop_test(tests, no_view_shows_a_hidden_parameter, 0, (int)lab_view_count);
}
