/* Conditions and instruments that watch the very edge at which a contact, a friction, a jump or a
 * rule acts, against closed forms and for every method. */
#include <string.h>

#include "cli/program.h"

static const char *const methods[] = {"rk4", "dop853", "gauss", "radau"};

#define SLOPE                                                                                      \
    "param a = 20 deg\ncoord x, x' = 3\nx'' = -9.81 sin(a)\n"                                      \
    "friction f: slip x', kinetic 4.905 cos(a)\n"
#define STEP "coord x = -1, x' = 1\nT = x'^2/2\nV = 5 step(x)\n"
#define WELL "coord x, x' = 1\nT = x'^2/2\nV = if(|x| < 1, 0, 10)\n"
#define BALL "param e = 1\ncoord y = 1\ny'' = -2\ncontact N: y >= 0, bounce e\n"
#define COULOMB "coord x = 1\nx'' = -x\nfriction f: slip x', kinetic 0.08\n"
#define BELT "coord x, x' = 0.5\nx'' = -x\nfriction f: slip x' - 0.5, kinetic 0.6, static 1\n"
#define LIFT "coord y\ny'' = -1 + 2 sin(t)\ncontact N: y >= 0\n"

/* The last row's value of a column. */
static const struct {
    const char *model, *command, *column;
    double value;
} answers[] = {
    /* What only reaches an edge has not passed it. */
    {SLOPE, "escape model.mech a=5deg:60deg --when 'x_dot < 0' --threshold", "a", 0.4636476090008},
    {SLOPE, "escape model.mech a=0 --when 'x_dot <= 0'", "t", 3 / 4.905},
    {STEP, "escape model.mech x_dot=0.5:5 --when 'x > 0' --threshold", "x_dot", 3.1622776601684},
    {BALL, "escape model.mech --when 'y <= 0'", "t", 1},
    {"coord x, x' = 1, y = 0.5\nx'' = 0\ny'' = -9.81\ncontact N: y >= 0, bounce 0.5, while x < 2\n"
     "stop when y < 0\n",
     "run model.mech --last", "x", 2},
    {WELL "var k\nwhen x > 1: k = k + 1\n", "run model.mech --last", "k", 0},
    {COULOMB "var k\nwhen x' > 0: k = k + 1\n", "run model.mech x=0.2 --last", "k", 0},

    /* What leaves an edge has passed it, once, and from the instant that it left. */
    {LIFT, "escape model.mech --when 'y > 0'", "t", M_PI / 6},
    {LIFT "var k\nwhen y > 0: k = k + 1\n", "run model.mech --time 20 --last", "k", 4},
    {COULOMB "var k\nwhen x' > 0: k = k + 1\n", "run model.mech --time 30 --last", "k", 3},
    {BELT "var k\nwhen x' < 0.5: k = k + 1\n", "run model.mech --time 30 --last", "k", 5},
    {BELT "var k\nwhen x' >= 0.5: k = k + 1\n", "run model.mech --time 30 --last", "k", 4},
    {COULOMB, "section model.mech --at x_dot=0", "t", 5 * M_PI},
    {BALL "var k\nwhen y > 2 or y' > 0: k = k + 1\n", "run model.mech --time 6 --last", "k", 3},
    {"coord x, x' = 1\nx'' = 0\ncontact N: x <= 9\nwhen x > 1: x = 0\n",
     "escape model.mech --when 'x > 1'", "t", 1},

    /* Plateaus, jumps and resets have their own period and amplitude. */
    {BELT, "period model.mech --of x_dot", "period", 1.6 + 2 * (M_PI - 0.6747409422235527)},
    {BALL, "period model.mech --of y_dot", "amplitude", 2},
    {BALL, "period model.mech --of y_dot", "period", 2},
    {BALL, "period model.mech e=0.98", "period", 1.98},
    {BALL, "period model.mech e=0.999", "period", 1.999},
    {WELL, "period model.mech --of x_dot", "period", 4},
    {"var v\nrate v = 2 - v\nwhen v > 1: v = 0\n", "period model.mech", "period", M_LN2},
    {"var v\nrate v = 2 - v\nwhen v > 1: v = 0\n", "period model.mech", "amplitude", 0.5},
    {"var s\nevery 1.5: s = 1 - s\n", "period model.mech", "period", 3},
    {"coord x\nx'' = 1\nwhen x > 1: x = 0, x' = 0\n", "period model.mech", "period", M_SQRT2},
};

START_TEST(an_edge_gives_the_known_result)
{
    size_t row = (size_t)_i / COUNT(methods);
    Result result = pendula_on(answers[row].model, "%s --method %s", answers[row].command,
                               methods[(size_t)_i % COUNT(methods)]);
    Csv csv = csv_of(result);
    assert_near(csv_number(csv, csv.rows - 1, answers[row].column), answers[row].value, 1e-7);
    ck_assert_msg(!strstr(result.err, "warning"), "%s", result.err);
}
END_TEST

START_TEST(a_condition_that_is_only_touched_says_so)
{
    Result result = pendula_on(BALL, "escape model.mech --when 'y < 0'");
    ck_assert(isnan(csv_number(csv_of(result), 0, "t")));
    assert_contains(result.err, "<= or >= would count");
    ck_assert_ptr_null(strstr(pendula_on(BALL, "escape model.mech --when 'y < -1'").err, "<="));
}
END_TEST

START_TEST(a_section_takes_only_the_rising_reversals_of_a_slip)
{
    ck_assert_uint_eq(csv_of(pendula_on(COULOMB, "section model.mech --at x_dot=0")).rows, 3);
}
END_TEST

/* Henon's exponent is the published one. */
static const struct {
    const char *model;
    double exponent;
} exponents[] = {{"var x = 0.3\nevery 1: x = 4 x (1 - x)\n", M_LN2},
                 {"var x, y\nevery 1: x = 1 - 1.4 x^2 + y, y = 0.3 x\n", 0.419},
                 {WELL, 0},
                 {"coord x, x' = 1\nx'' = -x - 0.2 x'\nwhen x > 0: x' = x' + 0.5\n", 0}};

START_TEST(the_exponent_of_a_map_or_of_a_start_on_a_switch_is_right)
{
    Csv csv = csv_of(pendula_on(exponents[_i].model, "lyapunov model.mech --time 2000"));
    assert_near(csv_number(csv, 0, "lyapunov"), exponents[_i].exponent, 0.02);
}
END_TEST

START_TEST(a_gap_that_jumps_lifts_no_body)
{
    static const char stairs[] = "coord x = 0.5, x' = 1, y\nx'' = 0\ny'' = -2\n"
                                 "contact N: y >= -floor(x)/8\n";
    assert_near(csv_number(csv_of(pendula_on(stairs, "run model.mech --time 1.2 --last")), 0, "y"),
                -0.125, 1e-9);
    Result result = pendula_on(stairs, "run model.mech x_dot=-1");
    ck_assert_int_eq(result.status, 1);
    assert_contains(result.err, "t = 0.5: the gap of N jumps");
}
END_TEST

START_TEST(derive_says_what_its_equations_leave_out)
{
    Result result = pendula_on(WELL, "derive model.mech --format python");
    assert_contains(result.err, "an impulse acts");
    assert_contains(result.out, "an impulse acts");
    result = pendula_on("coord x\nL = x'^2 - |x|\n", "derive model.mech --linear");
    assert_contains(result.err, "kink");
    ck_assert_str_eq(pendula("derive pendulum --linear").err, "");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, an_edge_gives_the_known_result, 0, COUNT(answers) * COUNT(methods));
    tcase_add_test(tests, a_condition_that_is_only_touched_says_so);
    tcase_add_test(tests, a_section_takes_only_the_rising_reversals_of_a_slip);
    ADD_TABLE_TEST(tests, the_exponent_of_a_map_or_of_a_start_on_a_switch_is_right, exponents);
    tcase_add_test(tests, a_gap_that_jumps_lifts_no_body);
    tcase_add_test(tests, derive_says_what_its_equations_leave_out);
}
