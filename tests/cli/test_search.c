/* --solve, --maximize, --minimize and --threshold. */
#include <string.h>

#include "cli/program.h"

/* Its range is v^2 sin(2 a) / g. */
static const char THROW[] = "param g = 10, v = 10, a = 1\nrequire v > 0\n"
                            "coord x = 0, x' = v cos(a)\ncoord y = 0, y' = v sin(a)\n"
                            "L = (x'^2 + y'^2)/2 - g y\nstop when y < 0\n";

static Result ask(const char *question)
{
    return pendula_on(THROW, "run model.mech %s", question);
}

/* Functions of the setting alone put the search itself to the test. */
static const struct {
    const char *question;
    size_t count;
    double first, last, within;
    const char *note;
} answers[] = {
    {"a=0:pi/2 --solve 'x = 5'", 2, M_PI / 12, 5 * M_PI / 12, 1e-10, ""},
    {"a=pi/2:0 --solve 'x = 10 cos(0.002)'", 2, M_PI / 4 - 0.001, M_PI / 4 + 0.001, 1e-7, ""},
    {"a=0:1.5 --solve 'x = 10'", 1, M_PI / 4, M_PI / 4, 1e-5, ""},
    {"a=0:1.5 --solve '(a - 1.1)^2 = 0'", 1, 1.1, 1.1, 1e-9, ""},
    {"a=0.1:1.5 --solve 'sin(30 a) = 0'", 14, M_PI / 30, 14 * M_PI / 30, 1e-11, ""},
    {"a=0:1.5 --solve 'sqrt(a - 0.7) = 0.001'", 1, 0.700001, 0.700001, 1e-11, ""},
    {"a=0:1.5 --solve 'tanh(1e5 (a - 0.7)) = 0'", 1, 0.7, 0.7, 1e-11, ""},
    {"a=0:1.5 --solve '1/(1 + 1e7 (a - 0.7)^2) = 1/11'", 2, 0.699, 0.701, 1e-10, ""},
    {"a=0:3e8 --solve 'a^2 = 4' --time 0", 1, 2, 2, 1e-9, ""},
    {"a=1e-9:1 --solve 'a/1e-7 + 1e-7/a = 2.5'", 2, 5e-8, 2e-7, 1e-16, ""},
    {"a=0:1 --solve 'a = 1'", 1, 1, 1, 1e-15, ""},
    {"a=0.1:1.5 --solve 'tan(2 a) = -1'", 1, 3 * M_PI / 8, 3 * M_PI / 8, 1e-10, "is no root"},
    {"a=0.1:1.5 --solve 'max(a, 1) = 1'", 1, 0.1, 0.1, 1e-15, "holds all the way to a=0.9"},
    {"a=0:1.5 --maximize x", 1, M_PI / 4, M_PI / 4, 1e-6, ""},
    {"a=0:1.5 --minimize 'abs(a - 0.3)'", 1, 0.3, 0.3, 1e-11, ""},
    {"a=0:1.5 --maximize 'exp(-(a - 0.3)^2/0.01) + 2/(1 + 1e5 (a - 1.2)^2)'", 1, 1.2, 1.2, 1e-7,
     ""},
    {"a=0:0.79 --maximize x", 1, M_PI / 4, M_PI / 4, 1e-6, ""},
    {"a=0:0.5 --maximize x", 1, 0.5, 0.5, 1e-15, "at an end"},
    {"a=0:1.5 --minimize 'sqrt(a - 0.7)'", 1, 0.7, 0.7, 1e-11, "has no value"},
    {"a=0:1.5 --maximize '1/(a - 0.7)'", 1, 0.7, 0.7, 1e-11, "no bound"},
    {"a=0:1.5 --maximize g", 1, 0, 0, 1e-15, "the same all the way"},
};

START_TEST(the_values_sought_are_found)
{
    Result result = ask(answers[_i].question);
    assert_contains(result.err, answers[_i].note);
    ck_assert_msg(*answers[_i].note || !*result.err, "%s", result.err);
    Csv csv = csv_of(result);
    ck_assert_uint_eq(csv.rows, answers[_i].count);
    ck_assert_double_eq_tol(csv_number(csv, 0, "a"), answers[_i].first, answers[_i].within);
    ck_assert_double_eq_tol(csv_number(csv, csv.rows - 1, "a"), answers[_i].last,
                            answers[_i].within);
}
END_TEST

static const char *const nothings[][2] = {
    {"a=0:1.5 --solve 'x = 11'", "nearest at a=0.78"},
    {"a=0:1.5 --solve 'sign(a - 1) = 0.5'", "jumps from -1.5 to 0.5"},
    {"a=0:1.5 --solve '1/(a - 1) = 0'", "is no root"},
    {"a=0:1.5 --solve '(a - 1)^2 + 1e-9 = 0'", "never holds"},
    {"a=0:1.5 --maximize 'sqrt(-1 - a)'", "never has a value"},
};

START_TEST(nothing_found_is_a_message_and_status_one)
{
    Result result = ask(nothings[_i][0]);
    assert_contains(result.err, nothings[_i][1]);
    ck_assert_int_eq(result.status, 1);
    ck_assert_uint_eq(csv_parse(result.out).rows, 0);
}
END_TEST

START_TEST(more_roots_than_can_be_followed_are_owned_up_to)
{
    Result result = ask("a=0:1.5 --solve 'sin(1000 a) = 0'");
    assert_contains(result.err, "there may be more");
    Csv csv = csv_of(result);
    for (size_t row = 0; row < csv.rows; row++)
        ck_assert_double_eq_tol(sin(1000 * csv_number(csv, row, "a")), 0, 1e-8);
}
END_TEST

START_TEST(a_sweep_may_stand_beside_a_search)
{
    Result result = ask("a=0:pi/4 v=1:40:40 --solve 'x = 5' --columns x");
    assert_contains(result.err, "at v=7: for a from 0");
    Csv csv = csv_of(result);
    ck_assert_str_eq(csv.header, "v,a,x");
    ck_assert_uint_eq(csv.rows, 40);
    ck_assert_str_eq(csv_text(csv, 6, "a"), "");
    for (size_t row = 7; row < 40; row++)
        ck_assert_double_eq_tol(csv_number(csv, row, "a"), asin(50 / pow((double)row + 1, 2)) / 2,
                                1e-10);
}
END_TEST

START_TEST(the_answer_is_the_same_for_any_threads_and_can_be_repeated)
{
    Result result =
        shell("ask='period pendulum theta=1,2,3 l=0:3 --solve period=2'; "
              "pendula $ask --threads 1 >a && pendula $ask --threads 3 | cmp - a && "
              "sed -n 2p a | cut -d, -f3- >b && "
              "pendula period pendulum theta=1 l=$(sed -n 2p a | cut -d, -f2) | sed 1d | cmp - b");
    ck_assert_msg(result.status == 0, "%s%s", result.out, result.err);
}
END_TEST

static const struct {
    const char *question, *name;
    double value, within;
} thresholds[] = {
    {"escape model.mech a=pi/2 v=0:20 --when 'y > 5'", "v", 10, 1e-8},
    {"section model.mech a=pi/2 v=0:20 --at 'y = 5'", "v", 10, 1e-8},
    {"modes bead-on-hoop theta=0 g=4 R=1 w=0:9", "w", 2, 1e-9},
};

START_TEST(a_threshold_is_where_the_answer_comes_or_goes)
{
    Csv csv = csv_of(pendula_on(THROW, "%s --threshold", thresholds[_i].question));
    ck_assert_uint_eq(csv.rows, 1);
    ck_assert_double_eq_tol(csv_number(csv, 0, thresholds[_i].name), thresholds[_i].value,
                            thresholds[_i].within);
}
END_TEST

START_TEST(rest_at_an_end_of_the_range_is_no_threshold)
{
    Result result = pendula("period pendulum theta=0:1 --threshold");
    assert_contains(result.err, "no threshold");
    ck_assert_int_eq(result.status, 1);
}
END_TEST

static const char *const doubts[][2] = {
    {"escape model.mech g=0 v=0.1:9 --when 'y > 100' --threshold", "depends on --time"},
    {"run pendulum l=1:2 --method euler --dt 0.01 --solve 'l = 1.5'", "warning: at l=1.5"},
    {"period pendulum b=0.1 l=0.5:2 --solve 'period = 2'", "dying away"},
    {"period pendulum b=0.1 l=0.5:2 m=1,2,3 --solve 'period = 2'", "3 of the 3 points had a note"},
};

START_TEST(doubts_and_warnings_survive)
{
    Result result = pendula_on(THROW, "%s", doubts[_i][0]);
    ck_assert_int_eq(result.status, 0);
    assert_contains(result.err, doubts[_i][1]);
}
END_TEST

static const char *const mistakes[][2] = {
    {"run pendulum --solve theta=0", "NAME=LOW:HIGH"},
    {"run pendulum l=1:2:9 --solve theta=0", "no count"},
    {"run pendulum l=1:2", "--solve"},
    {"run pendulum l=1:2 m=1:2 --solve theta=0", "only one setting"},
    {"run pendulum l=1:1 --solve theta=0", "no range"},
    {"run pendulum l=1:2 --solve 'theta > 0'", "an equation"},
    {"run pendulum l=1:2 --solve theta=0 --maximize theta", "only one of"},
    {"run pendulum l=1:2 --threshold", "try escape"},
    {"run pendulum l=1:2 --maximize theta --plot", "along a sweep"},
    {"period pendulum l=1:2 --maximize motion", "a word"},
    {"period chain n=1:9 --maximize period", "whole numbers"},
};

START_TEST(a_mistake_is_named)
{
    Result result = pendula("%s", mistakes[_i][0]);
    assert_contains(result.err, mistakes[_i][1]);
    ck_assert_int_eq(result.status, 2);
    ck_assert_str_eq(result.out, "");
}
END_TEST

void add_tests(TCase *tests)
{
    ADD_TABLE_TEST(tests, the_values_sought_are_found, answers);
    ADD_TABLE_TEST(tests, nothing_found_is_a_message_and_status_one, nothings);
    tcase_add_test(tests, more_roots_than_can_be_followed_are_owned_up_to);
    tcase_add_test(tests, a_sweep_may_stand_beside_a_search);
    tcase_add_test(tests, the_answer_is_the_same_for_any_threads_and_can_be_repeated);
    ADD_TABLE_TEST(tests, a_threshold_is_where_the_answer_comes_or_goes, thresholds);
    tcase_add_test(tests, rest_at_an_end_of_the_range_is_no_threshold);
    ADD_TABLE_TEST(tests, doubts_and_warnings_survive, doubts);
    ADD_TABLE_TEST(tests, a_mistake_is_named, mistakes);
}
