/* What ends each mode. A guard's weight is the mode in which it is watched. */
#include <float.h>

#include "core/engines/lagrangian/program.h"

/* In slacks: the force at which a limit is plainly negative. */
enum { NEGATIVE_SLACKS = 1000 };

/* `every` fires this much early, so that a row at a multiple of its interval comes after it. */
#define EARLY (1 - 16 * DBL_EPSILON)

static void add(Program *program, const char *subject, Guard guard)
{
    Graph *graph = &program->equations.graph;
    guards_add(&program->guards, graph, guard);
    if (!LIST_ADD(program->contacts.subjects, subject))
        graph->health = GRAPH_NO_MEMORY;
}

/* It fires when `excess` passes `slack`. */
static void add_excess(Program *program, const char *subject, Expr excess, Expr slack, Expr weight)
{
    Expr expr = graph_sub(&program->equations.graph, excess, slack);
    add(program, subject,
        (Guard){GUARD_TRANSITION, GUARD_POSITIVE, .expr = expr, .weight = weight});
}

static void name_modes(Graph *graph, size_t first, size_t count, Expr *modes)
{
    for (size_t i = 0; i < count; i++)
        modes[i] = graph_variable(graph, VARIABLE_MODE, first + i);
}

static Expr times(Graph *graph, double factor, Expr expr)
{
    return graph_mul(graph, graph_number(graph, factor), expr);
}

static Expr length(Graph *graph, const Expr *parts, size_t size)
{
    Expr sum = EXPR_ZERO;
    for (size_t i = 0; size > 1 && i < size; i++)
        sum = graph_add(graph, sum, graph_mul(graph, parts[i], parts[i]));
    return size > 1 ? graph_unary(graph, OP_SQRT, sum) : graph_unary(graph, OP_ABS, parts[0]);
}

static void guard_contact(Program *program, const Contact *contact, size_t first_mode)
{
    Graph *graph = &program->equations.graph;
    Expr modes[CONTACT_MODES];
    name_modes(graph, first_mode, CONTACT_MODES, modes);
    add_excess(program, contact->name, graph_mul(graph, modes[CONTACT_SIDE], contact->gap),
               modes[CONTACT_GAP_SLACK], modes[CONTACT_SIDE]);
    Expr force = graph_variable(graph, VARIABLE_MULTIPLIER, contact->multiplier);
    Expr pull_or_jam =
        graph_binary(graph, OP_MAX, graph_neg(graph, force), times(graph, 1 / JAM_RATIO, force));
    add_excess(program, contact->name, pull_or_jam, modes[CONTACT_FORCE_SLACK],
               modes[CONTACT_CLOSED]);
}

static void guard_friction(Program *program, const Friction *friction, size_t first_mode)
{
    Graph *graph = &program->equations.graph;
    Expr modes[FRICTION_MODES];
    name_modes(graph, first_mode, FRICTION_MODES, modes);
    Expr forces[FRICTION_MOST_PARTS] = {EXPR_ZERO};
    Expr backwards = EXPR_ZERO;
    for (size_t part = 0; part < friction->size; part++) {
        forces[part] = graph_variable(graph, VARIABLE_MULTIPLIER, friction->multiplier + part);
        backwards =
            graph_sub(graph, backwards,
                      graph_mul(graph, modes[FRICTION_DIRECTION + part], friction->slip[part]));
    }
    const char *name = friction->name;
    add_excess(program, name,
               graph_sub(graph, length(graph, forces, friction->size), friction->static_limit),
               modes[FRICTION_FORCE_SLACK], modes[FRICTION_STUCK]);
    add_excess(program, name, backwards, graph_neg(graph, modes[FRICTION_LEAST_SLIP]),
               modes[FRICTION_SLIDING]);
    add_excess(program, name, graph_neg(graph, friction->kinetic_limit),
               times(graph, NEGATIVE_SLACKS, modes[FRICTION_FORCE_SLACK]), modes[FRICTION_SLIDING]);

    if (friction->size > 1)
        add_excess(program, name,
                   graph_sub(graph, friction->kinetic_limit, length(graph, forces, friction->size)),
                   times(graph, SLIDING_SLACKS, modes[FRICTION_FORCE_SLACK]),
                   modes[FRICTION_STARTING]);

    Expr age = graph_sub(graph, graph_variable(graph, VARIABLE_TIME, 0), modes[FRICTION_SINCE]);
    Expr gain = graph_sub(graph, length(graph, friction->slip, friction->size),
                          graph_mul(graph, modes[FRICTION_GROWTH], age));
    add_excess(program, name, gain, times(graph, SLIDING_SLACKS, modes[FRICTION_SLIP_SLACK]),
               graph_add(graph, modes[FRICTION_HELD], modes[FRICTION_STARTING]));
}

static void guard_rule(Program *program, const Rule *rule, size_t first_mode)
{
    Graph *graph = &program->equations.graph;
    if (rule->kind == EVENT_WHEN)
        add(program, rule->text,
            (Guard){GUARD_TRANSITION, GUARD_EITHER, first_mode + RULE_SIDE, rule->condition,
                    EXPR_ONE, guard_edge_of(graph, rule->condition)});
    if (rule->kind != EVENT_EVERY)
        return;
    Expr next = graph_variable(graph, VARIABLE_MODE, first_mode + RULE_NEXT);
    add_excess(program, rule->text, graph_variable(graph, VARIABLE_TIME, 0),
               times(graph, EARLY, graph_mul(graph, next, rule->condition)), EXPR_ONE);
}

void plan_add_guards(Program *program)
{
    const Model *model = program->equations.model;
    ContactPlan *plan = &program->contacts;
    plan->first_guard = program->guards.guards.count;
    for (size_t c = 0; c < model->contacts.count; c++)
        guard_contact(program, &model->contacts.items[c],
                      plan->contact_modes.first + c * CONTACT_MODES);
    for (size_t f = 0; f < model->frictions.count; f++)
        guard_friction(program, &model->frictions.items[f],
                       plan->friction_modes.first + f * FRICTION_MODES);
    for (size_t r = 0; r < model->rules.count; r++)
        guard_rule(program, &model->rules.items[r], plan->rule_modes.first + r * RULE_MODES);
}
