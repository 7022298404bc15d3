/* Typed models against closed forms, and the runs that cannot go on. */
#include "core/models.h"

#include <stdio.h>

static const Stepping methods[] = {{.method_chosen = true},
                                   {.method = METHOD_GAUSS},
                                   {.method = METHOD_DOP853},
                                   {.method = METHOD_RADAU}};
enum { METHODS = COUNT(methods) };

/* Each has a watch, `miss`, that is 0 on the exact solution. */
static const struct {
    const char *text;
    double until;
} solved[] = {
    /* Explicit time. */
    {"coord x\nL = x'^2/2 - x^2/2 + x cos(2 t)\nwatch miss = x - (cos(t) - cos(2 t))/3", 30},
    {"coord x = 1, x' = -0.1\nL = e^(0.2 t) (x'^2 - 1.01 x^2)\nwatch miss = x - e^(-0.1 t) cos(t)",
     20},
    {"coord x = 1, x' = -0.1\nT = x'^2/2\nV = 1.01/2 x^2\ndissipation x'^2/20\ndissipation "
     "x'^2/20\n"
     "watch miss = x - e^(-0.1 t) cos(t)",
     20},
    /* Terms linear in the rates: a charge on its circle. */
    {"coord x, y, x' = 1\nL = (x'^2 + y'^2)/2 + x y' - y x'\nwatch miss = |(x - sin(2 t)/2, y - "
     "(cos(2 t) - 1)/2)|",
     30},
    /* A mass that depends on the rates: relativistic motion under a constant force. */
    {"coord x\nL = -sqrt(1 - x'^2) + x\nwatch miss = x - (sqrt(1 + t^2) - 1)", 10},
    /* Quadratic drag from rest. */
    {"coord x, y\nr = (x, y)\nL = r'^2/2 - y\ndissipation |r'|^3/3\nwatch miss = y' + tanh(t)", 10},
    /* A kink: the period is 4 sqrt(2). */
    {"coord x = 1\nL = x'^2/2 - abs(x)\nwatch miss = x - 1 + (t - 40 sqrt(2))^2/2",
     40 * M_SQRT2 + 0.3},
    /* Forces that set in from rest. */
    {"coord x\nL = x'^2/2\nforce x = max(0, t - 1)\nwatch miss = x - (t - 1)^3/6", 3},
    {"coord x\nL = x'^2/2\nforce x = sign(t - 1)\nforce x = 1\nwatch miss = x - (t - 1)^2", 3},
    {"coord x\nL = x'^2/2\nforce x = t^7\nwatch miss = x - t^9/72", 2},
    {"coord x\nL = x'^2/2\nforce x = e^(-100 (t - 5)^2)\nwatch miss = x' - sqrt(pi)/10", 10},
    /* Free flight must not leap over a narrow wall. */
    {"coord x = -100, x' = 1\nL = x'^2/2 - e^(-x^2)\nwatch miss = x' + 1", 200},
    /* An atom and a planet in SI units. */
    {"param m = 1.67e-27, k = 500\ncoord x = 1e-11\nL = m x'^2/2 - k x^2/2\nwatch miss = x/1e-11 - "
     "cos(sqrt(k/m) t)",
     1e-13},
    {"param GM = 1.327e20, a = 1.496e11, m = 6e24\ncoord r = a, phi' = sqrt(GM/a^3)\n"
     "L = m/2 (r'^2 + r^2 phi'^2) + GM m/r\nwatch miss = phi - sqrt(GM/a^3) t + r/a - 1",
     1e8},
    /* Trembles so slight that rounding in the forces is above the tolerance. */
    {"coord x = 1e-9\nL = x'^2/2 - (|(x - 1, 0)| - 0.7)^2 - (|(x + 1, 0)| - 0.7)^2\nwatch miss = "
     "(x - 1e-9 cos(2 t)) * 1e4",
     200},
    {"coord x = 4/3 + 1e-9\nL = x'^2/2 - 3/2 (x - 1)^2 + x\nwatch miss = (x - 4/3 - 1e-9 "
     "cos(sqrt(3) t)) * 1e4",
     20},
};

START_TEST(motion_follows_the_closed_form)
{
    Sim *sim = sim_with(system_of(solved[_i / METHODS].text), "", methods[_i % METHODS]);
    size_t budget = 200000000;
    ck_assert_int_eq(sim_advance(sim, solved[_i / METHODS].until, NULL, &budget), SIM_REACHED);
    assert_near(column(sim, "miss"), 0, 1e-7);
}
END_TEST

static const char *const demanding[][2] = {
    {"use pendulum", ""},
    {"use pendulum", "b=0.3"},
    {"use pendulum", "g=0;theta'=5"},
    {"use pendulum", "theta=1e5"},
    {"use double-pendulum", ""},
    {"use double-pendulum", "m1=10000"},
    {"use double-pendulum", "m2=10000"},
    {"use double-pendulum", "g=0;theta1'=3;theta2'=-4"},
    {"use atwood", ""},
    {"use atwood", "M=10;theta=2 deg"},
    {"use elastic-pendulum", ""},
    {"use elastic-pendulum", "k=10000;r=1.1;theta=1"},
    {"use slope", "length=1e5"},
    {"use disk-pendulum", ""},
    {"use pendulum\nforce theta = 8 cos(3 t)", "b=0.5"},
    {"coord x = 1\nL = x'^2/2 - abs(x)", ""},
    {"coord x = 1\nL = x'^2/2 - (1 + cos(2 t)/5) x^2/2 + sin(t)", ""},
};

START_TEST(the_energy_error_stays_under_1e_8_for_100_seconds)
{
    Sim *sim = sim_with(system_of(demanding[_i][0]), demanding[_i][1], (Stepping){0});
    assert_near(energy_error(sim, 100), 0, 1e-8);
}
END_TEST

static double miss_with(Method method, double dt)
{
    Sim *sim = sim_with(system_of(solved[0].text), "", (Stepping){.method = method, .dt = dt});
    run_to(sim, 24);
    return fabs(column(sim, "miss"));
}

static double radau_loss(double dt)
{
    Sim *sim = sim_with(system_of("coord x = 1\nL = x'^2/2 - x^2/2"), "",
                        (Stepping){.method = METHOD_RADAU, .dt = dt});
    run_to(sim, 400);
    return 0.5 - column(sim, "energy");
}

START_TEST(each_method_shows_its_order)
{
    assert_near(log2(miss_with(METHOD_EULER, 0.002) / miss_with(METHOD_EULER, 0.001)), 1, 0.05);
    assert_near(log2(miss_with(METHOD_RK4, 0.02) / miss_with(METHOD_RK4, 0.01)), 4, 0.1);
    assert_near(log2(miss_with(METHOD_DOP853, 0.4) / miss_with(METHOD_DOP853, 0.2)), 8, 0.3);
    assert_near(log2(radau_loss(4) / radau_loss(2)), 13, 0.5);
    assert_near(log2(miss_with(METHOD_GAUSS, 4) / miss_with(METHOD_GAUSS, 2)), 16, 1.5);
}
END_TEST

/* One long step, read within: halving it shows the order of the dense output, and one more. */
static double dense_miss(Method method, double dt)
{
    Sim *sim = sim_with(system_of("coord x = 1, x' = 1\nL = x'^2/2 + x^2/2"), "",
                        (Stepping){.method = method, .dt = dt});
    run_to(sim, 0.3 * dt);
    return fabs(column(sim, "x_dot") - exp(0.3 * dt));
}

START_TEST(the_pairs_dense_output_has_the_order_of_its_step)
{
    assert_near(log2(dense_miss(METHOD_DOP853, 0.5) / dense_miss(METHOD_DOP853, 0.25)), 9, 0.4);
}
END_TEST

/* Each step multiplies an oscillator's energy by 1 + dt^2, and no work accounts for it. */
START_TEST(eulers_error_shows_in_the_ledger)
{
    Sim *sim = sim_with(system_of("coord x = 1\nL = x'^2/2 - x^2/2"), "",
                        (Stepping){.method = METHOD_EULER, .dt = 0.01});
    run_to(sim, 10);
    assert_near(column(sim, "energy"), pow(1.0001, 1000) / 2, 1e-12);
    ck_assert(column(sim, "work") == 0 && sim_ledger(sim).error > 0.05);
}
END_TEST

START_TEST(gauss_holds_the_energy_to_1e_12_for_1000_seconds)
{
    Sim *sim = sim_with(system_of("use double-pendulum"), "theta1=2;theta2=2.5", methods[1]);
    assert_near(energy_error(sim, 1000), 0, 1e-12);
}
END_TEST

static const struct {
    const char *text;
    double time;
    const char *message;
} stops[] = {
    {"use slope", 2.3389105835, "foot of the slope"}, /* sqrt(2 * 8 * 1.5 sqrt(5) / 9.81) */
    {"coord x\nL = x'^2\nstop when x >= 0", 0, "x >= 0"},
    {"coord y, y' = 2\nL = y'^2/2 - y\nstop when y < 0 \"landed\"", 4, "landed"},
    {"coord y, y' = 2\nL = y'^2/2 - y\nstop when y > 2 - 5e-9", 1.9999, "y > 2"},
    {"coord x, x' = 1\nL = x'^2\nstop when |x - 50| < 0.001", 49.999, "t = 49.999"},
    {"coord x, x' = 1\nL = x'^2\nstop when x > 7.001 \"late\"\nstop when t > 7 \"early\"", 7,
     "early"},
};

START_TEST(a_stop_is_located_in_time)
{
    Sim *sim = sim_with(system_of(stops[_i / METHODS].text), "", methods[_i % METHODS]);
    ck_assert_int_eq(sim_advance(sim, 100, NULL, NULL), SIM_STOPPED);
    assert_near(sim_time(sim), stops[_i / METHODS].time, 1e-8);
    assert_contains(sim_ending(sim)->message, stops[_i / METHODS].message);
    ck_assert_int_eq(sim_advance(sim, 200, NULL, NULL), SIM_STOPPED);
}
END_TEST

static const char *const stillborn[][2] = {
    {"coord x, y\nL = x'^2/2 + y'/2 - y^2/2",
     "t = 0: the mass matrix is singular in the coordinate y"},
    {"coord x\nL = 0", "singular in the coordinate x"},
    {"coord x, y\nL = (x' + y')^2", "singular in the coordinate y"},
    {"coord theta, phi\nL = theta'^2 + sin(theta)^2 phi'^2 + cos(theta)",
     "coordinate phi at theta = 0"},
    {"coord x, y\nT = |(x, y)'|^2\nV = (sqrt(x^2 + y^2) - 1)^2",
     "model.mech:3:6: t = 0: 'sqrt(x^2 + y^2)'"},
    {"coord r\nL = r'^2 + 3/(2 r)", "'3/(2 r)' divides by zero"},
    {"coord x = -1\nL = x'^2 - log(x)", "'log(x)' takes the logarithm"},
};

START_TEST(a_start_with_no_answer_is_explained)
{
    assert_contains(refusal_of(stillborn[_i][0]), stillborn[_i][1]);
}
END_TEST

static const struct {
    const char *text;
    double time, within;
    const char *message;
} failures[] = {
    {"coord r = 1\nL = r'^2/2 + 1/r", M_PI / (2 * M_SQRT2), 1e-6, "shrunk to nothing"},
    {"coord x = 1, x' = 1\nL = x'^2/2 + x^4/2", 1, 1e-6, "shrunk to nothing"},
    {"coord x = 1, x' = -1\nL = x'^2/2 + 1e-30 x^1.5", 1, 1e-6, "'x^1.5'"},
    {"coord x, y, x' = 1\nL = x'^2/2 + (1 - t) y'^2 - y", 1, 1e-6, "y"},
    /* Dry friction: it sticks after sliding, on a spring, from the start, and in a plane. */
    {"coord x, x' = 1\nL = x'^2/2\nforce x = -sign(x') + 0.5", 2, 1e-3, "on x chatters"},
    {"coord x = 4.5\nL = x'^2/2 - x^2/2\nforce x = -sign(x')", 2 * M_PI, 1e-3, "chatters"},
    {"coord x\nL = x'^2/2 + 0.9 x\ndissipation |x'|", 0, 1e-3, "chatters"},
    {"coord x, y, x' = 1\nv = (x, y)'\nL = v^2/2 + x/2\nforce x = -x'/|v|\nforce y = -y'/|v|", 2,
     1e-3, "chatters"},
    /* Kinks that come ever faster: the period shrinks as exp(-t/3). */
    {"coord x = 1\nL = x'^2/2 - abs(x)\ndissipation x'^2/2", 30, 10, "chatters"},
};

START_TEST(a_run_that_cannot_go_on_says_when_and_why)
{
    Sim *sim = sim_with(system_of(failures[_i / METHODS].text), "", methods[_i % METHODS]);
    size_t budget = 2000000000;
    ck_assert_int_eq(sim_advance(sim, 100, NULL, &budget), SIM_FAILED);
    assert_contains(sim_ending(sim)->message, failures[_i / METHODS].message);
    assert_contains(sim_ending(sim)->message, "t = ");
    assert_near(sim_time(sim), failures[_i / METHODS].time, failures[_i / METHODS].within);
    for (size_t i = 0; i < sim_column_count(sim); i++)
        ck_assert(isfinite(sim_values(sim)[i]));
}
END_TEST

START_TEST(no_step_hops_over_a_singularity)
{
    System *system = system_of("coord r = 1\nL = r'^2/2 + 1/r");
    for (int i = 0; i < 40; i++) {
        char setting[32];
        double r = 0.5 + i / 32.0;
        snprintf(setting, sizeof setting, "r=%.17g", r);
        Stepping stepping = methods[_i];
        stepping.tolerance = (double[]){0, 1e-13, 1e-9, 1e-6}[i % 4];
        Sim *sim = sim_with(system, setting, stepping);
        ck_assert_int_eq(sim_advance(sim, 5, NULL, NULL), SIM_FAILED);
        assert_near(sim_time(sim), M_PI * pow(r / 2, 1.5), 1e-4);
    }
}
END_TEST

START_TEST(a_fixed_step_that_blows_up_ends_with_finite_values)
{
    Sim *sim = sim_with(system_of("coord x = 1\nL = x'^2 - 1e6 x^2"), "",
                        (Stepping){.method = (Method)_i, .dt = 1});
    Outcome outcome = SIM_REACHED;
    for (int t = 1; t < 1000 && outcome == SIM_REACHED; t++) {
        outcome = sim_advance(sim, t, NULL, NULL);
        ck_assert(isfinite(column(sim, "energy")) && isfinite(sim_ledger(sim).error));
    }
    ck_assert_int_eq(outcome, SIM_FAILED);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, motion_follows_the_closed_form, 0, METHODS * COUNT(solved));
    ADD_TABLE_TEST(tests, the_energy_error_stays_under_1e_8_for_100_seconds, demanding);
    tcase_add_test(tests, each_method_shows_its_order);
    tcase_add_test(tests, the_pairs_dense_output_has_the_order_of_its_step);
    tcase_add_test(tests, eulers_error_shows_in_the_ledger);
    tcase_add_test(tests, gauss_holds_the_energy_to_1e_12_for_1000_seconds);
    tcase_add_loop_test(tests, a_stop_is_located_in_time, 0, METHODS * COUNT(stops));
    ADD_TABLE_TEST(tests, a_start_with_no_answer_is_explained, stillborn);
    tcase_add_loop_test(tests, a_run_that_cannot_go_on_says_when_and_why, 0,
                        METHODS * COUNT(failures));
    tcase_add_loop_test(tests, no_step_hops_over_a_singularity, 0, METHODS);
    tcase_add_loop_test(tests, a_fixed_step_that_blows_up_ends_with_finite_values, 0, METHOD_RADAU);
}
