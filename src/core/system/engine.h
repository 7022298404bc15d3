/* What a kind of system provides, and the inside of a Sim. For systems/ only.
 *
 * An engine other than the Lagrangian one has a built-in .mech file of its name, which holds its
 * title, parameters, requirements and presets and nothing else. */
#pragma once

#include "core/algebra/tape.h"
#include "core/sim/sim.h"

typedef struct Engine {
    const char *name;
    const SettingTraits *traits;
    size_t trait_count;
    const Shortcut *shortcuts;
    size_t shortcut_count;
    const char *own_method; /* the name of its stepping, if it refuses --method and --tol */

    /* Optional: makes and frees system->compiled. */
    bool (*compile)(System *system, Error *error);
    void (*discard)(void *compiled);

    /* From the structural settings: checks the limits, makes sim->body, adds the columns after t,
     * and sets state_size and step_cost. `destroy` also gets a body that was left half made. */
    bool (*create)(Sim *sim, Error *error);
    void (*destroy)(void *body);

    /* Reads the parameters and the stepping into the body. It leaves the state alone, for it is
     * also called before `start` and around a restore. */
    bool (*load_parameters)(Sim *sim, Error *error);

    /* Fills the zeroed state for t = 0. */
    bool (*start)(Sim *sim, Error *error);

    /* The state spans one step. This takes the next: its end becomes its start, and the new end's
     * time is returned in `end`. After a failure the old end must still be there to sample. */
    bool (*step)(Sim *sim, double *end, Error *error);

    /* Fills sim->values for a time within the step, without changing the state. */
    void (*sample)(Sim *sim, double t);

    /* Makes the instant t both ends of the step, before an edit. */
    void (*truncate_step)(Sim *sim, double t);

    /* Optional: after an edit's `tune`, mends whatever in the state came from the old parameters.
     */
    bool (*resume)(Sim *sim, Error *error);

    /* Adds the shapes of the last sample. */
    void (*draw)(Sim *sim, Scene *scene);

    /* For an engine that steps by driver.h: fills the values after the rates, from a state of Ode.
     */
    void (*observe)(Sim *sim, double t, const double *y);

    /* Optional, likewise: moves a state that may be far from its constraints onto them. */
    bool (*constrain)(Sim *sim, double t, double *y, Error *error);

    /* Optional: says why Ode.accelerate has no answer at a state; returns true if it has one. */
    bool (*diagnose)(Sim *sim, double t, const double *y, Error *error);

    /* Optional: says why steps of h have become too short, returning false if it knows. */
    bool (*explain_crawl)(Sim *sim, double t, const double *y, double h, Error *error);

    /* Capabilities; see sim.h. The first is needed by any engine with degrees. */
    SettingKey (*start_key)(const Sim *sim, size_t column);
    bool (*depends_on_time)(const Sim *sim);
    bool (*linearise)(Sim *sim, Linearisation *linearisation, Error *error);

    /* A tape from t, q and q' to what Ode.accelerate gives, and slots that are prepared for this
     * sim's parameters; or NULL. Other parameters may give another tape. */
    const Tape *(*lanes)(const Sim *sim, const double **prepared);
} Engine;

/* What Sim keeps of the motion itself, beside the engine's state. */
typedef struct {
    double now, from, to; /* from <= now <= to, the ends of the step */
    Outcome ending;       /* what awaits at `to`; SIM_BUSY if nothing */
    bool jacobi;          /* the energy has been seen to differ from T + V */
    size_t stop;          /* which `stop when` that is */
    double step;          /* the length of the latest one */
    double edit_work, first_balance, peak_kinetic;
} RunStatus;

struct Sim {
    const System *system;
    Setup *setup;
    Stepping stepping;

    /* Set by Engine.create. */
    void *body;
    size_t state_size; /* in doubles */
    size_t step_cost;  /* roughly, in nanoseconds */
    size_t degrees, constraint_count;
    LIST(Column) columns;
    Arena names; /* for the columns */

    /* All that changes as it moves, and free of pointers. Sim allocates and copies it. */
    double *state;

    /* By column, then the margin of each of the model's stops, then q' A q' / 2 if there is no
     * kinetic column. The engine's `work` leaves out edits, which Sim adds. */
    double *values;

    struct Integrator *integrator; /* see driver.h */
    RunStatus status;
    struct Tripwire *stop_wires; /* after the engine's part of `state` */
    double sampled;              /* the time of `values`, or nan */
    size_t kinetic_value, potential_value, energy_value, work_value;
    Error ending, note;
    Setup *spare_setup; /* to go back to when a change fails */
    double *spare_state;
};

/* The inputs of a tape on a state: t, the coordinates, their rates, the multipliers, one spare. */
static inline TapeInputs state_inputs(size_t n, size_t m)
{
    return (TapeInputs){{[VARIABLE_TIME] = 0,
                         [VARIABLE_COORDINATE] = 1,
                         [VARIABLE_RATE] = 1 + n,
                         [VARIABLE_MULTIPLIER] = 1 + 2 * n,
                         [VARIABLE_COLUMN] = 1 + 2 * n + m},
                        2 + 2 * n + m};
}

/* For Engine.create; copies the name. */
bool sim_add_column(Sim *sim, Column column, Error *error);

/* Adds `kinetic` and `potential` if they are wanted, then `energy` and `work`. */
bool sim_add_energy_columns(Sim *sim, bool with_parts, Unit unit, Error *error);

/* For the rest of systems/: fills sim->values for a time within the latest step. */
void sim_sample(Sim *sim, double t);

/* Whether the sampled values, watches aside, are finite. */
bool sim_check_values(Sim *sim, Error *error);

/* Takes in a sample that is to be shown. */
void sim_observe(Sim *sim, double t);

/* Checks the model's stops afresh, after the state has jumped. */
void sim_arm_stops(Sim *sim);

/* The engines with a file of their own, NULL-ended. */
extern const Engine *const special_engines[];

extern const Engine lagrangian_engine;
