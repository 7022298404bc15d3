/* What a kind of system provides. An engine sees only an Instance, never the Sim that runs it.
 *
 * An engine other than the Lagrangian one has a built-in .mech file of its name, which holds its
 * title, parameters, requirements and presets and nothing else. */
#pragma once

#include "core/algebra/tape.h"
#include "core/ode/dynamics.h"
#include "core/ode/stepping.h"
#include "core/system/columns.h"
#include "core/system/event.h"
#include "core/system/linearisation.h"
#include "core/system/scene.h"
#include "core/system/setup.h"
#include "core/system/system.h"

/* The engine's side of one running copy. */
typedef struct {
    const System *system;
    Setup *setup;
    Stepping stepping;
    double tolerance, fixed_step; /* what that comes to; one of them is 0 */

    /* Set by Engine.create: `dynamics` or, if the engine has a Scheme, the next two. */
    Dynamics dynamics;
    size_t state_size; /* in doubles */
    size_t step_cost;  /* roughly, in nanoseconds */
    void *data;
    LIST(Column) columns;
    ColumnLayout places;
    Arena names;        /* of the columns */
    const Graph *graph; /* of Column.expr */

    /* Allocated for it after that. */
    double *state;         /* a Scheme's: all that changes as it moves, and free of pointers */
    double *modes;         /* as Layout counts them */
    const double *largest; /* by number of the state: the largest size that it has had */
    const double *weight;  /* by coordinate: the root of its inertia at the start */
    double *values;        /* by column, at the latest sample */
    double *derivative;    /* of the latest sample, once someone has asked for it */

    LIST(Event) events; /* of the latest transition */
    Error note;         /* what the last start had to do; the message is empty if nothing */
} Instance;

/* The stepping of an engine that has no Dynamics. Its state spans one step. */
typedef struct {
    const char *name;
    double accuracy; /* how well it keeps the energy, as a share */

    /* Fills the zeroed state for t = 0. */
    bool (*start)(Instance *instance, Error *error);

    /* Takes the next step, and gives the time of its end. After a failure the old end must still be
     * there to sample. */
    bool (*step)(Instance *instance, double *end, Error *error);

    /* Fills the values for a time within the step, without changing the state. */
    void (*sample)(Instance *instance, double t);

    /* Makes the instant t both ends of the step, before an edit. */
    void (*truncate_step)(Instance *instance, double t);

    /* After the edit, mends whatever in the state came from the old parameters. */
    bool (*resume)(Instance *instance, Error *error);
} Scheme;

/* The tapes that lanes run. Where the first two give nan, the Dynamics may still have an answer;
 * where they do not, it has the same, and its `accept` does nothing. */
typedef enum {
    LANE_MOTION,     /* its outputs start with the derivative */
    LANE_PROJECTION, /* the changes of q and v in one round; see ode/projection.h */
    LANE_ENERGY,     /* its last output is the energy */
    LANE_ROLES
} LaneRole;

typedef struct Engine {
    const char *name;
    const SettingTraits *traits;
    size_t trait_count;
    const Shortcut *shortcuts;
    size_t shortcut_count;
    const Scheme *scheme; /* NULL unless it steps itself, and so refuses --method and --tol */

    /* Optional: makes and frees system->compiled. */
    bool (*compile)(System *system, Error *error);
    void (*discard)(void *compiled);

    /* Optional: roughly the bytes that a running copy would take, if its settings decide that; 0
     * for settings that `create` will refuse. */
    double (*memory)(const Setup *setup);

    /* From the structural settings: checks the limits, makes the data, and adds the columns after
     * t. `destroy` also gets data that was left half made. */
    bool (*create)(Instance *instance, Error *error);
    void (*destroy)(void *data);

    /* Reads the parameters and the stepping into the data. It leaves the state alone, for it is
     * also called before a start and around a restore. */
    bool (*load_parameters)(Instance *instance, Error *error);

    /* Adds the shapes of the latest sample. */
    void (*draw)(Instance *instance, Scene *scene);

    /* The rest is for an engine with Dynamics; only the first two are required. */

    /* Fills the zeroed y for t = 0, and `inertia` with the diagonal of the mass matrix. */
    void (*start)(Instance *instance, double *y, double *inertia);

    /* The setting that starts y[index]. */
    SettingKey (*start_key)(const Instance *instance, size_t index);

    /* Moves a state that may be far from its constraints onto them. */
    bool (*constrain)(Instance *instance, double t, double *y, Error *error);

    /* Says why the derivative has no answer at a state; returns true if it has one. */
    bool (*diagnose)(Instance *instance, double t, const double *y, Error *error);

    /* Says why steps of h have become too short, returning false if it knows. */
    bool (*explain_crawl)(Instance *instance, double t, const double *y, double h, Error *error);

    /* What rounding can do to the energy of the latest sample, over the machine's epsilon. */
    double (*energy_rounding)(Instance *instance);

    /* Capabilities; see sim/sim.h. */
    Touch (*touch)(const Instance *instance, size_t multiplier);
    bool (*depends_on_time)(const Instance *instance);
    bool (*linearise)(Instance *instance, double t, Linearisation *linearisation, Error *error);

    /* A tape on state_inputs, or NULL; and if they are asked for, slots that are prepared for the
     * present parameters. Other parameters may give another tape of the motion. */
    const Tape *(*lanes)(const Instance *instance, LaneRole role, const double **prepared);
} Engine;

/* The inputs of a tape on a state: t, and then all that the layout has. */
static inline TapeInputs state_inputs(const Layout *layout)
{
    return (TapeInputs){{[VARIABLE_TIME] = 0,
                         [VARIABLE_COORDINATE] = 1 + layout->q.first,
                         [VARIABLE_RATE] = 1 + layout->v.first,
                         [VARIABLE_MULTIPLIER] = 1 + layout->multipliers.first,
                         [VARIABLE_COLUMN] = 1 + layout->spare.first,
                         [VARIABLE_MODE] = 1 + layout->modes.first,
                         [VARIABLE_VAR] = 1 + layout->variables.first},
                        1 + slice_end(layout->modes)};
}

/* Where in y a variable lies, or NOT_FOUND if it is no part of the state. */
static inline size_t state_index(const Layout *layout, Node variable)
{
    switch ((VariableKind)variable.kind) {
    case VARIABLE_COORDINATE: return layout->q.first + variable.index;
    case VARIABLE_RATE: return layout->v.first + variable.index;
    case VARIABLE_VAR: return layout->variables.first + variable.index;
    default: return NOT_FOUND;
    }
}

/* For Engine.create; copies the name, and notes the column's place. */
bool instance_add_column(Instance *instance, Column column, Error *error);

/* Adds `kinetic` and `potential` if they are wanted, then `energy` and `work`. */
bool instance_add_energy_columns(Instance *instance, bool with_parts, Unit unit, Error *error);

/* The engines with a file of their own, NULL-ended. */
extern const Engine *const special_engines[];

extern const Engine lagrangian_engine;
