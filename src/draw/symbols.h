/* Names, units and formulas as a textbook prints them. Whatever is spelt so can be typed back. */
#pragma once

#include "draw/cells.h"
#include "draw/number.h"

typedef struct {
    char text[256];
} Symbols;

/* "theta1_dot" as θ₁′, "m/s^2" as m/s², and "30 deg" as 30°. In ASCII only the prime changes. */
Symbols symbols_of(Look look, const char *text);

/* number_with_unit, so spelt. */
Symbols symbols_quantity(Look look, double value, Unit unit, int digits);
