/* period and spectrum, against closed forms and published figures. */
#include "cli/program.h"

#define SPRING "param b = 0\ncoord x = 1\nT = x'^2/2\nV = x^2/2\ndissipation b x'^2/2\n"

static void assert_motion(Csv csv, const char *motion, double period, double tolerance)
{
    ck_assert_str_eq(csv.header, "period,amplitude,motion");
    ck_assert_uint_eq(csv.rows, 1);
    ck_assert_str_eq(csv_text(csv, 0, "motion"), motion);
    if (period > 0)
        assert_near(csv_number(csv, 0, "period") / period, 1, tolerance);
    else
        ck_assert_str_eq(csv_text(csv, 0, "period"), "");
}

/* The complete elliptic integral of modulus k, by the arithmetic-geometric mean. */
static double elliptic_k(double k)
{
    double a = 1, b = sqrt(1 - k * k);
    for (int i = 0; i < 12; i++) {
        double mean = (a + b) / 2;
        b = sqrt(a * b);
        a = mean;
    }
    return M_PI / (2 * a);
}

static const struct {
    double degrees, ratio;
    const char *options;
} swings[] = {
    {10, 1.0019071881, ""},
    {90, 1.1803405990, ""},
    {179, 3.9010651604, ""},
    {179, 3.9010651604, "--method gauss"},
    {90, 1.1803405990, "--dt 0.001"},
    {90, 1.1803405990, "--time 2.5"},
    {90, 1.1803405990, "--skip 33.3"},
};

START_TEST(a_pendulum_has_the_period_of_the_elliptic_integral)
{
    Csv csv =
        csv_of(pendula("period pendulum theta=%gdeg %s", swings[_i].degrees, swings[_i].options));
    assert_motion(csv, "swing", swings[_i].ratio * 2 * M_PI / sqrt(9.81), 1e-7);
    assert_near(csv_number(csv, 0, "amplitude"), swings[_i].degrees * M_PI / 180, 1e-7);
}
END_TEST

START_TEST(any_column_can_be_timed)
{
    double period = 4 * elliptic_k(0.5) / sqrt(9.81);
    assert_motion(csv_of(pendula("period pendulum --of theta_dot")), "swing", period, 1e-7);
    assert_motion(csv_of(pendula("period pendulum --of theta_dot --method gauss")), "swing", period,
                  1e-7);
    assert_motion(csv_of(pendula("period pendulum --of tension")), "swing", period / 2, 1e-7);
    assert_motion(csv_of(pendula("period pendulum --of work")), "none", 0, 0);
}
END_TEST

START_TEST(going_over_the_top_is_a_rotation)
{
    double rate = _i ? -6.3 : 8;
    double period = 4 * elliptic_k(2 * sqrt(9.81) / rate) / fabs(rate);
    Csv csv = csv_of(pendula("period pendulum theta=0 theta_dot=%g", rate));
    assert_motion(csv, "rotation", period, 1e-7);
    ck_assert_str_eq(csv_text(csv, 0, "amplitude"), "");
}
END_TEST

static const struct {
    const char *model, *settings, *motion;
    double period;
} motions[] = {
    {"coord x = 1\nL = x'^2/2 - abs(x)", "", "swing", 4 * M_SQRT2},
    {SPRING, "b=1.2", "swing", 2 * M_PI / 0.8},
    {SPRING, "b=0.56 x=0 x_dot=1", "swing", 2 * M_PI / 0.96},
    {SPRING, "b=0.00002", "swing", 2 * M_PI},
    {SPRING, "b=3", "none", 0},
    {SPRING, "b=1 --skip 200", "none", 0},
    {SPRING, "x=0", "none", 0},
    {"coord a = 180 deg\nL = a'^2/2 + cos(a)", "", "none", 0},
    {"coord x = 0, x' = 1\nL = x'^2/2", "", "none", 0},
    {"coord x = 1\nL = x'^2/2 + x^2/2", "", "none", 0},
    {"coord a = 0 deg, a' = 2\nL = a'^2/2", "", "rotation", M_PI},
    {"coord x = 1e-11\nL = 1e-26 x'^2/2 - 100 x^2/2", "", "swing", 2 * M_PI * 1e-14},
    {"coord r = 1e11\ncoord p = 0 deg, p' = 1e-7\nL = (r'^2 + r^2 p'^2)/2 + 1e19/r", "--of p",
     "rotation", 2 * M_PI * 1e7},
    /* Van der Pol's limit cycle at mu = 1, approached from inside and from outside. */
    {SPRING "force x = (1 - x^2) x'", "x=0.1", "swing", 6.6632868593},
    {SPRING "force x = (1 - x^2) x'", "x=4", "swing", 6.6632868593},
};

START_TEST(typed_motions_are_told_apart_and_timed)
{
    Result result = pendula_on(motions[_i].model, "period model.mech %s", motions[_i].settings);
    assert_motion(csv_of(result), motions[_i].motion, motions[_i].period, 1e-7);
}
END_TEST

/* Taylor, Classical Mechanics, chapter 12: the period doubles at 1.0663, 1.0793 and 1.0821. */
static const struct {
    double gamma, period;
    const char *motion;
} drives[] = {{1.06, 1, "swing"},      {1.066, 1, "swing"},     {1.067, 2, "swing"},
              {1.078, 2, "swing"},     {1.081, 4, "swing"},     {1.0826, 8, "swing"},
              {1.085, 0, "irregular"}, {1.105, 0, "irregular"}, {1.113, 3, "swing"},
              {1.4, 1, "rotation"}};

START_TEST(taylors_pendulum_doubles_its_period)
{
    Csv csv = csv_of(pendula("period driven-pendulum gamma=%g", drives[_i].gamma));
    assert_motion(csv, drives[_i].motion, drives[_i].period, 1e-7);
}
END_TEST

START_TEST(chaos_and_two_frequencies_are_irregular)
{
    assert_motion(csv_of(pendula("period double-pendulum --time 100")), "irregular", 0, 0);
    assert_motion(csv_of(pendula("period double-pendulum theta1=5deg theta2=0 --time 100")),
                  "irregular", 0, 0);
}
END_TEST

START_TEST(the_atwood_smile_closes)
{
    Csv csv = csv_of(pendula("period atwood M=1.6653397 --of theta --time 40"));
    assert_motion(csv, "swing", 5.772102 / sqrt(9.81), 1e-6);
}
END_TEST

START_TEST(a_normal_mode_with_a_trace_of_the_other_is_a_swing)
{
    Csv csv = csv_of(pendula("period double-pendulum theta1=1deg theta2=1.4deg --time 100"));
    assert_motion(csv, "swing", 2 * M_PI / sqrt(9.81 * (2 - M_SQRT2)), 1e-3);
}
END_TEST

START_TEST(kapitzas_pendulum_sways_upside_down_beneath_its_ripple)
{
    Csv csv = csv_of(pendula("period kapitza a=0.01 w=600 l=0.4 theta=178deg --time 5"));
    assert_motion(csv, "swing", 2 * M_PI / sqrt(pow(0.01 * 600 / 0.4, 2) / 2 - 9.81 / 0.4), 5e-3);
}
END_TEST

START_TEST(a_free_rod_rings_with_the_speed_of_sound)
{
    Csv csv =
        csv_of(pendula("period solid --preset ring young=1000 strain=0.01 --of span --time 12"));
    assert_motion(csv, "swing", 2, 0.02);
}
END_TEST

START_TEST(a_sweep_of_the_drive_gives_the_resonance_curve)
{
    Csv csv = csv_of(pendula("period driven-oscillator m=1 k=25 b=0.5 F=1 w=3:7:5"));
    ck_assert_uint_eq(csv.rows, 5);
    for (size_t row = 0; row < csv.rows; row++) {
        double w = csv_number(csv, row, "w");
        assert_near(csv_number(csv, row, "period") * w / (2 * M_PI), 1, 1e-7);
        assert_near(csv_number(csv, row, "amplitude") * hypot(25 - w * w, 0.5 * w), 1, 1e-6);
    }
}
END_TEST

START_TEST(the_spectrum_of_small_swings_has_the_two_modes)
{
    Csv csv = csv_of(pendula("spectrum double-pendulum theta1=0.002 theta2=0 --peaks --time 100"));
    ck_assert_str_eq(csv.header, "frequency,omega,amplitude");
    ck_assert_uint_eq(csv.rows, 2);
    size_t slow = csv_number(csv, 1, "omega") < csv_number(csv, 0, "omega");
    assert_near(csv_number(csv, slow, "omega"), sqrt(9.81 * (2 - M_SQRT2)), 2e-4);
    assert_near(2 * M_PI * csv_number(csv, 1 - slow, "frequency"), sqrt(9.81 * (2 + M_SQRT2)),
                2e-4);
    assert_near(csv_number(csv, slow, "amplitude"), 0.001, 2e-6);
}
END_TEST

/* a = sqrt(0.1) t + sin(t) */
START_TEST(an_angle_that_advances_in_loops_has_the_mean_time_of_a_turn)
{
    Csv csv =
        csv_of(pendula_on("coord a = 0 deg, a' = 1 + sqrt(0.1)\nL = a'^2/2\nforce a = -sin(t)",
                          "period model.mech --time 60"));
    ck_assert_str_eq(csv_text(csv, 0, "motion"), "rotation");
    assert_near(csv_number(csv, 0, "period"), 2 * M_PI / sqrt(0.1), 1e-7);
}
END_TEST

static const char *const no_periods[][2] = {
    {"coord a, a' = 1\nL = a'^2", "if it is an angle, say so"},
    {"coord x = 0 [m], x' = 1\nL = x'^2", "x made no whole cycle"},
    {"coord x\nL = x'^2 - x^2", "x is steady"}};

START_TEST(it_says_why_there_is_no_period)
{
    Result result = pendula_on(no_periods[_i][0], "period model.mech --time 20");
    assert_contains(result.err, no_periods[_i][1]);
    ck_assert_str_eq(csv_text(csv_of(result), 0, "motion"), "none");
}
END_TEST

START_TEST(rest_has_no_peak)
{
    Result result = pendula("spectrum pendulum theta=0 --peaks");
    assert_contains(result.err, "no peak");
    ck_assert_uint_eq(csv_of(result).rows, 0);
}
END_TEST

void add_tests(TCase *tests)
{
    ADD_TABLE_TEST(tests, a_pendulum_has_the_period_of_the_elliptic_integral, swings);
    tcase_add_test(tests, any_column_can_be_timed);
    tcase_add_loop_test(tests, going_over_the_top_is_a_rotation, 0, 2);
    ADD_TABLE_TEST(tests, typed_motions_are_told_apart_and_timed, motions);
    ADD_TABLE_TEST(tests, taylors_pendulum_doubles_its_period, drives);
    tcase_add_test(tests, chaos_and_two_frequencies_are_irregular);
    tcase_add_test(tests, the_atwood_smile_closes);
    tcase_add_test(tests, a_normal_mode_with_a_trace_of_the_other_is_a_swing);
    tcase_add_test(tests, kapitzas_pendulum_sways_upside_down_beneath_its_ripple);
    tcase_add_test(tests, a_free_rod_rings_with_the_speed_of_sound);
    tcase_add_test(tests, a_sweep_of_the_drive_gives_the_resonance_curve);
    tcase_add_test(tests, the_spectrum_of_small_swings_has_the_two_modes);
    tcase_add_test(tests, an_angle_that_advances_in_loops_has_the_mean_time_of_a_turn);
    ADD_TABLE_TEST(tests, it_says_why_there_is_no_period, no_periods);
    tcase_add_test(tests, rest_has_no_peak);
}
