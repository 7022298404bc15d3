#include "lab/views/progressive_grid.h"
#include "lab/views/viewing.h"

enum { BUDGET = 20000000 };

static ProgressiveGrid *map_flips(const Sim *sim)
{
    const GridRange ranges[] = {{sim_start_key(sim, 1), -3, 3}, {sim_start_key(sim, 2), -3, 3}};
    static const Instrument flip = {&instrument_escape, .time = {3, NULL},
                                    .condition = "max(abs(theta1), abs(theta2)) > pi"};
    Error error;
    ProgressiveGrid *grid = progressive_grid_new(sim, &flip, ranges, &error);
    ck_assert_msg(grid, "%s", error.message);
    return grid;
}

START_TEST(a_map_goes_from_coarse_to_fine_and_respects_the_energy)
{
    ProgressiveGrid *grid = map_flips(lab_sim(driver_open("double-pendulum")->lab));
    for (int spacing = GRID_COARSEST; spacing >= 4; spacing /= 2) {
        while (progressive_grid_progress(grid, spacing) < 1)
            progressive_grid_advance(grid, spacing, BUDGET);
        int flips = 0;
        for (int i = 0; i < GRID_SIDE; i++) {
            for (int j = 0; j < GRID_SIDE; j++) {
                bool due = i % spacing == 0 && j % spacing == 0;
                ck_assert_int_eq(progressive_grid_state(grid, i, j),
                                 due ? POINT_MEASURED : POINT_WAITING);
                bool flipped = isfinite(progressive_grid_values(grid)[i * GRID_SIDE + j]);
                flips += flipped;
                if (due && 2 * cos((i - 64) * 3.0 / 64) + cos((j - 64) * 3.0 / 64) > 1)
                    ck_assert(!flipped);
            }
        }
        /* At every stage the patches cover the whole map, of which about a third flips. */
        ck_assert_int_gt(flips, GRID_SIDE * GRID_SIDE / 5);
    }
    progressive_grid_free(grid);
}
END_TEST

static int ticks_to_finish(int late_frames, bool stays_late)
{
    Driver *driver = viewing_open(&map_view, "pendulum", "theta=0");
    driver_screen(driver);
    for (int i = 0; i < late_frames; i++)
        lab_note_frame(driver->lab, true);
    int ticks = 0;
    for (; lab_is_moving(driver->lab); ticks++) {
        lab_tick(driver->lab, 0.02, 500000);
        lab_note_frame(driver->lab, stays_late);
    }
    return ticks;
}

START_TEST(a_map_yields_while_frames_are_late_and_stops_when_it_is_done)
{
    int plain = ticks_to_finish(0, false);
    int recovering = ticks_to_finish(10, false);
    ck_assert_int_gt(ticks_to_finish(10, true) / 10, plain);
    ck_assert_int_gt(recovering, plain);
    ck_assert_int_lt(recovering, plain + 120);
}
END_TEST

START_TEST(the_cursor_starts_the_motion_that_it_describes)
{
    Driver *driver = viewing_open(&map_view, "pendulum", "theta=0");
    assert_shows(driver, "not measured yet");
    viewing_settle(driver);
    assert_shows(driver, "θ 0°, θ′ 0°/s");
    assert_shows(driver, "no flip within 10 s");

    driver_press(driver, "Shift-Up Shift-Up");
    double flip = viewing_number_after(driver, "flips after");
    driver_press(driver, "Enter");
    ck_assert_double_gt(driver_setting(driver, "theta_dot"), 2 * sqrt(9.81));
    while (driver_column(driver, "theta") < M_PI)
        driver_wait(driver, 0.02);
    assert_near(driver_column(driver, "t"), flip + 0.01, 0.011);
    assert_shows(driver, "flips after");

    Error error;
    ck_assert(lab_assign(driver->lab, "g=100", &error));
    driver_wait(driver, 3);
    assert_shows(driver, "no flip");
}
END_TEST

/* x'' = x runs away at the rate 1 from everywhere. */
START_TEST(without_an_angle_it_maps_the_exponent)
{
    Driver *driver = viewing_open(&map_view, "coord x = 1\nL = x'^2/2 + x^2/2\n", "");
    driver_press(driver, "z");
    while (strstr(driver_screen(driver), "not measured"))
        driver_wait(driver, 0.02);
    assert_near(viewing_number_after(driver, "\n exponent "), 1, 0.1);
}
END_TEST

START_TEST(a_map_leaves_out_starts_that_the_model_forbids)
{
    Driver *driver = viewing_open(&map_view, "atwood", "");
    driver_screen(driver);
    driver_press(driver,
                 "Shift-Left Shift-Left Shift-Left Shift-Left Shift-Left Shift-Left Shift-Left");
    while (strstr(driver_screen(driver), "not measured"))
        driver_wait(driver, 0.02);
    assert_shows(driver, "r 0 m");
    assert_shows(driver, "cannot run from here");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_map_yields_while_frames_are_late_and_stops_when_it_is_done);
    tcase_add_test(tests, a_map_leaves_out_starts_that_the_model_forbids);
    tcase_add_test(tests, a_map_goes_from_coarse_to_fine_and_respects_the_energy);
    tcase_add_test(tests, the_cursor_starts_the_motion_that_it_describes);
    tcase_add_test(tests, without_an_angle_it_maps_the_exponent);
}
