/* A running copy: watching, editing, saving and placing it, and its settings. */
#include "core/models.h"

#include "core/sim/trigger.h"

static const Stepping steppings[] = {
    {0}, {.dt = 0.013}, {.method = METHOD_GAUSS}, {.method = METHOD_EULER}};

static void assert_same(const Sim *a, const Sim *b)
{
    ck_assert_mem_eq(sim_values(a), sim_values(b), sim_column_count(a) * sizeof(double));
}

START_TEST(watching_never_changes_the_motion)
{
    System *system = system_of("use double-pendulum\nset b = 0.01");
    Sim *left_alone = sim_with(system, "", steppings[_i]);
    Sim *watched = sim_with(system, "", steppings[_i]);
    uint64_t seed = 3;
    Scene scene = {0};
    Trigger *trigger = trigger_at(watched, 1, 0, 1);
    while (sim_time(watched) < 20) {
        size_t budget = (size_t)random_between(&seed, 0, 20000);
        sim_advance(watched, fmin(20, sim_time(watched) + random_between(&seed, 0, 0.05)), trigger,
                    &budget);
        sim_draw(watched, &scene);
    }
    run_to(left_alone, 20);
    assert_same(left_alone, watched);
    scene_destroy(&scene);
}
END_TEST

START_TEST(a_restored_or_cloned_copy_goes_on_to_the_bit)
{
    Error error;
    System *system = system_of("use double-pendulum");
    Sim *sim = sim_with(system, "", steppings[_i]);
    run_to(sim, 1.2345);
    Snapshot *snapshot = sim_save(sim);
    Sim *clone = sim_clone(sim);
    ck_assert(sim_retune(sim, setup_of(system, "m2=3"), &error));
    run_to(sim, 5);
    ck_assert(sim_restore(sim, snapshot, &error));
    Sim *unbroken = sim_with(system, "", steppings[_i]);
    run_to(sim, 15);
    run_to(clone, 15);
    run_to(unbroken, 15);
    assert_same(sim, unbroken);
    assert_same(clone, unbroken);
    snapshot_free(snapshot);
    sim_free(clone);
}
END_TEST

/* The linker sends the core's calls here; see files.am. */
static size_t allocations;

/* NOLINTBEGIN(bugprone-reserved-identifier) */
#define COUNTED(name, parameters, arguments)                                                       \
    void *__real_##name parameters;                                                                \
    void *__wrap_##name parameters                                                                 \
    {                                                                                              \
        allocations++;                                                                             \
        return __real_##name arguments;                                                            \
    }
COUNTED(malloc, (size_t size), (size))
COUNTED(calloc, (size_t count, size_t size), (count, size))
COUNTED(realloc, (void *old, size_t size), (old, size))
COUNTED(aligned_alloc, (size_t alignment, size_t size), (alignment, size))
/* NOLINTEND(bugprone-reserved-identifier) */

START_TEST(stepping_takes_no_memory)
{
    static const char *const models[] = {
        "use bead-on-sphere", "use atwood", "use chain",
        "coord x = 0.1\nL = x'^2/2 - abs(x) - exp(-(x/0.01)^2)/100\nstop when sin(9 x) > 2 x + 1"};
    for (size_t i = 0; i < COUNT(models); i++) {
        Sim *sim = sim_with(system_of(models[i]), "", steppings[_i]);
        Trigger *trigger = trigger_at(sim, 1, 0.05, 1);
        ck_assert_uint_gt(allocations, 0);
        size_t before = allocations;
        while (sim_advance(sim, 1, trigger, NULL) == SIM_TRIPPED) {
        }
        size_t after = allocations;
        ck_assert_uint_eq(after, before);
        ck_assert(sim_time(sim) > 0.1);
    }
}
END_TEST

START_TEST(an_edit_keeps_the_state_and_books_the_jump)
{
    Error error;
    System *system = system_of("use pendulum");
    Sim *sim = sim_with(system, "", (Stepping){0});
    run_to(sim, 0.7);
    double energy = column(sim, "energy");
    double rate = column(sim, "theta_dot");
    ck_assert(sim_retune(sim, setup_of(system, "m=2"), &error));
    ck_assert(column(sim, "theta_dot") == rate && column(sim, "energy") == 2 * energy);
    assert_near(column(sim, "work"), energy, 1e-14);
    ck_assert(sim_place(sim, (double[]){M_PI / 2, 0}, &error));
    assert_near(column(sim, "energy"), 0, 1e-14);
    run_to(sim, 5);
    assert_near(sim_ledger(sim).error, 0, 1e-10);
}
END_TEST

START_TEST(a_change_that_fails_leaves_the_sim_as_it_was)
{
    Error error;
    System *system = system_of("param m = 1\ncoord x = 1\nL = m x'^2 - x^4");
    Sim *sims[] = {sim_with(system, "", (Stepping){0}), sim_with(system, "", (Stepping){0})};
    run_to(sims[0], 0.7);
    ck_assert(!sim_retune(sims[0], setup_of(system, "m=0"), &error));
    ck_assert(!sim_restart(sims[0], setup_of(system, "m=-1"), &error));
    ck_assert(!sim_place(sims[0], (double[]){1e200, 0}, &error));
    run_to(sims[0], 3);
    run_to(sims[1], 3);
    assert_same(sims[0], sims[1]);
}
END_TEST

START_TEST(the_energy_of_a_driven_hoop_is_jacobis_integral)
{
    Sim *hoop = sim_of(
        "coord a = 1\nr = (sin(a) cos(2 t), -cos(a), sin(a) sin(2 t))\nT = |r'|^2/2\nV = r.y");
    run_to(hoop, 3);
    ck_assert(sim_ledger(hoop).jacobi && !sim_depends_on_time(hoop));
    assert_near(column(hoop, "energy"), -2 * sin(1) * sin(1) - cos(1), 1e-10);
    Sim *plain = sim_of("use pendulum\nparam F = 0\nforce theta = F cos(t)");
    run_to(plain, 3);
    ck_assert(!sim_ledger(plain).jacobi && !sim_depends_on_time(plain));
    ck_assert(sim_depends_on_time(sim_with(sim_system(plain), "F=1e-9", (Stepping){0})));
}
END_TEST

static const struct {
    const char *text;
    bool wraps;
} windings[] = {
    {"use pendulum", true},
    {"coord a\nL = a'^2 + cos(a) + a", true},
    {"coord a\nL = a'^2 - sin(a/2)^2", true},
    {"coord a = 0 deg\nL = a'^2", true},
    {"coord x\nL = x'^2", false},
    {"coord a = 0 deg\nL = a'^2 + cos(a) - a^2", false},
    {"coord a = 0 deg\nL = a'^2 + cos(a/2)", false},
    {"coord x = 0 [m]\nL = x'^2 + cos(x)", false},
};

START_TEST(only_an_angle_whose_equations_repeat_wraps)
{
    ck_assert(sim_columns(sim_of(windings[_i].text))[1].wraps == windings[_i].wraps);
}
END_TEST

START_TEST(a_winding_angle_crosses_once_a_turn)
{
    Error error;
    Sim *sim = sim_of("use pendulum\nset g = 0, theta = 0, theta' = 2");
    Trigger *trigger = trigger_of(sim, "θ = 0", CONDITION_CROSSING);
    for (int turn = 1; turn <= 5; turn++) {
        ck_assert_int_eq(sim_advance(sim, 100, trigger, NULL), SIM_TRIPPED);
        assert_near(sim_time(sim), turn * M_PI, 1e-12);
    }
    ck_assert_ptr_null(trigger_parse(sim, "enrgy > 0", CONDITION_HOLDS, &error));
    assert_contains(error.message, "did you mean 'energy'?");
}
END_TEST

static double resolved(Setup *setup, const char *name)
{
    Error error;
    ck_assert_msg(setup_resolve(setup, &error), "%s", error.message);
    return setup_named(setup, name);
}

START_TEST(a_default_follows_until_it_is_set)
{
    System *system =
        system_of("param g = 9, r = 2, I = g r^2\nhide g\ncoord x = r, x' = 2 x\nL = x'^2");
    assert_near(resolved(setup_of(system, "r=3"), "I"), 81, 0);
    assert_near(resolved(setup_of(system, "I=5;r=3"), "I"), 5, 0);
    assert_near(resolved(setup_of(system, "I=r;r=3"), "I"), 3, 0);
    Setup *setup = setup_of(system, "r=5");
    assert_near(resolved(setup, "x_dot"), 10, 0);
    ck_assert(setup_is_hidden(setup, 0) && !setup_is_hidden(setup, 1) && setup_is_hidden(setup, 2));
}
END_TEST

static const struct {
    const char *name, *typed;
    double value;
} typed[] = {
    {"a", "30", M_PI / 6}, {"a", "90/2", M_PI / 4},   {"a", "pi/2", M_PI / 2},
    {"a", "1 [rad]", 1},   {"a", "−45°", -M_PI / 4},  {"a'", "180", M_PI},
    {"l", "15", 0.15},     {"l", "2 [m]", 2},         {"l", "2*k", 6},
    {"k", "1/3", 1.0 / 3}, {"a", "45\xB0", M_PI / 4},
};

START_TEST(the_menu_reads_bare_numbers_in_its_unit_and_saves_them_exactly)
{
    static const char model[] = "param k = 3, l = 20 [cm]\ncoord a = 5 deg\nL = a'^2\n";
    Error error;
    SettingKey key;
    Setup *setup = setup_of(system_of(model), "");
    ck_assert(setup_find(setup, typed[_i].name, &key, &error));
    ck_assert_msg(setup_assign(setup, key, typed[_i].typed, BARE_IS_SHOWN, NULL, &error), "%s",
                  error.message);
    ck_assert(setup_resolve(setup, &error));
    assert_near(setup_value(setup, key), typed[_i].value, 1e-15);

    ck_assert(
        setup_assign_number(setup, (SettingKey){key.setting == 2 ? 3 : 2, 0}, 7.1 * _i, &error));
    ck_assert(setup_resolve(setup, &error));
    Text saved = {0};
    text_add(&saved, model);
    setup_write(setup, &saved);
    ck_assert_str_eq(warnings_of(text_string(&saved)), "");
    ck_assert_mem_eq(setup_values(sim_setup(sim_of(text_string(&saved)))), setup_values(setup),
                     4 * sizeof(double));
    text_destroy(&saved);
}
END_TEST

void add_tests(TCase *tests)
{
    ADD_TABLE_TEST(tests, watching_never_changes_the_motion, steppings);
    ADD_TABLE_TEST(tests, a_restored_or_cloned_copy_goes_on_to_the_bit, steppings);
    ADD_TABLE_TEST(tests, stepping_takes_no_memory, steppings);
    tcase_add_test(tests, an_edit_keeps_the_state_and_books_the_jump);
    tcase_add_test(tests, a_change_that_fails_leaves_the_sim_as_it_was);
    tcase_add_test(tests, the_energy_of_a_driven_hoop_is_jacobis_integral);
    ADD_TABLE_TEST(tests, only_an_angle_whose_equations_repeat_wraps, windings);
    tcase_add_test(tests, a_winding_angle_crosses_once_a_turn);
    tcase_add_test(tests, a_default_follows_until_it_is_set);
    ADD_TABLE_TEST(tests, the_menu_reads_bare_numbers_in_its_unit_and_saves_them_exactly, typed);
}
