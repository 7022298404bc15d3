/* modes, against closed forms. */
#include "cli/program.h"

#define PLANE "coord x = 0.1\ncoord y = -0.2\nT = (x'^2 + y'^2)/2\n"
#define ON_A_ROD PLANE "V = 6 y\nconstraint rod: x^2 + y^2 = 4\n"

static const struct {
    const char *model, *arguments;
    size_t count;
    double omega_squared[5];
} cases[] = {
    {"", "pendulum", 1, {9.81}},
    {"", "pendulum theta=89deg", 1, {9.81}},
    {"", "pendulum theta=180deg l=2", 1, {-9.81 / 2}},
    {"", "pendulum theta=170deg", 1, {-9.81}},
    {"", "pendulum theta=150deg", 1, {9.81}},
    {"", "double-pendulum g=1", 2, {2 - M_SQRT2, 2 + M_SQRT2}},
    {"", "double-pendulum g=1 theta1=175deg theta2=185deg", 2, {-2 - M_SQRT2, M_SQRT2 - 2}},
    {"", "chain n=2 g=1 l=1 theta=2.5", 2, {2 - M_SQRT2, 2 + M_SQRT2}},
    /* Between two wells: by the hilltop, and on its slope. */
    {"coord x = 0.05\nL = x'^2/2 + x^2/2 - x^4/4", "model.mech", 1, {-1}},
    {"coord x = 0.3\nL = x'^2/2 + x^2/2 - x^4/4", "model.mech", 1, {2}},
    {"coord x = 0.4\nL = x'^2/2 + x^2/2 + x^4/4", "model.mech", 1, {-1}},
    {"", "pendulum g=0", 1, {0}},
    {"", "double-pendulum g=1 theta1=0.3 theta2=-0.4", 2, {2 - M_SQRT2, 2 + M_SQRT2}},
    {"", "elastic-pendulum k=29.43", 2, {9.81 * 0.75, 29.43}},
    {"",
     "chain n=5 g=1 l=1 theta=0.2",
     5,
     {0.26356032, 1.41340306, 3.59642577, 7.08581001, 12.64080084}},
    /* Two free masses on a spring, and three on a ring with two equal modes. */
    {PLANE "V = 3 (x - y - 1)^2/2", "model.mech", 2, {0, 6}},
    {"coord a = 1\ncoord b\ncoord c\nL = (a'^2 + b'^2 + c'^2 - (a-b)^2 - (b-c)^2 - (c-a)^2)/2",
     "model.mech",
     3,
     {0, 3, 3}},
    {ON_A_ROD, "model.mech x=1.2 y=-1.6", 1, {3}},
    {ON_A_ROD, "model.mech x=1.6 y=1.2", 1, {3}},
    {ON_A_ROD, "model.mech x=0.1 y=2", 1, {-3}},
    /* A wheel on a spring, with a rolling constraint, and a massless coordinate. */
    {"coord x = 1\ncoord a\nT = x'^2/2 + a'^2\nV = 3 x^2/2\nconstraint f: x' = a'",
     "model.mech",
     1,
     {1}},
    {"coord x = 1\ncoord y = 2\nT = x'^2/2\nV = y^2/2\nconstraint f: y = 2 x",
     "model.mech",
     1,
     {4}},
    /* A bead on a spinning hoop rests away from the bottom: omega^2 = w^2 - (g / w)^2. */
    {"coord a = 1\nL = a'^2/2 + 4 sin(a)^2/2 + 2 cos(a)", "model.mech", 1, {3}},
    /* Newton's method alone runs away from the far slope of this well. */
    {"coord r = 9\nL = r'^2/2 - 1/(2 r^2) + 1/r", "model.mech", 1, {1}},
    /* On a cycloid it runs into the cusp, where the mass vanishes. */
    {"coord a = 2.6\nL = (1 + cos(a)) a'^2 + 8 cos(a)", "model.mech", 1, {2}},
    {"coord x = 1\nL = x'^2/2 - x^4", "model.mech", 1, {0}},
    {"coord x\nL = x'^2/2 - x^4 + 4 x", "model.mech", 1, {12}},
    /* A magnetic field splits an isotropic oscillator, and steadies a hilltop. */
    {PLANE "L = T + 3 (x y' - y x')/2 - 2 (x^2 + y^2)", "model.mech", 2, {1, 16}},
    {PLANE "L = T + 5 (x y' - y x')/2 + 2 (x^2 + y^2)", "model.mech", 2, {1, 16}},
    {PLANE "L = T + 3 (x y' - y x')/2", "model.mech", 2, {0, 9}},
    {PLANE "V = (x^2 + 4 y^2)/2\nforce x = y + 1", "model.mech", 2, {1, 4}},
};

START_TEST(frequencies_match_their_closed_forms)
{
    Csv csv = csv_of(pendula_on(cases[_i].model, "modes %s", cases[_i].arguments));
    ck_assert_uint_eq(csv.rows, cases[_i].count);
    for (size_t row = 0; row < csv.rows; row++) {
        double wanted = cases[_i].omega_squared[row];
        assert_near(csv_number(csv, row, "mode"), (double)row + 1, 0);
        assert_near(csv_number(csv, row, "omega_squared"), wanted, 1e-8);
        if (wanted < 0)
            ck_assert_str_eq(csv_text(csv, row, "omega"), "");
        else
            assert_near(csv_number(csv, row, "omega"), sqrt(wanted), 1e-8);
    }
}
END_TEST

START_TEST(shapes_have_their_largest_coordinate_at_one)
{
    Csv csv = csv_of(pendula("modes double-pendulum theta1=0 theta2=0"));
    ck_assert_str_eq(csv.header, "mode,omega_squared,omega,theta1,theta2");
    assert_near(csv_number(csv, 0, "theta1"), M_SQRT1_2, 1e-12);
    assert_near(csv_number(csv, 1, "theta1"), -M_SQRT1_2, 1e-12);
    ck_assert_str_eq(csv_text(csv, 1, "theta2"), "1");
}
END_TEST

START_TEST(damping_lowers_the_frequency_and_gets_a_column)
{
    Csv csv = csv_of(pendula("modes pendulum g=1 b=0:2.5:26"));
    ck_assert_str_eq(csv.header, "b,mode,omega_squared,omega,theta,decay,theta_dot");
    assert_near(csv_number(csv, 0, "omega"), 1, 1e-12);
    assert_near(csv_number(csv, 12, "omega"), 0.8, 1e-12);
    assert_near(csv_number(csv, 12, "decay"), 0.6, 1e-12);
    assert_near(csv_number(csv, csv.rows - 2, "omega"), 0, 0);
    assert_near(csv_number(csv, csv.rows - 2, "decay"), 0.5, 1e-12);
    assert_near(csv_number(csv, csv.rows - 1, "decay"), 2, 1e-12);
}
END_TEST

START_TEST(a_gyroscopic_mode_is_a_circle)
{
    Csv csv =
        csv_of(pendula_on(PLANE "L = T + 3 (x y' - y x')/2 - 2 (x^2 + y^2)", "modes model.mech"));
    assert_near(csv_number(csv, 0, "y"), 0, 1e-10);
    assert_near(csv_number(csv, 0, "y_dot"), 1, 1e-10);
    assert_near(csv_number(csv, 1, "y_dot"), -4, 1e-10);
}
END_TEST

START_TEST(atoms_in_si_units_are_no_harder)
{
    Csv csv = csv_of(pendula_on("coord r = 1.2e-10\nT = 1e-26 r'^2/2\n"
                                "V = 1e-19 (1 - exp(-2e10 (r - 1e-10)))^2",
                                "modes model.mech"));
    assert_near(csv_number(csv, 0, "omega_squared") / 8e27, 1, 1e-9);
}
END_TEST

/* The zeros of a Laguerre polynomial of degree n add up to n^2, and their inverses to n. */
START_TEST(a_long_chain_has_the_zeros_of_laguerre)
{
    Csv csv = csv_of(pendula("modes chain n=60 g=1 l=1 theta=0"));
    double sum = 0, inverses = 0;
    for (size_t row = 0; row < csv.rows; row++) {
        sum += csv_number(csv, row, "omega_squared");
        inverses += 1 / csv_number(csv, row, "omega_squared");
    }
    assert_near(sum, 3600, 1e-6);
    assert_near(inverses, 60, 1e-8);
}
END_TEST

static const char *const refusals[][2] = {
    {"slope", "no equilibrium"},
    {"kepler", "no equilibrium"},
    {"driven-pendulum", "depend on the time"},
    {"solid", "not a list of coordinates"},
    {"chain n=5000", "limit of 500"},
};

START_TEST(it_says_why_there_are_none)
{
    Result result = pendula("modes %s", refusals[_i][0]);
    ck_assert_int_eq(result.status, 1);
    assert_contains(result.err, refusals[_i][1]);
}
END_TEST

void add_tests(TCase *tests)
{
    ADD_TABLE_TEST(tests, frequencies_match_their_closed_forms, cases);
    tcase_add_test(tests, shapes_have_their_largest_coordinate_at_one);
    tcase_add_test(tests, damping_lowers_the_frequency_and_gets_a_column);
    tcase_add_test(tests, a_gyroscopic_mode_is_a_circle);
    tcase_add_test(tests, atoms_in_si_units_are_no_harder);
    tcase_add_test(tests, a_long_chain_has_the_zeros_of_laguerre);
    ADD_TABLE_TEST(tests, it_says_why_there_are_none, refusals);
}
