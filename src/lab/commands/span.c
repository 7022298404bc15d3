#include "lab/commands/span.h"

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

static Span span_take_while(Span *span, bool (*belongs)(uint32_t))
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

Span span_of(const char *string)
{
    return (Span){string, string + strlen(string)};
}

bool is_digit_character(uint32_t character)
{
    return character >= '0' && character <= '9';
}

static bool is_letter_character(uint32_t character)
{
    return (character | 0x20) >= 'a' && (character | 0x20) <= 'z';
}

Span span_take_line(Span *span)
{
    const char *newline = memchr(span->start, '\n', (size_t)(span->end - span->start));
    Span line = {span->start, newline ? newline : span->end};
    span->start = line.end + (newline != NULL);
    return line;
}

Span span_take_keyword(Span *span)
{
    Span word = span_take_while(span, is_letter_character);
    for (Span rest = *span; span_skip(&rest, '-') && is_letter_character(span_peek(rest));) {
        word.end = span_take_while(&rest, is_letter_character).end;
        *span = rest;
    }
    span_skip(span, ':');
    return is_digit_character(span_peek(*span)) ? (Span){word.start, word.start} : word;
}

Span span_take_item(Span *list)
{
    Span item = {list->start, list->start};
    for (int depth = 0; !span_is_empty(*list); item.end = list->start) {
        uint32_t character = span_take(list);
        depth += (character == '(') - (character == ')');
        if (character == ',' && depth <= 0)
            break;
    }
    return span_trimmed(item);
}

double span_take_number(Span *span)
{
    static const double finest_fraction = 1e9; /* more digits could overflow, and mean nothing */
    double digits = 0, scale = 1;
    while (is_digit_character(span_peek(*span)))
        digits = 10 * digits + (span_take(span) - '0');
    if (span_skip(span, '.'))
        while (is_digit_character(span_peek(*span))) {
            uint32_t digit = span_take(span) - '0';
            if (scale < finest_fraction) {
                digits = 10 * digits + digit;
                scale *= 10;
            }
        }
    return digits / scale;
}

bool span_starts_number(Span span)
{
    span_skip(&span, '.');
    return is_digit_character(span_peek(span));
}

bool span_skip_word(Span *span, const char *word)
{
    Span rest = *span;
    span_skip_spaces(&rest);
    if (!span_is(span_take_while(&rest, is_letter_character), word))
        return false;
    *span = rest;
    return true;
}

bool span_skip_seconds(Span *span)
{
    return span_skip_word(span, "s") || span_skip_word(span, "sec") ||
           span_skip_word(span, "seconds");
}

bool span_read_seconds(Span span, double *seconds)
{
    span_skip_spaces(&span);
    bool starts = span_starts_number(span);
    *seconds = span_take_number(&span);
    span_skip_seconds(&span);
    return starts && span_is_finished(span);
}

bool span_split(Span span, const char *word, Span *before, Span *after)
{
    bool found = false;
    for (Span rest = span_trimmed(span); !span_is_empty(rest); span_skip_spaces(&rest)) {
        Span candidate = span_take_word(&rest);
        if (span_is(candidate, word)) {
            *before = span_trimmed((Span){span.start, candidate.start});
            *after = span_trimmed(rest);
            found = true;
        }
    }
    return found;
}

bool span_take_quoted(Span *span, Span *quoted)
{
    Span rest = span_trimmed(*span);
    if (span_take(&rest) != '"')
        return false;
    for (*quoted = (Span){rest.start, rest.start}; !span_is_empty(rest); quoted->end = rest.start) {
        if (span_take(&rest) == '"') {
            *span = span_trimmed(rest);
            return true;
        }
    }
    return false;
}
