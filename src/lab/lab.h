/* The lab: input and time in, cells out. It reads no clock and knows no terminal, so it runs the
 * same in a test, a recording and a terminal. */
#pragma once

#include "core/sim/sim.h"
#include "draw/cells.h"
#include "lab/input.h"

typedef struct {
    Look look;
    Stepping stepping;
    bool paused;
    bool kiosk;                 /* no editor, and no writing of files */
    bool shares_server;         /* so an edit may not make the system large */
    struct Tray *tray;          /* where lessons are handed in, or NULL; it outlives the lab */
    const char *student;        /* who does them; NULL to ask */
    const struct LabData *data; /* to lay over the time plot, or NULL; it outlives the lab */
} LabOptions;

typedef struct Lab Lab;

/* Owns the system and the setup from here on, even if it fails. With NULL for both it opens on the
 * picker. */
Lab *lab_new(System *system, Setup *setup, LabOptions options, Error *error);
void lab_free(Lab *lab);

void lab_input(Lab *lab, Input input);

/* Whether a character would now go into a line of text, and not act as a key. */
bool lab_is_typing(const Lab *lab);

/* Whether that key would now quit at once, with nothing to confirm. */
bool lab_quits_on(const Lab *lab, Input input);

/* Lets `seconds` of the user's time pass, doing at most about `budget` nanoseconds of work as
 * sim_advance counts them. If that is too little the motion slows down, and the lab says so. */
void lab_tick(Lab *lab, double seconds, size_t budget);

/* Tells of each frame whether it was late. While they are, the work that can wait, such as a map's,
 * gets less and less of a tick's budget; it gets that back once they are not. */
void lab_note_frame(Lab *lab, bool late);

/* Whether ticks change anything. If not, only input does, or the model's file. */
bool lab_is_moving(const Lab *lab);

/* Fills every cell of a screen of any size. */
void lab_render(Lab *lab, Screen *screen);

/* What the lab wants of whoever runs it. Each request is handed out once. */
typedef enum {
    LAB_WANTS_NOTHING,
    LAB_WANTS_QUIT,
    LAB_WANTS_COPY,              /* of lab_copied_text, to the user's clipboard */
    LAB_WANTS_RECORDING_TOGGLED, /* answer with lab_set_recording */
    LAB_WANTS_EDITOR             /* run it on lab_model_path, then call lab_reload */
} LabRequest;

LabRequest lab_take_request(Lab *lab);
const char *lab_copied_text(const Lab *lab);

/* The file that the model came from, or NULL. */
const char *lab_model_path(const Lab *lab);

/* Gives that file and those that it uses, and their number. Call lab_reload when one changes. */
size_t lab_model_files(const Lab *lab, const char **paths, size_t most);
void lab_reload(Lab *lab);

void lab_set_recording(Lab *lab, bool recording);
void lab_set_background(Lab *lab, Background background);

/* Shows a passing message. Like a caption, the text may hold anything. */
void lab_notify(Lab *lab, const char *message);

/* Opens a lesson of the catalogue, or a file. With no student, it first asks for a name. */
bool lab_open_lesson(Lab *lab, const char *name, const char *student, Error *error);

/* Does what the user would by typing that line at the prompt. */
bool lab_command(Lab *lab, const char *line, Error *error);

/* For scripts. A caption stays until the next; an empty one clears it. */
void lab_set_caption(Lab *lab, const char *caption);
bool lab_open_system(Lab *lab, const char *name, Error *error);
bool lab_apply_preset(Lab *lab, const char *name, Error *error);
bool lab_assign(Lab *lab, const char *name_equals_value, Error *error);

/* The running system, or NULL before one has been picked. */
const Sim *lab_sim(const Lab *lab);
