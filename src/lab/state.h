/* The parts of a Lab, and what the files that change them offer each other. Panels see an Overview
 * instead, and views what view.h offers. */
#pragma once

#include "lab/panels/overview.h"
#include "lab/ramps.h"

enum { MOST_REQUESTS = 8 };

/* The notebook being filled over a range of a setting. Zeroed there is none. */
typedef struct {
    SettingKey key;
    const char *name; /* of the setting; it lasts as long as `unvaried` */
    double from, to;
    size_t count, done;
    size_t tab; /* of the view that measures; TAB_SCENE for the gates */
} Variation;

struct Lab {
    LabOptions options;     /* as they are now: keys change the glyphs and the pause */
    Experiment *experiment; /* NULL until a system has been picked */
    Playback playback;
    Ramps ramps;
    Tabs tabs;
    Apparatus apparatus;
    Notebook notebook;
    Variation variation;
    Setup *unvaried;        /* to go back to after the latest variation; may be NULL */
    Attempt *attempt;       /* NULL unless a lesson is being done */
    Lesson *offered_lesson; /* while the student's name is asked for */
    Menu menu;
    Readout readout;
    Picker picker;
    Prompt prompt;
    Messages messages;
    Chrome chrome;
    Placement placement;

    struct {
        size_t shape; /* that the mouse is holding, or NOT_FOUND */
        bool moved;
    } grip;
    struct {
        Text name; /* of a file to be written, if the user agrees to replace it */
        void (*compose)(Lab *lab, const char *path, Text *out);
    } draft;
    struct {
        LabRequest items[MOST_REQUESTS];
        size_t count;
    } requests;
};

/* lab.c */
void lab_request(Lab *lab, LabRequest request);
void lab_say(Lab *lab, Ink ink, const char *format, ...) PRINTF_LIKE(3, 4);
void lab_complain(Lab *lab, const Error *error);
void lab_show_tab(Lab *lab, size_t tab);
void lab_drop_views(Lab *lab);
void lab_set_focus(Lab *lab, Focus focus);
void lab_tell(Lab *lab, Ink ink, const char *first, const char *more); /* until the next key */
bool lab_is_in_lesson(const Lab *lab);
void lab_review(Lab *lab); /* after anything that may have moved a lesson on */
void lab_confirm(Lab *lab, const char *warning, const char *question, Answer answer);
const char *lab_loss_on_leaving(const Lab *lab); /* as a sentence, or NULL if nothing is lost */

/* noting.c */
bool lab_note_reading(Lab *lab, Error *error);
bool lab_begin_variation(Lab *lab, Variation variation, Error *error);
void lab_work_on_variation(Lab *lab, size_t budget);

/* ticking.c */
double lab_rate(const Lab *lab); /* the run's seconds for each of the user's */
void lab_catch_up(Lab *lab);     /* runs towards the goal, for as long as a key may take */

/* changes.c. A hurried edit leaves the framing for later, as others may follow at once. */
typedef enum { EDIT_ALONE, EDIT_HURRIED } EditPace;
void lab_install(Lab *lab, Experiment *experiment);
bool lab_adopt_system(Lab *lab, System *system, Error *error); /* owns it even if it fails */
bool lab_restart(Lab *lab, const Setup *setup, Error *error);
bool lab_restart_with(Lab *lab, const SettingKey *keys, const double *values, size_t count,
                      Error *error);
bool lab_may_change(const Lab *lab, size_t setting, Error *error);
bool lab_set(Lab *lab, SettingKey key, const char *typed, Error *error);
bool lab_set_number(Lab *lab, SettingKey key, double value, Error *error); /* hurried */
bool lab_start_here(Lab *lab, Error *error);
void lab_note_edit(Lab *lab, EditPace pace);
void lab_rewind(Lab *lab, double t);

/* Reads the "NAME =" that a text starts with, and gives what follows. NULL on failure. */
const char *lab_read_key(const Lab *lab, const char *text, SettingKey *key, Error *error);

/* reload.c: opens a changed file or a copy in place of the running system, keeping what it can of
 * the settings. It owns the new one even if it fails. */
bool lab_replace_system(Lab *lab, System *system, Error *error);

/* mouse.c */
void lab_point(Lab *lab, Input input);
void lab_let_go(Lab *lab);
