/* What holds for all views, on all kinds of system. */
#include "lab/views/viewing.h"

enum { BUDGET = 2000000 };

static const char *const systems[] = {
    "double-pendulum",
    "chain",
    "solid",
    "slope",
    "coord x = 1, y = 0\nL = x'^2 + y'^2 - y\nconstraint N: x^2 + y^2 = 1\nwatch odd = 1/y\n",
    "coord x = 1\nL = x'^2\nstop when x > 0\n",
    "coord x = 1\nL = x'^2 + x^6\n"};

static void assert_clean(Driver *driver)
{
    const char *screen = driver_screen(driver);
    ck_assert_msg(!strstr(screen, "nan") && !strstr(screen, "inf"), "%.3000s", screen);
}

static void press_each(Driver *driver, const char *keys, const char *after)
{
    driver_press(driver, keys);
    driver_press(driver, after);
    for (int frame = 0; frame < 3; frame++)
        lab_tick(driver->lab, 0.3, BUDGET);
    assert_clean(driver);
}

START_TEST(every_key_and_size_is_safe)
{
    static const int sizes[][2] = {{200, 50}, {30, 8},  {24, 6}, {41, 11},
                                   {300, 7},  {33, 90}, {80, 24}};
    Driver *driver = viewing_open(lab_views[0], systems[_i], "");
    driver_press(driver, "Space");
    for (size_t v = 0; v < lab_view_count; v++) {
        viewing_show(driver, lab_views[v]);
        assert_clean(driver);
        for (size_t a = 0; a < lab_views[v]->action_count; a++)
            press_each(driver, lab_views[v]->actions[a].keys, "Escape");
        press_each(driver, ", , r l", "");
        for (size_t s = 0; s < COUNT(sizes); s++) {
            driver_resize(driver, sizes[s][0], sizes[s][1]);
            driver_point(driver, INPUT_SCROLL_DOWN, sizes[s][0] * 2 / 3, sizes[s][1] / 2);
            assert_clean(driver);
        }
    }
}
END_TEST

START_TEST(ascii_is_pure_and_readable)
{
    Driver *driver = driver_open_with(
        "double-pendulum", (LabOptions){.look = {GLYPHS_ASCII, COLORS_NONE, BACKGROUND_DARK}});
    viewing_show(driver, lab_views[_i]);
    for (int frame = 0; frame < 50; frame++)
        lab_tick(driver->lab, 0.1, BUDGET);
    const char *screen = driver_screen(driver), *unspelt = strchr(screen, '?');
    for (const char *at = screen; *at; at++)
        ck_assert_int_lt((unsigned char)*at, 0x80);
    ck_assert_msg(!unspelt || strncmp(unspelt, "? help", 6) == 0, "%s", screen);
}
END_TEST

static const struct {
    const ViewKind *view;
    const char *headline;
} refusals[] = {{&modes_view, "No normal modes"},
                {&twins_view, "No twins"},
                {&equations_view, "no symbolic equations"},
                {&map_view, "No map"},
                {&section_view, "No section"}};

START_TEST(the_solid_is_told_why_a_view_is_empty)
{
    assert_shows(viewing_open(refusals[_i].view, "solid", ""), refusals[_i].headline);
}
END_TEST

START_TEST(a_long_chain_is_sent_to_the_commands)
{
    const ViewKind *const copying[] = {&period_view, &section_view, &modes_view, &twins_view,
                                       &map_view};
    Driver *driver = viewing_open(&time_view, "chain", "n=6000");
    driver_resize(driver, 200, 50);
    for (size_t i = 0; i < COUNT(copying); i++) {
        viewing_show(driver, copying[i]);
        assert_shows(driver, "This view takes up to");
    }
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_long_chain_is_sent_to_the_commands);
    ADD_TABLE_TEST(tests, every_key_and_size_is_safe, systems);
    tcase_add_loop_test(tests, ascii_is_pure_and_readable, 0, (int)lab_view_count);
    ADD_TABLE_TEST(tests, the_solid_is_told_why_a_view_is_empty, refusals);
}
