/* section, lyapunov and escape. */
#include "cli/program.h"

#define OSCILLATOR "param b = 0\ncoord x = 1\nL = x'^2/2 - x^2/2\ndissipation b x'^2/2\n"

START_TEST(a_section_has_the_rising_crossings_after_the_skip)
{
    Csv csv = csv_of(pendula_on(OSCILLATOR, "section model.mech --at x=0.5 --skip 6 --time 25"));
    ck_assert_uint_eq(csv.rows, 3);
    for (size_t row = 0; row < csv.rows; row++) {
        assert_near(csv_number(csv, row, "t"), 2 * M_PI * (double)(row + 2) - M_PI / 3, 1e-8);
        assert_near(csv_number(csv, row, "x"), 0.5, 1e-12);
    }
}
END_TEST

START_TEST(a_start_on_the_section_gives_no_double_row)
{
    Csv csv = csv_of(pendula_on(OSCILLATOR, "section model.mech x=0 x_dot=1 --at x=0 --time 13"));
    ck_assert_uint_eq(csv.rows, 2);
    assert_near(csv_number(csv, 0, "t"), 2 * M_PI, 1e-8);
}
END_TEST

START_TEST(a_section_that_is_never_crossed_is_empty_with_a_note)
{
    Result result =
        pendula("section pendulum --time 20 %s", _i ? "--at theta=2" : "theta=0 --at theta=0");
    assert_contains(result.err, "never rose through");
    ck_assert_uint_eq(csv_of(result).rows, 0);
}
END_TEST

START_TEST(an_angle_that_winds_crosses_once_a_turn)
{
    Csv csv = csv_of(pendula("section pendulum theta=0.5 theta_dot=9 --at theta=0 --time 10"));
    ck_assert_uint_ge(csv.rows, 10);
    for (size_t row = 0; row < csv.rows; row++)
        assert_near(csv_number(csv, row, "theta"), 2 * M_PI * (double)(row + 1), 1e-10);
}
END_TEST

START_TEST(a_strobe_shows_taylors_cycle_of_four)
{
    Csv csv =
        csv_of(pendula("section driven-pendulum gamma=1.081 --strobe 1 --skip 199.5 --time 208"));
    ck_assert_uint_eq(csv.rows, 9);
    ck_assert_str_eq(csv_text(csv, 0, "t"), "200");
    assert_near(csv_number(csv, 4, "phi"), csv_number(csv, 0, "phi"), 1e-7);
    ck_assert(fabs(csv_number(csv, 2, "phi") - csv_number(csv, 0, "phi")) > 1e-3);
}
END_TEST

START_TEST(a_strobe_may_follow_a_swept_setting)
{
    Csv csv =
        csv_of(pendula("section driven-oscillator w=2:4:2 --strobe '2 pi/w' --time '4 pi/w'"));
    ck_assert_uint_eq(csv.rows, 6);
    assert_near(csv_number(csv, 2, "t"), 2 * M_PI, 1e-14);
    assert_near(csv_number(csv, 4, "t"), M_PI / 2, 1e-14);
}
END_TEST

static const struct {
    const char *model, *arguments;
    double exponent, tolerance;
} exponents[] = {
    {OSCILLATOR, "model.mech b=0.2 --time 10000", -0.1, 2e-4},
    {OSCILLATOR, "model.mech b=0.2 x=0 --time 1000", -0.1, 2e-3},
    {OSCILLATOR, "model.mech b=2.5 --time 1000", -0.5, 5e-3},
    {OSCILLATOR, "model.mech --time 300", 0, 3e-3},
    {"coord x\nL = x'^2/2 + 2 x^2", "model.mech --time 500", 2, 1e-2},
    {"", "pendulum g=4 theta=179.999deg --time 4", 2, 0.15},
    {"", "pendulum g=4 theta=180deg --time 10", 2, 0.1},
    {"coord x = 0, x' = 100\nL = 1e-26 x'^2/2 - 50 x^2\ndissipation 1e-13 x'^2",
     "model.mech --time 1e-10", -1e13, 2e11},
    {"coord x = 1e11\nL = x'^2/2 - 1e-14 x^2/2\ndissipation 1e-8 x'^2", "model.mech --time 1e10",
     -1e-8, 2e-10},
    {"coord x = 0.6\ncoord y = -0.8\nL = (x'^2 + y'^2)/2 - y\nconstraint rod: x^2 + y^2 = 1\n"
     "dissipation 0.2 (x'^2 + y'^2)",
     "model.mech --time 500", -0.2, 5e-3},
    {"", "driven-pendulum gamma=0.01 phi=0 --skip 10 --time 110", -3 * M_PI / 4, 2e-2},
    {"", "double-pendulum theta1=120deg theta2=120deg --time 3000 --tol 1e-9", 1.42, 0.15},
};

START_TEST(exponents_match_their_known_values)
{
    Csv csv = csv_of(pendula_on(exponents[_i].model, "lyapunov %s", exponents[_i].arguments));
    ck_assert_str_eq(csv.header, "lyapunov");
    assert_near(csv_number(csv, 0, "lyapunov"), exponents[_i].exponent, exponents[_i].tolerance);
}
END_TEST

START_TEST(an_escape_is_located_in_time)
{
    Csv csv = csv_of(pendula_on(OSCILLATOR, "escape model.mech --when 'x < -0.5'"));
    ck_assert_str_eq(csv.header, "t");
    assert_near(csv_number(csv, 0, "t"), 2 * M_PI / 3, 1e-9);
    ck_assert_str_eq(csv_text(csv_of(pendula("escape model.mech --when 'x > 0'")), 0, "t"), "0");
    ck_assert_str_eq(csv_text(csv_of(pendula("escape model.mech --when 'x > 2'")), 0, "t"), "");
}
END_TEST

START_TEST(a_double_pendulum_never_flips_without_the_energy)
{
    Csv csv = csv_of(pendula("escape double-pendulum theta1=-3:3:21 theta2=-3:3:21 --time 10 "
                             "--when 'max(abs(theta1), abs(theta2)) > pi'"));
    ck_assert_uint_eq(csv.rows, 441);
    size_t flips = 0;
    for (size_t row = 0; row < csv.rows; row++) {
        bool flipped = isfinite(csv_number(csv, row, "t"));
        double depth =
            2 * cos(csv_number(csv, row, "theta1")) + cos(csv_number(csv, row, "theta2"));
        ck_assert(!flipped || depth < 1);
        flips += flipped;
    }
    ck_assert_uint_gt(flips, 100);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_section_has_the_rising_crossings_after_the_skip);
    tcase_add_test(tests, a_start_on_the_section_gives_no_double_row);
    tcase_add_loop_test(tests, a_section_that_is_never_crossed_is_empty_with_a_note, 0, 2);
    tcase_add_test(tests, an_angle_that_winds_crosses_once_a_turn);
    tcase_add_test(tests, a_strobe_shows_taylors_cycle_of_four);
    tcase_add_test(tests, a_strobe_may_follow_a_swept_setting);
    ADD_TABLE_TEST(tests, exponents_match_their_known_values, exponents);
    tcase_add_test(tests, an_escape_is_located_in_time);
    tcase_add_test(tests, a_double_pendulum_never_flips_without_the_energy);
}
