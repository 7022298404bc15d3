/* Commands as they are written: at the prompt, in a lesson, or after their times in a script. */
#pragma once

#include "lab/commands/named_command.h"

enum { SCRIPT_TIME_LIMIT = 24 * 60 * 60 };

/* One call of a command. */
typedef struct {
    double time; /* seconds from the start of the cast */
    const NamedCommand *command;
    const char *text;
    int choice;
    Input key;
    SourceSpan place; /* its `file` is the author, or NULL at the prompt */
} Cue;

/* Zeroed it is empty. Destroy it even after a failure. */
typedef struct {
    const char *path;
    Text source;
    Arena arena;
    LIST(Cue) cues; /* in order of time, with any `end` last */
} Script;

/* Both take any encoding that document.h does. `path` must outlive the script. */
bool script_read(Script *script, const char *path, Error *error);
bool script_parse(Script *script, const char *path, const char *bytes, size_t length, Error *error);
void script_destroy(Script *script);

/* cues.c. Spans are of the script's source. */

/* Adds the cues of one command and its argument. */
bool script_add_line(Script *script, Span line, double time, Error *error);
SourceSpan script_place(const Script *script, Span span);

/* The command that a line starts with, or NULL. */
const NamedCommand *command_starting(Span line);

bool cue_is(const Cue *cue, const char *command);

/* A failure is given the cue's place. */
bool cue_perform(const Cue *cue, Lab *lab, Error *error);
