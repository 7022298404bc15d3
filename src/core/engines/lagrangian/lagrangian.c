/* The engine of the typed models. */
#include "core/engines/lagrangian/program.h"

#include <stdlib.h>
#include <string.h>

#include "core/sim/driver.h"

_Static_assert((int)TAPE_FEW_LANES == (int)ODE_STAGE_LANES, "Gauss's stages run as a tape's lanes");

static bool compile(System *system, Problem *problem)
{
    system->compiled = calloc(1, sizeof(Program));
    return system->compiled ? program_compile(system->compiled, system->model, problem)
                            : problem_no_memory(problem);
}

const Equations *system_equations(const System *system)
{
    return system->engine == &lagrangian_engine ? &((const Program *)system->compiled)->equations
                                                : NULL;
}

/* Tapes are prepared when first run, so that a sweep does not pay for pictures. */
static double *prepared_slots(Body *body, TapeName name)
{
    if (!body->prepared[name])
        tape_prepare(&body->program->tapes[name], setup_values(body->sim->setup),
                     body->slots[name]);
    body->prepared[name] = true;
    return body->slots[name];
}

const double *body_run(Body *body, TapeName name, double t, const double *y)
{
    double *slots = prepared_slots(body, name);
    slots[0] = t;
    for (size_t i = 0; i < 2 * body->n; i++)
        slots[1 + i] = y[i];
    for (size_t k = 0; k < body->m; k++)
        slots[1 + 2 * body->n + k] = body->multipliers[k];
    return tape_run(&body->program->tapes[name], slots);
}

static void accelerate_unrolled(void *context, double t, const double *y, double *out)
{
    Body *body = context;
    const double *outputs = body_run(body, body->motion, t, y);
    for (size_t i = 0; i <= body->n; i++)
        out[i] = outputs[i];
}

static void accelerate_stages(void *context, const double *t, const double *y, double *out)
{
    Body *body = context;
    const Tape *tape = &body->program->tapes[body->motion];
    double *slots = body->stage_slots;
    for (size_t lane = 0; !body->stages_prepared && lane < ODE_STAGE_LANES; lane++)
        tape_prepare_lane(tape, prepared_slots(body, body->motion), slots, ODE_STAGE_LANES, lane);
    body->stages_prepared = true;
    size_t row = ODE_STAGE_LANES * sizeof *slots;
    memcpy(slots, t, row);
    memcpy(slots + ODE_STAGE_LANES, y, 2 * body->n * row);
    WIDE_PICK(tape_run_few, body->sim->stepping.isa)(tape, slots);
    memcpy(out, slots + tape->first_output * ODE_STAGE_LANES, (body->n + 1) * row);
}

static bool add_columns(Sim *sim, Problem *problem)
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
            problem);
    }
    added = added && sim_add_energy_columns(sim, model->has_energies, model->energy_unit, problem);
    for (size_t k = 0; added && k < model->constraints.count; k++) {
        const Constraint *constraint = &model->constraints.items[k];
        added = sim_add_column(
            sim, (Column){constraint->name, COLUMN_MULTIPLIER, constraint->unit, false}, problem);
    }
    for (size_t i = 0; added && i < model->watches.count; i++) {
        const Quantity *watch = &model->watches.items[i];
        added =
            sim_add_column(sim, (Column){watch->name, COLUMN_WATCH, watch->unit, false}, problem);
    }
    return added;
}

static bool allocate(Body *body)
{
    const Tape *tapes = body->program->tapes;
    size_t n = body->n;
    size_t m = body->m;
    for (size_t i = 0; i < TAPE_COUNT; i++)
        if (!(body->slots[i] = tape_new_slots(&tapes[i])))
            return false;
    size_t motion_slots = tapes[TAPE_MOTION].slot_count + tapes[TAPE_LEAN].slot_count;
    body->stage_slots = array_new(motion_slots * ODE_STAGE_LANES, sizeof(double));
    body->inertia = array_new(
        n * n + m * (n + m + 3) + 3 * (2 * n + 1) + tapes[TAPE_TURNS].output_count, sizeof(double));
    if (!body->stage_slots || !body->inertia)
        return false;
    body->reach = body->inertia + n * n;
    body->schur = body->reach + m * n;
    body->stiffening = body->schur + m * m;
    body->multipliers = body->stiffening + m;
    body->shortfall = body->multipliers + m;
    body->scratch = body->shortfall + m;
    body->turn_outputs = body->scratch + 3 * (2 * n + 1);
    return true;
}

static bool create(Sim *sim, Problem *problem)
{
    const Program *program = sim->system->compiled;
    size_t n = program->equations.n;
    size_t m = sim->constraint_count = program->equations.m;
    Body *body = sim->body = calloc(1, sizeof *body);
    if (body)
        *body = (Body){.sim = sim, .program = program, .n = n, .m = m};
    if (!body || !allocate(body))
        return problem_no_memory(problem);

    Ode ode = {.n = n, .context = body, .accelerate = solve_accelerations};
    size_t cost = program->tapes[TAPE_TERMS].cost + 60 + n * n * (n / 12 + 2 * m + 2);
    if (m > 0)
        ode.project = constrain_after_step;
    if (program->unrolled) {
        ode.accelerate = accelerate_unrolled;
        ode.accelerate_stages = accelerate_stages;
        cost = program->tapes[TAPE_MOTION].cost + 10;
    }
    return add_columns(sim, problem) && flow_create(sim, ode, cost, problem);
}

static void destroy(void *context)
{
    Body *body = context;
    for (size_t i = 0; i < TAPE_COUNT; i++)
        free(body->slots[i]);
    free(body->stage_slots);
    free(body->inertia);
    tape_destroy(&body->linear);
    free(body->linear_slots);
    free(body);
}

static bool tune(Sim *sim, Problem *problem)
{
    (void)problem;
    Body *body = sim->body;
    memset(body->prepared, 0, sizeof body->prepared);
    body->stages_prepared = false;
    body->explicit_time = TIME_UNKNOWN;
    body->motion = body->program->idle.count > 0 ? TAPE_LEAN : TAPE_MOTION;
    for (size_t i = 0; i < body->program->idle.count; i++)
        if (setup_values(sim->setup)[body->program->idle.items[i]] != 0)
            body->motion = TAPE_MOTION;
    symmetry_find_wraps(body);
    return true;
}

static SettingKey start_key(const Sim *sim, size_t column)
{
    const Coordinate *coordinate =
        &sim->system->model->coordinates.items[(column - 1) % sim->degrees];
    return (SettingKey){column <= sim->degrees ? coordinate->start : coordinate->rate_start, 0};
}

static bool start(Sim *sim, Problem *problem)
{
    Body *body = sim->body;
    double phase[2 * MODEL_COORDINATE_LIMIT];
    double inertia[MODEL_COORDINATE_LIMIT];
    for (size_t i = 0; i < 2 * body->n; i++)
        phase[i] = setup_value(sim->setup, start_key(sim, 1 + i));
    const double *terms = body_run(body, TAPE_TERMS, 0, phase);
    for (size_t i = 0; i < body->n; i++)
        inertia[i] = terms[lower_index(i, i)];
    return flow_start(sim, phase, inertia, problem);
}

static void observe(Sim *sim, double t, const double *y)
{
    Body *body = sim->body;
    const Model *model = sim->system->model;
    double *after_work = sim->values + sim->work_value + 1;
    if (body->m > 0) {
        solve_accelerations(body, t, y, body->scratch);
        memcpy(after_work, body->multipliers, body->m * sizeof *y);
    }
    const double *readings = body_run(body, TAPE_READINGS, t, y);
    sim->values[sim->kinetic_value] = readings[0];
    if (model->has_energies)
        sim->values[sim->potential_value] = readings[1];
    sim->values[sim->energy_value] = readings[2];
    memcpy(after_work + body->m, readings + 3,
           (model->watches.count + model->stops.count) * sizeof *y);
}

static const Tape *lanes(const Sim *sim, const double **prepared)
{
    Body *body = sim->body;
    if (!body->program->unrolled)
        return NULL;
    *prepared = prepared_slots(body, body->motion);
    return &body->program->tapes[body->motion];
}

const Engine lagrangian_engine = {
    .name = "lagrangian",
    .compile = compile,
    .discard = program_free,
    .create = create,
    .destroy = destroy,
    .tune = tune,
    .start = start,
    .step = flow_step,
    .sample = flow_sample,
    .settle = flow_settle,
    .resume = flow_resume,
    .draw = picture_draw,
    .observe = observe,
    .constrain = constrain_from_afar,
    .diagnose = diagnose_state,
    .explain_crawl = diagnose_chatter,
    .start_key = start_key,
    .depends_on_time = symmetry_depends_on_time,
    .linearise = linearise_at_rest,
    .lanes = lanes,
};
