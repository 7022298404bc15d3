/* The lab on a terminal, in real time. */
#pragma once

#include "lab/lab.h"
#include "term/terminal.h"

typedef struct {
    double fps;
    bool kiosk;         /* no recording, editor or suspending */
    const char *record; /* a file for a cast from the start, or NULL */
    bool replace;       /* if that file exists */
    /* Ends the program, when the lab is too busy to return. The terminal has been given back. */
    void (*exit_now)(const Error *news, bool gone);
} LiveOptions;

/* Runs until the user quits, a signal asks for the end or the terminal is gone, and leaves the
 * terminal as it was. `news` then has a message if a recording was made. False, with the reason in
 * `news`, if it could not start. */
bool live_run(Lab *lab, Terminal *terminal, LiveOptions options, Error *news);
