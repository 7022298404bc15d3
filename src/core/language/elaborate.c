/* The value of an expression's tree. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/language/elaboration.h"

/* Room for the deepest nesting of brackets, each of which is several nodes deep. */
enum { DEPTH_LIMIT = 8 * MODEL_NESTING_LIMIT };

static Value elaborate_constant(Parser *parser, const Syntax *syntax)
{
    bool degree = syntax->kind == SYNTAX_DEGREE;
    Value constant = value_number(parser, degree ? M_PI / 180 : M_PI, syntax->place);
    constant.bare = !degree;
    constant.angle = constant.has_unit = degree;
    return constant;
}

static Value elaborate_number(Parser *parser, const Syntax *syntax)
{
    Value number = value_number(parser, syntax->number, syntax->place);
    number.literal = syntax->kind == SYNTAX_NUMBER;
    if (syntax->kind == SYNTAX_CHOICE)
        number = value_scalar(number.parts[0], (Dimension){0}, syntax->place);
    return number;
}

static Value elaborate_time(Parser *parser, const Syntax *syntax)
{
    return value_scalar(graph_variable(parser->graph, VARIABLE_TIME, 0), dimension_time,
                        syntax->place);
}

static Value elaborate_group(Parser *parser, const Syntax *syntax)
{
    Value parts[VECTOR_MOST_PARTS] = {0};
    size_t count = 0;
    for (const Syntax *part = syntax->first; part; part = part->next)
        parts[count++] = elaborate(parser, part);
    if (count > 1)
        return value_vector(parser, parts, count, syntax->place);
    parts[0].literal = false;
    return parts[0];
}

static Value elaborate_length(Parser *parser, const Syntax *syntax)
{
    return value_length(parser, elaborate(parser, syntax->first), syntax->place);
}

static Value elaborate_part(Parser *parser, const Syntax *syntax)
{
    return value_component(parser, elaborate(parser, syntax->first), syntax->text, syntax->place);
}

/* The symbol that a node names, unless an index or an argument hides it. */
static const Symbol *symbol_at(Parser *parser, const Syntax *syntax)
{
    if (syntax->kind == SYNTAX_ELEMENT)
        return find_named(parser, elaborate_name(parser, syntax));
    bool named = syntax->kind == SYNTAX_NAME && !find_binding(parser, syntax->text);
    return named ? find_symbol(parser, syntax->text) : NULL;
}

static Value elaborate_rate(Parser *parser, const Syntax *syntax)
{
    Value value = elaborate(parser, syntax->first);
    const Symbol *symbol =
        value_uses(parser, value, USES_MOTION) ? NULL : symbol_at(parser, syntax->first);
    if (symbol && symbol->kind == SYMBOL_PARAMETER)
        warn_at(parser, syntax->place,
                "%s' is 0, since %s is a parameter: if it moves, declare it with coord",
                symbol->name, symbol->name);
    return value_rate(parser, value, syntax->place);
}

static Value elaborate_exponential(Parser *parser, const Syntax *syntax)
{
    Value exponent = elaborate(parser, syntax->first);
    need_pure_number(parser, exponent, "an exponent");
    Expr power = graph_unary(parser->graph, OP_EXP, exponent.parts[0]);
    return value_checked(parser, OP_EXP, exponent.parts[0],
                         value_scalar(power, dimension_none, syntax->place));
}

static Value elaborate_power(Parser *parser, const Syntax *syntax)
{
    Value base = elaborate(parser, syntax->first);
    Value exponent = elaborate(parser, syntax->last);
    const Symbol *symbol = symbol_at(parser, syntax->first);
    if (symbol && strcmp(symbol->name, "e") == 0 &&
        value_uses(parser, exponent, USES_TIME | USES_COORDINATE)) {
        Node own = parser->graph->nodes[base.parts[0]];
        if (own.op != OP_NUMBER || fabs(own.number - M_E) > 0.01)
            warn_at(parser, syntax->place,
                    "this is a power of the model's own e: for the exponential, write exp(%s)",
                    spell(parser, syntax->last->kind == SYNTAX_GROUP ? syntax->last->first->place
                                                                     : syntax->last->place));
    }
    return value_power(parser, base, exponent);
}

static Value elaborate_signed(Parser *parser, const Syntax *syntax)
{
    Value value = elaborate(parser, syntax->first);
    return syntax->number < 0 ? value_negate(parser, value) : value;
}

static Value apply_unit(Parser *parser, Value product, const Syntax *syntax)
{
    Scale scale = syntax->unit->scale;
    if (syntax->unit->spells_own_names && !product.bare && !product.has_unit)
        warn_at(parser, syntax->place,
                "this is read as a unit, though its letters are also your names: to group, use ( "
                "and )");
    if (product.has_unit && !syntax->unit->after_number)
        refuse(parser, syntax->place,
               "'%s' has a unit already: leave this one out, or put it in round brackets with its "
               "own number",
               spell(parser, product.place));

    Value value = value_multiply(parser, product, value_number(parser, scale.times, syntax->place));
    value = value_divide(parser, value, value_number(parser, scale.over, syntax->place));
    if (product.has_unit) {
        value.dimension = dimension_times(product.dimension, scale.dimension, 1);
    } else {
        value.dimension = scale.dimension;
        value.unit = (Unit){syntax->text, scale.times / scale.over};
    }
    value.angle = scale.angle && !product.has_unit;
    value.has_unit = true;
    value.bare = false;
    parser->has_units |= scale.dimension.given;
    return value;
}

static Value multiply(Parser *parser, int mark, Value a, Value b)
{
    bool vectors = a.size > 1 && b.size > 1;
    if (mark == '/')
        return value_divide(parser, a, b);
    if (vectors && mark == TOKEN_DOT)
        return value_dot(parser, a, b, place_join(a.place, b.place));
    if (vectors && mark == TOKEN_CROSS)
        return value_cross(parser, a, b, place_join(a.place, b.place));
    return value_multiply(parser, a, b);
}

static Value elaborate_product(Parser *parser, const Syntax *syntax)
{
    Value product = elaborate(parser, syntax->first);
    for (const Syntax *factor = syntax->first->next; factor; factor = factor->next)
        product = factor->kind == SYNTAX_UNIT
                      ? apply_unit(parser, product, factor)
                      : multiply(parser, factor->mark, product, elaborate(parser, factor));
    return product;
}

static Value elaborate_sum(Parser *parser, const Syntax *syntax)
{
    Value sum = elaborate(parser, syntax->first);
    for (const Syntax *next = syntax->first->next; next; next = next->next) {
        Value term = elaborate(parser, next);
        parser->added_bare_number |= parser->depth == 1 && sum.bare != term.bare;
        sum = value_add(parser, sum, next->mark == '-' ? value_negate(parser, term) : term);
    }
    return sum;
}

typedef struct {
    const Syntax *term;
    Value sum;
    bool started;
} Series;

static void add_term(Parser *parser, void *context)
{
    Series *series = context;
    Value term = elaborate(parser, series->term);
    series->sum = series->started ? value_add(parser, series->sum, term) : term;
    series->sum.literal = false;
    series->started = true;
}

static Value elaborate_series(Parser *parser, const Syntax *syntax)
{
    Series series = {.term = syntax->first, .sum = {.size = 1, .any_size = true}};
    for_each_index(parser, syntax->last, syntax->first->size, add_term, &series);
    return series.sum;
}

static Value elaborate_call(Parser *parser, const Syntax *syntax)
{
    const Function *function = find_symbol(parser, syntax->text)->function;
    const Binding *outer = parser->bindings;
    Binding *frame = array_new(syntax->count + 1, sizeof *frame);
    need_memory(parser, frame != NULL);
    if (!frame)
        return value_number(parser, 0, syntax->place);
    frame[0] = (Binding){.value.place = syntax->place, .outer = outer};
    const Syntax *parameter = function->parameters->first;
    size_t count = 1;
    for (const Syntax *argument = syntax->first; argument; argument = argument->next, count++) {
        frame[count] =
            (Binding){parameter->text, elaborate(parser, argument), false, frame + count - 1};
        parameter = parameter->next;
    }
    parser->bindings = frame + count - 1;
    Value value = elaborate(parser, function->body);
    parser->bindings = outer;
    free(frame);
    const char *energy = syntax->text[1] ? NULL : strchr(ENERGY_NAMES, syntax->text[0]);
    if (energy)
        parser->called_energies[energy - ENERGY_NAMES] = true;
    value.literal = false;
    return value;
}

Value elaborate(Parser *parser, const Syntax *syntax)
{
    static Value (*const by_kind[])(Parser *, const Syntax *) = {
        [SYNTAX_NUMBER] = elaborate_number,   [SYNTAX_CHOICE] = elaborate_number,
        [SYNTAX_PI] = elaborate_constant,     [SYNTAX_DEGREE] = elaborate_constant,
        [SYNTAX_TIME] = elaborate_time,       [SYNTAX_NAME] = value_of_name,
        [SYNTAX_ELEMENT] = value_of_name,     [SYNTAX_BUILTIN] = elaborate_builtin,
        [SYNTAX_CALL] = elaborate_call,       [SYNTAX_EXPONENTIAL] = elaborate_exponential,
        [SYNTAX_SERIES] = elaborate_series,   [SYNTAX_IF] = elaborate_if,
        [SYNTAX_GROUP] = elaborate_group,     [SYNTAX_LENGTH] = elaborate_length,
        [SYNTAX_PART] = elaborate_part,       [SYNTAX_RATE] = elaborate_rate,
        [SYNTAX_POWER] = elaborate_power,     [SYNTAX_SIGNED] = elaborate_signed,
        [SYNTAX_PRODUCT] = elaborate_product, [SYNTAX_SUM] = elaborate_sum};
    if (parser->depth == DEPTH_LIMIT)
        refuse(parser, syntax->place, "with the functions that it uses, this is nested too deeply");
    if (++parser->expansion > EXPANSION_LIMIT)
        refuse(parser, syntax->place, TOO_LARGE_WRITTEN_OUT);
    if (parser->failed)
        return value_scalar(EXPR_ZERO, (Dimension){0}, syntax->place);
    parser->depth++;
    Value value = by_kind[syntax->kind](parser, syntax);
    parser->depth--;
    value.place = syntax->place;
    return value;
}

Value elaborate_scalar(Parser *parser, const Syntax *syntax, const char *what)
{
    Value value = elaborate(parser, syntax);
    need_scalar(parser, value, what);
    return value;
}
