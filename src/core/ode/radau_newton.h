/* The linear algebra of Radau's simplified Newton iteration. For radau.c.
 *
 * In the eigenvectors of the method it falls into one system (mu - J) x = r for each mode. As
 * q' = v, the coordinates are eliminated, and as nothing depends on the accounts, they come last.
 */
#pragma once

#include "core/ode/integrator.h"
#include "core/ode/radau_tableau.h"

typedef struct {
    const Layout *layout;
    double h;
    double *jacobian; /* as Dynamics.jacobian gives it */
    double *factors[RADAU_MODES];
    size_t *swaps[RADAU_MODES];
    double *vector, *reduced;
} RadauNewton;

size_t radau_newton_size(const Layout *layout); /* in doubles */
RadauNewton radau_newton_in(const Layout *layout, double h, double *memory);

/* At the start of the step, by differences unless the Dynamics has it. Needs integrator->size. */
void radau_newton_find_jacobian(const RadauNewton *newton, const Integrator *integrator);

/* False if a system is singular. */
bool radau_newton_factor(const RadauNewton *newton);

/* How far rounding in the state moves the solution, by variable. In a stiff spring that is a speed
 * of about eps q / h, which a shorter step only makes worse. */
void radau_newton_find_rounding(const RadauNewton *newton, const Integrator *integrator,
                                double *rounding);

/* From the defects of the stages, a state for each, to the changes of the stages. */
void radau_newton_solve(const RadauNewton *newton, const double *defects, double *changes);

/* Turns a defect into about the error that it causes: h / 9 times it where the motion is slow, and
 * far less where it is stiff. */
void radau_newton_filter(const RadauNewton *newton, double *defect);
