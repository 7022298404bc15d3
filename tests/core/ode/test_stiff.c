/* Stiff motion: Radau's method, and going over to it. */
#include "core/models.h"

#include <stdio.h>

#include "core/sim/batch.h"

/* A tenth of a second's work; RK4 would need from ten seconds to days. */
enum { BUDGET = 100000000 };

static const Stepping open_ways[] = {{0},
                                     {.tolerance = 1e-8},
                                     {.method = METHOD_AUTO},
                                     {.method = METHOD_AUTO, .many_runs = true},
                                     {.method = METHOD_RADAU}};

/* Each has a watch, `miss`, that is 0 on the exact solution from t = 3 on. */
static const char *const stiff[] = {
    /* Overdamped, with the rates 1 and 1e8. */
    "coord x = 1\nL = x'^2/2 - 1e8 x^2/2\nforce x = -(1e8 + 1) x'\n"
    "watch miss = x - exp(-t)/(1 - 1e-8)",
    /* Prothero and Robinson's problem, of second order: all that moves is dictated. */
    "coord x\nL = x'^2/2 - 1e14 (x - sin(t))^2/2\nforce x = -2e7 (x' - cos(t)) - sin(t)\n"
    "watch miss = x - sin(t)",
    /* Smoothed dry friction stops a block at t = 2, and then lets it creep. */
    "coord x, x' = 1\nL = x'^2/2 + x/2\nforce x = -tanh(1e9 x')\nwatch miss = x - 1",
    /* A rod that is a stiff, damped spring, in steady rotation. */
    "param k = 1e10\ncoord x = k/(k - 1), y, y' = k/(k - 1)\nr = |(x, y)|\n"
    "L = (x'^2 + y'^2)/2 - k (r - 1)^2/2\ndissipation 1e5 r'^2\nwatch miss = x - cos(t)",
    /* With a constraint. */
    "coord x = 1, y = 1\nL = (x'^2 + y'^2)/4 - 1e8 x^2/2\nforce y = -(1e8 + 1) y'\n"
    "constraint N: x = y\nwatch miss = x - exp(-t)/(1 - 1e-8)",
};

START_TEST(stiff_motion_follows_the_closed_form_at_every_instant)
{
    Stepping stepping = open_ways[_i % COUNT(open_ways)];
    Sim *sim = sim_with(system_of(stiff[_i / COUNT(open_ways)]), "", stepping);
    size_t budget = BUDGET;
    for (int i = 300; i <= 1000; i++) {
        ck_assert_int_eq(sim_advance(sim, i * 0.01, NULL, &budget), SIM_REACHED);
        assert_near(column(sim, "miss"), 0, stepping.tolerance > 0 ? 1e-6 : 2e-8);
    }
    ck_assert_str_eq(sim_method_name(sim), "radau");
    ck_assert_int_eq(sim_stiff_since(sim) > 0, stepping.method != METHOD_RADAU);
}
END_TEST

/* Dorodnitsyn's expansion of the period, whose next term is below 2e-3. */
START_TEST(van_der_pols_relaxation_has_its_period)
{
    const double mu = 1000;
    Sim *sim = sim_with(system_of("coord x = 2\nL = x'^2/2 - x^2/2\nforce x = 1000 (1 - x^2) x'"),
                        "", open_ways[_i]);
    Trigger *rising = trigger_of(sim, "x = 0", CONDITION_CROSSING);
    size_t budget = BUDGET;
    ck_assert_int_eq(sim_advance(sim, 1e4, rising, &budget), SIM_TRIPPED);
    double first = sim_time(sim);
    ck_assert_int_eq(sim_advance(sim, 1e4, rising, &budget), SIM_TRIPPED);
    assert_near(sim_time(sim) - first,
                (3 - 2 * M_LN2) * mu + 3 * 2.338107410 / cbrt(mu) - 2 * log(mu) / (3 * mu), 2e-3);
}
END_TEST

static const char *const not_stiff[] = {
    "use double-pendulum", "use pendulum\nset b = 1", /* it comes to rest */
    "use elastic-pendulum\nset k = 10000",
    "coord x = 1, y, y' = 1\nL = (x'^2 + y'^2)/2 - 100 x^2", /* quick beside slow, but really there
                                                              */
};

START_TEST(other_motion_keeps_its_method)
{
    for (size_t way = 0; open_ways[way].method != METHOD_RADAU; way++) {
        Sim *sim = sim_with(system_of(not_stiff[_i]), "", open_ways[way]);
        run_to(sim, _i == 1 ? 3000 : 30);
        ck_assert(sim_stiff_since(sim) == 0);
    }
}
END_TEST

START_TEST(a_method_that_was_chosen_stays_and_says_what_would_help)
{
    Sim *sim =
        sim_with(system_of(stiff[2]), "",
                 (Stepping){.method = (Method[]){METHOD_RK4, METHOD_GAUSS, METHOD_DOP853}[_i],
                            .method_chosen = true});
    ck_assert_int_eq(sim_advance(sim, 100, NULL, NULL), SIM_FAILED);
    assert_near(sim_time(sim), 2, 1e-2);
    assert_contains(sim_ending(sim)->message, "too stiff");
    assert_contains(sim_ending(sim)->message, "--method radau");
}
END_TEST

static const char light_joint[] = "param m = 1e-6\ncoord x = 1, y\nT = x'^2/2 + m y'^2/2\n"
                                  "V = x^2/2 + (x - y)^2/2\ndissipation 5 y'^2";

START_TEST(going_over_does_not_depend_on_how_it_is_watched)
{
    enum { COPIES = 16 };
    System *system = system_of(light_joint);
    AdvanceRequest requests[COPIES];
    char settings[COPIES][32];
    for (int i = 0; i < COPIES; i++) {
        snprintf(settings[i], sizeof settings[i], "m=%g", pow(10, -i / 2.0));
        requests[i] = (AdvanceRequest){sim_with(system, settings[i], open_ways[_i ? 3 : 0]), 2,
                                       NULL, SIM_BUSY};
    }
    Batch *batch = batch_new(requests[0].sim);
    for (int round = 0; round < COPIES; round++)
        batch_advance(batch, requests, COPIES, NULL);
    ck_assert_uint_gt(batch_lane_steps(batch), 1000);
    batch_free(batch);

    for (int i = 0; i < COPIES; i++) {
        Error error;
        Sim *sim = sim_with(system, settings[i], open_ways[_i ? 3 : 0]);
        Sim *other = sim_with(system, settings[i], open_ways[_i ? 3 : 0]);
        for (int halvings = 20; halvings >= 0; halvings--) {
            Snapshot *snapshot = sim_save(halvings % 2 ? other : sim);
            ck_assert(sim_restore(halvings % 2 ? sim : other, snapshot, &error));
            snapshot_free(snapshot);
            run_to(halvings % 2 ? sim : other, ldexp(2, -halvings));
        }
        ck_assert_int_eq(requests[i].outcome, SIM_REACHED);
        ck_assert_mem_eq(sim_values(other), sim_values(requests[i].sim),
                         sim_column_count(other) * sizeof(double));
        ck_assert(i < 10 || sim_stiff_since(other) > 0);
    }
}
END_TEST

START_TEST(radau_hands_back_when_the_stiffness_has_gone)
{
    Sim *sim = sim_of("coord x = 1, y\nL = (x'^2 + y'^2)/2 - x^2/2 - (x - y)^2/2\n"
                      "force y = -1e7 exp(-t^2) y'");
    run_to(sim, 1);
    ck_assert_str_eq(sim_method_name(sim), "radau");
    run_to(sim, 100);
    ck_assert_str_eq(sim_method_name(sim), "rk4");
}
END_TEST

START_TEST(radau_steps_a_chain_by_differences_and_refuses_a_long_one)
{
    System *system = system_of("use chain");
    Sim *sim = sim_with(system, "n=4", (Stepping){.method = METHOD_RADAU});
    Sim *explicit = sim_with(system, "n=4", (Stepping){0});
    run_to(sim, 1);
    run_to(explicit, 1);
    assert_near(sim_phase(sim)[3], sim_phase(explicit)[3], 1e-9);
    Error error;
    ck_assert(!sim_restart(sim, setup_of(system, "n=1000"), &error));
    assert_contains(error.message, "radau takes at most 256");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, stiff_motion_follows_the_closed_form_at_every_instant, 0,
                        COUNT(stiff) * COUNT(open_ways));
    tcase_add_loop_test(tests, van_der_pols_relaxation_has_its_period, 0, COUNT(open_ways));
    tcase_add_loop_test(tests, other_motion_keeps_its_method, 0, COUNT(not_stiff));
    tcase_add_loop_test(tests, a_method_that_was_chosen_stays_and_says_what_would_help, 0, 3);
    tcase_add_loop_test(tests, going_over_does_not_depend_on_how_it_is_watched, 0, 2);
    tcase_add_test(tests, radau_hands_back_when_the_stiffness_has_gone);
    tcase_add_test(tests, radau_steps_a_chain_by_differences_and_refuses_a_long_one);
}
