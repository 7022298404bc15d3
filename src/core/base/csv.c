#include "core/base/csv.h"

#include <math.h>

static void end_cell(Text *out, size_t column, size_t width)
{
    text_add_bytes(out, column + 1 < width ? "," : "\n", 1);
}

void csv_add_word(Text *out, const char *word, size_t column, size_t width)
{
    text_add_harmless(out, word);
    end_cell(out, column, width);
}

void csv_add_number(Text *out, double number, size_t column, size_t width)
{
    if (isfinite(number))
        text_add_number(out, number);
    else if (width == 1) /* readers skip a blank line */
        text_add(out, "\"\"");
    end_cell(out, column, width);
}
