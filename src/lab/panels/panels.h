/* The parts of the screen, which whole_screen.c puts together. */
#pragma once

#include "lab/panels/overview.h"

void draw_scene(const Overview *lab, const Canvas *canvas);
void draw_header(const Overview *lab, Placement *placement, const Canvas *screen);
void draw_side_panel(const Overview *lab, Placement *placement, const Canvas *screen);
void draw_presets(const Overview *lab, Placement *placement, const Canvas *panel);
void draw_help(const Overview *lab, Placement *placement, const Canvas *canvas);
void draw_hints(const KeyGuide *hints, const Canvas *bar);

/* The status line, and whatever covers it. */
void draw_messages(const Overview *lab, const Placement *placement, const Canvas *screen);

/* As sim_drift, worded for the screen. */
bool drift_warning(const Experiment *experiment, Error *warning);

/* These return the rows that they take; on a canvas of no height they measure. */
int draw_lesson_strip(const Overview *lab, const Canvas *canvas);
int draw_apparatus(const Overview *lab, const Canvas *canvas);

int energy_rows(const Overview *lab);
void draw_energy(const Overview *lab, const Canvas *canvas);

/* The first of an entry's keys, or the first two if they are a pair. */
typedef struct {
    char text[32];
} KeyLabel;

KeyLabel key_label(Look look, const char *keys);
