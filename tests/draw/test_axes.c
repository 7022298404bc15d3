/* How plots are graduated, and how quantities are spelt. */
#include <string.h>

#include "core/language/inline_expression.h"
#include "draw/plot/graduation.h"
#include "draw/plot/plot.h"
#include "support/suite.h"

START_TEST(ticks_are_evenly_spaced_and_at_their_values)
{
    uint64_t seed = 7;
    int dots = _i % 2 ? DOTS_DOWN : DOTS_ACROSS;
    for (int trial = 0; trial < 2000; trial++) {
        double low = random_between(&seed, -50, 50);
        Axis axis = {.low = low, .high = low + exp(random_between(&seed, -4, 5)), .exact = _i > 1};
        int length = (int)random_between(&seed, 8, 90);
        Graduation scale = graduate(axis, length / (_i % 2 ? 3 : 8), length, dots);
        bool sound = scale.ticks.count >= 2 && scale.length <= length &&
                     scale.axis.low <= axis.low + 1e-9 && scale.axis.high >= axis.high - 1e-9;
        for (size_t i = 0; i < scale.ticks.count; i++) {
            double at = axis_share(&scale.axis, scale.ticks.values[i]) * (dots * scale.length - 1);
            sound &= scale.cells[i] == scale.cells[0] + (int)i * (scale.cells[1] - scale.cells[0]);
            sound &= axis.exact ? fabs((at + 0.5) / dots - scale.cells[i] - 0.5) < 1.5
                                : (int)((at + 0.5) / dots + 1e-6) == scale.cells[i];
        }
        if (!sound)
            ck_abort_msg("%.17g to %.17g in %d cells", axis.low, axis.high, length);
    }
}
END_TEST

static const char *const spellings[][3] = {
    {"theta1_dot", "θ₁′", "theta1'"}, {"kg m^2/s^3", "kg m²/s³", "kg m^2/s^3"},
    {"30 deg", "30°", "30 deg"},      {"deg/s", "°/s", "deg/s"},
    {"1e5 m^2.5", "1e5 m^2.5", NULL}, {"period^2", "period²", NULL},
    {"mu_dotted", "μ_dotted", NULL},  {"degree beta2x", "degree β₂x", NULL}};

START_TEST(a_quantity_has_one_spelling)
{
    const char *const *row = spellings[_i];
    ck_assert_str_eq(symbols_of((Look){.glyphs = GLYPHS_BRAILLE}, row[0]).text, row[1]);
    ck_assert_str_eq(symbols_of((Look){.glyphs = GLYPHS_ASCII}, row[0]).text,
                     row[2] ? row[2] : row[0]);
}
END_TEST

START_TEST(a_name_can_be_typed_back)
{
    Text name = {0};
    inline_plain_name(symbols_of((Look){.glyphs = GLYPHS_BRAILLE}, "Omega12_dot").text, &name);
    ck_assert_str_eq(text_string(&name), "Omega12_dot");
    text_destroy(&name);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, ticks_are_evenly_spaced_and_at_their_values, 0, 4);
    ADD_TABLE_TEST(tests, a_quantity_has_one_spelling, spellings);
    tcase_add_test(tests, a_name_can_be_typed_back);
}
