/* The command line, parsed: GNU-style options, settings and operands in any order. */
#pragma once

#include "cli/option.h"

typedef struct {
    const Option *option;
    OptionValue value;
} GivenOption;

/* Strings point into argv. */
typedef struct {
    const struct Command *command;
    const char *system;
    const char *operand;         /* the one after it, for a command that takes one */
    LIST(const char *) settings; /* NAME=VALUE, in order */
    LIST(const char *) sweeps;   /* NAME=FROM:TO:COUNT; only for a command that sweeps */
    LIST(GivenOption) given;     /* in order; one that may repeat is read from here */
} Options;

/* Call options_destroy afterwards, even if it fails. */
bool options_parse(Options *options, int argc, char **argv, Error *error);
void options_destroy(Options *options);

bool options_have(const Options *options, const Option *option);

/* The last value given. If there is none it is all zero, and the command picks its default. */
OptionValue options_value(const Options *options, const Option *option);

/* What STEPPING_OPTIONS ask for. The threads are --threads, or else the cores that are allowed. */
Stepping options_stepping(const Options *options);

LookWish options_look(const Options *options);
