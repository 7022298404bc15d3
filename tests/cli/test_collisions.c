/* The built-in systems with contacts, through the commands, against the textbook. */
#include "cli/program.h"

#include <string.h>

#define G 9.81

/* The last row's value of a column, or of an expression in them. */
static const struct {
    const char *command, *column;
    double value;
} answers[] = {
    {"events bouncing-ball --time 0.6", "impulse/sqrt(2 g 1.5)", 0.1 * 1.8},
    {"run bouncing-ball --time 5.5", "heat", 0.1 * G * 1.5},
    {"period bouncing-ball e=1 x_dot=0", "period sqrt(g/12)", 1},
    {"period bouncing-ball e=0.3 x_dot=0", "period sqrt(g/3)", 1.3},
    {"period shaking-table --preset doubled", "period", 2},
    {"run colliding-carts --time 3", "x2_dot", 2.0 / 3},
    {"run colliding-carts e=0:0.5:2 --time 3", "heat", 0.75 / 3},
    {"run pucks --time 3", "x1_dot x2_dot + y1_dot y2_dot + y1_dot^2/0.64", 3.0 / 16},
    {"events newtons-cradle --time 0.6", "theta5_dot^2/(2 g (1 - cos(swing))) + theta1_dot", 1},
    {"escape ballistic-pendulum --when 'theta_dot < 0'", "height 2 g (6/v)^2", 1},
    {"events rocking-block theta=0.2 --time 0.34", "theta_dot", -1.21507144166},
    {"run pi-blocks ratio=1e4 --time 1000 --every 1000", "count", 314},
    {"run gas --time 3", "energy", 15},
    {"escape rough-slope --when 'x > 2'", "x_dot^2/(4 g)", 0.5 - 0.15 * 1.7320508075688772},
    {"run rough-atwood --time 3", "x", 1 + 0.4 / 3 / 0.3},
    {"period stick-slip", "period - 2 (pi - atan(0.4 g/(v sqrt(k))))/sqrt(k)", 0.8 * G / 3},
    {"events skidding-disk", "x_dot", 8.0 / 3},
    {"events rough-ladder mu=0 --time 0.66", "sin(alpha)/sin(60 deg)", 2.0 / 3},
    {"period galileos-peg theta=20deg", "period", 1.73104926},
    {"events string-pendulum --time 1.3", "heat", 27 * G / 16},
    {"events loop-the-loop v=6 --time 0.7", "y", (36 / G + 1) / 3},
    {"section kicked-rotor --strobe 1 --time 1", "theta_dot - 1.2 sin(1 + pi/6)", 1},
};

START_TEST(a_system_gives_the_known_result)
{
    Result result = pendula("%s --columns 'answer = %s'", answers[_i].command, answers[_i].column);
    Csv csv = csv_of(result);
    assert_near(csv_number(csv, csv.rows - 1, "answer"), answers[_i].value, 1e-7);
    ck_assert_msg(!strstr(result.err, "warning"), "%s", result.err);
}
END_TEST

START_TEST(a_swing_that_dry_friction_ends_has_its_first_period)
{
    Result result = pendula_on("coord x = 1.05\nx'' = -x\nfriction f: slip x', kinetic 0.1",
                               "period model.mech");
    assert_near(csv_number(csv_of(result), 0, "period"), 2 * M_PI, 1e-9);
    assert_contains(result.err, "dying away");
}
END_TEST

START_TEST(a_rate_that_peaks_at_a_kink_is_timed_with_a_doubt)
{
    Result result =
        pendula_on("coord x\nx'' = if(mod(t, 2) < 1, 1, -1)", "period model.mech --of x_dot");
    assert_near(csv_number(csv_of(result), 0, "period"), 2, 1e-3);
    assert_contains(result.err, "three digits");
}
END_TEST

START_TEST(events_lists_each_with_the_state_just_after)
{
    Csv csv = csv_of(pendula("events ballistic-pendulum --time 1"));
    ck_assert(strncmp(csv.header, "t,event,kind,impulse,theta,s,", 29) == 0);
    ck_assert_str_eq(csv_text(csv, 0, "event"), "N");
    ck_assert_str_eq(csv_text(csv, 0, "kind"), "hits");
    assert_near(csv_number(csv, 0, "t"), 0.15, 1e-11);
    assert_near(csv_number(csv, 0, "s_dot"), 10.0 / 6, 1e-11);
    csv = csv_of(pendula("events kicked-rotor --skip 1.5 --time 4"));
    ck_assert_uint_eq(csv.rows, 3);
    ck_assert_str_eq(csv_text(csv, 0, "event"), "every tau");
    ck_assert_str_eq(csv_text(csv, 0, "kind"), "when");
}
END_TEST

/* For a strong kick the standard map's exponent is log(K/2) (Chirikov). */
START_TEST(the_exponent_is_right_across_events)
{
    Csv csv = csv_of(pendula("lyapunov kicked-rotor K=10 --time 20000"));
    assert_near(csv_number(csv, 0, "lyapunov"), log(5), 0.03);
    /* The locked bounce shrinks a small change by e in each cycle, turning it as it does. */
    csv = csv_of(pendula("lyapunov shaking-table --preset locked --skip 50 --time 400"));
    assert_near(csv_number(csv, 0, "lyapunov"), log(0.5), 0.02);
}
END_TEST

static const char *const derived[][3] = {
    {"use rough-slope", "m x'' - m g sin(alpha) = f", "is cyclic"},
    {"use rough-slope", "static_f = mu_s N", "energy is conserved"},
    {"use colliding-carts", "The total momentum is conserved", "is cyclic"},
    {"use kicked-rotor", "theta' = theta' + K sin(theta)/tau", "is conserved"},
    {"coord x = -1, x' = 2\nL = x'^2/2 - 3 sign(x)", "energy is conserved", "is cyclic"},
    {"coord x\nL = x'^2/2 - x^2 sign(t - 1)", "energy can change", "is conserved"},
};

START_TEST(derive_states_the_conditions_and_no_law_that_they_break)
{
    Result result = pendula_on(derived[_i][0], "derive model.mech");
    assert_contains(result.out, derived[_i][1]);
    ck_assert_msg(!strstr(result.out, derived[_i][2]), "%s", result.out);
}
END_TEST

START_TEST(what_needs_smooth_equations_refuses_contacts)
{
    Result result = pendula(_i ? "modes stick-slip" : "derive stick-slip --format python");
    ck_assert_int_eq(result.status, 1);
    assert_contains(result.err, "friction");
}
END_TEST

void add_tests(TCase *tests)
{
    ADD_TABLE_TEST(tests, a_system_gives_the_known_result, answers);
    tcase_add_test(tests, a_swing_that_dry_friction_ends_has_its_first_period);
    tcase_add_test(tests, a_rate_that_peaks_at_a_kink_is_timed_with_a_doubt);
    tcase_add_test(tests, events_lists_each_with_the_state_just_after);
    tcase_add_test(tests, the_exponent_is_right_across_events);
    ADD_TABLE_TEST(tests, derive_states_the_conditions_and_no_law_that_they_break, derived);
    tcase_add_loop_test(tests, what_needs_smooth_equations_refuses_contacts, 0, 2);
}
