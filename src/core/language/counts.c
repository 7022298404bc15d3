/* Counts: the settings whose values a model is built for, since they size a range or pick an
 * index. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/language/elaboration.h"

/* 0.3/0.1 is 3. */
#define WHOLE_TOLERANCE 1e-9

/* Well within the whole numbers that a double holds exactly. */
#define LARGEST_INDEX 1e15

/* Sets values[setting] from the file's formulas; to nan if they go in a circle. */
static void find_own_value(const Model *model, size_t setting, double *values, bool *seen,
                           size_t depth)
{
    if (seen[setting])
        return;
    seen[setting] = true;
    values[setting] = NAN;
    const Formula *formula = &model->settings.items[setting].initial;
    double *scratch =
        depth < MODEL_NESTING_LIMIT ? array_new(formula->count, sizeof *scratch) : NULL;
    if (!scratch)
        return;
    for (size_t i = 0; i < formula->count; i++)
        if (formula->nodes[i].op == OP_VARIABLE)
            find_own_value(model, formula->nodes[i].index, values, seen, depth + 1);
    values[setting] =
        formula_evaluate(formula, &(Variables){.of[VARIABLE_SETTING] = values}, scratch);
    free(scratch);
}

static double own_value(const Model *model, size_t setting)
{
    const Formula *formula = &model->settings.items[setting].initial;
    if (formula->count == 0)
        return formula->number;
    double *values = array_new(model->settings.count, sizeof *values);
    bool *seen = array_new(model->settings.count, sizeof *seen);
    double value = NAN;
    if (values && seen) {
        find_own_value(model, setting, values, seen, 0);
        value = values[setting];
    }
    free(values);
    free(seen);
    return value;
}

bool counts_have_moved(const Model *model, Count *counts)
{
    bool moved = false;
    for (size_t i = 0; i < model->counts.count; i++) {
        Count count = model->counts.items[i];
        double own = own_value(model, count.setting);
        if (islessgreater(own, count.value)) {
            moved = true;
            count.value = own;
        }
        if (counts)
            counts[i] = count;
    }
    return moved;
}

static const Count *find_count(const Model *model, size_t setting)
{
    for (size_t i = 0; i < model->counts.count; i++)
        if (model->counts.items[i].setting == setting)
            return &model->counts.items[i];
    return NULL;
}

static void add_count(Parser *parser, size_t index, bool whole)
{
    Model *model = parser->building;
    Setting *setting = &model->settings.items[index];
    Count count = {setting->name, index, own_value(model, index)};
    for (size_t i = 0; i < parser->given_count_count; i++)
        if (strcmp(parser->given_counts[i].name, count.name) == 0)
            count.value = parser->given_counts[i].value;
    setting->traits.structural = true;
    setting->traits.whole |= whole && count.value == floor(count.value);
    need_memory(parser, LIST_ADD(model->counts, count));
}

/* With `claim`, the settings in it become counts. */
static bool evaluate(Parser *parser, Expr expr, bool claim, double *value)
{
    const Graph *graph = parser->graph;
    if (graph->nodes[expr].op == OP_NUMBER)
        *value = graph->nodes[expr].number;
    if (graph->nodes[expr].op == OP_NUMBER || graph_uses(graph, expr, USES_MOTION))
        return graph->nodes[expr].op == OP_NUMBER;
    ExprList order = {0};
    double *values =
        graph_reach(graph, &expr, 1, &order) ? array_new(order.count, sizeof *values) : NULL;
    need_memory(parser, values != NULL);
    /* In floor(L/dx) neither need be whole. */
    bool whole = true;
    for (size_t i = 0; values && i < order.count; i++) {
        Op op = graph->nodes[order.items[i]].op;
        whole &= op != OP_DIV && op != OP_FLOOR;
    }
    bool known = values != NULL;
    for (size_t i = 0; known && i < order.count; i++) {
        Node node = graph_renumber(graph, &order, i);
        if (node.op != OP_VARIABLE) {
            *value = values[i] = node_evaluate(node, NULL, values);
            continue;
        }
        if (claim && !find_count(parser->model, node.index))
            add_count(parser, node.index, whole);
        const Count *count = find_count(parser->model, node.index);
        known = count != NULL;
        *value = values[i] = count ? count->value : NAN;
    }
    free(values);
    free(order.items);
    return known;
}

bool is_settled(Parser *parser, Expr expr, double *value)
{
    return evaluate(parser, expr, false, value);
}

double elaborate_whole(Parser *parser, const Syntax *syntax, const char *what)
{
    Value value = elaborate_scalar(parser, syntax, what);
    double number = 0;
    if (parser->failed)
        return 0;
    if (value_uses(parser, value, USES_MOTION))
        refuse(parser, value.place, "%s must be a fixed whole number, but '%s' changes with time",
               what, spell(parser, value.place));
    else if (!evaluate(parser, value.parts[0], parser->building != NULL, &number))
        refuse(parser, value.place, "%s can hold only numbers and the model's counts here", what);
    else if (!(fabs(number) < LARGEST_INDEX))
        refuse(parser, value.place, "%s, '%s', %s", what, spell(parser, value.place),
               isnan(number) ? "has no value" : "is far too large");
    else if (fabs(number - round(number)) > WHOLE_TOLERANCE)
        refuse(parser, value.place, "%s must be a whole number, but %s is %.10g%s", what,
               syntax_is_literal(syntax) ? "this" : spell(parser, value.place), number,
               syntax->kind == SYNTAX_PRODUCT ? ": floor(...) rounds down" : "");
    return parser->failed ? 0 : round(number) + 0.0;
}
