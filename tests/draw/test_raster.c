#include "draw/raster.h"
#include "lab/driver.h"

enum { COLUMNS = 24, ROWS = 12 };

static Cell cells[ROWS][COLUMNS];
static Screen screen = {COLUMNS, ROWS, (Cell *)cells};
static Raster raster;

static const Paint blue = MATERIAL_SERIES * TONES + TONE_PLAIN,
                   orange = (MATERIAL_SERIES + 1) * TONES + TONE_PLAIN;
static const Paint grey = MATERIAL_SUPPORT * TONES + TONE_SHADED;

static Look begin(Glyphs glyphs, ColorDepth colors)
{
    Canvas canvas = canvas_on(&screen, (Look){glyphs, colors, BACKGROUND_DARK});
    canvas_clear(&canvas);
    raster_begin(&raster, &canvas);
    return canvas.look;
}

static void fill_box(double left, double top, double right, double bottom, double depth,
                     Paint paint)
{
    Vertex corners[] = {{{left, top}, depth},
                        {{right, top}, depth},
                        {{right, bottom}, depth},
                        {{left, bottom}, depth}};
    raster_polygon(&raster, corners, COUNT(corners), paint);
}

static const char *drawn(void)
{
    static Text text;
    screen_as_text(&screen, &text);
    return text_string(&text);
}

/* The share of a cell that has a colour, by the names that Unicode gives the characters. */
static double coloured_share(Cell cell)
{
    uint32_t c = cell.character;
    double share = c >= U'▁' && c <= U'█'                             ? (c - U'▀') / 8.0
                   : c >= U'▉' && c <= U'▏'                           ? (U'▐' - c) / 8.0
                   : c == U'▀' || c == U'▐'                           ? 0.5
                   : c == U'▙' || c == U'▛' || c == U'▜' || c == U'▟' ? 0.75
                   : c == ' '                                         ? 0
                                                                      : 0.25;
    return cell.style & STYLE_REVERSE ? 1 - share : share;
}

static const struct {
    double left, top, right, bottom; /* in dots, within the first cell */
    uint32_t character;
    bool reversed;
} edges[] = {{0, 3.5, 2, 4, U'▁', false}, {0, 1, 2, 4, U'▆', false}, {0, 0, 2, 1, U'▆', true},
             {0, 0, 2, 2, U'▀', false},   {1, 0, 2, 4, U'▐', false}, {0, 0, 0.5, 4, U'▎', false},
             {1, 2, 2, 4, U'▗', false}};

START_TEST(an_edge_takes_the_block_of_its_shape)
{
    Look look = begin(GLYPHS_BLOCKS, COLORS_256);
    fill_box(edges[_i].left, edges[_i].top, edges[_i].right, edges[_i].bottom, 0, grey);
    raster_finish(&raster);
    ck_assert_uint_eq(cells[0][0].character, edges[_i].character);
    ck_assert_int_eq(cells[0][0].color, paint_color(look, grey));
    ck_assert_uint_eq(cells[0][0].style, edges[_i].reversed ? STYLE_REVERSE : 0);
    ck_assert(cell_is_blank(cells[0][1]) && cell_is_blank(cells[1][0]));
}
END_TEST

START_TEST(an_upright_body_keeps_its_size_and_its_corners_as_it_moves)
{
    double shift = 0.37 * _i, area = 0;
    begin(GLYPHS_BLOCKS, COLORS_256);
    fill_box(3 + shift, 5 + shift, 14.2 + shift, 15.4 + shift, 0, blue);
    raster_finish(&raster);
    for (int i = 0; i < ROWS * COLUMNS; i++)
        area += DOTS_ACROSS * DOTS_DOWN * coloured_share(screen.cells[i]);
    ck_assert_double_eq(area, 11 * 10);
}
END_TEST

START_TEST(a_disc_of_blocks_has_its_area)
{
    double radius = 6 + 3 * _i, area = 0;
    begin(GLYPHS_BLOCKS, COLORS_256);
    raster_disc(&raster, (Vertex){{23.3, 24.6}, 0}, radius, blue);
    raster_finish(&raster);
    for (int i = 0; i < ROWS * COLUMNS; i++)
        area += DOTS_ACROSS * DOTS_DOWN * coloured_share(screen.cells[i]);
    assert_near(area / (M_PI * radius * radius), 1, 0.04);
}
END_TEST

START_TEST(two_paints_share_a_cell)
{
    Look look = begin(GLYPHS_BLOCKS, COLORS_256);
    fill_box(0, 0, 2, 4, 0, grey);
    fill_box(0, 2, 2, 4, 1, orange);
    raster_finish(&raster);
    bool lower = cells[0][0].character == U'▄';
    ck_assert(lower || cells[0][0].character == U'▀');
    ck_assert_int_eq(cells[0][0].color, paint_color(look, lower ? orange : grey));
    ck_assert_int_eq(cells[0][0].fill, paint_color(look, lower ? grey : orange));
}
END_TEST

/* One face is level, and the other passes through it at x = 24. */
START_TEST(the_nearer_face_is_seen_in_either_order)
{
    Look look = begin((Glyphs)(_i / 2), COLORS_256);
    Vertex tilted[] = {{{0, 0}, -24}, {{48, 0}, 24}, {{48, 48}, 24}, {{0, 48}, -24}};
    for (int i = 0; i < 2; i++)
        if (i == _i % 2)
            fill_box(0, 0, 48, 48, 0, blue);
        else
            raster_polygon(&raster, tilted, COUNT(tilted), orange);
    raster_finish(&raster);
    for (int x = 0; x < COLUMNS; x++) {
        Paint paint = x < 12 ? blue : orange;
        ck_assert_int_eq(cells[5][x].color,
                         look.glyphs == GLYPHS_BLOCKS
                             ? paint_color(look, paint)
                             : ink_cell(look, material_ink(paint_material(paint)), 'x').color);
    }
}
END_TEST

START_TEST(a_line_is_hidden_behind_a_face_and_lies_on_its_colour_in_front)
{
    Look look = begin(GLYPHS_BLOCKS, COLORS_256);
    fill_box(16, 0, 32, 48, 0, blue);
    raster_stroke(&raster, (Vertex){{0, 2}, -10}, (Vertex){{48, 2}, -10}, INK_GOOD, STROKE_LINE);
    raster_stroke(&raster, (Vertex){{0, 6}, 10}, (Vertex){{48, 6}, 10}, INK_GOOD, STROKE_LINE);
    raster_finish(&raster);
    assert_contains(drawn(), "⠤⠤⠤⠤⠤⠤⠤⠤        ⠤⠤⠤⠤⠤⠤⠤⠤\n⠤⠤⠤⠤⠤⠤⠤⠤⠤⠤⠤⠤⠤⠤⠤⠤⠤⠤⠤⠤⠤⠤⠤⠤\n");
    ck_assert_int_eq(cells[1][12].fill, paint_color(look, blue));
    ck_assert_uint_eq(cells[1][2].style, 0);
}
END_TEST

START_TEST(a_trail_gives_way_to_a_line_and_in_ascii_to_a_body)
{
    begin(GLYPHS_ASCII, COLORS_NONE);
    fill_box(16, 0, 32, 4, 0, blue);
    raster_stroke(&raster, (Vertex){{5, 0}, 0}, (Vertex){{5, 8}, 0}, INK_TEXT, STROKE_LINE);
    raster_stroke(&raster, (Vertex){{0, 3}, 9}, (Vertex){{40, 3}, 9}, INK_FAINT, STROKE_DOTTED);
    raster_finish(&raster);
    assert_contains(drawn(), "..|.....########....    \n");
}
END_TEST

START_TEST(without_blocks_or_colour_there_are_only_dots)
{
    begin(_i ? GLYPHS_BLOCKS : GLYPHS_BRAILLE, _i ? COLORS_NONE : COLORS_256);
    fill_box(0, 30, 48, 48, 0, grey);
    raster_disc(&raster, (Vertex){{24, 24}, 1}, 15, blue);
    raster_finish(&raster);
    ck_assert_uint_eq(cells[6][12].character, U'⣿');
    for (int i = 0; i < ROWS * COLUMNS; i++) {
        Cell cell = screen.cells[i];
        ck_assert(cell.character == ' ' || cell.character >> 8 == 0x28);
        ck_assert(!(cell.style & (STYLE_FILLED | STYLE_REVERSE)));
    }
}
END_TEST

START_TEST(labels_keep_off_bodies_and_each_other)
{
    begin(GLYPHS_ASCII, COLORS_NONE);
    fill_box(26, 20, 48, 24, 0, blue);
    raster_label(&raster, (Spot){24, 22}, (Spot){1, 0}, "first", INK_TEXT);
    raster_label(&raster, (Spot){24, 22}, (Spot){1, 0}, "second", INK_TEXT);
    raster_finish(&raster);
    assert_contains(drawn(), "first");
    assert_contains(drawn(), "second");
    assert_contains(drawn(), "###########");
}
END_TEST

START_TEST(wild_shapes_stay_within_the_canvas)
{
    static const double wild[] = {NAN, INFINITY, -INFINITY, 1e308, -1e18, -3, 0, 7, 500};
    Canvas whole = canvas_on(&screen, (Look){(Glyphs)_i, COLORS_256, BACKGROUND_DARK});
    Canvas part = canvas_part(&whole, (Rect){3, 2, 5, 2});
    canvas_clear(&whole);
    raster_begin(&raster, &part);
    uint64_t seed = 1;
    for (int i = 0; i < 1000; i++) {
        double v[9];
        for (size_t k = 0; k < COUNT(v); k++)
            v[k] = wild[(size_t)random_between(&seed, 0, 9)];
        Vertex corners[] = {{{v[0], v[1]}, v[2]}, {{v[3], v[4]}, v[5]}, {{v[6], v[7]}, v[8]}};
        raster_polygon(&raster, corners, 3, blue);
        raster_disc(&raster, corners[0], v[3], orange);
        raster_stroke(&raster, corners[0], corners[1], INK_TEXT, (StrokeKind)(i % 3));
        raster_stamp(&raster, corners[0], (const char *const[]){"-", "(@)", "-"}, INK_TEXT);
        raster_label(&raster, corners[0].spot, corners[1].spot, "label", INK_TEXT);
    }
    raster_finish(&raster);
    for (int i = 0; i < ROWS * COLUMNS; i++)
        ck_assert(rect_holds(part.area, i % COLUMNS, i / COLUMNS) ||
                  cell_is_blank(screen.cells[i]));
}
END_TEST

START_TEST(paints_keep_to_what_the_terminal_has)
{
    Look look = {GLYPHS_BLOCKS, COLORS_8, BACKGROUND_UNKNOWN};
    for (int paint = 0; paint < MATERIAL_COUNT * TONES; paint++)
        if (material_is_solid(look, paint_material((Paint)paint))) {
            Color color = paint_color(look, (Paint)paint);
            ck_assert_msg(color > 0 && color < 7, "black or white may be the background");
        }
}
END_TEST

void add_tests(TCase *tests)
{
    ADD_TABLE_TEST(tests, an_edge_takes_the_block_of_its_shape, edges);
    tcase_add_loop_test(tests, an_upright_body_keeps_its_size_and_its_corners_as_it_moves, 0, 11);
    tcase_add_loop_test(tests, a_disc_of_blocks_has_its_area, 0, 6);
    tcase_add_test(tests, two_paints_share_a_cell);
    tcase_add_loop_test(tests, the_nearer_face_is_seen_in_either_order, 0, 6);
    tcase_add_test(tests, a_line_is_hidden_behind_a_face_and_lies_on_its_colour_in_front);
    tcase_add_test(tests, a_trail_gives_way_to_a_line_and_in_ascii_to_a_body);
    tcase_add_loop_test(tests, without_blocks_or_colour_there_are_only_dots, 0, 2);
    tcase_add_test(tests, labels_keep_off_bodies_and_each_other);
    tcase_add_loop_test(tests, wild_shapes_stay_within_the_canvas, 0, 3);
    tcase_add_test(tests, paints_keep_to_what_the_terminal_has);
}
