/* A number that the user asks for by an expression. It may use, in this order of precedence: the
 * caller's own columns; the sim's columns and the model's names; and, where those leave the name
 * free, the momenta p_NAME, the starting values NAME_start, and heat. */
#pragma once

#include "core/measure/table.h"
#include "core/sim/sim.h"

/* It serves any sim with the columns of the one that it was made for, but one at a time. */
typedef struct Observable Observable;

/* Of `own` only the headings count. NULL on failure. */
Observable *observable_parse(const Sim *sim, const Table *own, const char *text, Error *error);
void observable_free(Observable *observable);

/* If it is just the name of a column, that column's; otherwise a nameless number's. */
Heading observable_heading(const Observable *observable);

/* Takes in what it needs of the sim at the present instant. */
void observable_sample(Observable *observable, const Sim *sim);

/* Empties what the sample took of the motion, for an instant that never came. */
void observable_drop_motion(Observable *observable);

/* Its value at the latest sample, for a row of the caller's own columns. */
double observable_value(Observable *observable, const double *own);

/* What the variables of the model's formulas stand for at the sim's present instant; but not the
 * accelerations, which cost something. */
Variables sim_variables(const Sim *sim);
