/* What can be judged only once a whole model has been read. */
#include <math.h>
#include <stdlib.h>

#include "core/language/elaboration.h"

static Unit force_unit(Parser *parser, Dimension energy, size_t multiplier)
{
    Dimension reach = parser->multiplier_reaches.items[multiplier];
    return shown_unit(parser, dimension_times(energy, reach, -1), false);
}

static void check_against_energy(Parser *parser, Dimension energy)
{
    Model *model = parser->building;
    size_t warned = NOT_FOUND; /* a range says it once */
    for (size_t i = 0; i < parser->checks.count; i++) {
        PendingCheck check = parser->checks.items[i];
        Dimension wanted = dimension_times(energy, check.times, -1);
        if (check.value.place.offset == warned || !dimension_clashes(check.value.dimension, wanted))
            continue;
        warned = check.value.place.offset;
        warn_at(parser, check.value.place, "the dimensions differ: '%s' is %s, but %s should be %s",
                spell(parser, check.value.place), describe(parser, check.value.dimension),
                check.what, describe(parser, wanted));
    }
    if (!energy.given)
        energy = (Dimension){0};
    model->energy_unit = shown_unit(parser, energy, false);
    for (size_t i = 0; i < model->constraints.count; i++)
        model->constraints.items[i].unit =
            force_unit(parser, energy, model->constraints.items[i].multiplier);
    for (size_t i = 0; i < model->contacts.count; i++)
        model->contacts.items[i].unit =
            force_unit(parser, energy, model->contacts.items[i].multiplier);
    for (size_t i = 0; i < model->frictions.count; i++)
        model->frictions.items[i].unit =
            force_unit(parser, energy, model->frictions.items[i].multiplier);
}

/* coord theta = 60, with a sine of theta: the degrees were forgotten. */
static void check_bare_angles(Parser *parser)
{
    Model *model = parser->building;
    size_t warned = NOT_FOUND;
    for (size_t i = 0; i < model->graph.count; i++) {
        Node node = model->graph.nodes[i];
        if (node.op != OP_SIN && node.op != OP_COS)
            continue;
        Node angle = model->graph.nodes[node.a];
        if (angle.op != OP_VARIABLE || !(angle.uses & (USES_COORDINATE | USES_SETTING)))
            continue;
        size_t index = angle.kind == VARIABLE_SETTING ? angle.index
                                                      : model->coordinates.items[angle.index].start;
        const Setting *setting = &model->settings.items[index];
        double start = setting->initial.number;
        if (index != warned && !*setting->unit.name && fabs(start) >= 10 && fmod(start, 5) == 0)
            warn_at(parser, setting->place, "%s = %g is read as radians: for degrees write %g deg",
                    setting->name, start, start);
        warned = index;
    }
}

/* T, V and L count by their names alone, so a student may expect the same of D. */
static void check_unused_dissipation(Parser *parser)
{
    const Model *model = parser->building;
    const Symbol *rayleigh = find_definition(parser, "D");
    bool has_friction = model->dissipation != EXPR_ZERO;
    for (size_t i = 0; i < model->coordinates.count; i++)
        has_friction |= model->coordinates.items[i].force != EXPR_ZERO;
    if (rayleigh && !has_friction && graph_uses(parser->graph, rayleigh->value.parts[0], USES_RATE))
        warn_at(parser, rayleigh->place,
                "D is only a name: to make it act, add the line dissipation D");
}

/* Marks the settings that the motion uses directly. */
static void mark_live_settings(Parser *parser, bool *live)
{
    const Model *model = parser->building;
    ExprList roots = {0};
    ExprList order = {0};
    need_memory(parser, model_list_physics(model, &roots));
    for (size_t i = 0; i < model->stops.count; i++)
        need_memory(parser, LIST_ADD(roots, model->stops.items[i].margin));
    for (size_t i = 0; i < model->contacts.count; i++)
        need_memory(parser, LIST_ADD(roots, model->contacts.items[i].bounce) &&
                                LIST_ADD(roots, model->contacts.items[i].region));
    for (size_t i = 0; i < model->rules.count; i++) {
        const Rule *rule = &model->rules.items[i];
        need_memory(parser, LIST_ADD(roots, rule->condition));
        for (size_t k = 0; k < rule->reset_count; k++)
            need_memory(parser, LIST_ADD(roots, rule->resets[k].value));
    }
    need_memory(parser, graph_reach(&model->graph, roots.items, roots.count, &order));
    for (size_t i = 0; i < order.count; i++) {
        Node node = model->graph.nodes[order.items[i]];
        if (node.op == OP_VARIABLE && node.kind == VARIABLE_SETTING)
            live[node.index] = true;
    }
    free(roots.items);
    free(order.items);
}

/* A parameter that only shapes the start, such as an orbit's eccentricity, counts as a start: an
 * edit would show nothing unless it restarted. */
static void find_starting_parameters(Parser *parser)
{
    Model *model = parser->building;
    size_t count = model->settings.count;
    bool *live = arena_alloc(&parser->scratch, 2 * count * sizeof *live);
    need_memory(parser, live != NULL);
    if (!live)
        return;
    bool *starting = live + count;
    mark_live_settings(parser, live);
    /* A formula uses earlier names; but the plain settings are numbered first, so one of them may
     * use an element, which takes a second pass. */
    for (size_t step = (model->plain_settings < count ? 2 : 1) * count; step-- > 0;) {
        size_t i = step % count;
        Setting *setting = &model->settings.items[i];
        starting[i] =
            setting->traits.start || (starting[i] && !live[i] && !setting->traits.structural);
        setting->traits.start |= step < count && starting[i];
        for (size_t k = 0; k < setting->initial.count; k++) {
            Node node = setting->initial.nodes[k];
            if (node.op == OP_VARIABLE) {
                model->settings.items[node.index].traits.structural |= setting->traits.structural;
                live[node.index] |= live[i];
                starting[node.index] |= starting[i];
            }
        }
    }
}

/* A constraint's direction is its slope by the coordinates, which would miss a var that follows
 * their rates. */
static void check_vars_in(Parser *parser, Expr position, SourceSpan place)
{
    const Graph *graph = parser->graph;
    ExprList order = {0};
    if (graph_uses(graph, position, USES_VAR))
        need_memory(parser, graph_reach(graph, &position, 1, &order));
    for (size_t i = 0; i < order.count; i++) {
        Node node = graph->nodes[order.items[i]];
        if (node.op == OP_VARIABLE && node.kind == VARIABLE_VAR &&
            graph_uses(graph, graph->var_rates.items[node.index], USES_RATE))
            refuse(
                parser, place,
                "this cannot use %s, whose rate depends on a velocity: make it a coordinate, and "
                "its rate a constraint",
                parser->model->vars.items[node.index].name);
    }
    free(order.items);
}

static void check_vars(Parser *parser)
{
    const Model *model = parser->model;
    for (size_t i = 0; i < model->constraints.count; i++)
        if (!model->constraints.items[i].rolling)
            check_vars_in(parser, model->constraints.items[i].residual,
                          model->constraints.items[i].place);
    for (size_t i = 0; i < model->contacts.count; i++)
        check_vars_in(parser, model->contacts.items[i].gap, model->contacts.items[i].place);
    for (size_t i = 0; i < parser->masses.count; i++)
        for (size_t k = 0; k < parser->masses.items[i].point.size; k++)
            check_vars_in(parser, parser->masses.items[i].point.parts[k],
                          parser->masses.items[i].point.place);
}

void finish_lagrangian(Parser *parser, SourceSpan end)
{
    const Model *model = parser->building;
    if (model->coordinates.count + model->vars.count == 0)
        refuse(parser, end,
               "the model has no coordinate: declare what moves with a line such as coord x = 1");
    Dimension energy = choose_lagrangian(parser, end);
    if (parser->failed)
        return;
    static const char *const energy_columns[] = {"kinetic", "potential"};
    for (size_t i = 0; model->has_energies && i < COUNT(energy_columns); i++) {
        const Symbol *symbol = find_symbol(parser, energy_columns[i]);
        if (symbol && is_column(symbol->kind))
            refuse(parser, symbol->place, "'%s' is a column already: choose another name",
                   symbol->name);
    }
    check_against_energy(parser, energy);
    check_vars(parser);
    check_bare_angles(parser);
    check_unused_dissipation(parser);
    find_starting_parameters(parser);
    draw_masses_and_forces(parser);
    draw_contacts(parser);
}
