/* Each name is given to the parser as a column, whose index leads back to a Reference. */
#include "core/measure/observable.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/algebra/calculus.h"
#include "core/engines/lagrangian/equations.h"
#include "core/language/inline_expression.h"
#include "core/language/scope.h"

typedef struct {
    enum { OF_MODEL, OF_SIM_COLUMN, OF_OWN_COLUMN, OF_MOMENTUM, OF_START, OF_HEAT, OF_HIDDEN } kind;
    size_t index;
} Reference;

struct Observable {
    Arena arena;
    Heading heading;
    Formula formula;
    Reference *references; /* by node, for the variables */
    double *values;        /* by node */
};

typedef struct {
    const Sim *sim;
    const Table *own;
    Arena arena;
    LIST(const char *) names;
    LIST(Reference) references; /* by name */
    Graph graph;
    Unit unit; /* that the dimensions of the expression call for */
} Builder;

Variables sim_variables(const Sim *sim)
{
    const double *values = sim_values(sim);
    return (Variables){{[VARIABLE_SETTING] = setup_values(sim_setup(sim)),
                        [VARIABLE_TIME] = values,
                        [VARIABLE_COORDINATE] = sim_phase(sim),
                        [VARIABLE_RATE] = sim_rates(sim),
                        [VARIABLE_VAR] = values + sim_places(sim)->vars.first,
                        [VARIABLE_MULTIPLIER] = values + sim_places(sim)->multipliers.first}};
}

static void add_name(Builder *builder, const char *name, Reference reference)
{
    if (!name || !LIST_ADD(builder->names, name) || !LIST_ADD(builder->references, reference))
        builder->graph.health = GRAPH_NO_MEMORY;
}

static void offer_name(Builder *builder, const char *prefix, const char *stem, const char *suffix,
                       Reference reference)
{
    Text name = {0};
    text_printf(&name, "%s%s%s", prefix, stem, suffix);
    if (!scope_find(sim_system(builder->sim)->model->scope, text_string(&name)))
        add_name(builder, arena_string(&builder->arena, text_string(&name), name.length),
                 reference);
    text_destroy(&name);
}

/* The parser needs the sim's columns in their places, and lets the last of a name win. */
static void list_names(Builder *builder)
{
    const Sim *sim = builder->sim;
    const Column *columns = sim_columns(sim);
    const ColumnLayout *places = sim_places(sim);
    for (size_t i = 0; i < sim_column_count(sim); i++)
        add_name(builder, columns[i].name, (Reference){OF_SIM_COLUMN, i});
    for (size_t i = 0; i < sim_state_count(sim); i++) {
        size_t column = column_of_state(places, i);
        offer_name(builder, "", columns[column].name, "_start", (Reference){OF_START, column});
    }
    for (size_t i = 0; system_equations(sim_system(sim)) && i < places->q.count; i++)
        offer_name(builder, "p_", columns[places->q.first + i].name, "",
                   (Reference){OF_MOMENTUM, i});
    offer_name(builder, "", "heat", "", (Reference){OF_HEAT, 0});
    const Model *model = sim_system(sim)->model;
    for (size_t i = 0; i < model->settings.count; i++)
        if (setup_is_hidden(sim_setup(sim), i))
            add_name(builder, model->settings.items[i].name, (Reference){OF_HIDDEN, i});
    for (size_t i = 0; i < table_width(builder->own); i++)
        add_name(builder, table_column(builder->own, i)->name, (Reference){OF_OWN_COLUMN, i});
}

static Reference reference_of(const Builder *builder, Node node)
{
    bool named = node.op == OP_VARIABLE && node.kind == VARIABLE_COLUMN;
    return named ? builder->references.items[node.index] : (Reference){OF_MODEL, 0};
}

/* A hidden parameter may act through the motion, but must not be read off. */
static bool check_references(const Builder *builder, const Formula *formula, Error *error)
{
    bool constant = formula->count > 0 && !(formula->nodes[formula->count - 1].uses & USES_MOTION);
    for (size_t i = 0; i < formula->count; i++) {
        Node node = formula->nodes[i];
        Reference reference = reference_of(builder, node);
        if (reference.kind == OF_HIDDEN || (constant && node.op == OP_VARIABLE &&
                                            setup_is_hidden(sim_setup(builder->sim), node.index)))
            return error_set(error, "this would show a hidden parameter");
        if (reference.kind == OF_OWN_COLUMN && formula->count > 1 &&
            builder->own->headings.items[reference.index].words)
            return error_set(error, "%s is a word, not a number",
                             table_column(builder->own, reference.index)->name);
    }
    return true;
}

static Expr expand_momenta(Builder *builder, const Formula *formula)
{
    const Equations *equations = system_equations(sim_system(builder->sim));
    Graph *graph = &builder->graph;
    Expr expr = formula_insert(formula, graph);
    for (size_t i = 0; i < formula->count; i++) {
        Reference reference = reference_of(builder, formula->nodes[i]);
        Formula momentum;
        if (reference.kind != OF_MOMENTUM)
            continue;
        if (!formula_extract(&equations->graph, equations->momentum[reference.index],
                             &builder->arena, &momentum))
            graph->health = GRAPH_NO_MEMORY;
        Expr name = graph_intern(graph, formula->nodes[i]);
        Expr meaning = formula_insert(&momentum, graph);
        calculus_substitute(graph, &expr, 1, &name, &meaning, 1, &expr);
    }
    return expr;
}

static Heading heading_of(const Builder *builder, const Formula *formula)
{
    const Sim *sim = builder->sim;
    Heading heading = {.column = {"", COLUMN_WATCH, .unit = {"", 1}}};
    if (formula->count != 1 || formula->nodes[0].op != OP_VARIABLE)
        return heading;
    Node node = formula->nodes[0];
    Reference reference = reference_of(builder, node);
    if (reference.kind == OF_OWN_COLUMN)
        return builder->own->headings.items[reference.index];
    if (reference.kind == OF_SIM_COLUMN)
        heading.column = sim_columns(sim)[reference.index];
    else if (reference.kind == OF_START || reference.kind == OF_HEAT)
        heading.column.unit =
            sim_columns(sim)[reference.kind == OF_HEAT ? sim_places(sim)->energy : reference.index]
                .unit;
    else if (node.kind == VARIABLE_SETTING)
        heading.column.unit = sim_system(sim)->model->settings.items[node.index].unit;
    return heading;
}

/* A column's bare name stands for the column itself, to the bit, and not for its formula. */
static bool read_formula(Builder *builder, const char *text, Formula *formula, Error *error)
{
    size_t own = table_find(builder->own, text);
    size_t column = own != NOT_FOUND ? builder->names.count - table_width(builder->own) + own
                                     : sim_find_column(builder->sim, text, NULL);
    ColumnNames columns = {builder->names.items, builder->names.count, sim_degrees(builder->sim)};
    if (column == NOT_FOUND)
        return inline_quantity(sim_system(builder->sim)->model, columns, text, &builder->arena,
                               formula, &builder->unit, error);
    Expr variable = graph_variable(&builder->graph, VARIABLE_COLUMN, column);
    return formula_extract(&builder->graph, variable, &builder->arena, formula) ||
           error_no_memory(error);
}

static bool build(Observable *observable, Builder *builder, const char *text, Error *error)
{
    Formula typed;
    list_names(builder);
    if (!graph_check(&builder->graph, error) || !read_formula(builder, text, &typed, error) ||
        !check_references(builder, &typed, error))
        return false;
    observable->heading = heading_of(builder, &typed);
    Unit *unit = &observable->heading.column.unit;
    if (typed.count > 1 && builder->unit.name && builder->unit.factor == 1)
        unit->name =
            arena_string(&observable->arena, builder->unit.name, strlen(builder->unit.name));
    if (!unit->name)
        return error_no_memory(error);
    Expr expr = expand_momenta(builder, &typed);
    Formula *formula = &observable->formula;
    if (!graph_check(&builder->graph, error))
        return false;
    if (!formula_extract(&builder->graph, expr, &observable->arena, formula))
        return error_no_memory(error);
    observable->references = arena_alloc(&observable->arena, formula->count * sizeof(Reference));
    observable->values = arena_alloc(&observable->arena, formula->count * sizeof(double));
    if (!observable->references || !observable->values)
        return error_no_memory(error);
    for (size_t i = 0; i < formula->count; i++)
        observable->references[i] = reference_of(builder, formula->nodes[i]);
    return true;
}

Observable *observable_parse(const Sim *sim, const Table *own, const char *text, Error *error)
{
    Observable *observable = calloc(1, sizeof *observable);
    Builder builder = {sim, .own = own};
    bool built = graph_init(&builder.graph) && observable ? build(observable, &builder, text, error)
                                                          : error_no_memory(error);
    graph_destroy(&builder.graph);
    arena_destroy(&builder.arena);
    free(builder.names.items);
    free(builder.references.items);
    if (built)
        return observable;
    observable_free(observable);
    return NULL;
}

void observable_free(Observable *observable)
{
    if (observable)
        arena_destroy(&observable->arena);
    free(observable);
}

Heading observable_heading(const Observable *observable)
{
    return observable->heading;
}

static double variable_value(const Sim *sim, Node node, Reference reference)
{
    switch (reference.kind) {
    case OF_SIM_COLUMN: return sim_values(sim)[reference.index];
    case OF_START: return setup_value(sim_setup(sim), sim_start_key(sim, reference.index));
    case OF_HEAT: return sim_ledger(sim).heat;
    case OF_MODEL:
        return node.kind == VARIABLE_ACCELERATION ? sim_accelerations(sim)[node.index]
                                                  : sim_variables(sim).of[node.kind][node.index];
    default: return NAN;
    }
}

void observable_sample(Observable *observable, const Sim *sim)
{
    const Formula *formula = &observable->formula;
    for (size_t i = 0; i < formula->count; i++)
        if (formula->nodes[i].op == OP_VARIABLE)
            observable->values[i] =
                variable_value(sim, formula->nodes[i], observable->references[i]);
}

void observable_drop_motion(Observable *observable)
{
    for (size_t i = 0; i < observable->formula.count; i++)
        if ((observable->formula.nodes[i].uses & USES_MOTION) &&
            observable->references[i].kind != OF_START)
            observable->values[i] = NAN;
}

/* What rests on an empty cell is empty, even through min, max or sign. */
double observable_value(Observable *observable, const double *own)
{
    const Formula *formula = &observable->formula;
    double *values = observable->values;
    for (size_t i = 0; i < formula->count; i++) {
        if (observable->references[i].kind == OF_OWN_COLUMN)
            values[i] = own[observable->references[i].index];
        if (formula->nodes[i].op != OP_VARIABLE)
            values[i] = node_evaluate(formula->nodes[i], NULL, values);
        else if (isnan(values[i]))
            return NAN;
    }
    return formula->count > 0 ? values[formula->count - 1] : formula->number;
}
