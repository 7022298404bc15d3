/* What the lab shows. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/base/document.h"
#include "core/base/utf8.h"
#include "core/system/catalogue.h"
#include "lab/driver.h"
#include "lab/key_guide.h"
#include "lab/view.h"

static void assert_fit_for(Driver *driver, Look look)
{
    const char *text = driver_screen(driver);
    bool fit = true;
    for (int i = 0; i < driver->screen.columns * driver->screen.rows; i++) {
        Cell cell = driver->screen.cells[i];
        fit &= cell.character == 0 || utf8_harmless(cell.character) == cell.character;
        fit &= look.glyphs != GLYPHS_ASCII || (cell.character >= ' ' && cell.character <= '~');
        fit &= cell.color < (look.colors == COLORS_NONE ? 0 : look.colors == COLORS_8 ? 8 : 256);
    }
    ck_assert_msg(fit && !strstr(text, " nan") && !strstr(text, "inf "), "unfit:\n%.3000s", text);
}

START_TEST(every_system_runs_in_plain_ascii)
{
    Look look = {GLYPHS_ASCII, COLORS_8, BACKGROUND_UNKNOWN};
    Driver *driver = driver_open_with(builtins[_i].name, (LabOptions){.look = look});
    driver_wait(driver, 0.3);
    assert_shows(driver, strcmp(builtins[_i].name, "lorenz") == 0 ? "x(0)" : "kinetic");
    assert_not_shown(driver, "warning");
    assert_shows(driver, "Now -");
    for (int y = 2; y < 22; y++) /* no word of the panel is cut */
        for (int x = 55; x < 80; x++)
            ck_assert(driver->screen.cells[80 * y + x - 1].character != '.' ||
                      driver->screen.cells[80 * y + x].character != '.');
    double pace = strcmp(builtins[_i].name, "orbit") == 0  ? 1e4
                  : strcmp(builtins[_i].name, "fput") == 0 ? 10
                                                           : 1;
    assert_near(lab_time_scale(driver->lab), pace, 0);
    const char *const keys[] = {"p", "?", "m", "Escape Enter"};
    for (size_t i = 0; i < COUNT(keys); i++) {
        assert_fit_for(driver, look);
        driver_press(driver, keys[i]);
    }
    assert_fit_for(driver, look);
}
END_TEST

static const char *const situations[] = {
    "Space", "m", "p", "?", "Enter", "Tab", "Tab p", "Shift-Tab", "Enter x Enter"};

START_TEST(any_size_works)
{
    static const int sizes[] = {1, 2, 5, 6, 11, 12, 19, 20, 37, 38, 63, 64, 72, 130, 200};
    Driver *driver = driver_open("disk-pendulum");
    driver_wait(driver, 0.5);
    driver_press(driver, situations[_i]);
    for (size_t i = 0; i < COUNT(sizes) * COUNT(sizes); i++) {
        driver_resize(driver, sizes[i % COUNT(sizes)], sizes[i / COUNT(sizes)]);
        assert_fit_for(driver, (Look){.colors = COLORS_256});
        driver_point(driver, INPUT_SCROLL_DOWN, driver->screen.columns / 3,
                     driver->screen.rows / 2);
    }
    driver_resize(driver, 15, 4);
    assert_shows(driver, "small");
}
END_TEST

static const char *const odd_pictures[] = {
    "draw bob (1/x, sqrt(x)), log(x)\ndraw trail (1/x, sqrt(x))\ndraw spring (0, 0), (1/x, "
    "x)\nwatch w = log(x)\n",
    "draw disk (x, 0), 1e300, 1/x\ndraw ground (-1e200, 0), (1e200, x)\ndraw box (x, 0), -1\n",
    "draw pivot (0, 0)\ndraw rod (0, 0), (0, 0)\ndraw arrow (0, 0), (0, 0)\ndraw ring (0, 0), 0\n",
    "draw bob (1e-200 x, 0, 1e-300)\ndraw arc (0, 0), -1e-200, 1e30, -1e30 x\n",
    "draw bob (1e9 + 1e-9 x, 0), 1e308\ndraw box (1e9, 0), 1e308\ndraw label (1e9, 0), "
    "\"振り子\"\n",
    "draw curve (s, tan(9 s)/x, exp(900 s)) for s = 0 to 1\ndraw bob (x, exp(t^3), 0)\n",
    "stop when t > -1\n",
};

START_TEST(odd_pictures_survive_random_keys)
{
    static const char *const keys[] = {"a",         "+ + +", "-",     "0",    "t", "( {",
                                       "Tab",       "1",     "Right", "Down", ",", "Space",
                                       "Backspace", "]",     "[",     "r",    "i"};
    char source[400];
    snprintf(source, sizeof source, "param k = 4\ncoord x = 0, x' = 1\nL = x'^2 - k x^2\n%s",
             odd_pictures[_i]);
    Driver *driver = driver_open_text(source);
    uint64_t seed = (uint64_t)_i;
    for (int i = 0; i < 150; i++) {
        driver_press(driver, keys[(size_t)random_between(&seed, 0, 1e6) % COUNT(keys)]);
        lab_tick(driver->lab, 0.1, 500000);
        for (InputKind kind = INPUT_MOUSE_PRESS; kind <= INPUT_MOUSE_RELEASE && i % 8 == 0; kind++)
            driver_point(driver, kind, (int)random_between(&seed, 17, 25), 12);
        assert_fit_for(driver, (Look){.colors = COLORS_256});
    }
}
END_TEST

START_TEST(the_picker_previews_and_opens)
{
    Driver *driver = driver_open(NULL);
    ck_assert_ptr_null(lab_sim(driver->lab));
    assert_shows(driver, "Pendulums");
    char before[8000];
    snprintf(before, sizeof before, "%s", driver_screen(driver));
    assert_contains(before, "Simple pendulum");
    driver_wait(driver, 0.4);
    ck_assert_str_ne(driver_screen(driver), before);
    driver_press(driver, "Escape ? Escape Down Enter");
    ck_assert_str_eq(sim_system(lab_sim(driver->lab))->name, builtins[1].name);
}
END_TEST

START_TEST(the_frame_holds_the_motion_and_keeps_still)
{
    Driver *driver = driver_open_text(
        "param k = 1\ncoord x = 0, x' = 1, y = 0, y' = 1\n"
        "L = (x'^2 + y'^2 - k x^2 - 7 y^2)/2\ndraw bob (x, y)\ndraw label (0, -1), \"fixed\"\n");
    driver_press(driver, "a");
    Rect label = driver_find(driver, "fixed");
    int leftmost = 80, rightmost = 0;
    for (int i = 0; i < 300; i++) {
        driver_wait(driver, 0.1);
        Rect bob = driver_find(driver, "(@)"), now = driver_find(driver, "fixed");
        leftmost = bob.x < leftmost ? bob.x : leftmost;
        rightmost = bob.x > rightmost ? bob.x : rightmost;
        ck_assert(now.x == label.x && now.y == label.y);
    }
    ck_assert_int_gt(rightmost - leftmost, 33);
}
END_TEST

START_TEST(the_frame_follows_a_drift)
{
    Driver *driver = driver_open_text("coord x = 0, x' = 1\nL = x'^2/2\ndraw bob (x, 0)\n");
    driver_press(driver, "a");
    for (int i = 0; i < 200; i++) {
        driver_wait(driver, 0.5);
        assert_shows(driver, "(@)");
    }
}
END_TEST

/* Circular orbits: a year, and the electron of hydrogen. */
static const struct {
    const char *settings;
    double period;
} orbits[] = {{"R = 1.496e11, GM = 1.327e20", 3.156e7}, {"R = 5.292e-11, GM = 253.3", 1.520e-16}};

START_TEST(planets_and_atoms_go_at_a_pace_to_watch)
{
    char source[300];
    snprintf(source, sizeof source,
             "param %s\ncoord x = R, y = 0, y' = sqrt(GM/R)\nr = (x, y)\n"
             "T = |r'|^2/2\nV = -GM/|r|\ndraw bob r\n",
             orbits[_i].settings);
    Driver *driver = driver_open_text(source);
    driver_wait(driver, 1);
    double turns = driver_column(driver, "t") / orbits[_i].period;
    ck_assert_msg(turns > 0.1 && turns < 1.1, "%g turns a second", turns);
    driver_press(driver, "a");
    assert_shows(driver, "(@)");
}
END_TEST

START_TEST(a_slow_start_is_not_taken_for_a_quick_swing)
{
    /* The lower mode's period is 2 pi sqrt(l / (g (2 - sqrt(2)))), or 830 s. */
    Driver *driver = driver_open_text("use double-pendulum\nset l1 = 1e5, l2 = 1e5\n");
    ck_assert_double_ge(lab_time_scale(driver->lab), 100);
    ck_assert_double_le(lab_time_scale(driver->lab), 1000);
}
END_TEST

START_TEST(a_model_that_draws_nothing_opens_on_its_plots)
{
    Driver *driver =
        driver_open_text(_i ? "coord x = 1\nL = x'^2 - x^2\n" : "coord q = 1\nL = q'^2 - q^2\n");
    ck_assert_int_eq(strstr(driver_screen(driver), "scene") != NULL, _i);
    Rect plot = driver_find(driver, " time ");
    ck_assert(driver->screen.cells[plot.y * 80 + plot.x].style & STYLE_REVERSE);
}
END_TEST

START_TEST(a_hidden_value_is_on_no_view)
{
    Driver *driver =
        driver_open_text("use pendulum\nset g = 3.711, theta = 0 deg, theta' = 1e-3\nhide g\n");
    driver_resize(driver, 200, 50);
    driver_press(driver, "Down Down Right Enter");
    assert_shows(driver, "g is hidden");
    ck_assert_double_eq(driver_setting(driver, "g"), 3.711);
    for (int i = 0; i < 9; i++) {
        driver_wait(driver, 0.2);
        assert_not_shown(driver, "3.711 m/s");
        assert_not_shown(driver, "3.711 J");
        driver_press(driver, "Tab");
    }
}
END_TEST

START_TEST(a_driven_hoop_has_a_jacobi_integral)
{
    Driver *driver =
        driver_open_text("coord a = 1\nT = (a'^2 + 4 sin(a)^2)/2\nV = -cos(a)\ndraw bob (a, 0)\n");
    driver_wait(driver, 1);
    Rect row = driver_find(driver, "Jacobi"), figure = driver_find(driver, "-1.956");
    ck_assert_int_eq(row.y, figure.y); /* -2 sin(1)^2 - cos(1) */
}
END_TEST

START_TEST(the_camera_turns_and_zooms)
{
    Driver *driver =
        driver_open_text("coord x\nL = x'^2\ndraw label (1, 0, 0), \"east\"\n"
                         "draw label (-1, 0, 0), \"west\"\ndraw rod (0, -1, 0), (0, 1, 0)\n");
    int apart = driver_find(driver, "east").x - driver_find(driver, "west").x;
    ck_assert_int_gt(apart, 20);
    driver_press(driver, "- - -");
    assert_near(driver_find(driver, "east").x - driver_find(driver, "west").x, apart / 2.0, 2);
    driver_press(driver, "0");
    for (int degrees = 0; degrees < 180; degrees += 10)
        driver_press(driver, ")");
    assert_near(driver_find(driver, "west").x - driver_find(driver, "east").x, apart, 1);
}
END_TEST

START_TEST(a_trail_fades_and_can_be_put_away)
{
    Driver *driver = driver_open_text("coord a = 0, a' = 2\nL = a'^2\ndraw bob (0, 0)\n"
                                      "draw bob (cos(a), sin(a))\ndraw trail (cos(a), sin(a))\n");
    Look look = {GLYPHS_BRAILLE, COLORS_256, BACKGROUND_DARK};
    driver_wait(driver, 6);
    for (int shown = 1; shown >= 0; shown--) {
        driver_screen(driver);
        for (int age = 0; age < FADE_INKS; age++) {
            Color color = ink_cell(look, ink_faded(1, (age + 0.5) / FADE_INKS), ' ').color;
            int cells = 0;
            for (int i = 0; i < 80 * 24; i++)
                cells += driver->screen.cells[i].color == color;
            ck_assert_msg(shown ? cells > 10 : cells == 0, "%d cells of age %d", cells, age);
        }
        driver_press(driver, "t t");
    }
}
END_TEST

START_TEST(watches_that_do_not_fit_can_be_reached)
{
    Text source = {0};
    text_add(&source, "param k = 1\ncoord x = 1\nL = x'^2 - k x^2\ndraw bob (x, 0)\n");
    for (int i = 1; i <= 20; i++)
        text_printf(&source, "watch w%d = %d k \"number %d\"\n", i, i, i);
    Driver *driver = driver_open_text(text_string(&source));
    text_destroy(&source);
    assert_shows(driver, "w₁ ");
    assert_not_shown(driver, "w₂₀");
    driver_press(driver, "Up");
    assert_shows(driver, "▸ w₂₀");
    assert_shows(driver, "w₂₀ = 20  number 20");
    driver_press(driver, "Right");
    assert_shows(driver, "cannot be set");
    driver_press(driver, "Down Right");
    assert_shows(driver, "▸ k");
    assert_near(driver_setting(driver, "k"), 1.1, 1e-12);
}
END_TEST

START_TEST(a_long_description_comes_in_whole_sentences)
{
    Text source = {0};
    text_printf(&source, "use disk-pendulum\n");
    for (int i = 1; i <= 3; i++)
        text_printf(
            &source,
            "about Sentence %d is long enough that two of its kind fit in two rows, end%d.\n", i,
            i);
    Driver *driver = driver_open_text(text_string(&source));
    text_destroy(&source);
    assert_shows(driver, "end2.");
    assert_not_shown(driver, "Sentence 3");
    driver_wait(driver, 13);
    assert_shows(driver, "Sentence 3 is long enough that two of its kind fit in two rows, end3.");
}
END_TEST

START_TEST(warnings_are_shown)
{
    Driver *driver =
        driver_open_text("param m = 1 [kg], l = 1 [m], g = 9 [m/s^2]\ncoord a = 9 deg\n"
                         "T = 1/2 m l a'^2\nV = -m g l cos(a)\n");
    assert_shows(driver, "warning: ");
    driver_press(driver, "?");
    assert_shows(driver, "test.mech:");
}
END_TEST

START_TEST(captions_and_titles_stay_text)
{
    Driver *driver = driver_open("pendulum");
    lab_set_caption(driver->lab, "Look \x1b[31mhere\a");
    lab_set_recording(driver->lab, true);
    assert_shows(driver, "Look ?[31mhere?");
    assert_shows(driver, "REC");
    lab_set_caption(driver->lab, "");
    assert_not_shown(driver, "Look");
}
END_TEST

START_TEST(the_help_lists_every_action)
{
    Driver *driver = driver_open("pendulum");
    driver_press(driver, "?");
    static const char *const at_a_glance[] = {"Space pause", "r restart",   "[ ] speed",
                                              "t trails",    "w write CSV", "Scroll down"};
    for (size_t i = 0; i < COUNT(at_a_glance); i++)
        assert_shows(driver, at_a_glance[i]);
    driver_resize(driver, 80, 300);
    KeyGuide guide = {0};
    lab_list_keys(driver->lab, &guide);
    ck_assert_uint_gt(guide.count, 60);
    for (size_t i = 0; i < guide.count; i++)
        assert_shows(driver, guide.items[i].help);
    free(guide.items);

    driver = driver_open_with("pendulum", (LabOptions){.kiosk = true});
    driver_resize(driver, 80, 300);
    driver_press(driver, "?");
    assert_shows(driver, ":restart");
    assert_not_shown(driver, ":edit");
    assert_not_shown(driver, "record");
}
END_TEST

static void add_roff(Text *out, const char *text, const char *end)
{
    text_add(out, strchr(".'", *text) ? "\\&" : "");
    for (; *text; text++)
        text_printf(out, *text == '-' ? "\\%c" : "%c", *text);
    text_add(out, end);
}

/* When this fails, the page should hold what it leaves in keys.roff. */
START_TEST(the_manual_lists_the_same_keys)
{
    Text expected = {0}, page = {0};
    KeyGuide guide = {0};
    lab_list_keys(NULL, &guide);
    text_add(&expected, ".\\\" The action tables begin.\n");
    for (size_t i = 0; i < guide.count; i++) {
        const KeyEntry *entry = &guide.items[i];
        if (i == 0 || entry->group != entry[-1].group)
            text_printf(&expected, ".SS %s\n", entry->group);
        char ways[200];
        snprintf(ways, sizeof ways, "%s%s%s%s%s", entry->keys ? entry->keys : "",
                 !entry->name  ? ""
                 : entry->keys ? "   :"
                               : ":",
                 entry->name ? entry->name : "", entry->usage ? " " : "",
                 entry->usage ? entry->usage : "");
        text_add(&expected, ".TP 16\n\\fB");
        add_roff(&expected, ways, "\\fP\n");
        add_roff(&expected, entry->help, "\n");
    }
    free(guide.items);
    text_add(&expected, ".\\\" The action tables end.\n");
    Error error;
    ck_assert_msg(document_read(SOURCE_DIR "/man/pendula-lab.1", &page, &error), "%s",
                  error.message);
    if (!strstr(text_string(&page), text_string(&expected))) {
        FILE *file = fopen(BUILD_DIR "/keys.roff", "w");
        ck_assert(file && fputs(text_string(&expected), file) >= 0 && fclose(file) == 0);
        ck_abort_msg("KEYS in man/pendula-lab.1 should hold " BUILD_DIR "/keys.roff");
    }
    text_destroy(&expected);
    text_destroy(&page);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, every_system_runs_in_plain_ascii, 0, (int)builtin_count);
    ADD_TABLE_TEST(tests, any_size_works, situations);
    ADD_TABLE_TEST(tests, odd_pictures_survive_random_keys, odd_pictures);
    tcase_add_test(tests, the_picker_previews_and_opens);
    tcase_add_test(tests, the_frame_holds_the_motion_and_keeps_still);
    tcase_add_test(tests, the_frame_follows_a_drift);
    ADD_TABLE_TEST(tests, planets_and_atoms_go_at_a_pace_to_watch, orbits);
    tcase_add_test(tests, a_slow_start_is_not_taken_for_a_quick_swing);
    tcase_add_loop_test(tests, a_model_that_draws_nothing_opens_on_its_plots, 0, 2);
    tcase_add_test(tests, a_hidden_value_is_on_no_view);
    tcase_add_test(tests, a_driven_hoop_has_a_jacobi_integral);
    tcase_add_test(tests, the_camera_turns_and_zooms);
    tcase_add_test(tests, a_trail_fades_and_can_be_put_away);
    tcase_add_test(tests, watches_that_do_not_fit_can_be_reached);
    tcase_add_test(tests, a_long_description_comes_in_whole_sentences);
    tcase_add_test(tests, warnings_are_shown);
    tcase_add_test(tests, captions_and_titles_stay_text);
    tcase_add_test(tests, the_help_lists_every_action);
    tcase_add_test(tests, the_manual_lists_the_same_keys);
}
