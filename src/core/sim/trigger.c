/* Compiling a condition or a column into the guards of a Trigger. */
#include <stdlib.h>

#include "core/algebra/calculus.h"
#include "core/language/inline_expression.h"
#include "core/sim/edge.h"
#include "core/sim/trigger_search.h"

enum { CONDITION_NODE_LIMIT = 4096 };

/* In so few operations a variable seldom comes twice, so their bounds are tight. */
enum { SHORT_FORMULA = 8 };

typedef struct {
    const Sim *sim;
    Trigger *trigger;
    Graph graph;
    Arena arena;
} Builder;

static Expr copy_expr(Builder *builder, const Graph *from, Expr expr)
{
    Formula formula = {0};
    if (!formula_extract(from, expr, &builder->arena, &formula))
        builder->graph.health = GRAPH_NO_MEMORY;
    return formula_insert(&formula, &builder->graph);
}

/* A column in terms of the state, where it has a formula: then intervals can see into it. The
 * energy has a better bound in the ledger. */
static Expr column_expr(Builder *builder, size_t index)
{
    const Instance *instance = &builder->sim->instance;
    const Column *column = &instance->columns.items[index];
    Graph *graph = &builder->graph;
    switch (column->role) {
    case COLUMN_TIME: return graph_variable(graph, VARIABLE_TIME, 0);
    case COLUMN_COORDINATE:
        return graph_variable(graph, VARIABLE_COORDINATE, index - instance->places.q.first);
    case COLUMN_RATE: return graph_variable(graph, VARIABLE_RATE, index - instance->places.v.first);
    default:
        return column->expr == EXPR_ZERO || index == instance->places.energy
                   ? graph_variable(graph, VARIABLE_COLUMN, index)
                   : copy_expr(builder, instance->graph, column->expr);
    }
}

/* Brings an angle to within half a turn of 0, so that the cut of its atan2 no longer shows there.
 */
static Expr wrap(Graph *graph, Expr angle)
{
    Expr sine = graph_unary(graph, OP_SIN, angle);
    return graph_binary(graph, OP_ATAN2, sine, graph_unary(graph, OP_COS, angle));
}

static bool is_angle_watch(const Sim *sim, size_t column)
{
    const Column *own = &sim->instance.columns.items[column];
    return own->wraps && own->role == COLUMN_WATCH;
}

/* Puts in the formulas of the columns that a condition names. */
static Expr expand_columns(Builder *builder, Expr margin, ConditionKind kind)
{
    Graph *graph = &builder->graph;
    ExprList order = {0};
    bool is_angle = false;
    if (!graph_reach(graph, &margin, 1, &order))
        graph->health = GRAPH_NO_MEMORY;
    for (size_t i = 0; graph->health == GRAPH_SOUND && i < order.count; i++) {
        Node node = graph->nodes[order.items[i]];
        if (node.op != OP_VARIABLE || node.kind != VARIABLE_COLUMN)
            continue;
        Expr formula = column_expr(builder, node.index);
        calculus_substitute(graph, &margin, 1, &order.items[i], &formula, 1, &margin);
    }
    /* ANGLE = LEVEL, where the angle is an atan2. */
    Node top = graph->nodes[margin];
    top = top.op == OP_NEG ? graph->nodes[top.a] : top;
    if (top.op == OP_ADD || top.op == OP_SUB)
        for (size_t side = 0; side < 2; side++)
            is_angle |= graph->nodes[side ? top.a : top.b].op == OP_ATAN2 &&
                        !graph_uses(graph, side ? top.b : top.a, USES_MOTION);
    free(order.items);
    return is_angle && kind == CONDITION_CROSSING ? wrap(graph, margin) : margin;
}

static void add_guard(Builder *builder, GuardDirection direction, Expr expr, Expr weight)
{
    GuardEdge edge = direction == GUARD_RISING ? EDGE_CLOSED : guard_edge_of(&builder->graph, expr);
    guards_add(&builder->trigger->set, &builder->graph,
               (Guard){GUARD_REPORT, direction, .expr = expr, .weight = weight, .edge = edge});
}

static bool begin(Builder *builder, const Sim *sim, Error *error)
{
    *builder = (Builder){.sim = sim, .trigger = calloc(1, sizeof(Trigger))};
    return (graph_init(&builder->graph) && builder->trigger) || error_no_memory(error);
}

static Trigger *finish(Builder *builder, bool built, Error *error)
{
    Trigger *trigger = builder->trigger;
    if (built)
        guards_compile(&trigger->set, &builder->graph);
    built = built && graph_check(&builder->graph, error) &&
            (monitor_init(&trigger->monitor, &trigger->set) || error_no_memory(error));
    graph_destroy(&builder->graph);
    arena_destroy(&builder->arena);
    if (built)
        return trigger;
    trigger_free(trigger);
    return NULL;
}

static bool parse(Builder *builder, const char *text, ConditionKind kind, Error *error)
{
    const Instance *instance = &builder->sim->instance;
    const char **names = arena_alloc(&builder->arena, instance->columns.count * sizeof *names);
    if (!names)
        return error_no_memory(error);
    for (size_t i = 0; i < instance->columns.count; i++)
        names[i] = instance->columns.items[i].name;
    ColumnNames columns = {names, instance->columns.count, instance->places.q.count};
    Formula margin;
    if (!inline_condition(instance->system->model, columns, text, kind == CONDITION_CROSSING,
                          &builder->arena, &margin, error))
        return false;
    if (margin.count > CONDITION_NODE_LIMIT)
        return error_set(error, "this condition is past the limit of %d operations",
                         CONDITION_NODE_LIMIT);
    add_guard(builder, kind == CONDITION_HOLDS ? GUARD_POSITIVE : GUARD_RISING,
              expand_columns(builder, formula_insert(&margin, &builder->graph), kind), EXPR_ONE);
    return true;
}

Trigger *trigger_parse(const Sim *sim, const char *text, ConditionKind kind, Error *error)
{
    Builder builder;
    bool built = begin(&builder, sim, error) && parse(&builder, text, kind, error);
    return finish(&builder, built, error);
}

/* One that jumps by its own formula may turn back with no rate of 0. */
static bool has_smooth_rate(const Graph *graph, Expr expr, unsigned allowed)
{
    if (graph->nodes[expr].uses & ~allowed)
        return false;
    for (size_t i = 0; i <= expr; i++)
        if (graph->nodes[i].op == OP_SIGN || graph->nodes[i].op == OP_WHERE ||
            graph->nodes[i].op == OP_FLOOR)
            return false;
    return true;
}

/* By the graph of the model, which knows the rates of the vars. */
static Expr rate_of(Builder *builder, Expr signal)
{
    const Graph *own = builder->sim->instance.graph;
    for (size_t i = 0; i < builder->sim->instance.places.vars.count; i++)
        graph_list_add(&builder->graph, &builder->graph.var_rates,
                       (Expr[]){copy_expr(builder, own, own->var_rates.items[i])}, 1);
    calculus_full_total(&builder->graph, &signal, 1, &signal);
    return signal;
}

/* Samples would do for a smooth rate or var, and are cheaper; but not for one that events move. */
static void watch_column(Builder *builder, size_t column)
{
    Trigger *trigger = builder->trigger;
    const Instance *instance = &builder->sim->instance;
    Graph *graph = &builder->graph;
    Expr signal = column_expr(builder, column);
    unsigned moved = instance->dynamics.is_hybrid ? USES_RATE | USES_VAR : 0;
    trigger->has_rate =
        has_smooth_rate(graph, signal, USES_SETTING | USES_TIME | USES_COORDINATE | moved);
    trigger->reports_jumps = trigger->has_rate && (graph_uses(graph, signal, moved) ||
                                                   instance->system->model->rules.count > 0);
    trigger->column = column;
    Expr rate = trigger->has_rate ? rate_of(builder, signal) : EXPR_ZERO;

    Expr modes[TRIGGER_MODES];
    for (size_t i = 0; i < TRIGGER_MODES; i++)
        modes[i] = graph_variable(graph, VARIABLE_MODE, i);
    bool is_angle = is_angle_watch(builder->sim, column);
    Expr past =
        graph_mul(graph, modes[AWAITED_DIRECTION], graph_sub(graph, signal, modes[AWAITED_LEVEL]));
    Expr back = graph_neg(graph, graph_mul(graph, modes[AWAITED_DIRECTION], rate));
    add_guard(builder, GUARD_RISING, is_angle ? wrap(graph, past) : past, modes[AWAITS_LEVEL]);
    add_guard(builder, GUARD_RISING, back, modes[AWAITS_TURNING]);
    if (is_angle)
        add_guard(builder, GUARD_RISING,
                  graph_unary(graph, OP_COS, graph_mul(graph, graph_number(graph, 4), signal)),
                  EXPR_ONE);
}

Trigger *trigger_on_column(const Sim *sim, size_t column, Error *error)
{
    Builder builder;
    bool built = begin(&builder, sim, error);
    if (built) {
        watch_column(&builder, column);
        builder.trigger->modes[AWAITED_DIRECTION] = 1;
    }
    return finish(&builder, built, error);
}

Trigger *trigger_on_events(const Sim *sim, Error *error)
{
    Builder builder;
    bool built = begin(&builder, sim, error);
    if (built) {
        add_guard(&builder, GUARD_POSITIVE, EXPR_ZERO, EXPR_ZERO);
        builder.trigger->reports_events = true;
    }
    return finish(&builder, built, error);
}

void trigger_free(Trigger *trigger)
{
    if (!trigger)
        return;
    guards_destroy(&trigger->set);
    free(trigger->monitor.nodes);
    free(trigger);
}

bool trigger_is_hard_to_bound(const Trigger *trigger)
{
    const IntervalTape *tape = &trigger->set.tape;
    return tape->whole.operations.count > SHORT_FORMULA &&
           tape->nodes.items[tape->roots.items[TRIGGER_LEVEL]].uses & USES_RATE;
}

static void await(Trigger *trigger, bool turning, double direction)
{
    trigger->modes[AWAITED_DIRECTION] = direction;
    trigger->modes[AWAITS_LEVEL] = !turning;
    trigger->modes[AWAITS_TURNING] = turning;
    trigger_reset(trigger);
}

void trigger_await_level(Trigger *trigger, double level, double direction)
{
    trigger->modes[AWAITED_LEVEL] = level;
    await(trigger, false, direction);
}

void trigger_await_turning(Trigger *trigger, double direction)
{
    await(trigger, true, direction);
}

bool trigger_has_rate(const Trigger *trigger)
{
    return trigger->has_rate;
}

double trigger_rate(Trigger *trigger, Sim *sim)
{
    if (!trigger->armed)
        monitor_prepare(&trigger->monitor, sim, trigger->modes);
    double now = sim->status.now;
    double back = monitor_value(&trigger->monitor, sim, TRIGGER_TURNING, now);
    bool rests = fabs(back) < edge_slack(sim, &trigger->monitor, TRIGGER_TURNING, now);
    return rests ? 0 : -trigger->modes[AWAITED_DIRECTION] * back;
}

bool trigger_reports_jumps(const Trigger *trigger)
{
    return trigger->reports_jumps;
}

bool trigger_was_jump(const Trigger *trigger)
{
    return trigger->has_jumped;
}

double trigger_leap(Trigger *trigger, Sim *sim)
{
    double leap = sim_values(sim)[trigger->column] - trigger->before_jump;
    return fabs(leap) > edge_slack(sim, &trigger->monitor, TRIGGER_LEVEL, sim->status.now) ? leap
                                                                                           : 0;
}

bool trigger_has_touched(const Trigger *trigger)
{
    return trigger->has_touched;
}

bool trigger_was_quarter_turn(const Trigger *trigger)
{
    return trigger->guard == TRIGGER_QUARTER_TURN;
}
