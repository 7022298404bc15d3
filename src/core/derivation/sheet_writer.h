/* Adds lines to a sheet. For derivation/ only. */
#pragma once

#include "core/derivation/equation_printer.h"
#include "core/derivation/sheet.h"

typedef struct {
    Sheet *sheet;
    EquationPrinter equation_printer;
    const Readings *readings;
    Text line, symbol;
} SheetWriter;

/* Moves `line` and `symbol` into the sheet. */
void sheet_end_line(SheetWriter *writer, LineKind kind, const double *value);
void sheet_add_heading(SheetWriter *writer, const char *heading);

/* Sets the line's symbol: the usual letter, or a word if the model uses that for something else. */
void sheet_choose_symbol(SheetWriter *writer, const char *letter, const char *word, const char *of,
                         int derivatives);

/* The left side is the line's symbol if it is NULL. */
void sheet_add_equation(SheetWriter *writer, const Poly *left, const Poly *right,
                        const double *value);

/* Defines the parts that have names. */
void sheet_add_parts(SheetWriter *writer);

/* The whole sheet of a derivation that has a Hamiltonian or small motions. */
void sheet_add_other_forms(SheetWriter *writer, const Derivation *derivation);
