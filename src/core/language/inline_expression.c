#include "core/language/inline_expression.h"

#include <math.h>
#include <string.h>

#include "core/base/document.h"
#include "core/language/parser.h"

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
    *key = parse_key(inline_open(&expression, model, text, NULL, error));
    key->place = (SourceSpan){0};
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

/* Spells a bare value with its unit, or leaves `out` empty. */
static bool add_shown_unit(const Model *model, const char *text, const Setting *setting, Text *out,
                           Error *error)
{
    InlineExpression expression;
    Parser *parser = inline_open(&expression, model, text, NULL, error);
    Value value = parse_setting_value(parser, setting->name, setting->traits);
    Unit unit = setting->unit;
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
    bool parsed = !shown_unit || setting->unit.factor == 1 ||
                  add_shown_unit(model, text, setting, &with_unit, error);
    if (parsed) {
        InlineExpression expression;
        Parser *parser = inline_open(&expression, model, with_unit.length ? with_unit.bytes : text,
                                     arena, error);
        parser->warnings = warnings;
        parse_assigned_value(parser, assignment);
        parsed = inline_close(&expression);
    }
    text_destroy(&with_unit);
    return parsed;
}

bool inline_assignment(const Model *model, const char *text, Arena *arena, Assignment *assignment,
                       Warnings *warnings, Error *error)
{
    InlineExpression expression;
    Parser *parser = inline_open(&expression, model, text, arena, error);
    parser->warnings = warnings;
    *assignment = parse_assignment(parser);
    return inline_close(&expression);
}

bool inline_constant(const Model *model, const double *settings, const char *text, double *number,
                     Error *error)
{
    InlineExpression expression;
    Parser *parser = inline_open(&expression, model, text, NULL, error);
    SourceSpan place;
    const char *advice = unit_names_ahead(parser, &place);
    if (advice)
        refuse(parser, place, "%s", advice);
    if (!parser->failed) {
        Value value = parse_scalar(parser, "this");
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

static Expr parse_equation(Parser *parser)
{
    Value left = parse_scalar(parser, "each side");
    expect(parser, '=', "'=' (a crossing is written like theta = 0)");
    Value right = parse_scalar(parser, "each side");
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
        Expr expr = equation ? parse_equation(parser) : parse_comparison(parser).margin;
        *margin = keep_formula(parser, expr, place_since(parser, first));
    }
    return inline_close(&expression);
}

void inline_plain_name(const char *text, Text *out)
{
    InlineExpression expression;
    Error ignored;
    Parser *parser = inline_open(&expression, NULL, text, NULL, &ignored);
    text_add(out, expect(parser, TOKEN_NAME, "a name")->text);
    text_add(out, take_if(parser, '\'') ? "_dot" : "");
    if (!inline_close(&expression))
        text_clear(out);
}
