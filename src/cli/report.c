/* Messages on standard error. */
#include <stdarg.h>

#include "cli/command.h"

static void describe(const Problem *problem, const char *label)
{
    Text text = {0};
    problem_describe(problem, "pendula", label, &text);
    fputs(text.failed ? "pendula: out of memory\n" : text_string(&text), stderr);
    text_destroy(&text);
}

Status report(Status status, const Problem *problem)
{
    describe(problem, "");
    return status;
}

Status report_text(Status status, const char *format, ...)
{
    Problem problem;
    char words[sizeof problem.message];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(words, sizeof words, format, arguments);
    va_end(arguments);
    problem_set(&problem, "%s", words);
    return report(status, &problem);
}

void report_note(const Problem *note)
{
    describe(note, "note: ");
}

void report_warnings(const Warnings *warnings)
{
    for (size_t i = 0; i < warnings->count; i++)
        describe(&warnings->items[i], "warning: ");
}
