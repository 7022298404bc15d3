/* What the parts of the parser share. For language/ only.
 *
 * The first refusal wins, and moves on to the statement's end. So a parsing function need not check
 * after each call: it goes on with harmless values, and every loop soon ends. */
#pragma once

#include "core/language/inline_expression.h"
#include "core/language/lexer.h"
#include "core/language/scope.h"

/* A statement whose dimension can be judged only once the Lagrangian is known. */
typedef struct {
    const char *what;
    Value value;
    Dimension times; /* value * times should be an energy */
} PendingCheck;

typedef struct Reading {
    Source source;
    const struct Reading *user; /* the file whose `use` led here */
    size_t depth;
    bool has_use;
} Reading;

typedef struct {
    Lexer lexer;
    const Token *token; /* the next to be read */
    Graph *graph;
    Arena *arena;  /* for what outlives the parser */
    Arena scratch; /* for what does not */
    Error *error;
    Error ignored;
    Warnings *warnings;
    bool failed;

    const Model *model; /* whose names are known; NULL for a constant */
    ColumnNames columns;
    const Symbol *local; /* a curve's variable */
    size_t nesting;
    bool in_bars, in_drawing;
    bool added_bare_number; /* to something else, outside any bracket */
    size_t formula_nodes;

    /* Only while reading a file. */
    Model *building;
    SourceFinder *find;
    Reading *reading;
    size_t title_depth, about_depth;
    Text about;
    bool has_units;
    LIST(PendingCheck) checks;
    LIST(Dimension) constraint_dimensions;
    Scope preset_names;
} Parser;

/* parser.c: tokens and messages */

Parser parser_make(Graph *graph, Arena *arena, Error *error);
void parser_destroy(Parser *parser);
bool next_statement(Parser *parser); /* false at the end, and after a refusal */
const Token *take(Parser *parser);
bool take_if(Parser *parser, int kind);
const Token *expect(Parser *parser, int kind, const char *what);
void refuse_token(Parser *parser, const char *expected);

/* Returns the error, for advice to be appended. */
Error *refuse(Parser *parser, SourceSpan place, const char *format, ...) PRINTF_LIKE(3, 4);
void warn_at(Parser *parser, SourceSpan place, const char *format, ...) PRINTF_LIKE(3, 4);
void need_memory(Parser *parser, bool got_it);

SourceSpan place_join(SourceSpan first, SourceSpan last);
SourceSpan place_since(const Parser *parser, const Token *first);

/* These strings last as long as the parser. */
const char *spell(Parser *parser, SourceSpan place); /* on one line, cut short if it is long */
const char *describe(Parser *parser, Dimension dimension);
const char *scratch_string(Parser *parser, const char *format, ...) PRINTF_LIKE(2, 3);

/* These last as long as the result. */
const char *keep(Parser *parser, const char *string);
const char *keep_source(Parser *parser, SourceSpan place);
void *keep_array(Parser *parser, const void *items, size_t count, size_t item_size);
Formula keep_formula(Parser *parser, Expr expr, SourceSpan place);
Unit shown_unit(Parser *parser, Dimension dimension, bool angle);

/* expression.c */

Value parse_expression(Parser *parser);
Value parse_scalar(Parser *parser, const char *what);
Value parse_exponent(Parser *parser);
size_t parse_arguments(Parser *parser, Value *values, size_t room); /* ( a, b, ... ) */
Comparison parse_comparison(Parser *parser);

/* arithmetic.c: operations on values, with their checks */

Value value_scalar(Expr expr, Dimension dimension, SourceSpan place);
Value value_number(Parser *parser, double number, SourceSpan place);
void need_scalar(Parser *parser, Value value, const char *what);
void need_pure_number(Parser *parser, Value value, const char *what);
Dimension need_agreement(Parser *parser, Value a, Value b);
Value value_checked(Parser *parser, Op op, Expr operand, Value result);
Value value_negate(Parser *parser, Value value);
Value value_add(Parser *parser, Value a, Value b);
Value value_multiply(Parser *parser, Value a, Value b);
Value value_divide(Parser *parser, Value a, Value b);
Value value_power(Parser *parser, Value base, Value exponent);
Value value_dot(Parser *parser, Value a, Value b, SourceSpan place);
Value value_cross(Parser *parser, Value a, Value b, SourceSpan place);
Value value_length(Parser *parser, Value value, SourceSpan place);
Value value_rate(Parser *parser, Value value, SourceSpan place);
Value value_vector(Parser *parser, const Value *parts, size_t count, SourceSpan place);

/* names.c and functions.c */

const Symbol *find_symbol(const Parser *parser, const char *name);
const char *rate_stem(Parser *parser, const char *name); /* "x" for "x_dot", else NULL */
bool is_declared(Parser *parser, const char *name);
Value parse_name(Parser *parser);
bool is_function(const char *name);
const char *function_name(size_t index); /* NULL past the last */
Value parse_call(Parser *parser, const Token *name);

/* advice.c */

void refuse_unknown_name(Parser *parser, const Token *name);
void refuse_decimal_comma(Parser *parser);
void advise_on_commas(Parser *parser, Error *error);

/* unit_syntax.c */

Value parse_unit(Parser *parser, Value product, bool ends_in_number); /* [...], deg or its sign */
bool at_unit(Parser *parser);

/* If the value ahead is a number and then only unit names, says how to write it; else NULL. */
const char *unit_names_ahead(Parser *parser, SourceSpan *place);

/* assignment.c */

Assignment parse_key(Parser *parser);
Value parse_setting_value(Parser *parser, const char *name, SettingTraits traits);
void check_setting_value(Parser *parser, const Setting *setting, Value value);
Value parse_assigned_value(Parser *parser, Assignment *assignment);
Assignment parse_assignment(Parser *parser);
Expr at_start(Parser *parser, Expr expr,
              SourceSpan place); /* with starts for coordinates, and t = 0 */

/* Statements: declarations.c, physics.c, drawing.c. Each starts after its keyword. */

const char *declare(Parser *parser, const Token *name, SymbolKind kind, size_t index, Value value);
const char *parse_description(Parser *parser);
void parse_param(Parser *parser);
void parse_coord(Parser *parser);
void parse_definition(Parser *parser);
void parse_watch(Parser *parser);
void parse_set(Parser *parser);
void parse_preset(Parser *parser);
void parse_hide(Parser *parser);
void need_no_multiplier(Parser *parser, Value value, const char *what);
void parse_require(Parser *parser);
void parse_dissipation(Parser *parser);
void parse_force(Parser *parser);
void parse_constraint(Parser *parser);
void parse_stop(Parser *parser);
void parse_draw(Parser *parser);

bool is_keyword(const Token *token); /* model.c */

/* finish.c: what can be judged only at the end of the file */

void finish_lagrangian(Parser *parser, SourceSpan end);
