/* Tables as CSV. A word is quoted if it holds a comma or a quotation mark. */
#pragma once

#include "core/base/text.h"

/* Each adds the cell in `column` of a row of `width`, and the comma or the newline after it. */
void csv_add_word(Text *out, const char *word, size_t column, size_t width);
void csv_add_number(Text *out, double number, size_t column,
                    size_t width); /* empty unless finite */

/* For what anyone may have typed: a spreadsheet will not take it for a formula. */
void csv_add_text(Text *out, const char *text, size_t column, size_t width);
