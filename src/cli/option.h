/* An option of the command line. One that a single command takes is defined in that command's file;
 * those that several share are here. */
#pragma once

#include "core/measure/task.h"
#include "term/console.h"

/* The member that the option's `read` filled in. Numbers are finite and in range. */
typedef struct {
    const char *text; /* as it was typed, in argv; NULL for a flag */
    Text *choices;    /* for completion: if set, option_read_choice lists its words there */
    union {
        Duration duration;
        double number;
        size_t count, choice;
        Size size;
    };
} OptionValue;

/* Two commands may each have their own of one name, if both or neither take a value. */
typedef struct Option {
    const char *name;
    const char *placeholder; /* what the help calls its value; NULL for a flag */
    const char *help;
    /* Optional: checks value->text, before anything is loaded, and fills in the rest. */
    bool (*read)(const struct Option *option, OptionValue *value, Error *error);
    char letter; /* its short form, or 0 */
} Option;

/* A list that ends with NULL. */
typedef const Option *const *OptionList;
#define OPTIONS(...) ((const Option *const[]){__VA_ARGS__, NULL})

extern const Option option_help, option_version;

extern const Option option_preset, option_method, option_tol, option_dt, option_threads;
#define STEPPING_OPTIONS &option_preset, &option_method, &option_tol, &option_dt, &option_threads

extern const Option option_output, option_force;
#define OUTPUT_OPTIONS &option_output, &option_force

extern const Option option_ascii, option_braille, option_color;
#define LOOK_OPTIONS &option_ascii, &option_braille, &option_color

extern const Option option_time, option_skip, option_every, option_of, option_plot, option_size;

/* Readers. A duration may be a formula in the settings, which the instrument will check. */
bool option_read_seconds(const Option *option, OptionValue *value, Error *error);  /* .number > 0 */
bool option_read_interval(const Option *option, OptionValue *value, Error *error); /* .duration */

/* For writing others. */
bool option_read_between(const Option *option, double least, double greatest, OptionValue *value,
                         Error *error);
bool option_read_choice(const Option *option, const char *const *words, size_t count,
                        OptionValue *value, Error *error);

/* Reads decimal digits, and nothing else, as a number from 1 to `most`. */
bool read_count(const char *text, size_t length, size_t most, size_t *count);
