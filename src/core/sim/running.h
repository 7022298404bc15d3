/* The inside of a Sim. For sim/ only. */
#pragma once

#include "core/ode/integrator.h"
#include "core/sim/sim.h"
#include "core/system/engine.h"
#include "core/system/guard.h"

/* A set of guards, with room to evaluate them. */
typedef struct {
    const GuardSet *set;
    Enclosure *nodes;
} Monitor;

/* What ends the latest step early, and must be dealt with before the next. */
typedef struct {
    bool pending;
    size_t guard; /* a TRANSITION; NOT_FOUND if the search for one got no further */
    double side;  /* the sign that it takes */
} Cut;

/* What Sim keeps of the motion itself, beside the state. */
typedef struct {
    double now, from, to; /* from <= now <= to, the ends of the step */
    double step;          /* the length of the latest one, had it not been cut */
    Outcome ending;       /* what awaits at `to`; SIM_BUSY if nothing */
    Cut cut;
    double last_transition;
    size_t instant_transitions; /* how many in a row have come with no time between */

    /* See ledger.c. */
    double edits, first_balance, peak_kinetic, accuracy, rounding;
    bool jacobi;
    struct {
        double since, size; /* the size is 0 while the ledger holds */
        bool by_jump;
    } drift;
} RunStatus;

/* Each guard that is searched asks for the ends and the middle of the step, and perhaps one more.
 */
enum { KEPT_SAMPLES = 4 };

struct Sim {
    System *system; /* shared */
    Instance instance;
    RunStatus status;
    Error ending;

    double *state; /* the integrator's, or the Scheme's */
    size_t state_size;
    size_t step_cost; /* roughly, in nanoseconds */
    double sampled;   /* the time of instance.values, or nan */
    struct {
        double times[KEPT_SAMPLES], *values;
        size_t total; /* since the motion last changed; the newest replaces the oldest */
    } kept;

    /* These are for an engine with Dynamics. */
    Integrator *integrator;
    double *y;         /* the state at the latest sample */
    double *new_modes; /* scratch */
    Monitor guards;
    struct SwitchReading {
        double value, noise;
    } * readings;  /* by guard, just before a transition */
    bool *is_near; /* scratch, by guard */
    Enclosure *features;
    bool has_features; /* some matter at the present settings */

    Setup *spare_setup; /* to go back to when a change fails */
    double *spare_state;
};

static inline const Engine *sim_engine(const Sim *sim)
{
    return sim->instance.system->engine;
}

/* Fills the values for a time within the latest step. */
void sim_sample(Sim *sim, double t);

/* The values at such a time, from a recent sample if there is one. They last until the next call.
 */
const double *sim_recall(Sim *sim, double t);

/* After the step, the state or a setting has changed. */
static inline void sim_forget_samples(Sim *sim)
{
    sim->sampled = NAN;
    sim->kept.total = 0;
}

/* Whether the sampled values, watches aside, are finite. */
bool sim_check_values(Sim *sim, Error *error);

/* Makes t the present, and takes in its sample. */
void sim_observe(Sim *sim, double t);

/* Makes `ending` await at t, which becomes the end of the step. */
void sim_end_at(Sim *sim, double t, Outcome ending, const Error *cause);
