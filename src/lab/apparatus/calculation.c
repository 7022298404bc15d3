/* Expressions in measurements, and their units. */
#include <math.h>
#include <string.h>

#include "core/base/utf8.h"
#include "core/language/inline_expression.h"
#include "core/language/syntax/transliteration.h"
#include "draw/must.h"
#include "lab/apparatus/measurement.h"

/* The names are mere numbers to the parser, which would take the rate of each to be 0. */
static void add_with_rates_named(const char *text, Text *out)
{
    while (*text) {
        uint32_t character = utf8_next(&text);
        if (glyph_plain(character) == '\'')
            text_add(out, "_dot");
        else
            text_add_character(out, character);
    }
}

static bool has_named_rates(const Measurements *names, const char *text, Error *error)
{
    for (const char *rate = strstr(text, "_dot"); rate; rate = strstr(rate + 1, "_dot")) {
        const char *start = rate;
        while (start > text && !strchr(" +-*/^(),<>=|", start[-1]))
            start--;
        Text typed = {0}, plain = {0};
        text_printf(&typed, "%.*s_dot", (int)(rate - start), start);
        inline_plain_name(text_string(&typed), &plain);
        bool known = measurements_find(names, text_string(&plain)) != NOT_FOUND ||
                     error_set(error, "'%s' has not been measured", text_string(&typed));
        text_destroy(&typed);
        text_destroy(&plain);
        if (!known)
            return false;
    }
    return true;
}

/* The parser's column 0 is t, so measurement i is column i + 1. */
static bool compile(Calculation *calculation, const Measurements *names, const char *text,
                    bool comparison, Error *error)
{
    const char *columns[MOST_MEASUREMENTS + 1] = {"t"};
    for (size_t i = 0; i < names->count; i++)
        columns[i + 1] = names->items[i].name;
    Text spelt = {0};
    add_with_rates_named(text, &spelt);
    text_add(&spelt, comparison ? "" : " = 0");
    *calculation = (Calculation){0};
    bool compiled =
        (text[strspn(text, " ")] || error_set(error, "expected an expression")) &&
        has_named_rates(names, text_string(&spelt), error) &&
        inline_condition(NULL, (ColumnNames){columns, names->count + 1, 0}, text_string(&spelt),
                         !comparison, &calculation->arena, &calculation->formula, error);
    text_destroy(&spelt);
    if (compiled)
        calculation->scratch = must(
            arena_alloc(&calculation->arena, (calculation->formula.count + 1) * sizeof(double)));
    return compiled;
}

bool calculation_compile(Calculation *calculation, const Measurements *names, const char *text,
                         Error *error)
{
    return compile(calculation, names, text, false, error);
}

bool calculation_compile_comparison(Calculation *calculation, const Measurements *names,
                                    const char *text, Error *error)
{
    return compile(calculation, names, text, true, error);
}

void calculation_destroy(Calculation *calculation)
{
    arena_destroy(&calculation->arena);
}

static double evaluate(const Calculation *calculation, const Measurements *names, double *columns)
{
    size_t t = measurements_find(names, "t");
    columns[0] = t == NOT_FOUND ? NAN : columns[t + 1];
    Variables variables = {.of = {[VARIABLE_TIME] = columns, [VARIABLE_COLUMN] = columns}};
    return formula_evaluate(&calculation->formula, &variables, calculation->scratch);
}

double calculation_value(const Calculation *calculation, const Measurements *values)
{
    double columns[MOST_MEASUREMENTS + 1];
    for (size_t i = 0; i < values->count; i++)
        columns[i + 1] = values->items[i].value;
    return evaluate(calculation, values, columns);
}

bool calculation_uses(const Calculation *calculation, const Measurements *names, size_t index)
{
    bool is_time = strcmp(names->items[index].name, "t") == 0;
    for (size_t i = 0; i < calculation->formula.count; i++) {
        const Node *node = &calculation->formula.nodes[i];
        if (node->op == OP_VARIABLE &&
            (node->kind == VARIABLE_TIME ? is_time : node->index == index + 1))
            return true;
    }
    return false;
}

/* The value if that base unit were `factor` times smaller. */
static double value_rescaled(const Calculation *calculation, const Measurements *values,
                             const Dimension *dimensions, size_t base, double factor)
{
    double columns[MOST_MEASUREMENTS + 1];
    for (size_t i = 0; i < values->count; i++) {
        double value = isnormal(values->items[i].value) ? values->items[i].value : 1;
        columns[i + 1] = value * pow(factor, dimensions[i].powers[base]);
    }
    return evaluate(calculation, values, columns);
}

/* A dimension's exponent is the power by which a quantity grows when the unit shrinks. */
static bool find_dimension(const Calculation *calculation, const Measurements *values,
                           Dimension *dimension)
{
    static const double rounding = 1e-6; /* of a power; true ones are simple fractions */
    Dimension dimensions[MOST_MEASUREMENTS];
    for (size_t i = 0; i < values->count; i++) {
        Scale scale;
        bool read =
            calculation_uses(calculation, values, i) && unit_read(values->items[i].unit, &scale);
        dimensions[i] = read ? scale.dimension : dimension_none;
    }
    *dimension = dimension_none;
    double plain = value_rescaled(calculation, values, dimensions, 0, 1);
    for (size_t base = 0; base < BASE_COUNT; base++) {
        double power = log2(value_rescaled(calculation, values, dimensions, base, 2) / plain);
        double check = log2(value_rescaled(calculation, values, dimensions, base, 8) / plain) / 3;
        if (!(fabs(power - check) < rounding))
            return false;
        dimension->powers[base] = fabs(power) < rounding ? 0 : (float)power;
    }
    return true;
}

Measurement calculation_result(const Calculation *calculation, const Measurements *values)
{
    for (size_t i = 0; i < values->count && calculation->formula.count == 1; i++)
        if (calculation_uses(calculation, values, i))
            return values->items[i];
    Dimension dimension;
    Text unit = {0};
    if (find_dimension(calculation, values, &dimension))
        dimension_name(dimension, &unit);
    Measurement result =
        measurement_of("", calculation_value(calculation, values), (Unit){text_string(&unit), 1});
    text_destroy(&unit);
    return result;
}
