/* Opens a lab on one of its views. */
#pragma once

#include <string.h>

#include "lab/driver.h"
#include "lab/views/views.h"

/* `model` is a built-in name, or a model's text if it has more than one line. `settings` is a list
 * of NAME=VALUE with spaces between them. The lab is paused. */
Driver *viewing_open(const ViewKind *view, const char *model, const char *settings);

void viewing_show(Driver *driver, const ViewKind *view);

/* Lets a paused lab finish what its view is working on. */
void viewing_settle(Driver *driver);

/* Runs a paused lab for a time, pauses it again, and lets it settle. */
void viewing_run(Driver *driver, double seconds);

/* The number that follows a text on the screen. */
double viewing_number_after(Driver *driver, const char *text);
