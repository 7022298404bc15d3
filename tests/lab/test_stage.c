/* The picture of a run: its scale, its camera, its vectors, and what its parts look like. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/models.h"
#include "core/system/point.h"
#include "lab/driver.h"
#include "lab/stage.h"

enum { COLUMNS = 54, ROWS = 20 };

static Cell cells[ROWS][COLUMNS];
static Screen screen = {COLUMNS, ROWS, (Cell *)cells};
static Stage stage;

static const char *render(Glyphs glyphs)
{
    static Text text;
    Canvas canvas = canvas_on(&screen, (Look){glyphs, COLORS_256, BACKGROUND_DARK});
    canvas_clear(&canvas);
    stage_render(&stage, &canvas, NULL, 0);
    screen_as_text(&screen, &text);
    return text_string(&text);
}

static void play_to(Sim *sim, double t)
{
    run_to(sim, t);
    stage_follow(&stage, sim, 0, SIZE_MAX);
    stage_settle(&stage);
    render(GLYPHS_BLOCKS);
}

/* A further call is a restart with other settings, on the same stage. */
static Sim *put_on(const char *text, const char *settings)
{
    Sim *sim = sim_with(system_of(text), settings, (Stepping){0});
    stage_start(&stage, sim, 1, 0.01);
    play_to(sim, 0);
    return sim;
}

static void clear_stage(void)
{
    stage_destroy(&stage);
    stage = (Stage){0};
}

static const Shape *first_body(void)
{
    const Shape *shape = stage.scene.shapes.items;
    while (!shape_is_body(shape))
        shape++;
    return shape;
}

static Material material_at(Point point)
{
    return paint_material(
        raster_paint_at(&stage.raster, camera_project(&stage.camera, point), NULL));
}

START_TEST(a_longer_pendulum_looks_longer_while_it_fits)
{
    put_on("use pendulum", "");
    double first = stage.camera.scale;
    put_on("use pendulum", "l=0.5");
    ck_assert_double_eq(stage.camera.scale, first);
    put_on("use pendulum", "l=1.5");
    double second = stage.camera.scale;
    ck_assert_double_lt(second, first / 1.5);
    put_on("use pendulum", "l=1.9");
    ck_assert_double_eq(stage.camera.scale, second);
    put_on("use pendulum", "l=0.1");
    assert_near(stage.camera.scale / first, 10, 0.1);
}
END_TEST

static const double lengths[] = {3e-9, 0.25, 1, 4, 70};

START_TEST(the_scale_bar_is_as_long_as_it_says)
{
    char settings[64];
    snprintf(settings, sizeof settings, "l=%g;g=%g", lengths[_i], 9.81 * lengths[_i]);
    put_on("use pendulum", settings);
    const char *start = strstr(render(GLYPHS_ASCII), "\n|-"), *end = strstr(start, "-| ");
    char *unit;
    double said = strtod(end + 3, &unit);
    ck_assert_int_eq(strncmp(unit, " m ", 3), 0);
    assert_near((double)(end - start) * DOTS_ACROSS, said * stage.camera.scale, DOTS_ACROSS / 2.0);
}
END_TEST

START_TEST(no_scale_gives_a_hidden_value_away)
{
    stage_show_vectors(&stage, put_on("use pendulum\nhide g\n", ""), VECTORS_FORCES);
    assert_contains(render(GLYPHS_ASCII), "| 0.5 m   ");
    put_on("use pendulum\nhide l\n", "");
    ck_assert_ptr_null(strstr(render(GLYPHS_ASCII), "\n|-"));
}
END_TEST

START_TEST(a_pivot_shows_its_angle_from_the_plumb_line)
{
    put_on("use pendulum", "theta=-38deg");
    assert_contains(render(GLYPHS_BLOCKS), "-38°");
}
END_TEST

START_TEST(the_camera_travels_with_a_rolling_body_past_marks)
{
    Sim *sim = put_on("use slope", "length=100");
    Spot start = camera_project(&stage.camera, shape_centre(&stage.scene, first_body()));
    ck_assert_double_gt(0.5 * stage.camera.scale, ROWS * DOTS_DOWN / 8.0);
    play_to(sim, sqrt(2 * 50 / (2.0 / 3 * 9.81 / sqrt(5))));
    Spot later = camera_project(&stage.camera, shape_centre(&stage.scene, first_body()));
    assert_near(hypot(later.x - start.x, later.y - start.y), 0, 0.01);
    assert_contains(render(GLYPHS_BLOCKS), "50 m");
}
END_TEST

static const char *const round_bodies[] = {"ball", "disk", "ring"};

START_TEST(a_round_body_shows_its_turn_and_only_a_hoop_is_hollow)
{
    char text[200];
    snprintf(text, sizeof text, "coord a = 0, a' = 1\nL = a'^2/2\ndraw %s (0, 0), 1, a\n",
             round_bodies[_i / 3]);
    Glyphs glyphs = (Glyphs)(_i % 3);
    Sim *sim = put_on(text, "");
    ck_assert_int_eq(material_at((Point){0.1, 0.2, 0}) == MATERIAL_NONE, _i / 3 == 2);
    render(glyphs);
    static Cell before[ROWS][COLUMNS];
    memcpy(before, cells, sizeof cells);
    play_to(sim, M_PI / 2);
    render(glyphs);
    int changed = 0;
    for (int i = 0; i < ROWS * COLUMNS; i++) {
        Cell old = before[i / COLUMNS][i % COLUMNS], now = screen.cells[i];
        changed += old.character != now.character || old.color != now.color;
    }
    ck_assert_int_gt(changed, 40);
}
END_TEST

START_TEST(parts_of_one_name_have_one_colour_and_what_holds_still_is_grey)
{
    put_on("coord x\nL = x'^2/2\ndraw ball (x, 0), 0.3, \"a\"\ndraw ball (x + 1, 0), 0.3\n"
           "draw ball (x + 2, 0), 0.3, \"a\"\ndraw polygon (3, -1), (4, -1), (3.5, 1)\n",
           "");
    ck_assert_int_eq(material_at((Point){0, 0, 0}), material_series(0));
    ck_assert_int_eq(material_at((Point){1, 0, 0}), material_series(1));
    ck_assert_int_eq(material_at((Point){2, 0, 0}), material_series(0));
    ck_assert_int_eq(material_at((Point){3.5, 0, 0}), MATERIAL_SUPPORT);
}
END_TEST

START_TEST(a_box_rests_on_the_ground_that_its_centre_slides_along)
{
    put_on("coord x\nL = x'^2/2\ndraw ground (-1, 0), (1, 0)\ndraw box (x, 0)\n", "");
    ck_assert_int_eq(material_at((Point){0, 0.02, 0}), material_series(0));
    ck_assert_int_eq(material_at((Point){0, -0.02, 0}), MATERIAL_SUPPORT);
}
END_TEST

START_TEST(a_stretched_rod_is_red_and_has_a_shadow_beneath)
{
    put_on("use solid", "tilt=90deg;strain=0.2;radius=0.15;g=0");
    ck_assert_int_eq(material_at((Point){0, 0.63, 0}), material_load(1));
    Spot beneath = camera_project(&stage.camera, (Point){0.3, 0, 0});
    ck_assert_int_eq(raster_paint_at(&stage.raster, beneath, NULL),
                     paint_of(MATERIAL_FLOOR, FLOOR_SHADOW));
}
END_TEST

START_TEST(a_ghost_is_grey_and_lies_behind)
{
    Scene other = {0};
    Sim *sim = put_on("use pendulum", "");
    sim_draw(sim, &other);
    stage.ghost = &other;
    Point start = shape_centre(&other, first_body());
    render(GLYPHS_BLOCKS);
    ck_assert_int_eq(material_at(start), material_series(0));
    play_to(sim, 0.6);
    ck_assert_int_eq(material_at(start), MATERIAL_GHOST);
    scene_destroy(&other);
}
END_TEST

/* Euler's method has a straight line for its dense output, which knows nothing of acceleration. */
START_TEST(a_bob_on_a_circle_has_its_velocity_and_acceleration_by_any_method)
{
    Stepping stepping = {.method = _i ? METHOD_EULER : METHOD_RK4, .dt = 0.1};
    Sim *sim = sim_with(system_of("use pendulum"), "l=2;g=0;theta=0;theta_dot=3", stepping);
    run_to(sim, 0.25);
    double energy = column(sim, "energy");
    sim_draw_rates(sim, 1, &stage.scene);
    Point outwards = {sin(0.75), -cos(0.75), 0}, forwards = {cos(0.75), sin(0.75), 0};
    assert_near(point_distance(first_body()->velocity, point_scale(forwards, 6)), 0, 1e-5);
    assert_near(point_distance(first_body()->acceleration, point_scale(outwards, -18)), 0, 1e-5);
    ck_assert_double_eq(column(sim, "energy"), energy);
    assert_near(column(sim, "theta"), 0.75, 1e-14);
}
END_TEST

START_TEST(a_body_that_is_placed_by_vars_has_them_too)
{
    Sim *sim = sim_of("var x = 2\nvar y = 0\nrate x = -3 y\nrate y = 3 x\ndraw bob (x, y)\n");
    sim_draw_rates(sim, 1, &stage.scene);
    assert_near(point_distance(first_body()->velocity, (Point){0, 6, 0}), 0, 1e-5);
    assert_near(point_distance(first_body()->acceleration, (Point){-18, 0, 0}), 0, 1e-5);
}
END_TEST

START_TEST(an_arrow_is_as_long_as_the_scale_bar_says)
{
    Sim *sim = put_on("use pendulum", "theta=0;theta_dot=2");
    stage_show_vectors(&stage, sim, VECTORS_VELOCITY);
    char *rest;
    double metres = strtod(strstr(render(GLYPHS_BRAILLE), "┤") + strlen("┤"), &rest);
    double speed = strtod(strchr(rest, ',') + 1, &rest);
    assert_contains(rest, "m/s");
    const Stroke *shaft = stage.raster.strokes.items;
    while (shaft->ink != ink_series(2))
        shaft++;
    assert_near(shaft->to.spot.x - shaft->from.spot.x, 2 / speed * metres * stage.camera.scale,
                1e-4);
}
END_TEST

/* Systems that draw every force on their first body, at or near it. */
static const struct {
    const char *text, *settings;
    double mass, reach;
} balanced[] = {{"use pendulum", "b=0.3", 1, 0},
                {"use atwood", "", 1, 0},
                {"use elastic-pendulum", "theta=30deg", 1, 0},
                {"use slope", "", 1, 0.6},
                {"use wedge", "", 1, 0.6},
                {"use simple-atwood", "I=0.2", 1, 0},
                {"use ladder", "theta=20deg", 10, 2.1},
                {"use bead-on-sphere", "theta=20deg", 1, 0},
                {"use driven-oscillator", "", 1, 0.1},
                {"use spherical-pendulum", "", 1, 0},
                {"use kepler", "extra=0.02", 1, 0},
                {"use henon-heiles", "", 1, 0},
                {"use magnetic-field", "rise=2;E=0.5;b=0.2", 1, 0},
                {"use three-body", "", 1, 0},
                {"use rough-slope", "", 1, 0.4},
                {"use rough-ladder", "", 10, 2.1},
                {"use loop-the-loop", "", 1, 0},
                {"use string-pendulum", "v=3", 1, 0},
                {"use stick-slip", "mu_s=0.04;mu_k=0.02", 1, 0.3}};

START_TEST(the_forces_that_are_drawn_obey_newtons_second_law)
{
    Sim *sim = sim_with(system_of(balanced[_i].text), balanced[_i].settings, (Stepping){0});
    run_to(sim, 0.3);
    sim_draw_rates(sim, 1, &stage.scene);
    Point sum = {0}, centre = shape_centre(&stage.scene, first_body());
    for (size_t i = 0; i < stage.scene.shapes.count; i++) {
        const Shape *shape = &stage.scene.shapes.items[i];
        if (point_distance(shape_centre(&stage.scene, shape), centre) <= balanced[_i].reach)
            sum = point_add(sum, shape->force);
    }
    ck_assert_double_gt(point_length(sum), 0.01);
    assert_near(point_distance(sum, point_scale(first_body()->acceleration, balanced[_i].mass)), 0,
                1e-4);
}
END_TEST

/* A block of 2 kg that slides down a slope of 30 degrees, in three sets of coordinates. */
static const char *const rough_slopes[] = {
    "coord x, y\nr = (x, y)\ncontact N: dot(r, out) >= 0\n",
    "coord u, v\nr = 3 u along + v out + v along\ncontact N: v >= 0\n",
    "coord R = 1, a = -30 deg\nr = R (cos(a), sin(a))\ncontact N: dot(r, out) >= 0\n"};

START_TEST(a_contact_and_a_friction_draw_their_own_forces)
{
    char text[400];
    snprintf(text, sizeof text,
             "along = (cos(pi/6), -sin(pi/6))\nout = (sin(pi/6), cos(pi/6))\n%s"
             "T = |r'|^2\nV = 20 r.y\nfriction f: slip dot(r', along), kinetic 0.2 N\ndraw box r\n",
             rough_slopes[_i]);
    Sim *sim = sim_of(text);
    run_to(sim, 0.3);
    sim_draw(sim, &stage.scene);
    ck_assert_uint_eq(stage.scene.shapes.count, 3);
    const Shape *normal = &stage.scene.shapes.items[1], *friction = normal + 1;
    double size = 20 * cos(M_PI / 6);
    ck_assert_str_eq(normal->text, "N");
    assert_near(point_distance(normal->force, (Point){size / 2, 15, 0}), 0, 1e-8);
    assert_near(point_distance(friction->force, (Point){-0.2 * 15, 0.2 * size / 2, 0}), 0, 1e-8);
}
END_TEST

START_TEST(no_force_is_guessed_where_a_coordinate_moves_two_bodies)
{
    sim_draw(sim_of("coord x, s\nL = x'^2 + s'^2\ncontact N: x <= 1\n"
                    "draw rod (x, 0), (x + 1, 0), 1\ndraw bob (x + s, 1)\n"),
             &stage.scene);
    ck_assert_uint_eq(stage.scene.shapes.count, 2);
}
END_TEST

static const char *const strings[] = {"|r - O| <= 2", "|O - r| <= 2", "2 >= |r - O|"};

START_TEST(a_rope_that_a_contact_leaves_slack_hangs_by_its_length)
{
    char text[200];
    snprintf(text, sizeof text,
             "coord x = 2, y = 3\nO = (1, 3)\nr = (x, y)\nL = |r'|^2/2 - 9 y\ncontact N: %s\ndraw "
             "rope O, r\n",
             strings[_i]);
    put_on(text, "");
    double length = 0;
    for (size_t i = 0; i < stage.raster.strokes.count; i++) {
        const Stroke *piece = &stage.raster.strokes.items[i];
        length +=
            hypot(piece->to.spot.x - piece->from.spot.x, piece->to.spot.y - piece->from.spot.y);
    }
    assert_near(length / stage.camera.scale, 2, 0.15);
}
END_TEST

START_TEST(the_bodies_that_collide_show_it_for_a_moment)
{
    Sim *sim = put_on("coord a = 0, a' = 1, b = 2, c = 9\nL = (a'^2 + b'^2 + c'^2)/2\n"
                      "contact N: b - a >= 1, bounce 1\n"
                      "draw ball (a, 0), 0.5\ndraw ball (b, 0), 0.5\ndraw ball (c, 0), 0.5\n",
                      "");
    static const double times[] = {0.95, 1.05, 1.5};
    for (size_t i = 0; i < COUNT(times); i++) {
        run_to(sim, times[i]);
        stage_sample(&stage, sim);
        play_to(sim, times[i]);
        const Shape *balls = stage.scene.shapes.items;
        ck_assert(balls[0].struck == (i == 1) && balls[1].struck == (i == 1) && !balls[2].struck);
        ck_assert((stage.raster.strokes.count > 0) == (i == 1));
    }
}
END_TEST

START_TEST(a_body_that_draws_nothing_rests_on_its_contact)
{
    put_on(
        "coord r = (0, 1), r' = (1, 0)\nr'' = (0, -9)\ncontact N: 2 r.y >= 2\nstop when r.x > 3\n",
        "");
    Point point = {0, 1, 0};
    while (material_at(point) == material_series(0))
        point.y -= 0.5 / stage.camera.scale;
    ck_assert_double_lt(point.y, 1);
    ck_assert_int_eq(material_at(point), MATERIAL_SUPPORT);
    ck_assert_int_eq(material_at((Point){2, point.y, 0}), MATERIAL_SUPPORT);
    ck_assert_int_eq(material_at((Point){2, 1, 0}), MATERIAL_NONE);
}
END_TEST

START_TEST(only_a_force_that_restores_is_drawn_as_a_spring)
{
    put_on("param k = 1\ncoord x = 1\nx'' = -k x\nstop when x > 2\n", _i ? "k=-1" : "");
    ck_assert_int_eq(strstr(render(GLYPHS_ASCII), "/\\/\\") != NULL, !_i);
}
END_TEST

/* Every shape, with `a` for its sizes and room for a third dimension. */
static const char every_shape[] =
    "param a = 1\ncoord x = 1, x' = 1\nL = x'^2/2 - x^2\nO = (0, 0%s)\nP = (x, a%s)\nQ = (a x, "
    "-1%s)\n"
    "draw pivot O\ndraw pivot P\ndraw trail P, a\ndraw sweep O, P, a\ndraw bob P, a\n"
    "draw box Q, a, a\ndraw ball P, a, x\ndraw disk Q, a, a\ndraw ring P, a, x\ndraw ring O, a\n"
    "draw wheel P, Q, a P\ndraw polygon O, P, Q\ndraw area s P + s^2 Q for s = 0 to a\n"
    "draw rod O, P\ndraw rod P, Q, a\ndraw arc P, a, 0, a\ndraw arc Q, 1, a, x, a\n"
    "draw spring O, Q\ndraw rope Q, O, P\ndraw curve s P for s = 0 to a\ndraw ground O, a Q\n"
    "draw floor O, a\ndraw line O, Q\ndraw contour s Q for s = a to 1\ndraw arrow P, a Q, \"v\"\n"
    "draw force P, Q / (a - 1), \"F\"\ndraw label Q, \"Q\"\ndraw ball sqrt(-a) P, log(a)\n";

static const char *const wild_sizes[] = {"a=1", "a=0", "a=-2", "a=1e-300", "a=1e12", "a=1e300"};

START_TEST(any_shape_of_any_size_stays_within_its_canvas)
{
    static const Rect parts[] = {{2, 1, 40, 14}, {2, 1, 1, 1}, {2, 1, 0, 0}};
    const char *z = _i % 2 ? ", x" : "";
    char text[sizeof every_shape + 16];
    snprintf(text, sizeof text, every_shape, z, z, z);
    Sim *sim = put_on(text, wild_sizes[_i / 2]);
    for (int i = 0; i < 9; i++) {
        run_to(sim, 0.01 * i);
        stage_sample(&stage, sim);
        stage_show_vectors(&stage, sim, (Vectors)(i % VECTOR_KINDS));
        stage_zoom(&stage, 2, NULL);
        Canvas whole = canvas_on(&screen, (Look){(Glyphs)(i % 3), COLORS_256, BACKGROUND_LIGHT});
        Canvas part = canvas_part(&whole, parts[i / 3]);
        canvas_clear(&whole);
        stage_render(&stage, &part, &stage.scene, i == 2);
        int outside = 0;
        for (int j = 0; j < ROWS * COLUMNS; j++)
            outside +=
                !rect_holds(part.area, j % COLUMNS, j / COLUMNS) && !cell_is_blank(screen.cells[j]);
        ck_assert_int_eq(outside, 0);
    }
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, NULL, clear_stage);
    tcase_add_test(tests, a_longer_pendulum_looks_longer_while_it_fits);
    ADD_TABLE_TEST(tests, the_scale_bar_is_as_long_as_it_says, lengths);
    tcase_add_test(tests, no_scale_gives_a_hidden_value_away);
    tcase_add_test(tests, a_pivot_shows_its_angle_from_the_plumb_line);
    tcase_add_test(tests, the_camera_travels_with_a_rolling_body_past_marks);
    tcase_add_loop_test(tests, a_round_body_shows_its_turn_and_only_a_hoop_is_hollow, 0, 9);
    tcase_add_test(tests, parts_of_one_name_have_one_colour_and_what_holds_still_is_grey);
    tcase_add_test(tests, a_box_rests_on_the_ground_that_its_centre_slides_along);
    tcase_add_test(tests, a_stretched_rod_is_red_and_has_a_shadow_beneath);
    tcase_add_test(tests, a_ghost_is_grey_and_lies_behind);
    tcase_add_loop_test(tests, a_bob_on_a_circle_has_its_velocity_and_acceleration_by_any_method, 0,
                        2);
    tcase_add_test(tests, a_body_that_is_placed_by_vars_has_them_too);
    tcase_add_test(tests, an_arrow_is_as_long_as_the_scale_bar_says);
    tcase_add_loop_test(tests, any_shape_of_any_size_stays_within_its_canvas, 0,
                        2 * COUNT(wild_sizes));
    ADD_TABLE_TEST(tests, a_contact_and_a_friction_draw_their_own_forces, rough_slopes);
    ADD_TABLE_TEST(tests, a_rope_that_a_contact_leaves_slack_hangs_by_its_length, strings);
    tcase_add_test(tests, a_body_that_draws_nothing_rests_on_its_contact);
    tcase_add_loop_test(tests, only_a_force_that_restores_is_drawn_as_a_spring, 0, 2);
    tcase_add_test(tests, no_force_is_guessed_where_a_coordinate_moves_two_bodies);
    tcase_add_test(tests, the_bodies_that_collide_show_it_for_a_moment);
    ADD_TABLE_TEST(tests, the_forces_that_are_drawn_obey_newtons_second_law, balanced);
}
