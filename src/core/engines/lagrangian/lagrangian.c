/* The engine of the typed models. */
#include "core/engines/lagrangian/program.h"

#include <stdlib.h>
#include <string.h>

#include "core/sim/driver.h"

_Static_assert((int)TAPE_FEW_LANES == (int)ODE_STAGE_LANES, "Gauss's stages run as a tape's lanes");

static bool compile(System *system, Error *error)
{
    system->compiled = calloc(1, sizeof(Program));
    return system->compiled ? program_compile(system->compiled, system->model, error)
                            : error_no_memory(error);
}

const Equations *system_equations(const System *system)
{
    return system->engine == &lagrangian_engine ? &((const Program *)system->compiled)->equations
                                                : NULL;
}

/* Tapes are prepared when first run, so that a sweep does not pay for pictures. */
static double *prepared_slots(Workspace *work, TapeName name)
{
    if (!work->prepared[name])
        tape_prepare(&work->program->tapes[name], setup_values(work->sim->setup),
                     work->slots[name]);
    work->prepared[name] = true;
    return work->slots[name];
}

const double *workspace_run(Workspace *work, TapeName name, double t, const double *y)
{
    double *slots = prepared_slots(work, name);
    slots[0] = t;
    for (size_t i = 0; i < 2 * work->n; i++)
        slots[1 + i] = y[i];
    for (size_t k = 0; k < work->m; k++)
        slots[1 + 2 * work->n + k] = work->multipliers[k];
    return tape_run(&work->program->tapes[name], slots);
}

static void accelerate_unrolled(void *context, double t, const double *y, double *out)
{
    Workspace *work = context;
    const double *outputs = workspace_run(work, work->motion, t, y);
    for (size_t i = 0; i <= work->n; i++)
        out[i] = outputs[i];
}

static void accelerate_stages(void *context, const double *t, const double *y, double *out)
{
    Workspace *work = context;
    const Tape *tape = &work->program->tapes[work->motion];
    double *slots = work->stage_slots;
    for (size_t lane = 0; !work->stages_prepared && lane < ODE_STAGE_LANES; lane++)
        tape_prepare_lane(tape, prepared_slots(work, work->motion), slots, ODE_STAGE_LANES, lane);
    work->stages_prepared = true;
    size_t row = ODE_STAGE_LANES * sizeof *slots;
    memcpy(slots, t, row);
    memcpy(slots + ODE_STAGE_LANES, y, 2 * work->n * row);
    WIDE_PICK(tape_run_few, work->sim->stepping.isa)(tape, slots);
    memcpy(out, slots + tape->first_output * ODE_STAGE_LANES, (work->n + 1) * row);
}

static bool add_columns(Sim *sim, Error *error)
{
    const Model *model = sim->system->model;
    size_t n = model->coordinates.count;
    bool added = true;
    for (size_t i = 0; added && i < 2 * n; i++) {
        const Coordinate *coordinate = &model->coordinates.items[i < n ? i : i - n];
        const Setting *start =
            &model->settings.items[i < n ? coordinate->start : coordinate->rate_start];
        added = sim_add_column(
            sim, (Column){start->name, i < n ? COLUMN_COORDINATE : COLUMN_RATE, start->unit, false},
            error);
    }
    added = added && sim_add_energy_columns(sim, model->has_energies, model->energy_unit, error);
    for (size_t k = 0; added && k < model->constraints.count; k++) {
        const Constraint *constraint = &model->constraints.items[k];
        added = sim_add_column(
            sim, (Column){constraint->name, COLUMN_MULTIPLIER, constraint->unit, false}, error);
    }
    for (size_t i = 0; added && i < model->watches.count; i++) {
        const Quantity *watch = &model->watches.items[i];
        added = sim_add_column(sim, (Column){watch->name, COLUMN_WATCH, watch->unit, false}, error);
    }
    return added;
}

static bool allocate(Workspace *work)
{
    const Tape *tapes = work->program->tapes;
    size_t n = work->n;
    size_t m = work->m;
    for (size_t i = 0; i < TAPE_COUNT; i++)
        if (!(work->slots[i] = tape_new_slots(&tapes[i])))
            return false;
    size_t motion_slots = tapes[TAPE_MOTION].slot_count + tapes[TAPE_LEAN].slot_count;
    work->stage_slots = array_new(motion_slots * ODE_STAGE_LANES, sizeof(double));
    work->inertia = array_new(
        n * n + m * (n + m + 3) + 3 * (2 * n + 1) + tapes[TAPE_TURNS].output_count, sizeof(double));
    if (!work->stage_slots || !work->inertia)
        return false;
    work->mobility = work->inertia + n * n;
    work->schur = work->mobility + m * n;
    work->penalty = work->schur + m * m;
    work->multipliers = work->penalty + m;
    work->residual = work->multipliers + m;
    work->scratch = work->residual + m;
    work->turn_outputs = work->scratch + 3 * (2 * n + 1);
    return true;
}

static bool create(Sim *sim, Error *error)
{
    const Program *program = sim->system->compiled;
    size_t n = program->equations.n;
    size_t m = sim->constraint_count = program->equations.m;
    Workspace *work = sim->body = calloc(1, sizeof *work);
    if (work)
        *work = (Workspace){.sim = sim, .program = program, .n = n, .m = m};
    if (!work || !allocate(work))
        return error_no_memory(error);

    Ode ode = {.n = n, .context = work, .accelerate = solve_accelerations};
    size_t cost = program->tapes[TAPE_TERMS].cost + 60 + n * n * (n / 12 + 2 * m + 2);
    if (m > 0)
        ode.project = constrain_after_step;
    if (program->unrolled) {
        ode.accelerate = accelerate_unrolled;
        ode.accelerate_stages = accelerate_stages;
        cost = program->tapes[TAPE_MOTION].cost + 10;
    }
    return add_columns(sim, error) && driver_create(sim, ode, cost, error);
}

static void destroy(void *context)
{
    Workspace *work = context;
    for (size_t i = 0; i < TAPE_COUNT; i++)
        free(work->slots[i]);
    free(work->stage_slots);
    free(work->inertia);
    tape_destroy(&work->linear);
    free(work->linear_slots);
    free(work);
}

static bool load_parameters(Sim *sim, Error *error)
{
    (void)error;
    Workspace *work = sim->body;
    memset(work->prepared, 0, sizeof work->prepared);
    work->stages_prepared = false;
    work->explicit_time = TIME_UNKNOWN;
    work->motion = work->program->idle.count > 0 ? TAPE_LEAN : TAPE_MOTION;
    for (size_t i = 0; i < work->program->idle.count; i++)
        if (setup_values(sim->setup)[work->program->idle.items[i]] != 0)
            work->motion = TAPE_MOTION;
    symmetry_find_wraps(work);
    return true;
}

static SettingKey start_key(const Sim *sim, size_t column)
{
    const Coordinate *coordinate =
        &sim->system->model->coordinates.items[(column - 1) % sim->degrees];
    return (SettingKey){column <= sim->degrees ? coordinate->start : coordinate->rate_start, 0};
}

static bool start(Sim *sim, Error *error)
{
    Workspace *work = sim->body;
    double phase[2 * MODEL_COORDINATE_LIMIT];
    double inertia[MODEL_COORDINATE_LIMIT];
    for (size_t i = 0; i < 2 * work->n; i++)
        phase[i] = setup_value(sim->setup, start_key(sim, 1 + i));
    const double *terms = workspace_run(work, TAPE_TERMS, 0, phase);
    for (size_t i = 0; i < work->n; i++)
        inertia[i] = terms[lower_index(i, i)];
    return driver_start(sim, phase, inertia, error);
}

static void observe(Sim *sim, double t, const double *y)
{
    Workspace *work = sim->body;
    const Model *model = sim->system->model;
    double *after_work = sim->values + sim->work_value + 1;
    if (work->m > 0) {
        solve_accelerations(work, t, y, work->scratch);
        memcpy(after_work, work->multipliers, work->m * sizeof *y);
    }
    const double *readings = workspace_run(work, TAPE_READINGS, t, y);
    sim->values[sim->kinetic_value] = readings[0];
    if (model->has_energies)
        sim->values[sim->potential_value] = readings[1];
    sim->values[sim->energy_value] = readings[2];
    memcpy(after_work + work->m, readings + 3,
           (model->watches.count + model->stops.count) * sizeof *y);
}

static const Tape *lanes(const Sim *sim, const double **prepared)
{
    Workspace *work = sim->body;
    if (!work->program->unrolled)
        return NULL;
    *prepared = prepared_slots(work, work->motion);
    return &work->program->tapes[work->motion];
}

const Engine lagrangian_engine = {
    .name = "lagrangian",
    .compile = compile,
    .discard = program_free,
    .create = create,
    .destroy = destroy,
    .load_parameters = load_parameters,
    .start = start,
    .step = driver_step,
    .sample = driver_sample,
    .truncate_step = driver_settle,
    .resume = driver_resume,
    .draw = shapes_draw,
    .observe = observe,
    .constrain = constrain_from_afar,
    .diagnose = diagnose_state,
    .explain_crawl = diagnose_chatter,
    .start_key = start_key,
    .depends_on_time = symmetry_depends_on_time,
    .linearise = linearise_at_rest,
    .lanes = lanes,
};
