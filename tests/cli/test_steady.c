/* modes --steady and potential: what holds the cyclic momenta. */
#include <string.h>

#include "cli/program.h"

#define CONE "param g = 9.81, a = 30 deg\ncoord r = 2\ncoord phi = 0, phi' = sqrt(g/(r tan(a)))\n"

/* One bead, three ways. It circles at radius 2. */
static const char *const cones[] = {
    CONE "L = (r'^2/sin(a)^2 + r^2 phi'^2)/2 - g r/tan(a)",
    CONE "P = (r cos(phi), r sin(phi), r/tan(a))\nL = |P'|^2/2 - g P.z",
    CONE "coord z = r/tan(a)\nL = (r'^2 + z'^2 + r^2 phi'^2)/2 - g z\nconstraint N: z = r/tan(a)",
};

START_TEST(a_circling_bead_has_its_mode_and_its_potential_however_it_is_written)
{
    Result result = pendula_on(cones[_i], "modes model.mech --steady");
    ck_assert_str_eq(result.err, "");
    Csv csv = csv_of(result);
    ck_assert_uint_eq(csv.rows, 1);
    ck_assert_ptr_null(strstr(csv.header, "phi"));
    ck_assert_double_eq_tol(csv_number(csv, 0, "omega_squared"), 3 * 9.81 * sin(M_PI / 3) / 4,
                            1e-10);

    csv = csv_of(pendula("potential model.mech --range 0.5:8:5:log"));
    ck_assert_str_eq(csv.header, "r,potential");
    for (size_t row = 0; row < 5; row++) {
        double r = ldexp(0.5, (int)row);
        ck_assert_double_eq(csv_number(csv, row, "r"), r);
        ck_assert_double_eq_tol(csv_number(csv, row, "potential"), 9.81 * sqrt(3) * (4 / r / r + r),
                                1e-10);
    }
}
END_TEST

/* Kepler's ellipse closes, so its epicycle has the frequency of the circle with its momentum. */
START_TEST(a_start_off_the_steady_motion_finds_it_and_says_so)
{
    Result result = pendula("modes kepler --steady GM=1 a=1 e=0.6");
    assert_contains(result.err, "the steady motion is at r = 0.64 m, phi_dot = ");
    ck_assert_double_eq_tol(csv_number(csv_of(result), 0, "omega"), pow(0.64, -1.5), 1e-10);
}
END_TEST

static const char *const nudged[][2] = {
    {"heavy-top --preset steady", "theta_dot=1e-4"},
    /* Relativity makes the momentum more than linear in the rate. */
    {"model.mech", "r_dot=1e-6"},
};

START_TEST(the_mode_is_the_nodding_of_a_real_run)
{
    Csv mode = csv_of(pendula_on("param v = 0.9\ncoord r = 1\ncoord phi = 0, phi' = v\n"
                                 "L = -sqrt(1 - r'^2 - r^2 phi'^2) - r v^2/sqrt(1 - v^2)",
                                 "modes %s --steady", nudged[_i][0]));
    Csv swing = csv_of(pendula("period %s %s", nudged[_i][0], nudged[_i][1]));
    ck_assert_double_eq_tol(csv_number(mode, 0, "omega") * csv_number(swing, 0, "period"), 2 * M_PI,
                            1e-6);
}
END_TEST

START_TEST(an_upright_top_has_its_slow_and_fast_precession)
{
    Csv csv = csv_of(pendula_on("param A = 0.015, C = 0.01, w = 0.981, spin = 30\ncoord a, b\n"
                                "coord psi = 0, psi' = spin\n"
                                "T = A (a'^2 cos(b)^2 + b'^2)/2 + C (psi' + a' sin(b))^2/2\n"
                                "V = w cos(a) cos(b)",
                                "modes model.mech --steady spin=30,20,10"));
    double root = sqrt(0.3 * 0.3 - 4 * 0.015 * 0.981);
    ck_assert_double_eq_tol(csv_number(csv, 0, "omega"), (0.3 - root) / 0.03, 1e-10);
    ck_assert_double_eq_tol(csv_number(csv, 1, "omega"), (0.3 + root) / 0.03, 1e-10);
    ck_assert_str_eq(csv_text(csv, 2, "omega"), "");
    ck_assert_str_eq(csv_text(csv, 4, "omega"), "");
}
END_TEST

/* Its momenta about the axle and the vertical are nearly one, and hard to tell apart. */
START_TEST(a_top_let_go_near_the_pole_has_a_steady_motion_at_every_spin)
{
    Csv csv = csv_of(pendula("modes heavy-top --steady theta=0.003 spin=10:25:60"));
    for (size_t row = 0; row < csv.rows; row++)
        ck_assert_double_gt(csv_number(csv, row, "omega"), 0);
}
END_TEST

START_TEST(the_mass_is_reduced_by_what_recoils)
{
    Csv csv = csv_of(pendula_on("coord x = 0, x' = 5\ncoord s\n"
                                "L = 3 x'^2/2 + (x' + s')^2/2 - 6 s^2/2\ndissipation 0.3 s'^2/2",
                                "modes model.mech --steady"));
    ck_assert_double_eq_tol(csv_number(csv, 0, "decay"), 0.2, 1e-12);
    ck_assert_double_eq_tol(csv_number(csv, 0, "omega_squared"), 8 - 0.04, 1e-12);
}
END_TEST

START_TEST(a_momentum_that_friction_drains_is_not_held)
{
    Result result = pendula_on(CONE "L = (r'^2 + r^2 phi'^2)/2 - g (r - 1)^2\ndissipation phi'^2",
                               "modes model.mech --steady");
    assert_contains(result.err, "no coordinate is cyclic");
}
END_TEST

START_TEST(the_turning_points_are_where_the_potential_is_the_energy)
{
    Csv csv =
        csv_of(pendula("potential kepler a=2 e=0.1,0.5 --range a/9:3a --solve potential=energy"));
    ck_assert_str_eq(csv.header, "e,r,potential");
    const double apsides[] = {1.8, 2.2, 1, 3};
    for (size_t row = 0; row < COUNT(apsides); row++)
        ck_assert_double_eq_tol(csv_number(csv, row, "r"), apsides[row], 1e-8);
}
END_TEST

static const struct {
    const char *model, *range;
    double potential; /* at the range's end */
} newtons[] = {
    {"coord x = 1\nmass 2 at x\nforce x = -3 x - x'", "0:3:2", 12},
    {"coord r = (1, 0)\nr'' = -r/|r|^3", "1:0.01:2", -99},
    {"coord x\nx'' = if(x > 0.7, -2, 1)", "0:1:2", -0.1},
    {"coord r = (0.6, -0.8)\nr'' = (0, -10)\nconstraint S: |r| = 1", "0:0.8:2", 2},
    {"coord r = 1, a, a' = 1\nL = (r'^2 + r^2 a'^2)/2\nforce r = -1/r^2", "1:2:2", 0.625}};

START_TEST(forces_have_the_potential_of_their_work)
{
    Csv csv =
        csv_of(pendula_on(newtons[_i].model, "potential model.mech --range %s", newtons[_i].range));
    ck_assert_double_eq_tol(csv_number(csv, 1, "potential"), newtons[_i].potential, 1e-9);
}
END_TEST

START_TEST(without_a_range_it_shows_the_well)
{
    Csv csv = csv_of(pendula("potential kepler a=1e11 GM=1e20 e=0.5"));
    ck_assert_double_gt(csv_number(csv, 0, "r"), 0);
    ck_assert_double_lt(csv_number(csv, 0, "r"), 0.5e11);
    ck_assert_double_gt(csv_number(csv, csv.rows - 1, "r"), 1.5e11);
    ck_assert_double_lt(csv_number(csv, csv.rows - 1, "r"), 3e11);
    ck_assert_double_eq(csv_number(csv_of(pendula("potential pendulum")), 0, "theta"), -M_PI);
}
END_TEST

static const struct {
    const char *line;
    int status;
    const char *words;
} remarks[] = {
    {"potential driven-pendulum", 0, "at t = 0"},
    {"potential kepler --range 0:1:3", 0, "no value at 1 of"},
    {"potential kepler --of r_dot", 2, "along a coordinate"},
    {"potential kepler --range 1:2:0.1", 2, "FROM:TO:COUNT"},
    {"potential kepler --range 1:rmax:9", 2, "rmax"},
    {"potential kepler --range 0:1:9:log", 2, "one sign"},
    {"potential kepler --range 1:2 e=0:1 --minimize potential", 2, "only one"},
    {"potential chain", 1, "no symbolic equations"},
    {"modes chain --steady", 1, "no symbolic equations"},
    {"modes model.mech --steady", 1, "every coordinate is cyclic"},
};

START_TEST(what_cannot_be_given_is_said)
{
    Result result = pendula_on("coord x\nL = x'^2", "%s", remarks[_i].line);
    assert_contains(result.err, remarks[_i].words);
    ck_assert_int_eq(result.status, remarks[_i].status);
}
END_TEST

static const struct {
    const char *model;
    bool has_kink;
} kinks[] = {{"coord x = 1\nL = x'^2/2 - abs(x)", true},
             {"coord x\nx'' = -if(x > 0, 1, 4) x", true},
             {"coord x = 3, y\nx'' = y - 2 x + 1\ny'' = x - y - max(y - 1, 0)", true},
             {"coord x = 3\nx'' = 1 - x - 9 max(x - 2, 0)", false},
             {"coord r = (0.6, -0.8)\nr'' = (0, -9) - |r'| r' - (max(r.x - 0.9, 0), 0)\n"
              "constraint S: |r| = 1",
              false}};

START_TEST(modes_at_a_kink_are_doubted)
{
    Result result = pendula_on(kinks[_i].model, "modes model.mech");
    ck_assert_msg(result.status == 0 && (strstr(result.err, "kink") != NULL) == kinks[_i].has_kink,
                  "%s", result.err);
}
END_TEST

START_TEST(a_users_system_keeps_the_name_of_a_later_command)
{
    assert_contains(pendula("potential").err, "potential needs a system");
    assert_contains(shell("echo '(' >potential && pendula potential").err, "potential:1:");
    assert_contains(shell("mv potential potential.mech && PENDULA_PATH=. pendula potential").err,
                    "potential.mech:1:");
    ck_assert_int_eq(shell("PENDULA_PATH=. pendula potential pendulum").status, 0);
}
END_TEST

void add_tests(TCase *tests)
{
    ADD_TABLE_TEST(tests, a_circling_bead_has_its_mode_and_its_potential_however_it_is_written,
                   cones);
    tcase_add_test(tests, a_start_off_the_steady_motion_finds_it_and_says_so);
    ADD_TABLE_TEST(tests, the_mode_is_the_nodding_of_a_real_run, nudged);
    tcase_add_test(tests, an_upright_top_has_its_slow_and_fast_precession);
    tcase_add_test(tests, a_top_let_go_near_the_pole_has_a_steady_motion_at_every_spin);
    tcase_add_test(tests, the_mass_is_reduced_by_what_recoils);
    tcase_add_test(tests, a_momentum_that_friction_drains_is_not_held);
    tcase_add_test(tests, the_turning_points_are_where_the_potential_is_the_energy);
    ADD_TABLE_TEST(tests, forces_have_the_potential_of_their_work, newtons);
    tcase_add_test(tests, without_a_range_it_shows_the_well);
    ADD_TABLE_TEST(tests, what_cannot_be_given_is_said, remarks);
    ADD_TABLE_TEST(tests, modes_at_a_kink_are_doubted, kinks);
    tcase_add_test(tests, a_users_system_keeps_the_name_of_a_later_command);
}
