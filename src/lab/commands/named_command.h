/* All that the lab can be told to do. Keys, the prompt, scripts and lessons all come to this one
 * table, and the help and the manual are made from it. */
#pragma once

#include "lab/commands/span.h"
#include "lab/lab.h"
#include "lab/prompt.h"

typedef enum {
    ARGUMENT_NONE,
    ARGUMENT_CHOICE,      /* one of the command's choices */
    ARGUMENT_NAME,        /* perhaps in quotes */
    ARGUMENT_WORDS,       /* to the end of the line, unless they are in quotes */
    ARGUMENT_FORMULA,     /* up to a comment */
    ARGUMENT_ASSIGNMENTS, /* a call for each */
    ARGUMENT_KEYS,        /* a call for each */
    ARGUMENT_TYPING       /* a call for each character */
} ArgumentKind;

enum {
    NEEDS_SYSTEM = 1,
    NEEDS_FILES = 2,      /* so not in a kiosk */
    NEEDS_AUTHOR = 4,     /* only a script or a lesson may give it */
    NEEDS_LIST = 8,       /* the picker, the presets or the help is open */
    NEEDS_STUDENT = 16,   /* who is doing a lesson */
    NEEDS_NO_LESSON = 32, /* it would get round a lesson's locks, or give an answer away */
    NEEDS_CURSOR = 64     /* the plot cursor is out */
};

enum { NO_CHOICE = -1 };

typedef struct {
    Lab *lab;
    const char *text; /* the argument; may be empty */
    int choice;       /* its place among the command's choices, or NO_CHOICE */
    Input key;
    const char *author; /* the path of the script or lesson that gives it; NULL for the user */
    Error *error;
} Call;

typedef struct {
    const char *name;
    ArgumentKind argument;
    const char *usage;   /* the argument in capitals; or the choices, with a | between them */
    const char *example; /* of an argument that a script must give. A user is asked for it. */

    /* As in an Action. One key gives no argument. Several go round the choices or, if there are
     * none, give their own names. */
    const char *keys;
    const char *hint, *help;
    unsigned needs;
    bool (*run)(Call call); /* NULL if it is for whoever records the cast */
    void (*offer)(const Lab *lab, Completions *completions); /* words for its argument */
} NamedCommand;

typedef struct {
    const char *title;
    const NamedCommand *commands;
    size_t count;
} CommandGroup;

extern const CommandGroup session_commands, setting_commands, motion_commands, picture_commands,
    apparatus_commands, cursor_commands, notebook_commands, lesson_commands, file_commands,
    list_commands, script_commands;

/* In the order of the help. */
extern const CommandGroup *const command_groups[];
extern const size_t command_group_count;

/* The command of that number, counting through the groups; NULL after the last. */
const NamedCommand *named_command_at(size_t index);

/* Whether the lab, as it is now, would take the command; if not, why. */
bool named_command_is_possible(const NamedCommand *command, const Lab *lab, bool authored,
                               Error *error);

bool named_command_run(const NamedCommand *command, Call call);

/* Words for `offer`. */
void offer_settings(const Lab *lab, Completions *completions);
void offer_columns(const Lab *lab, Completions *completions);
void offer_views(const Lab *lab, Completions *completions);

/* Reads the "NAME =" of an argument, if the caller may change that setting, and gives what follows.
 * NULL on failure. */
const char *call_read_key(Call call, SettingKey *key);

/* What the setting would come to, if the model allows that value. */
bool call_evaluate(Call call, SettingKey key, Span value, double *number);

/* As tab_named, with an error. */
size_t tab_find(const char *name, Error *error);

/* Fills an empty text with the path of that file beside the author's, or else with the name. */
void path_beside(const char *name, const char *author, Text *out);

/* Fills an empty text with what system_load takes. A built-in system is found in any case, and a
 * file beside the author's before any other. `author` may be NULL. */
void system_name_for(const char *typed, const char *author, Text *out);
