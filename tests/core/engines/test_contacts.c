/* What holds for contacts whatever the throw, the load or the watching, and how they fail. */
#include <stdio.h>

#include "core/engines/contact_models.h"

#define CORNER(k, sx, sy)                                                                          \
    "p" #k " = (x, y) + " #sx " b (cos(a), sin(a)) + " #sy " h (-sin(a), cos(a))\ncontact N" #k    \
    ": p" #k ".y >= 0, bounce e\nfriction f" #k ": slip p" #k ".x', kinetic mu N" #k               \
    ", static 1.2 mu N" #k "\nwatch gap" #k " = p" #k ".y\n"
#define THROWN                                                                                     \
    MODEL "param b = 1, h = 1, e = 0, mu = 0\ncoord a, x, y\nT = (x'^2 + y'^2 + (b^2 + h^2) "      \
          "a'^2/3)/2\nV = g y\n"

/* A box, a rod, and a disk in a trough. */
static const char *const bodies[] = {
    THROWN CORNER(1, 1, 1) CORNER(2, 1, (-1)) CORNER(3, (-1), 1) CORNER(4, (-1), (-1)),
    THROWN CORNER(1, 1, 0) CORNER(2, (-1), 0),
    THROWN "watch gap1 = 0.8 y + 0.6 x - b\nwatch gap2 = 0.8 y - 0.6 x - b\n"
           "contact N1: gap1 >= 0, bounce e\ncontact N2: gap2 >= 0, bounce e\n"
           "friction f1: slip 0.8 x' - 0.6 y' + b a', kinetic mu N1\n"
           "friction f2: slip 0.8 x' + 0.6 y' + b a', kinetic mu N2\n",
};

START_TEST(a_thrown_body_stays_out_gains_nothing_and_comes_to_rest)
{
    uint64_t seed = 1 + (uint64_t)_i;
    double drawn[8];
    for (size_t i = 0; i < COUNT(drawn); i++)
        drawn[i] = random_between(&seed, 0, 1);
    char settings[300];
    snprintf(settings, sizeof settings, "b=%g;h=%g;e=%g;mu=%g;a=%g;y=%g;x'=%g;a'=%g",
             0.1 + 0.4 * drawn[0], 0.1 + 0.4 * drawn[1], _i % 4 ? 0.8 * drawn[2] : 0,
             0.1 + drawn[3], 6 * drawn[4], 1 + drawn[5], 6 * drawn[6] - 3, 20 * drawn[7] - 10);
    Sim *sim =
        sim_with(system_of(bodies[(size_t)_i % COUNT(bodies)]), settings, methods[_i / 3 % 3]);
    double first = column(sim, "energy");
    double energy = first;
    for (int row = 1; row <= 600; row++) {
        run_to(sim, row * row / 6000.0);
        ck_assert_msg(column(sim, "energy") <= energy + 1e-9, "%s gains at %g", settings,
                      sim_time(sim));
        energy = column(sim, "energy");
        assert_near(energy + column(sim, "heat"), first, 1e-8 * first);
        for (size_t i = 0; i < sim_column_count(sim); i++)
            if (strncmp(sim_columns(sim)[i].name, "gap", 3) == 0)
                ck_assert_double_ge(sim_values(sim)[i], -1e-10);
    }
    ck_assert_msg(column(sim, "kinetic") < 1e-20, "%s has not come to rest", settings);
}
END_TEST

START_TEST(watching_and_rewinding_change_nothing)
{
    Error error;
    System *system = system_of(bodies[0]);
    const char *settings = "b=0.3;h=0.2;e=0.5;mu=0.4;a=1;y=1;x'=1";
    Sim *alone = sim_with(system, settings, methods[_i]);
    Sim *watched = sim_with(system, settings, methods[_i]);
    Trigger *trigger = trigger_of(watched, "N1 + N2 + N3 + N4 = 5", CONDITION_CROSSING);
    for (int i = 1; i <= 60; i++) {
        Snapshot *snapshot = sim_save(watched);
        sim_advance(watched, i * 0.025 + 0.1, NULL, NULL);
        ck_assert(sim_restore(watched, snapshot, &error));
        snapshot_free(snapshot);
        trigger_reset(trigger);
        while (sim_advance(watched, i * 0.025, trigger, NULL) == SIM_TRIPPED) {
        }
    }
    run_to(alone, 60 * 0.025);
    ck_assert_mem_eq(sim_values(alone), sim_values(watched),
                     sim_column_count(alone) * sizeof(double));
}
END_TEST

START_TEST(an_edit_can_break_a_block_loose)
{
    Error error;
    System *system = system_of(INCLINE);
    Sim *sim = sim_with(system, "", methods[0]);
    run_to(sim, 1);
    ck_assert_int_eq(sim_touch(sim, sim_find_column(sim, "f", NULL)), TOUCH_STUCK);
    ck_assert(sim_retune(sim, setup_of(system, "a=30 deg"), &error));
    run_to(sim, 3);
    assert_near(column(sim, "x"), -4.71257447332, 1e-9);
    ck_assert_int_eq(sim_touch(sim, sim_find_column(sim, "f", NULL)), TOUCH_SLIDING);
    ck_assert_int_eq(sim_touch(sim, sim_find_column(sim, "N", NULL)), TOUCH_CLOSED);
}
END_TEST

START_TEST(a_start_inside_a_contact_is_moved_out)
{
    Sim *sim = sim_with(system_of(STRING), "x=3;y=-4;x'=0", methods[0]);
    assert_near(column(sim, "x"), 0.6, 1e-12);
    assert_contains(sim_note(sim)->message, "moved out to x = 0.6, y = -0.8");
}
END_TEST

/* A stool on a ring of feet, pushed by t and twisted. Pushed alone it holds 1.2 for each foot; with
 * a twist, the load is the least that any way of sliding takes (limit analysis). */
static const struct {
    int feet;
    double twist, kinetic, load;
} stools[] = {{3, 0, 1, 3.6},        {4, 0, 1, 4.8},          {4, 0, 1.2, 4.8},
              {3, 0.5, 1, 2.986615}, {3, 0.5, 1.2, 2.986615}, {4, 2, 1, 0.8 + 0.8 * M_SQRT2}};

START_TEST(frictions_in_a_plane_share_a_load_up_to_its_limit)
{
    char text[300];
    snprintf(text, sizeof text,
             "n = %d\ncoord x, y, a\nL = (x'^2 + y'^2 + a'^2/2)/2\nforce x = t\nforce a = %g t\n"
             "friction f[i]: slip (x + cos(a + 2 pi i/n), y + sin(a + 2 pi i/n))', kinetic %g, "
             "static 1.2 for i = 1 to n\nvar loose = 0\nwhen f2 slips: loose = t",
             stools[_i].feet, stools[_i].twist, stools[_i].kinetic);
    Sim *sim = sim_of(text);
    run_to(sim, 0.9999 * stools[_i].load);
    assert_near(column(sim, "energy"), 0, 1e-20);
    run_to(sim, 1.1 * stools[_i].load);
    assert_near(column(sim, "loose"), stools[_i].load, 2e-6);
    ck_assert_double_gt(column(sim, "energy"), 1e-6);
}
END_TEST

/* It slides only while the push is over its limit, and until that speed is lost again. */
START_TEST(a_push_that_barely_passes_the_limit_in_a_plane_leaves_no_speed)
{
    Sim *sim = sim_of("coord x, y\nL = (x'^2 + y'^2)/2\nforce x = 1.0001 sin(t)\n"
                      "friction f: slip (x', y'), kinetic 1");
    run_to(sim, 3);
    assert_near(column(sim, "x_dot"), 0, 1e-15);
    assert_near(column(sim, "x"), 4.5e-8, 1e-11); /* 9/2 times the square of the excess */
}
END_TEST

START_TEST(a_random_stool_is_dragged_there_and_back)
{
    uint64_t seed = 1 + (uint64_t)_i;
    char text[1200];
    int feet = 2 + _i % 4;
    int length = snprintf(text, sizeof text,
                          "coord x, y, a\nL = (x'^2 + y'^2 + a'^2/2)/2\nF = %g sin(min(t, 2 pi))\n"
                          "force x = F\nforce a = %g F",
                          1.3 * feet, random_between(&seed, -1, 1));
    for (int i = 0; i < feet; i++) {
        double reach = random_between(&seed, 0.3, 1);
        double angle = random_between(&seed, 0, 2 * M_PI);
        double limit = random_between(&seed, 0.5, 1);
        length += snprintf(text + length, sizeof text - (size_t)length,
                           "\nfriction f%d: slip ((x, y) + %g (cos(a + %g), sin(a + %g)))', "
                           "kinetic %g, static %g",
                           i, reach, angle, angle, limit, 1.2 * limit);
    }
    Sim *sim = sim_of(text);
    run_to(sim, 30);
    ck_assert_double_gt(column(sim, "heat"), 0.1);
    assert_near(column(sim, "energy"), 0, 1e-20);
    assert_near(column(sim, "work") / column(sim, "heat"), 0, 1e-8);
}
END_TEST

static const struct {
    const char *model;
    double time;
    const char *message;
} failures[] = {
    {"coord x\nL = x'^2/2\ncontact A: x >= t - 1\ncontact B: x <= 2", 3, "A and B cannot all hold"},
    {"coord x, x' = 1\nL = x'^2/2\ncontact N: x <= 2, bounce t", 2, "the bounce of N is 2"},
    {"coord x, x' = 9\nL = x'^2/2\nfriction f: slip x', kinetic 2 - t", 2, "f has become negative"},
    {"coord y = 1.5\nL = y'^2/2 - y\nwhen y < 1: y' = -y'/2", 3, "write a contact"},
    {"coord y = 0.5\nL = y'^2/2 - y\nwhen y < 0: y = 0, y' = 0", 1, "write a contact"},
};

START_TEST(what_cannot_go_on_says_when_and_who)
{
    Sim *sim = sim_of(failures[_i].model);
    size_t budget = 100000000;
    ck_assert_int_eq(sim_advance(sim, 10, NULL, &budget), SIM_FAILED);
    assert_contains(sim_ending(sim)->message, failures[_i].message);
    assert_near(sim_time(sim), failures[_i].time, 1e-4);
}
END_TEST

static const char *const refusals[][2] = {
    {"coord x\nL = x'^2/2\ncontact A: x >= 1\ncontact B: x <= 0", "A and B cannot all hold"},
    {BALL "set e = 1.1", "0 <= e <= 1"},
    {"param k = -1\n" INCLINE "friction h: slip x', kinetic k N", "k N >= 0"},
    {"param k = 1\ncoord x\nL = x'^2\nfriction f: slip x', kinetic 2, static k", "less than"},
    {"param k = 0\ncoord x\nL = x'^2\nevery k: x = 0", "k > 0"},
};

START_TEST(an_impossible_start_is_refused)
{
    assert_contains(refusal_of(refusals[_i][0]), refusals[_i][1]);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_thrown_body_stays_out_gains_nothing_and_comes_to_rest, 0, 54);
    ADD_TABLE_TEST(tests, watching_and_rewinding_change_nothing, methods);
    tcase_add_test(tests, an_edit_can_break_a_block_loose);
    tcase_add_test(tests, a_start_inside_a_contact_is_moved_out);
    tcase_add_test(tests, a_push_that_barely_passes_the_limit_in_a_plane_leaves_no_speed);
    tcase_add_loop_test(tests, a_random_stool_is_dragged_there_and_back, 0, 8);
    ADD_TABLE_TEST(tests, frictions_in_a_plane_share_a_load_up_to_its_limit, stools);
    ADD_TABLE_TEST(tests, what_cannot_go_on_says_when_and_who, failures);
    ADD_TABLE_TEST(tests, an_impossible_start_is_refused, refusals);
}
