#include "core/base/csv.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static void end_cell(Text *out, size_t column, size_t width)
{
    text_add_bytes(out, column + 1 < width ? "," : "\n", 1);
}

void csv_add_word(Text *out, const char *word, size_t column, size_t width)
{
    Text harmless = {0};
    text_add_harmless(&harmless, word);
    bool quoted = strpbrk(word, ",\"") != NULL;
    text_add(out, quoted ? "\"" : "");
    for (size_t i = 0; i < harmless.length; i++) {
        text_add_bytes(out, &harmless.bytes[i], 1);
        text_add(out, harmless.bytes[i] == '"' ? "\"" : "");
    }
    text_add(out, quoted ? "\"" : "");
    out->failed |= harmless.failed;
    text_destroy(&harmless);
    end_cell(out, column, width);
}

/* A spreadsheet may split at semicolons instead, so what follows one is guarded too. */
void csv_add_text(Text *out, const char *text, size_t column, size_t width)
{
    Text guarded = {0};
    char *end;
    (void)strtod(text, &end);
    bool number = end > text && !*end && text[strspn(text, "+-.0123456789eE")] == '\0';
    for (const char *at = text; *at; at++) {
        char first = at[strspn(at, " \t\"")];
        if (!number && (at == text || at[-1] == ';') && first && strchr("=+-@", first))
            text_add(&guarded, "'");
        text_add_bytes(&guarded, at, 1);
    }
    csv_add_word(out, text_string(&guarded), column, width);
    out->failed |= guarded.failed;
    text_destroy(&guarded);
}

void csv_add_number(Text *out, double number, size_t column, size_t width)
{
    if (isfinite(number))
        text_add_number(out, number);
    else if (width == 1) /* readers skip a blank line */
        text_add(out, "\"\"");
    end_cell(out, column, width);
}
