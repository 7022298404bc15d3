/* The commands, and what they share. */
#pragma once

#include <stdio.h>

#include "cli/options.h"
#include "core/base/store.h"

typedef enum {
    STATUS_OK,
    STATUS_FAILED, /* a bad model, a failed run, or output that could not be written */
    STATUS_USAGE   /* a bad command line, its settings and preset included */
} Status;

typedef struct Command {
    const char *name;    /* empty for the lab */
    const char *summary; /* a line for the list of commands */
    const char *details; /* for its own --help */
    const char *example;
    enum { SYSTEM_NEEDED, SYSTEM_OPTIONAL } system;
    const char *subject; /* what the help calls the first operand, if that is no system */
    const char *operand; /* what the help calls a second operand, which it then needs; or NULL */
    OptionList options;
    OptionList needs; /* one of these; may be NULL */
    bool sweeps;
    /* Only for the commands of release 1. Any other name, if it stands alone, opens the user's
     * system or file of that name, where there is one. */
    bool reserved;
    Status (*run)(const Options *options);
} Command;

/* Each is defined in its own file in commands/. The lab comes first. */
extern const Command *const commands[];
extern const size_t command_count;
extern const Command command_lab;

/* The command of that name, and the name that a word is a slip for. NULL if there is none. */
const Command *command_find(const char *name);
const char *command_guess(const char *word);

const Option *command_option(const Command *command, const char *name); /* or NULL */
bool command_takes_settings(const Command *command);

/* Answers --help or --version. */
Status command_help(const Options *options);

/* These write to standard error. `report` returns the status that it is given. */
Status report(Status status, const Error *error);
Status report_text(Status status, const char *format, ...) PRINTF_LIKE(2, 3);
void report_note(const Error *note);
void report_warnings(const Warnings *warnings);

/* The helpers below report their own failures, and then leave nothing to free. */

/* Loads options->system, applies the preset and then the settings, resolves them unless sweeps are
 * still to be added, and reports any warnings. The caller frees the setup and then the system. */
Status load_system(const Options *options, System **system, Setup **setup);

/* Starts a sim with the options' stepping, and reports its note. */
Status start_sim(const Options *options, const System *system, const Setup *setup, Sim **sim);

/* The status that a failure of sim_new calls for. */
Status blame_for_start(const System *system, const Error *error);

/* Where a command's answer goes: the file of -o, or else standard output. */
typedef struct {
    StoredFile file;
    Text waiting;
    size_t pieces; /* that have been written; the first of a table is its header */
} Output;

/* An existing file will be replaced, but a model or a cast only with --force. "-" is standard
 * output. */
Status output_open(Output *output, const Options *options);

/* Write whole lines. These are false once a write has failed; output_close reports it. */
bool output_write(Output *output, const char *bytes, size_t length);
bool output_flush(Output *output);

/* One of these ends it. The second is for a command with no answer, and leaves an old file be. */
Status output_close(Output *output);
void output_abandon(Output *output);

/* From any thread, when the program must end at once: keeps the rows so far, if there are any. */
void output_cut_short(void);

/* Opens, writes the whole text, and closes. */
Status output_text(const Options *options, const Text *text);
