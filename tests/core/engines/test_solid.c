#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/engines/rig.h"

static double crossing_time(Rig rig)
{
    return rig_setting(rig, "length") /
           sqrt(rig_setting(rig, "young") / rig_setting(rig, "density"));
}

START_TEST(has_the_promised_columns)
{
    Rig rig = rig_open("solid", "");
    Text names = {0};
    for (size_t i = 0; i < sim_column_count(rig.sim); i++)
        text_printf(&names, "%s ", sim_columns(rig.sim)[i].name);
    ck_assert_str_eq(text_string(&names),
                     "t kinetic potential energy work x y z px py pz Lx Ly Lz span floor ");
    text_destroy(&names);
    rig_close(rig);
}
END_TEST

START_TEST(the_default_drop_bounces_and_keeps_its_energy)
{
    Rig rig = rig_open("solid", "");
    assert_near(rig_run_to_crossing(rig, "floor", 1e-6, 1), sqrt(2 * 0.5 / 9.81), 1e-6);
    rig_run_to_crossing(rig, "py", 0, 1);
    ck_assert_double_gt(rig_extent(rig, "y", 1).most, 0.6);
    ck_assert_double_lt(rig_energy_error(rig, 19), 1e-3);
    assert_near(sim_ledger(rig.sim).error, 0, 1e-3);
    rig_close(rig);
}
END_TEST

static const char *const flights[] = {
    "g=0 height=9 speed=-1 spin=7 strain=0.1 joint=0.3 density2=300",
    "g=0 height=9 speed=-1 spin=7 strain=0.1 joint=0.3 density2=300 viscosity=500 rings=2 sides=5",
};

START_TEST(free_flight_keeps_both_momenta)
{
    static const char *const names[] = {"px", "py", "pz", "Lx", "Ly", "Lz"};
    Rig rig = rig_open("solid", flights[_i]);
    double first[COUNT(names)];
    for (size_t i = 0; i < COUNT(names); i++)
        first[i] = rig_value(rig, names[i]);
    ck_assert(first[1] > 1 && first[5] > 1);
    ck_assert_double_lt(rig_energy_error(rig, 0.5), 1e-3);
    for (size_t i = 0; i < COUNT(names); i++)
        assert_near(rig_value(rig, names[i]), first[i], 1e-9);
    rig_close(rig);
}
END_TEST

START_TEST(viscosity_stills_the_ringing_and_leaves_the_spin)
{
    Rig rig = rig_open("solid", "g=0 height=9 spin=3 strain=0.05 viscosity=3000 slices=6");
    rig_run_to(rig, 2);
    double kinetic = rig_value(rig, "kinetic"), work = rig_value(rig, "work");
    ck_assert_double_lt(work, -10);
    rig_run_to(rig, 3);
    assert_near(rig_value(rig, "kinetic"), kinetic, 1e-7 * kinetic);
    assert_near(rig_value(rig, "work"), work, 1e-7 * kinetic);
    rig_close(rig);
}
END_TEST

static const char *const rods[] = {"", "young=2e11 density=7800 length=3 radius=0.05",
                                   "slices=30 sides=4 rings=2", "slices=8 sides=9"};

static Rig open_rod(int rod, const char *settings)
{
    Text words = {0};
    text_printf(&words, "poisson=0 g=0 tilt=0 %s %s", rods[rod], settings);
    Rig rig = rig_open("solid", text_string(&words));
    text_destroy(&words);
    return rig;
}

START_TEST(a_free_rod_rings_as_sound_goes_there_and_back)
{
    Rig rig = open_rod(_i, "strain=0.001");
    assert_near(rig_period(rig, "span", rig_setting(rig, "length")) / crossing_time(rig), 2,
                2 * 0.02);
    rig_close(rig);
}
END_TEST

START_TEST(an_upright_rod_stays_on_the_floor_as_long)
{
    Rig rig = open_rod(_i, "height=0.0001 speed=0.1");
    double landing = rig_run_to_crossing(rig, "floor", 1e-3, 1);
    double leaving = rig_run_to_crossing(rig, "floor", 1e-3, -1);
    assert_near((leaving - landing) / crossing_time(rig), 2, 2 * 0.1);
    assert_near(rig_value(rig, "px"), 0, 1e-9);
    rig_close(rig);
}
END_TEST

START_TEST(so_do_the_preset_and_a_harder_blow)
{
    Rig rig = _i ? rig_open("solid", "bounce") : open_rod(0, "height=0.01 speed=2");
    double landing = rig_run_to_crossing(rig, "floor", 1e-6, 1);
    double leaving = rig_run_to_crossing(rig, "floor", 1e-6, -1);
    assert_near((leaving - landing) / crossing_time(rig), 2, 2 * 0.1);
    rig_close(rig);
}
END_TEST

/* The floor first feels Z v. The joint, where Z triples, sends back half of that wave, and the
 * floor doubles what returns. */
START_TEST(a_joint_reflects_by_the_impedances)
{
    Rig rig = open_rod(0, "height=0 speed=0.01 slices=80 joint=0.5 density2=9000");
    double area = 1.5 * sqrt(3) * 0.1 * 0.1, force = area * sqrt(2e6 * 1000) * 0.01;
    rig_run_to(rig, 0.8 * crossing_time(rig));
    assert_near(rig_value(rig, "floor") / force, 1, 0.03);
    rig_run_to(rig, 1.8 * crossing_time(rig));
    assert_near(rig_value(rig, "floor") / force, 2, 0.06);
    rig_close(rig);
}
END_TEST

START_TEST(a_hanging_rod_stretches_under_its_weight)
{
    Rig rig = rig_open("solid", "grip=one tilt=180deg poisson=0 viscosity=5000 slices=4 g=1");
    rig_run_to(rig, 1.5);
    double stretch = 1000 / (2 * 2e6); /* density g length^2 / (2 young) */
    assert_near(rig_value(rig, "span") - 1, stretch, 0.01 * stretch);
    rig_close(rig);
}
END_TEST

static const char *const edits[] = {
    "squeeze=0.02",        "squeeze=0.2", "squeeze=-0.3", "young=3e6", "density=400",
    "viscosity=0",         "g=3",         "grip=one",     "grip=none", "poisson=0.1",
    "joint=0.4 young2=5e6"};

START_TEST(the_vice_takes_any_edit_with_its_ledger_in_balance)
{
    Rig rig = rig_open("solid", "vice squeeze=0.04");
    rig_run_to(rig, 0.1234);
    assert_near(rig_value(rig, "span"), 0.96, 1e-12);
    double balance = rig_value(rig, "energy") - rig_value(rig, "work");
    rig_edit(rig, edits[_i]);
    assert_near(rig_value(rig, "span"), 1 - rig_setting(rig, "squeeze"), 1e-12);
    assert_near(rig_value(rig, "energy") - rig_value(rig, "work"), balance, 1e-9);
    ck_assert_double_lt(rig_energy_error(rig, 0.5), 2e-3);
    rig_close(rig);
}
END_TEST

START_TEST(grips_catch_it_in_flight)
{
    Rig rig = rig_open("solid", "spin=2");
    rig_run_to(rig, 0.2);
    rig_edit(rig, "grip=both");
    double span = rig_value(rig, "span");
    ck_assert_double_lt(rig_value(rig, "work"), -1);
    rig_run_to(rig, 1);
    ck_assert_double_eq(rig_value(rig, "span"), span);
    assert_near(sim_ledger(rig.sim).error, 0, 1e-3);
    rig_close(rig);
}
END_TEST

static void assert_same_values(const Sim *a, const Sim *b)
{
    ck_assert_mem_eq(sim_values(a), sim_values(b), sim_column_count(a) * sizeof(double));
}

static const Stepping ways[] = {
    {.threads = 2}, {.threads = 3}, {.threads = 64}, {.isa = ISA_BASELINE}, {.isa = ISA_AVX2}};

START_TEST(threads_and_instruction_sets_change_no_bit)
{
    const char *settings =
        "sides=7 rings=6 slices=70 height=0 speed=1 spin=2 viscosity=5 joint=0.5 "
        "young2=1e6";
    Rig plain = rig_open("solid", settings), other = rig_open_stepping("solid", settings, ways[_i]);
    rig_run_to(plain, 2e-5);
    rig_run_to(other, 2e-5);
    ck_assert(rig_value(plain, "floor") > 0 && rig_value(plain, "work") < 0);
    assert_same_values(plain.sim, other.sim);
    rig_close(plain);
    rig_close(other);
}
END_TEST

START_TEST(a_rod_of_any_length_has_the_same_bits_at_every_width)
{
    char settings[80];
    snprintf(settings, sizeof settings, "slices=%d height=0 speed=1 spin=2 viscosity=5", _i);
    Rig best = rig_open("solid", settings);
    rig_run_to(best, 1e-3);
    for (Isa isa = ISA_BASELINE; isa < ISA_COUNT; isa++) {
        Rig other = rig_open_stepping("solid", settings, (Stepping){.isa = isa});
        rig_run_to(other, 1e-3);
        assert_same_values(best.sim, other.sim);
        rig_close(other);
    }
    rig_close(best);
}
END_TEST

START_TEST(watching_copying_and_restoring_change_no_bit)
{
    Rig rig = rig_open("solid", "viscosity=20");
    rig_run_to(rig, 0.3);
    Sim *unwatched = sim_clone(rig.sim);
    Snapshot *snapshot = sim_save(rig.sim);
    rig_edit(rig, "young=4e6");
    rig_run_to(rig, 0.4);
    ck_assert(sim_restore(rig.sim, snapshot, &(Error){0}));
    rig_extent(rig, "y", 0.1);
    rig_run_to(rig, 0.5);
    ck_assert_int_eq(sim_advance(unwatched, 0.5, NULL, NULL), SIM_REACHED);
    assert_same_values(rig.sim, unwatched);
    snapshot_free(snapshot);
    sim_free(unwatched);
    rig_close(rig);
}
END_TEST

START_TEST(an_unstable_step_is_refused_with_one_that_works)
{
    const char *settings = _i ? "height=0.05 viscosity=20000" : "height=0.05";
    Error error = rig_refusal("solid", settings, (Stepping){.dt = 0.01});
    const char *lead = "largest stable step is ";
    assert_contains(error.message, lead);
    double dt = strtod(strstr(error.message, lead) + strlen(lead), NULL);
    rig_refusal("solid", settings, (Stepping){.dt = 1.02 * dt});
    Rig rig = rig_open_stepping("solid", settings, (Stepping){.dt = dt});
    ck_assert_double_lt(rig_energy_error(rig, 1), 0.1);
    rig_close(rig);
}
END_TEST

START_TEST(a_crushed_zone_ends_the_run)
{
    Rig rig = rig_open("solid", _i ? "speed=1e6" : "speed=40");
    ck_assert_int_eq(sim_advance(rig.sim, 1, NULL, NULL), SIM_FAILED);
    assert_contains(sim_ending(rig.sim)->message, "inside out");
    for (size_t i = 0; i < sim_column_count(rig.sim); i++)
        ck_assert(isfinite(sim_values(rig.sim)[i]));
    rig_close(rig);
}
END_TEST

static const char *const refusals[][2] = {
    {"poisson=0.5", "poisson"},
    {"slices=1e9", "2000000 tetrahedra"},
    {"rings=1000", "2000000 tetrahedra"},
    {"sides=2", "sides"},
    {"slices=2.5", "whole"},
    {"grip=3", "both"},
    {"squeeze=0.9", "squeeze"},
    {"young=1e300", "young"},
    {"viscosity=1e300", "viscosity"},
    {"radius=1e-300", "radius"},
};

START_TEST(bad_settings_are_refused_by_name)
{
    assert_contains(rig_refusal("solid", refusals[_i][0], (Stepping){0}).message, refusals[_i][1]);
}
END_TEST

START_TEST(it_has_a_method_of_its_own)
{
    assert_contains(rig_refusal("solid", "", (Stepping){.method_chosen = true}).message,
                    "leapfrog");
    assert_contains(rig_refusal("solid", "", (Stepping){.tolerance = 1e-6}).message, "leapfrog");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, has_the_promised_columns);
    tcase_add_test(tests, the_default_drop_bounces_and_keeps_its_energy);
    ADD_TABLE_TEST(tests, free_flight_keeps_both_momenta, flights);
    tcase_add_test(tests, viscosity_stills_the_ringing_and_leaves_the_spin);
    ADD_TABLE_TEST(tests, a_free_rod_rings_as_sound_goes_there_and_back, rods);
    ADD_TABLE_TEST(tests, an_upright_rod_stays_on_the_floor_as_long, rods);
    tcase_add_loop_test(tests, so_do_the_preset_and_a_harder_blow, 0, 2);
    tcase_add_test(tests, a_joint_reflects_by_the_impedances);
    tcase_add_test(tests, a_hanging_rod_stretches_under_its_weight);
    ADD_TABLE_TEST(tests, the_vice_takes_any_edit_with_its_ledger_in_balance, edits);
    tcase_add_test(tests, grips_catch_it_in_flight);
    ADD_TABLE_TEST(tests, threads_and_instruction_sets_change_no_bit, ways);
    tcase_add_loop_test(tests, a_rod_of_any_length_has_the_same_bits_at_every_width, 1, 43);
    tcase_add_test(tests, watching_copying_and_restoring_change_no_bit);
    tcase_add_loop_test(tests, an_unstable_step_is_refused_with_one_that_works, 0, 2);
    tcase_add_loop_test(tests, a_crushed_zone_ends_the_run, 0, 2);
    ADD_TABLE_TEST(tests, bad_settings_are_refused_by_name, refusals);
    tcase_add_test(tests, it_has_a_method_of_its_own);
}
