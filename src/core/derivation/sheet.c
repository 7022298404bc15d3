#include "core/derivation/sheet.h"

#include <stdlib.h>

#include "core/derivation/reactions.h"

static void add_momenta(SheetWriter *writer, const Derivation *derivation)
{
    const Readings *readings = writer->readings;
    sheet_add_heading(writer, "Lagrangian");
    sheet_choose_symbol(writer, "L", "Lagrangian", "", 0);
    sheet_add_equation(writer, NULL, derivation->lagrangian,
                       readings ? readings->lagrangian : NULL);
    sheet_add_heading(writer, derivation->n == 1 ? "Momentum" : "Momenta");
    for (size_t i = 0; i < derivation->n; i++) {
        sheet_choose_symbol(writer, "p_", "momentum_", derivation->model->coordinates.items[i].name,
                            0);
        sheet_add_equation(writer, NULL, derivation->momentum[i],
                           readings ? &readings->momentum[i] : NULL);
    }
}

static void add_motion(SheetWriter *writer, const Derivation *derivation)
{
    const char *const *accelerations =
        writer->equation_printer.printer.names[VARIABLE_ACCELERATION];
    const double *values = writer->readings ? writer->readings->acceleration : NULL;
    sheet_add_heading(writer, derivation->n == 1 ? "Equation of motion" : "Equations of motion");
    for (size_t i = 0; i < derivation->n; i++) {
        text_add(&writer->symbol, accelerations[i]);
        sheet_add_equation(writer, derivation->left[i], derivation->right[i],
                           values && !derivation->solved ? &values[i] : NULL);
    }
    if (derivation->solved)
        sheet_add_heading(writer, derivation->n == 1 ? "Acceleration" : "Accelerations");
    for (size_t i = 0; derivation->solved && i < derivation->n; i++) {
        text_add(&writer->symbol, accelerations[i]);
        sheet_add_equation(writer, NULL, derivation->solved[i], values ? &values[i] : NULL);
    }
    if (derivation->solved_multipliers)
        sheet_add_heading(writer, derivation->m == 1 ? "Multiplier" : "Multipliers");
    for (size_t k = 0; derivation->solved_multipliers && k < derivation->m; k++) {
        text_add(&writer->symbol, writer->equation_printer.printer.names[VARIABLE_MULTIPLIER][k]);
        sheet_add_equation(writer, NULL, derivation->solved_multipliers[k],
                           writer->readings ? &writer->readings->multiplier[k] : NULL);
    }
    if (derivation->m)
        sheet_add_heading(writer, derivation->m == 1 ? "Constraint" : "Constraints");
    for (size_t k = 0; k < derivation->m; k++) {
        const Constraint *constraint = &derivation->model->constraints.items[k];
        text_printf(&writer->line, "%s, with the multiplier %s.",
                    constraint->rolling ? "On the rates" : "Holonomic", constraint->name);
        sheet_end_line(writer, LINE_REMARK, NULL);
        text_add(&writer->symbol, writer->equation_printer.printer.names[VARIABLE_MULTIPLIER][k]);
        sheet_add_equation(writer, derivation->residual[k], derivation->algebra.zero,
                           writer->readings && !derivation->solved_multipliers
                               ? &writer->readings->multiplier[k]
                               : NULL);
    }
}

static void add_vars(SheetWriter *writer, const Derivation *derivation)
{
    const Model *model = derivation->model;
    if (model->vars.count > 0)
        sheet_add_heading(writer, model->vars.count == 1 ? "Variable" : "Variables");
    for (size_t i = 0; i < model->vars.count; i++) {
        notation_name(writer->equation_printer.printer.notation, model->vars.items[i].name, 1,
                      &writer->symbol);
        sheet_add_equation(writer, NULL, derivation->var_rates[i],
                           writer->readings ? &writer->readings->var_rate[i] : NULL);
    }
}

static void choose_law_symbol(SheetWriter *writer, const Law *law)
{
    if (law->symmetry == SYMMETRY_TIME) {
        sheet_choose_symbol(writer, "E", "energy", "", 0);
        return;
    }
    Text of = {0};
    text_add(&of, law->first == NOT_FOUND ? "total" : "");
    equation_printer_mover(&writer->equation_printer, law, law->first, &of);
    equation_printer_mover(&writer->equation_printer, law, law->second, &of);
    if (law->symmetry == SYMMETRY_ROTATION)
        sheet_choose_symbol(writer, "J_", "moment_", text_string(&of), 0);
    else
        sheet_choose_symbol(writer, law->families ? "P_" : "p_", "momentum_", text_string(&of), 0);
    text_destroy(&of);
}

static void add_laws(SheetWriter *writer, const Derivation *derivation)
{
    sheet_add_heading(writer, "Conservation");
    for (size_t i = 0; i < derivation->laws.count; i++) {
        const Law *law = &derivation->laws.items[i];
        equation_printer_explain(&writer->equation_printer, law, &writer->line);
        sheet_end_line(writer, LINE_REMARK, NULL);
        choose_law_symbol(writer, law);
        sheet_add_equation(writer, NULL, law->quantity,
                           writer->readings ? &writer->readings->law[i] : NULL);
        if (!law->holds) {
            sheet_choose_symbol(writer, "E", "energy", "", 1);
            sheet_add_equation(writer, NULL, law->rate, NULL);
        }
    }
}

static bool name_parts(EquationPrinter *equation_printer, const Derivation *derivation)
{
    equation_printer_expect(equation_printer, &derivation->lagrangian, 1);
    equation_printer_expect(equation_printer, derivation->momentum, derivation->n);
    equation_printer_expect(equation_printer, derivation->left, derivation->n);
    equation_printer_expect(equation_printer, derivation->right, derivation->n);
    equation_printer_expect(equation_printer, derivation->solved, derivation->n);
    equation_printer_expect(equation_printer, derivation->solved_multipliers, derivation->m);
    equation_printer_expect(equation_printer, derivation->var_rates, derivation->model->vars.count);
    equation_printer_expect(equation_printer, derivation->reactions, derivation->reaction_count);
    equation_printer_expect(equation_printer, derivation->residual, derivation->m);
    for (size_t i = 0; i < derivation->laws.count; i++) {
        const Law *law = &derivation->laws.items[i];
        equation_printer_expect(equation_printer, &law->quantity, 1);
        equation_printer_expect(equation_printer, &law->rate, !law->holds);
    }
    return equation_printer_name_parts(equation_printer);
}

bool sheet_init(Sheet *sheet, const Derivation *derivation, Notation notation,
                const Readings *readings)
{
    *sheet = (Sheet){0};
    SheetWriter writer = {sheet, .readings = readings};
    equation_printer_init(&writer.equation_printer, derivation, notation);
    if (derivation->hamiltonian || derivation->small_motions) {
        sheet_add_other_forms(&writer, derivation);
    } else if (name_parts(&writer.equation_printer, derivation)) {
        /* A text must define names before it uses them; a screen shows what matters most first. */
        if (!readings)
            sheet_add_parts(&writer);
        if (derivation->n > 0) {
            add_momenta(&writer, derivation);
            add_motion(&writer, derivation);
        }
        add_vars(&writer, derivation);
        sheet_add_reactions(&writer, derivation);
        if (derivation->n > 0)
            add_laws(&writer, derivation);
        if (readings)
            sheet_add_parts(&writer);
    }
    bool sound = !writer.equation_printer.failed;
    equation_printer_destroy(&writer.equation_printer);
    text_destroy(&writer.line);
    text_destroy(&writer.symbol);
    return sound;
}

void sheet_destroy(Sheet *sheet)
{
    arena_destroy(&sheet->arena);
    free(sheet->lines.items);
    *sheet = (Sheet){0};
}
