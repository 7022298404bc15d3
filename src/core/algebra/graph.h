/* Expressions as a shared graph. Nodes come only from the constructors here, which fold, order and
 * intern them, so equal expressions are the same number. A node's operands are older than it, so
 * going through nodes in rising order needs no recursion. */
#pragma once

#include <stdint.h>

#include "core/base/error.h"
#include "core/base/isa.h"

enum { GRAPH_NODE_LIMIT = 5000000 };

typedef uint32_t Expr;

/* Every graph starts with these. */
enum { EXPR_ZERO, EXPR_ONE };

typedef enum {
    OP_NUMBER,
    OP_VARIABLE,
    /* of a */
    OP_NEG,
    OP_SQRT,
    OP_ABS,
    OP_SIGN,
    OP_SIN,
    OP_COS,
    OP_TAN,
    OP_ASIN,
    OP_ACOS,
    OP_ATAN,
    OP_SINH,
    OP_COSH,
    OP_TANH,
    OP_EXP,
    OP_LOG,
    OP_ERF,
    OP_CBRT,
    OP_FLOOR,
    /* of a and b */
    OP_ADD,
    OP_SUB,
    OP_MUL,
    OP_DIV,
    OP_POW, /* small whole powers are products instead */
    OP_ATAN2,
    OP_MIN,
    OP_MAX,
    OP_PIVOT,     /* 1/a if a is a sound Cholesky pivot of the diagonal entry b, else nan */
    OP_WHERE,     /* b where a > 0, and elsewhere 0 even if b has no value */
    OP_HELD,      /* the mode a, in place of sign(b); see switches.h */
    OP_HELD_FLOOR /* the mode a, in place of floor(b) */
} Op;

typedef enum {
    VARIABLE_SETTING, /* a parameter, or a starting value */
    VARIABLE_TIME,
    VARIABLE_COORDINATE,
    VARIABLE_RATE,
    VARIABLE_MULTIPLIER,
    VARIABLE_COLUMN,
    VARIABLE_MODE, /* discrete: it holds still during a step */
    VARIABLE_VAR,  /* one with an equation of first order */
    VARIABLE_ACCELERATION,
    VARIABLE_KIND_COUNT
} VariableKind;

/* Sets of kinds, for Node.uses. */
enum {
    USES_SETTING = 1 << VARIABLE_SETTING,
    USES_TIME = 1 << VARIABLE_TIME,
    USES_COORDINATE = 1 << VARIABLE_COORDINATE,
    USES_RATE = 1 << VARIABLE_RATE,
    USES_MULTIPLIER = 1 << VARIABLE_MULTIPLIER,
    USES_COLUMN = 1 << VARIABLE_COLUMN,
    USES_MODE = 1 << VARIABLE_MODE,
    USES_VAR = 1 << VARIABLE_VAR,
    USES_ACCELERATION = 1 << VARIABLE_ACCELERATION,
    USES_MOTION = (1 << VARIABLE_KIND_COUNT) - 1 - USES_SETTING
};

typedef struct {
    uint8_t op;    /* an Op */
    uint16_t uses; /* the kinds of variable that it depends on */
    union {
        double number;
        struct {
            Expr a, b;
        };
        struct {
            uint32_t kind, index; /* of a variable */
        };
    };
} Node;

typedef LIST(Expr) ExprList;

typedef enum { GRAPH_SOUND, GRAPH_TOO_LARGE, GRAPH_NO_MEMORY } GraphHealth;

/* Once unsound it stays so, and constructors return EXPR_ZERO: build on, and check at the end.
 * Constructors may move `nodes`. */
typedef struct {
    Node *nodes;
    size_t count, capacity;
    Expr *table;
    size_t table_size;
    ExprList var_rates; /* by var: its time derivative, which its owner gives */
    /* By node, for calculus.c: the time derivatives found so far, without and with accelerations.
     */
    ExprList rates, full_rates;
    GraphHealth health;
} Graph;

bool graph_init(Graph *graph);
bool graph_init_copy(Graph *graph, const Graph *original); /* every Expr keeps its meaning */
void graph_destroy(Graph *graph);

/* False, with the reason, if the graph is unsound. */
bool graph_check(const Graph *graph, Error *error);

Expr graph_number(Graph *graph, double number);
Expr graph_variable(Graph *graph, VariableKind kind, size_t index);
Expr graph_intern(Graph *graph, Node node); /* as it is, with no simplifying */
Expr graph_unary(Graph *graph, Op op, Expr a);
Expr graph_binary(Graph *graph, Op op, Expr a, Expr b);
Expr graph_neg(Graph *graph, Expr a);
Expr graph_add(Graph *graph, Expr a, Expr b);
Expr graph_sub(Graph *graph, Expr a, Expr b);
Expr graph_mul(Graph *graph, Expr a, Expr b);
Expr graph_div(Graph *graph, Expr a, Expr b);
Expr graph_where(Graph *graph, Expr a, Expr b);

/* Conditions for graph_where: these are positive exactly where a >= 0, and where a <= 0. */
Expr graph_at_least_zero(Graph *graph, Expr a);
Expr graph_not_positive(Graph *graph, Expr a);

/* If a condition is one of those, gives its a, and whether it says a <= 0. */
bool graph_is_closed_condition(const Graph *graph, Expr condition, Expr *a, bool *negated);

/* Appends to a list. If memory runs out the graph becomes unsound. */
void graph_list_add(Graph *graph, ExprList *list, const Expr *exprs, size_t count);

static inline size_t op_arity(Op op)
{
    return op >= OP_ADD ? 2 : op >= OP_NEG ? 1 : 0;
}

static inline bool graph_uses(const Graph *graph, Expr expr, unsigned kinds)
{
    return (graph->nodes[expr].uses & kinds) != 0;
}

/* The operation on numbers; `b` is ignored by those that take one. */
double op_apply(Op op, double a, double b);

/* The same bits, for a count that is a multiple of WIDEST_PADDING. `out` may be an operand. */
WIDE_DECLARE(void, op_apply_many,
             (Op op, size_t count, const double *a, const double *b, double *out));

/* Fills `order` with every node that the roots depend on, themselves included, in rising order.
 * False if memory ran out. */
bool graph_reach(const Graph *graph, const Expr *roots, size_t root_count, ExprList *order);

/* Whether `whole` is `part` or depends on it. If memory runs out, the graph becomes unsound. */
bool graph_holds(Graph *graph, Expr whole, Expr part);

/* Where a node is in an order from graph_reach; and the i-th node with its operands numbered
 * likewise. */
Expr order_position(const ExprList *order, Expr expr);
Node graph_renumber(const Graph *graph, const ExprList *order, size_t i);

/* The values of the variables, by kind and index. Kinds that are not used may be NULL. */
typedef struct {
    const double *of[VARIABLE_KIND_COUNT];
} Variables;

/* A node's value, given those of its operands in `values`. */
double node_evaluate(Node node, const Variables *variables, const double *values);

/* The plain evaluator: sets values[node] for each node of an order from graph_reach. */
void graph_evaluate(const Graph *graph, const ExprList *order, const Variables *variables,
                    double *values);
