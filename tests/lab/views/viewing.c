#include "lab/views/viewing.h"

#include <stdio.h>
#include <stdlib.h>

#include "lab/tabs.h"

enum { MOST_FRAMES = 100000 };

void viewing_show(Driver *driver, const ViewKind *view)
{
    for (size_t i = 0; i < lab_view_count; i++)
        if (lab_views[i] == view)
            driver_press(driver, (char[]){tab_key(i + 1), '\0'});
}

Driver *viewing_open(const ViewKind *view, const char *model, const char *settings)
{
    Driver *driver = strchr(model, '\n') ? driver_open_text(model) : driver_open(model);
    while (*settings) {
        char setting[64];
        size_t length = strcspn(settings, " ");
        snprintf(setting, sizeof setting, "%.*s", (int)length, settings);
        Error error;
        ck_assert_msg(lab_assign(driver->lab, setting, &error), "%s", error.message);
        settings += length + (settings[length] == ' ');
    }
    driver_press(driver, "Space");
    viewing_show(driver, view);
    return driver;
}

void viewing_settle(Driver *driver)
{
    driver_screen(driver);
    for (int frame = 0; lab_is_moving(driver->lab); frame++) {
        ck_assert_int_lt(frame, MOST_FRAMES);
        driver_wait(driver, 0.02);
    }
}

void viewing_run(Driver *driver, double seconds)
{
    driver_press(driver, "Space");
    driver_wait(driver, seconds);
    driver_press(driver, "Space");
    viewing_settle(driver);
}

double viewing_number_after(Driver *driver, const char *text)
{
    assert_shows(driver, text);
    const char *start = strstr(driver_screen(driver), text) + strlen(text);
    char *end;
    double number = strtod(start, &end);
    ck_assert_msg(end > start, "no number after \"%s\" in:\n%.3000s", text, driver_screen(driver));
    return number;
}
