#include "core/data/column_labels.h"

#include <math.h>
#include <string.h>
#include <strings.h>

#include "core/base/utf8.h"
#include "core/language/inline_expression.h"
#include "core/language/units.h"

enum { LONGEST_UNIT = 40 };

static bool is_letter(char c)
{
    return (c | 0x20) >= 'a' && (c | 0x20) <= 'z';
}

static bool is_among(const char *word, size_t length, const char *words)
{
    for (const char *at = words; *at; at += strspn(at, " ")) {
        size_t own = strcspn(at, " ");
        if (own == length && strncasecmp(at, word, length) == 0)
            return true;
        at += own;
    }
    return false;
}

bool label_is_time(const char *name, size_t length)
{
    return is_among(name, length, "t time");
}

/* Adds a word of a unit as the model language has it, and gives any factor that is left over. These
 * count in any case: a heading in capitals has MS for ms, and no lab measures in megaseconds. */
static double respell_word(const char *word, size_t length, Text *out)
{
    static const struct {
        const char *words, *unit;
        double factor;
    } others[] = {
        {"s sec secs second seconds", "s", 1},
        {"ms msec millis milliseconds", "ms", 1},
        {"us \u00B5s \u03BCs microseconds micros", "us", 1},
        {"ns", "s", 1e-9},
        {"min minutes", "min", 1},
        {"m meter meters metre metres", "m", 1},
        {"cm centimeters centimetres", "cm", 1},
        {"mm millimeters millimetres", "mm", 1},
        {"in inch inches", "m", 0.0254},
        {"ft feet", "m", 0.3048},
        {"deg degree degrees", "deg", 1},
        {"rad radian radians", "rad", 1},
        {"rev", "rad", 2 * M_PI},
        {"grad", "rad", NAN}, /* a degree in German, and a gon elsewhere, but no gigaradian */
    };
    for (size_t i = 0; i < COUNT(others); i++)
        if (is_among(word, length, others[i].words)) {
            text_add(out, others[i].unit);
            return others[i].factor;
        }
    text_add_bytes(out, word, length);
    return 1;
}

/* Sets the factor and the dimension by the unit. Lab software also writes m.s-1 and m/s2. */
static void read_scale(DataColumn *column)
{
    const char *unit = column->unit;
    column->factor = NAN;
    /* Above a column, g is gravity more often than grams. */
    if (strlen(unit) > LONGEST_UNIT || strcmp(unit, "g") == 0 || strpbrk(unit, "[]#"))
        return;
    Text spelled = {0};
    double factor = 1;
    for (const char *at = unit; *at;) {
        size_t length = 0;
        while (is_letter(at[length]))
            length++;
        if (length == 0) {
            text_add_bytes(&spelled, at++, 1);
            continue;
        }
        double own = respell_word(at, length, &spelled);
        /* A factor is right only for a first word that has no power. */
        bool stands_alone = at == unit && (at[length] == '\0' || at[length] == '/');
        factor *= own == 1 || stands_alone ? own : NAN;
        at += length;
        if (*at == '-' || (*at >= '0' && *at <= '9'))
            text_add(&spelled, "^");
    }
    Scale scale = inline_unit(text_string(&spelled));
    text_destroy(&spelled);
    column->factor = scale.times / scale.over * factor;
    column->dimension = scale.dimension;
}

static char closing_bracket(char c)
{
    return (char)(c == '(' ? ')' : c == '[' ? ']' : '\0');
}

static bool is_bracketed(Field field)
{
    return field.length >= 2 && field.start[field.length - 1] == closing_bracket(*field.start);
}

/* With single spaces between its words, and a doubled quote as one. */
static const char *keep_words(Arena *arena, Field first, Field second)
{
    char *words = arena_alloc(arena, first.length + second.length + 2);
    size_t length = 0;
    const Field parts[] = {first, second};
    for (size_t p = 0; words && p < COUNT(parts); p++) {
        bool gap = true;
        for (const char *c = parts[p].start; c < parts[p].start + parts[p].length; c++) {
            bool is_space = *c == ' ' || *c == '\t' || *c == '\n';
            if (!is_space && gap && length > 0)
                words[length++] = ' ';
            if (!is_space)
                words[length++] = *c;
            c += c[0] == '"' && c[1] == '"';
            gap = is_space;
        }
    }
    return words;
}

static const Field NOTHING = {"", 0};

bool label_read_unit(Field unit, Arena *arena, DataColumn *column)
{
    if (is_bracketed(unit))
        unit = (Field){unit.start + 1, unit.length - 2};
    const char *name = keep_words(arena, unit, NOTHING);
    /* x(t) has no unit, and nor has "-". */
    if (name && *name && strcmp(name, "t") != 0 && strcmp(name, "-") != 0) {
        column->unit = name;
        read_scale(column);
    }
    return name != NULL;
}

bool label_is_unit_of_time(const char *unit)
{
    Text word = {0};
    Scale scale;
    respell_word(unit, strlen(unit), &word);
    bool is_time =
        unit_find(text_string(&word), &scale) && dimension_equal(scale.dimension, dimension_time);
    text_destroy(&word);
    return is_time;
}

bool label_is_plain_unit(Field field)
{
    return is_among(field.start, field.length,
                    "s ms us ns sec seconds m cm mm km rad deg degrees \u00B0 m/s cm/s mm/s km/h "
                    "rad/s deg/s \u00B0/s");
}

bool label_is_surely_unit(Field field)
{
    return is_bracketed(field) ||
           is_among(field.start, field.length, "s ms us \u00B5s sec seconds min");
}

/* The last pair of outermost brackets, with them; or nothing, at the end. */
static Field find_brackets(const char *label)
{
    Field found = {strchr(label, '\0'), 0};
    const char *open = NULL;
    size_t depth = 0;
    for (const char *c = label; *c; c++) {
        if (closing_bracket(*c) && depth++ == 0)
            open = c;
        else if ((*c == ')' || *c == ']') && depth > 0 && --depth == 0)
            found = (Field){open, (size_t)(c + 1 - open)};
    }
    return found;
}

/* A unit with no brackets, as in t/ms, x_cm and "x in cm". Only the plainest count, since v_min is
 * not in minutes and a/g not in grams. Gives where the name ends, or NULL. */
static const char *find_suffix(const char *label, Field *unit)
{
    static const char *const joints[] = {" in ", " en ", ",", "/", "_", " "};
    for (const char *at = label + (*label != '\0'); *at; at++)
        for (size_t j = 0; j < COUNT(joints); j++) {
            if (strncmp(at, joints[j], strlen(joints[j])) != 0)
                continue;
            const char *rest = at + strlen(joints[j]);
            rest += *rest == ' ';
            *unit = (Field){rest, strnlen(rest, LONGEST_UNIT)};
            if (label_is_plain_unit(*unit))
                return at;
        }
    return NULL;
}

/* Leaves out an uncertainty, as in "x / cm +/- 0.1" or "x (+/- 0.1 cm)", and makes brackets plain.
 */
static const char *without_uncertainty(Arena *arena, const char *label)
{
    Text out = {0};
    Field unit;
    for (const char *at = label; *at;) {
        size_t sign = strncmp(at, "+/-", 3) == 0 ? 3 : strncmp(at, "\u00B1", 2) == 0 ? 2 : 0;
        if (sign == 0) {
            uint32_t c = utf8_next(&at);
            text_add_character(&out, c == U'\uFF08' ? '(' : c == U'\uFF09' ? ')' : c);
            continue;
        }
        size_t kept = out.length;
        while (kept > 0 && strchr(" ([", out.bytes[kept - 1]))
            kept--;
        const char *before = arena_string(arena, text_string(&out), kept);
        if (before && (find_brackets(before).length > 0 || find_suffix(before, &unit))) {
            text_destroy(&out);
            return before;
        }
        at += sign + strspn(at + sign, " 0123456789.,");
    }
    const char *plain = keep_words(arena, (Field){text_string(&out), out.length}, NOTHING);
    text_destroy(&out);
    return plain;
}

bool label_read(Field heading, Arena *arena, DataColumn *column)
{
    column->label = keep_words(arena, heading, NOTHING);
    const char *label = column->label ? without_uncertainty(arena, column->label) : NULL;
    if (!label)
        return false;
    Field unit = find_brackets(label);
    Field before = {label, (size_t)(unit.start - label)};
    Field after = {unit.start + unit.length, strlen(unit.start + unit.length)};
    Field suffix;
    const char *name_end = unit.length ? NULL : find_suffix(label, &suffix);
    if (name_end) {
        unit = suffix;
        before.length = (size_t)(name_end - label);
    }
    while (before.length > 0 && strchr(" /,", before.start[before.length - 1]))
        before.length--;
    /* As in "Data Set 1:Time". */
    size_t prefix = before.length;
    while (prefix > 0 && label[prefix - 1] != ':')
        prefix--;
    column->name = keep_words(arena, before, after);
    column->quantity = keep_words(arena, (Field){label + prefix, before.length - prefix}, NOTHING);
    return column->name && column->quantity && label_read_unit(unit, arena, column);
}
