/* Writes sums the way a mechanics book does. */
#pragma once

#include "core/algebra/textbook/notation.h"
#include "core/algebra/textbook/poly.h"

/* Borrows everything. The algebra must be one FOR_READING. */
typedef struct {
    const Algebra *algebra;
    Notation notation;
    const char **names[VARIABLE_KIND_COUNT]; /* by index, as the notation spells them */
    const char **parts;                      /* by atom id: the name that stands for it, or NULL */
    /* Whether the model has a name of its own, such as `pi` or `exp`. */
    bool (*is_taken)(const void *model, const char *name);
    const void *model;
    bool plain_numbers; /* never as multiples of pi or of a root */
} Printer;

/* Marks, by atom id, the parts that deserve names: those that are long and repeated, and any that
 * is very long. Printing with those named needs no deep recursion. A part that is marked on entry
 * has a name already, and keeps it if that makes the page shorter. False if memory ran out. */
bool printer_choose_parts(const Algebra *algebra, const Poly *const *polys, size_t count,
                          bool *chosen);

/* Both set out->failed if memory runs out. */
void printer_sum(const Printer *printer, const Poly *poly, Text *out);

/* What a part's name stands for. */
void printer_part(const Printer *printer, const Atom *atom, Text *out);
