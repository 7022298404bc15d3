/* What is drawn for a model that does not say, or does not say all. */
#include "core/models.h"
#include "core/system/point.h"

static Scene scene;

static void clear_scene(void)
{
    scene_destroy(&scene);
}

static const Shape *first_of(ShapeKind kind)
{
    for (size_t i = 0; i < scene.shapes.count; i++)
        if (scene.shapes.items[i].kind == kind)
            return &scene.shapes.items[i];
    ck_abort_msg("no shape of kind %d", (int)kind);
}

#define FALLING "coord r = (0.6, -0.8)\nr'' = (0, -9)\n"
#define TWO_ANGLES "coord a = 1, b = 2\n"

static const struct {
    const char *text, *shapes;
} pictures[] = {
    {"coord a = 9 deg\nL = a'^2 + cos(a)\n", "bob pivot rod"},
    {TWO_ANGLES "p = (sin(a), -cos(a))\nq = p + 2 (sin(b), -cos(b))\nd = q - p\n"
                "T = |p'|^2 + |q'|^2\nV = p.y + q.y\n",
     "bob bob pivot rod rod"},
    {TWO_ANGLES "x1 = sin(a)\ny1 = -cos(a)\nx2 = x1 + b\ny2 = y1 - b^2\n"
                "L = x1'^2 + y1'^2 + 3 x2'^2 + 3 y2'^2\n",
     "bob bob pivot rod"},
    {"coord a = 1\nO = (3, sin(t))\nmass 1 at O + (sin(a), -cos(a))\n", "bob pivot rod"},
    {FALLING "constraint S: r.x^2 + r.y^2 = 1\n", "bob pivot rod"},
    {FALLING "contact S: |r| <= 1\n", "bob pivot rope"},
    {FALLING "contact N: r.y >= -1\ncontact W: r.x + r.y <= 3\n", "bob plane plane"},
    {FALLING "stop when r.y < -1\nstop when r.x > 9\n", "bob plane"},
    {FALLING "contact N: |r| >= 0.5\n", "ball bob"},
    {"coord c = (0, 2), a\nmass 1 at c, 1 at a\nA = c + (sin(a), -cos(a))\ncontact N: A.y >= 0\n",
     "bob plane rod"},
    {"coord x, y = 1\nx'' = 0\ny'' = -9\n", "bob"},
    {"coord x = 1\nx'' = -4 x - x'\n", "box plane spring"},
    {"coord r = (1, 0)\nr'' = -r / |r|^3\n", "bob line"},
    {"coord a, r = 2\nL = 3/2 (r'^2 + r^2 a'^2) + 1/r\n", "bob line"},
    {"coord r = 2, a\nL = r'^2 + (r a')^2 - r^2\n", "bob line"},
    {"coord a = 1\nL = a'^2\ndraw rod (0, 0), (sin(a), cos(a))\n", "pivot rod"},

    /* These would be guesses. */
    {"coord q = 1\nL = q'^2 - q^2\n", ""},
    {"coord r = 2, a\nL = r'^2 + r^2 a'^2 - r sin(a)\n", ""},
    {"coord r = 2, a\nL = r'^2 + (1 + r^2) a'^2\n", ""},
    {"coord x, y\nL = x'^2 + 2 y'^2\n", ""},
    {"coord x = 1\nx'' = -x^3\n", "box plane"},
    {FALLING "constraint S: r.x^2 + 2 r.y^2 = 1.64\n", "bob"},
    {FALLING "contact N: r.y >= r.x^2 - 2\n", "bob"},
    {FALLING "contact N: r.y >= floor(r.x / 10) - 2\n", "bob"},
    {FALLING "contact N: r.y >= -1, while r.x < 1\n", "bob"},
    {"coord x, y = 1, s\nmass 1 at (x, y), 1 at s\ncontact N: y >= s\n", "bob"}};

START_TEST(the_picture_has_what_the_physics_tells)
{
    static const struct {
        ShapeKind kind;
        const char *name;
    } kinds[] = {{SHAPE_BALL, "ball"}, {SHAPE_BOB, "bob"},     {SHAPE_BOX, "box"},
                 {SHAPE_LINE, "line"}, {SHAPE_PIVOT, "pivot"}, {SHAPE_HALF_PLANE, "plane"},
                 {SHAPE_ROD, "rod"},   {SHAPE_ROPE, "rope"},   {SHAPE_WALL_SPRING, "spring"}};
    sim_draw(sim_of(pictures[_i].text), &scene);
    Text names = {0};
    for (size_t k = 0; k < COUNT(kinds); k++)
        for (size_t i = 0; i < scene.shapes.count; i++)
            if (scene.shapes.items[i].kind == kinds[k].kind)
                text_printf(&names, "%s%s", names.length ? " " : "", kinds[k].name);
    ck_assert_str_eq(text_string(&names), pictures[_i].shapes);
    text_destroy(&names);
}
END_TEST

/* The bob's height at 30 degrees: from below, from above and from the level; on a spinning hoop. */
static const struct {
    const char *potential;
    double height;
} angles[] = {{"-cos(a)", -0.8660254037844386},
              {"cos(a)", 0.8660254037844386},
              {"sin(a)", 0.5},
              {"-cos(a) - 9 sin(a)^2", -0.8660254037844386}};

START_TEST(a_lone_angle_is_drawn_from_where_its_potential_says)
{
    Text text = {0};
    text_printf(&text, "coord a = 30 deg\nT = a'^2\nV = %s\n", angles[_i].potential);
    sim_draw(sim_of(text_string(&text)), &scene);
    assert_near(shape_centre(&scene, first_of(SHAPE_BOB)).y, angles[_i].height, 1e-12);
    text_destroy(&text);
}
END_TEST

START_TEST(a_plane_has_the_normal_and_the_distance_of_its_contact)
{
    sim_draw(sim_of(FALLING "contact N: 3 r.x + 4 r.y >= -11.4\n"), &scene);
    assert_near(first_of(SHAPE_HALF_PLANE)->turn, atan2(4, 3), 1e-12);
    assert_near(first_of(SHAPE_HALF_PLANE)->end, 2, 1e-12);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, NULL, clear_scene);
    ADD_TABLE_TEST(tests, the_picture_has_what_the_physics_tells, pictures);
    ADD_TABLE_TEST(tests, a_lone_angle_is_drawn_from_where_its_potential_says, angles);
    tcase_add_test(tests, a_plane_has_the_normal_and_the_distance_of_its_contact);
}
