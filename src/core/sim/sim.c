/* Making, changing and saving a running copy. Moving it is in advance.c. */
#include <stdlib.h>
#include <string.h>

#include "core/sim/driver.h"
#include "core/sim/events.h"
#include "core/sim/ledger.h"

struct Snapshot {
    Setup *setup;
    Stepping stepping;
    RunStatus status;
    Error *ending; /* NULL unless one awaits */
    size_t state_bytes;
    double state[];
};

static size_t state_bytes(const Sim *sim)
{
    return sim->state_size * sizeof(double);
}

/* Frees what depends on the structural settings. */
static void dismantle(Sim *sim)
{
    if (sim->instance.data)
        sim_engine(sim)->destroy(sim->instance.data);
    driver_destroy(sim);
    free(sim->instance.columns.items);
    free(sim->instance.events.items);
    arena_destroy(&sim->instance.names);
    free(sim->instance.values);
    free(sim->kept.values);
    free(sim->state);
    free(sim->spare_state);
    setup_free(sim->instance.setup);
    setup_free(sim->spare_setup);
    system_free(sim->system);
}

static bool assemble(Sim *sim, Error *error)
{
    Instance *instance = &sim->instance;
    const Engine *engine = sim_engine(sim);
    Column time = {.name = "t", .role = COLUMN_TIME, .unit = {"s", 1}};
    if (!instance_add_column(instance, time, error) || !engine->create(instance, error))
        return false;
    sim->state_size = instance->state_size;
    sim->step_cost = instance->step_cost;
    if (!engine->scheme)
        driver_measure(sim);
    instance->values = array_new(instance->columns.count + 1, sizeof(double));
    sim->kept.values = array_new(KEPT_SAMPLES * instance->columns.count, sizeof(double));
    instance->state = sim->state = array_new(state_bytes(sim), 1);
    sim->spare_state = malloc(state_bytes(sim));
    return (instance->values && sim->kept.values && sim->state && sim->spare_state &&
            (engine->scheme || driver_create(sim))) ||
           error_no_memory(error);
}

static bool check_stepping(const Sim *sim, Stepping stepping, Error *error)
{
    const Engine *engine = sim_engine(sim);
    bool chosen = stepping.method_chosen || stepping.method != METHOD_RK4;
    if (engine->scheme && (chosen || stepping.tolerance > 0))
        return error_set(error, "%s does not apply to the %s, which steps by its own %s",
                         chosen ? "--method" : "--tol", engine->name, engine->scheme->name);
    return true;
}

static bool load_parameters(Sim *sim, Error *error)
{
    sim_forget_samples(sim);
    if (sim->instance.stepping.method == METHOD_RADAU &&
        !layout_suits_radau(&sim->instance.dynamics.layout))
        return error_set(error, "radau takes at most %d coordinates: choose another --method",
                         RADAU_LIMIT);
    if (sim->integrator && !integrator_reserve(sim->integrator, sim->instance.stepping))
        return error_no_memory(error);
    if (sim->integrator)
        driver_prepare(sim);
    return sim_engine(sim)->load_parameters(&sim->instance, error);
}

/* After the state has jumped. */
static bool take_stock(Sim *sim, Error *error)
{
    RunStatus *status = &sim->status;
    status->from = status->to = status->now;
    status->ending = SIM_BUSY;
    status->cut = (Cut){.pending = sim->instance.dynamics.is_hybrid, .guard = NOT_FOUND};
    status->instant_transitions = 0;
    sim_forget_samples(sim);
    sim_sample(sim, status->now);
    return sim_check_values(sim, error);
}

static bool start(Sim *sim, Error *error)
{
    const Scheme *scheme = sim_engine(sim)->scheme;
    memset(sim->state, 0, state_bytes(sim));
    sim->status = (RunStatus){0};
    sim->instance.events.count = 0;
    sim->instance.note.message[0] = '\0';
    if (!load_parameters(sim, error) ||
        !(scheme ? scheme->start(&sim->instance, error) : driver_start(sim, error)) ||
        !take_stock(sim, error))
        return false;
    sim->status.first_balance = ledger_balance(sim);
    sim_observe(sim, 0);
    events_check_stops(sim);
    return true;
}

static Sim *allocate(const System *system, const Setup *setup, Stepping stepping, Error *error)
{
    Sim *sim = calloc(1, sizeof *sim);
    if (!sim) {
        error_no_memory(error);
        return NULL;
    }
    sim->instance.stepping = stepping;
    sim->instance.system = sim->system =
        system_for_setup(system, setup, &sim->instance.setup, error);
    if (!sim->system) {
        free(sim);
        return NULL;
    }
    sim->spare_setup = setup_clone(sim->instance.setup);
    bool made = sim->spare_setup ? check_stepping(sim, stepping, error) && assemble(sim, error)
                                 : error_no_memory(error);
    if (made)
        return sim;
    sim_free(sim);
    return NULL;
}

Sim *sim_new(const System *system, const Setup *setup, Stepping stepping, Error *error)
{
    Sim *sim = allocate(system, setup, stepping, error);
    if (sim && start(sim, error))
        return sim;
    sim_free(sim);
    return NULL;
}

Sim *sim_clone(const Sim *sim)
{
    Error ignored;
    Sim *clone =
        allocate(sim->instance.system, sim->instance.setup, sim->instance.stepping, &ignored);
    Snapshot *snapshot = clone ? sim_save(sim) : NULL;
    bool cloned = snapshot && sim_restore(clone, snapshot, &ignored);
    snapshot_free(snapshot);
    if (cloned)
        return clone;
    sim_free(clone);
    return NULL;
}

void sim_free(Sim *sim)
{
    if (!sim)
        return;
    dismantle(sim);
    free(sim);
}

/* What a change that fails must put back. */
typedef struct {
    RunStatus status;
    Stepping stepping;
    bool swapped_setup;
} Undo;

static Undo begin_change(Sim *sim)
{
    memcpy(sim->spare_state, sim->state, state_bytes(sim));
    return (Undo){sim->status, sim->instance.stepping, false};
}

static void swap_setups(Sim *sim)
{
    Setup *other = sim->spare_setup;
    sim->spare_setup = sim->instance.setup;
    sim->instance.setup = other;
}

static bool resample(Sim *sim, Error *error)
{
    if (!load_parameters(sim, error))
        return false;
    sim_sample(sim, sim->status.now);
    return true;
}

/* Returns false, for the change that failed. */
static bool undo_change(Sim *sim, Undo undo)
{
    Error ignored;
    memcpy(sim->state, sim->spare_state, state_bytes(sim));
    sim->status = undo.status;
    sim->instance.stepping = undo.stepping;
    if (undo.swapped_setup)
        swap_setups(sim);
    resample(sim, &ignored);
    return false;
}

static bool prepare_setup(Sim *sim, const Setup *setup, Error *error)
{
    return (setup_copy(sim->spare_setup, setup) || error_no_memory(error)) &&
           setup_resolve(sim->spare_setup, error);
}

static const char *changed_structure(const Sim *sim)
{
    const Model *model = sim->instance.system->model;
    for (size_t i = 0; i < model->settings.count; i++)
        if (model->settings.items[i].traits.structural &&
            setup_values(sim->instance.setup)[i] != setup_values(sim->spare_setup)[i])
            return model->settings.items[i].name;
    return NULL;
}

/* In place, since the integrator and the engine's data point into the Sim. */
static bool rebuild(Sim *sim, const Setup *setup, Error *error)
{
    Setup *fitted;
    System *system = system_for_setup(sim->system, setup, &fitted, error);
    if (!system)
        return false;
    Sim old = *sim;
    *sim = (Sim){.system = system,
                 .instance = {.system = system, .setup = fitted, .stepping = old.instance.stepping},
                 .spare_setup = setup_clone(fitted)};
    bool built =
        (sim->spare_setup || error_no_memory(error)) && assemble(sim, error) && start(sim, error);
    dismantle(built ? &old : sim);
    if (!built)
        *sim = old;
    return built;
}

bool sim_restart(Sim *sim, const Setup *setup, Error *error)
{
    if (!prepare_setup(sim, setup ? setup : sim->instance.setup, error))
        return false;
    if (changed_structure(sim))
        return rebuild(sim, setup ? setup : sim->instance.setup, error);
    Undo undo = begin_change(sim);
    swap_setups(sim);
    undo.swapped_setup = true;
    return start(sim, error) || undo_change(sim, undo);
}

/* Returns the balance before the edit. */
static double begin_edit(Sim *sim, Undo *undo)
{
    const RunStatus *status = &sim->status;
    Error ignored; /* the edit may be what mends it */
    *undo = begin_change(sim);
    if (status->cut.pending && status->cut.guard != NOT_FOUND && status->now == status->to)
        events_pass_cut(sim, &ignored);
    sim_sample(sim, sim->status.now);
    if (sim->integrator)
        integrator_truncate(sim->integrator, sim->status.now);
    else
        sim_engine(sim)->scheme->truncate_step(&sim->instance, sim->status.now);
    return ledger_balance(sim);
}

static bool finish_edit(Sim *sim, double old_balance, Undo undo, Error *error)
{
    const Scheme *scheme = sim_engine(sim)->scheme;
    if (!(scheme ? scheme->resume(&sim->instance, error) : driver_resume(sim, error)) ||
        !take_stock(sim, error))
        return undo_change(sim, undo);
    double jump = ledger_balance(sim) - old_balance;
    sim->status.edits += jump;
    sim->instance.values[sim->instance.places.work] += jump;
    sim_observe(sim, sim->status.now);
    events_check_stops(sim);
    return true;
}

bool sim_retune(Sim *sim, const Setup *setup, Error *error)
{
    if (!prepare_setup(sim, setup, error))
        return false;
    if (changed_structure(sim))
        return error_set(error, "%s cannot change without a restart", changed_structure(sim));
    Undo undo;
    double balance = begin_edit(sim, &undo);
    swap_setups(sim);
    undo.swapped_setup = true;
    return load_parameters(sim, error) ? finish_edit(sim, balance, undo, error)
                                       : undo_change(sim, undo);
}

bool sim_set_stepping(Sim *sim, Stepping stepping, Error *error)
{
    if (!check_stepping(sim, stepping, error))
        return false;
    Undo undo;
    double balance = begin_edit(sim, &undo);
    sim->instance.stepping = stepping;
    return load_parameters(sim, error) ? finish_edit(sim, balance, undo, error)
                                       : undo_change(sim, undo);
}

static bool place(Sim *sim, const double *phase, size_t count, Error *error)
{
    if (count == 0)
        return error_set(error, "this system has no coordinates to set");
    Undo undo;
    /* Sampling leaves `phase` as it is, even if it points into the values. */
    double balance = begin_edit(sim, &undo);
    memcpy(sim->integrator->state.y[1], phase, count * sizeof *phase);
    return finish_edit(sim, balance, undo, error);
}

bool sim_place(Sim *sim, const double *phase, Error *error)
{
    return place(sim, phase, 2 * sim_degrees(sim), error);
}

bool sim_place_state(Sim *sim, const double *state, Error *error)
{
    return place(sim, state, sim_state_count(sim), error);
}

Snapshot *sim_save(const Sim *sim)
{
    Snapshot *snapshot = malloc(sizeof *snapshot + state_bytes(sim));
    if (!snapshot)
        return NULL;
    bool has_ending = sim->status.ending != SIM_BUSY;
    *snapshot = (Snapshot){setup_clone(sim->instance.setup), sim->instance.stepping, sim->status,
                           has_ending ? malloc(sizeof(Error)) : NULL, state_bytes(sim)};
    memcpy(snapshot->state, sim->state, snapshot->state_bytes);
    if (snapshot->ending)
        *snapshot->ending = sim->ending;
    if (snapshot->setup && has_ending == (snapshot->ending != NULL))
        return snapshot;
    snapshot_free(snapshot);
    return NULL;
}

bool sim_restore(Sim *sim, const Snapshot *snapshot, Error *error)
{
    if (!prepare_setup(sim, snapshot->setup, error))
        return false;
    if (changed_structure(sim))
        return error_set(error, "%s has changed since then", changed_structure(sim));
    Undo undo = begin_change(sim);
    swap_setups(sim);
    undo.swapped_setup = true;
    memcpy(sim->state, snapshot->state, snapshot->state_bytes);
    sim->instance.stepping = snapshot->stepping;
    sim->status = snapshot->status;
    if (!resample(sim, error))
        return undo_change(sim, undo);
    if (snapshot->ending)
        sim->ending = *snapshot->ending;
    return true;
}

size_t snapshot_bytes(const Snapshot *snapshot)
{
    return sizeof *snapshot + snapshot->state_bytes + setup_bytes(snapshot->setup);
}

void snapshot_free(Snapshot *snapshot)
{
    if (!snapshot)
        return;
    setup_free(snapshot->setup);
    free(snapshot->ending);
    free(snapshot);
}
