#include "core/language/inline_expression.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/base/document.h"
#include "core/language/elaboration.h"

typedef struct {
    Parser parser;
    Graph graph;
    Arena spare;
} InlineExpression;

/* With no arena, what the parser keeps lasts until inline_close. */
static Parser *inline_open(InlineExpression *expression, const Model *model, const char *text,
                           Arena *arena, Error *error)
{
    *expression = (InlineExpression){0};
    Parser *parser = &expression->parser;
    *parser = parser_make(&expression->graph, arena ? arena : &expression->spare, error);
    parser->model = model;
    Text decoded = {0};
    if (!graph_init(&expression->graph))
        parser->failed = !error_no_memory(error);
    else
        parser->failed = !document_decode("this value", text, strlen(text), &decoded, error);
    parser->lexer = (Lexer){.source = keep(parser, text_string(&decoded)), .is_inline = true};
    text_destroy(&decoded);
    next_statement(parser);
    return parser;
}

static bool inline_close(InlineExpression *expression)
{
    Parser *parser = &expression->parser;
    expect(parser, TOKEN_END, "nothing more");
    bool parsed = !parser->failed && graph_check(&expression->graph, parser->error);
    parser_destroy(parser);
    graph_destroy(&expression->graph);
    arena_destroy(&expression->spare);
    return parsed;
}

bool inline_key(const Model *model, const char *text, Assignment *key, Error *error)
{
    InlineExpression expression;
    Parser *parser = inline_open(&expression, model, text, NULL, error);
    Clause clause = {0};
    parse_key(parser, &clause);
    if (clause.ranges)
        refuse(parser, clause.target.place, "only one setting can be named here");
    Keys keys = elaborate_key(parser, clause.target);
    if (keys.count > 1)
        refuse(parser, keys.place, "this is a vector: name one part, such as %s",
               model->settings.items[keys.settings[0]].name);
    *key = (Assignment){.setting = keys.settings[0], .part = keys.part};
    return inline_close(&expression);
}

/* pi/2 for an angle is in radians, whatever is shown; so is atan(2). */
static bool mentions_radians(const Parser *parser)
{
    static const char *const words[] = {"pi", "asin", "acos", "atan", "atan2"};
    for (size_t i = 0; i < parser->lexer.tokens.count; i++)
        for (size_t w = 0; w < COUNT(words); w++)
            if (token_is_word(&parser->lexer.tokens.items[i], words[w]))
                return true;
    return false;
}

/* Spells a bare value with its unit, and 30 cm with brackets; or leaves `out` empty. */
static bool add_shown_unit(const Model *model, const char *text, const Setting *setting, Text *out,
                           Error *error)
{
    InlineExpression expression;
    Parser *parser = inline_open(&expression, model, text, NULL, error);
    UnitNames names = unit_names_ahead(parser);
    Unit unit = setting->unit;
    if (names.bracketed || unit.factor == 1) {
        text_add(out, names.bracketed && !strpbrk(text, ",\"") ? names.bracketed : "");
        while (parser->token->kind != TOKEN_END)
            take(parser);
        return inline_close(&expression);
    }
    Value value =
        elaborate_setting_value(parser, parse_setting_value(parser, setting->name, setting->traits),
                                setting->name, setting->traits.start);
    bool radians = strncmp(unit.name, "deg", 3) == 0 && mentions_radians(parser);
    if (parser->added_bare_number && !radians)
        refuse(parser, value.place, "a number added to a name needs its unit here, as in 5 [%s]",
               unit.name);
    if (!parser->failed && value.bare && !radians) {
        text_printf(out, value.literal ? "%.*s" : "(%.*s)", (int)value.place.length,
                    value.place.source + value.place.offset);
        text_printf(out, setting->angle ? " %s" : " [%s]", unit.name);
        need_memory(parser, !out->failed);
    }
    return inline_close(&expression);
}

bool inline_value(const Model *model, const char *text, bool shown_unit, Arena *arena,
                  Assignment *assignment, Warnings *warnings, Error *error)
{
    const Setting *setting = &model->settings.items[assignment->setting];
    Text with_unit = {0};
    bool parsed = !shown_unit || add_shown_unit(model, text, setting, &with_unit, error);
    if (parsed) {
        InlineExpression expression;
        Parser *parser = inline_open(&expression, model, with_unit.length ? with_unit.bytes : text,
                                     arena, error);
        parser->warnings = warnings;
        Assignments found = {0};
        Keys keys = {1, {assignment->setting}, assignment->part, assignment->place};
        add_assignments(parser, keys, parse_setting_value(parser, setting->name, setting->traits),
                        &found);
        if (found.count > 0)
            *assignment = found.items[0];
        free(found.items);
        parsed = inline_close(&expression);
    }
    text_destroy(&with_unit);
    return parsed;
}

bool inline_assignment(const Model *model, const char *text, Arena *arena, Assignments *assignments,
                       Warnings *warnings, Error *error)
{
    InlineExpression expression;
    Parser *parser = inline_open(&expression, model, text, arena, error);
    parser->warnings = warnings;
    Statement statement = {0};
    bool ranged = claim_ranges(parser, false);
    parse_assignment(parser, add_clause(parser, &statement));
    statement.ranges = ranged ? parse_ranges(parser) : NULL;
    if (!parser->failed)
        for_each_clause(parser, &statement, true, elaborate_assignment, assignments);
    return inline_close(&expression);
}

bool inline_constant(const Model *model, const double *settings, const char *text, double *number,
                     Error *error)
{
    InlineExpression expression;
    Parser *parser = inline_open(&expression, model, text, NULL, error);
    if (!parser->failed) {
        Value value = elaborate_scalar(
            parser, parse_setting_value(parser, "this", (SettingTraits){0}), "this");
        if (graph_uses(&expression.graph, value.parts[0], USES_MOTION))
            refuse(parser, value.place, "expected a number, not something that changes with time");
        Formula formula = keep_formula(parser, value.parts[0], value.place);
        double *scratch = arena_alloc(&parser->scratch, formula.count * sizeof *scratch);
        need_memory(parser, scratch != NULL);
        if (!parser->failed)
            *number =
                formula_evaluate(&formula, &(Variables){.of[VARIABLE_SETTING] = settings}, scratch);
        if (!parser->failed && !isfinite(*number))
            refuse(parser, value.place, "this has no finite value");
    }
    return inline_close(&expression);
}

Scale inline_unit(const char *unit)
{
    Text bracketed = {0};
    text_printf(&bracketed, "[%s]", unit);
    InlineExpression expression;
    Error ignored;
    Parser *parser = inline_open(&expression, NULL, text_string(&bracketed), NULL, &ignored);
    const Syntax *written = parser->failed ? NULL : parse_unit(parser, true);
    const Scale unknown = {.times = NAN, .over = 1};
    Scale scale = written && !parser->failed ? written->unit->scale : unknown;
    text_destroy(&bracketed);
    return inline_close(&expression) ? scale : unknown;
}

static Expr parse_equation(Parser *parser)
{
    Value left = elaborate_scalar(parser, parse_expression(parser), "each side");
    expect(parser, '=', "'=' (a crossing is written like theta = 0)");
    Value right = elaborate_scalar(parser, parse_expression(parser), "each side");
    return graph_sub(parser->graph, left.parts[0], right.parts[0]);
}

bool inline_condition(const Model *model, ColumnNames columns, const char *text, bool equation,
                      Arena *arena, Formula *margin, Error *error)
{
    InlineExpression expression;
    Parser *parser = inline_open(&expression, model, text, arena, error);
    parser->columns = columns;
    if (!parser->failed) {
        const Token *first = parser->token;
        Expr expr = equation ? parse_equation(parser)
                             : elaborate_condition(parser, parse_condition(parser)).margin;
        *margin = keep_formula(parser, expr, place_since(parser, first));
    }
    return inline_close(&expression);
}

bool inline_quantity(const Model *model, ColumnNames columns, const char *text, Arena *arena,
                     Formula *formula, Unit *unit, Error *error)
{
    InlineExpression expression;
    Parser *parser = inline_open(&expression, model, text, arena, error);
    parser->columns = columns;
    if (!parser->failed) {
        Value value = elaborate_scalar(parser, parse_expression(parser), "this");
        *formula = keep_formula(parser, value.parts[0], value.place);
        *unit = shown_unit(parser, value.dimension, value.angle);
    }
    return inline_close(&expression);
}

void inline_plain_name(const char *text, Text *out)
{
    InlineExpression expression;
    Error ignored;
    Parser *parser = inline_open(&expression, NULL, text, NULL, &ignored);
    Clause clause = {0};
    parse_key(parser, &clause);
    Target target = clause.target;
    if (clause.ranges || target.primes > 1)
        refuse(parser, target.place, "no column");
    text_printf(out, "%s%s%s%s", elaborate_name(parser, target.name).text, target.axis ? "_" : "",
                target.axis ? target.axis : "", target.primes ? "_dot" : "");
    if (!inline_close(&expression))
        text_clear(out);
}
