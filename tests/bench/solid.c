/* Times one leapfrog step of the solid against a plain loop that takes one zone at a time. */
#include <string.h>

#include "bench/subject.h"
#include "bench/timing.h"
#include "core/engines/solid/rod.h"
#include "core/system/point.h"

#define DT 1e-5

enum { STEPS = 200, ROUNDS = 15 };

/* An upright rod that starts stretched, far above the floor. */
static const char *const settings[] = {
    "sides=10", "slices=20",   "rings=3",      "length=1", "radius=0.1", "young=2.6e6", "g=0",
    "height=1", "poisson=0.3", "density=1000", "tilt=0",   "strain=0.1", NULL};
static const double mu = 1e6, lambda = 1.5e6, density = 1000, stretch = 1.1;

typedef struct {
    Point position, velocity, force;
    double inverse_mass;
} Vertex;

typedef struct {
    uint32_t corners[4];
    RestShape rest;
    double mu, lambda;
} PlainZone;

typedef struct {
    Rod rod;
    size_t vertex_count, zone_count;
    Vertex *start, *vertices;
    PlainZone *zones;
    bool inverted;
} Plain;

static Plain plain_new(void)
{
    Plain plain = {0};
    Rod *rod = &plain.rod;
    insist(rod_init(rod, 10, 20, 3), "no memory");
    rod_resize(rod, 1, 0.1);
    plain.vertex_count = rod->point_count * (rod->slices + 1);
    plain.zone_count = rod->zone_count * rod->slices;
    plain.start = array_new(plain.vertex_count, sizeof(Vertex));
    plain.vertices = array_new(plain.vertex_count, sizeof(Vertex));
    plain.zones = array_new(plain.zone_count, sizeof(PlainZone));
    double *masses = array_new(plain.vertex_count, sizeof(double));
    for (size_t i = 0; i < plain.zone_count; i++) {
        const Zone *zone = &rod->zones[i % rod->zone_count];
        plain.zones[i] = (PlainZone){.rest = zone->rest, .mu = mu, .lambda = lambda};
        for (size_t j = 0; j < 4; j++) {
            size_t station = i / rod->zone_count + zone->corners[j].level;
            size_t vertex = station * rod->point_count + zone->corners[j].point;
            plain.zones[i].corners[j] = (uint32_t)vertex;
            masses[vertex] += density * zone->rest.volume / 4;
        }
    }
    for (size_t i = 0; i < plain.vertex_count; i++) {
        Point rest = rod_rest_position(rod, i % rod->point_count, i / rod->point_count);
        plain.start[i] =
            (Vertex){.position = {rest.x, stretch * rest.y, rest.z}, .inverse_mass = 1 / masses[i]};
    }
    free(masses);
    return plain;
}

static inline Point mix(Point a, double x, Point b, double y, Point c, double z)
{
    return point_step(point_step(point_scale(a, x), y, b), z, c);
}

/* The same arithmetic as the kernel's, with no more operations. */
static void push_zone(Plain *plain, const PlainZone *zone)
{
    Vertex *v0 = &plain->vertices[zone->corners[0]], *v1 = &plain->vertices[zone->corners[1]];
    Vertex *v2 = &plain->vertices[zone->corners[2]], *v3 = &plain->vertices[zone->corners[3]];
    const RestShape *r = &zone->rest;
    Point a = point_subtract(v1->position, v0->position);
    Point b = point_subtract(v2->position, v0->position);
    Point c = point_subtract(v3->position, v0->position);
    Point x = point_scale(a, r->xx), y = point_step(point_scale(a, r->xy), r->yy, b);
    Point z = mix(a, r->xz, b, r->yz, c, r->zz);
    plain->inverted |= !(point_dot(x, point_cross(y, z)) > 0);

    double xx = point_dot(x, x) - 1, yy = point_dot(y, y) - 1, zz = point_dot(z, z) - 1;
    double shear = r->volume * zone->mu, bulk = r->volume * zone->lambda * (xx + yy + zz) / 2;
    double xy = shear * point_dot(x, y), xz = shear * point_dot(x, z), yz = shear * point_dot(y, z);
    Point px = mix(x, shear * xx + bulk, y, xy, z, xz),
          py = mix(x, xy, y, shear * yy + bulk, z, yz);
    Point pz = mix(x, xz, y, yz, z, shear * zz + bulk);

    a = mix(px, r->xx, py, r->xy, pz, r->xz);
    b = point_step(point_scale(py, r->yy), r->yz, pz);
    c = point_scale(pz, r->zz);
    v0->force = point_add(v0->force, point_add(point_add(a, b), c));
    v1->force = point_subtract(v1->force, a);
    v2->force = point_subtract(v2->force, b);
    v3->force = point_subtract(v3->force, c);
}

static void plain_run(void *context)
{
    Plain *plain = context;
    memcpy(plain->vertices, plain->start, plain->vertex_count * sizeof(Vertex));
    for (int step = 0; step < STEPS; step++) {
        for (size_t i = 0; i < plain->zone_count; i++)
            push_zone(plain, &plain->zones[i]);
        double kick = step == 0 ? DT / 2 : DT;
        for (Vertex *v = plain->vertices; v < plain->vertices + plain->vertex_count; v++) {
            v->velocity = point_step(v->velocity, kick * v->inverse_mass, v->force);
            v->position = point_step(v->position, DT, v->velocity);
            v->force = (Point){0};
        }
    }
}

/* Of a section's centre of mass. */
static double height_of(const Plain *plain, size_t station)
{
    const Vertex *section = plain->vertices + station * plain->rod.point_count;
    double moment = 0, mass = 0;
    for (size_t i = 0; i < plain->rod.point_count; i++) {
        moment += section[i].position.y / section[i].inverse_mass;
        mass += 1 / section[i].inverse_mass;
    }
    return moment / mass;
}

static void against_plain_loop(void)
{
    Plain plain = plain_new();
    Subject best = subject_open("solid", settings, (Stepping){.dt = DT}, STEPS);
    Subject narrow =
        subject_open("solid", settings, (Stepping){.dt = DT, .isa = ISA_BASELINE}, STEPS);
    Contender contenders[] = {
        {subject_run, &best, 0}, {subject_run, &narrow, 0}, {plain_run, &plain, 0}};
    race(contenders, COUNT(contenders), ROUNDS, cpu_seconds);

    double span = height_of(&plain, plain.rod.slices) - height_of(&plain, 0);
    double our_span = sim_values(best.sim)[sim_find_column(best.sim, "span", &(Error){0})];
    insist(!plain.inverted && fabs(span - our_span) < 1e-9,
           "the solid and the plain loop disagree");

    double to_ns = 1e9 / STEPS / (double)plain.zone_count;
    printf("Solid, 5,400 zones: %.3g ns a zone (%.3g at the baseline width), plain loop %.3g ns: ",
           to_ns * contenders[0].seconds, to_ns * contenders[1].seconds,
           to_ns * contenders[2].seconds);
    report_ratio(contenders[2].seconds / contenders[0].seconds, "times as fast", 3, true);
    subject_close(&best);
    subject_close(&narrow);
    rod_destroy(&plain.rod);
    free(plain.start);
    free(plain.vertices);
    free(plain.zones);
}

static void on_two_threads(void)
{
    const char *const large[] = {"sides=8", "slices=127", "rings=6", NULL};
    Subject one = subject_open("solid", large, (Stepping){.dt = DT}, 20);
    Subject two = subject_open("solid", large, (Stepping){.dt = DT, .threads = 2}, 20);
    Contender contenders[] = {{subject_run, &one, 0}, {subject_run, &two, 0}};
    race(contenders, COUNT(contenders), ROUNDS, wall_seconds);
    printf("Solid, 109,728 zones: two threads are %.3g times as fast as one\n",
           contenders[0].seconds / contenders[1].seconds);
    subject_close(&one);
    subject_close(&two);
}

static void default_drop(void)
{
    Subject drop = subject_open("solid", (const char *[]){NULL}, (Stepping){0}, 0);
    drop.until = 5;
    Contender contender = {subject_run, &drop, 0};
    race(&contender, 1, 3, cpu_seconds);
    printf("Solid, the default drop in real time: %.2g%% of a core\n",
           100 * contender.seconds / drop.until);
    subject_close(&drop);
}

int main(void)
{
    against_plain_loop();
    on_two_threads();
    default_drop();
    return EXIT_SUCCESS;
}
