/* What parsing and elaboration share. For language/ only.
 *
 * The first refusal wins, and moves on to the statement's end. So a function need not check
 * after each call: it goes on with harmless values, and every loop soon ends. */
#pragma once

#include "core/language/inline_expression.h"
#include "core/language/scope.h"
#include "core/language/syntax/lexer.h"

/* A statement whose dimension can be judged only once the Lagrangian is known. */
typedef struct {
    const char *what;
    Value value;
    Dimension times; /* value * times should be an energy */
} PendingCheck;

/* A `mass`, or the unit mass of an equation of motion. */
typedef struct {
    Value mass, point;
    bool implied;
} PointMass;

typedef struct {
    Value point, force;
    const char *label;
} PointForce;

/* What an index or a function's parameter stands for. */
typedef struct Binding {
    const char *name; /* NULL for a call, past which its function sees no names */
    Value value;      /* of a call, only the place */
    bool is_index;
    const struct Binding *outer;
} Binding;

typedef struct Reading {
    Source source;
    const struct Reading *user; /* the file whose `use` led here */
    size_t depth;
    bool has_use;
} Reading;

/* Of the nodes of syntax that elaboration goes through. */
enum { EXPANSION_LIMIT = 5000000 };
#define TOO_LARGE_WRITTEN_OUT "written out, the model would pass the limit of 5,000,000 terms"

/* The definitions that count by their names alone. */
#define ENERGY_NAMES "TVL"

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
    bool in_drawing;

    /* While parsing a statement. */
    LIST(const char *) locals;
    Scope announced;
    size_t nesting;
    bool in_bars, in_function;
    struct Syntax *spare_syntax; /* stands in when memory has run out */

    /* While elaborating it. */
    const Binding *bindings;
    size_t depth, expansion, formula_nodes;
    bool added_bare_number; /* to something else, outside any bracket */

    /* Only while reading a file. */
    Model *building;
    SourceFinder *find;
    const Model *original;     /* if it is being built again */
    const Count *given_counts; /* which overrule the file's */
    size_t given_count_count;
    size_t reserved_settings; /* places kept at the front for those with no index */
    bool resizing; /* a preset has changed a count, so it may name elements that are not there */
    Reading *reading;
    size_t title_depth, about_depth;
    Text about;
    bool has_units;
    LIST(PendingCheck) checks;
    LIST(Dimension) multiplier_reaches; /* by multiplier: times this, it is an energy */
    LIST(PointMass) masses;
    LIST(PointForce) labelled_forces;
    bool called_energies[sizeof ENERGY_NAMES]; /* a function of that name has been used */
    Scope preset_names;
} Parser;

/* Destroy it even after a failure. */
Parser parser_make(Graph *graph, Arena *arena, Error *error);
void parser_destroy(Parser *parser);
bool next_statement(Parser *parser); /* false at the end, and after a refusal */
const Token *take(Parser *parser);
bool take_if(Parser *parser, int kind);
const Token *expect(Parser *parser, int kind, const char *what);
Token *own_token(Parser *parser, const Token *token); /* to change it; NULL after a refusal */
void refuse_token(Parser *parser, const char *expected);

/* Returns the error, for advice to be appended. Both name the indices that are in force. */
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

/* The model's symbol of that name, or NULL. The next declaration may move it. */
const Symbol *find_symbol(const Parser *parser, const char *name);
size_t find_column(const Parser *parser, const char *name); /* or NOT_FOUND */
const char *rate_stem(Parser *parser, const char *name);    /* "x" for "x_dot", else NULL */
const char *array_key(Parser *parser, const char *name);    /* "x[]" for "x" */
