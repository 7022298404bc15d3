/* One expression lifted out of its graph: a parameter's default, or a typed value. */
#pragma once

#include "core/algebra/graph.h"

/* With no nodes it is just `number`. Otherwise operands are indices into `nodes`, whose last is
 * the result. It does not own them. */
typedef struct {
    double number;
    const Node *nodes;
    size_t count;
} Formula;

bool formula_extract(const Graph *graph, Expr expr, Arena *arena, Formula *formula);

/* Builds the formula in a graph, node for node, so that it keeps its rounding. */
Expr formula_insert(const Formula *formula, Graph *graph);

/* `scratch` has room for formula->count numbers. */
double formula_evaluate(const Formula *formula, const Variables *variables, double *scratch);
