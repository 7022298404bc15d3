/* A printer that knows a derivation's names, and gives names to the shared parts of its sums. */
#pragma once

#include "core/algebra/textbook/printer.h"
#include "core/derivation/derivation.h"

typedef LIST(const Poly *) PolyList;

typedef struct {
    const Derivation *derivation;
    Printer printer;
    Arena arena;
    PolyList sums; /* all that will be printed */
    bool failed;
} EquationPrinter;

/* Make one, tell it what to expect, have it name the parts, and then print. Destroy it even if
 * `failed` is set, which means that memory ran out. */
void equation_printer_init(EquationPrinter *equation_printer, const Derivation *derivation,
                           Notation notation);
void equation_printer_expect(EquationPrinter *equation_printer, const Poly *const *polys,
                             size_t count);
bool equation_printer_name_parts(EquationPrinter *equation_printer);
void equation_printer_destroy(EquationPrinter *equation_printer);

/* Whether the name may occur in the equations. */
bool equation_printer_is_taken(const EquationPrinter *equation_printer, const char *name);

/* Adds the name of a coordinate that a law moves, or of its family; nothing for NOT_FOUND. */
void equation_printer_mover(const EquationPrinter *equation_printer, const Law *law,
                            size_t coordinate, Text *out);

/* Adds a sentence on whether the law holds, and why, in plain words. */
void equation_printer_explain(const EquationPrinter *equation_printer, const Law *law, Text *out);
