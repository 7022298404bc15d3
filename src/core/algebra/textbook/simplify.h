/* Rewrites expressions so that they cost less to evaluate. */
#pragma once

#include "core/algebra/graph.h"

/* Replaces each expression by an equal one in the same graph: like terms collected, sin^2 + cos^2
 * gone, and the factors that depend only on settings grouped, so that a tape can hoist them.
 * Differences such as (r - l), the arguments of functions and denominators stay as they were
 * written, so no accuracy is lost to them.
 *
 * `effort` counts operations on terms. Returns false, with `exprs` as they were, if that is too
 * little, if memory runs out, or if regrouping could overflow. */
bool simplify_exprs(Graph *graph, Expr *exprs, size_t count, size_t effort);
