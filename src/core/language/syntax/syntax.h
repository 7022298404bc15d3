/* A statement as it was written. For language/ only.
 *
 * Parsing asks of the earlier statements only which names they declared, since a model's own names
 * come before the language's. It builds nothing in the graph: that is for elaboration.h, which goes
 * through a tree once for each index of a range and each call of a function. */
#pragma once

#include "core/language/parser.h"

/* The comments name the children. */
typedef enum {
    SYNTAX_NUMBER,
    SYNTAX_PI,
    SYNTAX_DEGREE,
    SYNTAX_TIME,
    SYNTAX_NAME,
    SYNTAX_ELEMENT,     /* the indices of x[i, j] */
    SYNTAX_BUILTIN,     /* the arguments */
    SYNTAX_CALL,        /* the arguments of a model's own function */
    SYNTAX_EXPONENTIAL, /* the exponent of e^x */
    SYNTAX_SERIES,      /* the term of a sum(...), and its SYNTAX_RANGES */
    SYNTAX_IF,          /* a condition and two values */
    SYNTAX_GROUP,       /* one expression, or the parts of a vector */
    SYNTAX_LENGTH,      /* what is between the bars */
    SYNTAX_PART,        /* the vector; the text is the axis */
    SYNTAX_RATE,        /* what has the prime */
    SYNTAX_POWER,       /* the base and the exponent */
    SYNTAX_SIGNED,      /* the operand; the number is 1 or -1 */
    SYNTAX_PRODUCT,     /* factors and units, each with the mark before it */
    SYNTAX_UNIT,
    SYNTAX_SUM,        /* terms, each with the mark before it */
    SYNTAX_COMPARISON, /* an expression, then a SYNTAX_RELATION for each further one */
    SYNTAX_RELATION,   /* the right side; the mark and the place are those of the sign */
    SYNTAX_ALL,        /* conditions joined by `and` */
    SYNTAX_ANY,        /* conditions joined by `or` */
    SYNTAX_RANGE,      /* from and to; the text names the index */
    SYNTAX_RANGES,
    SYNTAX_CHOICE /* a word that an engine's parameter takes; the number counts it */
} SyntaxKind;

typedef struct {
    Scale scale;
    bool after_number;     /* it then belongs to that number alone */
    bool spells_own_names; /* m [g] */
} WrittenUnit;

typedef struct Syntax {
    SyntaxKind kind;
    int mark; /* a token's kind; 0 between factors that stand side by side */
    SourceSpan place;
    const char *text;
    union {
        double number;
        const struct Builtin *builtin;
        const WrittenUnit *unit;
    };
    struct Syntax *first, *last, *next; /* its children, and its next sibling */
    size_t count;                       /* of its children */
    size_t size;                        /* its nodes, itself included */
} Syntax;

/* What a clause declares or assigns: x, x[i]', r.y. */
typedef struct {
    const Syntax *name; /* a SYNTAX_NAME or a SYNTAX_ELEMENT */
    const char *axis;   /* or NULL */
    size_t primes;
    SourceSpan place;
} Target;

/* One of the things that a statement lists. What it lacks is NULL, but the label is then empty. */
typedef struct Clause {
    Target target;
    const Syntax *point; /* where a mass or a force is; a function's parameters */
    const Syntax *value;
    const Syntax *ranges; /* those of a target such as x[1..n] */
    const char *word;     /* that leads it, such as bounce */
    const char *label;
    const char *doubt; /* a warning about its value */
    struct Clause *next;
} Clause;

typedef struct {
    SourceSpan place;
    Clause head; /* what stands before a colon, or a shape's name */
    Clause *first, *last;
    const Syntax *ranges;
    size_t size; /* its nodes */
} Statement;

/* NAME(a, b) = EXPR. It lasts as long as the model. */
typedef struct Function {
    const Syntax *parameters; /* its children are their names */
    const Syntax *body;
} Function;

/* syntax.c */

Syntax *syntax_new(Parser *parser, SyntaxKind kind, SourceSpan place);
Syntax *syntax_named(Parser *parser, SyntaxKind kind, const Token *name);
Syntax *syntax_around(Parser *parser, SyntaxKind kind, Syntax *child);
void syntax_add(Syntax *parent, Syntax *child);
void *syntax_alloc(Parser *parser, size_t size); /* NULL after a refusal */
bool syntax_is_literal(const Syntax *syntax);    /* a number, perhaps with a sign */

/* A name that holds within the statement: an index, or a function's parameter. */
void push_local(Parser *parser, const Token *name);
bool is_local(const Parser *parser, const char *name);

/* Notes a name that this statement declares, for its later clauses. */
void announce(Parser *parser, const char *name, SymbolKind kind);

/* The kind of a name that the model or this statement declares; NULL if neither does. */
const Symbol *find_announced(const Parser *parser, const char *name);
bool is_declared(Parser *parser, const char *name);

/* Whether the token is a word of the language that the model has not taken for a name. */
bool is_free_word(Parser *parser, const Token *token, const char *word);

/* expression_syntax.c */

Syntax *parse_expression(Parser *parser);
Syntax *parse_nested(Parser *parser, Syntax *(*parse)(Parser *parser));
Syntax *parse_exponent(Parser *parser);
Syntax *parse_postfix(Parser *parser);
void parse_arguments(Parser *parser, Syntax *call); /* ( a, b, ... ) */

/* name_syntax.c */

Syntax *parse_name(Parser *parser);

/* condition_syntax.c */

Syntax *parse_comparison(Parser *parser);
Syntax *parse_condition(Parser *parser);

/* range_syntax.c */

/* Finds a `for` between here and the end of the bracket or statement. If there is one, it makes
 * keywords of its words and locals of its indices. */
bool claim_ranges(Parser *parser, bool even_if_declared);
Syntax *parse_ranges(Parser *parser);

/* Adds the indices in [...]. If `ranges` is not NULL, an index may be A..B, and is added there. */
void parse_indices(Parser *parser, Syntax *element, Syntax *ranges);

/* unit_syntax.c */

bool at_unit(Parser *parser);
Syntax *parse_unit(Parser *parser, bool after_number); /* [...], deg or its sign */

/* A value that is a number and then only names of units. */
typedef struct {
    const char *advice;    /* how to write it; NULL if the value is no such thing */
    const char *bracketed; /* the value with its unit in brackets, unless a name is the model's */
    SourceSpan place;
} UnitNames;

UnitNames unit_names_ahead(Parser *parser);

/* clause_syntax.c: the parts that statements share */

Clause *add_clause(Parser *parser, Statement *statement);
const char *parse_label(Parser *parser);
void parse_target(Parser *parser, Clause *clause, const char *what);
void parse_new_name(Parser *parser, Clause *clause, const char *what);
void announce_target(Parser *parser, Target target, SymbolKind kind);
Syntax *parse_setting_value(Parser *parser, const char *name, SettingTraits traits);
void parse_key(Parser *parser, Clause *clause);
void parse_assignment(Parser *parser, Clause *clause);

/* declaration_syntax.c and physics_syntax.c. Each starts after its keyword, if it has one. */

void parse_param(Parser *parser, Statement *statement);
void parse_coord(Parser *parser, Statement *statement);
void parse_var(Parser *parser, Statement *statement);
void parse_definition(Parser *parser, Statement *statement);
void parse_function(Parser *parser, Statement *statement);
void parse_watch(Parser *parser, Statement *statement);
void parse_set(Parser *parser, Statement *statement);
void parse_preset(Parser *parser, Statement *statement);
void parse_hide(Parser *parser, Statement *statement);
void parse_require(Parser *parser, Statement *statement);

void parse_dissipation(Parser *parser, Statement *statement);
void parse_mass(Parser *parser, Statement *statement);
void parse_force(Parser *parser, Statement *statement);
void parse_equation_of_motion(Parser *parser, Statement *statement);
void parse_rate(Parser *parser, Statement *statement);
void parse_constraint(Parser *parser, Statement *statement);
void parse_stop(Parser *parser, Statement *statement);
void parse_contact(Parser *parser, Statement *statement);
void parse_friction(Parser *parser, Statement *statement);
void parse_when(Parser *parser, Statement *statement);
void parse_every(Parser *parser, Statement *statement);
void parse_draw(Parser *parser, Statement *statement);

bool at_traced_shape(const Token *name); /* drawing.c */

/* statements.c */

bool is_keyword(const Token *token);

/* advice.c */

void refuse_unknown_name(Parser *parser, const Token *name);
void refuse_decimal_comma(Parser *parser);
void advise_on_commas(Parser *parser, Error *error);

/* builtins.c */

typedef struct Builtin Builtin;

const Builtin *find_builtin(const char *name); /* NULL if there is none */
const char *builtin_name(size_t index);        /* NULL past the last */
void check_argument_count(Parser *parser, const Syntax *call);
