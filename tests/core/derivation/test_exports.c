/* What `derive` writes for other programs, given to those programs. */
#include <stdlib.h>

#include "cli/program.h"
#include "core/base/utf8.h"
#include "term/expect.h"

static const char *const titles[][2] = {
    {"T ≈ 2π √(ℓ/g), θ₁⁴", "{T $\\approx$ 2$\\pi$ $\\surd$($\\ell$/g), $\\theta$$_1$$^4$}"},
    {"Маятник Жуковского", "{Mayatnik Zhukovskogo}"},
    {"He\u0301non, Hénon, Wałęsa", "{H\\'{e}non, Hénon, Wałesa}"},
    {"振り子", "% 振り子\n"}};

START_TEST(latex_spells_what_its_fonts_lack)
{
    Text model = {0};
    text_printf(&model, "use pendulum\ntitle %s\n", titles[_i][0]);
    assert_contains(pendula_on(model.bytes, "derive model.mech --format latex").out, titles[_i][1]);
    text_destroy(&model);
}
END_TEST

START_TEST(latex_compiles_whatever_the_title)
{
    static const uint32_t ranges[][2] = {{0x20, 0x600},    {0x900, 0x97F},   {0x1E00, 0x23FF},
                                         {0x3041, 0x3050}, {0xFB00, 0xFB06}, {0x1FA90, 0x1FA95}};
    if (!has_program("pdflatex"))
        return;
    Text model = {0};
    text_add(&model, "use pendulum\ntitle ");
    for (size_t i = 0; i < COUNT(ranges); i++)
        for (uint32_t character = ranges[i][0]; character <= ranges[i][1]; character++) {
            text_add(&model, "e");
            text_add_character(&model, utf8_harmless(character));
            text_add(&model, " ");
        }
    Result result = pendula_on(model.bytes, "derive model.mech --format latex -o a.tex");
    ck_assert_msg(result.status == 0, "%s", result.err);
    result =
        shell("TEXMFVAR=. pdflatex -draftmode -halt-on-error a.tex >log; s=$?; tail log; exit $s");
    ck_assert_msg(result.status == 0, "%s", result.out);
    text_destroy(&model);
}
END_TEST

#define FALL "coord y = 5\nL = y'^2/2 - 10 y\n"

/* The time at which it ends, and then its first coordinate. */
static const struct {
    const char *model;
    double time, position;
} stops[] = {{FALL "stop when y < 0", 1, 0},
             {FALL "stop when y < 0\nstop when y' < -4\nstop when t > 3", 0.4, 4.2},
             {FALL "stop when y > 1", 0, 5},
             {"coord y = 5, x = 0\nL = (x'^2 + y'^2)/2 - 10 y\nstop when x < 0\nparam stop_when = "
              "1, events = 2",
              10, -495},
             /* A bead leaves a circle at two thirds of the height that it would have at rest. */
             {"coord y = 1, x = 0, x' = 1\nL = (x'^2 + y'^2)/2 - 10 y\n"
              "constraint N: sqrt(x^2 + y^2) = 1\nstop when N < 0",
              NAN, 0.7}};

START_TEST(python_stops_where_the_model_stops)
{
    const char *python = python_with("scipy");
    if (!can_test(python, "python3 with SciPy"))
        return;
    Result result = pendula_on(stops[_i].model, "derive model.mech --format python -o a.py");
    ck_assert_msg(result.status == 0, "%s", result.err);
    result = shell("%s -I a.py", python);
    ck_assert_msg(result.status == 0, "%s", result.err);
    char *rest;
    double time = strtod(result.out, &rest);
    if (!isnan(stops[_i].time))
        assert_near(time, stops[_i].time, 1e-9);
    assert_near(strtod(rest, NULL), stops[_i].position, 1e-8);
}
END_TEST

void add_tests(TCase *tests)
{
    use_scratch_folder(tests);
    ADD_TABLE_TEST(tests, latex_spells_what_its_fonts_lack, titles);
    tcase_add_test(tests, latex_compiles_whatever_the_title);
    ADD_TABLE_TEST(tests, python_stops_where_the_model_stops, stops);
}
