#include "lab/driver.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/base/utf8.h"
#include "lab/action.h"

enum { FRAMES_PER_SECOND = 50, AMPLE_BUDGET = 50000000 };

static const LabOptions usual = {.look = {GLYPHS_BRAILLE, COLORS_256, BACKGROUND_DARK}};

static Driver current;

static Driver *start(System *system, LabOptions options)
{
    lab_free(current.lab);
    Error error;
    current.lab = lab_new(system, system ? setup_new(system->model) : NULL, options, &error);
    ck_assert_msg(current.lab != NULL, "%s", error.message);
    driver_resize(&current, 80, 24);
    return &current;
}

Driver *driver_open_with(const char *name, LabOptions options)
{
    Error error;
    System *system = name ? system_load(name, &error) : NULL;
    ck_assert_msg(system || !name, "%s", error.message);
    return start(system, options);
}

Driver *driver_open(const char *name)
{
    return driver_open_with(name, usual);
}

Driver *driver_open_text(const char *source)
{
    Error error;
    System *system = system_from_text("test.mech", source, strlen(source), &error);
    ck_assert_msg(system != NULL, "%s", error.message);
    return start(system, usual);
}

void driver_resize(Driver *driver, int columns, int rows)
{
    free(driver->screen.cells);
    driver->screen = (Screen){columns, rows, calloc((size_t)columns * (size_t)rows, sizeof(Cell))};
    ck_assert_ptr_nonnull(driver->screen.cells);
}

void driver_press(Driver *driver, const char *names)
{
    while (*names) {
        size_t length = strcspn(names, " ");
        Input input;
        ck_assert_msg(input_from_name(names, length, &input), "no such key: %s", names);
        lab_input(driver->lab, input);
        names += length + (names[length] == ' ');
    }
}

void driver_enter(Driver *driver, const char *text)
{
    while (*text)
        lab_input(driver->lab, (Input){.kind = INPUT_CHARACTER, .character = utf8_next(&text)});
    driver_press(driver, "Enter");
}

void driver_command(Driver *driver, const char *line)
{
    driver_press(driver, ":");
    driver_enter(driver, line);
}

void driver_point(Driver *driver, InputKind kind, int x, int y)
{
    lab_render(driver->lab, &driver->screen);
    lab_input(driver->lab, (Input){.kind = kind, .x = x, .y = y});
}

void driver_wait(Driver *driver, double seconds)
{
    for (long frames = lround(seconds * FRAMES_PER_SECOND); frames > 0; frames--)
        lab_tick(driver->lab, 1.0 / FRAMES_PER_SECOND, AMPLE_BUDGET);
}

void put_file(const char *path, const char *text)
{
    FILE *file = fopen(path, "w");
    ck_assert(file && fputs(text, file) >= 0 && fclose(file) == 0);
}

void screen_as_text(const Screen *screen, Text *out)
{
    text_clear(out);
    for (int i = 0; i < screen->columns * screen->rows; i++) {
        if (screen->cells[i].character)
            text_add_character(out, screen->cells[i].character);
        if ((i + 1) % screen->columns == 0)
            text_add(out, "\n");
    }
}

const char *driver_screen(Driver *driver)
{
    lab_render(driver->lab, &driver->screen);
    screen_as_text(&driver->screen, &driver->text);
    return text_string(&driver->text);
}

Rect driver_find(Driver *driver, const char *text)
{
    assert_shows(driver, text);
    const Screen *screen = &driver->screen;
    int at = 0, length = 0;
    while (text[length]) {
        bool same = screen->cells[at + length].character == (uint32_t)text[length];
        at += !same;
        length = same ? length + 1 : 0;
    }
    return (Rect){at % screen->columns, at / screen->columns, length, 1};
}

double driver_column(const Driver *driver, const char *name)
{
    Error error;
    size_t column = sim_find_column(lab_sim(driver->lab), name, &error);
    ck_assert_msg(column != NOT_FOUND, "%s", error.message);
    return sim_values(lab_sim(driver->lab))[column];
}

double driver_setting(const Driver *driver, const char *name)
{
    const Setup *setup = sim_setup(lab_sim(driver->lab));
    Error error;
    SettingKey key;
    ck_assert_msg(setup_find(setup, name, &key, &error), "%s", error.message);
    return setup_value(setup, key);
}
