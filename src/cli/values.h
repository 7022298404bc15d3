/* The table of options, and how each reads its value. For the parser and the help. */
#pragma once

#include "cli/options.h"

typedef struct {
    const char *name;
    char letter;       /* its short form, or 0 */
    const char *value; /* what the help calls its value; NULL for a flag */
    const char *help;
} OptionEntry;

extern const OptionEntry option_table[OPTION_COUNT];

/* Stores the value of an option, which is NULL for a flag. */
bool option_take(Options *options, Option option, const char *value, Error *error);

/* Reads decimal digits, and nothing else, as a number from 1 to `most`. */
bool read_count(const char *text, size_t length, size_t most, size_t *count);
