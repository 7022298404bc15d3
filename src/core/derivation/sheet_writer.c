#include "core/derivation/sheet_writer.h"

void sheet_end_line(SheetWriter *writer, LineKind kind, const double *value)
{
    Arena *arena = &writer->sheet->arena;
    Line line = {kind, arena_string(arena, text_string(&writer->line), writer->line.length),
                 arena_string(arena, text_string(&writer->symbol), writer->symbol.length), value};
    writer->equation_printer.failed |= writer->line.failed || writer->symbol.failed || !line.text ||
                                       !line.symbol || !LIST_ADD(writer->sheet->lines, line);
    text_clear(&writer->line);
    text_clear(&writer->symbol);
}

void sheet_add_heading(SheetWriter *writer, const char *heading)
{
    text_add(&writer->line, heading);
    sheet_end_line(writer, LINE_HEADING, NULL);
}

void sheet_choose_symbol(SheetWriter *writer, const char *letter, const char *word, const char *of,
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

void sheet_add_equation(SheetWriter *writer, const Poly *left, const Poly *right,
                        const double *value)
{
    if (left)
        printer_sum(&writer->equation_printer.printer, left, &writer->line);
    else
        text_add(&writer->line, text_string(&writer->symbol));
    text_add(&writer->line, " = ");
    printer_sum(&writer->equation_printer.printer, right, &writer->line);
    sheet_end_line(writer, LINE_FORMULA, value);
}

void sheet_add_parts(SheetWriter *writer)
{
    const Printer *printer = &writer->equation_printer.printer;
    bool headed = false;
    for (size_t id = 0; id < printer->algebra->atoms.count; id++) {
        if (!printer->parts[id])
            continue;
        if (!headed)
            sheet_add_heading(writer, "Shared parts");
        headed = true;
        text_printf(&writer->line, "%s = ", printer->parts[id]);
        printer_part(printer, printer->algebra->atoms.items[id], &writer->line);
        sheet_end_line(writer, LINE_FORMULA, NULL);
    }
}
