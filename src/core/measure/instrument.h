/* What a kind of instrument provides, and what it may ask of its task. For measure/ only. */
#pragma once

#include "core/measure/task.h"

struct InstrumentKind {
    size_t size;             /* of its struct, which starts with a Task */
    double span;             /* the default time after the skip */
    double tolerance;        /* to use in place of the method's default, or 0 */
    double map_tolerance;    /* likewise, for a picture of many answers */
    bool keeps_method;       /* its rows are the motion itself, which stays with RK4 */
    const char *needs_phase; /* what it could not do without degrees; NULL if it needs none */
    bool instants;           /* these two are as in RowSource */
    size_t optional_columns;

    /* Adds the headings, and whatever else lasts from one start to the next. */
    bool (*create)(Task *task, const Sim *sim, Error *error);
    void (*destroy)(Task *task); /* optional; also gets a task that was left half made */

    /* Each of these asks for an advance or ends the task. `resume` follows an advance that reached
     * its end or tripped its trigger. */
    void (*begin)(Task *task);
    void (*resume)(Task *task);

    /* Optional: gives the last rows of a task that is done or has been stopped. */
    void (*conclude)(Task *task);
};

/* Roughly what an advance costs beyond its steps, in nanoseconds, with the row that it may give. */
size_t task_request_cost(const Task *task);

/* These copy the name. */
bool task_add_heading(Task *task, Heading heading, Error *error);
bool task_add_column(Task *task, const char *name, Unit unit, Error *error);

/* Asks for an advance of its sim, to `until` or the task's end, with or without task->trigger. */
void task_ask(Task *task, double until, bool triggered);

/* Makes the note one that a sweep keeps: the answer stands, but may mislead. */
void task_doubt(Task *task, const char *format, ...) PRINTF_LIKE(2, 3);

bool task_is_over(const Task *task); /* its sim has reached its end */
void task_add_row(Task *task, const double *row);
void task_finish(Task *task);
void task_fail(Task *task); /* with the error in task->note */

/* The value of the column `of`, and the column itself. */
double task_value(const Task *task);
const Column *task_column(const Task *task);

/* Whether that value is finite, as a watch may not be. If not, task->note says so. */
bool task_has_value(Task *task);

/* Where `steps` more steps of the present size would end; always later than now. */
double time_after_steps(const Sim *sim, double steps);
