/* The built-in systems that are written with forces, vars or ranges, against known results. */
#include "core/engines/rig.h"
#include "core/measure/instrument.h"
#include "core/measure/lyapunov.h"
#include "core/models.h"

#include <stdio.h>

static const double g = 9.81, turn = 2 * M_PI;

static double element(Rig rig, const char *array, int index)
{
    char name[32];
    snprintf(name, sizeof name, "%s%d", array, index);
    return rig_value(rig, name);
}

/* Straight up, it comes back at v u/sqrt(v^2 + u^2), where u is the terminal speed. */
START_TEST(a_projectile_has_galileos_range_and_drag_slows_its_return)
{
    Rig rig = rig_open("projectile", "moon");
    rig_run_to_stop(rig);
    assert_near(rig_value(rig, "r_x"), 900 / 1.62, 1e-8);
    rig_close(rig);

    rig = rig_open("projectile", "angle=pi/2");
    rig_run_to_stop(rig);
    double terminal = sqrt(0.145 * g / 0.0009);
    assert_near(rig_value(rig, "speed"), 30 * terminal / hypot(30, terminal), 1e-8);
    rig_close(rig);
}
END_TEST

START_TEST(a_hanging_mass_has_the_same_period_anywhere)
{
    static const struct {
        const char *preset;
        double gravity;
    } places[] = {{"", 9.81}, {"moon", 1.62}, {"mars", 3.71}};
    Rig rig = rig_open("hanging-spring", places[_i].preset);
    assert_near(rig_value(rig, "a"), 0.12 * 40, 1e-12);
    assert_near(rig_period(rig, "y", -0.3 - places[_i].gravity / 40), turn / sqrt(40), 1e-9);
    rig_close(rig);
}
END_TEST

START_TEST(a_rocket_follows_tsiolkovsky_and_then_coasts)
{
    Rig rig = rig_open("rocket", "dry=1e6 fuel=1e6 u=3000 burn=120 g=9.8");
    rig_run_to(rig, 120);
    assert_near(rig_value(rig, "y_dot"), 903.44, 0.005);
    assert_near(rig_value(rig, "y"), 3000 * 120 * (1 - M_LN2) - 4.9 * 120 * 120, 1e-4);
    rig_run_to(rig, 130);
    assert_near(rig_value(rig, "y_dot"), 3000 * M_LN2 - 9.8 * 130, 1e-6);
    assert_near(rig_value(rig, "m"), 1e6, 1e-6);
    rig_close(rig);
}
END_TEST

/* The semi-major axis is r/(2 - boost^2). */
START_TEST(an_orbit_keeps_keplers_third_law)
{
    Rig rig = rig_open("orbit", "");
    double a = 8371e3 / (2 - 1.44), period = turn * sqrt(a * a * a / (6.674e-11 * 5.972e24));
    rig_run_to(rig, period / 2);
    assert_near(rig_value(rig, "height"), 2 * a - 8371e3 - 6371e3, 0.01);
    rig_run_to(rig, period);
    assert_near(hypot(rig_value(rig, "r_x"), rig_value(rig, "r_y") - 8371e3), 0, 0.01);
    rig_close(rig);
}
END_TEST

/* The sum of its modes, with omega = 2 sqrt(k/m) sin(j pi/(2 n + 2)). */
START_TEST(a_plucked_string_is_the_sum_of_its_modes)
{
    int n = _i ? 3 : 24;
    Rig rig = rig_open("plucked-string", _i ? "few" : "");
    double expected = 0;
    for (int j = 1; j <= n; j++) {
        double share = 0;
        for (int i = 1; i <= n; i++)
            share += 2.0 / (n + 1) * element(rig, "y", i) * sin(M_PI * i * j / (n + 1));
        double omega = 2 * sqrt(n * (n + 1)) * sin(j * M_PI / (2 * n + 2));
        expected += share * sin(M_PI * 2 * j / (n + 1)) * cos(omega * 1.7);
    }
    rig_run_to(rig, 1.7);
    assert_near(element(rig, "y", 2), expected, 1e-9);
    rig_close(rig);
}
END_TEST

/* In the gap a wave changes by a factor f from cell to cell, where f + 1/f = 2 cos(q a) comes from
 * the dispersion relation. Started in that shape, the lattice keeps it. */
START_TEST(in_the_lattices_gap_a_wave_dies_away)
{
    double light = 2 - 36.0 / 30, heavy = 2 - 3 * 36.0 / 30;
    double half = (light * heavy - 2) / 2, f = half + sqrt(half * half - 1);
    Text text = {0};
    text_add(&text, "use diatomic-lattice\nset w = 6, n = 50\n");
    text_printf(
        &text, "f = %.17g\nset v[i]' = w A f^i, u[i]' = w A f^(i - 1) (1 + f)/%.17g for i = 1 to n",
        f, light);
    Sim *sim = sim_of(text.bytes);
    run_to(sim, 5);
    assert_near(column(sim, "v3"), 0.15 * pow(f, 3) * sin(30), 1e-9);
    text_destroy(&text);
}
END_TEST

/* The recurrence: all but a few percent is back after some 150 swings. */
START_TEST(fputs_energy_leaves_the_lowest_mode_and_comes_back)
{
    Rig rig = rig_open_stepping("fput", "", (Stepping){.dt = 0.25});
    double first = rig_value(rig, "E1"), swing = M_PI / sin(M_PI / 64);
    assert_near(first, 32 * pow(sin(M_PI / 64), 2), 1e-12);
    rig_run_to(rig, 75 * swing);
    ck_assert(rig_value(rig, "E1") < 0.15 * first);
    rig_run_to(rig, 130 * swing);
    ck_assert(rig_extent(rig, "E1", 35 * swing).most > 0.96 * first);
    rig_close(rig);
}
END_TEST

START_TEST(a_pendulum_wave_splits_into_two_rows_and_comes_back)
{
    Rig rig = rig_open("pendulum-wave", _i ? "moon" : "");
    for (int half = 1; half <= 2; half++) {
        rig_run_to(rig, 15 * half);
        for (int i = 1; i <= 12; i++)
            assert_near(element(rig, "theta", i), M_PI / 6 * cos(M_PI * half * (19 + i)), 1e-7);
    }
    rig_close(rig);
}
END_TEST

/* By symmetry it rests on the line of a magnet, where the pulls along that line balance. */
START_TEST(the_magnetic_pendulum_rests_by_a_magnet_that_a_nudge_changes)
{
    double ends[2];
    for (size_t i = 0; i < COUNT(ends); i++) {
        Rig rig = rig_open("magnetic-pendulum", i ? "nudged" : "");
        rig_run_to(rig, 400);
        ends[i] = rig_value(rig, "nearest");
        double r = hypot(rig_value(rig, "r_x"), rig_value(rig, "r_y"));
        assert_near(rig_value(rig, "r_x"), r * sin(turn * ends[i] / 3), 1e-7);
        assert_near(0.5 * r + (r - 1) / pow((r - 1) * (r - 1) + 0.0625, 1.5) +
                        (2 * r + 1) / pow(r * r + r + 1.0625, 1.5),
                    0, 1e-6);
        rig_close(rig);
    }
    ck_assert(ends[0] != ends[1]);
}
END_TEST

START_TEST(lorenz_has_its_exponent_and_its_steady_rolls)
{
    Error error;
    Rig rig = rig_open_stepping("lorenz", "", (Stepping){.tolerance = 1e-8});
    Instrument instrument = {.kind = &instrument_lyapunov, .time.seconds = 2000};
    Task *task = task_new(&instrument, rig.sim, (RowSink){0}, &error);
    ck_assert_msg(task, "%s", error.message);
    task_begin(task, rig.sim);
    ck_assert_int_eq(task_advance(task, INFINITY, NULL), TASK_DONE);
    assert_near(lyapunov_reading(task), 0.906, 0.02);
    task_free(task);
    rig_close(rig);

    rig = rig_open("lorenz", "steady");
    rig_run_to(rig, 60);
    assert_near(fabs(rig_value(rig, "x")), sqrt(24), 1e-8);
    assert_near(rig_value(rig, "z"), 9, 1e-8);
    rig_close(rig);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_projectile_has_galileos_range_and_drag_slows_its_return);
    tcase_add_loop_test(tests, a_hanging_mass_has_the_same_period_anywhere, 0, 3);
    tcase_add_test(tests, a_rocket_follows_tsiolkovsky_and_then_coasts);
    tcase_add_test(tests, an_orbit_keeps_keplers_third_law);
    tcase_add_loop_test(tests, a_plucked_string_is_the_sum_of_its_modes, 0, 2);
    tcase_add_test(tests, in_the_lattices_gap_a_wave_dies_away);
    tcase_add_test(tests, fputs_energy_leaves_the_lowest_mode_and_comes_back);
    tcase_add_loop_test(tests, a_pendulum_wave_splits_into_two_rows_and_comes_back, 0, 2);
    tcase_add_test(tests, the_magnetic_pendulum_rests_by_a_magnet_that_a_nudge_changes);
    tcase_add_test(tests, lorenz_has_its_exponent_and_its_steady_rolls);
}
