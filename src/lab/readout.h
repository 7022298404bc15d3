/* The energy ledger, the watches and the state, as figures. They are read a few times a second:
 * faster, nobody could follow them, and they would cost more to send than the picture. */
#pragma once

#include "lab/bounds_lookahead.h"
#include "lab/menu.h"

enum { MOST_READINGS = 48 };

/* Zeroed it has read nothing. */
typedef struct {
    double t;
    Ledger ledger;
    double peak_energy;
    size_t count, watch_count; /* the watches and multipliers come first, then the state */
    struct {
        size_t column;
        double value, peak;
    } readings[MOST_READINGS];

    /* Where not all the watches fit, the menu's pointer goes on through them. */
    bool crowded;
    size_t chosen; /* from 1; 0 while the pointer is in the menu */
    int top;
} Readout;

void readout_take(Readout *readout, const Sim *sim);

/* The rows that it needs for the energy and the watches. Any more are used for the state. */
int readout_height(const Readout *readout);

/* The chosen watch. */
MenuLine readout_line(const Readout *readout, const Sim *sim, int digits);

/* The reach gives the bars their scale. Returns the number of rows that it used. */
int readout_render(Readout *readout, const Sim *sim, const MotionBounds *reach,
                   const Canvas *canvas);
