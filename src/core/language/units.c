#include "core/language/units.h"

#include <math.h>
#include <string.h>

#include "core/base/memory.h"

const Dimension dimension_none = {{0}, DIMENSION_KNOWN, false};
const Dimension dimension_length = {{0, 1}, DIMENSION_KNOWN, true};
const Dimension dimension_time = {{0, 0, 1}, DIMENSION_KNOWN, false};
const Dimension dimension_energy = {{1, 2, -2}, DIMENSION_KNOWN, true};

typedef struct {
    const char *name;
    double times, over;
    float powers[BASE_COUNT];
    bool prefixed, yields;
} NamedUnit;

static const NamedUnit units[] = {
    {"m", 1, 1, {0, 1}, true, false},
    {"g", 1, 1000, {1}, true, false},
    {"s", 1, 1, {0, 0, 1}, true, false},
    {"rad", 1, 1, {0}, true, false},
    {"N", 1, 1, {1, 1, -2}, true, false},
    {"J", 1, 1, {1, 2, -2}, true, false},
    {"W", 1, 1, {1, 2, -3}, true, false},
    {"Pa", 1, 1, {1, -1, -2}, true, false},
    {"Hz", 1, 1, {0, 0, -1}, true, false},
    {"C", 1, 1, {0, 0, 1, 1}, true, false},
    {"A", 1, 1, {0, 0, 0, 1}, true, false},
    {"V", 1, 1, {1, 2, -3, -1}, true, false},
    {"T", 1, 1, {1, 0, -2, -1}, true, false},
    {"deg", M_PI, 180, {0}, false, false},
    {"min", 60, 1, {0, 0, 1}, false, false},
    {"h", 3600, 1, {0, 0, 1}, false, false},
    {"rpm", M_PI, 30, {0, 0, -1}, false, false},
    {"day", 86400, 1, {0, 0, 1}, false, true},
    {"yr", 31557600, 1, {0, 0, 1}, false, true}, /* Julian */
    {"AU", 149597870700, 1, {0, 1}, false, true},
    {"eV", 1.602176634e-19, 1, {1, 2, -2}, true, true},
    {"ft", 3048, 1e4, {0, 1}, false, true},
    {"in", 254, 1e4, {0, 1}, false, true},
    {"mph", 44704, 1e5, {0, 1, -1}, false, true},
};

static Dimension dimension_of(const NamedUnit *unit)
{
    Dimension dimension = dimension_none;
    memcpy(dimension.powers, unit->powers, sizeof dimension.powers);
    dimension.given = !dimension_equal(dimension, dimension_none);
    return dimension;
}

bool unit_find(const char *name, Scale *scale)
{
    static const struct {
        const char *name;
        double times, over;
        bool yields;
    } prefixes[] = {{"", 1, 1, false},    {"G", 1e9, 1, false},  {"M", 1e6, 1, false},
                    {"k", 1e3, 1, false}, {"c", 1, 1e2, false},  {"m", 1, 1e3, false},
                    {"u", 1, 1e6, false}, {"mu", 1, 1e6, false}, {"n", 1, 1e9, true},
                    {"p", 1, 1e12, true}};
    for (size_t p = 0; p < COUNT(prefixes); p++)
        for (size_t u = 0; u < COUNT(units); u++) {
            size_t length = strlen(prefixes[p].name);
            if ((p > 0 && !units[u].prefixed) || strncmp(name, prefixes[p].name, length) != 0 ||
                strcmp(name + length, units[u].name) != 0)
                continue;
            *scale = (Scale){units[u].times * prefixes[p].times, units[u].over * prefixes[p].over,
                             dimension_of(&units[u]), false, units[u].yields || prefixes[p].yields};
            scale->angle = !scale->dimension.given;
            if (scale->times >= scale->over) {
                scale->times /= scale->over;
                scale->over = 1;
            }
            return true;
        }
    return false;
}

Dimension dimension_times(Dimension a, Dimension b, double power)
{
    for (size_t i = 0; i < BASE_COUNT; i++) {
        double sum = a.powers[i] + b.powers[i] * power;
        if (fabs(sum) < 1000)
            a.powers[i] = (float)sum;
        else
            a.certainty = DIMENSION_UNKNOWN;
    }
    if (b.certainty < a.certainty)
        a.certainty = b.certainty;
    a.given |= b.given;
    return a;
}

bool dimension_equal(Dimension a, Dimension b)
{
    for (size_t i = 0; i < BASE_COUNT; i++)
        if (fabsf(a.powers[i] - b.powers[i]) > 1e-3F)
            return false;
    return true;
}

bool dimension_clashes(Dimension a, Dimension b)
{
    return a.certainty == DIMENSION_KNOWN && b.certainty == DIMENSION_KNOWN &&
           (a.given || b.given) && !dimension_equal(a, b);
}

Dimension dimension_either(Dimension a, Dimension b)
{
    bool b_is_better = b.certainty > a.certainty || (b.certainty == a.certainty && !a.given);
    return b_is_better ? b : a;
}

/* Adds the base units whose powers have this sign. */
static void add_factors(Dimension dimension, float sign, Text *out)
{
    static const char *const names[BASE_COUNT] = {"kg", "m", "s", "A"};
    const char *gap = "";
    for (size_t i = 0; i < BASE_COUNT; i++) {
        float power = sign * dimension.powers[i];
        if (power < 1e-3F)
            continue;
        text_printf(out, "%s%s", gap, names[i]);
        if (fabsf(power - 1) > 1e-3F)
            text_printf(out, "^%.3g", power);
        gap = " ";
    }
}

static void add_base_units(Dimension dimension, Text *out)
{
    size_t above = 0;
    size_t below = 0;
    for (size_t i = 0; i < BASE_COUNT; i++) {
        above += dimension.powers[i] >= 1e-3F;
        below += dimension.powers[i] <= -1e-3F;
    }
    add_factors(dimension, 1, out);
    if (below == 0)
        return;
    text_printf(out, "%s/%s", above ? "" : "1", below > 1 ? "(" : "");
    add_factors(dimension, -1, out);
    text_add(out, below > 1 ? ")" : "");
}

/* A derived unit's name, where that is what people write. */
static const char *short_name(Dimension dimension)
{
    if (dimension_equal(dimension, (Dimension){.powers = {1, 0, -2}}))
        return "N/m";
    for (size_t u = 0; u < COUNT(units); u++) {
        const float *powers = units[u].powers;
        bool derived =
            powers[BASE_TIME] != 0 && (powers[BASE_MASS] != 0 || powers[BASE_CURRENT] != 0);
        if (derived && !units[u].yields && dimension_equal(dimension, dimension_of(&units[u])))
            return units[u].name;
    }
    return NULL;
}

void dimension_name(Dimension dimension, Text *out)
{
    if (short_name(dimension))
        text_add(out, short_name(dimension));
    else
        add_base_units(dimension, out);
}

void dimension_describe(Dimension dimension, Text *out)
{
    if (dimension_equal(dimension, dimension_none)) {
        text_add(out, "a pure number");
        return;
    }
    text_add(out, "in ");
    add_base_units(dimension, out);
    if (short_name(dimension))
        text_printf(out, " (%s)", short_name(dimension));
}
