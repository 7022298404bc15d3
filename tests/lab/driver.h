/* Drives a lab as a user would, with no terminal: keys and time in, the screen's text out. */
#pragma once

#include "lab/lab.h"
#include "support/suite.h"

/* There is one driver at a time: opening another closes the last. */
typedef struct {
    Lab *lab;
    Screen screen; /* 80x24 at first */
    Text text;
} Driver;

/* A name of the catalogue or a file, or NULL for the picker. The look is braille in 256 colours. */
Driver *driver_open(const char *name);
Driver *driver_open_with(const char *name, LabOptions options);
Driver *driver_open_text(const char *source);

void driver_resize(Driver *driver, int columns, int rows);

/* Names as in an action table, such as "Down Down Shift-Right Enter". */
void driver_press(Driver *driver, const char *names);

/* Types the text, then Enter. */
void driver_enter(Driver *driver, const char *text);

/* Types the line at the prompt. */
void driver_command(Driver *driver, const char *line);

/* Renders first, as the user has seen what they point at. */
void driver_point(Driver *driver, InputKind kind, int x, int y);

/* Lets the user's seconds pass in frames of 1/50 s, with ample budget. */
void driver_wait(Driver *driver, double seconds);

/* Renders, and returns the rows in UTF-8, each ended by a newline. Good until the next call. */
const char *driver_screen(Driver *driver);

/* The cell where an ASCII text starts on the screen. The test fails if it is not there. */
Rect driver_find(Driver *driver, const char *text);

double driver_column(const Driver *driver, const char *name);
double driver_setting(const Driver *driver, const char *name);

void put_file(const char *path, const char *text);

/* Any screen as driver_screen gives it. */
void screen_as_text(const Screen *screen, Text *out);

#define assert_shows(driver, part) assert_contains(driver_screen(driver), part)
#define assert_not_shown(driver, part)                                                             \
    ck_assert_msg(!strstr(driver_screen(driver), part), "\"%s\" is in:\n%.3000s", part,            \
                  driver_screen(driver))
