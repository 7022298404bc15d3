/* The engine of the typed models. */
#include "core/engines/lagrangian/program.h"

#include <stdlib.h>
#include <string.h>

#include "core/engines/lagrangian/contact/hooks.h"
#include "core/language/scope.h"
#include "core/linalg/vector.h"

_Static_assert((int)TAPE_FEW_LANES == (int)STAGE_LANES, "Gauss's stages run as a tape's lanes");

/* Up to this many coordinates, a dense solver is kept to tell just where A is singular. */
enum { LARGEST_DIAGNOSED = 64 };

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
        tape_prepare(&work->program->tapes[name], setup_values(work->instance->setup),
                     work->slots[name]);
    work->prepared[name] = true;
    return work->slots[name];
}

const double *workspace_run(Workspace *work, TapeName name, double t, const double *y)
{
    return workspace_run_slice(work, name, &work->program->tapes[name], t, y);
}

const double *workspace_run_slice(Workspace *work, TapeName name, const Tape *slice, double t,
                                  const double *y)
{
    const Layout *layout = &work->program->state;
    double *slots = prepared_slots(work, name);
    double *inputs = slots + 1;
    slots[0] = t;
    for (size_t i = 0; i < layout->ledger.first; i++)
        inputs[i] = y[i];
    if (layout->multipliers.count > 0)
        memcpy(inputs + layout->multipliers.first, work->multipliers,
               layout->multipliers.count * sizeof *y);
    for (size_t i = 0; i < work->program->switch_count; i++)
        inputs[layout->modes.first + i] = work->released ? NAN : work->instance->modes[i];
    for (size_t i = work->program->pivot_limits.first; i < slice_end(work->program->pivot_limits);
         i++)
        inputs[layout->modes.first + i] = work->instance->modes[i];
    if (work->program->reads_accelerations && tape_is_reading(name))
        memcpy(inputs + slice_end(layout->modes), work->instance->derivative, work->n * sizeof *y);
    if (work->perturbation)
        return tape_run_perturbed(slice, slots, work->perturbation);
    return tape_run(slice, slots);
}

const double *workspace_sampled_state(Workspace *work)
{
    const Instance *instance = work->instance;
    for (size_t i = 0; i < work->program->state.ledger.first; i++)
        work->sampled[i] = instance->values[column_of_state(&instance->places, i)];
    return work->sampled;
}

Variables workspace_variables(const Workspace *work, const double *t, const double *y)
{
    const Layout *layout = &work->program->state;
    return (Variables){
        {[VARIABLE_SETTING] = setup_values(work->instance->setup),
         [VARIABLE_TIME] = t,
         [VARIABLE_COORDINATE] = y + layout->q.first,
         [VARIABLE_RATE] = y + layout->v.first,
         [VARIABLE_MULTIPLIER] = work->multipliers,
         [VARIABLE_COLUMN] = t, /* a curve's variable, for which any number will do */
         [VARIABLE_VAR] = y + layout->variables.first,
         [VARIABLE_ACCELERATION] = work->instance->derivative}};
}

static void accelerate_unrolled(void *context, double t, const double *y, double *out)
{
    Workspace *work = context;
    const double *outputs = workspace_run(work, work->motion, t, y);
    for (size_t i = 0; i < work->program->state.derivative_size; i++)
        out[i] = outputs[i];
}

/* A switch that rounding can flip is no noise, so those stay held while it is measured. */
static void probe(void *context, double t, const double *y, uint64_t seed, double *out)
{
    Workspace *work = context;
    work->released = seed == 0;
    work->perturbation = seed;
    work->instance->dynamics.derivative(work, t, y, out);
    work->released = false;
    work->perturbation = 0;
}

static const double *accelerate_stages(void *context)
{
    Workspace *work = context;
    const Layout *layout = &work->program->state;
    const Tape *tape = &work->program->tapes[work->motion];
    double *slots = work->stage_slots;
    double *inputs = slots + STAGE_LANES;
    for (size_t lane = 0; !work->stages_prepared && lane < STAGE_LANES; lane++)
        tape_prepare_lane(tape, prepared_slots(work, work->motion), slots, STAGE_LANES, lane);
    work->stages_prepared = true;
    for (size_t i = 0; i < layout->modes.count * STAGE_LANES; i++)
        inputs[layout->modes.first * STAGE_LANES + i] = work->instance->modes[i / STAGE_LANES];
    WIDEST_PICK(tape_run_few, work->instance->stepping.isa)(tape, slots);
    return slots + tape->first_output * STAGE_LANES;
}

static bool find_jacobian(void *context, double t, const double *y, double *out)
{
    Workspace *work = context;
    const Layout *layout = &work->program->state;
    const Tape *tape = &work->program->tapes[work->motion];
    size_t columns = layout->ledger.first;
    if (!vector_is_finite(layout->derivative_size, workspace_run(work, work->motion, t, y)))
        return false;
    for (size_t j = 0; j < columns; j++) {
        memset(work->slopes, 0, tape->slot_count * sizeof *work->slopes);
        work->slopes[1 + j] = 1;
        const double *column = tape_run_tangent(tape, work->slots[work->motion], work->slopes);
        for (size_t i = 0; i < layout->derivative_size; i++)
            out[i * columns + j] = column[i];
    }
    return true;
}

static void find_outputs(void *context, double t, const double *y, double *columns)
{
    Workspace *work = context;
    const ColumnLayout *places = &work->instance->places;
    if (work->program->reads_accelerations)
        work->instance->dynamics.derivative(work, t, y, work->instance->derivative);
    if (places->multipliers.count > 0) {
        work->instance->dynamics.derivative(work, t, y, work->scratch);
        memcpy(columns + places->multipliers.first, work->multipliers,
               places->multipliers.count * sizeof *y);
    }
    if (places->heat)
        columns[places->heat] = y[work->program->state.ledger.first + ACCOUNT_HEAT];
    const double *energies = workspace_run(work, TAPE_ENERGIES, t, y);
    columns[places->kinetic] = energies[ENERGY_KINETIC];
    if (places->potential != NOT_FOUND)
        columns[places->potential] = energies[ENERGY_POTENTIAL];
    columns[places->energy] = energies[ENERGY_TOTAL];
    if (places->watches.count > 0)
        memcpy(columns + places->watches.first, workspace_run(work, TAPE_WATCHES, t, y),
               places->watches.count * sizeof *y);
}

static TransitionResult switch_modes(void *context, double t, double *y, /* NOLINT(*-non-const-*) */
                                     const Transition *transition, Error *error)
{
    (void)t, (void)y, (void)error;
    Workspace *work = context;
    memcpy(work->instance->modes, transition->modes, work->program->switch_count * sizeof *y);
    return TRANSITION_SMOOTH;
}

static void accept_state(void *context, double t, const double *y)
{
    dead_centre_learn(context, t, y);
}

static bool is_atan2(const Graph *graph, Expr expr)
{
    Node node = graph->nodes[expr];
    return (node.op == OP_NEG ? graph->nodes[node.a] : node).op == OP_ATAN2;
}

static Column multiplier_column(const Model *model, size_t k)
{
    for (size_t i = 0; i < model->constraints.count; i++) {
        const Constraint *constraint = &model->constraints.items[i];
        if (constraint->multiplier == k)
            return (Column){constraint->name, COLUMN_MULTIPLIER, .unit = constraint->unit};
    }
    for (size_t i = 0; i < model->contacts.count; i++) {
        const Contact *contact = &model->contacts.items[i];
        if (contact->multiplier == k)
            return (Column){contact->name, COLUMN_MULTIPLIER, .unit = contact->unit};
    }
    const Friction *friction = model->frictions.items;
    while (k >= friction->multiplier + friction->size)
        friction++;
    return (Column){friction->part_names[k - friction->multiplier], COLUMN_MULTIPLIER,
                    .unit = friction->unit};
}

static bool has_column_named(const Model *model, const char *name)
{
    const Symbol *symbol = scope_find(model->scope, name);
    return symbol && symbol->kind != SYMBOL_PARAMETER && symbol->kind != SYMBOL_DEFINITION;
}

static bool add_energy_columns(Instance *instance, Error *error)
{
    const Program *program = instance->system->compiled;
    const Model *model = instance->system->model;
    size_t first = instance->columns.count;
    if (!instance_add_energy_columns(instance, model->has_energies, model->energy_unit, error))
        return false;
    for (size_t i = first; i <= instance->places.energy; i++)
        instance->columns.items[i].expr =
            program->energies[ENERGY_TOTAL + i - instance->places.energy];
    return true;
}

/* With no coordinates the energy is 0, and comes last, so that what is measured first is a var. */
static bool add_columns(Instance *instance, Error *error)
{
    const Program *program = instance->system->compiled;
    const Model *model = instance->system->model;
    size_t n = model->coordinates.count;
    bool added = true;
    instance->graph = &program->equations.graph;
    for (size_t i = 0; added && i < 2 * n; i++) {
        const Coordinate *coordinate = &model->coordinates.items[i < n ? i : i - n];
        const Setting *start =
            &model->settings.items[i < n ? coordinate->start : coordinate->rate_start];
        Column column = {start->name, i < n ? COLUMN_COORDINATE : COLUMN_RATE, .unit = start->unit};
        added = instance_add_column(instance, column, error);
    }
    added = added && (n == 0 || add_energy_columns(instance, error));
    Column heat = {"heat", COLUMN_HEAT, .unit = model->energy_unit};
    if (added && model->multiplier_count > model->constraints.count &&
        !has_column_named(model, "heat"))
        added = instance_add_column(instance, heat, error);
    for (size_t k = 0; added && k < model->multiplier_count; k++)
        added = instance_add_column(instance, multiplier_column(model, k), error);
    for (size_t i = 0; added && i < model->watches.count; i++) {
        const Quantity *watch = &model->watches.items[i];
        Column column = {watch->name, COLUMN_WATCH, watch->unit,
                         is_atan2(instance->graph, watch->expr), watch->expr};
        added = instance_add_column(instance, column, error);
    }
    for (size_t i = 0; added && i < model->vars.count; i++) {
        const Var *var = &model->vars.items[i];
        Column column = {var->name, COLUMN_VAR, model->settings.items[var->start].unit, false,
                         var->expr};
        added = instance_add_column(instance, column, error);
    }
    return added && (n > 0 || add_energy_columns(instance, error));
}

static bool allocate(Workspace *work)
{
    const Tape *tapes = work->program->tapes;
    size_t n = work->n;
    size_t m = work->m;
    for (size_t i = 0; i < TAPE_COUNT; i++)
        if (!(work->slots[i] = tape_new_slots(&tapes[i])))
            return false;
    bool has_solver = !work->program->unrolled || m > 0 || work->program->contacts.is_needed ||
                      n <= LARGEST_DIAGNOSED;
    size_t motion_slots = tapes[TAPE_MOTION].slot_count + tapes[TAPE_LEAN].slot_count;
    work->stage_slots = array_new(motion_slots * (STAGE_LANES + 1), sizeof(double));
    size_t forces = work->program->state.multipliers.count;
    size_t branch_size = dead_centre_scratch_size(&work->program->state);
    work->multipliers = array_new(forces + branch_size + 5 * work->program->state.size +
                                      tapes[TAPE_TURNS].output_count,
                                  sizeof(double));
    if ((has_solver && !constrained_init(&work->solver, n, m)) || !work->stage_slots ||
        !work->multipliers)
        return false;
    work->slopes = work->stage_slots + motion_slots * STAGE_LANES;
    work->branch = work->multipliers + forces;
    work->scratch = work->branch + branch_size;
    work->sampled = work->scratch + 4 * work->program->state.size;
    work->turn_outputs = work->sampled + work->program->state.size;
    return true;
}

static bool create(Instance *instance, Error *error)
{
    const Program *program = instance->system->compiled;
    size_t n = program->equations.n;
    size_t m = program->equations.m;
    Workspace *work = instance->data = calloc(1, sizeof *work);
    if (work)
        *work = (Workspace){.instance = instance, .program = program, .n = n, .m = m};
    if (!work || !allocate(work))
        return error_no_memory(error);

    Dynamics *dynamics = &instance->dynamics;
    *dynamics =
        (Dynamics){.layout = program->state,
                   .context = work,
                   .cost = program->tapes[TAPE_TERMS].cost + 60 + n * n * (n / 12 + 2 * m + 2),
                   .is_piecewise = program->switch_count > 0,
                   .derivative = solve_accelerations,
                   .outputs = find_outputs,
                   .probe = probe,
                   .project = m > 0 ? constrain_after_step : NULL,
                   .accept = m > 0 ? accept_state : NULL,
                   .guards = &program->guards,
                   .features = &program->features,
                   .transition = switch_modes};
    if (program->unrolled) {
        dynamics->derivative = m > 0 ? unrolled_accelerations : accelerate_unrolled;
        dynamics->derivative_stages = m > 0 ? NULL : accelerate_stages;
        dynamics->project = m > 0 ? unrolled_project : NULL;
        dynamics->accept = m > 0 ? unrolled_accept : NULL;
        dynamics->stage_inputs = work->stage_slots;
        dynamics->jacobian = find_jacobian;
        dynamics->cost = program->tapes[TAPE_MOTION].cost + 10;
    }
    if (program->contacts.is_needed && !(work->contacts = contacts_new(work)))
        return error_no_memory(error);
    return add_columns(instance, error);
}

static void destroy(void *context)
{
    Workspace *work = context;
    for (size_t i = 0; i < TAPE_COUNT; i++)
        free(work->slots[i]);
    contacts_free(work->contacts);
    free(work->stage_slots);
    free(work->multipliers);
    constrained_destroy(&work->solver);
    tape_destroy(&work->linear);
    free(work->linear_slots);
    free(work);
}

static bool load_parameters(Instance *instance, Error *error)
{
    (void)error;
    Workspace *work = instance->data;
    memset(work->prepared, 0, sizeof work->prepared);
    work->stages_prepared = false;
    work->explicit_time = TIME_UNKNOWN;
    work->motion = work->program->idle.count > 0 ? TAPE_LEAN : TAPE_MOTION;
    for (size_t i = 0; i < work->program->idle.count; i++)
        if (setup_values(instance->setup)[work->program->idle.items[i]] != 0)
            work->motion = TAPE_MOTION;
    symmetry_find_wraps(work);
    return true;
}

static SettingKey start_key(const Instance *instance, size_t index)
{
    const Layout *layout = &instance->dynamics.layout;
    if (index >= layout->variables.first)
        return (SettingKey){
            instance->system->model->vars.items[index - layout->variables.first].start, 0};
    const Coordinate *coordinate =
        &instance->system->model->coordinates.items[layout_row(layout, index)];
    return (SettingKey){index < layout->v.first ? coordinate->start : coordinate->rate_start, 0};
}

static void start(Instance *instance, double *y, double *inertia)
{
    Workspace *work = instance->data;
    for (size_t i = 0; i < instance->dynamics.layout.ledger.first; i++)
        y[i] = setup_value(instance->setup, start_key(instance, i));
    const double *terms = workspace_run(work, TAPE_TERMS, 0, y);
    for (size_t i = 0; i < work->n; i++)
        inertia[i] = terms[sparsity_diagonal(&work->program->equations.sparsity, i)];
}

static double energy_rounding(Instance *instance)
{
    return *workspace_run(instance->data, TAPE_ROUNDING, instance->values[0],
                          workspace_sampled_state(instance->data));
}

static bool constrain(Instance *instance, double t, double *y, Error *error)
{
    Workspace *work = instance->data;
    return constrain_from_afar(instance, t, y, error) &&
           (!work->contacts || contacts_resume(work->contacts, t, y, error));
}

static Touch touch(const Instance *instance, size_t multiplier)
{
    const Workspace *work = instance->data;
    return work->contacts ? contacts_touch(work->contacts, multiplier) : TOUCH_NONE;
}

static const Tape *lanes(const Instance *instance, LaneRole role, const double **prepared)
{
    Workspace *work = instance->data;
    if (!work->program->unrolled || work->program->state.multipliers.count > work->m ||
        (role == LANE_PROJECTION && work->m == 0))
        return NULL;
    TapeName name = role == LANE_MOTION       ? work->motion
                    : role == LANE_PROJECTION ? TAPE_PROJECTION
                                              : TAPE_ENERGIES;
    if (prepared)
        *prepared = prepared_slots(work, name);
    return &work->program->tapes[name];
}

const Engine lagrangian_engine = {
    .name = "lagrangian",
    .compile = compile,
    .discard = program_free,
    .create = create,
    .destroy = destroy,
    .load_parameters = load_parameters,
    .start = start,
    .draw = shapes_draw,
    .energy_rounding = energy_rounding,
    .constrain = constrain,
    .touch = touch,
    .diagnose = diagnose_state,
    .explain_crawl = diagnose_chatter,
    .start_key = start_key,
    .depends_on_time = symmetry_depends_on_time,
    .linearise = linearise_at_rest,
    .lanes = lanes,
};
