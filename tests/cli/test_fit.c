/* pendula fit, on data from closed forms. */
#include <stdio.h>
#include <string.h>

#include "cli/program.h"
#include "support/scratch.h"

static FILE *create(const char *name)
{
    char path[4096];
    snprintf(path, sizeof path, "%s/%s", scratch_folder(), name);
    FILE *file = fopen(path, "w");
    ck_assert_ptr_nonnull(file);
    return file;
}

/* A small swing as a video tracker gives it: x and y at uneven times, with noise. Its frequency is
 * lowered by a sixteenth of the amplitude's square, which counts over 50 periods. */
static void write_swing(double length, double drag, int periods)
{
    FILE *file = create("swing.txt");
    uint64_t seed = 7;
    double amplitude = 0.05, omega = sqrt(9.81 / length - drag * drag / 4);
    fputs("bob\r\nt\tx\ty\r\n", file);
    for (int i = 0; i < 20 * periods; i++) {
        double t = (i + (i ? random_between(&seed, -0.3, 0.3) : 0)) * M_PI / (10 * omega);
        double lag = amplitude * amplitude / 16 * -expm1(-drag * t) / drag;
        double angle = amplitude * exp(-drag * t / 2) * cos(omega * (t - lag) + 1) +
                       random_between(&seed, -1e-3, 1e-3);
        fprintf(file, "%.9g\t%.9g\t%.9g\r\n", t + 4, length * sin(angle), -length * cos(angle));
    }
    fclose(file);
}

#define FIT_SWING "fit pendulum swing.txt --match 'theta = atan2(x, -y)' "

static void assert_found(Csv csv, size_t row, const char *name, double value, double most_error)
{
    ck_assert_str_eq(csv_text(csv, row, "name"), name);
    ck_assert_double_lt(csv_number(csv, row, "error"), most_error);
    assert_near(csv_number(csv, row, "value"), value, 4 * csv_number(csv, row, "error"));
}

static const double lengths[] = {0.66, 1.5, 0.05, 12};

START_TEST(fifty_periods_are_fitted_from_the_defaults)
{
    double length = lengths[_i], drag = 0.02 / sqrt(length);
    write_swing(length, drag, 50);
    Result result = pendula(FIT_SWING "--free l,b,theta,theta_dot");
    Csv csv = csv_of(result);
    ck_assert_str_eq(result.err, "");
    ck_assert_str_eq(csv.header, "name,value,error,unit");
    assert_found(csv, 0, "l", length, 1e-4 * length);
    assert_found(csv, 1, "b", drag, 0.01 * drag);
    assert_found(csv, 2, "theta", 0.05 * cos(1), 1e-4);
    ck_assert_str_eq(csv_text(csv, 3, "unit"), "rad/s");
    ck_assert_str_eq(csv_text(csv, 4, "name"), "rms");
    assert_near(csv_number(csv, 4, "value"), 1e-3 / sqrt(3), 3e-5);
}
END_TEST

START_TEST(the_start_follows_the_data_unless_it_is_set)
{
    write_swing(1.5, 0.02, 10);
    Result result = pendula(FIT_SWING "--free l --free b");
    assert_found(csv_of(result), 0, "l", 1.5, 1e-3);
    ck_assert_uint_eq(csv_of(result).rows, 3);
    assert_contains(result.err, "the start is fitted too");
    /* With nothing free, a model at rest is as far from the data as their own rms. */
    assert_near(csv_number(csv_of(pendula(FIT_SWING "theta=0")), 0, "value"), 0.0314, 1e-3);
    ck_assert_double_gt(csv_number(csv_of(pendula(FIT_SWING)), 0, "value"), 0.5);
    result = pendula(FIT_SWING "--free l,b theta=1");
    ck_assert_int_eq(result.status, 1);
    ck_assert_str_eq(result.out, "");
    assert_contains(result.err, "did not converge");
}
END_TEST

/* A ball at (x0, y0), thrown at (3, up), with a millimetre of noise. */
static void write_flight(double x0, double y0, double up)
{
    FILE *file = create("throw.csv");
    uint64_t seed = 3;
    fputs("t,x,y\n", file);
    for (int i = 0; i < 12; i++) {
        double t = i / 15.0;
        fprintf(file, "%.9g,%.9g,", t, x0 + 3 * t + random_between(&seed, -1e-3, 1e-3));
        fprintf(file, "%.9g\n", y0 + up * t - 4.9 * t * t + random_between(&seed, -1e-3, 1e-3));
    }
    fclose(file);
}

START_TEST(a_start_is_held_only_if_the_data_agree_with_it)
{
    double up = _i ? -0.3 : 0;
    write_flight(0, 0, up);
    Result result =
        pendula_on("param g = 5\ncoord y\ny'' = -g\n", "fit model.mech throw.csv --free g");
    assert_found(csv_of(result), 0, "g", 9.8, 0.02);
    ck_assert_int_eq(strstr(result.err, "the start is fitted too") != NULL, _i);
}
END_TEST

START_TEST(a_free_speed_and_angle_keep_their_say_in_the_start)
{
    write_flight(0.3, 1.2, 4);
    Csv csv = csv_of(pendula("fit projectile throw.csv --match 'r.x = x' --match 'r.y = y' "
                             "--free v,angle,g c=0"));
    assert_found(csv, 0, "v", 5, 0.01);
    assert_found(csv, 1, "angle", atan2(4, 3), 0.01);
}
END_TEST

START_TEST(names_that_cannot_be_told_apart_have_no_value)
{
    write_swing(1.5, 0.02, 10);
    Result result = pendula(FIT_SWING "--free g,l,b -o fitted.mech");
    Csv csv = csv_parse(result.out);
    ck_assert_int_eq(result.status, 1);
    assert_contains(result.err, "g and l cannot be told apart");
    assert_contains(result.err, "g/l = 6.54");
    ck_assert(isnan(csv_number(csv, 0, "value")) && isnan(csv_number(csv, 1, "error")));
    assert_found(csv, 2, "b", 0.02, 1e-3);
    ck_assert_int_ne(shell("test -e fitted.mech").status, 0);
    assert_contains(pendula(FIT_SWING "--free l,m").err, "m has no effect");
}
END_TEST

START_TEST(the_fitted_experiment_is_saved_and_drawn)
{
    write_swing(1.5, 0.02, 10);
    double length = csv_number(csv_of(pendula(FIT_SWING "--free l,b -o fitted.mech")), 0, "value");
    Csv run = csv_of(pendula("run fitted.mech --time 0 --columns l,theta"));
    ck_assert_double_eq(csv_number(run, 0, "l"), length);
    assert_near(csv_number(run, 0, "theta"), 0.05 * cos(1), 5e-4);
    assert_contains(pendula(FIT_SWING "--free l -o swing.txt").err, "--force");
    Result picture = pendula(FIT_SWING "--free l,b --plot --ascii --size 80x24");
    assert_contains(picture.out, " +/- ");
    assert_contains(picture.out, "data - model");
}
END_TEST

static const char BALL[] = "param g = 5 [m/s^2], c = 0 [1/s]\nrequire c >= 0\n"
                           "coord x = 0 [cm], y = 0 [m]\nL = 1/2 (x'^2 + y'^2) - g y\n"
                           "force x = -c x'\n";

/* x gains a little speed, which no drag gives. */
static void write_throw(double slip)
{
    FILE *file = create("throw.csv");
    uint64_t seed = 3;
    fputs("t;x;y;a\nms;cm;m;m/s2\n", file);
    for (int i = 0; i < 60; i++) {
        double t = 0.02 * i;
        fprintf(file, "%d;%.4f;%.6f;%.4f\n", 20 * i,
                200 * t + 3 * t * t + random_between(&seed, -0.2, 0.2),
                0.7 + 6 * t - 4.9 * t * t + random_between(&seed, -0.01, 0.01) + (i == 30) * slip,
                -9.8 + random_between(&seed, -0.1, 0.1));
    }
    fclose(file);
}

START_TEST(constants_accelerations_limits_and_slips)
{
    write_throw(0);
    Csv csv = csv_of(pendula_on(BALL, "fit model.mech throw.csv --match 'y + h = y' y=0 --free "
                                      "\"g,y',h=1\""));
    assert_found(csv, 0, "g", 9.8, 0.02);
    assert_found(csv, 2, "h", 0.7, 0.01);
    csv = csv_of(pendula("fit model.mech throw.csv --match \"y'' = a\" --free g"));
    assert_found(csv, 0, "g", 9.8, 0.01);

    Result result = pendula("fit model.mech throw.csv --free g,c,x,x_dot,y,y_dot");
    ck_assert_double_eq(csv_number(csv_of(result), 1, "value"), 0);
    ck_assert_str_eq(csv_text(csv_of(result), 2, "unit"), "m");
    assert_contains(result.err, "c is at the limit");
    assert_contains(result.err, "the residuals of x have a pattern");
    ck_assert_ptr_null(strstr(result.err, "the residuals of y"));
    assert_contains(result.err, "\"t\" is converted from ms");

    write_throw(0.5);
    assert_contains(pendula("fit model.mech throw.csv --match y --free g,y,y_dot").err,
                    "line 33 of throw.csv");
    csv = csv_of(pendula("fit model.mech throw.csv --match y --free g,y,y_dot --where '$0 != 33'"));
    assert_found(csv, 0, "g", 9.8, 0.02);
}
END_TEST

static const struct {
    const char *unit, *match, *note; /* NULL if the match is sound, or cannot be judged */
} pairings[] = {
    {"cm", "theta = s", "theta is in rad, but is matched with a column that is in m:"},
    {"rad/s", "theta = s", "theta is in rad, but is matched with a column that is in 1/s:"},
    {"m.s-1", "theta_dot = $2",
     "theta_dot is in rad/s, but is matched with a column that is in m/s"},
    {"deg", "energy = s", "energy is in J, but is matched with a column that is a pure number"},
    {"deg", "theta = s", NULL},
    {"rpm", "theta_dot = s", NULL},
    {"N m", "energy = s", NULL},
    {"px", "theta = s", NULL},
    {"cm", "theta = s/1.2", NULL},
    {"cm", "1.2 sin(theta) = s", NULL},
};

START_TEST(a_match_of_unlike_dimensions_is_noted)
{
    FILE *file = create("swing.csv");
    fprintf(file, "t (s),s (%s)\n", pairings[_i].unit);
    for (int i = 0; i < 50; i++)
        fprintf(file, "%g,%g\n", 0.1 * i, cos(0.3 * i));
    fclose(file);
    Result result = pendula("fit pendulum swing.csv --match '%s'", pairings[_i].match);
    ck_assert_int_eq(result.status, 0);
    if (pairings[_i].note)
        assert_contains(result.err, pairings[_i].note);
    else
        ck_assert_ptr_null(strstr(result.err, "is matched with"));
}
END_TEST

START_TEST(an_angle_may_wrap_and_a_system_have_its_own_engine)
{
    shell("pendula run pendulum l=1.2 theta=0 theta_dot=7 --every 0.05 -o whirl.csv");
    Csv csv = csv_of(pendula("fit pendulum whirl.csv --free l,theta_dot --match "
                             "'theta = atan2(sin(theta), cos(theta))'"));
    assert_near(csv_number(csv, 0, "value"), 1.2, 1e-6);
    shell("pendula run chain n=3 g=7 --time 2 --every 0.05 -o chain.csv");
    csv = csv_of(pendula("fit chain chain.csv n=3 --free g"));
    assert_near(csv_number(csv, 0, "value"), 7, 1e-6);
    assert_contains(pendula("fit chain chain.csv n=3 --free n").err, "n cannot be free");
}
END_TEST

START_TEST(one_match_neither_hides_nor_outweighs_another)
{
    write_throw(0);
    Csv alone = csv_of(pendula_on(BALL, "fit model.mech throw.csv --match y --free g,y,y_dot"));
    Result result =
        pendula("fit model.mech throw.csv --match y --free g,y,y_dot --match 'x = 1e-17 a'");
    assert_contains(result.err, "do not vary: x");
    ck_assert_double_eq(csv_number(csv_of(result), 0, "error"), csv_number(alone, 0, "error"));
    result = pendula("fit model.mech throw.csv --match y --match x --free g,y,y_dot");
    assert_contains(result.err, "x_dot = 2.03");
    result = pendula("fit model.mech throw.csv --match y --match x --free g,y,y_dot x_dot=0");
    ck_assert_int_eq(result.status, 1);
    assert_contains(result.err, "at best x is");
}
END_TEST

static const struct {
    const char *arguments, *message;
    int status;
} mistakes[] = {
    {"--free l,b,theta --time 0.2", "too few points", 1},
    {"--free ll", "did you mean", 2},
    {"--free l,l", "l is free twice", 2},
    {"--free tension", "tension cannot be free", 2},
    {"--free l=-1", "requires l > 0", 2},
    {"--free l --match 'theta + shift = x'", "shift", 2},
    {"--free l --where 'z > 0'", "no column 'z'", 1},
};

START_TEST(a_mistake_gets_a_message_and_no_number)
{
    write_swing(1.5, 0.02, 2);
    Result result = pendula(FIT_SWING "%s", mistakes[_i].arguments);
    ck_assert_int_eq(result.status, mistakes[_i].status);
    ck_assert_str_eq(result.out, "");
    assert_contains(result.err, mistakes[_i].message);
}
END_TEST

void add_tests(TCase *tests)
{
    ADD_TABLE_TEST(tests, fifty_periods_are_fitted_from_the_defaults, lengths);
    tcase_add_test(tests, the_start_follows_the_data_unless_it_is_set);
    tcase_add_loop_test(tests, a_start_is_held_only_if_the_data_agree_with_it, 0, 2);
    tcase_add_test(tests, a_free_speed_and_angle_keep_their_say_in_the_start);
    tcase_add_test(tests, names_that_cannot_be_told_apart_have_no_value);
    tcase_add_test(tests, the_fitted_experiment_is_saved_and_drawn);
    tcase_add_test(tests, constants_accelerations_limits_and_slips);
    ADD_TABLE_TEST(tests, a_match_of_unlike_dimensions_is_noted, pairings);
    tcase_add_test(tests, an_angle_may_wrap_and_a_system_have_its_own_engine);
    tcase_add_test(tests, one_match_neither_hides_nor_outweighs_another);
    ADD_TABLE_TEST(tests, a_mistake_gets_a_message_and_no_number, mistakes);
}
