/* The views that Tab reaches, and what the lab offers them. */
#pragma once

#include "draw/canvas.h"
#include "lab/action.h"
#include "lab/apparatus/apparatus.h"
#include "lab/apparatus/notebook.h"
#include "lab/history.h"
#include "lab/lab.h"

typedef enum {
    RUN_RESTARTED, /* from t = 0, perhaps with other settings; the history is empty again */
    RUN_EDITED,    /* a parameter, the method or the state changed at the present instant */
    RUN_REWOUND    /* the time went back, and the history was cut to it */
} RunChange;

/* A view is created when it is first shown, and destroyed when the system or its columns change.
 * Until then lab_sim stays the same object. Functions from `changed` on may be NULL. */
typedef struct {
    const char *name;  /* one short word for its tab */
    const char *title; /* for the help and the manual */
    char key;          /* that goes straight to it, if it is past the digits; or 0 */
    bool wide;         /* the scene is not shown beside it, unless the window is very wide */
    bool fills;        /* nor is the panel */

    /* While it is shown its keys come before the lab's. The lab leaves d f g n o u y z
     * and D N U Y Z free. A view that takes the arrows leaves h j k l to the menu. */
    const Action *actions;
    size_t action_count;
    size_t data_action_count; /* so many of the last need measurements, as the help knows */

    void *(*create)(Lab *lab);
    void (*destroy)(void *view);

    /* The canvas is blank, and of any size. The same state must give the same cells. */
    void (*render)(void *view, const Canvas *canvas);

    /* Called whether it is shown or not, so it should only take note. */
    void (*changed)(void *view, RunChange change);

    /* Called after the run has advanced, only while it is shown, and while paused too if it is
     * busy. It does at most about `budget` of work, as sim_advance counts it. */
    void (*tick)(void *view, size_t budget);
    bool (*is_busy)(const void *view);

    /* Other copies of the system, to be drawn behind the lab's own. Returns how many. */
    size_t (*companions)(void *view, const Scene **scenes);

    /* The mouse within the canvas of the last render, in that canvas's cells. */
    void (*point)(void *view, Input input);

    /* Adds what it has measured or, if it has a cursor, what is under that. False until it has. */
    bool (*read)(const void *view, Measurements *readings);

    /* For a view that has a cursor: the column that it plots first, and over what span of time. */
    size_t (*plotted)(const void *view, double *span);

    /* Called when the present run is pinned. */
    void (*pinned)(void *view);

    /* For the commands `show` and `span`. */
    bool (*take_columns)(void *view, const char *names, Error *error);
    void (*set_span)(void *view, double seconds);
} ViewKind;

/* In the order of their tabs. The first is the one that a model with no picture opens on. */
extern const ViewKind *const lab_views[];
extern const size_t lab_view_count;

const History *lab_history(const Lab *lab);
const Apparatus *lab_apparatus(const Lab *lab);
const Notebook *lab_notebook(const Lab *lab);
const struct LabData *lab_data(const Lab *lab); /* or NULL */

/* As lab_command, but a failure is shown to the user. */
void lab_order(Lab *lab, const char *line);

/* Opens the prompt with that text already typed. */
void lab_open_prompt(Lab *lab, const char *typed);

/* The system's time that passes in one of the user's seconds at normal speed: 1, unless the system
 * is very quick or very slow. The history's interval is a hundredth of it. */
double lab_time_scale(const Lab *lab);

/* The lowest potential energy that is known, from which energies are shown. */
double lab_least_potential(const Lab *lab);

/* Restarts, unpaused, with these values for the settings, in SI. It calls `changed` on every view
 * before it returns. On failure it shows the reason, and nothing has changed. */
bool lab_start_with(Lab *lab, const SettingKey *keys, const double *values, size_t count);

/* Asks for a line of text at the foot of the screen. If `answer` refuses it, the error is shown
 * and the user can mend the text. The question is dropped if the view is destroyed. */
typedef bool (*Answer)(void *target, const char *text, Error *error);
void lab_ask(Lab *lab, const char *question, const char *initial, Answer answer, void *target);
