/* Derivatives. Each costs one pass over the expressions, however much they share. If memory runs
 * out the graph becomes unsound. */
#pragma once

#include "core/algebra/graph.h"

/* What a change of the first or the second operand does to a node f. */
Expr calculus_chain_rule(Graph *graph, Expr f, bool second, Expr change);

/* results[i] = d exprs[i] / d variable. The two arrays may be the same. */
void calculus_partial(Graph *graph, const Expr *exprs, size_t count, Expr variable, Expr *results);

/* The same, for many calls on small parts of a large graph. They share a memo, which is empty at
 * first and is the caller's to free. */
void calculus_partial_with(Graph *graph, ExprList *memo, const Expr *exprs, size_t count,
                           Expr variable, Expr *results);

/* d/dt along a motion, less the terms in the accelerations: sum(q' d/dq), the same for each
 * var, and the partial by t. */
void calculus_total(Graph *graph, const Expr *exprs, size_t count, Expr *results);

/* The whole of d/dt, in which the rate of a rate is an acceleration. */
void calculus_full_total(Graph *graph, const Expr *exprs, size_t count, Expr *results);

/* Whether either has been taken of this var, which then must keep its rate. */
bool calculus_has_used_rate(const Graph *graph, Expr var);

typedef struct {
    Expr variable, slope;
} Partial;

typedef LIST(Partial) Partials;

/* Fills `partials` with the slope by each variable of those kinds that the expression holds. Its
 * cost does not depend on how many others there are. */
void calculus_partials(Graph *graph, Expr expr, unsigned kinds, Partials *partials);

/* results[i] = d expr / d variables[i]. */
void calculus_gradient(Graph *graph, Expr expr, const Expr *variables, size_t count, Expr *results);

/* The expressions with each of `from` replaced by the matching one of `to`. */
void calculus_substitute(Graph *graph, const Expr *exprs, size_t count, const Expr *from,
                         const Expr *to, size_t pair_count, Expr *results);

/* A bound on what rounding does to an expression, over the machine's epsilon: each operation adds
 * its own size to what its operands bring (running error analysis). */
Expr calculus_rounding(Graph *graph, Expr expr);
