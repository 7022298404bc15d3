/* A typed model compiled to tapes, and one running copy's room to run them. For lagrangian/ only.
 */
#pragma once

#include "core/algebra/features.h"
#include "core/engines/lagrangian/contact/plan.h"
#include "core/engines/lagrangian/unroll.h"
#include "core/linalg/constrained.h"
#include "core/system/engine.h"
#include "core/system/guard.h"

/* All take state_inputs. Up to TAPE_MOMENTA the switches are held; see algebra/switches.h. */
typedef enum {
    TAPE_TERMS,      /* laid out as TermLayout says */
    TAPE_MOTION,     /* if `unrolled`: as unroll_motion has it */
    TAPE_LEAN,       /* the same, for while the `idle` parameters are all 0 */
    TAPE_PROJECTION, /* if `unrolled` and constrained: as unroll_projection has it */
    TAPE_ENERGIES,   /* by Energy */
    TAPE_ROWS,       /* these four are laid out as contact/plan.h says */
    TAPE_LIMITS,
    TAPE_RULES,
    TAPE_MOMENTA,
    TAPE_WATCHES,
    TAPE_ROUNDING, /* of the energy */
    TAPE_TURNS,    /* whatever must repeat for a coordinate to wrap */
    TAPE_PICTURE,  /* the expressions of each drawing but the curves */
    TAPE_CURVES,   /* a point of each curve, the spare input running from 0 to 1 */
    TAPE_COUNT
} TapeName;

/* These have the accelerations as further inputs, if the program reads any. */
static inline bool tape_is_reading(TapeName name)
{
    return name == TAPE_WATCHES || name == TAPE_PICTURE || name == TAPE_CURVES;
}

typedef enum { ENERGY_KINETIC, ENERGY_POTENTIAL, ENERGY_TOTAL, ENERGY_COUNT } Energy;

/* The floor is kept as the diagonal that OP_PIVOT compares with. */
enum { PIVOT_FLOOR, PIVOT_CEILING, PIVOT_LIMITS };

/* Where each term starts. The entries of A come first, as its sparsity has them. */
typedef struct {
    size_t force, var_rates, accounts, jacobian, bias, slip, residual, count;
} TermLayout;

typedef struct Program {
    Equations equations;
    TermLayout layout;
    Layout state;
    Expr *terms; /* with nothing held */
    Expr energies[ENERGY_COUNT];
    GuardSet guards; /* the stops, the switches, and then those of the contacts */
    ContactPlan contacts;
    FeatureSet features;
    size_t switch_count; /* they are the first modes */
    Slice pivot_modes;   /* see dead_centre.c */
    Slice pivot_limits;  /* modes, PIVOT_LIMITS for each constraint; see unrolled_constraints.c */
    Tape tapes[TAPE_COUNT];
    bool unrolled;
    Elimination elimination;  /* if `unrolled` */
    bool reads_accelerations; /* in a watch or a drawing */
    LIST(size_t) idle; /* parameters, such as a drag, that are 0 by default; empty if no use */
    bool can_jump;     /* some force is not continuous in the state */
    bool *may_wrap;    /* by coordinate: it is an angle, as far as the text shows */
    bool driven[MODEL_CONSTRAINT_LIMIT]; /* the constraint can do work */
} Program;

/* Free it with program_free even after a failure. */
bool program_compile(Program *program, const Model *model, Error *error);
void program_free(void *compiled);

typedef struct {
    Instance *instance;
    const Program *program;
    size_t n, m;
    double *slots[TAPE_COUNT];
    bool released; /* the switches follow their arguments, for states away from the motion */
    uint64_t perturbation; /* the seed for tape_run_perturbed, or 0 */
    TapeName motion;       /* TAPE_MOTION or TAPE_LEAN */
    double *slopes;        /* of that tape, for tape_run_tangent */
    double *stage_slots;   /* of that tape, in lanes */
    bool prepared[TAPE_COUNT], stages_prepared;
    enum { TIME_UNKNOWN, TIME_ABSENT, TIME_PRESENT } explicit_time;

    /* The latest solution; see solve.c. */
    const double *terms;
    Constrained solver; /* dense, so a large model whose motion is unrolled goes without */
    double *multipliers;
    double *branch;  /* dead_centre_scratch_size */
    double *scratch; /* four states */
    double *sampled; /* one more */
    double *turn_outputs;

    struct Contacts *contacts; /* NULL unless the program needs them */

    Tape linear; /* compiled when first needed */
    double *linear_slots;
} Workspace;

/* Runs a tape at a state, with the latest multipliers and the modes. */
const double *workspace_run(Workspace *work, TapeName name, double t, const double *y);
const double *workspace_run_slice(Workspace *work, TapeName name, const Tape *slice, double t,
                                  const double *y);

/* The state of the latest sample, gathered from its columns. */
const double *workspace_sampled_state(Workspace *work);

/* For evaluating the graph itself at a state. */
Variables workspace_variables(const Workspace *work, const double *t, const double *y);

/* solve.c */

/* These return NOT_FOUND, or else the coordinate or the constraint at which factoring failed. The
 * Schur complement takes in the first `count` constraints, or only the holonomic ones of them. */
size_t solve_factor_inertia(Workspace *work);
size_t solve_factor_schur(Workspace *work, size_t count, bool holonomic_only);

/* Runs TAPE_TERMS and does both, with every constraint; and then solves for the derivative. */
bool solve_factor(Workspace *work, double t, const double *y);
void solve_factored(Workspace *work, const double *y, double *out);

/* Runs TAPE_TERMS, factors the inertia, and gives the derivative with no multiplier's force. */
bool solve_free_motion(Workspace *work, double t, const double *y, double *out);

/* A coordinate's entry on the diagonal of A, from the latest terms. */
double solve_own_mass(const Workspace *work, size_t coordinate);

void solve_accelerations(void *context, double t, const double *y, double *out);

/* dead_centre.c */

size_t dead_centre_scratch_size(const Layout *layout);

/* From the latest factoring, and whether that succeeded. */
bool dead_centre_is_near(const Workspace *work, bool factored);
bool dead_centre_is_far(const Workspace *work); /* after one that did */

/* These return false if the motion has no smooth branch there. */
bool dead_centre_accelerate(Workspace *work, double t, const double *y, double *out);
bool dead_centre_project(Workspace *work, double t, double *y);

/* Notes what the pivots are like at a state of the motion. */
void dead_centre_learn(Workspace *work, double t, const double *y);

/* unrolled_constraints.c */

void unrolled_accelerations(void *context, double t, const double *y, double *out);
void unrolled_project(void *context, double t, double *y);
void unrolled_accept(void *context, double t, const double *y);

/* constrain.c */

bool constrain_plainly(Workspace *work, double t, double *y);
void constrain_after_step(void *context, double t, double *y);
bool constrain_from_afar(Instance *instance, double t, double *y, Error *error);

/* Says why the k-th constraint cannot join those before it, from the latest terms. */
bool constrain_refuse(Workspace *work, size_t k, const double *y, Error *error);

/* diagnose.c */

bool diagnose_state(Instance *instance, double t, const double *y, Error *error);
bool diagnose_terms(Workspace *work, double t, const double *y, Error *error);
bool diagnose_chatter(Instance *instance, double t, const double *y, double h, Error *error);

/* symmetry.c */

void symmetry_find_wraps(Workspace *work);
bool symmetry_depends_on_time(const Instance *instance);

/* linearise.c and shapes.c */

bool linearise_at_rest(Instance *instance, double t, Linearisation *linearisation, Error *error);
void shapes_draw(Instance *instance, Scene *scene);
