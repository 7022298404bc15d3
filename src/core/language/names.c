/* Declaring names, and what they then stand for. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/language/elaboration.h"

/* More than a file of the largest size can spell out. */
enum { NAME_LIMIT = 250000 };

/* x[3] is x3, u[2, 3] is u2_3, and x[-1] is xm1. */
Name elaborate_name(Parser *parser, const Syntax *syntax)
{
    Name name = {syntax->text, NULL, syntax->place};
    if (syntax->kind != SYNTAX_ELEMENT)
        return name;
    name.array = syntax->text;
    for (const Syntax *index = syntax->first; index; index = index->next) {
        double value = elaborate_whole(parser, index, "an index");
        name.text =
            scratch_string(parser, "%s%s%s%.0f", name.text, index == syntax->first ? "" : "_",
                           value < 0 ? "m" : "", fabs(value));
    }
    return name;
}

Name part_name(Parser *parser, Name vector, size_t part)
{
    vector.text = scratch_string(parser, "%s_%c", vector.text, "xyz"[part]);
    return vector;
}

const Symbol *find_named(const Parser *parser, Name name)
{
    const Symbol *symbol = find_symbol(parser, name.text);
    /* A plain x0 is no x[0]. */
    bool foreign =
        symbol && name.array && (!symbol->array || strcmp(symbol->array, name.array) != 0);
    return foreign ? NULL : symbol;
}

/* u[2, -3] for u2_m3. */
static void append_indexed(Error *error, const char *array, const char *name)
{
    error_append(error, "%s[", array);
    for (const char *c = name + strlen(array); *c; c++)
        error_append(error, "%.*s", *c == '_' ? 2 : 1, *c == '_' ? ", " : *c == 'm' ? "-" : c);
    error_append(error, "]");
}

static void append_extent(const Parser *parser, Error *error, const char *array)
{
    const Scope *scope = parser->model->scope;
    long lowest = 0;
    long highest = 0;
    size_t count = 0;
    for (size_t i = 0; i < scope->symbols.count; i++) {
        const Symbol *symbol = &scope->symbols.items[i];
        if (!symbol->array || strcmp(symbol->array, array) != 0)
            continue;
        const char *digits = symbol->name + strlen(array);
        char *end;
        long index = *digits == 'm' ? -strtol(digits + 1, &end, 10) : strtol(digits, &end, 10);
        if (*end)
            continue;
        lowest = count == 0 || index < lowest ? index : lowest;
        highest = count++ == 0 || index > highest ? index : highest;
    }
    if (count == 0)
        error_append(error, ": %s has no elements yet", array);
    else
        error_append(error, ": %s has indices from %ld to %ld%s", array, lowest, highest,
                     (long)count == highest - lowest + 1 ? "" : ", with gaps");
}

void refuse_missing_element(Parser *parser, Name name)
{
    const Symbol *array = find_symbol(parser, array_key(parser, name.array));
    size_t given = 1;
    for (const char *c = name.text + strlen(name.array); *c; c++)
        given += *c == '_';
    Error *error = refuse(parser, name.place, "%s", "");
    if (!array) {
        error_append(error, "%s was not declared with an index", name.array);
    } else if (given != array->index) {
        error_append(error, "%s takes %zu %s, not %zu", name.array, array->index,
                     array->index == 1 ? "index" : "indices", given);
    } else {
        append_indexed(error, name.array, name.text);
        error_append(error, " is out of range");
        if (given == 1)
            append_extent(parser, error, name.array);
    }
}

static Value column_value(Parser *parser, size_t column, SourceSpan place)
{
    size_t n = parser->columns.degrees;
    Expr variable = column == 0   ? graph_variable(parser->graph, VARIABLE_TIME, 0)
                    : column <= n ? graph_variable(parser->graph, VARIABLE_COORDINATE, column - 1)
                    : column <= 2 * n ? graph_variable(parser->graph, VARIABLE_RATE, column - 1 - n)
                                      : graph_variable(parser->graph, VARIABLE_COLUMN, column);
    return value_scalar(variable, (Dimension){0}, place);
}

/* What is typed outside a file has a graph of its own. */
static Expr import(Parser *parser, Expr expr)
{
    Formula formula = {0};
    need_memory(parser, formula_extract(&parser->model->graph, expr, &parser->scratch, &formula));
    return formula_insert(&formula, parser->graph);
}

static Value symbol_value(Parser *parser, const Symbol *symbol, SourceSpan place)
{
    Value value = symbol->value;
    value.place = place;
    if (parser->building)
        return value;
    for (size_t i = 0; i < value.size; i++)
        value.parts[i] = import(parser, value.parts[i]);
    const ExprList *rates = &parser->model->graph.var_rates;
    for (size_t i = parser->graph->var_rates.count;
         i < rates->count && value_uses(parser, value, USES_VAR); i++)
        graph_list_add(parser->graph, &parser->graph->var_rates,
                       &(Expr){import(parser, rates->items[i])}, 1);
    return value;
}

static bool find_value(Parser *parser, Name name, Value *value)
{
    const Binding *binding = name.array ? NULL : find_binding(parser, name.text);
    const Symbol *symbol = find_named(parser, name);
    size_t column = name.array ? NOT_FOUND : find_column(parser, name.text);
    bool is_other_column = column != NOT_FOUND && !(symbol && is_column(symbol->kind));
    for (size_t i = column + 1; column != NOT_FOUND && i < parser->columns.count; i++)
        if (strcmp(parser->columns.names[i], name.text) == 0) {
            column = i;
            is_other_column = true;
        }
    if (symbol && symbol->kind == SYMBOL_FUNCTION)
        symbol = NULL;
    if (binding) {
        *value = binding->value;
        value->literal = false;
    } else if (is_other_column) {
        *value = column_value(parser, column, name.place);
    } else if (symbol) {
        *value = symbol_value(parser, symbol, name.place);
    }
    return binding || symbol || is_other_column;
}

Value value_of_name(Parser *parser, const Syntax *syntax)
{
    Name name = elaborate_name(parser, syntax);
    Value value = value_scalar(EXPR_ZERO, (Dimension){0}, name.place);
    if (parser->failed || find_value(parser, name, &value))
        return value;
    Name stem = {rate_stem(parser, name.text), NULL, name.place};
    if (name.array)
        refuse_missing_element(parser, name);
    else if (stem.text && find_value(parser, stem, &value))
        return value_rate(parser, value, name.place);
    else if (is_local(parser, name.text))
        refuse(parser, name.place,
               "%s has no value here: to add up, write sum(... for %s = 1 to n); a name that a "
               "range repeats needs an index, and a range can use only the indices before it",
               name.text, name.text);
    else
        refuse(parser, name.place, "'%s' is used before it is declared, in this same statement",
               name.text);
    return value;
}

Value value_of_target(Parser *parser, Target target)
{
    Value value = elaborate(parser, target.name);
    value = target.axis ? value_component(parser, value, target.axis, target.place) : value;
    value.place = target.place;
    return value;
}

void refuse_second_definition(Parser *parser, Name name, const Symbol *first)
{
    Error where = {0};
    error_locate(&where, first->place);
    Error *error =
        refuse(parser, name.place, "'%s' is already declared, on line %zu", name.text, where.line);
    if (first->place.source != name.place.source)
        error_append(error, " of %s", where.file);
    if (first->place.source == name.place.source && first->place.offset == name.place.offset)
        error_append(error, ": a name that a range repeats needs each of its indices");
    else if (first->kind == SYMBOL_PARAMETER || first->kind == SYMBOL_COORDINATE ||
             first->kind == SYMBOL_VAR || first->kind == SYMBOL_VECTOR)
        error_append(error, ": to change its value, write set %s = ...", name.text);
    else
        error_append(error, ": choose another name");
}

static void check_new_name(Parser *parser, Name name, SymbolKind kind)
{
    const char *word = name.text;
    const char *stem = rate_stem(parser, word);
    const Symbol *moving = stem ? find_symbol(parser, stem) : NULL;
    if (find_symbol(parser, word))
        refuse_second_definition(parser, name, find_symbol(parser, word));
    else if (strcmp(word, "t") == 0)
        refuse(parser, name.place, "'t' is the time: choose another name");
    else if (moving && moving->kind == SYMBOL_COORDINATE)
        refuse(
            parser, name.place,
            "'%s' is the column of %s's rate: choose another name, or start it with set %s' = ...",
            word, stem, stem);
    else if (kind == SYMBOL_COORDINATE &&
             find_symbol(parser, scratch_string(parser, "%s_dot", word)))
        refuse(parser, name.place,
               "the column of this coordinate's rate would repeat the name '%s_dot'", word);
    else if (is_column(kind) && (strcmp(word, "energy") == 0 || strcmp(word, "work") == 0))
        refuse(parser, name.place, "'%s' is a column already: choose another name", word);
    else if (parser->model->scope->symbols.count == NAME_LIMIT)
        refuse(parser, name.place, "the model has more than the limit of %d names", NAME_LIMIT);
}

static const char *add_symbol(Parser *parser, Name name, Symbol symbol)
{
    check_new_name(parser, name, symbol.kind);
    symbol.name = keep(parser, name.text);
    symbol.place = name.place;
    symbol.array = name.array ? keep(parser, name.array) : NULL;
    if (!parser->failed)
        need_memory(parser, scope_add(parser->building->scope, symbol));
    return symbol.name;
}

const char *declare(Parser *parser, Name name, SymbolKind kind, size_t index, Value value)
{
    value.literal = value.bare = false;
    value.unit = (Unit){0};
    return add_symbol(parser, name, (Symbol){.kind = kind, .index = index, .value = value});
}

void declare_array(Parser *parser, const Syntax *element)
{
    Name key = {array_key(parser, element->text), NULL, element->place};
    const Symbol *array = find_symbol(parser, key.text);
    if (!array)
        add_symbol(parser, key, (Symbol){.kind = SYMBOL_ARRAY, .index = element->count});
    else if (array->index != element->count)
        refuse(parser, element->place, "%s takes %zu %s, not %zu", element->text, array->index,
               array->index == 1 ? "index" : "indices", element->count);
}

void declare_function(Parser *parser, const Clause *clause, void *unused)
{
    (void)unused;
    const Function *function =
        keep_array(parser, &(Function){clause->point, clause->value}, 1, sizeof *function);
    add_symbol(parser, elaborate_name(parser, clause->target.name),
               (Symbol){.kind = SYMBOL_FUNCTION, .function = function});
}
