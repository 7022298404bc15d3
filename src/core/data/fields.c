#include "core/data/fields.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "core/base/memory.h"
#include "core/base/utf8.h"
#include "core/language/syntax/transliteration.h"

enum { LONGEST_NUMBER = 400 }; /* in bytes: any double, written out with no exponent */

static bool is_digit(uint32_t c)
{
    return c >= '0' && c <= '9';
}

/* The character at *at, which it passes, with a typeset minus or space in its ASCII form. */
static uint32_t next_plain(const char **at)
{
    return (unsigned char)**at < 0x80 ? (unsigned char)*(*at)++ : glyph_plain(utf8_next(at));
}

static const char *skip_padding(const char *at, char separator)
{
    for (const char *after = at; *at; at = after) {
        uint32_t c = next_plain(&after);
        if (c != ' ' && (c != '\t' || separator == '\t'))
            break;
    }
    return at;
}

static Field trimmed(const char *start, const char *end)
{
    const char *last = start = skip_padding(start, ' ');
    for (const char *at = start; at < end;) {
        uint32_t c = next_plain(&at);
        last = c == ' ' || c == '\t' ? last : at;
    }
    return (Field){start, (size_t)(last - start)};
}

static bool ends_record(char c)
{
    return c == '\n' || c == '\0';
}

/* The closing quote, or NULL if the quote at `open` does not enclose the whole field. */
static const char *closing_quote(const char *open, char separator)
{
    const char *close = strchr(open + 1, *open);
    while (close && close[1] == *open)
        close = strchr(close + 2, *open);
    if (!close)
        return NULL;
    const char *after = skip_padding(close + 1, separator);
    bool separated = separator == ' ' ? after > close + 1 : *after == separator;
    return separated || ends_record(*after) ? close : NULL;
}

/* Among spaces, "Time (s)" is one field. */
static const char *word_end(const char *start)
{
    const char *end = start + strcspn(start, " \t\n");
    const char *next = end + strspn(end, " ");
    if (*start == '(' || *start == '[' || (*next != '(' && *next != '['))
        return end;
    return next + strcspn(next, " \t\n");
}

/* Whether a remark follows a number, as in "1.5  # the ball slipped". */
static bool starts_remark(const char *start, const char *at)
{
    if (at == start || at[0] != '#' || at[1] != ' ' || at[-1] != ' ')
        return false;
    while (at > start && at[-1] == ' ')
        at--;
    return at > start && is_digit((unsigned char)at[-1]);
}

bool field_next(FieldCursor *cursor, Field *field)
{
    if (cursor->done)
        return false;
    char separator = cursor->separator;
    const char *start = skip_padding(cursor->at, separator);
    const char *end = *start == '"' ? closing_quote(start, separator) : NULL;
    if (end) {
        *field = trimmed(start + 1, end);
        end++;
    } else {
        end = separator == ' ' ? word_end(start) : start;
        while (separator != ' ' && *end != separator && !ends_record(*end) &&
               !starts_remark(start, end))
            end++;
        *field = trimmed(start, end);
    }
    end = skip_padding(end, separator);
    if (end[0] == '#' && end[1] == ' ')
        end += strcspn(end, "\n");
    cursor->done = ends_record(*end);
    cursor->at = cursor->done || separator == ' ' ? end : end + 1;
    return true;
}

static bool is_missing(Field field)
{
    static const char *const words[] = {"",    "nan",   "-nan",    "na",     "n/a",  "#n/a",
                                        "-",   "--",    "\u2013",  "\u2014", "null", "none",
                                        "#nv", "#num!", "#div/0!", "#value!"};
    for (size_t i = 0; i < COUNT(words); i++)
        if (strlen(words[i]) == field.length &&
            strncasecmp(words[i], field.start, field.length) == 0)
            return true;
    return false;
}

/* Copies it as ASCII, if it has only what a number may have. A mark that can only stand between
 * thousands becomes an apostrophe. A plain space is one only among semicolons: elsewhere it is
 * more likely to part two cells. */
static bool spell_plainly(Field field, char separator, char out[LONGEST_NUMBER + 1])
{
    if (field.length > LONGEST_NUMBER)
        return false;
    for (const char *at = field.start; at < field.start + field.length;) {
        bool is_plain_space = *at == ' ';
        uint32_t c = next_plain(&at);
        if (c == ' ' && (!is_plain_space || separator == ';'))
            c = '\'';
        if (!is_digit(c) && (c >= 0x80 || !strchr("+-.,'eE:", (int)c)))
            return false;
        *out++ = (char)c;
    }
    *out = '\0';
    return true;
}

static size_t count_digits(const char *at)
{
    size_t count = 0;
    while (is_digit((unsigned char)at[count]))
        count++;
    return count;
}

/* Passes the whole part of a number, with any marks between its thousands. */
static const char *skip_whole_part(const char *at, Spelling *spelling)
{
    size_t leading = count_digits(at);
    bool may_group = leading >= 1 && leading <= 3 && *at != '0';
    at += leading;
    char mark = *at;
    if (!may_group || (mark != '.' && mark != ',' && mark != '\''))
        return at;
    const char *end = at;
    while (*end == mark && count_digits(end + 1) == 3)
        end += 4;
    if (mark == '\'' || end == at)
        return end;
    if (end == at + 4 && *end != '.' && *end != ',') {
        spelling->doubtful = *end == '\0';
        return at;
    }
    spelling->thousands = mark;
    return end;
}

/* A stopwatch's H:MM:SS or M:SS.S. With neither hours nor a fraction, 1:30 has two readings. */
static bool read_clock(char *text, double *value)
{
    size_t parts = 1;
    double seconds = 0;
    char *at = text;
    for (size_t digits; (digits = count_digits(at)) > 0 && at[digits] == ':'; parts++) {
        seconds = 60 * (seconds + strtod(at, NULL));
        at += digits + 1;
        if (count_digits(at) != 2)
            return false;
    }
    bool has_fraction = parts > 1 && (at[2] == '.' || at[2] == ',');
    if (parts > 3 || (parts < 3 && !has_fraction) ||
        at[has_fraction ? 3 + count_digits(at + 3) : 2] != '\0')
        return false;
    if (has_fraction)
        at[2] = '.';
    *value = seconds + strtod(at, NULL);
    return true;
}

static bool read_number(char *text, Spelling *spelling, double *value)
{
    const char *first = text + (*text == '+' || *text == '-');
    const char *at = skip_whole_part(first, spelling);
    size_t digits = (size_t)(at - first);
    if ((*at == '.' || *at == ',') && *at != spelling->thousands) {
        spelling->decimal = *at++;
        size_t places = count_digits(at);
        if (places == 0 && spelling->decimal == ',')
            return false;
        digits += places;
        at += places;
    }
    if (*at == 'e' || *at == 'E') {
        const char *power = at + 1 + (at[1] == '+' || at[1] == '-');
        at = count_digits(power) ? power + count_digits(power) : at;
    }
    if (digits == 0 || *at)
        return false;
    if (!value)
        return true;
    char *out = text;
    for (at = text; *at; at++)
        if (*at != '\'' && *at != spelling->thousands)
            *out++ = (char)(*at == ',' ? '.' : *at);
    *out = '\0';
    *value = strtod(text, NULL);
    return true;
}

FieldKind field_read(Field field, char separator, Spelling *spelling, double *value)
{
    char text[LONGEST_NUMBER + 1] = "";
    Spelling found = {0};
    double seconds;
    bool is_number = spell_plainly(field, separator, text) &&
                     (strchr(text, ':') ? read_clock(text, value ? value : &seconds)
                                        : read_number(text, &found, value));
    found.is_clock = strchr(text, ':') != NULL;
    if (spelling)
        *spelling = is_number ? found : (Spelling){0};
    return is_number ? FIELD_NUMBER : is_missing(field) ? FIELD_BLANK : FIELD_TEXT;
}
