/* The files here are as users stored them with a release, and must go on working unchanged. */
#include "cli/program.h"

#include <string.h>

#include "core/base/document.h"
#include "core/language/scope.h"
#include "core/models.h"
#include "core/system/catalogue.h"

#define RELEASED SOURCE_DIR "/tests/released"

/* A hoop rolls with half of g sin(alpha). */
START_TEST(a_saved_experiment_runs)
{
    Csv csv = csv_of(pendula("run '" RELEASED "/experiment.mech' --time 1 --every 1"));
    assert_near(csv_number(csv, 1, "x"), 9.81 / 8, 1e-12);
    assert_near(csv_number(csv, 1, "kinetic"), 1.1 * 9.81 * 9.81 / 16, 1e-12);
}
END_TEST

START_TEST(a_model_with_every_statement_runs)
{
    Result result = pendula("run '" RELEASED "/language.mech' --every 3");
    ck_assert_str_eq(result.err, "pendula: note: t = 2: fallen\n");
    Csv csv = csv_of(result);
    ck_assert_str_eq(csv.header, "t,u,v,w,u_dot,v_dot,w_dot,kinetic,potential,energy,work,N,miss");
    assert_near(csv_number(csv, 1, "miss"), 0, 1e-10);
}
END_TEST

START_TEST(a_script_with_every_action_records)
{
    Result result = pendula("record -o - --script '" RELEASED "/demonstration.script'");
    ck_assert_msg(result.status == 0, "%s", result.err);
    assert_contains(result.out, "Small swings");
    assert_contains(result.out, "\"m\", \"Longer\"");
    assert_contains(result.out, "7.25");
}
END_TEST

START_TEST(a_model_with_every_statement_of_1_1_runs)
{
    Result result = pendula("run '" RELEASED "/1.1/language.mech' --time 2.2 --last");
    ck_assert_str_eq(result.err, "");
    const struct {
        const char *column;
        double value;
    } expected[] = {{"r_y", 4 * 2.2 - 5 * 2.2 * 2.2},
                    {"u2", cos(2 * sin(M_PI / 8) * 2.2)},
                    {"y", 0.3},
                    {"x", 4},
                    {"heat", 46.875 + 8},
                    {"jolt", -10},
                    {"seven", 7},
                    {"one", 1},
                    {"fuel", exp(-2.2)},
                    {"ticks", 2},
                    {"bounces", 2},
                    {"turned", 0.4},
                    {"stuck", 2}};
    Csv csv = csv_of(result);
    for (size_t i = 0; i < COUNT(expected); i++)
        assert_near(csv_number(csv, 0, expected[i].column), expected[i].value, 1e-9);
}
END_TEST

START_TEST(a_script_of_1_1_records)
{
    Result result = pendula("record -o - --script '" RELEASED "/1.1/demonstration.script'");
    ck_assert_msg(result.status == 0, "%s", result.err);
    assert_contains(result.out, "Longer and longer");
    assert_contains(result.out, "2.8371"); /* the period of 2 m, in the notebook */
}
END_TEST

/* The fit was to a pendulum of 2 m. */
START_TEST(a_fitted_experiment_runs)
{
    Csv csv = csv_of(pendula("period '" RELEASED "/1.1/fitted.mech'"));
    assert_near(csv_number(csv, 0, "period"), 2 * M_PI * sqrt(2 / 9.81), 1e-4);
}
END_TEST

/* The second hand-in has the g that this student measured. */
START_TEST(a_lesson_keeps_each_students_secret)
{
    Result result =
        pendula("lesson '" RELEASED "/1.1/moon.lesson' --answers --student 'Student 2'");
    ck_assert_msg(result.status == 0, "%s", result.err);
    assert_contains(result.out, "3,What is g?,3.55\n");
}
END_TEST

START_TEST(hand_ins_are_read_whole)
{
    Result result = pendula("results '" RELEASED "/1.1/hand-ins'");
    ck_assert_str_eq(result.err, "");
    assert_contains(result.out,
                    "\"Student 1, \"\"é\"\"\",A pendulum on a moon,2026-12-26 11:27:12,no,1,3,");
    assert_contains(result.out, ",yes,3,3,Yes,3,4 pi^2/slope = 3.547 m/s^2,No,100 cm,\"'=the hand");
}
END_TEST

/* All that a file which uses the system can rely on, or clash with. */
static void describe_system(const char *name, Text *out)
{
    Error error;
    System *system = system_load(name, &error);
    ck_assert_msg(system, "%s", error.message);
    const Model *model = system->model;
    const Sim *sim = sim_with(system, "", (Stepping){0});
    text_printf(out, "%s\n  defaults", name);
    for (size_t i = 0; i < model->settings.count; i++)
        text_printf(out, " %s=%.9g", model->settings.items[i].name,
                    setup_values(sim_setup(sim))[i]);
    text_add(out, "\n  names");
    for (size_t i = 0; i < model->scope->symbols.count; i++)
        text_printf(out, " %s", model->scope->symbols.items[i].name);
    text_add(out, "\n  presets");
    for (size_t i = 0; i < model->presets.count; i++)
        text_printf(out, " %s", model->presets.items[i].name);
    text_add(out, "\n  columns");
    for (size_t i = 0; i < sim_column_count(sim); i++)
        text_printf(out, " %s", sim_columns(sim)[i].name);
    text_add(out, "\n\n");
}

START_TEST(the_built_in_systems_keep_their_names_and_defaults)
{
    Error error;
    Text recorded = {0};
    ck_assert(document_read(RELEASED "/systems.txt", &recorded, &error));
    size_t length = 0;
    for (size_t i = 0; i < builtin_count; i++) {
        Text entry = {0};
        describe_system(builtins[i].name, &entry);
        ck_assert_msg(strstr(text_string(&recorded), entry.bytes),
                      "a released system has changed, or systems.txt lacks this new one:\n%s",
                      entry.bytes);
        length += entry.length;
        text_destroy(&entry);
    }
    ck_assert_msg(length == recorded.length, "a released system is gone");
    text_destroy(&recorded);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_saved_experiment_runs);
    tcase_add_test(tests, a_model_with_every_statement_runs);
    tcase_add_test(tests, a_script_with_every_action_records);
    tcase_add_test(tests, a_model_with_every_statement_of_1_1_runs);
    tcase_add_test(tests, a_script_of_1_1_records);
    tcase_add_test(tests, a_fitted_experiment_runs);
    tcase_add_test(tests, a_lesson_keeps_each_students_secret);
    tcase_add_test(tests, hand_ins_are_read_whole);
    tcase_add_test(tests, the_built_in_systems_keep_their_names_and_defaults);
}
