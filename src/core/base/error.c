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

PRINTF_LIKE(2, 0) static void append(Error *error, const char *format, va_list arguments)
{
    char words[sizeof error->message];
    vsnprintf(words, sizeof words, format, arguments);
    append_harmless(error->message, sizeof error->message, words, words + strlen(words));
}

bool error_set(Error *error, const char *format, ...)
{
    Error fresh = {0}; /* the arguments may point into the old one */
    va_list arguments;
    va_start(arguments, format);
    append(&fresh, format, arguments);
    va_end(arguments);
    *error = fresh;
    return false;
}

bool error_at(Error *error, SourceSpan place, const char *format, ...)
{
    Error fresh = {0};
    va_list arguments;
    va_start(arguments, format);
    append(&fresh, format, arguments);
    va_end(arguments);
    error_locate(&fresh, place);
    *error = fresh;
    return false;
}

bool error_append(Error *error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    append(error, format, arguments);
    va_end(arguments);
    return false;
}

bool error_prepend(Error *error, const char *format, ...)
{
    char rest[sizeof error->message];
    memcpy(rest, error->message, sizeof rest);
    error->message[0] = '\0';
    va_list arguments;
    va_start(arguments, format);
    append(error, format, arguments);
    va_end(arguments);
    return error_append(error, "%s", rest);
}

bool error_at_time(Error *error, ErrorKind kind, double t)
{
    error->kind = kind;
    return error_prepend(error, "t = %.9g: ", t);
}

static const char *skip_characters(const char *from, const char *end, size_t count)
{
    for (; count > 0 && from < end; count--)
        utf8_next(&from);
    return from;
}

void error_locate(Error *error, SourceSpan place)
{
    if (!place.source)
        return;
    error->file[0] = error->excerpt[0] = '\0';
    if (place.file)
        append_harmless(error->file, sizeof error->file, place.file, strchr(place.file, '\0'));

    const char *at = place.source + place.offset;
    const char *line = place.source;
    error->line = 1;
    for (const char *c = place.source; c < at; c++)
        if (*c == '\n') {
            error->line++;
            line = c + 1;
        }
    size_t before = utf8_count(line, (size_t)(at - line));
    error->column = before + 1;

    const char *from =
        skip_characters(line, at, before > EXCERPT_BEFORE ? before - EXCERPT_BEFORE : 0);
    error->caret = utf8_columns(from, (size_t)(at - from));
    const char *to = skip_characters(from, at + strcspn(at, "\n"), EXCERPT_LENGTH);
    append_harmless(error->excerpt, sizeof error->excerpt, from, to);
    size_t shown = to > at ? (size_t)(to - at) : 0;
    error->width = utf8_columns(at, place.length < shown ? place.length : shown);
}

void error_describe(const Error *error, const char *program, const char *label, Text *out)
{
    if (error->file[0])
        text_printf(out, "%s:%zu:%zu: ", error->file, error->line, error->column);
    else
        text_printf(out, "%s: ", program);
    text_printf(out, "%s%s\n", label, error->message);
    if (!error->excerpt[0])
        return;
    text_printf(out, "    %s\n    %*s^", error->excerpt, (int)error->caret, "");
    for (size_t i = 1; i < error->width; i++)
        text_add(out, "~");
    text_add(out, "\n");
}
