/* The state, the watches and the energy ledger, as figures. They are read a few times a second:
 * faster, nobody could follow them, and they would cost more to send than the picture. */
#pragma once

#include "core/sim/sim.h"
#include "lab/menu.h"

enum { MOST_READINGS = 48 };

/* Zeroed it has read nothing. */
typedef struct {
    double t;
    double age; /* the user's seconds since then */
    Ledger ledger;
    double peak_energy;
    size_t count;
    size_t first_watch, watch_count; /* with the multipliers */
    struct {
        size_t column;
        double value, peak; /* the value is nan if it is hidden */
        Touch touch;
    } readings[MOST_READINGS];

    /* Where not all the watches fit, the menu's pointer goes on through them. */
    bool crowded;
    size_t chosen; /* a watch, from 1; 0 while the pointer is in the menu */
    int top;
} Readout;

/* Leaves out what would give a hidden value away. */
void readout_take(Readout *readout, const Sim *sim);

/* The chosen watch. */
MenuLine readout_line(const Readout *readout, const Sim *sim, int digits);

/* A heading, and as many readings as there are rows for. */
void readout_render(Readout *readout, const Sim *sim, const Canvas *canvas);
