#include "core/language/inline_expression.h"

#include <math.h>
#include <string.h>

#include "core/base/document.h"
#include "core/language/parser.h"

typedef struct {
    Parser parser;
    Graph graph;
    Arena spare;
} Phrase;

/* With no arena, what the parser keeps lasts until phrase_close. */
static Parser *phrase_open(Phrase *phrase, const Model *model, const char *text, Arena *arena,
                           Problem *problem)
{
    *phrase = (Phrase){0};
    Parser *parser = &phrase->parser;
    *parser = parser_make(&phrase->graph, arena ? arena : &phrase->spare, problem);
    parser->model = model;
    Text decoded = {0};
    if (!graph_init(&phrase->graph))
        parser->failed = !problem_no_memory(problem);
    else
        parser->failed = !document_decode("this value", text, strlen(text), &decoded, problem);
    parser->lexer = (Lexer){.source = keep(parser, text_string(&decoded)), .phrase = true};
    text_destroy(&decoded);
    next_statement(parser);
    return parser;
}

static bool phrase_close(Phrase *phrase)
{
    Parser *parser = &phrase->parser;
    expect(parser, TOKEN_END, "nothing more");
    bool parsed = !parser->failed && graph_check(&phrase->graph, parser->problem);
    parser_destroy(parser);
    graph_destroy(&phrase->graph);
    arena_destroy(&phrase->spare);
    return parsed;
}

bool phrase_key(const Model *model, const char *text, Assignment *key, Problem *problem)
{
    Phrase phrase;
    *key = parse_key(phrase_open(&phrase, model, text, NULL, problem));
    key->place = (Place){0};
    return phrase_close(&phrase);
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
                           Problem *problem)
{
    Phrase phrase;
    Parser *parser = phrase_open(&phrase, model, text, NULL, problem);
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
    return phrase_close(&phrase);
}

bool phrase_value(const Model *model, const char *text, bool shown_unit, Arena *arena,
                  Assignment *assignment, Warnings *warnings, Problem *problem)
{
    const Setting *setting = &model->settings.items[assignment->setting];
    Text with_unit = {0};
    bool parsed = !shown_unit || setting->unit.factor == 1 ||
                  add_shown_unit(model, text, setting, &with_unit, problem);
    if (parsed) {
        Phrase phrase;
        Parser *parser =
            phrase_open(&phrase, model, with_unit.length ? with_unit.bytes : text, arena, problem);
        parser->warnings = warnings;
        parse_assigned_value(parser, assignment);
        parsed = phrase_close(&phrase);
    }
    text_destroy(&with_unit);
    return parsed;
}

bool phrase_assignment(const Model *model, const char *text, Arena *arena, Assignment *assignment,
                       Warnings *warnings, Problem *problem)
{
    Phrase phrase;
    Parser *parser = phrase_open(&phrase, model, text, arena, problem);
    parser->warnings = warnings;
    *assignment = parse_assignment(parser);
    return phrase_close(&phrase);
}

bool phrase_constant(const Model *model, const double *settings, const char *text, double *number,
                     Problem *problem)
{
    Phrase phrase;
    Parser *parser = phrase_open(&phrase, model, text, NULL, problem);
    Place place;
    const char *advice = unit_names_ahead(parser, &place);
    if (advice)
        refuse(parser, place, "%s", advice);
    if (!parser->failed) {
        Value value = parse_scalar(parser, "this");
        if (graph_uses(&phrase.graph, value.parts[0], USES_MOTION))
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
    return phrase_close(&phrase);
}

static Expr parse_equation(Parser *parser)
{
    Value left = parse_scalar(parser, "each side");
    expect(parser, '=', "'=' (a crossing is written like theta = 0)");
    Value right = parse_scalar(parser, "each side");
    return graph_sub(parser->graph, left.parts[0], right.parts[0]);
}

bool phrase_condition(const Model *model, ColumnNames columns, const char *text, bool equation,
                      Arena *arena, Formula *margin, Problem *problem)
{
    Phrase phrase;
    Parser *parser = phrase_open(&phrase, model, text, arena, problem);
    parser->columns = columns;
    if (!parser->failed) {
        const Token *first = parser->token;
        Expr expr = equation ? parse_equation(parser) : parse_comparison(parser).margin;
        *margin = keep_formula(parser, expr, place_since(parser, first));
    }
    return phrase_close(&phrase);
}

void phrase_plain_name(const char *text, Text *out)
{
    Phrase phrase;
    Problem ignored;
    Parser *parser = phrase_open(&phrase, NULL, text, NULL, &ignored);
    text_add(out, expect(parser, TOKEN_NAME, "a name")->text);
    text_add(out, take_if(parser, '\'') ? "_dot" : "");
    if (!phrase_close(&phrase))
        text_clear(out);
}
