/* The sheets of Hamilton's equations and of small motions. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/derivation/hamiltonian.h"
#include "core/derivation/sheet_writer.h"
#include "core/derivation/small_motions.h"

static void add_remark(SheetWriter *writer, const char *words)
{
    text_add(&writer->line, words);
    sheet_end_line(writer, LINE_REMARK, NULL);
}

static void choose_momentum(SheetWriter *writer, const Derivation *derivation, size_t i,
                            int derivatives)
{
    sheet_choose_symbol(writer, "p_", "momentum_", derivation->model->coordinates.items[i].name,
                        derivatives);
}

static void spell_rates_as_momenta(SheetWriter *writer, const Derivation *derivation)
{
    EquationPrinter *printer = &writer->equation_printer;
    for (size_t i = 0; i < derivation->n && !printer->failed; i++) {
        choose_momentum(writer, derivation, i, 0);
        const char *name =
            arena_string(&printer->arena, text_string(&writer->symbol), writer->symbol.length);
        printer->printer.names[VARIABLE_RATE][i] = name;
        printer->failed |= !name;
        text_clear(&writer->symbol);
    }
}

static void add_hamiltonian(SheetWriter *writer, const Derivation *derivation)
{
    const Hamiltonian *hamiltonian = derivation->hamiltonian;
    const Model *model = derivation->model;
    Notation notation = writer->equation_printer.printer.notation;
    bool forced = false;
    for (size_t i = 0; i < derivation->n; i++)
        forced |= derivation->right[i]->count > 0;
    sheet_add_heading(writer, "Hamiltonian");
    sheet_choose_symbol(writer, "H", "Hamiltonian", "", 0);
    sheet_add_equation(writer, NULL, hamiltonian->energy, NULL);
    sheet_add_heading(writer, "Hamilton's equations");
    if (forced)
        add_remark(writer, "The rates of the momenta include the forces that H leaves out.");
    for (size_t i = 0; i < derivation->n; i++) {
        notation_name(notation, model->coordinates.items[i].name, 1, &writer->symbol);
        sheet_add_equation(writer, NULL, hamiltonian->rates[i], NULL);
    }
    for (size_t i = 0; i < derivation->n; i++) {
        choose_momentum(writer, derivation, i, 1);
        sheet_add_equation(writer, NULL, hamiltonian->forces[i], NULL);
    }
    for (size_t i = 0; i < model->vars.count; i++) {
        notation_name(notation, model->vars.items[i].name, 1, &writer->symbol);
        sheet_add_equation(writer, NULL, hamiltonian->var_rates[i], NULL);
    }
    if (derivation->m > 0)
        sheet_add_heading(writer, derivation->m == 1 ? "Constraint" : "Constraints");
    for (size_t k = 0; k < derivation->m; k++)
        sheet_add_equation(writer, hamiltonian->residuals[k], derivation->algebra.zero, NULL);
}

static void add_value(SheetWriter *writer, double value)
{
    char digits[32];
    snprintf(digits, sizeof digits, "%.7g", value == 0 ? 0 : value);
    const char *exponent = strchr(digits, 'e');
    if (exponent && writer->equation_printer.printer.notation == NOTATION_LATEX)
        text_printf(&writer->line, " = %.*s \\times 10^{%ld}", (int)(exponent - digits), digits,
                    strtol(exponent + 1, NULL, 10));
    else
        text_printf(&writer->line, " = %s", digits);
}

static void add_equilibrium(SheetWriter *writer, const Derivation *derivation)
{
    const SmallMotions *motions = derivation->small_motions;
    const Printer *printer = &writer->equation_printer.printer;
    size_t n = derivation->n;
    sheet_add_heading(writer, "Equilibrium");
    if (motions->secret)
        add_remark(writer, "Numbers that could give a hidden parameter away are left out.");
    for (size_t i = 0; i < n + derivation->m; i++) {
        double value = i < n ? motions->position[i] : motions->multipliers[i - n];
        if (motions->secret && value != 0)
            continue;
        text_add(&writer->line, i < n ? printer->names[VARIABLE_COORDINATE][i]
                                      : printer->names[VARIABLE_MULTIPLIER][i - n]);
        add_value(writer, value);
        sheet_end_line(writer, LINE_FORMULA, NULL);
    }
}

static void add_entry(SheetWriter *writer, const Derivation *derivation, const MatrixEntry *entry)
{
    char place[48];
    snprintf(place, sizeof place, derivation->n < 10 ? "%zu%zu" : "%zu_%zu", entry->row + 1,
             entry->column + 1);
    sheet_choose_symbol(writer, (char[]){entry->matrix, '\0'},
                        (char[]){entry->matrix, entry->matrix, '\0'}, place, 0);
    text_add(&writer->line, text_string(&writer->symbol));
    const Poly *formula = entry->formula;
    if (formula) {
        text_add(&writer->line, " = ");
        printer_sum(&writer->equation_printer.printer, formula, &writer->line);
    }
    bool is_number = formula && formula->count == 1 && formula->terms[0].monomial->count == 0;
    if (!is_number && !derivation->small_motions->secret)
        add_value(writer, entry->value);
    else if (!formula)
        text_add(&writer->line, " = ?");
    sheet_end_line(writer, LINE_FORMULA, NULL);
}

static void add_matrices(SheetWriter *writer, const Derivation *derivation)
{
    static const char *const matrices[] = {"Mass matrix M", "Damping and gyroscopic matrix C",
                                           "Stiffness matrix K", "Constraint matrix J"};
    const SmallMotions *motions = derivation->small_motions;
    sheet_add_heading(writer, "Small motions");
    add_remark(
        writer,
        derivation->m > 0
            ? "Displacements x obey M x'' + C x' + K x = the constraints' forces, with J x' = 0."
            : "Displacements x obey M x'' + C x' + K x = 0.");
    add_remark(writer, "Rows and columns go in the order above. Entries that are not shown are 0.");
    for (size_t k = 0; k < COUNT(matrices); k++) {
        char name = matrices[k][strlen(matrices[k]) - 1];
        bool headed = false;
        for (size_t i = 0; i < motions->count; i++) {
            if (motions->entries[i].matrix != name)
                continue;
            if (!headed)
                sheet_add_heading(writer, matrices[k]);
            headed = true;
            add_entry(writer, derivation, &motions->entries[i]);
        }
    }
}

void sheet_add_other_forms(SheetWriter *writer, const Derivation *derivation)
{
    EquationPrinter *printer = &writer->equation_printer;
    const Hamiltonian *hamiltonian = derivation->hamiltonian;
    const SmallMotions *motions = derivation->small_motions;
    if (hamiltonian) {
        spell_rates_as_momenta(writer, derivation);
        equation_printer_expect(printer, &hamiltonian->energy, 1);
        equation_printer_expect(printer, hamiltonian->rates, derivation->n);
        equation_printer_expect(printer, hamiltonian->forces, derivation->n);
        equation_printer_expect(printer, hamiltonian->var_rates, derivation->model->vars.count);
        equation_printer_expect(printer, hamiltonian->residuals, derivation->m);
    }
    for (size_t i = 0; motions && i < motions->count; i++)
        equation_printer_expect(printer, &motions->entries[i].formula,
                                motions->entries[i].formula != NULL);
    if (!equation_printer_name_parts(printer))
        return;
    sheet_add_parts(writer);
    if (hamiltonian)
        add_hamiltonian(writer, derivation);
    if (motions) {
        add_equilibrium(writer, derivation);
        add_matrices(writer, derivation);
    }
}
