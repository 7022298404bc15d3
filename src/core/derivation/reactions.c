#include "core/derivation/reactions.h"

#include <stdlib.h>

#include "core/algebra/calculus.h"
#include "core/algebra/switches.h"
#include "core/derivation/working.h"

const char *reactions_name(const Model *model, size_t number)
{
    number -= model->constraints.count;
    if (number < model->contacts.count)
        return model->contacts.items[number].name;
    number -= model->contacts.count;
    const Friction *friction = model->frictions.items;
    for (; number >= friction->size; friction++)
        number -= friction->size;
    return friction->part_names[number];
}

/* sums += the force of that number times the slopes of a gap or a slip. */
static void add_force(Derivation *derivation, Expr *sums, size_t number, Expr row,
                      VariableKind kind)
{
    Graph *graph = &derivation->free.graph;
    Expr *slopes = working_new_exprs(derivation, derivation->n);
    for (size_t i = 0; slopes && i < derivation->n; i++)
        slopes[i] = graph_variable(graph, kind, i);
    Expr *variables = slopes;
    slopes = working_new_exprs(derivation, derivation->n);
    if (!variables || !slopes)
        return;
    calculus_gradient(graph, row, variables, derivation->n, slopes);
    Expr force = graph_variable(graph, VARIABLE_MULTIPLIER, number);
    for (size_t i = 0; i < derivation->n; i++)
        sums[i] = graph_add(graph, sums[i], graph_mul(graph, force, slopes[i]));
}

/* Adds up the forces, and lists the model's variables for them in the order of their numbers here.
 */
static void gather_forces(Derivation *derivation, Expr *variables)
{
    const Model *model = derivation->model;
    Graph *graph = &derivation->free.graph;
    size_t number = 0;
    for (size_t k = 0; k < derivation->m; k++)
        variables[number++] =
            graph_variable(graph, VARIABLE_MULTIPLIER, model->constraints.items[k].multiplier);
    for (size_t c = 0; c < model->contacts.count; c++) {
        add_force(derivation, derivation->forces, number, model->contacts.items[c].gap,
                  VARIABLE_COORDINATE);
        variables[number++] =
            graph_variable(graph, VARIABLE_MULTIPLIER, model->contacts.items[c].multiplier);
    }
    for (size_t f = 0; f < model->frictions.count; f++) {
        const Friction *friction = &model->frictions.items[f];
        for (size_t part = 0; part < friction->size; part++) {
            add_force(derivation, derivation->forces, number, friction->slip[part], VARIABLE_RATE);
            variables[number++] =
                graph_variable(graph, VARIABLE_MULTIPLIER, friction->multiplier + part);
        }
    }
}

/* In the order in which they are shown. */
static void list_conditions(const Model *model, Graph *graph, ExprList *list)
{
    for (size_t c = 0; c < model->contacts.count; c++) {
        const Contact *contact = &model->contacts.items[c];
        graph_list_add(graph, list, (Expr[]){contact->gap, contact->bounce, contact->region}, 3);
    }
    for (size_t f = 0; f < model->frictions.count; f++) {
        const Friction *friction = &model->frictions.items[f];
        graph_list_add(graph, list, friction->slip, friction->size);
        graph_list_add(graph, list, (Expr[]){friction->kinetic_limit, friction->static_limit}, 2);
    }
    for (size_t r = 0; r < model->rules.count; r++)
        for (size_t i = 0; i < model->rules.items[r].reset_count; i++)
            graph_list_add(graph, list, &model->rules.items[r].resets[i].value, 1);
}

void reactions_derive(Derivation *derivation, size_t effort)
{
    const Model *model = derivation->model;
    Graph *graph = &derivation->free.graph;
    size_t count = model->multiplier_count;
    Expr *variables = working_new_exprs(derivation, 2 * count);
    derivation->forces = working_new_exprs(derivation, derivation->n);
    if (!variables || !derivation->forces)
        return;
    for (size_t i = 0; i < derivation->n; i++)
        derivation->forces[i] = derivation->engine->applied[i];
    gather_forces(derivation, variables);
    for (size_t k = 0; k < count; k++)
        variables[count + k] = graph_variable(graph, VARIABLE_MULTIPLIER, k);
    ExprList list = {0};
    list_conditions(model, graph, &list);
    calculus_substitute(graph, list.items, list.count, variables, variables + count, count,
                        list.items);
    derivation->reactions = working_read(derivation, list.items, list.count, effort);
    derivation->reaction_count = list.count;
    free(list.items);
}

bool reactions_add_jumps(Derivation *derivation, Expr *pushes)
{
    Graph *graph = &derivation->free.graph;
    ExprList surfaces = {0};
    bool does_work = false;
    switches_list_jumps(graph, derivation->model->lagrangian, &surfaces);
    for (size_t s = 0; s < surfaces.count; s++) {
        size_t number = derivation->model->multiplier_count + 2 * s;
        add_force(derivation, pushes, number, surfaces.items[s], VARIABLE_COORDINATE);
        add_force(derivation, pushes, number + 1, surfaces.items[s], VARIABLE_RATE);
        does_work |= graph_uses(graph, surfaces.items[s], USES_MOTION & ~USES_COORDINATE);
    }
    derivation->may_jump = surfaces.count > 0;
    free(surfaces.items);
    return does_work;
}

bool reactions_reset(const Derivation *derivation, Expr quantity)
{
    const Model *model = derivation->model;
    ExprList order = {0};
    bool found = !graph_reach(&derivation->free.graph, &quantity, 1, &order);
    for (size_t r = 0; !found && r < model->rules.count; r++)
        for (size_t i = 0; i < model->rules.items[r].reset_count; i++) {
            Expr target = model->rules.items[r].resets[i].target;
            found |= order.items[order_position(&order, target)] == target ||
                     (derivation->m > 0 && !graph_uses(&model->graph, target, USES_VAR));
        }
    free(order.items);
    return found;
}

static void add_named(SheetWriter *writer, const char *word, const char *name, const Poly *poly)
{
    sheet_choose_symbol(writer, word, word, name, 0);
    sheet_add_equation(writer, NULL, poly, NULL);
}

static const Poly *const *add_contact(SheetWriter *writer, const Contact *contact,
                                      const Poly *const *polys)
{
    text_printf(&writer->line,
                "The force %s and its gap are never negative, and one of them is always 0%s.",
                contact->name, contact->region == EXPR_ONE ? "" : ", where its region is positive");
    sheet_end_line(writer, LINE_REMARK, NULL);
    add_named(writer, "gap_", contact->name, polys[0]);
    add_named(writer, "bounce_", contact->name, polys[1]);
    if (contact->region != EXPR_ONE)
        add_named(writer, "region_", contact->name, polys[2]);
    return polys + 3;
}

static const Poly *const *add_friction(SheetWriter *writer, const Friction *friction,
                                       const Poly *const *polys)
{
    text_printf(&writer->line,
                "The force %s keeps its slip at 0, up to the static limit; or else it opposes "
                "the slip with the kinetic limit.",
                friction->name);
    sheet_end_line(writer, LINE_REMARK, NULL);
    for (size_t part = 0; part < friction->size; part++)
        add_named(writer, "slip_", friction->part_names[part], *polys++);
    add_named(writer, "kinetic_", friction->name, polys[0]);
    add_named(writer, "static_", friction->name, polys[1]);
    return polys + 2;
}

static const Poly *const *add_rule(SheetWriter *writer, const Model *model, const Rule *rule,
                                   const Poly *const *polys)
{
    text_printf(&writer->line, "These are set from the values just before, %s%s.",
                rule->kind == EVENT_EVERY ? "" : "when ", rule->text);
    sheet_end_line(writer, LINE_REMARK, NULL);
    for (size_t i = 0; i < rule->reset_count; i++) {
        Node target = model->graph.nodes[rule->resets[i].target];
        text_add(&writer->symbol,
                 writer->equation_printer.printer.names[target.kind][target.index]);
        sheet_add_equation(writer, NULL, *polys++, NULL);
    }
    return polys;
}

void sheet_add_reactions(SheetWriter *writer, const Derivation *derivation)
{
    const Model *model = derivation->model;
    const Poly *const *polys = derivation->reactions;
    if (derivation->reaction_count > 0)
        sheet_add_heading(writer, "Contacts and events");
    for (size_t c = 0; c < model->contacts.count; c++)
        polys = add_contact(writer, &model->contacts.items[c], polys);
    for (size_t f = 0; f < model->frictions.count; f++)
        polys = add_friction(writer, &model->frictions.items[f], polys);
    for (size_t r = 0; r < model->rules.count; r++)
        polys = add_rule(writer, model, &model->rules.items[r], polys);
}
