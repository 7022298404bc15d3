#include "core/models.h"

#define BOB                                                                                        \
    "param m = 2, l = 1.5, g = 9.81\ncoord x = l sin(1), y = -l cos(1)\n"                          \
    "T = 1/2 m (x'^2 + y'^2)\nV = m g y\n"
#define ROD BOB "constraint N: |(x, y)| = l\n"

START_TEST(a_bob_on_a_circle_is_a_pendulum_and_its_multiplier_the_tension)
{
    Sim *placed = sim_with(system_of(ROD), "", (Stepping){.method = (Method)_i});
    Sim *angular = sim_of("use pendulum\nset m = 2, l = 1.5, theta = 1");
    run_to(placed, 10);
    run_to(angular, 10);
    assert_near(column(placed, "x"), 1.5 * sin(column(angular, "theta")), 1e-9);
    assert_near(column(placed, "N"), -column(angular, "tension"), 1e-8);
    ck_assert_ptr_null(sim_note(placed));
}
END_TEST

static const Stepping steppings[] = {
    {0}, {.method = METHOD_GAUSS}, {.dt = 0.02}, {.tolerance = 1e-6}};

START_TEST(constraints_do_not_drift_in_2000_seconds)
{
    Sim *sim = sim_with(system_of(ROD), "", steppings[_i]);
    run_to(sim, 2000.003);
    double x = column(sim, "x");
    double y = column(sim, "y");
    assert_near(hypot(x, y), 1.5, 1e-10);
    assert_near(x * column(sim, "x_dot") + y * column(sim, "y_dot"), 0, 1e-10);
}
END_TEST

/* It leaves at two thirds of the height that its energy would reach. */
START_TEST(a_multiplier_can_stop_the_motion)
{
    Sim *sim = sim_of(ROD "set x = 0, y = l, x' = 1\nstop when N < 0\nwatch push = N/m");
    assert_near(column(sim, "push"), 9.81 - 1 / 1.5, 1e-12);
    ck_assert_int_eq(sim_advance(sim, 10, NULL, NULL), SIM_STOPPED);
    assert_near(column(sim, "y"), 2.0 / 3 * (1.5 + 0.5 / 9.81), 1e-9);
}
END_TEST

START_TEST(a_constrained_coordinate_may_be_massless)
{
    Sim *sim = sim_of(
        "param m = 1e-20\ncoord x, pulley\nT = m x'^2/2\nV = m pulley\nconstraint N: pulley = 2 x");
    run_to(sim, 3);
    assert_near(column(sim, "x"), -9, 1e-10);
    assert_near(column(sim, "N"), 1e-20, 1e-30);
}
END_TEST

/* On a rod that turns at a rate of 1, r = cosh(t); the rod does all the work. */
START_TEST(a_moving_constraint_does_work)
{
    Sim *sim = sim_of(
        "coord x = 1, y' = 1\nT = (x'^2 + y'^2)/2\nV = 0\nconstraint N: y cos(t) = x sin(t)");
    run_to(sim, 2);
    assert_near(column(sim, "x"), cosh(2) * cos(2), 1e-9);
    assert_near(column(sim, "N"), 2 * sinh(2), 1e-9);
    assert_near(column(sim, "work"), sinh(2) * sinh(2), 1e-9);
    ck_assert(sim_depends_on_time(sim));
}
END_TEST

/* A skate that spins on a slope goes nowhere downhill: it traces a cycloid sideways. */
START_TEST(a_rolling_constraint_binds_only_the_rates)
{
    Sim *sim = sim_of("coord x, y, a, a' = 1\nL = (x'^2 + y'^2 + a'^2)/2 + x\n"
                      "constraint N: x' sin(a) = y' cos(a)");
    run_to(sim, 20);
    assert_near(column(sim, "x"), sin(20) * sin(20) / 2, 1e-9);
    assert_near(column(sim, "y"), (20 - sin(40) / 2) / 2, 1e-9);
    ck_assert(column(sim, "work") == 0);
}
END_TEST

START_TEST(a_start_off_the_constraint_moves_to_the_nearest_with_a_note)
{
    Sim *sim = sim_of(ROD "set x = 3, y = -4, x' = 1");
    assert_near(column(sim, "x"), 0.9, 1e-12);
    assert_near(column(sim, "y"), -1.2, 1e-12);
    assert_near(column(sim, "x_dot"), 0.64, 1e-12);
    assert_contains(sim_note(sim)->message, "the constraint N");
    assert_contains(sim_note(sim)->message, "x = 0.9, y = -1.2");

    /* (1, 1) is the point of the parabola that is nearest to (3, 0). */
    sim = sim_of(BOB "constraint N: y = x^2\nset x = 3, y = 0");
    assert_near(column(sim, "x"), 1, 1e-6);
}
END_TEST

START_TEST(an_edit_that_moves_a_constraint_is_booked_as_work)
{
    Error error;
    System *system = system_of(ROD);
    Sim *sim = sim_with(system, "", (Stepping){0});
    run_to(sim, 0.4);
    ck_assert(sim_retune(sim, setup_of(system, "l=2"), &error));
    run_to(sim, 3);
    assert_near(hypot(column(sim, "x"), column(sim, "y")), 2, 1e-12);
    assert_near(sim_ledger(sim).error, 0, 1e-10);
}
END_TEST

static const char *const faults[][2] = {
    {ROD "constraint M: x^2 + y^2 = l^2", "M is redundant here: it only repeats N"},
    {ROD "constraint M: x x' + y y' = 0", "M is redundant"},
    {ROD "constraint M: x^2 + y^2 = 9", "M contradicts N"},
    {BOB "constraint A: x = 1\nconstraint B: y = 1\nconstraint C: x = 2", "C contradicts A:"},
    {BOB "constraint A: x = 1\nconstraint B: y = 1\nconstraint C: x + y = 2", "repeats A and B"},
    {ROD "constraint M: y = -5", "M contradicts N"},
    {BOB "constraint N: x^2 + y^2 = -1", "N cannot be met"},
    {BOB "constraint N: x^2 + y^2 = 1\nset x = 0, y = 0", "N has no direction"},
};

START_TEST(redundant_and_contradictory_constraints_are_named)
{
    assert_contains(refusal_of(faults[_i][0]), faults[_i][1]);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_bob_on_a_circle_is_a_pendulum_and_its_multiplier_the_tension,
                        METHOD_RK4, METHOD_GAUSS + 1);
    ADD_TABLE_TEST(tests, constraints_do_not_drift_in_2000_seconds, steppings);
    tcase_add_test(tests, a_multiplier_can_stop_the_motion);
    tcase_add_test(tests, a_constrained_coordinate_may_be_massless);
    tcase_add_test(tests, a_moving_constraint_does_work);
    tcase_add_test(tests, a_rolling_constraint_binds_only_the_rates);
    tcase_add_test(tests, a_start_off_the_constraint_moves_to_the_nearest_with_a_note);
    tcase_add_test(tests, an_edit_that_moves_a_constraint_is_booked_as_work);
    ADD_TABLE_TEST(tests, redundant_and_contradictory_constraints_are_named, faults);
}
