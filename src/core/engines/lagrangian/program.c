#include "core/engines/lagrangian/program.h"

#include <stdlib.h>
#include <string.h>

#include "core/algebra/calculus.h"
#include "core/algebra/switches.h"
#include "core/algebra/textbook/simplify.h"

enum { MOST_IDLE = 32, HELD_TAPES = TAPE_MOMENTA + 1 };

/* What the tapes in which switches are to be held are made from: the terms, or the energies. */
typedef struct {
    ExprList of[HELD_TAPES];
} Drafts;

/* Enough for a chain of a few links, and a matter of milliseconds. */
enum { SIMPLIFYING_EFFORT = 30000 };

static void compile(Program *program, Tape *tape, const ExprList *outputs)
{
    Graph *graph = &program->equations.graph;
    TapeInputs inputs = state_inputs(&program->state);
    inputs.first[VARIABLE_ACCELERATION] = inputs.count;
    for (TapeName name = 0; name < TAPE_COUNT && program->reads_accelerations; name++)
        if (tape == &program->tapes[name] && tape_is_reading(name))
            inputs.count += program->equations.n;
    tape_destroy(tape);
    if (graph->health == GRAPH_SOUND &&
        !tape_compile(tape, graph, inputs, outputs->items, outputs->count))
        graph->health = GRAPH_NO_MEMORY;
}

static Expr *gather_terms(Program *program)
{
    Equations *equations = &program->equations;
    Graph *graph = &equations->graph;
    size_t n = equations->n;
    size_t m = equations->m;
    TermLayout *layout = &program->layout;
    ExprList terms = {0};
    graph_list_add(graph, &terms, equations->mass, equations->sparsity.columns.count);
    layout->force = terms.count;
    graph_list_add(graph, &terms, equations->force, n);
    layout->var_rates = terms.count;
    graph_list_add(graph, &terms, graph->var_rates.items, graph->var_rates.count);
    layout->accounts = terms.count;
    Expr accounts[] = {[ACCOUNT_DRIVING] = equations->driving, [ACCOUNT_HEAT] = equations->heating};
    graph_list_add(graph, &terms, accounts, ACCOUNT_COUNT);
    layout->jacobian = terms.count;
    graph_list_add(graph, &terms, equations->jacobian, m * n);
    layout->bias = terms.count;
    graph_list_add(graph, &terms, equations->bias, m);
    layout->slip = terms.count;
    graph_list_add(graph, &terms, equations->slip, m);
    layout->residual = terms.count;
    for (size_t k = 0; k < m; k++)
        graph_list_add(graph, &terms, &equations->model->constraints.items[k].residual, 1);
    layout->count = terms.count;
    return terms.items;
}

static void compile_draft(Program *program, TapeName name, Tape *tape, const ExprList *draft)
{
    ExprList outputs = {0};
    bool is_unrolled = name != TAPE_TERMS && name < TAPE_ENERGIES;
    if (is_unrolled && draft->count > 0 && program->equations.graph.health == GRAPH_SOUND)
        (name == TAPE_PROJECTION ? unroll_projection : unroll_motion)(program, draft->items,
                                                                      &outputs);
    compile(program, tape, is_unrolled ? &outputs : draft);
    free(outputs.items);
}

/* Compiles the terms into TAPE_TERMS or a tape of the motion, unless it holds a cheaper one. */
static void offer(Program *program, Drafts *drafts, TapeName name, const Expr *terms)
{
    ExprList draft = {0};
    graph_list_add(&program->equations.graph, &draft, terms, program->layout.count);
    Tape rival = {0};
    Tape *holder = &program->tapes[name];
    compile_draft(program, name, &rival, &draft);
    if (holder->output_count == 0 || rival.cost <= holder->cost) {
        tape_destroy(holder);
        *holder = rival;
        free(drafts->of[name].items);
        drafts->of[name] = draft;
    } else {
        tape_destroy(&rival);
        free(draft.items);
    }
}

static bool simplify_terms(Program *program, Expr *terms)
{
    Graph *graph = &program->equations.graph;
    return graph->health == GRAPH_SOUND && graph->count < GRAPH_NODE_LIMIT / 10 &&
           simplify_exprs(graph, terms, program->layout.residual, SIMPLIFYING_EFFORT);
}

/* Tries the equations as they were derived, and then simplified. */
static void compile_dynamics(Program *program, Drafts *drafts)
{
    for (int round = 0; round == 0 || (round == 1 && simplify_terms(program, program->terms));
         round++) {
        offer(program, drafts, TAPE_TERMS, program->terms);
        if (program->unrolled)
            offer(program, drafts, TAPE_MOTION, program->terms);
    }
}

/* A drag or a drive that is switched off can be half of the work. */
static void compile_lean_motion(Program *program, Drafts *drafts)
{
    Graph *graph = &program->equations.graph;
    const Model *model = program->equations.model;
    Expr idle[MOST_IDLE] = {0};
    Expr zeros[MOST_IDLE] = {EXPR_ZERO};
    for (size_t i = 0; i < model->settings.count && program->idle.count < MOST_IDLE; i++) {
        const Setting *setting = &model->settings.items[i];
        if (setting->traits.start || setting->initial.count > 0 || setting->initial.number != 0)
            continue;
        idle[program->idle.count] = graph_variable(graph, VARIABLE_SETTING, i);
        if (!LIST_ADD(program->idle, i))
            graph->health = GRAPH_NO_MEMORY;
    }
    Expr *terms = program->idle.count > 0 ? gather_terms(program) : NULL;
    if (terms && graph->health == GRAPH_SOUND) {
        calculus_substitute(graph, terms, program->layout.count, idle, zeros, program->idle.count,
                            terms);
        offer(program, drafts, TAPE_LEAN, terms);
        if (simplify_terms(program, terms))
            offer(program, drafts, TAPE_LEAN, terms);
    }
    if (program->tapes[TAPE_LEAN].cost >= program->tapes[TAPE_MOTION].cost)
        program->idle.count = 0;
    free(terms);
}

/* q' A q' / 2 = sum(q'[i] A[i][j] q'[j]) / 2 */
static Expr quadratic_energy(Equations *equations)
{
    Graph *graph = &equations->graph;
    Expr half = graph_number(graph, 0.5);
    Expr sum = EXPR_ZERO;
    for (size_t i = 0; i < equations->n; i++) {
        Expr row = EXPR_ZERO;
        for (size_t k = equations->sparsity.starts[i]; k < equations->sparsity.starts[i + 1]; k++) {
            size_t j = equations->sparsity.columns.items[k];
            Expr term =
                graph_mul(graph, equations->mass[k], graph_variable(graph, VARIABLE_RATE, j));
            row = graph_add(graph, row, j == i ? graph_mul(graph, half, term) : term);
        }
        sum = graph_add(graph, sum, graph_mul(graph, row, graph_variable(graph, VARIABLE_RATE, i)));
    }
    return sum;
}

static void compile_guards(Program *program, const Switches *switches)
{
    Graph *graph = &program->equations.graph;
    const Model *model = program->equations.model;
    for (size_t i = 0; i < model->stops.count; i++)
        guards_add(&program->guards, graph,
                   (Guard){GUARD_STOP, GUARD_POSITIVE, i, model->stops.items[i].margin, EXPR_ONE,
                           guard_edge_of(graph, model->stops.items[i].margin)});
    for (size_t i = 0; i < switches->arguments.count; i++)
        guards_add(&program->guards, graph,
                   (Guard){GUARD_TRANSITION,
                           switches->counts.items[i] ? GUARD_COUNTING : GUARD_EITHER, i,
                           switches->arguments.items[i], switches->weights.items[i], EDGE_NONE});
    plan_add_guards(program);
    guards_compile(&program->guards, graph);

    ExprList physics = {0};
    if (!model_list_physics(model, &physics))
        graph->health = GRAPH_NO_MEMORY;
    features_find(&program->features, graph, physics.items, physics.count);
    free(physics.items);
}

/* The cheapest forms are chosen first, since the simplifier knows nothing of modes. */
static void compile_motion(Program *program)
{
    Equations *equations = &program->equations;
    Graph *graph = &equations->graph;
    const Model *model = equations->model;
    Drafts drafts = {0};
    compile_dynamics(program, &drafts);
    if (program->unrolled)
        compile_lean_motion(program, &drafts);
    if (program->unrolled && equations->m > 0)
        graph_list_add(graph, &drafts.of[TAPE_PROJECTION], drafts.of[TAPE_TERMS].items,
                       drafts.of[TAPE_TERMS].count);
    program->energies[ENERGY_KINETIC] =
        model->has_energies ? model->kinetic : quadratic_energy(equations);
    program->energies[ENERGY_POTENTIAL] = model->potential;
    program->energies[ENERGY_TOTAL] = equations->energy;
    graph_list_add(graph, &drafts.of[TAPE_ENERGIES], program->energies, ENERGY_COUNT);

    Switches switches = {0};
    for (TapeName name = 0; name <= TAPE_ENERGIES; name++)
        switches_hold(&switches, graph, drafts.of[name].items, drafts.of[name].count);
    plan_draft(program, &switches, drafts.of);
    for (TapeName name = TAPE_ROWS; program->contacts.is_needed && name <= TAPE_MOMENTA; name++)
        switches_hold(&switches, graph, drafts.of[name].items, drafts.of[name].count);
    program->switch_count = switches.arguments.count;
    program->pivot_modes = (Slice){program->switch_count, equations->m};
    program->pivot_limits =
        slice_after(program->pivot_modes, program->unrolled ? PIVOT_LIMITS * equations->m : 0);
    program->state =
        layout_make(equations->n, model->vars.count, program->contacts.multiplier_count,
                    plan_place_modes(program, slice_end(program->pivot_limits)));
    for (TapeName name = 0; name <= TAPE_MOMENTA; name++) {
        if (program->state.modes.count > 0 || name >= TAPE_ENERGIES)
            compile_draft(program, name, &program->tapes[name], &drafts.of[name]);
        free(drafts.of[name].items);
    }
    compile_guards(program, &switches);
    free(switches.arguments.items);
    free(switches.weights.items);
    free(switches.counts.items);
}

static void compile_readings(Program *program)
{
    Equations *equations = &program->equations;
    Graph *graph = &equations->graph;
    const Model *model = equations->model;
    ExprList outputs = {0};
    for (size_t i = 0; i < model->watches.count; i++)
        graph_list_add(graph, &outputs, &model->watches.items[i].expr, 1);
    compile(program, &program->tapes[TAPE_WATCHES], &outputs);

    Expr rounding = calculus_rounding(graph, equations->energy);
    compile(program, &program->tapes[TAPE_ROUNDING], &(ExprList){&rounding, 1, 1});

    outputs.count = 0;
    graph_list_add(graph, &outputs, equations->momentum, equations->n);
    graph_list_add(graph, &outputs, equations->gradient, equations->n);
    graph_list_add(graph, &outputs, equations->applied, equations->n);
    graph_list_add(graph, &outputs, equations->jacobian, equations->m * equations->n);
    compile(program, &program->tapes[TAPE_TURNS], &outputs);
    free(outputs.items);
}

static void compile_pictures(Program *program)
{
    Graph *graph = &program->equations.graph;
    const Model *model = program->equations.model;
    Expr along = graph_variable(graph, VARIABLE_COLUMN, 0);
    ExprList picture = {0};
    ExprList curves = {0};
    for (size_t i = 0; i < model->drawings.count; i++) {
        const Drawing *drawing = &model->drawings.items[i];
        if (!shape_is_traced(drawing->kind)) {
            graph_list_add(graph, &picture, drawing->exprs,
                           3 * drawing->point_count + drawing->number_count);
            continue;
        }
        Expr from = drawing->exprs[3];
        Expr span = graph_sub(graph, drawing->exprs[4], from);
        Expr variable = graph_add(graph, from, graph_mul(graph, span, along));
        Expr point[3];
        calculus_substitute(graph, drawing->exprs, 3, &along, &variable, 1, point);
        graph_list_add(graph, &curves, point, 3);
    }
    compile(program, &program->tapes[TAPE_PICTURE], &picture);
    compile(program, &program->tapes[TAPE_CURVES], &curves);
    free(picture.items);
    free(curves.items);
}

/* A force can jump where it has a sign, or a rate over its own size. */
static void find_jumps(Program *program)
{
    Graph *graph = &program->equations.graph;
    ExprList order = {0};
    if (!graph_reach(graph, program->terms + program->layout.force, program->equations.n, &order))
        graph->health = GRAPH_NO_MEMORY;
    for (size_t i = 0; i < order.count; i++) {
        Node node = graph->nodes[order.items[i]];
        bool speed = (node.op == OP_ABS || node.op == OP_SQRT) && (node.uses & USES_RATE);
        program->can_jump |=
            speed || ((node.op == OP_SIGN || node.op == OP_FLOOR) && (node.uses & USES_MOTION));
    }
    free(order.items);
}

static void find_angles(Program *program)
{
    Graph *graph = &program->equations.graph;
    const Model *model = program->equations.model;
    program->may_wrap = array_new(model->coordinates.count, sizeof(bool));
    if (!program->may_wrap) {
        graph->health = GRAPH_NO_MEMORY;
        return;
    }
    ExprList arguments = {0};
    for (size_t i = 0; i < graph->count; i++) {
        Node node = graph->nodes[i];
        if (node.op == OP_SIN || node.op == OP_COS || node.op == OP_TAN)
            graph_list_add(graph, &arguments, &node.a, 1);
    }
    ExprList order = {0};
    if (!graph_reach(graph, arguments.items, arguments.count, &order))
        graph->health = GRAPH_NO_MEMORY;
    for (size_t i = 0; i < order.count; i++) {
        Node node = graph->nodes[order.items[i]];
        if (node.op == OP_VARIABLE && node.kind == VARIABLE_COORDINATE)
            program->may_wrap[node.index] = true;
    }
    for (size_t i = 0; i < model->coordinates.count; i++) {
        const Coordinate *coordinate = &model->coordinates.items[i];
        program->may_wrap[i] =
            !coordinate->length &&
            (program->may_wrap[i] || model->settings.items[coordinate->start].angle);
    }
    free(arguments.items);
    free(order.items);
}

/* At rest, only a constraint that moves has any slip. */
static void find_driven_constraints(Program *program)
{
    Equations *equations = &program->equations;
    Expr *rates = array_new(2 * equations->n + equations->m, sizeof *rates);
    if (!rates) {
        equations->graph.health = GRAPH_NO_MEMORY;
        return;
    }
    const Expr *zeros = rates + equations->n;
    Expr *slips = rates + 2 * equations->n;
    for (size_t i = 0; i < equations->n; i++)
        rates[i] = graph_variable(&equations->graph, VARIABLE_RATE, i);
    calculus_substitute(&equations->graph, equations->slip, equations->m, rates, zeros,
                        equations->n, slips);
    for (size_t k = 0; k < equations->m; k++)
        program->driven[k] = slips[k] != EXPR_ZERO;
    free(rates);
}

bool program_compile(Program *program, const Model *model, Error *error)
{
    Equations *equations = &program->equations;
    for (size_t i = 0; i < model->graph.count; i++)
        program->reads_accelerations |= graph_uses(&model->graph, (Expr)i, USES_ACCELERATION);
    if (equations_derive(equations, model, error)) {
        program->terms = gather_terms(program);
        bool has_contacts = model->multiplier_count > equations->m;
        program->unrolled = !(has_contacts && equations->m > 0) && unroll_plan(program);
        find_driven_constraints(program);
        program->state = layout_make(equations->n, model->vars.count, equations->m, 0);
        if (equations->graph.health == GRAPH_SOUND) {
            compile_motion(program);
            find_jumps(program);
        }
        compile_readings(program);
        compile_pictures(program);
        find_angles(program);
        if (graph_check(&equations->graph, error))
            return true;
    }
    error_locate(error, model->lagrangian_place);
    return false;
}

void program_free(void *compiled)
{
    Program *program = compiled;
    equations_destroy(&program->equations);
    elimination_destroy(&program->elimination);
    free(program->may_wrap);
    free(program->terms);
    free(program->idle.items);
    guards_destroy(&program->guards);
    features_destroy(&program->features);
    plan_destroy(&program->contacts);
    for (size_t i = 0; i < TAPE_COUNT; i++)
        tape_destroy(&program->tapes[i]);
    free(program);
}
