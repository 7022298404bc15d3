/* Measurements over the time plot: turning a parameter by hand, and asking for the fit. */
#include "lab/lab_data.h"
#include "lab/views/viewing.h"

enum { ROWS = 200 };

static const double LENGTH = 1.6, AMPLITUDE = 0.002, OFFSET = 0.001;

/* So small a swing is harmonic to 3 parts in 10 million. */
static Driver *open_on_data(void)
{
    static double times[ROWS], angles[ROWS];
    static uint32_t lines[ROWS];
    static Match match = {"theta + c", .values = angles};
    static const char *const names[] = {"l", "c = 0.001"};
    static const LabData data = {
        {.file = "swing", .count = ROWS, .times = times, .lines = lines, .matches = {&match, 1, 1}},
        {names, COUNT(names)}};
    for (size_t i = 0; i < ROWS; i++) {
        times[i] = 0.1 * (double)i;
        angles[i] = OFFSET + AMPLITUDE * cos(sqrt(9.81 / LENGTH) * times[i]);
    }
    Driver *driver = driver_open_with("pendulum", (LabOptions){.paused = true, .data = &data});
    driver_resize(driver, 120, 36);
    driver_command(driver, "set theta = 0.002 [rad]");
    viewing_settle(driver);
    return driver;
}

START_TEST(the_model_follows_an_edit)
{
    Driver *driver = open_on_data();
    assert_shows(driver, "data - model");
    /* Two unrelated sines of one amplitude differ by that amplitude, rms. */
    assert_near(viewing_number_after(driver, "rms "), AMPLITUDE, 0.1 * AMPLITUDE);
    driver_command(driver, "set l = 1.6");
    viewing_settle(driver);
    ck_assert_double_lt(viewing_number_after(driver, "rms "), 1e-4 * AMPLITUDE);
    driver_press(driver, "d");
    assert_not_shown(driver, "data - model");
}
END_TEST

START_TEST(a_fit_sets_the_lab_and_a_doubtful_one_does_not)
{
    Driver *driver = open_on_data();
    driver_press(driver, "f");
    driver_enter(driver, "l g c");
    driver_wait(driver, 1);
    assert_shows(driver, "cannot be told apart");
    ck_assert_double_eq(driver_setting(driver, "l"), 1);
    driver_press(driver, "f");
    driver_enter(driver, "l c");
    driver_wait(driver, 1);
    assert_near(driver_setting(driver, "l"), LENGTH, 1e-5);
    assert_near(viewing_number_after(driver, "c = "), OFFSET, 1e-8);
}
END_TEST

START_TEST(without_data_the_keys_say_how_to_give_some)
{
    Driver *driver = viewing_open(&time_view, "pendulum", "");
    driver_press(driver, "f");
    assert_shows(driver, "--data FILE");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, the_model_follows_an_edit);
    tcase_add_test(tests, a_fit_sets_the_lab_and_a_doubtful_one_does_not);
    tcase_add_test(tests, without_data_the_keys_say_how_to_give_some);
}
