/* The inside of a Lab, and what its files offer each other. For lab/ only, and not for its views.
 */
#pragma once

#include "lab/experiment.h"
#include "lab/layout.h"
#include "lab/menu.h"
#include "lab/picker.h"
#include "lab/prompt.h"
#include "lab/readout.h"

enum { MOST_TABS = 16, MOST_REQUESTS = 8 };

/* What has the keys. */
typedef enum { FOCUS_RUN, FOCUS_PICKER, FOCUS_PRESETS, FOCUS_HELP } Focus;

struct Lab {
    LabOptions options;     /* as they are now: keys change the glyphs and the pause */
    Experiment *experiment; /* NULL until a system has been picked */
    Focus focus;
    bool recording;
    double age; /* the user's seconds that this system has run */

    int speed;             /* doublings of the time scale */
    double wanted, gained; /* the run's time that was asked for of late, and that it made */
    double timed;          /* over so many of the user's seconds */
    double kept_up;        /* the share that it made: 1 unless it is too heavy */

    size_t tab; /* 0 is the scene alone; then come lab_views */
    void *views[MOST_TABS];

    Menu menu;
    bool browsing; /* the menu has been used, so the status line describes the chosen row */
    Readout readout;
    double reading_age; /* in the user's seconds */
    Picker picker;
    size_t preset; /* the row of the list: 0 for the defaults */
    int list_top;  /* how far the presets or the help are scrolled */
    Prompt prompt;

    Text notice; /* goes after a while, or at the next key */
    Ink notice_ink;
    double notice_seconds;
    Text fault; /* why the file did not reload; stays until it does */
    Text caption;

    Text file_name; /* to be written, if the user agrees to replace it */
    void (*compose)(Lab *lab, const char *path, Text *out);

    ScreenLayout layout; /* of the last render, as are the places below */
    Rect menu_area, tab_areas[MOST_TABS + 1];
    bool about_shown; /* in the panel, so the status line need not */
    size_t held;      /* the shape that the mouse is holding, or NOT_FOUND */
    bool moved;       /* and it has been dragged */

    LabRequest requests[MOST_REQUESTS];
    size_t request_count;
};

/* lab.c */
void lab_request(Lab *lab, LabRequest request);
void lab_say(Lab *lab, Ink ink, const char *format, ...) PRINTF_LIKE(3, 4);
void lab_complain(Lab *lab, const Error *error);
void lab_show_tab(Lab *lab, size_t tab);
void lab_take_readings(Lab *lab);
void lab_drop_views(Lab *lab);
void lab_set_focus(Lab *lab, Focus focus);

/* The view that is shown, or NULL, and its state. */
const ViewKind *lab_view_kind(const Lab *lab);
void *lab_view(const Lab *lab);

/* The run's seconds for each of the user's. */
double lab_rate(const Lab *lab);

/* Whether the model is too heavy for that rate. */
bool lab_is_slowed(const Lab *lab);

/* Forgets how well it has kept up. */
void lab_time_afresh(Lab *lab);

/* Runs towards the experiment's goal, for as long as a key may take. */
void lab_catch_up(Lab *lab);

/* changes.c */
void lab_install(Lab *lab, Experiment *experiment);
bool lab_restart(Lab *lab, const Setup *setup, Error *error);
bool lab_set(Lab *lab, SettingKey key, const char *typed, Error *error);
bool lab_start_here(Lab *lab, Error *error);
void lab_note_edit(Lab *lab);
void lab_rewind(Lab *lab, double t);

/* reload.c: opens a changed file or a copy in place of the running system, keeping what it can of
 * the settings. It owns the new one even if it fails. */
bool lab_replace_system(Lab *lab, System *system, Error *error);

/* files.c */
void lab_edit_model(Lab *lab);
void lab_save_experiment(Lab *lab);
void lab_export_history(Lab *lab);

/* choices.c */
void lab_choose(Lab *lab, int which); /* as panel_move */
void lab_nudge(Lab *lab, double presses);
void lab_ask_value(Lab *lab);
void lab_accept_choice(Lab *lab);
void lab_move_choice(Lab *lab, int which); /* as panel_move */
void lab_use_shortcut(Lab *lab, const Shortcut *shortcut);

/* keys.c: the shown view's keys, and what a key does in the present mode if no view takes it. */
ActionTable lab_view_keys(const Lab *lab);
const Action *lab_find_action(const Lab *lab, Input input, int *which);

/* render.c: the row of the list of presets at that cell, or NOT_FOUND. */
size_t lab_preset_at(const Lab *lab, int x, int y);

/* mouse.c */
void lab_point(Lab *lab, Input input);
void lab_let_go(Lab *lab);

/* help.c, header.c, status.c and hints.c */
void lab_render_help(Lab *lab, const Canvas *canvas);
void lab_render_header(Lab *lab, const Canvas *screen);
void lab_render_status(const Lab *lab, const Canvas *bar);
void lab_render_messages(const Lab *lab, const Canvas *screen);
void lab_render_hints(const Lab *lab, const Canvas *bar);
