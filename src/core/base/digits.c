/* text_add_number, for tables in which printf and strtod would take longer than the physics.
 *
 * A double is m 2^e. Times 10^k it is m 5^k 2^(e + k), and for k up to 27 that product is exact in
 * 128 bits. So rounding to 15, 16 or 17 digits, and checking that they lie within half a unit of m,
 * need only whole numbers. Whatever is out of that range, or a tie, takes the slow way. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/base/text.h"

enum { FEWEST_DIGITS = 15, MOST_DIGITS = 17, MANTISSA_BITS = 53, LEAST_PLAIN_POWER = -4 };

static void add_by_trial(Text *text, double number)
{
    char digits[32];
    for (int precision = FEWEST_DIGITS; precision <= MOST_DIGITS; precision++) {
        /* Adding 0 turns -0 into 0. */
        snprintf(digits, sizeof digits, "%.*g", precision, number + 0.0);
        if (precision == MOST_DIGITS || strtod(digits, NULL) == number)
            break;
    }
    text_add(text, digits);
}

#ifdef __SIZEOF_INT128__

__extension__ typedef unsigned __int128 Wide;

/* The number is digits / 10^(count - 1) * 10^power. */
typedef struct {
    uint64_t digits;
    int count, power;
} Decimal;

static uint64_t power_of(uint64_t base, int exponent)
{
    uint64_t result = 1;
    for (; exponent > 0; exponent /= 2, base *= base)
        result *= exponent % 2 ? base : 1;
    return result;
}

static bool find_decimal(double size, Decimal *decimal)
{
    if (!(size > 1e-10 && size < 1e14))
        return false;
    int exponent;
    uint64_t mantissa = (uint64_t)(frexp(size, &exponent) * 0x1p53);
    int power = (int)floor(log10(size));
    for (int count = FEWEST_DIGITS; count <= MOST_DIGITS; count++) {
        int places = count - 1 - power;
        int shift = MANTISSA_BITS - exponent - places;
        uint64_t unit = power_of(5, places);
        Wide exact = (Wide)mantissa * unit;
        Wide one = (Wide)1 << shift;
        Wide below = exact & (one - 1);
        bool rounds_up = 2 * below > one;
        uint64_t whole = (uint64_t)(exact >> shift);
        uint64_t least = power_of(10, count - 1);
        if (2 * below == one || whole < least || whole + rounds_up >= 10 * least)
            return false;
        /* Under a power of two the doubles are twice as close. */
        bool is_closer = !rounds_up && mantissa == (uint64_t)1 << (MANTISSA_BITS - 1);
        Wide miss = (rounds_up ? one - below : below) * (is_closer ? 4 : 2);
        *decimal = (Decimal){whole + rounds_up, count, power};
        if (miss < unit)
            break;
    }
    return true;
}

/* As printf's %g does. Returns the end. */
static char *spell(Decimal decimal, char *out)
{
    char figures[MOST_DIGITS] = "";
    for (int i = decimal.count; i-- > 0; decimal.digits /= 10)
        figures[i] = (char)('0' + decimal.digits % 10);
    bool is_plain = decimal.power >= LEAST_PLAIN_POWER;
    int point = is_plain ? decimal.power + 1 : 1;
    while (decimal.count > point && figures[decimal.count - 1] == '0')
        decimal.count--;
    for (int i = point > 0 ? 0 : point - 1; i < decimal.count; i++) {
        if (i == point)
            *out++ = '.';
        *out++ = (char)(i < 0 ? '0' : figures[i]);
    }
    if (is_plain)
        return out;
    char suffix[] = {'e', '-', (char)('0' - decimal.power / 10), (char)('0' - decimal.power % 10)};
    memcpy(out, suffix, sizeof suffix);
    return out + sizeof suffix;
}

void text_add_number(Text *text, double number)
{
    Decimal decimal;
    char bytes[32] = "-";
    if (number == 0)
        text_add(text, "0");
    else if (find_decimal(fabs(number), &decimal))
        text_add_bytes(text, bytes, (size_t)(spell(decimal, bytes + (number < 0)) - bytes));
    else
        add_by_trial(text, number);
}

#else

void text_add_number(Text *text, double number)
{
    add_by_trial(text, number);
}

#endif
