/* The formats that are made from a sheet: text and LaTeX. */
#include <string.h>

#include "core/derivation/formats.h"
#include "core/derivation/sheet.h"

/* A line of LaTeX takes about three times the characters that it shows. */
enum { TEXT_WIDTH = 76, LATEX_WIDTH = 190 };

/* A long one gives its reason on a second line. */
static void add_comment(const char *words, Text *out)
{
    const char *reason = strlen(words) > TEXT_WIDTH ? strstr(words, ": ") : NULL;
    if (reason)
        text_printf(out, "# %.*s:\n", (int)(reason - words), words);
    text_printf(out, "# %s", reason ? reason + 2 : words);
}

void derivation_as_text(const Derivation *derivation, const char *title, Text *out)
{
    Sheet sheet;
    out->failed |= !sheet_init(&sheet, derivation, NOTATION_TEXT, NULL);
    text_add(out, "# ");
    notation_words(NOTATION_TEXT, title, out);
    text_add(out, "\n");
    for (size_t i = 0; i < sheet.lines.count; i++) {
        const Line *line = &sheet.lines.items[i];
        if (line->kind == LINE_FORMULA) {
            notation_wrap(NOTATION_TEXT, line->text, TEXT_WIDTH, "\n    ", out);
        } else {
            text_add(out, line->kind == LINE_HEADING ? "\n" : "");
            add_comment(line->text, out);
        }
        text_add(out, "\n");
    }
    sheet_destroy(&sheet);
}

void derivation_as_latex(const Derivation *derivation, const char *title, Text *out)
{
    Sheet sheet;
    out->failed |= !sheet_init(&sheet, derivation, NOTATION_LATEX, NULL);
    text_add(out, "\\documentclass[fleqn]{article}\n\\usepackage{amsmath}\n\\allowdisplaybreaks\n"
                  "\\begin{document}\n% ");
    notation_words(NOTATION_TEXT, title, out); /* as written, for the fonts may lack its script */
    text_add(out, "\n\\section*{");
    notation_words(NOTATION_LATEX, title, out);
    text_add(out, "}\n");
    for (size_t i = 0; i < sheet.lines.count; i++) {
        const Line *line = &sheet.lines.items[i];
        if (line->kind == LINE_FORMULA) {
            bool first = line[-1].kind != LINE_FORMULA;
            bool last = i + 1 == sheet.lines.count || line[1].kind != LINE_FORMULA;
            text_add(out, first ? "\\begin{align*}\n& " : "& ");
            notation_wrap(NOTATION_LATEX, line->text, LATEX_WIDTH, " \\\\\n& \\qquad ", out);
            text_add(out, last ? "\n\\end{align*}\n" : " \\\\[1ex]\n");
        } else {
            text_add(out, line->kind == LINE_HEADING ? "\n\\subsection*{" : "");
            notation_words(NOTATION_LATEX, line->text, out);
            text_add(out, line->kind == LINE_HEADING ? "}\n" : "\n");
        }
    }
    text_add(out, "\\end{document}\n");
    sheet_destroy(&sheet);
}
