/* Recognises 2/5, pi/6 or sqrt(3)/2 in a coefficient. */
#pragma once

typedef enum { SURD_NONE, SURD_PI, SURD_PI_SQUARED, SURD_ROOT_2, SURD_ROOT_3, SURD_COUNT } Surd;

/* numerator surd / denominator. The numerator is whole unless the rest is 1. */
typedef struct {
    double numerator, denominator;
    Surd surd;
} Fraction;

/* The plainest reading of a positive number that is true to within rounding. Surds are tried up
 * to `last`. */
Fraction fraction_of(double number, Surd last);
