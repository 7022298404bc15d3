#include "core/engines/rig.h"
#include "core/system/point.h"

static Scene scene_of_solid(const char *settings)
{
    Rig rig = rig_open("solid", settings);
    Scene scene = {0};
    sim_draw(rig.sim, &scene);
    rig_close(rig);
    return scene;
}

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

void add_tests(TCase *tests)
{
    tcase_add_test(tests, the_skin_closes_round_the_rod_and_its_grips);
}
