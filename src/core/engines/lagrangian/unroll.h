/* Solves  A q'' - J^T multipliers = b,  J q'' = bias  in expressions, so that a tape does all of it
 * and the zeros of A and J cost nothing. For lagrangian/ only.
 *
 * The matrix of both is factored as L D L^T. A constraint is eliminated after its coordinates, so
 * its pivot is negative, and no exchange of rows is needed. */
#pragma once

#include "core/engines/lagrangian/equations.h"

/* Rows are the coordinates and then the constraints. */
typedef struct {
    size_t *order;           /* the rows, as they are eliminated */
    Sparsity matrix, factor; /* in that order */
    size_t *sources;         /* by entry of the matrix: its term, or NOT_FOUND for a 0 */
} Elimination;

struct Program;

/* Fills Program.elimination. False if loops over dense matrices would be quicker, or memory ran
 * out; destroy it either way. */
bool unroll_plan(struct Program *program);
void elimination_destroy(Elimination *elimination);

/* Each takes all the terms, and appends the outputs of a tape. Where the pivot of a constraint is
 * beyond its Program.pivot_limits they are nan; while those modes have no place, there are none. */

/* The derivative, the multipliers, and the size of each constraint's pivot. */
void unroll_motion(struct Program *program, const Expr *terms, ExprList *outputs);

/* The changes of q and of q' in one round of Newton's method towards the constraints. */
void unroll_projection(struct Program *program, const Expr *terms, ExprList *outputs);
