/* The lessons, and the systems by topic, beside a description and a live preview of the chosen one.
 */
#pragma once

#include "core/system/catalogue.h"
#include "lab/experiment.h"
#include "lab/input.h"
#include "lab/panel.h"

typedef struct {
    const char *name; /* as system_load or lesson_load takes it */
    const char *topic, *title;
    bool is_lesson;
} PickerEntry;

/* Zeroed it is closed. */
typedef struct {
    Catalogue catalogue, lessons;
    LIST(PickerEntry) entries; /* lessons, then systems; of each, a teacher's own first */
    size_t chosen;
    Text search;    /* only entries that hold it are listed */
    bool searching; /* so every character is part of it */
    int top;
    Rect list; /* on the screen, at the last render */

    size_t previewed;    /* the entry that `preview` or `error` is about */
    Experiment *preview; /* NULL if it does not load */
    Text about;
    Error error;
    double rested; /* seconds since the preview came to its end */
} Picker;

/* Starts on the system of that name; with NULL, at the top. */
void picker_open(Picker *picker, const char *name);
void picker_close(Picker *picker);

/* The chosen entry; NULL if the search has found none. */
const PickerEntry *picker_entry(const Picker *picker);

/* The entry at that cell of the screen, or NOT_FOUND. */
size_t picker_entry_at(const Picker *picker, int x, int y);

/* Chooses the lesson of that name, or if that is empty the first. */
bool picker_find_lesson(Picker *picker, const char *name);

void picker_move(Picker *picker, Move move);

/* Starts a search for that text, if any entry holds it. */
bool picker_search_for(Picker *picker, const char *text);

/* Takes a key for the search, if it is one. */
bool picker_type(Picker *picker, Input input);

void picker_tick(Picker *picker, double seconds, size_t budget);
void picker_render(Picker *picker, const Canvas *canvas);
