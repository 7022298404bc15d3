#include <string.h>

#include "core/engines/rig.h"
#include "core/system/point.h"
#include "draw/mesh.h"

enum { COLUMNS = 60, ROWS = 24 };

typedef struct {
    Cell cells[ROWS][COLUMNS];
    Look look;
    Camera camera;
} Shot;

static Shot shoot(const Scene *scene, Glyphs glyphs, double yaw, double pitch, double scale)
{
    Shot shot = {
        .look = {glyphs, COLORS_256, BACKGROUND_DARK},
        .camera = {
            .target = {0, 0.6, 0}, .distance = 3, .scale = scale, .centre = {COLUMNS, 2 * ROWS}}};
    Screen screen = {COLUMNS, ROWS, (Cell *)shot.cells};
    Canvas canvas = canvas_on(&screen, shot.look);
    canvas_clear(&canvas);
    camera_turn(&shot.camera, yaw, pitch);
    mesh_draw(&canvas, &shot.camera, scene);
    return shot;
}

static void assert_ink_at(const Shot *shot, Point point, Ink ink)
{
    Spot spot = camera_project(&shot->camera, point);
    Cell cell = shot->cells[(int)spot.y / DOTS_DOWN][(int)spot.x / DOTS_ACROSS];
    ck_assert_uint_ne(cell.character, ' ');
    ck_assert_int_eq(cell.color, ink_cell(shot->look, ink, ' ').color);
}

static int marked_cells(const Shot *shot)
{
    int count = 0;
    for (int i = 0; i < ROWS * COLUMNS; i++)
        count += shot->cells[i / COLUMNS][i % COLUMNS].character != ' ';
    return count;
}

/* It faces +z. */
static void add_triangle(Scene *scene, double z, double size, float load)
{
    uint32_t first = (uint32_t)scene->points.count;
    scene_add_point(scene, (Point){-size, 0.6 - size, z});
    scene_add_point(scene, (Point){size, 0.6 - size, z});
    scene_add_point(scene, (Point){0, 0.6 + size, z});
    ck_assert(LIST_ADD(scene->facets, (Facet){{first, first + 1, first + 2}, 7, 0, load}));
}

static Scene scene_of_solid(const char *settings)
{
    Rig rig = rig_open("solid", settings);
    Scene scene = {0};
    sim_draw(rig.sim, &scene);
    rig_close(rig);
    return scene;
}

START_TEST(the_nearer_facet_hides_the_other_in_either_order)
{
    Scene scene = {0};
    for (int i = 0; i < 2; i++)
        if (i == _i / 2)
            add_triangle(&scene, 0.2, 0.25, 1);
        else
            add_triangle(&scene, -0.2, 0.6, -1);
    Shot shot = shoot(&scene, (Glyphs)(_i % 2), 0, 0, 60);
    assert_ink_at(&shot, (Point){0, 0.55, 0.2}, ink_load(1));
    assert_ink_at(&shot, (Point){0.35, 0.15, -0.2}, ink_load(-1));
    shot = shoot(&scene, (Glyphs)(_i % 2), M_PI, 0, 60);
    ck_assert_int_eq(marked_cells(&shot), 0);
    scene_destroy(&scene);
}
END_TEST

START_TEST(a_hidden_edge_leaves_no_mark)
{
    Scene scene = {0};
    add_triangle(&scene, 0.2, 0.6, 0);
    Shot alone = shoot(&scene, GLYPHS_BRAILLE, 0, 0, 60);
    add_triangle(&scene, -0.2, 0.3, 0);
    Shot both = shoot(&scene, GLYPHS_BRAILLE, 0, 0, 60);
    for (int i = 0; i < ROWS * COLUMNS; i++)
        ck_assert_uint_eq(both.cells[i / COLUMNS][i % COLUMNS].character,
                          alone.cells[i / COLUMNS][i % COLUMNS].character);
    scene_destroy(&scene);
}
END_TEST

START_TEST(a_stretched_rod_is_red_and_has_a_shadow_beneath)
{
    Scene scene = scene_of_solid("tilt=90deg strain=0.2 radius=0.15");
    Shot shot = shoot(&scene, (Glyphs)_i, 0.3, 0.5, 60);
    assert_ink_at(&shot, (Point){0, 0.63, 0}, ink_load(1));
    assert_ink_at(&shot, (Point){0.3, 0, 0}, INK_FAINT);
    for (int i = 0; _i == GLYPHS_ASCII && i < ROWS * COLUMNS; i++)
        ck_assert_uint_lt(shot.cells[i / COLUMNS][i % COLUMNS].character, 127);
    scene_destroy(&scene);
}
END_TEST

/* By Gauss's theorem, facets that close up and face outwards give the volume within. */
START_TEST(the_skin_closes_round_the_rod_and_its_grips)
{
    Scene scene = scene_of_solid("sides=5 rings=3 slices=100 grip=both");
    double volume = 0;
    for (size_t i = 0; i < scene.facets.count; i++) {
        const uint32_t *corners = scene.facets.items[i].corners;
        const Point *points = scene.points.items;
        volume +=
            point_dot(points[corners[0]], point_cross(points[corners[1]], points[corners[2]])) / 6;
    }
    double rod = 2.5 * 0.1 * 0.1 * sin(2 * M_PI / 5), grip = 0.25 * 0.25 * 0.05;
    assert_near(volume, rod + 2 * grip, 1e-12);
    scene_destroy(&scene);
}
END_TEST

START_TEST(wild_points_are_left_out_and_a_close_view_is_full)
{
    Scene scene = {0};
    add_triangle(&scene, 0, NAN, 0);
    add_triangle(&scene, 0, INFINITY, 0);
    add_triangle(&scene, 50, 1, 0);
    Shot shot = shoot(&scene, (Glyphs)_i, 0, 0, 60);
    ck_assert_int_eq(marked_cells(&shot), 0);
    add_triangle(&scene, 0, 1, 0);
    shot = shoot(&scene, (Glyphs)_i, 0, 0, 1e12);
    ck_assert_int_eq(marked_cells(&shot), (intmax_t)ROWS * COLUMNS);
    scene_destroy(&scene);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, the_nearer_facet_hides_the_other_in_either_order, 0, 4);
    tcase_add_test(tests, a_hidden_edge_leaves_no_mark);
    tcase_add_loop_test(tests, a_stretched_rod_is_red_and_has_a_shadow_beneath, 0, 2);
    tcase_add_test(tests, the_skin_closes_round_the_rod_and_its_grips);
    tcase_add_loop_test(tests, wild_points_are_left_out_and_a_close_view_is_full, 0, 2);
}
