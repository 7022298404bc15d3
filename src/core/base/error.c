#include "core/base/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "core/base/utf8.h"

enum { EXCERPT_BEFORE = 60, EXCERPT_LENGTH = 96 };

/* Appends whole, harmless characters of from..to while they fit. */
static void append_harmless(char *out, size_t size, const char *from, const char *to)
{
    size_t length = strlen(out);
    while (from < to && length + UTF8_LONGEST < size)
        length += utf8_encode(utf8_harmless(utf8_next(&from)), out + length);
    out[length] = '\0';
}

PRINTF_LIKE(2, 0) static void append(Problem *problem, const char *format, va_list arguments)
{
    char words[sizeof problem->message];
    vsnprintf(words, sizeof words, format, arguments);
    append_harmless(problem->message, sizeof problem->message, words, words + strlen(words));
}

bool problem_set(Problem *problem, const char *format, ...)
{
    Problem fresh = {0}; /* the arguments may point into the old one */
    va_list arguments;
    va_start(arguments, format);
    append(&fresh, format, arguments);
    va_end(arguments);
    *problem = fresh;
    return false;
}

bool problem_at(Problem *problem, Place place, const char *format, ...)
{
    Problem fresh = {0};
    va_list arguments;
    va_start(arguments, format);
    append(&fresh, format, arguments);
    va_end(arguments);
    problem_locate(&fresh, place);
    *problem = fresh;
    return false;
}

bool problem_append(Problem *problem, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    append(problem, format, arguments);
    va_end(arguments);
    return false;
}

bool problem_prepend(Problem *problem, const char *format, ...)
{
    char rest[sizeof problem->message];
    memcpy(rest, problem->message, sizeof rest);
    problem->message[0] = '\0';
    va_list arguments;
    va_start(arguments, format);
    append(problem, format, arguments);
    va_end(arguments);
    return problem_append(problem, "%s", rest);
}

static const char *skip_characters(const char *from, const char *end, size_t count)
{
    for (; count > 0 && from < end; count--)
        utf8_next(&from);
    return from;
}

void problem_locate(Problem *problem, Place place)
{
    if (!place.source)
        return;
    problem->file[0] = problem->excerpt[0] = '\0';
    if (place.file)
        append_harmless(problem->file, sizeof problem->file, place.file, strchr(place.file, '\0'));

    const char *at = place.source + place.offset;
    const char *line = place.source;
    problem->line = 1;
    for (const char *c = place.source; c < at; c++)
        if (*c == '\n') {
            problem->line++;
            line = c + 1;
        }
    size_t before = utf8_count(line, (size_t)(at - line));
    problem->column = before + 1;
    problem->caret = before < EXCERPT_BEFORE ? before : EXCERPT_BEFORE;

    const char *from = skip_characters(line, at, before - problem->caret);
    const char *to = skip_characters(from, at + strcspn(at, "\n"), EXCERPT_LENGTH);
    append_harmless(problem->excerpt, sizeof problem->excerpt, from, to);
    size_t shown = to > at ? (size_t)(to - at) : 0;
    problem->width = utf8_count(at, place.length < shown ? place.length : shown);
}

void problem_describe(const Problem *problem, const char *program, const char *label, Text *out)
{
    if (problem->file[0])
        text_printf(out, "%s:%zu:%zu: ", problem->file, problem->line, problem->column);
    else
        text_printf(out, "%s: ", program);
    text_printf(out, "%s%s\n", label, problem->message);
    if (!problem->excerpt[0])
        return;
    text_printf(out, "    %s\n    %*s^", problem->excerpt, (int)problem->caret, "");
    for (size_t i = 1; i < problem->width; i++)
        text_add(out, "~");
    text_add(out, "\n");
}
