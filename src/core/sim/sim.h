/* A running copy of a system. Steps never bend to the output: a sample is read from the dense
 * output of a step, so the motion is the same however it is watched. */
#pragma once

#include "core/base/budget.h"
#include "core/ode/stepping.h"
#include "core/system/columns.h"
#include "core/system/event.h"
#include "core/system/linearisation.h"
#include "core/system/scene.h"
#include "core/system/setup.h"
#include "core/system/system.h"

typedef enum {
    SIM_BUSY,    /* the budget ran out first */
    SIM_REACHED, /* the time asked for */
    SIM_TRIPPED, /* the trigger */
    SIM_STOPPED, /* a `stop when`; it stays so until a restart, an edit or a restore */
    SIM_FAILED   /* likewise */
} Outcome;

typedef struct {
    double kinetic, potential; /* without T and V: q' A q' / 2, and the rest of the energy */
    double energy, work;
    double heat, edits; /* work = driving - heat + edits */
    double error;       /* the change of energy - work, over the largest kinetic energy sampled */
    bool jacobi;        /* the model has T and V, and `energy` is not their sum */
} Ledger;

typedef struct Sim Sim;
struct Trigger;

/* Takes its own copy of the setup, resolves it, and starts at t = 0. NULL on failure.
 * If the setup has other counts, sim_system and sim_setup are built anew for them. */
Sim *sim_new(const System *system, const Setup *setup, Stepping stepping, Error *error);
Sim *sim_clone(const Sim *sim); /* goes on exactly as the original; NULL if memory ran out */
void sim_free(Sim *sim);

const System *sim_system(const Sim *sim);
const Setup *sim_setup(const Sim *sim);
Stepping sim_stepping(const Sim *sim);
const char *sim_method_name(const Sim *sim); /* of the one at work, so never "auto" */
bool sim_has_choice_of_method(const Sim *sim);

/* Starts again from t = 0 with another setup of the same model, or with its own if that is NULL.
 * The columns change only if a structural setting did. On failure the sim is as it was. */
bool sim_restart(Sim *sim, const Setup *setup, Error *error);

/* Changes parameters at the present instant, keeping the coordinates and rates, and books the
 * energy's jump as work. Structural settings must not differ. On failure the sim is as it was. */
bool sim_retune(Sim *sim, const Setup *setup, Error *error);

/* Changes the method or the step from the present instant on. */
bool sim_set_stepping(Sim *sim, Stepping stepping, Error *error);

/* Moves on to `until`, or to the first instant after the present one at which the optional trigger
 * trips. `budget` may be NULL; otherwise each step takes its rough cost in nanoseconds from it, and
 * at 0 the call returns. Whatever the outcome, the values are then those at sim_time. */
Outcome sim_advance(Sim *sim, double until, struct Trigger *trigger, size_t *budget);

double sim_time(const Sim *sim);

/* The length of the latest step: a measure of how quickly things change. */
double sim_step_size(const Sim *sim);

/* What a step takes from a budget. A step is never cut short, however little of that is left. */
size_t sim_step_cost(const Sim *sim);

/* Roughly the bytes that it would take if restarted with that resolved setup; 0 if they are few. */
double sim_memory_with(const Sim *sim, const Setup *setup);

/* Whether the method's order is so high that a step may hold a good part of a swing. */
bool sim_has_long_steps(const Sim *sim);

/* Whether its forces have kinks or jumps, or it has events. */
bool sim_is_piecewise(const Sim *sim);

/* Why it stopped or failed. The message starts with "t = ". */
const Error *sim_ending(const Sim *sim);

/* What the last start had to do, such as moving onto a constraint, or NULL. */
const Error *sim_note(const Sim *sim);

/* When the motion was found to be stiff, and Radau's method took over; 0 if it never was. */
double sim_stiff_since(const Sim *sim);

/* Whether energy - work has left the accuracy that was asked for; if so, when and the likely cause.
 */
bool sim_drift(const Sim *sim, Error *warning);

const ColumnLayout *sim_places(const Sim *sim);
size_t sim_column_count(const Sim *sim);
const Column *sim_columns(const Sim *sim);
size_t sim_find_column(const Sim *sim, const char *name, Error *error); /* or NOT_FOUND */

/* By column. Only a watch can be infinite or nan; show it as an empty cell. */
const double *sim_values(const Sim *sim);

Ledger sim_ledger(const Sim *sim);

/* The events of the latest instant that had a transition; returns their number. */
size_t sim_events(const Sim *sim, const Event **events);
double sim_event_time(const Sim *sim); /* of that instant */

/* What the contact or the friction is doing whose force a column is; TOUCH_NONE for other columns.
 */
Touch sim_touch(const Sim *sim, size_t column);

/* Clears the scene and fills it. It stays empty if the model draws nothing. */
void sim_draw(Sim *sim, Scene *scene);

/* The same, with each shape's velocity and acceleration unless the engine steps itself. They are
 * good enough to draw if `time_scale` is within a hundred times the motion's own. */
void sim_draw_rates(Sim *sim, double time_scale, Scene *scene);

/* The whole state, with the setup and the step controller. It restores into any sim of the same
 * system and structure, which then goes on to the bit as the saved one would have. */
typedef struct Snapshot Snapshot;
Snapshot *sim_save(const Sim *sim); /* NULL if memory ran out */
bool sim_restore(Sim *sim, const Snapshot *snapshot, Error *error);
size_t snapshot_bytes(const Snapshot *snapshot);
void snapshot_free(Snapshot *snapshot);

/* Capabilities, which a system may lack. */

/* The number of generalized coordinates; 0 if they and their rates are not the whole state. */
size_t sim_degrees(const Sim *sim);

/* Their present values, followed by their rates; and the rates alone. */
const double *sim_phase(const Sim *sim);
const double *sim_rates(const Sim *sim);

/* These are worked out at each call. They need a state. */
const double *sim_accelerations(const Sim *sim);
const double *sim_var_rates(const Sim *sim);

/* The numbers in a whole state: the coordinates, the rates and then the vars. See column_of_state.
 */
size_t sim_state_count(const Sim *sim);

/* Whether the equations of motion, at the present parameters, change with t. */
bool sim_depends_on_time(const Sim *sim);

/* The setting that starts the column of a part of the state. */
SettingKey sim_start_key(const Sim *sim, size_t column);

/* Puts the system, at the present time, at the allowed state nearest to `phase` (the coordinates,
 * then the rates), and books the energy's jump as work. Needs degrees. Allocates nothing. On
 * failure the sim is as it was. */
bool sim_place(Sim *sim, const double *phase, Error *error);

/* The same for a whole state, vars included. */
bool sim_place_state(Sim *sim, const double *state, Error *error);

size_t sim_constraint_count(const Sim *sim);
bool sim_linearise(Sim *sim, Linearisation *linearisation, Error *error);
