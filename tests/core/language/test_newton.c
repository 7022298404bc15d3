/* Masses, forces, vars and switches, against closed forms and against Lagrange's way. */
#include "core/models.h"

#include <stdio.h>

static const struct {
    const char *text, *column;
    double time, expected, tolerance;
} motions[] = {
    /* Terminal speed: v = -v_t tanh(g t/v_t), with v_t = 5. */
    {"param m = 2, g = 10, c = 0.8\ncoord r = (0, 0)\nmass m at r\nforce r = (0, -m g)\n"
     "force r = -c |r'| r'",
     "r_y_dot", 0.5, -5 * 0.76159415595576489, 1e-8},
    {"coord x = 1\nx'' = -4 x", "x", 1, -0.41614683654714239, 1e-8},
    {"coord r = (1, 0, 0), r' = (0, 0.6, 0.8)\nr'' = -r/|r|^3", "r_z", M_PI / 2, 0.8, 1e-8},
    {"coord r' = (1, 2)\nr.x'' = 0\nr.y'' = -2", "r_y", 3, -3, 1e-10},
    /* A torque on a moment of inertia, and a force at the rim. */
    {"coord phi\nmass 2 at phi\nforce phi = 3", "phi", 2, 3, 1e-10},
    {"coord phi\nrim = 3 (cos(phi), sin(phi))\nmass 2 at phi\nforce rim = (-sin(phi), cos(phi))",
     "phi", 2, 3, 1e-8},
    {"coord x = 1\nT = x'^2/2\nmass 3 at x\nV = 2 x^2", "x", M_PI, -1, 1e-8},
    {"coord x = 1\nL = x'^2/2 - 2 x^2\nmass 3 at x", "x", M_PI, -1, 1e-8},
    /* Tsiolkovsky's rocket, u ln 2 - g t, in both of the manual's forms. */
    {"param u = 3000, g = 9.8\nvar m = 2e6\nrate m = -1e6/120\ncoord y\ny'' = -g - u m'/m", "y_dot",
     120, 3000 * M_LN2 - 1176, 1e-5},
    {"param u = 3000, g = 9.8\nvar m = 2e6\nm' = -1e6/120\ncoord y\nmass m at y\n"
     "force y = -m g + m' (y' - u)",
     "y_dot", 120, 3000 * M_LN2 - 1176, 1e-5},
    /* A raindrop that sweeps up mist comes to fall at g/7. */
    {"param g = 9.8\ncoord y\nvar m = 1e-9\nrate m = m^(2/3) y'\nmass m at y\nforce y = m g\n"
     "watch a = y''",
     "a", 20, 1.4, 1e-6},
    {"var n = 8\nrate n = -n", "n", 2, 8 * 0.13533528323661270, 1e-8},
    {"var p = (1, 0)\nrate p = (-p.y, p.x)", "p_y", 1, 0.84147098480789651, 1e-8},
    {"coord x, x' = 1\nx'' = -x\nvar s\nrate s = x^2", "s", M_PI, M_PI / 2, 1e-8},
    {"var s\nrate s = if(t > 1, (t - 1)^6, 0)", "s", 2, 1.0 / 7, 1e-8},
    /* A chain of decays, whose last links set in very late: Poisson's law. */
    {"var u[1..40]\nu[0] = 0\nset u[1] = 1\nrate u[i] = u[i - 1] - u[i] for i = 1 to 40", "u4", 1,
     1 / (6 * M_E), 1e-9},
    {"coord x, y\nmass 1 at x\nmass 1 at y\nconstraint N: x = y\nforce x = 2\nvar s\nrate s = y'",
     "s", 2, 2, 1e-9},
    /* Accelerometers: a bead on a circle, and one that a constraint holds. */
    {"coord a, a' = 2\nbob = 3 (cos(a), sin(a))\nmass 1 at bob\nwatch g = |bob''|", "g", 1, 12,
     1e-8},
    {"coord r = (2, 0), r' = (0, 4)\nmass 1 at r\nconstraint N: |r| = 2\nwatch g = |r''|", "g", 1,
     8, 1e-7},
    /* Each switch is an event, so even these come out to rounding. */
    {"coord x\nx'' = if(t < 1, 2, -2)", "x", 2, 2, 1e-12},
    {"coord x\nx'' = step(t - 1) - step(t - 1.000001)", "x_dot", 50, 1e-6, 1e-13},
    {"coord x\nx'' = floor(t)", "x_dot", 4.5, 8, 1e-12},
    {"coord x\nx'' = floor(-t)", "x_dot", 2.5, -4.5, 1e-12},
    {"coord x\nx'' = mod(t, 0.3)", "x_dot", 3, 0.45, 1e-12},
    {"coord x\nx'' = if(1 < t and t < 2 or t > 4, 1, 0)", "x_dot", 5, 2, 1e-12},
    /* Through three cells of a sawtooth, and back off a Hertzian wall. */
    {"coord x, x' = 2\nmass 1 at x\nV = |mod(x, 1) - 0.5|\nwatch e = x'^2/2 + V", "e", 2, 2.5,
     1e-10},
    {"coord x = -1, x' = 1\nmass 1 at x\nV = if(x > 0, 100 x^2.5, 0)", "x_dot", 3, -1, 1e-7},
    {"coord x = -1, x' = 1\nmass 1 at x\nforce x = if(x > 0, -100 sqrt(x), 0)", "x_dot", 3, -1,
     1e-6},
    /* A pulse that is over between two stages. */
    {"coord x\nx'' = erf((t - 5)/1e-3) - erf((t - 5.01)/1e-3)", "x_dot", 10, 0.02, 1e-9},
};

START_TEST(motions_match_their_closed_forms)
{
    Sim *sim = sim_of(motions[_i].text);
    run_to(sim, motions[_i].time);
    assert_near(column(sim, motions[_i].column), motions[_i].expected, motions[_i].tolerance);
    Error drift;
    ck_assert_msg(!sim_drift(sim, &drift), "%s", drift.message);
}
END_TEST

/* A chain of links with springs to a moving anchor, and a drag on each bob. */
START_TEST(newton_and_lagrange_give_the_same_motion)
{
    uint64_t seed = 100 + (uint64_t)_i;
    Text shared = {0}, newton = {0}, kinetic = {0}, potential = {0}, dissipation = {0};
    int links = 1 + _i % 3;
    text_add(&shared, "p0 = (0, 0)\nanchor = (cos(t), 3)\n");
    for (int i = 1; i <= links; i++) {
        double numbers[7];
        for (size_t k = 0; k < COUNT(numbers); k++)
            numbers[k] = random_between(&seed, 0.3, 1.5);
        double m = numbers[0], k = numbers[1], b = numbers[2];
        text_printf(&shared, "coord a%d = %g, a%d' = %g, l%d = %g\n", i, numbers[3], i, numbers[4],
                    i, numbers[5]);
        text_printf(&shared, "p%d = p%d + l%d (sin(a%d), -cos(a%d))\n", i, i - 1, i, i, i);
        text_printf(&newton,
                    "mass %g at p%d\nforce p%d = (0, -9.8*%g) - %g (p%d - anchor) - %g p%d'\n", m,
                    i, i, m, k, i, b, i);
        text_printf(&newton, "force l%d = -200 (l%d - %g)\n", i, i, numbers[6]);
        text_printf(&kinetic, " + 1/2 * %g |p%d'|^2", m, i);
        text_printf(&potential, " + 9.8*%g p%d.y + %g/2 |p%d - anchor|^2 + 100 (l%d - %g)^2", m, i,
                    k, i, i, numbers[6]);
        text_printf(&dissipation, " + %g/2 |p%d'|^2", b, i);
    }
    Text texts[2] = {0};
    text_printf(&texts[0], "%s%s", shared.bytes, newton.bytes);
    text_printf(&texts[1], "%sT = %s\nV = %s\ndissipation %s\n", shared.bytes, kinetic.bytes,
                potential.bytes, dissipation.bytes);
    Sim *sims[] = {sim_of(texts[0].bytes), sim_of(texts[1].bytes)};
    run_to(sims[0], 1);
    run_to(sims[1], 1);
    for (size_t i = 0; i < sim_state_count(sims[0]); i++)
        assert_near(sim_phase(sims[0])[i], sim_phase(sims[1])[i], 1e-6);
    Text *all[] = {&shared, &newton, &kinetic, &potential, &dissipation, &texts[0], &texts[1]};
    for (size_t i = 0; i < COUNT(all); i++)
        text_destroy(all[i]);
}
END_TEST

START_TEST(vars_follow_the_watches_and_vectors_are_set_whole_or_by_part)
{
    System *system = system_of("var m = 2 [kg]\nparam g = (0, -9.8)\ncoord r = (0, 1) [cm]\n"
                               "mass m at r\nforce r = m g\nwatch a = r.y''");
    Sim *sim = sim_with(system, "r=(3, 4);r.y'=5;g.y=-2;m=7", (Stepping){0});
    static const struct {
        const char *name;
        double value;
    } columns[] = {{"t", 0},       {"r_x", 3},        {"r_y", 4},       {"r_x_dot", 0},
                   {"r_y_dot", 5}, {"kinetic", 87.5}, {"potential", 0}, {"energy", 87.5},
                   {"work", 0},    {"a", -2},         {"m", 7}};
    ck_assert_uint_eq(sim_column_count(sim), COUNT(columns));
    for (size_t i = 0; i < COUNT(columns); i++) {
        ck_assert_str_eq(sim_columns(sim)[i].name, columns[i].name);
        assert_near(sim_values(sim)[i], columns[i].value, 1e-12);
    }
    ck_assert_str_eq(sim_columns(sim)[2].unit.name, "cm");
    ck_assert_uint_eq(sim_find_column(sim, "r.y'", NULL), 4);
}
END_TEST

/* x = cos t */
START_TEST(conditions_read_accelerations_and_vars)
{
    Sim *sim = sim_of("coord x = 1\nx'' = -x\nstop when x'' > 0.5 or x > 2");
    ck_assert_int_eq(sim_advance(sim, 10, NULL, NULL), SIM_STOPPED);
    assert_near(sim_time(sim), 2 * M_PI / 3, 1e-8);

    static const char *const conditions[] = {"x'' > 0.5", "s > 0.75^0.5 and s' < 0 or s' < -0.5"};
    for (size_t i = 0; i < COUNT(conditions); i++) {
        sim = sim_of("coord x = 1\nx'' = -x\nvar s\nrate s = x");
        Trigger *trigger = trigger_of(sim, conditions[i], CONDITION_HOLDS);
        ck_assert_int_eq(sim_advance(sim, 10, trigger, NULL), SIM_TRIPPED);
        assert_near(sim_time(sim), i == 0 ? 2 * M_PI / 3 : M_PI / 2, 1e-8);
    }
}
END_TEST

START_TEST(masses_and_labelled_forces_are_drawn)
{
    Sim *sim = sim_of("coord r = (1, 2)\nvar m = 3\nmass m at r\nforce r = (0, -2 m) \"weight\"\n"
                      "force r = (1, 0)");
    Scene scene = {0};
    sim_draw(sim, &scene);
    ck_assert_uint_eq(scene.shapes.count, 3);
    const Shape *bob = &scene.shapes.items[1], *force = &scene.shapes.items[2];
    ck_assert(bob->kind == SHAPE_BOB && force->kind == SHAPE_FORCE);
    assert_near(scene.points.items[bob->first].y, 2, 0);
    assert_near(force->force.y, -6, 0);
    ck_assert_str_eq(force->text, "weight");
    scene_destroy(&scene);
}
END_TEST

#define BALL "param m = 1\ncoord r = (0, 0), x\n"

static const struct {
    const char *text, *place, *message;
} refusals[] = {
    {BALL "mass m", "3:6", "mass m at x"},
    {BALL "mass r at x", "3:6", "a mass must be a number"},
    {BALL "mass m at r'", "3:11", "needs a position"},
    {BALL "wall = (0, 1)\nforce wall = (1, 0)", "4:7", "'wall' has no coordinate"},
    {BALL "force m = 1", "3:7", "something that can move"},
    {BALL "force r = -m", "3:11", "r takes a vector of two, but '-m' is a number"},
    {BALL "force x = r", "3:11", "x takes a number"},
    {BALL "force x = -m x''", "3:11", "second derivative"},
    {BALL "m x'' = -x", "3:1", "x'' = F/m"},
    {BALL "y'' = -1", "3:1", "coord y = 0"},
    {BALL "x' = 1", "3:1", "set x' = "},
    {BALL "m' = 1", "3:1", "declare m with var"},
    {BALL "p = 2 x\np'' = 1", "4:1", "'p' is not one"},
    {BALL "r'' = 0\nx'' = 1\nx'' = 2", "5:1", "x has a mass already"},
    {BALL "mass m at r + (x, 0)\nx'' = 1", "4:1", "write force x = "},
    {BALL "mass m at r", "3:6", "mass m at x"},
    {BALL "mass m at r\nT = 2 m", "4:1", "a tension or a period"},
    {BALL "mass m at r\nL = cross(r, r')", "4:1", "choose another name"},
    {BALL "mass m at r\nV(x) = x^2", "4:1", "write V = ..."},
    {BALL "set r = 1", "3:9", "r takes a vector of two"},
    {BALL "coord r' = (1, 2, 3)", "3:12", "r takes a vector of two"},
    {BALL "dx/dt = 1", "3:1", "rate x = "},
    {"rate n = 1", "1:6", "var n = 0"},
    {"var n\nrate n = 1\nrate n = 2", "3:6", "a rate already"},
    {"var n\nwatch w = n'\nrate n = 1", "3:6", "move the rate above"},
    {"var n\nn'' = 1", "2:1", "declare it with coord"},
    {"var n\nmass 1 at n", "2:11", "is a variable"},
    {"var n = 1\nrate n = 1/(n - 1)", "2:10", "divides by zero"},
    {"coord x\nvar s\nrate s = x'\nmass 1 at x\nconstraint N: x = s", "5:15",
     "depends on a velocity"},
};

START_TEST(slips_are_refused_with_a_mend)
{
    char place[64];
    snprintf(place, sizeof place, "model.mech:%s: ", refusals[_i].place);
    const char *message = refusal_of(refusals[_i].text);
    assert_contains(message, refusals[_i].message);
    assert_contains(message, place);
}
END_TEST

START_TEST(the_new_words_are_still_free_as_names)
{
    Sim *sim =
        sim_of("param if = 1, sum = 2, step = 3, mod = 4, floor = 5, erf = 6, cbrt = 7\n"
               "param hypot = 8, and = 9, or = 10, for = 11, to = 12, at = 13, in = 14\n"
               "mass = 1\nvar = 2\nrate = 3\nwhen = 4\nevery = 5\ncontact = 6\nfriction(t) = 7\n"
               "coord x[N]\nL = mass x'^2\nstop when x > and or\n"
               "draw curve (s, to) for s = 0 to 1\n"
               "watch a = if (1 + 1) + sum (2 + 1) + step + mod + floor + erf + cbrt + hypot\n"
               "watch b = and or + for to + at in\n"
               "watch c = var + rate + when + every + contact + friction");
    assert_near(column(sim, "a"), 41, 0);
    assert_near(column(sim, "b"), 90 + 132 + 182, 0);
    assert_near(column(sim, "c"), 27, 0);
    ck_assert_str_eq(sim_columns(sim)[1].unit.name, "N");
}
END_TEST

void add_tests(TCase *tests)
{
    ADD_TABLE_TEST(tests, motions_match_their_closed_forms, motions);
    tcase_add_loop_test(tests, newton_and_lagrange_give_the_same_motion, 0, 12);
    tcase_add_test(tests, vars_follow_the_watches_and_vectors_are_set_whole_or_by_part);
    tcase_add_test(tests, conditions_read_accelerations_and_vars);
    tcase_add_test(tests, masses_and_labelled_forces_are_drawn);
    ADD_TABLE_TEST(tests, slips_are_refused_with_a_mend, refusals);
    tcase_add_test(tests, the_new_words_are_still_free_as_names);
}
