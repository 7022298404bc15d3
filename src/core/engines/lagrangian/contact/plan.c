/* The outputs of the tapes. */
#include <stdlib.h>

#include "core/algebra/calculus.h"
#include "core/engines/lagrangian/program.h"

static void need_room(Graph *graph, bool added)
{
    if (!added)
        graph->health = GRAPH_NO_MEMORY;
}

/* Notes the indices of the variables of one kind in some expressions, and lists those variables. */
static Slice list_variables(Program *program, const Expr *exprs, size_t count, VariableKind kind,
                            ExprList *variables)
{
    Graph *graph = &program->equations.graph;
    ContactPlan *plan = &program->contacts;
    need_room(graph, graph_reach(graph, exprs, count, variables));
    Slice slice = {plan->indices.count, 0};
    for (size_t i = 0; i < variables->count; i++) {
        Node node = graph->nodes[variables->items[i]];
        if (node.op == OP_VARIABLE && node.kind == kind) {
            variables->items[slice.count++] = variables->items[i];
            need_room(graph, LIST_ADD(plan->indices, node.index));
        }
    }
    variables->count = slice.count;
    return slice;
}

/* `value` is a position, or else it is a rate already. The drive is put in afterwards. */
static void draft_row(Program *program, ExprList *outputs, size_t row, Expr value, bool is_rate)
{
    Graph *graph = &program->equations.graph;
    Expr head[ROW_ENTRIES] = {[ROW_VALUE] = is_rate ? EXPR_ZERO : value, [ROW_RATE] = value};
    if (!is_rate)
        calculus_total(graph, &value, 1, &head[ROW_RATE]);
    calculus_total(graph, &head[ROW_RATE], 1, &head[ROW_BIAS]);
    ExprList entries = {0};
    program->contacts.rows.items[row] = (RowPlan){
        outputs->count, list_variables(program, &value, 1,
                                       is_rate ? VARIABLE_RATE : VARIABLE_COORDINATE, &entries)};
    for (size_t i = 0; i < entries.count && program->contacts.has_edge.count > 0; i++) {
        bool *has_edge = program->contacts.has_edge.items + graph->nodes[entries.items[i]].index;
        has_edge[0] |= !is_rate;
        has_edge[program->equations.n] = true;
    }
    graph_list_add(graph, outputs, head, ROW_ENTRIES);
    size_t first = outputs->count;
    graph_list_add(graph, outputs, entries.items, entries.count);
    if (graph->health == GRAPH_SOUND)
        calculus_gradient(graph, value, entries.items, entries.count, outputs->items + first);
    free(entries.items);
}

/* A drive is the rate with every coordinate at rest. */
static void draft_drives(Program *program, ExprList *outputs)
{
    Graph *graph = &program->equations.graph;
    const ContactPlan *plan = &program->contacts;
    size_t n = program->equations.n;
    Expr *rates = array_new(2 * n + plan->rows.count, sizeof *rates);
    need_room(graph, rates != NULL);
    if (rates && graph->health == GRAPH_SOUND) {
        Expr *drives = rates + 2 * n;
        for (size_t i = 0; i < n; i++)
            rates[i] = graph_variable(graph, VARIABLE_RATE, i);
        for (size_t k = 0; k < plan->rows.count; k++)
            drives[k] = outputs->items[plan->rows.items[k].output + ROW_RATE];
        calculus_substitute(graph, drives, plan->rows.count, rates, rates + n, n, drives);
        for (size_t k = 0; k < plan->rows.count; k++)
            outputs->items[plan->rows.items[k].output + ROW_DRIVE] = drives[k];
    }
    free(rates);
}

static void draft_rows(Program *program, const Switches *switches, ExprList *outputs)
{
    Graph *graph = &program->equations.graph;
    const Model *model = program->equations.model;
    ContactPlan *plan = &program->contacts;
    size_t surfaces = plan->has_jumps ? switches->arguments.count : 0;
    for (size_t k = 0; k < plan->multiplier_count + surfaces; k++)
        need_room(graph, LIST_ADD(plan->rows, (RowPlan){0}));
    for (size_t i = 0; plan->rows.count > model->constraints.count && i < 2 * program->equations.n;
         i++)
        need_room(graph, LIST_ADD(plan->has_edge, false));
    if (graph->health != GRAPH_SOUND)
        return;
    for (size_t k = 0; k < model->constraints.count; k++) {
        const Constraint *constraint = &model->constraints.items[k];
        draft_row(program, outputs, constraint->multiplier, constraint->residual,
                  constraint->rolling);
    }
    for (size_t c = 0; c < model->contacts.count; c++)
        draft_row(program, outputs, model->contacts.items[c].multiplier,
                  model->contacts.items[c].gap, false);
    for (size_t f = 0; f < model->frictions.count; f++)
        for (size_t part = 0; part < model->frictions.items[f].size; part++)
            draft_row(program, outputs, model->frictions.items[f].multiplier + part,
                      model->frictions.items[f].slip[part], true);
    for (size_t s = 0; s < surfaces; s++) {
        Expr argument = switches->arguments.items[s];
        draft_row(program, outputs, plan->multiplier_count + s,
                  graph_uses(graph, argument, USES_RATE) ? EXPR_ZERO : argument, false);
    }
    draft_drives(program, outputs);

    plan->contact_outputs = outputs->count;
    for (size_t c = 0; c < model->contacts.count; c++) {
        const Contact *contact = &model->contacts.items[c];
        Expr own[] = {[CONTACT_BOUNCE] = contact->bounce,
                      [CONTACT_REGION] = graph_unary(graph, OP_SIGN, contact->region)};
        graph_list_add(graph, outputs, own, CONTACT_OUTPUTS);
    }
}

static void draft_limits(Program *program, const Friction *friction, ExprList *outputs)
{
    Graph *graph = &program->equations.graph;
    Expr limits[] = {
        [LIMIT_KINETIC] = friction->kinetic_limit, [LIMIT_STATIC] = friction->static_limit};
    ExprList forces = {0};
    LimitPlan plan = {outputs->count,
                      list_variables(program, limits, LIMIT_COUNT, VARIABLE_MULTIPLIER, &forces)};
    need_room(graph, LIST_ADD(program->contacts.limits, plan));
    graph_list_add(graph, outputs, limits, LIMIT_COUNT);
    for (size_t i = 0; i < forces.count; i++) {
        Expr slopes[LIMIT_COUNT];
        calculus_partial(graph, limits, LIMIT_COUNT, forces.items[i], slopes);
        graph_list_add(graph, outputs, slopes, LIMIT_COUNT);
    }
    free(forces.items);
}

static void draft_rule(Program *program, const Rule *rule, ExprList *outputs)
{
    Graph *graph = &program->equations.graph;
    Expr interval = rule->kind == EVENT_EVERY ? rule->condition : EXPR_ZERO;
    need_room(graph, LIST_ADD(program->contacts.rule_outputs, outputs->count));
    graph_list_add(graph, outputs, &interval, 1);
    for (size_t i = 0; i < rule->reset_count; i++)
        graph_list_add(graph, outputs, &rule->resets[i].value, 1);
}

void plan_draft(Program *program, const Switches *switches, ExprList *drafts)
{
    Equations *equations = &program->equations;
    const Model *model = equations->model;
    ContactPlan *plan = &program->contacts;
    ExprList surfaces = {0};
    switches_list_jumps(&equations->graph, model->lagrangian, &surfaces);
    plan->has_jumps = surfaces.count > 0;
    surfaces.count = 0;
    for (size_t c = 0; c < model->contacts.count && surfaces.count == 0; c++)
        switches_list_jumps(&equations->graph, model->contacts.items[c].gap, &surfaces);
    plan->has_jumping_gaps = surfaces.count > 0;
    free(surfaces.items);
    plan->multiplier_count = model->multiplier_count;
    plan->is_needed = plan->has_jumps || model->rules.count > 0 ||
                      plan->multiplier_count > model->constraints.count;
    if (!plan->is_needed)
        return;
    draft_rows(program, switches, &drafts[TAPE_ROWS]);
    for (size_t f = 0; f < model->frictions.count; f++)
        draft_limits(program, &model->frictions.items[f], &drafts[TAPE_LIMITS]);
    for (size_t r = 0; r < model->rules.count; r++)
        draft_rule(program, &model->rules.items[r], &drafts[TAPE_RULES]);
    for (TapeName name = TAPE_ROWS; name <= TAPE_LIMITS; name++)
        for (size_t i = 0; i < drafts[name].count; i++)
            plan->is_timed |= graph_uses(&equations->graph, drafts[name].items[i], USES_TIME);
    for (size_t r = 0; r < model->rules.count; r++)
        plan->is_timed |= model->rules.items[r].kind == EVENT_EVERY ||
                          graph_uses(&equations->graph, model->rules.items[r].condition, USES_TIME);
    if (plan->has_jumps)
        graph_list_add(&equations->graph, &drafts[TAPE_MOMENTA], equations->momentum, equations->n);
}

size_t plan_place_modes(Program *program, size_t mode_count)
{
    const Model *model = program->equations.model;
    ContactPlan *plan = &program->contacts;
    plan->acceleration_mode = mode_count;
    plan->engaged_mode = mode_count + 1;
    plan->contact_modes = (Slice){plan->is_needed ? plan->engaged_mode + 1 : mode_count,
                                  model->contacts.count * CONTACT_MODES};
    plan->friction_modes =
        slice_after(plan->contact_modes, model->frictions.count * FRICTION_MODES);
    plan->rule_modes = slice_after(plan->friction_modes, model->rules.count * RULE_MODES);
    return slice_end(plan->rule_modes);
}

void plan_destroy(ContactPlan *plan)
{
    free(plan->rows.items);
    free(plan->limits.items);
    free(plan->indices.items);
    free(plan->rule_outputs.items);
    free(plan->subjects.items);
    free(plan->has_edge.items);
}
