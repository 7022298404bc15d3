/* An instrument at work on a sim. A task never advances the sim itself: it asks for one request at
 * a time. So the same code serves a command, a live view on a budget, and a lane of an ensemble. */
#pragma once

#include "core/measure/selection.h"
#include "core/sim/batch.h"

/* A time in seconds, or a formula in the system's settings such as "2 pi / w". Zeroed it stands
 * for a default, so a true zero is the formula "0". */
typedef struct {
    double seconds;
    const char *formula; /* wins unless it is NULL */
} Duration;

typedef struct InstrumentKind InstrumentKind;

/* What to measure. Its strings and options must outlive its tasks. Times count from t = 0. */
typedef struct {
    const InstrumentKind *kind;
    Duration skip;         /* nothing before this counts, nor before the sim's time at the start */
    Duration time;         /* the end: 0 for the kind's default span; may be INFINITY */
    Duration every;        /* between rows, strobes or samples; 0 for the default */
    const char *of;        /* a column; NULL for the first after t */
    const char *condition; /* as in trigger.h */
    const void *options;   /* the kind's own, if its header has a struct for them; or NULL */
    Selection selection;
} Instrument;

/* The kinds that need no header of their own, and the rows that they give. */
extern const InstrumentKind instrument_trajectory; /* sim_values at each multiple of `every` */
extern const InstrumentKind instrument_section;    /* the same at each crossing, or else strobe */
extern const InstrumentKind instrument_events; /* t, event, kind, impulse, and then sim_values */
extern const InstrumentKind instrument_escape; /* when the condition first holds */

/* Takes a task's rows as they come. `add` may be NULL. */
typedef struct {
    void (*add)(void *context, const double *row);
    void *context;
} RowSink;

typedef enum {
    TASK_RUNNING,
    TASK_DONE,
    TASK_STOPPED, /* by a `stop when`; what it had measured until then stands */
    TASK_FAILED
} TaskState;

/* The first member of each kind's own struct. Others only read it, but for `argument`. */
typedef struct Task {
    Instrument instrument;
    RowSink sink;
    Table table;        /* the headings of the rows that its kind makes */
    Selector *selector; /* what they pass through; NULL if they are given as they are */
    Arena arena;        /* for whatever lives as long as the task */
    size_t of;
    Trigger *trigger; /* may be NULL; it is reset at each start */

    double argument; /* may be set before a start, for a kind that tabulates a function; else nan */

    Sim *sim;
    double from, until, every; /* the instrument's times, worked out */
    AdvanceRequest request;    /* the one that it asks for while it runs */
    TaskState state;
    size_t row_count;
    Error note; /* why it stopped or failed, or a remark; the message is empty if there is none */
} Task;

/* Whether the system has the capabilities that the instrument needs. */
bool instrument_suits(const Instrument *instrument, const Sim *sim, Error *error);

/* For sims with the columns of this one. NULL if the instrument makes no sense there, and why. */
Task *task_new(const Instrument *instrument, const Sim *sim, RowSink sink, Error *error);
void task_free(Task *task);

/* The headings of the rows that it gives; and whether they are instants, as RowSource has it. */
const Table *task_table(const Task *task);
bool task_gives_instants(const Task *task);

/* The time between its rows, if they come evenly; else 0. */
double task_row_interval(const Task *task);

/* Starts afresh from the present state of a sim, which the task borrows and will move on: give it
 * a clone of one that is on show. It may end at once. */
void task_begin(Task *task, Sim *sim);

/* Works until the task ends, its sim reaches `horizon` (which may be INFINITY), or the optional
 * budget runs out. The result does not depend on how the work was cut up. */
TaskState task_advance(Task *task, double horizon, size_t *budget);

/* For whoever advances the requests instead: call this when task->request has ended. */
void task_resume(Task *task);

/* How much of its span it has covered, from 0 to 1; 0 if it has no set end. */
double task_progress(const Task *task);

/* Gives a sim the quickest method, and the tolerance that suits the instrument or a map of its
 * answers, as far as the user has chosen neither. */
void instrument_tune(const Instrument *instrument, bool for_map, Sim *sim);
