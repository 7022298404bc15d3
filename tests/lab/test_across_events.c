/* The lab's keys and views on motions with impacts and friction. */
#include <string.h>

#include "lab/driver.h"
#include "lab/views/viewing.h"
#include "term/expect.h"

static const double g = 9.81, drop = 1.5;

/* After the first bounce, of restitution e, and before the second. */
static double height_at(double t, double e)
{
    double flown = t - sqrt(2 * drop / g);
    return e * sqrt(2 * g * drop) * flown - g * flown * flown / 2;
}

START_TEST(the_panel_says_what_touches_and_what_sticks)
{
    Driver *driver = driver_open("rough-slope");
    driver_command(driver, "preset holding");
    driver_wait(driver, 0.2);
    assert_near(viewing_number_after(driver, "N touches"), g * cos(M_PI / 9), 1e-3);
    assert_near(fabs(viewing_number_after(driver, "f sticks")), g * sin(M_PI / 9), 1e-3);
    driver_command(driver, "set alpha = 30");
    driver_wait(driver, 1);
    driver_press(driver, "Space");
    double force = 0.3 * g * cos(M_PI / 6), slid = (g / 2 - force) / 2;
    assert_near(fabs(viewing_number_after(driver, "f slips")), force, 1e-3);
    assert_near(viewing_number_after(driver, "heat"), force * slid, 0.01);

    driver = driver_open_text("use bouncing-ball\nhide m\n");
    assert_shows(driver, "N is apart");
    driver_command(driver, "preset dead");
    driver_wait(driver, 2);
    assert_shows(driver, "N touches");
    assert_not_shown(driver, "0.981");
}
END_TEST

START_TEST(of_many_contacts_the_panel_lists_those_that_touch)
{
    Driver *driver = driver_open_text("coord y[i] = if(i > 19.5, 0, 99) for i = 1 to 20\n"
                                      "mass 2 at y[i] for i = 1 to 20\n"
                                      "V = sum(3 y[i] for i = 1 to 20)\n"
                                      "contact N[i]: y[i] >= 0 for i = 1 to 20\n");
    assert_near(viewing_number_after(driver, "N₂₀ touches"), 3, 1e-9);
    assert_not_shown(driver, "is apart");
}
END_TEST

START_TEST(a_watch_of_an_acceleration_would_give_a_hidden_gravity_away)
{
    Driver *driver =
        driver_open_text("param g = 3.71\ncoord y\ny'' = -g\nwatch fall = y''\nhide g\n");
    assert_not_shown(driver, "fall");
    assert_shows(driver_open_text("param g = 3.71\ncoord y\ny'' = -g\nwatch fall = y''\n"), "fall");
}
END_TEST

START_TEST(rewinding_over_a_bounce_gives_its_heat_back)
{
    Driver *driver = driver_open("bouncing-ball");
    driver_wait(driver, 1.3);
    double height = driver_column(driver, "y");
    assert_near(height, height_at(1.3, 0.8), 1e-9);
    assert_near(viewing_number_after(driver, "heat"), 0.36 * 0.1 * g * drop, 1e-3);
    driver_press(driver, "Backspace");
    assert_near(driver_column(driver, "y"), drop - g * 0.09 / 2, 1e-9);
    ck_assert_double_eq(viewing_number_after(driver, "heat"), 0);
    driver_wait(driver, 1);
    assert_near(driver_column(driver, "y"), height, 1e-12);

    driver_press(driver, "Backspace");
    driver_command(driver, "set e = 0.9");
    driver_wait(driver, 1);
    assert_near(driver_column(driver, "y"), height_at(1.3, 0.9), 1e-9);
    assert_near(sim_ledger(lab_sim(driver->lab)).error, 0, 1e-9);
}
END_TEST

START_TEST(a_start_taken_after_a_bounce_is_saved_and_goes_on_alike)
{
    Driver *driver = driver_open("bouncing-ball");
    driver_wait(driver, 0.8);
    driver_press(driver, "b s");
    driver_enter(driver, "later");
    driver = driver_open("later.mech");
    driver_wait(driver, 0.5);
    assert_near(driver_column(driver, "y"), height_at(1.3, 0.8), 1e-9);
}
END_TEST

START_TEST(a_resting_ball_can_be_lifted_but_not_pushed_through_the_floor)
{
    Driver *driver = driver_open_text("coord y = 0\nL = y'^2/2 - y\ncontact N: y >= 0\n"
                                      "draw bob (0, y)\ndraw label (1, 1), \"up\"\n"
                                      "draw label (1, -1), \"down\"\n");
    driver_press(driver, "a");
    Rect bob = driver_find(driver, "@"), up = driver_find(driver, "up "),
         down = driver_find(driver, "down ");
    driver_point(driver, INPUT_MOUSE_PRESS, bob.x, bob.y);
    driver_point(driver, INPUT_MOUSE_DRAG, bob.x, down.y);
    ck_assert_double_ge(driver_column(driver, "y"), -1e-12);
    driver_point(driver, INPUT_MOUSE_DRAG, bob.x, up.y);
    double height = driver_column(driver, "y");
    assert_near(height, 1, 0.2);
    driver_point(driver, INPUT_MOUSE_RELEASE, 0, 0);
    driver_wait(driver, 1);
    assert_near(driver_column(driver, "y"), height - 0.5, 1e-9);
    driver_wait(driver, 1);
    assert_shows(driver, "N touches");
}
END_TEST

START_TEST(the_views_measure_a_bouncing_motion)
{
    double period = 2 * sqrt(2 * drop / g);
    Driver *driver = viewing_open(&period_view, "bouncing-ball", "e=1 x_dot=0");
    viewing_settle(driver);
    assert_near(viewing_number_after(driver, "period   "), period, 1e-6);

    /* A higher twin falls behind by a fixed time at each bounce, so they part only linearly. */
    viewing_show(driver, &twins_view);
    viewing_run(driver, 50 * period);
    ck_assert_double_lt(viewing_number_after(driver, "separation"), 1e-3);
    ck_assert_double_lt(fabs(viewing_number_after(driver, "exponent")), 0.15);

    driver = viewing_open(&section_view, "bouncing-ball", "e=1");
    driver_press(driver, "o");
    driver_enter(driver, "y = 1");
    viewing_settle(driver);
    assert_shows(driver, "5 points"); /* at 0.79 s and every period after, until x = 3 */
    assert_shows(driver, "t = 6 s: the ball");
}
END_TEST

void add_tests(TCase *tests)
{
    use_scratch_folder(tests);
    tcase_add_test(tests, the_panel_says_what_touches_and_what_sticks);
    tcase_add_test(tests, of_many_contacts_the_panel_lists_those_that_touch);
    tcase_add_test(tests, a_watch_of_an_acceleration_would_give_a_hidden_gravity_away);
    tcase_add_test(tests, rewinding_over_a_bounce_gives_its_heat_back);
    tcase_add_test(tests, a_start_taken_after_a_bounce_is_saved_and_goes_on_alike);
    tcase_add_test(tests, a_resting_ball_can_be_lifted_but_not_pushed_through_the_floor);
    tcase_add_test(tests, the_views_measure_a_bouncing_motion);
}
