#include <string.h>

#include "draw/camera.h"
#include "draw/hull.h"
#include "draw/number.h"
#include "draw/print.h"
#include "lab/driver.h"

static Cell cells[40 * 20];
static Screen screen;

static Canvas blank_canvas(int columns, int rows, Glyphs glyphs)
{
    screen = (Screen){columns, rows, cells};
    Canvas canvas = canvas_on(&screen, (Look){glyphs, COLORS_256, BACKGROUND_DARK});
    canvas_clear(&canvas);
    return canvas;
}

static const char *drawn(void)
{
    static Text text;
    screen_as_text(&screen, &text);
    return text_string(&text);
}

static bool has_dot(int i, int j)
{
    /* Unicode numbers the dots 1 2 3 7 down the left and 4 5 6 8 down the right. */
    static const int numbers[2][4] = {{1, 2, 3, 7}, {4, 5, 6, 8}};
    uint32_t character = cells[j / 4 * screen.columns + i / 2].character;
    return character > 0x2800 && (character >> (numbers[i % 2][j % 4] - 1) & 1);
}

START_TEST(dots_make_braille_and_an_empty_cell_is_a_space)
{
    Canvas canvas = blank_canvas(2, 1, GLYPHS_BRAILLE);
    canvas_dot(&canvas, (Spot){0.5, 0.5}, INK_TEXT);
    canvas_dot(&canvas, (Spot){1.5, 3.5}, INK_TEXT);
    ck_assert_str_eq(drawn(), "⢁ \n");
}
END_TEST

START_TEST(a_circle_is_round_and_unbroken)
{
    Canvas canvas = blank_canvas(40, 20, GLYPHS_BRAILLE);
    for (int i = 0; i < 64; i++) {
        double from = i * M_PI / 32, to = (i + 1) * M_PI / 32;
        canvas_line(&canvas, (Spot){40 + 30 * cos(from), 40 + 30 * sin(from)},
                    (Spot){40 + 30 * cos(to), 40 + 30 * sin(to)}, INK_TEXT);
    }
    for (int j = 1; j < 79; j++) {
        for (int i = 1; i < 79; i++) {
            int around = 0;
            for (int k = 0; k < 9; k++)
                around += k != 4 && has_dot(i + k % 3 - 1, j + k / 3 - 1);
            if (has_dot(i, j)) {
                assert_near(hypot(i + 0.5 - 40, j + 0.5 - 40), 30, 0.75);
                ck_assert_int_ge(around, 2);
            }
        }
    }
    ck_assert(has_dot(69, 40) || has_dot(70, 40));
}
END_TEST

static const struct {
    Spot from, to;
    const char *picture;
} slopes[] = {
    {{0, 6}, {6, 6}, "   \n---\n   \n"},
    {{3, 0}, {3, 12}, " | \n | \n | \n"},
    {{0, 0}, {6, 12}, "\\  \n \\ \n  \\\n"},
    {{0, 12}, {6, 0}, "  /\n / \n/  \n"},
};

START_TEST(ascii_follows_the_slope)
{
    Canvas canvas = blank_canvas(3, 3, GLYPHS_ASCII);
    canvas_line(&canvas, slopes[_i].from, slopes[_i].to, INK_TEXT);
    ck_assert_str_eq(drawn(), slopes[_i].picture);
}
END_TEST

START_TEST(nothing_is_drawn_outside_a_canvas)
{
    static const double wild[] = {NAN,  INFINITY, -INFINITY, 1e308, -1e308, 1e18,
                                  -1e9, -3,       0,         7,     500};
    Canvas whole = blank_canvas(12, 6, (Glyphs)_i), part = canvas_part(&whole, (Rect){3, 2, 5, 2});
    uint64_t seed = 1;
    for (int i = 0; i < 3000; i++) {
        double v[4];
        for (int k = 0; k < 4; k++)
            v[k] = wild[(size_t)random_between(&seed, 0, 11)];
        canvas_line(&part, (Spot){v[0], v[1]}, (Spot){v[2], v[3]}, INK_TEXT);
        print(&part, i % 9 - 3, i % 4 - 1, INK_TEXT, "wide 振り子");
    }
    for (int i = 0; i < 12 * 6; i++)
        ck_assert(rect_holds(part.area, i % 12, i / 12) || cells[i].character == ' ');
}
END_TEST

START_TEST(text_is_harmless_and_spelt_out_in_ascii)
{
    Canvas canvas = blank_canvas(24, 1, GLYPHS_ASCII);
    print(&canvas, 0, 0, INK_TEXT, "θ₁² Hénon\x1b[2J\xff Ω");
    ck_assert_str_eq(drawn(), "theta1^2 Henon?[2J? Omeg\n");
}
END_TEST

START_TEST(no_half_of_a_wide_character_is_left)
{
    Canvas canvas = blank_canvas(7, 1, GLYPHS_BRAILLE);
    print(&canvas, 0, 0, INK_TEXT, "振り子振");
    ck_assert_str_eq(drawn(), "振り子 \n");
    print(&canvas, 1, 0, INK_TEXT, "ab");
    ck_assert_str_eq(drawn(), " ab 子 \n");
}
END_TEST

START_TEST(text_wraps_and_is_cut_short)
{
    Canvas canvas = blank_canvas(7, 5, GLYPHS_BRAILLE);
    ck_assert_int_eq(print_wrapped(&canvas, 0, INK_TEXT, "one two three\npendulums"), 4);
    print_within(&canvas, 0, 4, 5, INK_TEXT, "pendulum");
    ck_assert_str_eq(drawn(), "one two\nthree  \npendulu\nms     \npend…  \n");
}
END_TEST

static const struct {
    double value;
    int digits;
    const char *text;
} numbers[] = {{2.5, 4, "2.5"},         {12000, 4, "12000"},   {100, 4, "100"},
               {0.003, 4, "0.003"},     {-0.0, 4, "0"},        {1.2e-7, 4, "1.2e-7"},
               {9.9996, 4, "10"},       {9.6e-13, 1, "1e-12"}, {5.972e24, 4, "5.972e24"},
               {1.7e308, 2, "1.7e308"}, {3e-320, 1, "3e-320"}, {NAN, 4, "-"},
               {INFINITY, 4, "-"}};

START_TEST(numbers_are_brief)
{
    Numeral numeral = number_brief(numbers[_i].value, numbers[_i].digits);
    ck_assert_str_eq(numeral.text, numbers[_i].text);
}
END_TEST

START_TEST(readouts_keep_their_decimals)
{
    Numeral small = number_steady(0.031, 20, 4), zero = number_steady(-1e-9, 20, 4);
    Numeral tiny = number_steady(2e-20, 3e-19, 3);
    ck_assert_str_eq(small.text, "0.03");
    ck_assert_str_eq(zero.text, "0.00");
    ck_assert_str_eq(tiny.text, "0.20e-19");
}
END_TEST

START_TEST(inks_keep_to_what_the_terminal_has)
{
    for (Ink ink = 0; ink < INK_COUNT; ink++) {
        ck_assert_int_eq(ink_cell((Look){.colors = COLORS_NONE}, ink, 'x').color, COLOR_DEFAULT);
        Color basic = ink_cell((Look){.colors = COLORS_8}, ink, 'x').color;
        ck_assert_msg(basic < 7 && basic != 0, "black or white may be the background");
    }
}
END_TEST

START_TEST(a_window_holds_a_sphere_from_every_side)
{
    Scene scene = {.three_dimensional = true};
    uint64_t seed = 2;
    for (int i = 0; i < 1500; i++) {
        double y = random_between(&seed, -1, 1), angle = random_between(&seed, 0, 2 * M_PI);
        scene_add_point(&scene,
                        (Point){5 + sqrt(1 - y * y) * cos(angle), y, sqrt(1 - y * y) * sin(angle)});
    }
    Hull hull = hull_of(&scene);
    Camera camera;
    camera_turn(&camera, 0.4 * _i, 0.15 * _i);
    Window window = hull_window(&hull, camera);
    /* From a distance d, a unit sphere's outline has the radius d / sqrt(d^2 - 1). */
    double outline = window.distance / sqrt(window.distance * window.distance - 1);
    assert_near(window.half_width, outline, 0.12);
    assert_near(window.half_height, outline, 0.12);
    assert_near(window.target.x, 5, 0.01);
    scene_destroy(&scene);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, dots_make_braille_and_an_empty_cell_is_a_space);
    tcase_add_test(tests, a_circle_is_round_and_unbroken);
    ADD_TABLE_TEST(tests, ascii_follows_the_slope, slopes);
    tcase_add_loop_test(tests, nothing_is_drawn_outside_a_canvas, 0, 2);
    tcase_add_test(tests, text_is_harmless_and_spelt_out_in_ascii);
    tcase_add_test(tests, no_half_of_a_wide_character_is_left);
    tcase_add_test(tests, text_wraps_and_is_cut_short);
    ADD_TABLE_TEST(tests, numbers_are_brief, numbers);
    tcase_add_test(tests, readouts_keep_their_decimals);
    tcase_add_test(tests, inks_keep_to_what_the_terminal_has);
    tcase_add_loop_test(tests, a_window_holds_a_sphere_from_every_side, 0, 8);
}
