/* Messages on standard error. */
#include <stdarg.h>

#include "cli/command.h"

static void describe(const Error *error, const char *label)
{
    Text text = {0};
    error_describe(error, "pendula", label, &text);
    fputs(text.failed ? "pendula: out of memory\n" : text_string(&text), stderr);
    text_destroy(&text);
}

Status report(Status status, const Error *error)
{
    describe(error, "");
    return status;
}

Status report_text(Status status, const char *format, ...)
{
    Error error;
    char words[sizeof error.message];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(words, sizeof words, format, arguments);
    va_end(arguments);
    error_set(&error, "%s", words);
    return report(status, &error);
}

void report_note(const Error *note)
{
    describe(note, "note: ");
}

void report_warnings(const Warnings *warnings)
{
    for (size_t i = 0; i < warnings->count; i++)
        describe(&warnings->items[i], "warning: ");
}
