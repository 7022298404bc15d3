/* Ranges, indices, functions and counts. */
#include "core/models.h"

#include <stdio.h>

#define ROW "param n = 3\ncoord x[i] = i for i = 1 to n\nT = sum(x[i]'^2 for i = 1 to n)\nV = 0\n"

static const struct {
    const char *text, *column;
    double value;
} meanings[] = {
    {ROW "watch w = x[2] + x3 + x[n - 2]", "w", 6},
    {ROW "x[0] = 7\nx[-1] = 8\nwatch w = x0 + xm1 + x[-1]", "w", 23},
    {ROW "watch d[i] = x[i + 1] - 2 x[i] for i = 1 to n - 1", "d2", -1},
    {ROW "u[i, j] = 10 i + j for i = 1 to n, j = i to n\nwatch w = u[2,3] + u1_1", "w", 34},
    {ROW "s[0] = 0\ns[i] = s[i - 1] + x[i] for i = 1..n\nwatch w = s[n]", "w", 6},
    {ROW "s[i] = if(i > 1, s[i - 1], 0) + x[i] for i = 1..n\nwatch w = s[n]", "w", 6},
    {ROW "watch w = sum(if(i < n and x[i + 1] > 2, 1, 0) for i = 1..n)", "w", 1},
    {ROW "watch w = sum(x[mod(i, n) + 1] i for i = 1..n)", "w", 11},
    {ROW "param m[i] = 2 i for i = 1 to n\nm = sum(m[i] for i = 1 to n)\nwatch w = m", "w", 12},
    {ROW "param k = 2, m[i] = k i for i = 1 to n\nwatch w = m[3]", "w", 6},
    {ROW "param m[1..2] = 5 [g]\nwatch w = m[2]", "w", 0.005},
    {ROW "set x[i]' = i^2 for i = 2 to n\nwatch w = x_dot[2] + x3_dot + x[1]'", "w", 13},
    {ROW "watch w[i] = 2 i\n    for i = 1 to n", "w3", 6},
    {ROW "set x[1..2] = 9", "x2", 9},
    {ROW "set n = 5, x[5] = 7\nwatch w = x[4] + x[5]", "w", 11},
    {ROW "set x[3] = 7\nset n = 2\nwatch w = sum(x[i] for i = 1 to n)", "w", 3},
    {ROW "param k = 2\nset n = 2 k\nset k = 3", "x6", 6},
    {ROW "coord y[i] = 1 for i = 1 to 0\nwatch w = 1 + sum(y[i] for i = 1 to 0)", "w", 1},
    {ROW "f(a, b) = a - 2 b\ng(a) = f(a, n) a\nwatch w = g(x[2])", "w", -8},
    {ROW "f(x, t) = x t\nwatch w = f(2, 3)", "w", 6},
    {ROW "turn(v) = (-v.y, v.x)\nwatch w = turn((1, x[2])).x", "w", -2},
    {ROW "total(p) = sum(x[i]^p for i = 1 to n)\nwatch w = sum(total(i) for i = 1 to 2)", "w", 20},
    {ROW "mass(a) = 2 a\nX(t) = x[2]\nwatch w = mass(X)", "w", 4},
    {"coord x[1..2] [cm], y[1], y[2] = 4\nL = sum(x[i]'^2 + y[i]'^2 for i = 1..2)", "y2", 4},
    {"coord r[i] = (i, 0), r[i]' = (0, -i) for i = 1 to 2\nmass 1 at r[i] for i = 1 to 2",
     "r2_y_dot", -2},
    {"param L = 0.3, dx = 0.1\nvar u[i] = i for i = 1 to L/dx", "u3", 3},
};

START_TEST(ranges_mean_what_the_manual_says)
{
    assert_near(column(sim_of(meanings[_i].text), meanings[_i].column), meanings[_i].value, 1e-15);
}
END_TEST

static const struct {
    const char *text, *place, *message;
} refusals[] = {
    {"coord x[1..N]", "1:12", "param N = 1"},
    {"coord x[i] = 0", "1:9", "for i = 1 to n"},
    {"param n = 3\ncoord x[n]", "2:8", "write x[1..n]"},
    {"coord x[i] for i in range(3)", "1:21", "for i = 1 to n"},
    {"param m = [1, 2, 3]", "1:11", "element by element"},
    {ROW "watch w = sum(x_i for i = 1 to n)", "5:15", "as in x[i]"},
    {ROW "U = x[i]^2 for i = 1 to n", "5:7", "write sum("},
    {"coord x[1:3]", "1:10", "x[1..n]"},
    {"for i = 1 to 3\ncoord x[i]", "1:1", "at the end of the statement"},
    {"coord x[i] = 0 for i = 1 to 2.5", "1:29", "must be a whole number, but this is 2.5"},
    {"param n = 2.5\ncoord x[1..n]", "2:12", "but n is 2.5"},
    {ROW "set n = 2.5", "2:29", "but n is 2.5"},
    {ROW "watch w = x[n/2]", "5:13", "floor(...)"},
    {ROW "watch w = sum(x[i + 1] for i = 1 to n)", "5:15",
     "for i = 3: x[4] is out of range: x has indices from 1 to 3"},
    {ROW "param x0 = 1\nwatch w = x[0]", "6:11", "x[0] is out of range"},
    {ROW "set x[4] = 1", "5:5", "x[4] is out of range"},
    {ROW "set n = 5, x[6] = 1", "5:12", "from 1 to 5"},
    {ROW "watch w = x", "5:11", "x needs an index"},
    {ROW "watch w = x[1, 2]", "5:11", "x takes 1 index, not 2"},
    {ROW "watch w = x[1][2]", "5:15", "x[i, j]"},
    {ROW "watch w = x[x[1]]", "5:13", "changes with time"},
    {ROW "watch w = x[1..n]", "5:13", "sum(x[i] for i = 1..n)"},
    {ROW "watch w = x[i] for i = 1 to n", "5:13", "needs an index"},
    {ROW "u[i] = j for i = 1 to 2, j = 1 to 2", "5:1", "needs each of its indices"},
    {ROW "x[2] = 0", "5:1", "'x2' is already declared"},
    {ROW "x[0] = 0\nforce x[i] = 1 for i = 0 to n", "6:7", "for i = 0: a force needs something"},
    {ROW "f(a) = a f(a - 1)", "5:10", "f uses itself"},
    {ROW "f(a, b) = a\nwatch w = f(1)", "6:11", "f(a, b) takes 2 arguments, not 1"},
    {ROW "f(a) = a\nwatch w = f", "6:11", "as in f(a)"},
    {ROW "f(a, a) = a", "5:6", "two arguments have the name a"},
    {ROW "f(0) = 1", "5:1", "are names"},
    {ROW "f(a) = a + b", "5:12", "unknown name 'b'"},
    {ROW "f(a) = 1/a\nwatch w[i] = f(i) for i = 0 to 1", "5:8",
     "for i = 0, in f(i): '1/a' divides"},
    {"coord x[1..1e9]", "1:9", "this range has 1000000000 values"},
    {ROW "watch w = sum(i j for i = 1 to 1e5, j = 1 to 1e5)", "5:23", "limit of 5,000,000 terms"},
    {ROW "watch w = sum(1 for i = 1 to 1e9, j = 1 to 0)", "5:21", "limit of 5,000,000 terms"},
    {"coord x[1..1e300]", "1:12", "far too large"},
};

START_TEST(slips_are_refused_with_their_index)
{
    char place[64];
    snprintf(place, sizeof place, "model.mech:%s: ", refusals[_i].place);
    const char *message = refusal_of(refusals[_i].text);
    assert_contains(message, refusals[_i].message);
    assert_contains(message, place);
}
END_TEST

START_TEST(functions_of_functions_are_limited)
{
    Text text = {0};
    text_add(&text, "coord x\nf0(a) = a\n");
    for (int i = 1; i <= (_i ? 3000 : 60); i++)
        text_printf(&text, _i ? "f%d(a) = f%d(a)\n" : "f%d(a) = f%d(a) + f%d(a)\n", i, i - 1,
                    i - 1);
    text_printf(&text, "L = f%d(x')^2", _i ? 3000 : 60);
    assert_contains(refusal_of(text.bytes), _i ? "nested too deeply" : "limit of 5,000,000 terms");
    text_destroy(&text);
}
END_TEST

START_TEST(a_range_moves_as_it_does_written_out)
{
    uint64_t seed = 7 + (uint64_t)_i;
    int n = (int)random_between(&seed, 2, 9);
    double alpha = random_between(&seed, -0.4, 0.4);
    double slope = random_between(&seed, 0.1, 0.5);
    Text ranged = {0}, written = {0};
    text_printf(&ranged,
                "param n = %d\ncoord x[i] = sin(i), x[i]' = i/n for i = 1 to n\nx[0] = 0\n"
                "x[n + 1] = 0\nU(s) = s^2/2 + %.17g s^3/3 + s^4\n"
                "mass 1 + %.17g i at x[i] for i = 1 to n\n"
                "V = sum(U(x[i + 1] - x[i]) for i = 0 to n)\n"
                "force x[i] = sum(x[j]' - x[i]' for j = 1 to i - 1)/9 for i = 1 to n",
                n, alpha, slope);
    text_printf(&written, "x0 = 0\nx%d = 0\n", n + 1);
    for (int i = 1; i <= n; i++) {
        text_printf(&written, "coord x%d = %.17g, x%d' = %.17g\n", i, sin(i), i, (double)i / n);
        for (int j = 1; j < i; j++)
            text_printf(&written, "force x%d = (x%d' - x%d')/9\n", i, j, i);
    }
    text_add(&written, "L = 0");
    for (int i = 0; i <= n; i++)
        text_printf(&written,
                    " + %.17g x%d'^2 - (x%d - x%d)^2/2 - %.17g (x%d - x%d)^3 - (x%d - x%d)^4",
                    (1 + slope * i) / 2, i, i + 1, i, alpha / 3, i + 1, i, i + 1, i);
    Sim *sims[] = {sim_of(ranged.bytes), sim_of(written.bytes)};
    run_to(sims[0], 3);
    run_to(sims[1], 3);
    for (size_t i = 1; i <= sim_state_count(sims[0]); i++) {
        ck_assert_str_eq(sim_columns(sims[0])[i].name, sim_columns(sims[1])[i].name);
        assert_near(sim_values(sims[0])[i], sim_values(sims[1])[i], 1e-7);
    }
    text_destroy(&ranged);
    text_destroy(&written);
}
END_TEST

START_TEST(typed_values_take_indices_ranges_and_functions)
{
    Sim *sim =
        sim_with(system_of(ROW "f(a) = a^2"), "x[i]'=f(i) for i = 1 to n;x[2]=f(3)", (Stepping){0});
    assert_near(column(sim, "x3_dot"), 9, 0);
    assert_near(column(sim, "x2"), 9, 0);
    ck_assert_uint_eq(sim_find_column(sim, "x[2]'", NULL), 5);
    Trigger *trigger = trigger_of(sim, "sum(x[i] for i = 1 to n) > 27", CONDITION_HOLDS);
    ck_assert_int_eq(sim_advance(sim, 10, trigger, NULL), SIM_TRIPPED);
    assert_near(sim_time(sim), 1, 1e-12);
}
END_TEST

#define STRING                                                                                     \
    "param n = 4\nrequire n >= 1 \"it needs a bead\"\ncoord x[i] = sqrt(n - i) for i = 1 to n\n"   \
    "param k = 2\nx[i]'' = -k x[i] for i = 1 to n\nwatch total = sum(x[i] for i = 1 to n)\n"       \
    "preset ramp: x[i] = k i for i = 1 to n\npreset long: n = 9, x[9] = 5\n"

START_TEST(a_count_rebuilds_the_model_and_settings_go_with_it)
{
    Error error;
    System *system = system_of(STRING);
    Setup *setup = setup_of(system, "x2=7;x4=x2;k=3");
    SettingKey n, k;
    Setup *strict = setup_of(system, "x4=1;n=3");
    ck_assert(!sim_new(system, strict, (Stepping){0}, &error));
    assert_contains(error.message, "x4 is set, but");
    setup_let_elements_go(setup);
    ck_assert(setup_find(setup, "n", &n, &error) && setup_find(setup, "k", &k, &error));
    Sim *sim = sim_with(system, "", (Stepping){0});
    static const double totals[] = {0, 0, 8, 7 + M_SQRT2, 0, 2 + 7 + M_SQRT2 + 7};
    static const size_t counts[] = {2, 5, 1, 3};
    for (size_t i = 0; i < COUNT(counts); i++) {
        ck_assert(setup_assign_number(setup, n, (double)counts[i], &error));
        ck_assert_msg(sim_restart(sim, setup, &error), "%s", error.message);
        ck_assert_uint_eq(sim_degrees(sim), counts[i]);
        assert_near(column(sim, "total"), totals[counts[i]], 1e-14);
        assert_near(setup_value(sim_setup(sim), k), 3, 0);
    }
    static const struct {
        double count;
        const char *message;
    } refused[] = {{2.5, "whole number"}, {0, "it needs a bead"}, {1e9, "1000000000 values"}};
    for (size_t i = 0; i < COUNT(refused); i++) {
        ck_assert(setup_assign_number(setup, n, refused[i].count, &error));
        ck_assert(!sim_restart(sim, setup, &error));
        assert_contains(error.message, refused[i].message);
        ck_assert_uint_eq(sim_degrees(sim), 3);
    }
}
END_TEST

START_TEST(a_preset_follows_its_count_and_what_is_saved_opens_the_same)
{
    Error error;
    System *system = system_of(STRING);
    Setup *setup = setup_of(system, "");
    ck_assert(setup_apply_preset(setup, _i ? "long" : "ramp", &error));
    ck_assert(_i || setup_assign_text(setup, "n=6", NULL, &error));
    Sim *sim = sim_new(system, setup, (Stepping){0}, &error);
    ck_assert_msg(sim, "%s", error.message);
    assert_near(column(sim, _i ? "x9" : "total"), _i ? 5 : 42, 0);
    Text saved = {0};
    text_add(&saved, STRING);
    setup_write(sim_setup(sim), &saved);
    assert_near(column(sim_of(saved.bytes), "total"), column(sim, "total"), 0);
    text_destroy(&saved);
    sim_free(sim);
}
END_TEST

START_TEST(a_rope_joins_its_range_and_other_shapes_repeat)
{
    Sim *sim = sim_of(ROW "draw rope (i, x[i]) for i = 1 to n\ndraw bob (i, x[i]) for i = 2 to n\n"
                          "draw curve (s, i) for s = 0 to i, i = 1 to 2");
    Scene scene = {0};
    sim_draw(sim, &scene);
    ck_assert_uint_eq(scene.shapes.count, 5);
    ck_assert_uint_eq(scene.shapes.items[0].count, 3);
    assert_near(scene.points.items[scene.points.count - 1].x, 2, 1e-15);
    scene_destroy(&scene);
}
END_TEST

void add_tests(TCase *tests)
{
    ADD_TABLE_TEST(tests, ranges_mean_what_the_manual_says, meanings);
    ADD_TABLE_TEST(tests, slips_are_refused_with_their_index, refusals);
    tcase_add_loop_test(tests, functions_of_functions_are_limited, 0, 2);
    tcase_add_loop_test(tests, a_range_moves_as_it_does_written_out, 0, 10);
    tcase_add_test(tests, typed_values_take_indices_ranges_and_functions);
    tcase_add_test(tests, a_count_rebuilds_the_model_and_settings_go_with_it);
    tcase_add_loop_test(tests, a_preset_follows_its_count_and_what_is_saved_opens_the_same, 0, 2);
    tcase_add_test(tests, a_rope_joins_its_range_and_other_shapes_repeat);
}
