/* What the panels are shown of the lab. They change nothing but where things were last drawn. */
#pragma once

#include "lab/experiment.h"
#include "lab/key_guide.h"
#include "lab/lesson/attempt.h"
#include "lab/menu.h"
#include "lab/messages.h"
#include "lab/panels/layout.h"
#include "lab/picker.h"
#include "lab/playback.h"
#include "lab/prompt.h"
#include "lab/readout.h"
#include "lab/tabs.h"

/* What has the keys. */
typedef enum { FOCUS_RUN, FOCUS_PICKER, FOCUS_PRESETS, FOCUS_HELP } Focus;

/* What is open around the picture. */
typedef struct {
    Focus focus;
    size_t preset; /* the row of that list: 0 for the defaults */
    bool browsing; /* the menu has been used, so the status line describes the chosen row */
    bool scene_alone;
    bool recording;
    char begun[8];        /* keys of the picker that may be the start of a search */
    Glyphs glyphs_before; /* those */
    Glyphs fine_glyphs;   /* to go back to from ASCII */
} Chrome;

typedef struct {
    Look look;
    bool paused;
    const char *about; /* the system, in words; may be empty */
    const Chrome *chrome;
    const Experiment *experiment; /* NULL until a system has been picked */
    const Playback *playback;
    const Tabs *tabs;
    const Apparatus *apparatus;
    const Attempt *attempt; /* NULL unless a lesson is being done */
    const Lesson *offered;  /* while the student's name is asked for; else NULL */
    bool can_hand_in;
    const Messages *messages;
    const Prompt *prompt;
    const KeyGuide *hints, *help;

    /* These draw themselves, and keep their own camera or scrolling. */
    Stage *stage;
    Menu *menu;
    Readout *readout;
    Picker *picker;
} Overview;

/* Where things were last drawn, for the mouse. */
typedef struct {
    ScreenLayout layout;
    Rect menu, tabs[MOST_TABS];
    int list_top;     /* how far the presets or the help are scrolled */
    bool about_shown; /* in the panel, so the status line need not */
} Placement;

void compose_screen(const Overview *lab, Placement *placement, Screen *screen);

/* The row of the list of presets at that cell, or NOT_FOUND. */
size_t placement_preset_at(const Placement *placement, const Model *model, int x, int y);
