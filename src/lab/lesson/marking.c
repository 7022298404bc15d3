#include "lab/lesson/marking.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "draw/must.h"

/* So that an answer at the very edge of the tolerance is not lost to rounding. */
static const double edge_slack = 1e-9;

/* In "2 g" and "1/m" a parameter is meant, if there is one; but "2 m" is a length, and where a
 * mass is asked for, "2 g" is one. */
static bool names_a_setting(const char *rest, const Measurements *names, const char *asked)
{
    rest += strspn(rest, " ");
    if (strcmp(rest, asked) == 0 || (strcmp(rest, "g") == 0 && strcmp(asked, "kg") == 0))
        return false;
    bool operated = *rest == '/' || *rest == '*';
    rest += strspn(rest, " /*");
    return (operated || strcmp(rest, "m") != 0) && measurements_find(names, rest) != NOT_FOUND;
}

/* Cuts "3.7 m/s^2" or "2 pi/slope [s]" into its number and its unit, which may be empty. */
static void split_unit(const char *text, const Measurements *names, const char *asked, Text *number,
                       Text *unit)
{
    Span whole = span_trimmed(span_of(text));
    const char *bracket = strrchr(text, '[');
    char *after;
    Scale scale;
    if (bracket && whole.end[-1] == ']' && bracket == strchr(text, '[')) {
        text_add_bytes(unit, bracket + 1, (size_t)(whole.end - bracket) - 2);
        whole.end = bracket;
    } else {
        Span digits = whole;
        if (!span_skip(&digits, '-'))
            span_skip(&digits, '+');
        (void)strtod(digits.start, &after);
        if (span_starts_number(digits) && after < whole.end && unit_read(after, &scale) &&
            !names_a_setting(after, names, asked)) {
            text_add_bytes(unit, after, (size_t)(whole.end - after));
            whole.end = after;
        }
    }
    text_add_bytes(number, whole.start, (size_t)(whole.end - whole.start));
}

/* `*bare` tells whether it is a plain number, which then has the unit that was asked for. */
static bool evaluate(const char *text, const Measurements *names, const char *asked,
                     Measurement *result, bool *bare, Error *error)
{
    Text number = {0}, unit = {0};
    split_unit(text, names, asked, &number, &unit);
    Calculation calculation;
    Scale scale;
    bool read = calculation_compile(&calculation, names, text_string(&number), error);
    if (read) {
        *result = calculation_result(&calculation, names);
        *bare = !strpbrk(text_string(&number), "[") && unit.length == 0;
        for (size_t i = 0; i < names->count; i++)
            *bare &= !calculation_uses(&calculation, names, i);
        if (strchr(text_string(&number), '['))
            *result = measurement_of("", result->value, unit_none);
    }
    if (read && unit.length > 0) {
        Span name = span_trimmed(span_of(unit.bytes));
        unit.bytes[name.end - unit.bytes] = '\0';
        read = unit_read(name.start, &scale) || error_set(error, "'%s' is not a unit", name.start);
        if (read)
            *result =
                measurement_of("", result->value * scale.times, (Unit){name.start, scale.times});
    }
    calculation_destroy(&calculation);
    text_destroy(&number);
    text_destroy(&unit);
    return read && (isfinite(result->value) || error_set(error, "that has no finite value"));
}

/* As when a setting is typed, pi/4 and atan(1) are in radians whatever unit is shown. */
static double factor_of_bare(const char *text, const Measurement *asked)
{
    static const char *const marks[] = {"pi", "π", "asin", "acos", "atan"};
    for (size_t i = 0; i < COUNT(marks); i++)
        if (strncmp(asked->unit, "deg", 3) == 0 && strstr(text, marks[i]))
            return 1;
    return asked->factor;
}

static bool are_of_a_kind(const Measurement *a, const Measurement *b)
{
    Scale first, second;
    return !a->unit[0] || !b->unit[0] || !unit_read(a->unit, &first) ||
           !unit_read(b->unit, &second) || dimension_equal(first.dimension, second.dimension);
}

static bool find_key(const LessonPart *part, const Measurements *settings, AnswerKey *key,
                     Error *error)
{
    *key = (AnswerKey){measurement_of("", NAN, unit_none), 0};
    bool bare = false;
    if (part->expression && !evaluate(part->expression, settings, part->unit ? part->unit : "",
                                      &key->answer, &bare, error))
        return false;
    Scale scale;
    if (part->unit && !unit_read(part->unit, &scale))
        return error_set(error, "'%s' is not a unit", part->unit);
    if (part->unit) {
        Measurement asked = measurement_of("", key->answer.value, (Unit){part->unit, scale.times});
        /* A formula may lack the unit of a number in it, but a lone name cannot. */
        if (part->expression && measurements_find(settings, part->expression) != NOT_FOUND &&
            !are_of_a_kind(&asked, &key->answer))
            return error_set(error, "%s is in %s, and cannot be given in %s", part->expression,
                             key->answer.unit, part->unit);
        key->answer = asked;
        key->answer.value *= bare ? factor_of_bare(part->expression, &key->answer) : 1;
    }
    Measurement tolerance;
    if (!part->expression)
        return true;
    if (!evaluate(part->tolerance, settings, key->answer.unit, &tolerance, &bare, error))
        return false;
    if (!part->relative && !are_of_a_kind(&tolerance, &key->answer))
        return error_set(error, "the answer is in %s, but the tolerance in %s", key->answer.unit,
                         tolerance.unit);
    key->tolerance = tolerance.value * (part->relative ? fabs(key->answer.value) / 100
                                        : bare         ? key->answer.factor
                                                       : 1);
    return key->tolerance > 0 || (!part->relative && key->tolerance == 0) ||
           error_set(error,
                     "no answer could be that near; for an answer of 0, write 'within 0.01'");
}

bool answer_key_find(const LessonPart *part, const Measurements *settings, AnswerKey *key,
                     Error *error)
{
    if (find_key(part, settings, key, error))
        return true;
    error_locate(error, part->place);
    return false;
}

bool answer_read_number(const char *text, const Measurements *names, const AnswerKey *key,
                        double *value, Error *error)
{
    Measurement given;
    bool bare;
    if (!evaluate(text, names, key->answer.unit, &given, &bare, error))
        return false;
    /* A formula may lack the unit of a number in it, so only a unit that was typed is checked. */
    Text number = {0}, unit = {0};
    split_unit(text, names, key->answer.unit, &number, &unit);
    bool fits = unit.length == 0 || are_of_a_kind(&given, &key->answer);
    text_destroy(&number);
    text_destroy(&unit);
    *value = bare ? given.value * factor_of_bare(text, &key->answer) : given.value;
    return fits ||
           error_set(error, "that is in %s, but the answer is in %s", given.unit, key->answer.unit);
}

bool answer_is_near(const AnswerKey *key, double value)
{
    return fabs(value - key->answer.value) <= key->tolerance + edge_slack * fabs(key->answer.value);
}

bool answer_read_choice(const LessonPart *part, const char *text, size_t *choice, Error *error)
{
    enum { BY_LETTER, BY_WORDS, BY_NUMBER }; /* in this order, as the words may be a number */
    Span typed = span_trimmed(span_of(text));
    for (int way = BY_LETTER; way <= BY_NUMBER; way++) {
        for (*choice = 1; *choice <= part->option_count; ++*choice) {
            char letter[] = {(char)((way == BY_LETTER ? 'a' : '1') + (int)*choice - 1), '\0'};
            const char *words = part->options[*choice - 1];
            size_t length = (size_t)(typed.end - typed.start);
            if (way == BY_WORDS
                    ? strlen(words) == length && strncasecmp(words, typed.start, length) == 0
                    : span_is(typed, letter))
                return true;
        }
    }
    return error_set(error, "give a letter from a to %c", 'a' + (int)part->option_count - 1);
}

bool condition_holds(const char *text, const Measurements *names, bool *holds, Error *error)
{
    *holds = true;
    for (Span rest = span_of(text), last; !span_is_empty(rest);) {
        if (!span_split(rest, "and", &rest, &last)) {
            last = rest;
            rest.end = rest.start;
        }
        char *comparison = must(strndup(last.start, (size_t)(last.end - last.start)));
        Calculation calculation;
        bool compiled = calculation_compile_comparison(&calculation, names, comparison, error);
        double margin = compiled ? calculation_value(&calculation, names) : NAN;
        bool inclusive =
            strchr(comparison, '=') || strstr(comparison, "≥") || strstr(comparison, "≤");
        *holds &= margin > 0 || (margin == 0 && inclusive);
        calculation_destroy(&calculation);
        free(comparison);
        if (!compiled)
            return false;
    }
    return true;
}
