/* Numbers for people to read. They come by value, so number_brief(x, 4).text can be passed on
 * within one statement. What is not finite comes as "-". */
#pragma once

#include "core/language/model.h"

typedef struct {
    char text[64];
} Numeral;

/* At most `digits` significant digits, with no trailing zeros: 2.5, 12000, 0.003, 1.2e-7. */
Numeral number_brief(double value, int digits);

/* For a readout that must not flicker: as many decimals as give `digits` digits to `scale`, the
 * largest size that it takes. So 0.03 on a scale of 20 with 4 digits is 0.03, and 20 is 20.00. */
Numeral number_steady(double value, double scale, int digits);

/* number_brief of an SI value in its unit, followed by the unit's name: "30 deg". */
Numeral number_with_unit(double value, Unit unit, int digits);

/* The least of 1, 2 or 5 times a power of ten that is at least `size`, which must be positive. */
double number_round_up(double size);
