/* run: its rows, its accuracy and its endings. */
#include "cli/program.h"

static const char *const references[][2] = {
    {"pendulum", ""},
    {"double-pendulum", ""},
    {"atwood", ""},
    {"elastic-pendulum", ""},
    {"slope", ""},
    {"disk-pendulum", ""},
    {"chain", "n=5 m1=1 m2=2 m3=0.5 m4=1.5 m5=1 l1=0.5 l2=0.3 l3=0.4 l4=0.6 l5=0.2 "
              "theta1=1.5 theta2=1.2 theta3=2 theta4=0.5 theta5=-1"},
};

START_TEST(each_system_follows_its_reference)
{
    const char *name = references[_i][0];
    Csv wanted = csv_of(shell("cat '" SOURCE_DIR "/tests/reference/%s.csv'", name));
    Csv csv = csv_of(pendula("run %s %s --every 0.25 --time %s", name, references[_i][1],
                             csv_text(wanted, wanted.rows - 1, "t")));
    ck_assert_uint_eq(csv.rows, wanted.rows);
    for (size_t row = 0; row < wanted.rows; row++)
        for (size_t i = 0; i < wanted.columns; i++) {
            double value = csv_number(wanted, row, wanted.fields[i]);
            assert_near(csv_number(csv, row, wanted.fields[i]), value, 1e-5 * (1 + fabs(value)));
        }
}
END_TEST

START_TEST(the_energy_holds_for_100_seconds)
{
    Csv csv =
        csv_of(pendula("run %s %s --time 100 --every 0.1", references[_i][0], references[_i][1]));
    double drift = 0, peak = 0;
    for (size_t row = 0; row < csv.rows; row++) {
        double balance = csv_number(csv, row, "energy") - csv_number(csv, row, "work");
        drift = fmax(drift, fabs(balance - csv_number(csv, 0, "energy")));
        peak = fmax(peak, csv_number(csv, row, "kinetic"));
    }
    assert_near(drift / peak, 0, 1e-8);
}
END_TEST

static const char *const row_times[][2] = {
    {"--time 0.7 --every 0.1", "t 0 0.1 0.2 0.3 0.4 0.5 0.6 0.7 "},
    {"--time 1 --every 0.3", "t 0 0.3 0.6 0.9 1 "},
    {"--time 1 --every 1/3", "t 0 0.3333333333333333 0.6666666666666666 1 "},
    {"--time 1 --every 1e12", "t 0 1 "},
    {"--time 3e-15 --every 1e-15", "t 0 1e-15 2e-15 3e-15 "},
    {"--time 0", "t 0 "},
    {"--skip 2.1 --time 3 --every 0.7", "t 2.1 2.8 3 "},
};

START_TEST(rows_come_at_clean_multiples_and_at_the_end)
{
    Result result = shell("pendula run pendulum %s | cut -d, -f1 | tr '\\n' ' '", row_times[_i][0]);
    ck_assert_str_eq(result.out, row_times[_i][1]);
}
END_TEST

START_TEST(the_defaults_are_ten_seconds_in_hundredths)
{
    Csv csv = csv_of(pendula("run pendulum"));
    ck_assert_str_eq(csv.header, "t,theta,theta_dot,kinetic,potential,energy,work,tension");
    ck_assert_uint_eq(csv.rows, 1001);
    ck_assert_str_eq(csv_text(csv, 57, "t"), "0.57");
}
END_TEST

START_TEST(the_motion_does_not_depend_on_the_rows)
{
    Csv fine = csv_of(pendula("run double-pendulum --time 30 --every 0.03"));
    Csv coarse = csv_of(pendula("run double-pendulum --time 30 --every 30"));
    ck_assert_str_eq(csv_text(fine, 1000, "theta2"), csv_text(coarse, 1, "theta2"));
}
END_TEST

static double tufillaro_invariant(Csv csv, size_t row)
{
    double r = csv_number(csv, row, "r"), half = csv_number(csv, row, "theta") / 2;
    double spin = csv_number(csv, row, "theta_dot");
    return r * r *
           (spin * (csv_number(csv, row, "r_dot") * cos(half) - r * spin / 2 * sin(half)) +
            9.81 * sin(half) * cos(half) * cos(half));
}

START_TEST(the_atwood_machine_keeps_its_second_invariant)
{
    Csv csv = csv_of(pendula("run atwood M=3 m=1 --time 20 --every 0.1"));
    ck_assert_uint_eq(csv.rows, 201);
    for (size_t row = 0; row < csv.rows; row++)
        assert_near(tufillaro_invariant(csv, row), tufillaro_invariant(csv, 0), 1e-7);
}
END_TEST

START_TEST(a_stop_ends_the_table_with_a_row_and_a_note)
{
    Result result = pendula("run slope --every 1");
    assert_contains(result.err, "foot of the slope");
    Csv csv = csv_of(result);
    ck_assert_uint_eq(csv.rows, 4);
    assert_near(csv_number(csv, 3, "t"), sqrt(2 * 8 * sqrt(5) * 1.5 / 9.81), 1e-9);
    result = pendula_on("coord x = 1\nL = x'^2\nstop when x > 0", "run model.mech");
    ck_assert_uint_eq(csv_of(result).rows, 1);
}
END_TEST

START_TEST(a_failed_run_keeps_its_rows)
{
    Result result =
        pendula_on("coord x = 1, x' = 1\nL = x'^2/2 + x^4/2", "run model.mech --every 0.3");
    ck_assert_int_eq(result.status, 1);
    assert_contains(result.err, "t = ");
    Csv csv = csv_parse(result.out);
    ck_assert_uint_eq(csv.rows, 4);
    assert_near(csv_number(csv, 3, "x"), 10, 1e-6);
}
END_TEST

START_TEST(a_watch_with_no_value_is_an_empty_cell)
{
    Result result = pendula_on("coord x = 1, x' = -1\nL = x'^2\nwatch root = sqrt(x)",
                               "run model.mech --time 4 --every 2");
    assert_contains(result.err, "root is left empty where it has no value, first at t = 2\n");
    Csv csv = csv_of(result);
    ck_assert_str_eq(csv_text(csv, 0, "root"), "1");
    ck_assert_str_eq(csv_text(csv, 1, "root"), "");
}
END_TEST

START_TEST(what_show_prints_runs_the_same_from_standard_input)
{
    const char *name = (const char *[]){"atwood", "chain", "solid"}[_i];
    Result result = shell("pendula run %s --time 0.1 -o a && pendula show %s | "
                          "pendula run - --time 0.1 | cmp - a && wc -l <a",
                          name, name);
    assert_contains(result.out, "12\n");
}
END_TEST

void add_tests(TCase *tests)
{
    ADD_TABLE_TEST(tests, each_system_follows_its_reference, references);
    ADD_TABLE_TEST(tests, the_energy_holds_for_100_seconds, references);
    ADD_TABLE_TEST(tests, rows_come_at_clean_multiples_and_at_the_end, row_times);
    tcase_add_test(tests, the_defaults_are_ten_seconds_in_hundredths);
    tcase_add_test(tests, the_motion_does_not_depend_on_the_rows);
    tcase_add_test(tests, the_atwood_machine_keeps_its_second_invariant);
    tcase_add_test(tests, a_stop_ends_the_table_with_a_row_and_a_note);
    tcase_add_test(tests, a_failed_run_keeps_its_rows);
    tcase_add_test(tests, a_watch_with_no_value_is_an_empty_cell);
    tcase_add_loop_test(tests, what_show_prints_runs_the_same_from_standard_input, 0, 3);
}
