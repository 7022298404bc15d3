#include "core/derivation/sheet.h"

#include <stdlib.h>

#include "core/derivation/equation_printer.h"

typedef struct {
    Sheet *sheet;
    EquationPrinter equation_printer;
    const Readings *readings;
    Text line, symbol;
} Writer;

static void end_line(Writer *writer, LineKind kind, const double *value)
{
    Arena *arena = &writer->sheet->arena;
    Line line = {kind, arena_string(arena, text_string(&writer->line), writer->line.length),
                 arena_string(arena, text_string(&writer->symbol), writer->symbol.length), value};
    writer->equation_printer.failed |= writer->line.failed || writer->symbol.failed || !line.text ||
                                       !line.symbol || !LIST_ADD(writer->sheet->lines, line);
    text_clear(&writer->line);
    text_clear(&writer->symbol);
}

static void add_heading(Writer *writer, const char *heading)
{
    text_add(&writer->line, heading);
    end_line(writer, LINE_HEADING, NULL);
}

/* Sets the line's symbol: the usual letter, or a word if the model uses that for something else. */
static void choose_symbol(Writer *writer, const char *letter, const char *word, const char *of,
                          int derivatives)
{
    Text name = {0};
    text_printf(&name, "%s%s", letter, of);
    if (equation_printer_is_taken(&writer->equation_printer, text_string(&name))) {
        text_clear(&name);
        text_printf(&name, "%s%s", word, of);
    }
    notation_name(writer->equation_printer.printer.notation, text_string(&name), derivatives,
                  &writer->symbol);
    writer->equation_printer.failed |= name.failed;
    text_destroy(&name);
}

/* The left side is the line's symbol if it is NULL. */
static void add_equation(Writer *writer, const Poly *left, const Poly *right, const double *value)
{
    if (left)
        printer_sum(&writer->equation_printer.printer, left, &writer->line);
    else
        text_add(&writer->line, text_string(&writer->symbol));
    text_add(&writer->line, " = ");
    printer_sum(&writer->equation_printer.printer, right, &writer->line);
    end_line(writer, LINE_FORMULA, value);
}

static void add_parts(Writer *writer)
{
    const Printer *printer = &writer->equation_printer.printer;
    bool headed = false;
    for (size_t id = 0; id < printer->algebra->atoms.count; id++) {
        if (!printer->parts[id])
            continue;
        if (!headed)
            add_heading(writer, "Shared parts");
        headed = true;
        text_printf(&writer->line, "%s = ", printer->parts[id]);
        printer_part(printer, printer->algebra->atoms.items[id], &writer->line);
        end_line(writer, LINE_FORMULA, NULL);
    }
}

static void add_momenta(Writer *writer, const Derivation *derivation)
{
    const Readings *readings = writer->readings;
    add_heading(writer, "Lagrangian");
    choose_symbol(writer, "L", "Lagrangian", "", 0);
    add_equation(writer, NULL, derivation->lagrangian, readings ? readings->lagrangian : NULL);
    add_heading(writer, derivation->n == 1 ? "Momentum" : "Momenta");
    for (size_t i = 0; i < derivation->n; i++) {
        choose_symbol(writer, "p_", "momentum_", derivation->model->coordinates.items[i].name, 0);
        add_equation(writer, NULL, derivation->momentum[i],
                     readings ? &readings->momentum[i] : NULL);
    }
}

static void add_motion(Writer *writer, const Derivation *derivation)
{
    const char *const *accelerations =
        writer->equation_printer.printer.names[VARIABLE_ACCELERATION];
    const double *values = writer->readings ? writer->readings->acceleration : NULL;
    add_heading(writer, derivation->n == 1 ? "Equation of motion" : "Equations of motion");
    for (size_t i = 0; i < derivation->n; i++) {
        text_add(&writer->symbol, accelerations[i]);
        add_equation(writer, derivation->left[i], derivation->right[i],
                     values && !derivation->solved ? &values[i] : NULL);
    }
    if (derivation->solved)
        add_heading(writer, derivation->n == 1 ? "Acceleration" : "Accelerations");
    for (size_t i = 0; derivation->solved && i < derivation->n; i++) {
        text_add(&writer->symbol, accelerations[i]);
        add_equation(writer, NULL, derivation->solved[i], values ? &values[i] : NULL);
    }
    if (derivation->m)
        add_heading(writer, derivation->m == 1 ? "Constraint" : "Constraints");
    for (size_t k = 0; k < derivation->m; k++) {
        const Constraint *constraint = &derivation->model->constraints.items[k];
        text_printf(&writer->line, "%s, with the multiplier %s.",
                    constraint->rolling ? "On the rates" : "Holonomic", constraint->name);
        end_line(writer, LINE_REMARK, NULL);
        text_add(&writer->symbol, writer->equation_printer.printer.names[VARIABLE_MULTIPLIER][k]);
        add_equation(writer, derivation->residual[k], derivation->algebra.zero,
                     writer->readings ? &writer->readings->multiplier[k] : NULL);
    }
}

static void add_vars(Writer *writer, const Derivation *derivation)
{
    const Model *model = derivation->model;
    if (model->vars.count > 0)
        add_heading(writer, model->vars.count == 1 ? "Variable" : "Variables");
    for (size_t i = 0; i < model->vars.count; i++) {
        notation_name(writer->equation_printer.printer.notation, model->vars.items[i].name, 1,
                      &writer->symbol);
        add_equation(writer, NULL, derivation->var_rates[i],
                     writer->readings ? &writer->readings->var_rate[i] : NULL);
    }
}

static void choose_law_symbol(Writer *writer, const Law *law)
{
    if (law->symmetry == SYMMETRY_TIME) {
        choose_symbol(writer, "E", "energy", "", 0);
        return;
    }
    Text of = {0};
    text_add(&of, law->first == NOT_FOUND ? "total" : "");
    equation_printer_mover(&writer->equation_printer, law, law->first, &of);
    equation_printer_mover(&writer->equation_printer, law, law->second, &of);
    if (law->symmetry == SYMMETRY_ROTATION)
        choose_symbol(writer, "J_", "moment_", text_string(&of), 0);
    else
        choose_symbol(writer, law->families ? "P_" : "p_", "momentum_", text_string(&of), 0);
    text_destroy(&of);
}

static void add_laws(Writer *writer, const Derivation *derivation)
{
    add_heading(writer, "Conservation");
    for (size_t i = 0; i < derivation->laws.count; i++) {
        const Law *law = &derivation->laws.items[i];
        equation_printer_explain(&writer->equation_printer, law, &writer->line);
        end_line(writer, LINE_REMARK, NULL);
        choose_law_symbol(writer, law);
        add_equation(writer, NULL, law->quantity,
                     writer->readings ? &writer->readings->law[i] : NULL);
        if (!law->holds) {
            choose_symbol(writer, "E", "energy", "", 1);
            add_equation(writer, NULL, law->rate, NULL);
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
    equation_printer_expect(equation_printer, derivation->var_rates, derivation->model->vars.count);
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
    Writer writer = {sheet, .readings = readings};
    equation_printer_init(&writer.equation_printer, derivation, notation);
    if (name_parts(&writer.equation_printer, derivation)) {
        /* A text must define names before it uses them; a screen shows what matters most first. */
        if (!readings)
            add_parts(&writer);
        if (derivation->n > 0) {
            add_momenta(&writer, derivation);
            add_motion(&writer, derivation);
        }
        add_vars(&writer, derivation);
        if (derivation->n > 0)
            add_laws(&writer, derivation);
        if (readings)
            add_parts(&writer);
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
