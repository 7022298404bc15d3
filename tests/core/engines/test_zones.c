/* The solid's mesh and forces, below the level of a running system. */
#include <stdlib.h>

#include "core/engines/solid/pose.h"
#include "core/system/point.h"
#include "support/suite.h"

static const struct {
    size_t sides, slices, rings;
} meshes[] = {{3, 1, 1}, {4, 2, 1},  {3, 5, 2},  {5, 3, 3}, {6, 4, 4},
              {7, 7, 1}, {13, 2, 5}, {3, 33, 1}, {4, 64, 1}};

static const double length = 1.3, radius = 0.2;

typedef struct {
    ElasticBody body;
    Kinematics kinematics;
    double area;
} Specimen;

/* Two materials, upright, at rest and well above the floor. */
static Specimen specimen_new(int mesh, double viscosity)
{
    Specimen it;
    size_t sides = meshes[mesh].sides, slices = meshes[mesh].slices;
    ck_assert(body_init(&it.body, sides, slices, meshes[mesh].rings));
    rod_resize(&it.body.rod, length, radius);
    body_make(&it.body, (MaterialLayout){.materials = {{3000, 2}, {8000, 5}},
                                         .joint = slices / 2,
                                         .poisson = 0.3,
                                         .viscosity = viscosity});
    it.kinematics =
        body_kinematics(&it.body, array_new(body_kinematics_size(&it.body), sizeof(double)));
    it.area = (double)sides * radius * radius * sin(2 * M_PI / (double)sides) / 2;
    body_pose(&it.body, it.kinematics, (Pose){.stretch = 1, .height = 5});
    return it;
}

static void specimen_free(Specimen *it)
{
    body_destroy(&it->body);
    free(it->kinematics.position);
}

static size_t vertex_count(const Rod *rod)
{
    return rod->point_count * (rod->slices + 1);
}

static Point vertex_get(const Specimen *it, const double *field, size_t vertex)
{
    size_t points = it->body.rod.point_count;
    return body_get(&it->body, field, vertex % points, vertex / points);
}

static void vertex_set(const Specimen *it, double *field, size_t vertex, Point value)
{
    size_t points = it->body.rod.point_count;
    body_set(&it->body, field, vertex % points, vertex / points, value);
}

static Point vertex_force(const Specimen *it, size_t vertex)
{
    size_t points = it->body.rod.point_count;
    return point_scale(vertex_get(it, it->kinematics.acceleration, vertex),
                       it->body.mass[vertex % points * it->body.stride + vertex / points]);
}

static Point random_point(uint64_t *seed, double size)
{
    double x = random_between(seed, -size, size), y = random_between(seed, -size, size);
    return (Point){x, y, random_between(seed, -size, size)};
}

static void jostle(const Specimen *it, double *field, uint64_t *seed, double size)
{
    for (size_t i = 0; i < vertex_count(&it->body.rod); i++)
        vertex_set(it, field, i, point_add(vertex_get(it, field, i), random_point(seed, size)));
}

typedef struct {
    size_t vertices[3]; /* in rising order */
    int turn;           /* 1 if that order is counter-clockwise from outside its zone, or else -1 */
} Face;

static Face face_of(size_t a, size_t b, size_t c)
{
    Face face = {{a, b, c}, 1};
    for (size_t i = 0; i < 3; i++) {
        size_t *pair = face.vertices + i % 2, first = pair[0];
        if (first > pair[1]) {
            pair[0] = pair[1];
            pair[1] = first;
            face.turn = -face.turn;
        }
    }
    return face;
}

static int compare_faces(const void *left, const void *right)
{
    const Face *a = left, *b = right;
    for (size_t i = 0; i < 3; i++)
        if (a->vertices[i] != b->vertices[i])
            return a->vertices[i] < b->vertices[i] ? -1 : 1;
    return 0;
}

static double face_area(const Specimen *it, const Face *face)
{
    Point p[3];
    for (size_t i = 0; i < 3; i++)
        p[i] = vertex_get(it, it->kinematics.position, face->vertices[i]);
    return point_length(point_cross(point_subtract(p[1], p[0]), point_subtract(p[2], p[0]))) / 2;
}

/* A face that no second zone shares from the other side would add to the surface. */
START_TEST(the_zones_fill_the_rod_face_to_face)
{
    Specimen it = specimen_new(_i, 0);
    const Rod *rod = &it.body.rod;
    size_t zones = rod->zone_count * rod->slices, count = 0;
    ck_assert((double)zones ==
              rod_zone_total((double)rod->sides, (double)rod->slices, (double)rod->rings));
    Face *faces = array_new(4 * zones, sizeof *faces);
    double volume = 0, surface = 0;
    for (size_t i = 0; i < zones; i++) {
        const Zone *zone = &rod->zones[i % rod->zone_count];
        size_t v[4];
        for (size_t j = 0; j < 4; j++)
            v[j] = (i / rod->zone_count + zone->corners[j].level) * rod->point_count +
                   zone->corners[j].point;
        faces[count++] = face_of(v[0], v[2], v[1]);
        faces[count++] = face_of(v[0], v[1], v[3]);
        faces[count++] = face_of(v[1], v[2], v[3]);
        faces[count++] = face_of(v[0], v[3], v[2]);
        volume += zone->rest.volume;
    }
    qsort(faces, count, sizeof *faces, compare_faces);
    for (size_t i = 0; i < count; i++)
        if (i + 1 < count && compare_faces(&faces[i], &faces[i + 1]) == 0) {
            ck_assert_int_eq(faces[i].turn, -faces[i + 1].turn);
            i++;
        } else {
            surface += face_area(&it, &faces[i]);
        }

    double perimeter = 2 * (double)rod->sides * radius * sin(M_PI / (double)rod->sides);
    assert_near(volume, it.area * length, 1e-13);
    assert_near(surface, 2 * it.area + perimeter * length, 1e-12);
    free(faces);
    specimen_free(&it);
}
END_TEST

START_TEST(the_vertices_carry_the_mass_of_both_materials)
{
    Specimen it = specimen_new(_i, 0);
    double first = (double)it.body.layout.joint / (double)it.body.rod.slices;
    body_pose(&it.body, it.kinematics, (Pose){.stretch = 1, .speed = 1});
    assert_near(body_totals(&it.body, it.kinematics).momentum.y,
                -it.area * length * (2 * first + 5 * (1 - first)), 1e-12);
    specimen_free(&it);
}
END_TEST

START_TEST(a_rigid_rotation_gives_no_force)
{
    Specimen it = specimen_new(_i, 0);
    uint64_t seed = (uint64_t)_i;
    Point x = point_unit(random_point(&seed, 1));
    Point y = point_unit(point_cross(x, random_point(&seed, 1))), z = point_cross(x, y);
    for (size_t i = 0; i < vertex_count(&it.body.rod); i++) {
        Point p = vertex_get(&it, it.kinematics.position, i);
        vertex_set(&it, it.kinematics.position, i,
                   (Point){point_dot(p, x), 10 + point_dot(p, y), point_dot(p, z)});
    }
    body_accelerate(&it.body, it.kinematics);
    ck_assert_uint_eq(body_inverted_slice(&it.body), NOT_FOUND);
    for (size_t i = 0; i < vertex_count(&it.body.rod); i++)
        assert_near(point_length(vertex_force(&it, i)), 0, 1e-10);
    specimen_free(&it);
}
END_TEST

/* Deformed at random, under gravity, and partly in the floor. */
START_TEST(forces_are_the_gradient_of_the_energy)
{
    Specimen it = specimen_new(_i, 0);
    uint64_t seed = (uint64_t)_i;
    it.body.layout.gravity = 7;
    body_pose(&it.body, it.kinematics, (Pose){.stretch = 1.2, .tilt = 1, .height = -0.1});
    jostle(&it, it.kinematics.position, &seed, 0.004);
    body_accelerate(&it.body, it.kinematics);
    for (size_t i = 0; i < vertex_count(&it.body.rod); i++) {
        const double h = 1e-6;
        Point at = vertex_get(&it, it.kinematics.position, i), way = random_point(&seed, 1);
        vertex_set(&it, it.kinematics.position, i, point_step(at, h, way));
        double ahead = body_totals(&it.body, it.kinematics).potential;
        vertex_set(&it, it.kinematics.position, i, point_step(at, -h, way));
        double behind = body_totals(&it.body, it.kinematics).potential;
        vertex_set(&it, it.kinematics.position, i, at);
        assert_near(point_dot(vertex_force(&it, i), way), (behind - ahead) / (2 * h), 1e-6);
    }
    specimen_free(&it);
}
END_TEST

START_TEST(a_uniform_stretch_stores_the_textbook_energy)
{
    Specimen it = specimen_new(_i, 0);
    body_make(&it.body, (MaterialLayout){.materials = {{0}, {2600, 1}}, .poisson = 0.3});
    body_pose(&it.body, it.kinematics, (Pose){.stretch = 1.2, .tilt = 0.7});
    const double mu = 1000, lambda = 1500, strain = (1.2 * 1.2 - 1) / 2;
    assert_near(body_totals(&it.body, it.kinematics).potential,
                it.area * length * (mu + lambda / 2) * strain * strain, 1e-11);
    specimen_free(&it);
}
END_TEST

START_TEST(the_stable_steps_are_stable_and_not_timid)
{
    for (int trial = 0; trial < 4; trial++) {
        bool viscous = trial & 1, too_long = trial & 2;
        Specimen it = specimen_new(_i, viscous ? 1000 : 0);
        uint64_t seed = (uint64_t)_i;
        jostle(&it, it.kinematics.velocity, &seed, 1e-6);
        body_accelerate(&it.body, it.kinematics);
        double first = body_totals(&it.body, it.kinematics).kinetic;
        double dt = fmin(body_elastic_step(&it.body, 0), body_viscous_step(&it.body));
        for (int i = 0; i < 300; i++)
            body_leap(&it.body, it.kinematics, it.kinematics, too_long ? 4 * dt : dt);
        ck_assert(too_long != (body_totals(&it.body, it.kinematics).kinetic < 2 * first));
        specimen_free(&it);
    }
}
END_TEST

START_TEST(a_mirrored_zone_has_a_positive_volume_and_no_strain)
{
    Point corners[] = {{1, 1, 1}, {1, 3, 1}, {4, 2, 1}, {2, 5, 6}};
    RestShape rest = rest_shape_of(corners);
    assert_near(rest.volume, 5, 1e-14);
    Point a = point_subtract(corners[1], corners[0]), b = point_subtract(corners[2], corners[0]);
    Point c = point_subtract(corners[3], corners[0]);
    Point f[] = {point_scale(a, rest.xx), point_step(point_scale(a, rest.xy), rest.yy, b),
                 point_step(point_step(point_scale(a, rest.xz), rest.yz, b), rest.zz, c)};
    for (int i = 0; i < 3; i++)
        for (int j = 0; j < 3; j++)
            assert_near(point_dot(f[i], f[j]), i == j, 1e-14);
}
END_TEST

START_TEST(an_inverted_zone_is_found_in_its_slice)
{
    Specimen it = specimen_new(_i, 0);
    size_t last = it.body.rod.slices;
    Point centre = body_get(&it.body, it.kinematics.position, 0, last);
    centre.y -= 1.1 * length / (double)last;
    body_set(&it.body, it.kinematics.position, 0, last, centre);
    body_accelerate(&it.body, it.kinematics);
    ck_assert_uint_eq(body_inverted_slice(&it.body), last - 1);
    specimen_free(&it);
}
END_TEST

void add_tests(TCase *tests)
{
    ADD_TABLE_TEST(tests, the_zones_fill_the_rod_face_to_face, meshes);
    ADD_TABLE_TEST(tests, the_vertices_carry_the_mass_of_both_materials, meshes);
    ADD_TABLE_TEST(tests, a_rigid_rotation_gives_no_force, meshes);
    ADD_TABLE_TEST(tests, forces_are_the_gradient_of_the_energy, meshes);
    ADD_TABLE_TEST(tests, a_uniform_stretch_stores_the_textbook_energy, meshes);
    ADD_TABLE_TEST(tests, the_stable_steps_are_stable_and_not_timid, meshes);
    tcase_add_test(tests, a_mirrored_zone_has_a_positive_volume_and_no_strain);
    ADD_TABLE_TEST(tests, an_inverted_zone_is_found_in_its_slice, meshes);
}
