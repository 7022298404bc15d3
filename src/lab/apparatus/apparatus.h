/* What a student sets up around a system: a stopwatch, photogates, a cursor and a pinned run. */
#pragma once

#include "lab/apparatus/photogate.h"
#include "lab/apparatus/pinned_run.h"
#include "lab/apparatus/stopwatch.h"

enum { MOST_GATES = 4 };

/* On a paused plot. */
typedef struct {
    bool out, marked;
    size_t row, mark; /* of the history */
} PlotCursor;

/* Zeroed, all is put away. */
typedef struct {
    Stopwatch stopwatch;
    Photogate gates[MOST_GATES];
    size_t gate_count;
    bool gates_used_last; /* and not the stopwatch */
    bool gates_behind;
    PlotCursor cursor;
    PinnedRun pin;
} Apparatus;

/* Puts all away; for when the columns change. */
void apparatus_clear(Apparatus *apparatus);
void apparatus_remove_gates(Apparatus *apparatus);

/* Call when the run has jumped. No reading outlives the settings that it was taken with. */
void apparatus_note_jump(Apparatus *apparatus, const Sim *sim, bool same_settings);

/* Brings the gates and the pinned run up to the sim. False if the budget ran out for the gates. */
bool apparatus_follow(Apparatus *apparatus, const Sim *sim, bool ended, size_t budget);

/* Whether any of them has yet to catch up. */
bool apparatus_is_behind(const Apparatus *apparatus);

/* Adds each gate's first passage or its latest; and for a lone gate's latest, the `period`. */
void apparatus_read_gates(const Apparatus *apparatus, bool first, Measurements *out);
bool apparatus_all_passed(const Apparatus *apparatus);

/* The row of the next maximum or minimum of a column, later or earlier; or else the same row. */
size_t next_extreme(const History *history, size_t column, size_t row, int way);
