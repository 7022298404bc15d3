/* Saving, exporting, editing and reloading, each in an empty folder but for rig.mech. */
#include <dirent.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/base/document.h"
#include "lab/driver.h"
#include "term/expect.h"

static const char *file_text(const char *path)
{
    static Text text;
    Error error;
    text_clear(&text);
    ck_assert_msg(document_read(path, &text, &error), "%s", error.message);
    return text_string(&text);
}

static int count_files(void)
{
    DIR *folder = opendir(".");
    int count = -2;
    while (folder && readdir(folder))
        count++;
    if (folder)
        closedir(folder);
    return count;
}

static const struct {
    const char *system, *keys, *saved, *use;
} experiments[] = {
    {"double-pendulum", "Right Up Up Shift-Left", "mine.mech", "use double-pendulum\n"},
    {"chain", "Right Down Right Right Down Right", "mine.mech", "use chain\n"},
    {"rig.mech", "Right b", "mine.mech", "use \"rig.mech\"\n"},
    {"rig.mech", "Right b", "sub/rig.mech", "use \"/"},
    {"rig.mech", "Down Right", "rig.mech", "coord theta"}, /* over itself, so it cannot be used */
};

START_TEST(a_saved_experiment_repeats_to_the_bit)
{
    ck_assert_int_eq(mkdir("sub", 0777), 0);
    Driver *driver = driver_open(experiments[_i].system);
    driver_wait(driver, 0.7);
    driver_press(driver, experiments[_i].keys);
    driver_press(driver, "r s");
    driver_enter(driver, experiments[_i].saved);
    driver_press(driver, "y");
    assert_contains(file_text(experiments[_i].saved), experiments[_i].use);
    driver_wait(driver, 3);
    double values[40];
    size_t bytes = sim_column_count(lab_sim(driver->lab)) * sizeof *values;
    ck_assert_uint_le(bytes, sizeof values);
    memcpy(values, sim_values(lab_sim(driver->lab)), bytes);

    driver = driver_open(experiments[_i].saved);
    driver_wait(driver, 3);
    ck_assert_mem_eq(sim_values(lab_sim(driver->lab)), values, bytes);
}
END_TEST

START_TEST(a_file_is_replaced_only_on_a_yes)
{
    put_file("mine.mech", "precious");
    Driver *driver = driver_open("pendulum");
    static const char *const answers[] = {"n", "Enter", "Escape", "y"};
    for (size_t i = 0; i < COUNT(answers); i++) {
        assert_contains(file_text("mine.mech"), "precious");
        driver_press(driver, "s");
        driver_enter(driver, "mine");
        assert_shows(driver, "mine.mech already exists");
        driver_press(driver, answers[i]);
    }
    assert_contains(file_text("mine.mech"), "use pendulum");
    ck_assert_int_eq(count_files(), 2);
}
END_TEST

START_TEST(a_write_that_fails_leaves_the_old_file_whole)
{
    put_file("old.csv", "precious");
    Driver *driver = driver_open("pendulum");
    driver_wait(driver, 2);
    driver_press(driver, "w");
    driver_enter(driver, "old.csv");

    struct rlimit usual, small;
    ck_assert_int_eq(getrlimit(RLIMIT_FSIZE, &usual), 0);
    small = (struct rlimit){1000, usual.rlim_max};
    signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &small);
    lab_input(driver->lab, (Input){.character = 'y'});
    setrlimit(RLIMIT_FSIZE, &usual);

    assert_shows(driver, "cannot write old.csv");
    ck_assert_str_eq(file_text("old.csv"), "precious");
    ck_assert_int_eq(count_files(), 2);
}
END_TEST

START_TEST(the_history_is_exported)
{
    put_file("spring.mech", "coord x = 1\nL = x'^2/2 - x^2/2\nwatch slope = 1/x'\n");
    Driver *driver = driver_open("spring.mech");
    driver_wait(driver, 1.04);
    driver_press(driver, "w Enter");
    const char *table = file_text("spring.csv");
    assert_contains(table, "t,x,x_dot,energy,work,slope\n0,1,0,0.5,0,\n0.01,");
    assert_contains(table, "\n1,");
    assert_near(strtod(strstr(table, "\n1,") + 3, NULL), cos(1), 1e-8);
}
END_TEST

START_TEST(a_built_in_model_is_edited_as_a_copy)
{
    put_file("pendulum.mech", "precious");
    Driver *driver = driver_open("pendulum");
    driver_press(driver, "Right e");
    ck_assert_int_eq(lab_take_request(driver->lab), LAB_WANTS_EDITOR);
    ck_assert_str_eq(lab_model_path(driver->lab), "pendulum-2.mech");
    assert_contains(file_text("pendulum-2.mech"), "coord theta");
    ck_assert_str_eq(file_text("pendulum.mech"), "precious");
    assert_near(driver_setting(driver, "m"), 1.1, 1e-12);
    driver_press(driver, "e");
    ck_assert_int_eq(lab_take_request(driver->lab), LAB_WANTS_EDITOR);
    ck_assert_int_eq(count_files(), 3);
}
END_TEST

START_TEST(a_mistake_keeps_the_last_good_model_running)
{
    put_file("a.mech", "param j = 1, k = 1\ncoord x = 1\nL = j x'^2 - k x^2\n");
    Driver *driver = driver_open("a.mech");
    driver_press(driver, "Right Down Right");
    put_file("a.mech", "param j = 1, k = 5\ncoord x = 1\nL = j x'^2 - kk x^2\n");
    lab_reload(driver->lab);
    driver_wait(driver, 30);
    assert_shows(driver, "a.mech:3:14: ");
    assert_near(driver_column(driver, "x"), cos(30), 1e-6);

    put_file("a.mech", "param j = 1, k = 5\ncoord x = 1\nL = j x'^2 - k x^2\n");
    lab_reload(driver->lab);
    assert_not_shown(driver, "a.mech:3");
    assert_near(driver_setting(driver, "j"), 1.1, 1e-12);
    ck_assert_double_eq(driver_setting(driver, "k"), 5);
}
END_TEST

START_TEST(a_kiosk_writes_nothing)
{
    Driver *driver = driver_open_with("pendulum", (LabOptions){.kiosk = true});
    for (const char *key = "eswc"; *key; key++) {
        driver_press(driver, (char[]){*key, '\0'});
        assert_shows(driver, "kiosk");
        driver_press(driver, "Enter Enter");
    }
    ck_assert_int_eq(lab_take_request(driver->lab), LAB_WANTS_NOTHING);
    ck_assert_int_eq(count_files(), 1);
}
END_TEST

START_TEST(the_picker_has_a_teachers_models_even_broken_ones)
{
    ck_assert_int_eq(mkdir("class", 0777), 0);
    put_file("class/zz.mech", "coord x\nL = oops\n");
    setenv("PENDULA_PATH", "class", 1);
    setenv("XDG_DATA_HOME", "/nonexistent", 1);
    setenv("XDG_DATA_DIRS", "/nonexistent", 1);
    Driver *driver = driver_open(NULL);
    assert_shows(driver, "Local models");
    driver_press(driver, "/ z z");
    assert_shows(driver, "oops");
    driver_press(driver, "Enter");
    ck_assert_ptr_null(lab_sim(driver->lab));
    write_rig("class/zz.mech", "Mended");
    driver_press(driver, "Enter");
    assert_shows(driver, "Mended");
}
END_TEST

void add_tests(TCase *tests)
{
    use_scratch_folder(tests);
    ADD_TABLE_TEST(tests, a_saved_experiment_repeats_to_the_bit, experiments);
    tcase_add_test(tests, a_file_is_replaced_only_on_a_yes);
    tcase_add_test(tests, a_write_that_fails_leaves_the_old_file_whole);
    tcase_add_test(tests, the_history_is_exported);
    tcase_add_test(tests, a_built_in_model_is_edited_as_a_copy);
    tcase_add_test(tests, a_mistake_keeps_the_last_good_model_running);
    tcase_add_test(tests, a_kiosk_writes_nothing);
    tcase_add_test(tests, the_picker_has_a_teachers_models_even_broken_ones);
}
