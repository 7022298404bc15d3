#include "term/span.h"

#include <string.h>
#include <strings.h>

#include "core/base/utf8.h"

/* What a word processor's spaces, quotes and dashes stand for. */
static uint32_t plain(uint32_t character)
{
    if (character == '\t' || character == '\f' || character == 0xA0 || character == 0x202F ||
        character == 0x3000 || (character >= 0x2000 && character <= 0x200B))
        return ' ';
    if ((character >= 0x201C && character <= 0x201F) || character == 0xAB || character == 0xBB)
        return '"';
    if (character >= 0x2018 && character <= 0x201B)
        return '\'';
    return (character >= 0x2010 && character <= 0x2015) || character == 0x2212 ? '-' : character;
}

bool span_is_empty(Span span)
{
    return span.start >= span.end;
}

uint32_t span_take(Span *span)
{
    return span_is_empty(*span) ? 0 : plain(utf8_next(&span->start));
}

uint32_t span_peek(Span span)
{
    return span_take(&span);
}

bool span_skip(Span *span, uint32_t character)
{
    return span_peek(*span) == character && span_take(span);
}

void span_skip_spaces(Span *span)
{
    while (span_skip(span, ' '))
        continue;
}

Span span_trimmed(Span span)
{
    span_skip_spaces(&span);
    Span kept = {span.start, span.start};
    while (!span_is_empty(span))
        if (span_take(&span) != ' ')
            kept.end = span.start;
    return kept;
}

Span span_take_while(Span *span, bool (*belongs)(uint32_t))
{
    const char *start = span->start;
    while (!span_is_empty(*span) && belongs(span_peek(*span)))
        span_take(span);
    return (Span){start, span->start};
}

static bool is_solid(uint32_t character)
{
    return character != ' ';
}

Span span_take_word(Span *span)
{
    return span_take_while(span, is_solid);
}

bool span_is(Span span, const char *word)
{
    size_t length = strlen(word);
    return (size_t)(span.end - span.start) == length && strncasecmp(span.start, word, length) == 0;
}

bool span_is_finished(Span span)
{
    span_skip_spaces(&span);
    return span_is_empty(span) || span_peek(span) == '#';
}

Span span_before_comment(Span span)
{
    Span rest = span;
    while (!span_is_finished(rest)) {
        span_skip_spaces(&rest);
        span_take_word(&rest);
    }
    return (Span){span.start, rest.start};
}

bool span_unquote(Span *span)
{
    Span rest = *span;
    uint32_t quote = span_take(&rest);
    if (quote != '"' && quote != '\'')
        return false;
    for (Span inside = {rest.start, rest.start}; !span_is_empty(rest); inside.end = rest.start)
        if (span_take(&rest) == quote && span_is_finished(rest)) {
            *span = inside;
            return true;
        }
    return false;
}
