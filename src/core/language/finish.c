/* What can be judged only once a whole model has been read. */
#include <math.h>
#include <stdlib.h>

#include "core/language/parser.h"

/* A `param`, `coord` or `watch` called T, V or L is an ordinary name. */
static const Symbol *definition(const Parser *parser, const char *name)
{
    const Symbol *symbol = find_symbol(parser, name);
    return symbol && symbol->kind == SYMBOL_DEFINITION ? symbol : NULL;
}

static void refuse_missing_energy(Parser *parser, SourceSpan end)
{
    const Symbol *kinetic = definition(parser, "T");
    const Symbol *potential = definition(parser, "V");
    const char *missing = kinetic ? "V" : "T";
    static const char *const others[][4] = {{"K", "KE", "Ek", "E_k"}, {"U", "PE", "Ep", "E_p"}};
    const Symbol *other = NULL;
    for (size_t i = 0; !other && i < COUNT(others[0]); i++)
        other = definition(parser, others[kinetic != NULL][i]);

    SourceSpan place = other       ? other->place
                       : kinetic   ? kinetic->place
                       : potential ? potential->place
                                   : end;
    Error *error = refuse(parser, place, "the model has no %s energy %s",
                          kinetic ? "potential" : "kinetic", missing);
    if (find_symbol(parser, missing))
        error_append(error, ", for its %s is an ordinary name: rename that, or define L", missing);
    else if (other)
        error_append(error, ": if %s is meant, add the line %s = %s", other->name, missing,
                     other->name);
    else if (kinetic)
        error_append(error, ": add a line V = ..., or V = 0 if there is none");
    else
        error_append(error, ": define T and V, or the Lagrangian L");
}

static bool is_energy(Dimension dimension)
{
    return dimension_equal(dimension, dimension_energy);
}

static Dimension check_energies(Parser *parser, Value kinetic, Value potential)
{
    Dimension t = kinetic.dimension;
    Dimension v = potential.dimension;
    if (dimension_clashes(t, v)) {
        bool blame_v = is_energy(t);
        Value wrong = blame_v ? potential : kinetic;
        warn_at(parser, wrong.place, "the dimensions differ: %s = %s is %s, but %s is %s",
                blame_v ? "V" : "T", spell(parser, wrong.place), describe(parser, wrong.dimension),
                blame_v ? "T" : "V", describe(parser, blame_v ? t : v));
        return (Dimension){0};
    }
    /* With no mass in it, it may be an energy for each kilogram. */
    if (v.certainty != DIMENSION_KNOWN && t.powers[BASE_MASS] == 1 &&
        dimension_clashes(t, dimension_energy))
        warn_at(parser, kinetic.place, "the dimensions differ: T = %s is %s, but an energy is %s",
                spell(parser, kinetic.place), describe(parser, t),
                describe(parser, dimension_energy));
    return dimension_either(t, v);
}

/* Returns the Lagrangian's dimension. */
static Dimension choose_lagrangian(Parser *parser, SourceSpan end)
{
    Model *model = parser->building;
    const Symbol *kinetic = definition(parser, "T");
    const Symbol *potential = definition(parser, "V");
    const Symbol *lagrangian = definition(parser, "L");
    if (!lagrangian && !(kinetic && potential)) {
        refuse_missing_energy(parser, end);
        return (Dimension){0};
    }
    const Symbol *used[] = {lagrangian ? lagrangian : kinetic, lagrangian ? lagrangian : potential};
    for (size_t i = 0; i < COUNT(used); i++) {
        need_scalar(parser, used[i]->value, used[i]->name);
        need_no_multiplier(parser, used[i]->value, used[i]->name);
    }
    model->has_energies =
        kinetic && potential && kinetic->value.size == 1 && potential->value.size == 1;
    if (model->has_energies) {
        model->kinetic = kinetic->value.parts[0];
        model->potential = potential->value.parts[0];
    }
    model->lagrangian_place = used[0]->value.place;
    if (!lagrangian) {
        model->lagrangian = graph_sub(parser->graph, model->kinetic, model->potential);
        return check_energies(parser, kinetic->value, potential->value);
    }
    model->lagrangian = lagrangian->value.parts[0];
    if (model->has_energies && !graph_uses(parser->graph, model->lagrangian, USES_RATE))
        refuse(parser, lagrangian->place,
               "a defined L is the Lagrangian, and this one has no rate in it: if it is a length, "
               "write param L = ..., or choose another name");
    return lagrangian->value.dimension;
}

static void check_against_energy(Parser *parser, Dimension energy)
{
    Model *model = parser->building;
    for (size_t i = 0; i < parser->checks.count; i++) {
        PendingCheck check = parser->checks.items[i];
        Dimension wanted = dimension_times(energy, check.times, -1);
        if (dimension_clashes(check.value.dimension, wanted))
            warn_at(parser, check.value.place,
                    "the dimensions differ: '%s' is %s, but %s should be %s",
                    spell(parser, check.value.place), describe(parser, check.value.dimension),
                    check.what, describe(parser, wanted));
    }
    if (!energy.given)
        energy = (Dimension){0};
    model->energy_unit = shown_unit(parser, energy, false);
    for (size_t i = 0; i < model->constraints.count; i++) {
        Dimension residual = parser->constraint_dimensions.items[i];
        model->constraints.items[i].unit =
            shown_unit(parser, dimension_times(energy, residual, -1), false);
    }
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
    const Symbol *rayleigh = definition(parser, "D");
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
    for (size_t i = count; i-- > 0;) {
        Setting *setting = &model->settings.items[i];
        setting->traits.start |= starting[i] && !live[i];
        for (size_t k = 0; k < setting->initial.count; k++) {
            Node node = setting->initial.nodes[k];
            if (node.op == OP_VARIABLE) {
                live[node.index] |= live[i];
                starting[node.index] |= setting->traits.start;
            }
        }
    }
}

void finish_lagrangian(Parser *parser, SourceSpan end)
{
    const Model *model = parser->building;
    if (model->coordinates.count == 0)
        refuse(parser, end,
               "the model has no coordinate: declare what moves with a line such as coord x = 1");
    Dimension energy = choose_lagrangian(parser, end);
    if (parser->failed)
        return;
    static const char *const energy_columns[] = {"kinetic", "potential"};
    for (size_t i = 0; model->has_energies && i < COUNT(energy_columns); i++) {
        const Symbol *symbol = find_symbol(parser, energy_columns[i]);
        if (symbol && symbol->kind != SYMBOL_PARAMETER && symbol->kind != SYMBOL_DEFINITION)
            refuse(parser, symbol->place, "'%s' is a column already: choose another name",
                   symbol->name);
    }
    check_against_energy(parser, energy);
    check_bare_angles(parser);
    check_unused_dissipation(parser);
    find_starting_parameters(parser);
}
