/* --columns, --last, expressions in plots, and sweeps over lists and factors. */
#include <string.h>

#include "cli/program.h"

static const char THROW[] = "param m = 2, g = 10, v = 5\n"
                            "coord x = 0, x' = 3\ncoord y = 0, y' = v\n"
                            "T = m (x'^2 + y'^2)/2\nV = m g y\nstop when y < 0\n";

START_TEST(columns_are_chosen_named_and_computed)
{
    Csv csv = csv_of(pendula_on(THROW, "run model.mech --every 0.25 --columns "
                                       "\"y', t, h = y/v^2, 2 h, p_x, y_dot_start, g\""));
    ck_assert_str_eq(csv.header, "y_dot,t,h,2 h,p_x,y_dot_start,g");
    ck_assert_double_eq_tol(csv_number(csv, 2, "y_dot"), 0, 1e-12);
    ck_assert_double_eq_tol(csv_number(csv, 2, "h"), 0.05, 1e-12);
    ck_assert_double_eq_tol(csv_number(csv, 2, "2 h"), 0.1, 1e-12);
    ck_assert_double_eq(csv_number(csv, 2, "p_x"), 6);
    ck_assert_double_eq(csv_number(csv, 2, "y_dot_start"), 5);
    ck_assert_double_eq(csv_number(csv, 2, "g"), 10);
}
END_TEST

START_TEST(a_heading_stays_one_cell_and_no_formula)
{
    Result result = pendula("run pendulum --time 0 --columns 'atan2(1, 1), -t'");
    assert_contains(result.out, "\"atan2(1, 1)\",(-t)\n0.78539816");
}
END_TEST

START_TEST(the_last_row_is_at_the_stop_or_the_end)
{
    Result result = pendula_on(THROW, "run model.mech v=5,10,100 --last --columns t,x");
    assert_contains(result.err, "v=100: the motion has not reached its stop by t = 10");
    Csv csv = csv_of(result);
    ck_assert_str_eq(csv.header, "v,t,x");
    ck_assert_uint_eq(csv.rows, 3);
    ck_assert_double_eq_tol(csv_number(csv, 0, "x"), 3, 1e-9);
    ck_assert_double_eq_tol(csv_number(csv, 1, "x"), 6, 1e-9);
    ck_assert_double_eq(csv_number(csv, 2, "t"), 10);
}
END_TEST

static const char *const tables[] = {"run double-pendulum --time 3", "modes chain n=4 theta=0",
                                     "section double-pendulum --at theta1=0 --time 9"};

START_TEST(the_last_row_is_that_of_the_whole_table)
{
    Result result = shell("pendula %s | tail -n 1 >a && pendula %s --last | sed 1d | cmp - a",
                          tables[_i], tables[_i]);
    ck_assert_msg(result.status == 0, "%s", result.out);
}
END_TEST

START_TEST(heat_is_the_energy_lost)
{
    Csv csv = csv_of(
        pendula("run pendulum theta=90deg m=1 l=1 g=10 b=2 --time 40 --last --columns heat"));
    ck_assert_double_eq_tol(csv_number(csv, 0, "heat"), 10, 1e-7);
}
END_TEST

START_TEST(an_escape_has_the_motion_at_its_instant_or_nothing)
{
    Csv csv = csv_of(pendula_on(THROW, "escape model.mech v=1,5,13 --when 'y > 1.2' "
                                       "--columns \"y', low = min(x, 9), m\""));
    ck_assert_str_eq(csv_text(csv, 0, "y_dot"), "");
    ck_assert_str_eq(csv_text(csv, 0, "low"), "");
    ck_assert_str_eq(csv_text(csv, 0, "m"), "2");
    ck_assert_double_eq_tol(csv_number(csv, 1, "y_dot"), 1, 1e-9);
    ck_assert_double_eq_tol(csv_number(csv, 1, "low"), 1.2, 1e-9);
}
END_TEST

START_TEST(beside_a_period_the_motion_is_that_of_the_start)
{
    Csv csv =
        csv_of(pendula("period pendulum m=1 g=10 l=1 theta=60deg,90deg --columns energy,motion"));
    ck_assert_str_eq(csv.header, "theta,energy,motion");
    ck_assert_double_eq_tol(csv_number(csv, 0, "energy"), -5, 1e-12);
    ck_assert_str_eq(csv_text(csv, 1, "motion"), "swing");
}
END_TEST

START_TEST(a_models_own_names_come_first)
{
    Csv csv = csv_of(pendula_on("param heat = 7, x_start = 8\ncoord x = 1\np_x = 9\nL = x'^2 - x^2",
                                "run model.mech --time 0 --columns 'all = heat + x_start + p_x'"));
    ck_assert_double_eq(csv_number(csv, 0, "all"), 24);
}
END_TEST

START_TEST(accelerations_can_be_read)
{
    Csv csv = csv_of(pendula("run pendulum theta=30deg g=10 l=2 --time 0 --columns \"theta''\""));
    ck_assert_double_eq_tol(csv_number(csv, 0, "theta''"), -2.5, 1e-12);
}
END_TEST

START_TEST(the_commands_column_comes_before_a_watch_of_its_name)
{
    Csv csv = csv_of(pendula_on("coord x = 3\nL = x'^2 - x^2\nwatch amplitude = 7 x",
                                "period model.mech --columns 'twice = 2 amplitude'"));
    ck_assert_double_eq_tol(csv_number(csv, 0, "twice"), 6, 1e-9);
}
END_TEST

static const char *const drives[] = {"cos(w t)", "sin(w t + 1)", "-3 cos(w t) + 2"};

START_TEST(the_lag_is_behind_the_force_whatever_its_phase)
{
    Result result =
        shell("printf \"param w = 1\\ncoord x\\nL = x'^2/2 - 2 x^2\\nforce x = %s - x'\" | "
              "pendula period - w=0.5,2,7 --columns lag",
              drives[_i]);
    Csv csv = csv_of(result);
    for (size_t row = 0; row < 3; row++) {
        double w = csv_number(csv, row, "w");
        ck_assert_double_eq_tol(csv_number(csv, row, "lag"), atan2(w, 4 - w * w), 1e-6);
    }
    ck_assert_str_eq(csv_text(csv_of(pendula("period pendulum --columns lag,period")), 0, "lag"),
                     "");
}
END_TEST

START_TEST(a_swept_start_is_told_from_its_coordinate)
{
    Result result = pendula("run pendulum theta=0.1:0.2:2 --time 0");
    assert_contains(result.out, "theta,t,theta,");
    assert_contains(result.err, "NAME_start");
    result = pendula("run pendulum theta=0.1:0.2:2 --last --columns 'theta_start, theta'");
    ck_assert_str_eq(result.err, "");
    ck_assert_str_eq(csv_of(result).header, "theta_start,theta");
    ck_assert_str_eq(pendula("period pendulum theta=0.1:0.2:2").err, "");
}
END_TEST

static const char *const sweeps[][2] = {
    {"l=0.5,1,2", "l 0.5 1 2 "},
    {"'l=3, 1'", "l 3 1 "},
    {"l=1.0,2", "l 1 2 "},
    {"'l=max(1, 2),50[cm]'", "l 2 0.5 "},
    {"l=1:1000:4:log", "l 1 10 100 1000 "},
    {"l=8:0.5:5:log", "l 8 4 2 1 0.5 "},
    {"theta=-1e-6:-1:3:log", "theta -1e-06 -0.001 -1 "},
};

START_TEST(a_sweep_may_be_a_list_or_go_by_factors)
{
    Result result = shell("pendula period pendulum %s | cut -d, -f1 | tr '\\n' ' '", sweeps[_i][0]);
    ck_assert_str_eq(result.out, sweeps[_i][1]);
}
END_TEST

START_TEST(chosen_columns_let_a_sweep_change_the_system)
{
    Csv csv = csv_of(pendula("modes chain n=1,2,3 theta=0 --last --columns mode"));
    ck_assert_str_eq(csv_text(csv, 2, "mode"), "3");
}
END_TEST

START_TEST(each_point_has_the_equations_that_its_count_gives)
{
    Csv csv =
        csv_of(pendula_on("param n = 1\ncoord x = 0, x' = 1\nL = sum(i x'^2/2 for i = 1 to n)",
                          "run model.mech n=1:200:200 --last --time 0 --columns p_x"));
    for (size_t row = 0; row < csv.rows; row++)
        ck_assert_double_eq(csv_number(csv, row, "p_x"), (double)((row + 1) * (row + 2)) / 2);
}
END_TEST

static const char *const plots[][3] = {
    {"period pendulum l=1:2:5 --x 'sqrt(l)' --y 'square = period^2'", "sqrt(l)", "square"},
    {"run pendulum --columns 'kinetic, potential'", "kinetic (J)", "potential (J)"},
    {"run pendulum --y 'kinetic potential'", "kinetic", "potential"},
    {"run pendulum l=1:2:5 g=1,5,9 --last --y 'abs(energy)'", "abs(energy)", "l (m)"},
    {"run pendulum l=1:2:3 g=1:2:3 --every 1e-7 --last", "theta (deg)", "l (m)"},
    {"period pendulum l=1:100:5:log", " 10 ", "100\n"},
};

START_TEST(a_plot_takes_expressions)
{
    Result result = pendula("%s --plot --ascii", plots[_i][0]);
    ck_assert_msg(result.status == 0, "%s", result.err);
    assert_contains(result.out, plots[_i][1]);
    assert_contains(result.out, plots[_i][2]);
}
END_TEST

static const char *const mistakes[][2] = {
    {"period pendulum l=0,5", "decimal comma"},
    {"period pendulum theta=22,5deg", "decimal comma"},
    {"period pendulum l=1,000,000", "comma"},
    {"period pendulum l=1,234.5", "comma"},
    {"period pendulum l=0.5,,1", "missing"},
    {"period pendulum l=0:1:4:log", "one sign"},
    {"period pendulum l=1:2:4:ln", ":log"},
    {"pendulum l=1,2,3", "cannot sweep"},
    {"period pendulum --columns perod", "did you mean 'period'?"},
    {"period pendulum --columns 'l = 9,81 period'", "decimal comma"},
    {"period pendulum --columns period,", "lacks an expression"},
    {"period pendulum --columns '2 l = period'", "NAME = EXPR"},
    {"period pendulum --columns motion+1", "a word"},
    {"period model.mech --columns g", "hidden"},
    {"period model.mech --columns 'g period'", "hidden"},
};

START_TEST(a_mistake_is_named)
{
    Result result = pendula_on("use pendulum\nhide g\n", "%s", mistakes[_i][0]);
    assert_contains(result.err, mistakes[_i][1]);
    ck_assert_int_eq(result.status, 2);
    ck_assert_str_eq(result.out, "");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, columns_are_chosen_named_and_computed);
    tcase_add_test(tests, a_heading_stays_one_cell_and_no_formula);
    tcase_add_test(tests, the_last_row_is_at_the_stop_or_the_end);
    ADD_TABLE_TEST(tests, the_last_row_is_that_of_the_whole_table, tables);
    tcase_add_test(tests, heat_is_the_energy_lost);
    tcase_add_test(tests, an_escape_has_the_motion_at_its_instant_or_nothing);
    tcase_add_test(tests, beside_a_period_the_motion_is_that_of_the_start);
    tcase_add_test(tests, a_models_own_names_come_first);
    tcase_add_test(tests, accelerations_can_be_read);
    tcase_add_test(tests, the_commands_column_comes_before_a_watch_of_its_name);
    ADD_TABLE_TEST(tests, the_lag_is_behind_the_force_whatever_its_phase, drives);
    tcase_add_test(tests, a_swept_start_is_told_from_its_coordinate);
    ADD_TABLE_TEST(tests, a_sweep_may_be_a_list_or_go_by_factors, sweeps);
    tcase_add_test(tests, chosen_columns_let_a_sweep_change_the_system);
    tcase_add_test(tests, each_point_has_the_equations_that_its_count_gives);
    ADD_TABLE_TEST(tests, a_plot_takes_expressions, plots);
    ADD_TABLE_TEST(tests, a_mistake_is_named, mistakes);
}
