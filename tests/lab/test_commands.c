/* The named commands, at the prompt and in scripts. */
#include <string.h>

#include "lab/commands/script.h"
#include "lab/driver.h"
#include "lab/tabs.h"
#include "lab/views/viewing.h"
#include "term/expect.h"

static void direct(Driver *driver, const char *lines)
{
    Script script = {0};
    Error error;
    ck_assert_msg(script_parse(&script, "test", lines, strlen(lines), &error), "%s", error.message);
    for (size_t i = 0; i < script.cues.count; i++)
        ck_assert_msg(cue_perform(&script.cues.items[i], driver->lab, &error), "%s", error.message);
    script_destroy(&script);
}

START_TEST(no_two_commands_share_a_name_and_each_fits_the_help)
{
    for (size_t i = 0; named_command_at(i); i++) {
        const NamedCommand *command = named_command_at(i);
        ck_assert_ptr_eq(command_starting(span_of(command->name)), command);
        ck_assert_uint_le(strlen(command->help), 44);
    }
}
END_TEST

START_TEST(the_prompt_completes_commands_and_their_arguments)
{
    Driver *driver = driver_open("double-pendulum");
    driver_press(driver, ": v i");
    assert_shows(driver, "view");
    driver_press(driver, "e Tab p");
    assert_shows(driver, "phase  period");
    driver_press(driver, "Tab Tab");
    assert_shows(driver, ":view period");
    driver_press(driver, "Enter");
    assert_shows(driver, "is being timed");
    driver_command(driver, "veiw 1");
    assert_shows(driver, "did you mean 'view'");
}
END_TEST

START_TEST(a_users_bare_number_is_in_the_unit_shown_and_a_scripts_in_si)
{
    Driver *driver = driver_open("pendulum");
    driver_command(driver, "set theta = 30, l = 2");
    assert_near(driver_setting(driver, "theta"), M_PI / 6, 1e-15);
    assert_near(driver_setting(driver, "l"), 2, 0);
    direct(driver, "set theta = 0.5");
    assert_near(driver_setting(driver, "theta"), 0.5, 0);
}
END_TEST

/* Ehrenfest's pendulum: E / omega is an adiabatic invariant, so the amplitude goes as l^(-3/4).
 * An edit keeps the rate and not the angular momentum, which leaves l^(1/4). */
START_TEST(a_ramp_is_smooth_and_the_same_at_any_frame_rate)
{
    double ends[2];
    for (int i = 0; i < 2; i++) {
        Driver *driver = driver_open("pendulum");
        direct(driver, "set theta = 2 deg\nramp l = 4 over 40 s");
        double frame = i ? 1.0 / 7 : 1.0 / 30;
        for (int k = 0; k < (i ? 7 : 30) * 41; k++) {
            lab_tick(driver->lab, frame, 50000000);
            if (k + 1 == (i ? 7 : 30) * 20)
                assert_near(driver_setting(driver, "l"), 2.5, 1e-12);
        }
        ck_assert_double_eq(driver_setting(driver, "l"), 4);
        ends[i] = driver_column(driver, "theta");
        double amplitude = hypot(ends[i], driver_column(driver, "theta_dot") * sqrt(4 / 9.81));
        assert_near(amplitude * 180 / M_PI, 2 * pow(4, 0.25), 0.02);
    }
    assert_near(ends[0], ends[1], 1e-9);
}
END_TEST

START_TEST(a_card_holds_the_motion_until_a_later_command)
{
    Driver *driver = driver_open("pendulum");
    direct(driver, "card Part one\nlayout scene");
    driver_wait(driver, 2);
    assert_shows(driver, "Part one");
    ck_assert_double_eq(driver_column(driver, "t"), 0);
    direct(driver, "pause");
    assert_not_shown(driver, "Part one");
    assert_not_shown(driver, "Parameters");
    Text before = {0};
    text_add(&before, driver_screen(driver));
    direct(driver, "caption A word");
    const char *after = driver_screen(driver), *caption = strstr(after, "A word");
    ck_assert(caption && strncmp(after, before.bytes, (size_t)(caption - after)) == 0);
    text_destroy(&before);
}
END_TEST

static const char *const refusals[][2] = {{"system /etc/passwd", "no system is called"},
                                          {"system ../x.mech", "no system is called"},
                                          {"edit", "kiosk"},
                                          {"key q", "for scripts"},
                                          {"set g = 2", "g is hidden"},
                                          {"set l = g", "g is hidden"},
                                          {"set theta = V", "V is hidden"},
                                          {"ramp l = g over 1", "g is hidden"},
                                          {"ramp theta = 1 over 1", "cannot change smoothly"},
                                          {"ramp l = -1 over 1", "l > 0"},
                                          {"ramp l = 2", "how many seconds"},
                                          {"show tension", "tension is hidden"},
                                          {"show potential", "potential is hidden"},
                                          {"speed 0", "from 1/256"},
                                          {"view nothing", "they are scene, time"}};

START_TEST(a_command_that_cannot_be_done_says_why)
{
    put_file("planet.mech", "use pendulum\nset g = 3.7\nhide g\n");
    Driver *driver = driver_open_with("planet.mech", (LabOptions){.kiosk = true});
    driver_resize(driver, 200, 24);
    driver_command(driver, refusals[_i][0]);
    assert_shows(driver, refusals[_i][1]);
    assert_not_shown(driver, "  tension  ");
}
END_TEST

START_TEST(the_period_is_the_same_whenever_the_length_was_set)
{
    Driver *driver = driver_open("pendulum");
    driver_wait(driver, 0.2 + 0.26 * _i);
    driver_command(driver, "set l = 4");
    assert_shows(driver, "r gives a clean run");
    driver_press(driver, "Space 4");
    viewing_settle(driver);
    /* 2 K(sin 30 deg) / pi = 1.0731820 */
    assert_near(viewing_number_after(driver, "period   "), 1.0731820 * 2 * M_PI * sqrt(4 / 9.81),
                2e-6);
    driver_press(driver, "r");
    assert_not_shown(driver, "clean run");
}
END_TEST

START_TEST(an_edit_starts_a_stopped_run_again)
{
    Driver *driver = driver_open("slope");
    driver_wait(driver, 4);
    assert_shows(driver, "t = 2.339 s: the disk"); /* sqrt(3 length / (g sin(alpha))) */
    driver_press(driver, "Right");
    ck_assert_double_eq(driver_column(driver, "t"), 0);
}
END_TEST

static int cells_of(Driver *driver, Ink ink)
{
    Color color =
        ink_cell((Look){.colors = COLORS_256, .background = BACKGROUND_DARK}, ink, ' ').color;
    Rect heading = driver_find(driver, "Energy");
    int count = 0;
    for (int x = heading.x; x < 80; x++)
        count += driver->screen.cells[(heading.y + 1) * 80 + x].color == color;
    return count;
}

START_TEST(the_energy_bar_agrees_with_its_figures)
{
    Driver *driver = driver_open("pendulum");
    direct(driver, "set b = 0.5, theta = 90 deg");
    driver_wait(driver, 0.9);
    driver_press(driver, "Space");
    assert_near(viewing_number_after(driver, "total"), 9.81, 2e-3); /* m g l */
    const char *const labels[] = {"kinetic", "potential", "heat"};
    const Ink inks[] = {INK_KINETIC, INK_POTENTIAL, INK_HEAT};
    double sum = 0;
    for (size_t i = 0; i < COUNT(labels); i++) {
        double figure = viewing_number_after(driver, labels[i]);
        ck_assert_double_gt(figure, 0.5);
        assert_near(cells_of(driver, inks[i]), 23 * figure / 9.81, 1);
        sum += figure;
    }
    assert_near(sum, 9.81, 3e-3);
}
END_TEST

START_TEST(every_view_shows_the_drift_whole_and_keeps_restart_and_quit)
{
    Driver *driver = driver_open("pendulum");
    direct(driver, "method euler\ndt 0.01\nkey down");
    driver_wait(driver, 0.5);
    for (size_t tab = 0; tab <= lab_view_count; tab++) {
        driver_press(driver, (char[]){tab_key(tab), '\0'});
        assert_shows(driver, "energy - work is not kept");
        assert_shows(driver, "keep the energy");
        assert_shows(driver, "l = 1 m  rod's length");
        assert_shows(driver, "r restart  : command  ? help  q quit");
    }
}
END_TEST

START_TEST(tab_goes_round_the_nine_views_until_another_is_opened)
{
    Driver *driver = driver_open("pendulum");
    driver_press(driver, "Shift-Tab");
    assert_shows(driver, "cursor");
    driver_press(driver, "Tab");
    assert_shows(driver, "Energy");
    driver_press(driver, "O 9 Tab");
    assert_shows(driver, "The notebook is empty");
}
END_TEST

START_TEST(the_picker_searches_titles)
{
    Driver *driver = driver_open(NULL);
    driver_press(driver, "t a u t");
    assert_shows(driver, "Tautochrone");
    assert_not_shown(driver, "Simple pendulum");
    driver_press(driver, "q Enter");
    assert_shows(driver, "Nothing has that");
    ck_assert_int_eq(lab_take_request(driver->lab), LAB_WANTS_NOTHING);
    driver_press(driver, "Backspace Enter");
    ck_assert_str_eq(sim_system(lab_sim(driver->lab))->name, "cycloid");
    driver_press(driver, "m k a p i t");
    assert_shows(driver, "/ kapit");
    assert_shows(driver, "▸ Kapitza");
    driver_press(driver, "Escape a");
    assert_shows(driver, "> Kapitza");
}
END_TEST

void add_tests(TCase *tests)
{
    use_scratch_folder(tests);
    tcase_add_test(tests, no_two_commands_share_a_name_and_each_fits_the_help);
    tcase_add_test(tests, the_prompt_completes_commands_and_their_arguments);
    tcase_add_test(tests, a_users_bare_number_is_in_the_unit_shown_and_a_scripts_in_si);
    tcase_add_test(tests, a_ramp_is_smooth_and_the_same_at_any_frame_rate);
    tcase_add_test(tests, a_card_holds_the_motion_until_a_later_command);
    ADD_TABLE_TEST(tests, a_command_that_cannot_be_done_says_why, refusals);
    tcase_add_loop_test(tests, the_period_is_the_same_whenever_the_length_was_set, 0, 2);
    tcase_add_test(tests, an_edit_starts_a_stopped_run_again);
    tcase_add_test(tests, the_energy_bar_agrees_with_its_figures);
    tcase_add_test(tests, every_view_shows_the_drift_whole_and_keeps_restart_and_quit);
    tcase_add_test(tests, tab_goes_round_the_nine_views_until_another_is_opened);
    tcase_add_test(tests, the_picker_searches_titles);
}
