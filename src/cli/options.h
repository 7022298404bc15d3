/* The command line, parsed: GNU-style options, settings and operands in any order. */
#pragma once

#include "core/measure/task.h"
#include "term/console.h"

typedef enum {
    OPTION_TIME,
    OPTION_EVERY,
    OPTION_SKIP,
    OPTION_OF,
    OPTION_AT,
    OPTION_STROBE,
    OPTION_WHEN,
    OPTION_PEAKS,
    OPTION_FORMAT,
    OPTION_SCRIPT,
    OPTION_PRESET,
    OPTION_METHOD,
    OPTION_TOL,
    OPTION_DT,
    OPTION_THREADS,
    OPTION_OUTPUT,
    OPTION_FORCE,
    OPTION_PLOT,
    OPTION_X,
    OPTION_Y,
    OPTION_SIZE,
    OPTION_ASCII,
    OPTION_BRAILLE,
    OPTION_COLOR,
    OPTION_FPS,
    OPTION_NO_MOUSE,
    OPTION_PAUSED,
    OPTION_RECORD,
    OPTION_KIOSK,
    OPTION_HELP,
    OPTION_VERSION,
    OPTION_COUNT
} Option;

typedef uint64_t OptionSet;
#define WITH(name) ((OptionSet)1 << OPTION_##name)

typedef enum { FORMAT_TEXT, FORMAT_LATEX, FORMAT_PYTHON } Format;

/* What was not given is zero, and the command picks its default. Numbers are finite and in range.
 * Strings point into argv. */
typedef struct {
    const struct Command *command;
    const char *system;
    LIST(const char *) settings; /* NAME=VALUE, in order */
    LIST(const char *) sweeps;   /* NAME=FROM:TO:COUNT; only for a command with an instrument */
    OptionSet given;             /* a plain flag is only here */

    Duration time, every, skip, strobe; /* formulas only for a command with an instrument */
    const char *of, *at, *when, *x, *y;
    const char *preset, *output, *record, *script;
    Stepping stepping; /* its threads are --threads, or else the cores that the process may use */
    Format format;
    LookWish look;
    double fps;
    Size size;
} Options;

/* Call options_destroy afterwards, even if it fails. */
bool options_parse(Options *options, int argc, char **argv, Error *error);
void options_destroy(Options *options);

/* As in options_have(options, WITH(FORCE)). True if any of the set was given. */
bool options_have(const Options *options, OptionSet set);
