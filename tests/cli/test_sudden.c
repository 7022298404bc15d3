/* Motion that is simple or sudden, and instruments that must say when they are unsure. */
#include "cli/program.h"

#include <string.h>

#define FREE "coord x = 0, x' = 1\nL = x'^2/2\n"
#define SPRING "param k = 1, b = 0\ncoord x = 1\nT = x'^2/2\nV = k x^2/2\ndissipation b x'^2/2\n"
#define ON_A_ROD                                                                                   \
    "coord x = 0, y = -1, x' = 7\nT = (x'^2 + y'^2)/2\nV = 9.81 y\nconstraint N: x^2 + y^2 = "     \
    "1\nwatch angle = atan2(x, -y)\n"
#define KICKED                                                                                     \
    "param t0 = 3, w = 0.01\ncoord x\nL = x'^2/2 - x^2/2\ndissipation x'^2/2\nforce x = (sign(t "  \
    "- t0) - sign(t - t0 - w))/(2 w)\n"
#define CUBE                                                                                       \
    "param b = 1.1\ncoord a = 5 deg\nc = ((1 + b) sin(a) - a cos(a), (1 + b) cos(a) + a "          \
    "sin(a))\nT = |c'|^2/2 + b^2 a'^2/3\nV = 9.81 c.y\n"

static const char *const methods[] = {"", "--method rk4", "--method gauss"};

/* A value of the last row. */
static const struct {
    const char *model, *command, *column;
    double value, within;
} answers[] = {
    {"use heavy-top", "period model.mech --preset steady --of psi", "period", 0.190572, 5e-7},
    {"use pendulum", "period model.mech g=0 theta_dot=100", "period", 2 * M_PI / 100, 1e-13},
    {FREE, "escape model.mech --when 'x sin(20 x) > 50'", "t", 50.0281846, 5e-8},
    {FREE, "escape model.mech --when 'exp(-((x-50)/0.1)^2) > 0.5'", "t", 49.9167445, 5e-8},
    {FREE "watch s = sin(9 x)", "period model.mech --of s", "period", 2 * M_PI / 9, 1e-12},
    {FREE "stop when 0.1 sin(10 x) > 0.1 - 0.001 (x - 100)", "run model.mech --time 200 --every 50",
     "t", 100.056368, 5e-7},
    {"coord x, y, x' = 100, y' = 30\nL = (x'^2 + y'^2)/2 - 9.81 y\n"
     "stop when y < 30 (sign(x - 300) - sign(x - 302)) - 1",
     "run model.mech", "t", 3, 1e-13},
    {"coord x\nL = 9.1093837e-31 x'^2/2 + 1.602176634e-10 x\nstop when x > 1e-9", "run model.mech",
     "t", 3.372129921e-15, 1e-24},
    {ON_A_ROD, "period model.mech --of angle", "period", 1.2908938, 5e-8},
    {KICKED, "run model.mech --time 5", "x", 0.4206206289, 1e-10},
    {KICKED, "run model.mech t0=500 w=0.5 --time 502 --every 100", "x", 0.4778662006, 1e-10},
    {"coord x\nL = x'^2/2\nforce x = exp(-((t - 505)/0.05)^2)/(0.05 sqrt(pi))",
     "run model.mech --time 510 --every 100", "x_dot", 1, 1e-10},
    {FREE "force x = 20 (x - 10) exp(-((x - 10)/0.003)^2)/0.003^2", "run model.mech --time 20",
     "x_dot", -1, 1e-9},
    {"coord x = -1, x' = 10\nL = x'^2/2 - 5e5 max(0.1 - sqrt(x^2 + 0.05^2), 0)^2",
     "run model.mech --time 2", "x_dot", -10, 1e-9},
    {"coord x = -1e-8, x' = 1e5\nL = 9.11e-31 x'^2/2 - 1.6e-19 exp(-(x/1e-9)^2)",
     "run model.mech --time 2e-13", "x_dot", -1e5, 1e-5},
    {"coord r = 1e-6, r' = -400\nL = 3.3e-26 r'^2 - 6.6e-21 ((3.4e-10/r)^12 - (3.4e-10/r)^6)",
     "run model.mech --time 5e-9", "r_dot", 400, 1e-7},
    {SPRING, "spectrum model.mech k=1e6 --time 20 --peaks | head -n 2", "omega", 1000, 1e-2},
};

START_TEST(the_answer_is_right)
{
    const char *command = answers[_i / COUNT(methods)].command;
    int length = (int)strcspn(command, "|");
    Result result = pendula_on(answers[_i / COUNT(methods)].model, "%.*s %s %s", length, command,
                               methods[_i % COUNT(methods)], command + length);
    Csv csv = csv_of(result);
    assert_near(csv_number(csv, csv.rows - 1, answers[_i / COUNT(methods)].column),
                answers[_i / COUNT(methods)].value, answers[_i / COUNT(methods)].within);
    ck_assert_msg(!strstr(result.err, "warning"), "%s", result.err);
}
END_TEST

static const struct {
    const char *model, *options;
    size_t rows;
} sections[] = {
    {"use heavy-top", "--preset steady --at psi=0", 1049},
    {FREE, "--at 'sin(x)=0'", 31},
    {"use pendulum", "--at 'sin(10 theta)=0' --time 50", 163},
    {ON_A_ROD, "x_dot=-7 --at angle=0 --time 4", 0},
    {ON_A_ROD, "--at angle=pi --time 4", 3},
};

START_TEST(a_section_has_every_crossing)
{
    Result result = pendula_on(sections[_i / COUNT(methods)].model, "section model.mech %s %s",
                               sections[_i / COUNT(methods)].options, methods[_i % COUNT(methods)]);
    ck_assert_uint_eq(csv_of(result).rows, sections[_i / COUNT(methods)].rows);
}
END_TEST

START_TEST(modes_are_about_the_equilibrium_next_to_the_start)
{
    Result result =
        pendula_on("coord x = 2.2\nL = x'^2/2 - 0.05 x^2 + cos(5 x)", "modes model.mech");
    assert_near(csv_number(csv_of(result), 0, "omega"), 5.007, 5e-4);
    assert_contains(result.err, "x = 2.503");
    result = pendula_on(CUBE, "modes model.mech");
    assert_near(csv_number(csv_of(result), 0, "omega_squared"), -0.981 / (5 * 1.21 / 3), 1e-10);
}
END_TEST

START_TEST(an_overdamped_mode_has_both_decays)
{
    Csv csv = csv_of(pendula_on(SPRING, "modes model.mech b=5"));
    ck_assert_uint_eq(csv.rows, 2);
    assert_near(csv_number(csv, 0, "decay"), (5 - sqrt(21)) / 2, 1e-12);
    assert_near(csv_number(csv, 1, "decay"), (5 + sqrt(21)) / 2, 1e-12);
}
END_TEST

static const char *const doubts[][3] = {
    {SPRING, "spectrum model.mech --time 4 --peaks", "under a period"},
    {SPRING, "spectrum model.mech k=1e4 --time 20 --every 0.05 --peaks", "may be aliases"},
    {"use pendulum", "period model.mech theta=3.14159 --method rk4", "within the method's error"},
    {"use kepler", "lyapunov model.mech --time 10", "has not settled"},
    {"use kepler", "lyapunov model.mech --time 500", "is regular"},
    {"use kepler", "lyapunov model.mech --time 5000", "is regular"},
    {CUBE, "modes model.mech b=1.1:1.2:3", "3 of the 3 points had a note; the first is at b=1.1"},
    {SPRING, "run model.mech --method euler", "Euler's method does not keep"},
    {SPRING, "period model.mech --dt 1 --time 50", "warning: t = "},
    {SPRING, "escape model.mech k=1:2:9 --dt 1 --when 'x > 2'", "9 of the 9 points did not keep"},
};

START_TEST(a_doubtful_answer_says_so)
{
    Result result = pendula_on(doubts[_i][0], "%s", doubts[_i][1]);
    ck_assert_int_eq(result.status, 0);
    assert_contains(result.err, doubts[_i][2]);
}
END_TEST

START_TEST(a_sure_answer_has_no_note)
{
    static const char *const commands[] = {"lyapunov double-pendulum", "period pendulum theta=3.14",
                                           "spectrum pendulum --peaks"};
    ck_assert_str_eq(pendula("%s", commands[_i]).err, "");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, the_answer_is_right, 0, COUNT(answers) * COUNT(methods));
    tcase_add_loop_test(tests, a_section_has_every_crossing, 0, COUNT(sections) * COUNT(methods));
    tcase_add_test(tests, modes_are_about_the_equilibrium_next_to_the_start);
    tcase_add_test(tests, an_overdamped_mode_has_both_decays);
    ADD_TABLE_TEST(tests, a_doubtful_answer_says_so, doubts);
    tcase_add_loop_test(tests, a_sure_answer_has_no_note, 0, 3);
}
