#include "draw/number.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LEAST_PLAIN_POWER = -4, GREATEST_PLAIN_POWER = 5 };

/* The power of ten of a value once it is rounded to `digits`. */
static int power_of(double value, int digits)
{
    char text[40];
    snprintf(text, sizeof text, "%.*e", digits - 1, value);
    return (int)strtol(strchr(text, 'e') + 1, NULL, 10);
}

/* The value over 10^power, with that power as its exponent. */
static Numeral spell(double value, int power, int decimals, bool trim)
{
    Numeral numeral;
    char *text = numeral.text;
    int half = power / 2; /* in two steps, as 10^power may be out of range */
    snprintf(text, 40, "%.*f", decimals > 0 ? decimals : 0,
             value / pow(10, half) / pow(10, power - half));
    bool zero = strtod(text, NULL) == 0;
    if (zero && text[0] == '-')
        memmove(text, text + 1, strlen(text));
    size_t length = strlen(text);
    while (trim && strchr(text, '.') && strchr("0.", text[length - 1]))
        text[--length] = '\0';
    if (power != 0 && !zero)
        snprintf(text + length, sizeof numeral.text - length, "e%d", power);
    return numeral;
}

static Numeral spell_on_scale(double value, double scale, int digits, bool trim)
{
    if (!isfinite(value) || !isfinite(scale))
        return (Numeral){"-"};
    int power = power_of(scale, digits);
    if (power < LEAST_PLAIN_POWER || (power > GREATEST_PLAIN_POWER && power >= digits))
        return spell(value, power, digits - 1, trim);
    return spell(value, 0, digits - 1 - power, trim);
}

Numeral number_brief(double value, int digits)
{
    return spell_on_scale(value, value, digits, true);
}

Numeral number_steady(double value, double scale, int digits)
{
    return spell_on_scale(value, fmax(fabs(scale), fabs(value)), digits, false);
}

Numeral number_with_unit(double value, Unit unit, int digits)
{
    Numeral numeral = number_brief(value / unit.factor, digits);
    size_t length = strlen(numeral.text);
    if (unit.name && unit.name[0] && isfinite(value))
        snprintf(numeral.text + length, sizeof numeral.text - length, " %s", unit.name);
    return numeral;
}

double number_round_up(double size)
{
    double power = pow(10, floor(log10(size))), leading = size / power * (1 - 1e-12);
    return power * (leading <= 1 ? 1 : leading <= 2 ? 2 : leading <= 5 ? 5 : 10);
}
