#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/engines/chain/links.h"
#include "core/engines/rig.h"

static const char *const solvers[] = {"solver=linear", "solver=dense"};

static Rig open_chain(int solver, const char *settings)
{
    char words[400];
    snprintf(words, sizeof words, "%s %s", solvers[solver], settings);
    return rig_open("chain", words);
}

START_TEST(follows_the_reference)
{
    Rig rig = open_chain(_i, "n=5 m1=1 m2=2 m3=0.5 m4=1.5 m5=1 l1=0.5 l2=0.3 l3=0.4 l4=0.6 l5=0.2 "
                             "theta1=1.5 theta2=1.2 theta3=2 theta4=0.5 theta5=-1");
    FILE *file = fopen(SOURCE_DIR "/tests/reference/chain.csv", "r");
    char line[1000];
    ck_assert(file && fgets(line, sizeof line, file));
    int rows = 0;
    for (; fgets(line, sizeof line, file); rows++) {
        char *next = line;
        rig_run_to(rig, strtod(next, &next));
        for (size_t column = 1; column <= 11; column++) {
            double expected = strtod(next + 1, &next);
            double actual = column == 11 ? rig_value(rig, "energy") : sim_values(rig.sim)[column];
            assert_near(actual, expected, 1e-5 * (1 + fabs(expected)));
        }
    }
    ck_assert_int_eq(rows, 16);
    fclose(file);
    rig_close(rig);
}
END_TEST

START_TEST(two_links_are_the_double_pendulum)
{
    Rig chain =
        open_chain(_i, "n=2 m1=3 m2=0.7 l1=0.8 l2=1.3 b=0.2 theta1=2 theta2=-1 theta2_dot=3");
    Rig typed = rig_open("double-pendulum",
                         "m1=3 m2=0.7 l1=0.8 l2=1.3 b=0.2 theta1=2 theta2=-1 theta2_dot=3");
    rig_run_to(chain, 3);
    rig_run_to(typed, 3);
    ck_assert_uint_eq(sim_column_count(chain.sim), sim_column_count(typed.sim));
    for (size_t i = 0; i < sim_column_count(typed.sim); i++) {
        ck_assert_str_eq(sim_columns(chain.sim)[i].name, sim_columns(typed.sim)[i].name);
        assert_near(sim_values(chain.sim)[i], sim_values(typed.sim)[i], 1e-7);
    }
    rig_close(chain);
    rig_close(typed);
}
END_TEST

START_TEST(solvers_agree_on_random_chains)
{
    enum { MOST = 41 };
    uint64_t seed = (uint64_t)_i;
    size_t n = (size_t)_i;
    double state[2 * MOST], matrix[MOST * MOST], dense[MOST + 1], linear[2][MOST + 1];
    Links links;
    ck_assert(links_init(&links, n));
    for (size_t i = 0; i < n; i++) {
        links.mass[i] = pow(10, random_between(&seed, -2, 2));
        links.length[i] = random_between(&seed, 0.1, 2);
        state[i] = random_between(&seed, -10, 10);
        state[n + i] = random_between(&seed, -5, 5);
    }
    links.gravity = random_between(&seed, -10, 10);
    links.drag = n % 3 ? random_between(&seed, 0, 2) : 0;
    links.matrix = matrix;
    links_prepare(&links);

    ck_assert_uint_eq(links_by_matrix(&links, state, dense), NOT_FOUND);
    WIDE_PICK(links_by_tensions, ISA_BEST)(&links, state, linear[0]);
    WIDE_PICK(links_by_tensions, ISA_BASELINE)(&links, state, linear[1]);
    for (size_t i = 0; i <= n; i++) {
        assert_near(linear[0][i], dense[i], 1e-8 * (1 + fabs(dense[i])));
        ck_assert(linear[0][i] == linear[1][i]);
    }
    links_destroy(&links);
}
END_TEST

START_TEST(a_mass_ratio_of_1e20_loses_nothing)
{
    /* The heavy tip holds both rods straight, and the light joint rings between them. */
    Rig rig = rig_open("chain", "n=2 m1=1e-20 m2=1 theta=0");
    rig_run_to(rig, 1);
    assert_near(rig_value(rig, "potential"), -2 * 9.81, 1e-12);
    rig_close(rig);
    assert_contains(rig_refusal("chain", "n=2 m1=1e-20 m2=1 solver=dense", (Stepping){0}).message,
                    "singular at theta2");
}
END_TEST

START_TEST(the_ledger_balances_under_drag_and_edits)
{
    Rig rig = open_chain(_i, "n=4 b=0.3");
    ck_assert_double_lt(rig_energy_error(rig, 3), 1e-8);
    ck_assert_double_lt(rig_value(rig, "work"), -1);
    double angle = rig_value(rig, "theta3"), energy = rig_value(rig, "energy");
    rig_edit(rig, "m=2");
    ck_assert_double_eq(rig_value(rig, "theta3"), angle);
    assert_near(rig_value(rig, "energy"), 2 * energy, 1e-12 * fabs(energy));
    rig_edit(rig, "l2=0.5 g=3");
    rig_run_to(rig, 6);
    assert_near(sim_ledger(rig.sim).error, 0, 1e-8);
    rig_close(rig);
}
END_TEST

START_TEST(one_link_wins_over_all_in_any_order)
{
    Rig rig = rig_open("chain", _i ? "n=3 theta2=1 theta=2" : "theta=2 theta2=1 n=3");
    ck_assert_double_eq(rig_value(rig, "theta1"), 2);
    ck_assert_double_eq(rig_value(rig, "theta2"), 1);
    Text name = {0};
    setup_key_name(sim_setup(rig.sim), sim_start_key(rig.sim, 5), &name);
    ck_assert_str_eq(text_string(&name), "theta2_dot");
    text_destroy(&name);
    rig_close(rig);
}
END_TEST

START_TEST(linearises_like_the_typed_model)
{
    const char *settings = "m1=3 m2=0.7 l1=0.8 l2=1.3 b=0.2";
    char with_count[100];
    snprintf(with_count, sizeof with_count, "n=2 %s", settings);
    Rig rigs[] = {rig_open("chain", with_count), rig_open("double-pendulum", settings)};
    double position[] = {0.4, -1.1}, results[2][14];
    for (size_t i = 0; i < 2; i++) {
        double *r = results[i];
        Linearisation wanted = {
            .position = position, .force = r, .mass = r + 2, .damping = r + 6, .stiffness = r + 10};
        ck_assert(sim_linearise(rigs[i].sim, &wanted, &(Error){0}));
        rig_close(rigs[i]);
    }
    for (size_t i = 0; i < COUNT(results[0]); i++)
        assert_near(results[0][i], results[1][i], 1e-12);
}
END_TEST

/* The slowest mode of N equal links has omega^2 l / g = x, the first zero of Laguerre's L_N, and
 * the mass k places from the tip swings as L_k(x). */
START_TEST(five_links_swing_at_a_zero_of_laguerre)
{
    const double x = 0.26356032;
    double laguerre[6] = {1, 1 - x};
    for (int k = 1; k < 5; k++)
        laguerre[k + 1] = ((2 * k + 1 - x) * laguerre[k] - k * laguerre[k - 1]) / (k + 1);
    Text settings = {0};
    for (int link = 1; link <= 5; link++)
        text_printf(&settings, "theta%d=%.17g ", link,
                    1e-4 * (laguerre[5 - link] - laguerre[6 - link]));
    Rig rig = open_chain(_i, text_string(&settings));
    assert_near(rig_period(rig, "theta5", 0), 2 * M_PI / sqrt(9.81 * x), 1e-6);
    text_destroy(&settings);
    rig_close(rig);
}
END_TEST

START_TEST(rods_are_coloured_by_the_weight_they_carry)
{
    Rig rig = open_chain(_i, "n=4 theta=0");
    Scene scene = {0};
    sim_draw(rig.sim, &scene);
    double top = 0, rods = 0;
    for (const Shape *shape = scene.shapes.items; shape < scene.shapes.items + scene.shapes.count;
         shape++)
        if (shape->kind == SHAPE_ROD) {
            top = fmax(top, shape->load);
            assert_near(shape->load, top * (4 - rods++) / 4, 1e-12);
        }
    ck_assert(rods == 4 && top > 0);
    scene_destroy(&scene);
    rig_close(rig);
}
END_TEST

START_TEST(the_longest_chain_falls_freely_at_its_tip)
{
    Rig rig = rig_open_stepping("chain", "n=100000", (Stepping){.dt = 1e-4});
    rig_run_to(rig, 3e-4);
    assert_near(rig_value(rig, "theta1_dot"), -9.81 * 3e-4, 1e-6);
    assert_near(rig_value(rig, "theta100000_dot"), 0, 1e-9);
    rig_close(rig);
}
END_TEST

static const char *const refusals[][2] = {
    {"n=0", "n >= 1"},
    {"n=2.5", "whole"},
    {"n=100001", "limit of 100000 links"},
    {"n=1e300", "n "},
    {"n=2001 solver=dense", "limit of 2000 links"},
    {"n=5 m7=1", "m7"},
    {"m3=-1", "m3"},
    {"l=0", "l > 0"},
    {"solver=sparse", "dense"},
};

START_TEST(bad_settings_are_refused_by_name)
{
    assert_contains(rig_refusal("chain", refusals[_i][0], (Stepping){0}).message, refusals[_i][1]);
}
END_TEST

void add_tests(TCase *tests)
{
    ADD_TABLE_TEST(tests, follows_the_reference, solvers);
    ADD_TABLE_TEST(tests, two_links_are_the_double_pendulum, solvers);
    tcase_add_loop_test(tests, solvers_agree_on_random_chains, 1, 42);
    tcase_add_test(tests, a_mass_ratio_of_1e20_loses_nothing);
    ADD_TABLE_TEST(tests, the_ledger_balances_under_drag_and_edits, solvers);
    tcase_add_loop_test(tests, one_link_wins_over_all_in_any_order, 0, 2);
    tcase_add_test(tests, linearises_like_the_typed_model);
    ADD_TABLE_TEST(tests, five_links_swing_at_a_zero_of_laguerre, solvers);
    ADD_TABLE_TEST(tests, rods_are_coloured_by_the_weight_they_carry, solvers);
    tcase_add_test(tests, the_longest_chain_falls_freely_at_its_tip);
    ADD_TABLE_TEST(tests, bad_settings_are_refused_by_name, refusals);
}
