#include "core/algebra/textbook/fraction.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "core/algebra/textbook/poly.h"

enum { SMALL_DENOMINATOR = 16, LARGEST_DENOMINATOR = 360, LARGEST_NUMERATOR = 1000 };

static bool find_ratio(double number, int largest, Fraction *fraction)
{
    for (int denominator = 1; denominator <= largest; denominator++) {
        double numerator = round(number * denominator);
        if (numerator <= LARGEST_NUMERATOR && coefficients_match(number * denominator, numerator)) {
            fraction->numerator = numerator;
            fraction->denominator = denominator;
            return true;
        }
    }
    return false;
}

Fraction fraction_of(double number, Surd last)
{
    static const double surds[SURD_COUNT] = {1, M_PI, M_PI * M_PI, M_SQRT2, 1.7320508075688772};
    Fraction fraction = {0};
    /* 7/10 is a rolling ball's, while 0.1 and 9.8 were most likely typed as decimals. */
    if (find_ratio(number, SMALL_DENOMINATOR, &fraction) &&
        (fraction.denominator == 1 ||
         (fraction.numerator < 10 && !coefficients_match(number, 0.1))))
        return fraction;

    int exponent;
    if (frexp(number, &exponent) == 0.5 && number < 1 && number * LARGEST_DENOMINATOR > 1)
        return (Fraction){1, 1 / number, SURD_NONE}; /* 1/32, which halving has led to */

    char digits[32];
    snprintf(digits, sizeof digits, "%.11e", number);
    double decimal = strtod(digits, NULL);
    if (coefficients_match(number, decimal))
        return (Fraction){decimal, 1, SURD_NONE};
    for (fraction.surd = SURD_NONE; fraction.surd <= last; fraction.surd++)
        if (find_ratio(number / surds[fraction.surd], LARGEST_DENOMINATOR, &fraction))
            return fraction;
    return (Fraction){number, 1, SURD_NONE};
}
