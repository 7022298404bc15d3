/* Nothing is missed: crossings, pulses and barriers of any width, at any scale, by every method. */
#include "core/models.h"

#include <stdio.h>

#include "core/sim/batch.h"

enum { TRIALS = 12 };

static const Stepping methods[] = {{.method_chosen = true},
                                   {.method = METHOD_GAUSS},
                                   {.method = METHOD_DOP853},
                                   {.method = METHOD_RADAU}};

/* A unit of length and of time, from an atom's to a planet's; a place; and a width down to a
 * millionth of the way there. */
typedef struct {
    double length, time, place, width;
    char settings[200];
} Trial;

static Trial trial(uint64_t *seed)
{
    Trial trial = {pow(10, random_between(seed, -10, 11)), pow(10, random_between(seed, -15, 7)),
                   pow(10, random_between(seed, -1, 3)), 0, ""};
    trial.width = trial.place * pow(10, random_between(seed, -6, -2));
    snprintf(trial.settings, sizeof trial.settings, "a=%.17g;s=%.17g;d=%.17g;w=%.17g", trial.length,
             trial.time, trial.place, trial.width);
    return trial;
}

/* In the trial's units, X is the position, U the velocity and S the time. */
static System *scaled(const char *physics)
{
    char text[600];
    snprintf(text, sizeof text,
             "param a = 1, s = 1, d = 1, w = 1, u = 1\ncoord x = 0, x' = u a/s\n"
             "X = x/a\nU = x' s/a\nS = t/s\nT = U^2/2\n%s",
             physics);
    return system_of(text);
}

/* Each gives an impulse of 1, centred on S = d. */
static const char *const pulses[] = {
    "V = 0\nforce x = (sign(S - d + w) - sign(S - d - w))/(4 w a)",
    "V = 0\nforce x = max(w - abs(S - d), 0)/(w^2 a)",
    "V = 0\nforce x = exp(-((S - d)/w)^2)/(w sqrt(pi) a)",
    "V = 0\nforce x = (tanh((S - d)/w + 1) - tanh((S - d)/w - 1))/(4 w a)",
    "V = 0\nforce x = 0.75 max(1 - ((S - d)/w)^2, 0)/(w a)",
};

START_TEST(a_pulse_is_felt_from_rest_or_in_flight)
{
    uint64_t seed = 1 + (uint64_t)_i;
    System *system = scaled(pulses[_i / COUNT(methods)]);
    for (int i = 0; i < TRIALS; i++) {
        Trial own = trial(&seed);
        snprintf(strchr(own.settings, 0), 8, ";u=%d", i % 2);
        Sim *sim = sim_with(system, own.settings, methods[_i % COUNT(methods)]);
        run_to(sim, 2 * own.place * own.time);
        assert_near(column(sim, "x_dot") * own.time / own.length, 1 + i % 2, 1e-8);
        assert_near(column(sim, "x") / own.length / own.place, 1 + 2 * (i % 2), 1e-8);
        Error warning;
        ck_assert_msg(!sim_drift(sim, &warning), "%s: %s", own.settings, warning.message);
    }
}
END_TEST

/* Each is 10 high, against an energy of 1/2, which it reaches this many widths before its middle.
 */
static const struct {
    const char *physics;
    double turning_point;
} barriers[] = {
    {"V = 10 exp(-((X - d)/w)^2)", 1.7308183826022854},           /* sqrt(log(20)) */
    {"V = 10/(1 + ((X - d)/w)^2)", 4.358898943540674},            /* sqrt(19) */
    {"V = 10/cosh(min(abs(X - d)/w, 300))^2", 2.178272210300876}, /* acosh(sqrt(20)) */
    {"V = 10 max(1 - abs(X - d)/w, 0)", 0.95},
    {"V = 10 max(1 - abs(X - d)/w, 0)^1.5", 0.8642791191702547}, /* 1 - 20^(-2/3) */
    {"V = 10 (1 + ((X - d)/w)^2)^(-1.5)", 2.523502129438525},    /* sqrt(20^(2/3) - 1) */
};

START_TEST(a_barrier_turns_a_body_back_where_it_should)
{
    uint64_t seed = 100 + (uint64_t)_i;
    System *system = scaled(barriers[_i / COUNT(methods)].physics);
    for (int i = 0; i < TRIALS; i++) {
        Trial own = trial(&seed);
        Sim *sim = sim_with(system, own.settings, methods[_i % COUNT(methods)]);
        double tail = column(sim, "potential");
        Trigger *turning = trigger_of(sim, "x' < 0", CONDITION_HOLDS);
        ck_assert_msg(sim_advance(sim, 2 * own.place * own.time, turning, NULL) == SIM_TRIPPED,
                      "%s: %s", own.settings, sim_ending(sim)->message);
        assert_near((own.place - column(sim, "x") / own.length) / own.width,
                    barriers[_i / COUNT(methods)].turning_point, 1e-5 + 5 * tail);
        run_to(sim, 2 * sim_time(sim));
        assert_near(column(sim, "x_dot") * own.time / own.length, -1, 1e-6);
    }
}
END_TEST

START_TEST(a_fixed_step_is_divided_at_a_barrier)
{
    static const Stepping fixed[] = {{.dt = 0.1}, {.dt = 0.1, .method = METHOD_GAUSS}};
    Sim *sim = sim_with(scaled(barriers[_i / 2].physics), "d=3.0123;w=1e-4", fixed[_i % 2]);
    Outcome outcome = sim_advance(sim, 6, NULL, NULL);
    Error warning;
    ck_assert(fabs(column(sim, "x_dot") + 1) < 1e-3 || sim_drift(sim, &warning) ||
              (outcome == SIM_FAILED && strstr(sim_ending(sim)->message, "shorter --dt")));
}
END_TEST

/* Each holds only from d - w to d + w. */
static const char *const windows[] = {
    "abs(X - d) < w",
    "exp(-((X - d)/w)^2) > exp(-1)",
    "(X - d + w) (X - d - w) < 0",
    "sign(S - d + w) - sign(S - d - w) > 0.5",
    "1/(1 + ((X - d)/w)^2) > 0.5",
};

static const Stepping every_way[] = {{.method = METHOD_RADAU},
                                     {.method = METHOD_DOP853},
                                     {.method_chosen = true},
                                     {.method = METHOD_GAUSS},
                                     {.dt = 1},
                                     {.dt = 1, .method = METHOD_EULER}};

START_TEST(a_window_stops_a_run_and_trips_a_trigger)
{
    uint64_t seed = 200 + (uint64_t)_i;
    const char *window = windows[_i / COUNT(every_way)];
    char physics[100];
    snprintf(physics, sizeof physics, "V = 0\nstop when %s", window);
    System *systems[] = {scaled(physics), scaled("V = 0")};
    for (int i = 0; i < TRIALS; i++) {
        Trial own = trial(&seed);
        Stepping stepping = every_way[_i % COUNT(every_way)];
        stepping.dt *= own.time * own.place / 7.3;
        Sim *sim = sim_with(systems[i % 2], own.settings, stepping);
        Trigger *trigger = i % 2 ? trigger_of(sim, window, CONDITION_HOLDS) : NULL;
        ck_assert_int_eq(sim_advance(sim, 1e3 * own.place * own.time, trigger, NULL),
                         trigger ? SIM_TRIPPED : SIM_STOPPED);
        assert_near(sim_time(sim) / own.time / (own.place - own.width), 1, 1e-13);
    }
}
END_TEST

START_TEST(lanes_miss_no_window_and_no_barrier)
{
    uint64_t seed = 300;
    System *system = scaled(_i ? barriers[0].physics : "V = 0");
    AdvanceRequest requests[BATCH_LANES];
    Trial trials[BATCH_LANES];
    for (size_t i = 0; i < BATCH_LANES; i++) {
        trials[i] = trial(&seed);
        Sim *sim = sim_with(system, trials[i].settings, methods[0]);
        requests[i] = (AdvanceRequest){sim, 1e3 * trials[i].place * trials[i].time,
                                       trigger_of(sim, _i ? "x' < 0" : windows[1], CONDITION_HOLDS),
                                       SIM_BUSY};
    }
    Batch *batch = batch_new(requests[0].sim);
    for (size_t i = 0; i < BATCH_LANES; i++)
        batch_advance(batch, requests, BATCH_LANES, NULL);
    ck_assert_uint_gt(batch_lane_steps(batch), BATCH_LANES);
    for (size_t i = 0; i < BATCH_LANES; i++) {
        ck_assert_int_eq(requests[i].outcome, SIM_TRIPPED);
        double x = column(requests[i].sim, "x") / trials[i].length;
        assert_near((trials[i].place - x) / trials[i].width, _i ? barriers[0].turning_point : 1,
                    1e-5);
    }
    batch_free(batch);
}
END_TEST

static const struct {
    const char *crossing;
    int in_a_turn;
} marks[] = {{"theta = 0", 1}, {"sin(7 theta) = 0", 7}, {"bearing = 0", 1}, {"tan(theta) = 0", 2}};

START_TEST(the_crossings_of_a_steady_rotation_are_all_counted)
{
    uint64_t seed = 400 + (uint64_t)_i;
    System *system = system_of("coord theta = 0 deg\nL = theta'^2\n"
                               "watch bearing = atan2(sin(theta), cos(theta))");
    for (int i = 0; i < TRIALS; i++) {
        double speed = pow(10, random_between(&seed, -7, 15));
        double turns = random_between(&seed, 1, 60);
        char setting[40];
        snprintf(setting, sizeof setting, "theta_dot=%.17g", speed);
        Stepping stepping = every_way[_i % COUNT(every_way)];
        stepping.dt *= 50 / speed;
        Sim *sim = sim_with(system, setting, stepping);
        size_t mark = _i / COUNT(every_way);
        Trigger *trigger = trigger_of(sim, marks[mark].crossing, CONDITION_CROSSING);
        double each = 2 * M_PI / marks[mark].in_a_turn;
        int count = 0;
        while (sim_advance(sim, 2 * M_PI * turns / speed, trigger, NULL) == SIM_TRIPPED)
            assert_near(sim_time(sim) * speed / each, ++count, 1e-11);
        ck_assert_int_eq(count, (int)(2 * M_PI * turns / each));
    }
}
END_TEST

/* The energy is a guard that lies along its own edge for ever. */
START_TEST(a_guard_that_is_never_decided_does_not_hold_the_run_up)
{
    Sim *sim = sim_of("coord x = 1\nL = x'^2/2 - x^2/2\n"
                      "stop when x^2 + x'^2 > 1 + 1e-9\nstop when sin(x)^2 + cos(x)^2 > 1 + 1e-15");
    size_t budget = 100000000;
    ck_assert_int_eq(sim_advance(sim, 3, NULL, &budget), SIM_REACHED);
    assert_near(column(sim, "x"), cos(3), 1e-10);
}
END_TEST

START_TEST(a_potential_that_is_switched_on_in_time_does_work)
{
    Sim *sim = sim_with(system_of("coord x = 0, x' = 2\nT = x'^2/2\nV = (1 + sign(t - 1)) x^2/4"),
                        "", methods[_i]);
    run_to(sim, 1 + M_PI / 2);
    assert_near(column(sim, "x"), 2, 1e-10);
    assert_near(column(sim, "work"), 2, 1e-10);
    ck_assert(!sim_drift(sim, &(Error){0}));
}
END_TEST

/* With r = l the rod folds onto the crank. On the true branch b = -a, and 1.1 a'^2/2 + x'^2/2
 * holds. */
START_TEST(a_crank_passes_its_dead_centres_on_its_branch)
{
    static const Stepping ways[] = {
        {0}, {.tolerance = 1e-14}, {.method = METHOD_GAUSS}, {.dt = 1e-3}};
    Sim *sim =
        sim_with(system_of("coord a = 0 deg, a' = 5, b = 0 deg, b' = -5, x = 2\n"
                           "T = a'^2/2 + x'^2/2 + 0.05 b'^2\nV = 0\n"
                           "constraint F: cos(a) + cos(b) = x\nconstraint G: sin(a) = -sin(b)"),
                 "", ways[_i]);
    Trigger *centre = trigger_of(sim, "sin(2 a - pi) = 0", CONDITION_CROSSING);
    for (int passes = 0; passes < 4; passes++) {
        ck_assert_int_eq(sim_advance(sim, 10, centre, NULL), SIM_TRIPPED);
        assert_near(column(sim, "b"), -(passes + 0.5) * M_PI, 1e-9);
        assert_near(column(sim, "a_dot"), sqrt(27.5 / 5.1), 1e-8);
    }
    ck_assert(energy_error(sim, 8) < 1e-8);
}
END_TEST

START_TEST(the_ledger_keeps_heat_and_driving_apart)
{
    /* x = 1 - exp(-t) under a force that only balances the drag at the start. */
    Sim *sim = sim_of("coord x = 0, x' = 1\nL = x'^2/2\ndissipation x'^2\nforce x = x'");
    run_to(sim, 2);
    assert_near(sim_ledger(sim).heat, 1 - exp(-4), 1e-11);
    assert_near(sim_ledger(sim).work, -(1 - exp(-4)) / 2, 1e-11);
}
END_TEST

static const char *const sound_ledgers[] = {
    "coord x = 1e-9\nT = x'^2/2\nV = 1 - cos(x)",
    "coord x = 1\nT = x'^2/2\nV = 1e12 + x^2/2",
    "coord x = 1\nT = 1e-6 x'^2/2\nV = x^2/2\ndissipation 0.1 x'^2",
};

START_TEST(rounding_in_the_energy_is_no_drift)
{
    Sim *sim = sim_of(sound_ledgers[_i]);
    for (int i = 1; i <= 20; i++)
        run_to(sim, 0.01 * i * i / 10);
    ck_assert(!sim_drift(sim, &(Error){0}));
}
END_TEST

/* Two unit masses, of which one is pushed by (t - t0)^k from rest. The momentum is its integral. */
static const char *const links[] = {"", "constraint N: x = y", "contact N: y >= x",
                                    "contact N: y >= x, bounce 0.5",
                                    "friction f: slip x' - y', kinetic 1e9"};

START_TEST(a_force_may_set_in_as_any_power_of_the_time)
{
    char text[200];
    snprintf(text, sizeof text,
             "param k = 1, t0 = 0\ncoord x, y\nL = (x'^2 + y'^2)/2\nforce x = max(t - t0, 0)^k\n%s",
             links[_i / COUNT(methods)]);
    System *system = system_of(text);
    for (int t0 = 0; t0 <= 1; t0++) {
        for (int k = 1; k <= 7; k += k) {
            snprintf(text, sizeof text, "t0=%d;k=%d", t0, k);
            Sim *sim = sim_with(system, text, methods[_i % COUNT(methods)]);
            run_to(sim, t0 + 2);
            double momentum = pow(2, k + 1) / (k + 1);
            assert_near(column(sim, "x_dot") + column(sim, "y_dot"), momentum, 1e-8);
            assert_near(column(sim, "y_dot"), (size_t)_i < COUNT(methods) ? 0 : momentum / 2, 1e-8);
        }
    }
}
END_TEST

/* The weights do work that cancels but for the share d. */
START_TEST(a_machine_that_nearly_balances_runs_with_no_warning)
{
    System *system = system_of("param d = 0\ncoord x, y\nmass 1 at x, 1 + d at y\nforce x = -9.81\n"
                               "force y = -9.81 (1 + d)\nconstraint S: 0.3 x + 0.3 y = 0");
    for (int digits = 2; digits <= 12; digits += 2) {
        char setting[20];
        snprintf(setting, sizeof setting, "d=1e-%d", digits);
        Sim *sim = sim_with(system, setting, methods[_i]);
        size_t budget = 1000000000;
        ck_assert_int_eq(sim_advance(sim, 1, NULL, &budget), SIM_REACHED);
        double d = pow(10, -digits);
        ck_assert_double_eq_tol(column(sim, "x_dot"), 9.81 * d / (2 + d), 1e-14);
        Error warning;
        ck_assert_msg(!sim_drift(sim, &warning), "%s: %s", setting, warning.message);
    }
}
END_TEST

void add_tests(TCase *tests)
{
    ADD_TABLE_TEST(tests, a_machine_that_nearly_balances_runs_with_no_warning, methods);
    tcase_add_loop_test(tests, a_force_may_set_in_as_any_power_of_the_time, 0,
                        COUNT(links) * COUNT(methods));
    tcase_add_loop_test(tests, a_pulse_is_felt_from_rest_or_in_flight, 0,
                        COUNT(pulses) * COUNT(methods));
    tcase_add_loop_test(tests, a_barrier_turns_a_body_back_where_it_should, 0,
                        COUNT(barriers) * COUNT(methods));
    tcase_add_loop_test(tests, a_fixed_step_is_divided_at_a_barrier, 0, 2 * COUNT(barriers));
    tcase_add_loop_test(tests, a_window_stops_a_run_and_trips_a_trigger, 0,
                        COUNT(windows) * COUNT(every_way));
    tcase_add_loop_test(tests, lanes_miss_no_window_and_no_barrier, 0, 2);
    tcase_add_loop_test(tests, the_crossings_of_a_steady_rotation_are_all_counted, 0,
                        COUNT(marks) * COUNT(every_way));
    tcase_add_test(tests, a_guard_that_is_never_decided_does_not_hold_the_run_up);
    ADD_TABLE_TEST(tests, a_potential_that_is_switched_on_in_time_does_work, methods);
    tcase_add_loop_test(tests, a_crank_passes_its_dead_centres_on_its_branch, 0, 4);
    tcase_add_test(tests, the_ledger_keeps_heat_and_driving_apart);
    ADD_TABLE_TEST(tests, rounding_in_the_energy_is_no_drift, sound_ledgers);
}
