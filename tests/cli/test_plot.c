/* Axes and plots, and --plot. */
#include <float.h>
#include <stdlib.h>
#include <string.h>

#include "cli/program.h"
#include "draw/plot/plot.h"

static const struct {
    Axis axis;
    int intervals;
    const char *labels;
} tickings[] = {
    {{.low = 0, .high = 10}, 5, "0 2 4 6 8 10 "},
    {{.low = -0.31, .high = 0.29}, 4, "-0.2 0 0.2 "},
    {{.low = 1.06, .high = 1.087}, 3, "1.06 1.07 1.08 "},
    {{.low = 0, .high = 3e-10}, 3, "0 1e-10 2e-10 3e-10 "},
    {{.unit = {"deg", M_PI / 180}, .low = -M_PI, .high = M_PI}, 5, "-180 -90 0 90 180 "},
    {{.low = 1e-12, .high = 1, .log = true}, 3, "1e-10 1e-5 1 "},
    {{.low = 1, .high = 10, .log = true}, 6, "1 2 5 10 "},
    {{.low = 0.5, .high = 2.5, .whole = true}, 9, "1 2 "},
    {{.low = 5, .high = 5}, 2, "4.5 5.0 5.5 "},
    {{.low = INFINITY, .high = -INFINITY}, 2, "-1 0 1 "},
};

START_TEST(ticks_are_round_numbers)
{
    Axis axis = axis_proper(tickings[_i].axis);
    Ticks ticks = axis_ticks(&axis, tickings[_i].intervals);
    Text labels = {0};
    for (size_t i = 0; i < ticks.count; i++)
        text_printf(&labels, "%s ", ticks.labels[i].text);
    ck_assert_str_eq(text_string(&labels), tickings[_i].labels);
    text_destroy(&labels);
}
END_TEST

enum { COLUMNS = 48, ROWS = 16 };
static Cell cells[COLUMNS * ROWS];
static Screen screen = {COLUMNS, ROWS, cells};

static Canvas blank_canvas(Glyphs glyphs)
{
    Canvas canvas = canvas_on(&screen, (Look){glyphs, COLORS_256, BACKGROUND_DARK});
    canvas_clear(&canvas);
    return canvas;
}

START_TEST(any_numbers_at_any_size_stay_on_their_canvas)
{
    static const double odd[] = {0,      -0.0,  1,       1 + DBL_EPSILON, -3,       1e-320,
                                 1e-200, 1e200, DBL_MAX, -DBL_MAX,        INFINITY, NAN};
    uint64_t seed = (uint64_t)_i;
    for (int trial = 0; trial < 300; trial++) {
        double values[8];
        for (size_t i = 0; i < COUNT(values); i++)
            values[i] = odd[(size_t)random_between(&seed, 0, 1000) % COUNT(odd)];
        Rect area = {1, 1, (int)random_between(&seed, 0, COLUMNS - 1),
                     (int)random_between(&seed, 0, ROWS - 1)};
        Canvas whole = blank_canvas(_i % 2 ? GLYPHS_ASCII : GLYPHS_BRAILLE);
        Canvas canvas = canvas_part(&whole, area);
        Series series = {values, values + 4, 4, 1};
        Axis x = axis_named("θ", (Unit){"deg", M_PI / 180}), y = axis_named("y", (Unit){0});
        y.log = trial % 3 == 0;
        series_span(series, &x, &y);
        if (trial % 2)
            axis_round(&y);
        Plot plot = plot_map(&canvas, x, y, y, (Grid){values, 2, 4, false});
        plot_curve(&plot, series, INK_TEXT);
        plot_label(&plot, values[0], values[4], INK_TEXT, "peak");
        for (int i = 0; i < COLUMNS * ROWS; i++) {
            uint32_t character = cells[i].character;
            if (character != ' ' &&
                (!rect_holds(area, i % COLUMNS, i / COLUMNS) || (_i % 2 && character > '~')))
                ck_abort_msg("trial %d left U+%X in cell %d", trial, character, i);
        }
    }
}
END_TEST

START_TEST(a_curve_breaks_where_an_angle_wraps)
{
    Canvas canvas = blank_canvas(GLYPHS_BRAILLE);
    Plot plot = plot_begin(&canvas, (Axis){.low = 0, .high = 3, .exact = true},
                           (Axis){.low = -M_PI, .high = M_PI, .wraps = true, .exact = true});
    plot_curve(&plot, (Series){(double[]){0, 1, 2, 3}, (double[]){3, 3.1, 3.2, 3.3}, 4, 1},
               INK_TEXT);
    Rect area = plot.inside.area;
    ck_assert(!canvas_is_blank(&plot.inside, 0, 0));
    ck_assert(!canvas_is_blank(&plot.inside, area.width - 1, area.height - 1));
    for (int x = 0; x < area.width; x++)
        ck_assert(canvas_is_blank(&plot.inside, x, area.height / 2));
}
END_TEST

START_TEST(a_map_has_its_first_value_at_the_bottom_left)
{
    Canvas canvas = blank_canvas(GLYPHS_ASCII);
    Axis unit = {.low = 0, .high = 1};
    Plot plot =
        plot_map(&canvas, unit, unit, unit, (Grid){(double[]){1, NAN, 0, NAN}, 2, 2, false});
    Rect area = plot.inside.area;
    const Cell *bottom = &cells[(area.y + area.height - 1) * COLUMNS + area.x];
    ck_assert_int_eq(bottom[0].character, '@');
    ck_assert_int_eq(bottom[area.width - 1].character, '.');
    ck_assert(canvas_is_blank(&plot.inside, 0, 0));
}
END_TEST

static const char *const charts[][3] = {
    {"run double-pendulum", "theta2", "t (s)"},
    {"run elastic-pendulum", "r (m)", "theta (deg)"},
    {"run pendulum --x theta --y theta_dot", "theta (deg)", "theta' (deg/s)"},
    {"run pendulum l=1:2:2", "l = 1 m", "2 m"},
    {"run solid --time 0.2", "kinetic", "potential"},
    {"period pendulum theta=10deg:170deg:9", "period (s)", "theta (deg)"},
    {"period driven-oscillator w=3:7:3", "amplitude (m)", "w (rad/s)"},
    {"spectrum pendulum theta=0.01 g=4*pi^2", "frequency (Hz)", " 1 Hz"},
    {"modes chain n=3 g=1 theta=0", "shape", "0.6448 rad/s"},
    {"modes pendulum l=1:2:5", "omega (rad/s)", "l (m)"},
    {"section double-pendulum --at theta1=0 --time 20", "theta2 (deg)", "theta2' (deg/s)"},
    {"section driven-pendulum gamma=1:1.1:5 --strobe 1 --time 9", "phi (deg)", "gamma"},
    {"lyapunov pendulum b=0:1:3 --time 9", "lyapunov (1/s)", "b (kg/s)"},
    {"escape pendulum theta=1:2:9 l=1:2:9 --when 'theta < 0'", "t (s)", "l (m)"},
};

START_TEST(every_table_can_be_plotted_in_plain_ascii)
{
    Result result = pendula("%s --plot --ascii", charts[_i][0]);
    ck_assert_msg(result.status == 0, "%s", result.err);
    assert_contains(result.out, charts[_i][1]);
    assert_contains(result.out, charts[_i][2]);
    for (const char *c = result.out; *c; c++)
        if (*c != '\n' && (*c < ' ' || *c > '~'))
            ck_abort_msg("byte %d is not plain", *c);
}
END_TEST

START_TEST(a_plot_follows_the_size_the_locale_and_the_colour_asked_for)
{
    ck_assert_int_eq(strtol(shell("pendula run pendulum --plot --size 40x9 | wc -l").out, NULL, 10),
                     9);
    Result result = pendula("run pendulum --plot");
    assert_contains(result.out, "\xE2\xA0");
    ck_assert_ptr_null(strchr(result.out, '\033'));
    assert_contains(pendula("run pendulum --plot --color 256").out, "38;5;");
}
END_TEST

void add_tests(TCase *tests)
{
    ADD_TABLE_TEST(tests, ticks_are_round_numbers, tickings);
    tcase_add_loop_test(tests, any_numbers_at_any_size_stay_on_their_canvas, 0, 4);
    tcase_add_test(tests, a_curve_breaks_where_an_angle_wraps);
    tcase_add_test(tests, a_map_has_its_first_value_at_the_bottom_left);
    ADD_TABLE_TEST(tests, every_table_can_be_plotted_in_plain_ascii, charts);
    tcase_add_test(tests, a_plot_follows_the_size_the_locale_and_the_colour_asked_for);
}
