#include "core/engines/solid/elastic_body.h"

#include <stdlib.h>

#include "core/base/wide.h"
#include "core/engines/solid/kernels.h"
#include "core/system/point.h"

/* Under the rod's end, the floor yields like this share of the rod's own length, whatever the mesh:
 * stiff enough for a sharp bounce, and soft enough to spread a blow on a corner. */
#define FLOOR_GIVE 0.03

static size_t scalar_size(const ElasticBody *body)
{
    return body->rod.point_count * body->stride;
}

/* Short rods keep to narrower vectors, since padding would double their memory. */
static size_t stride_for(size_t slices)
{
    if (slices == 1)
        return 2;
    return slices < WIDE_PADDING ? WIDE_PADDING : (slices / BODY_LINE + 1) * BODY_LINE;
}

static size_t tile_count(const ElasticBody *body)
{
    return (body->rod.slices + TILE_SLICES - 1) / TILE_SLICES;
}

static size_t tile_size(const ElasticBody *body)
{
    return body->rod.point_count * 3 * TILE_STRIDE * TILE_FIELDS;
}

/* In scalar fields: those of body_init, and those of a Kinematics. */
enum { OWN_FIELDS = 9, KINEMATIC_FIELDS = 9 };

double body_memory(double sides, double slices, double rings, size_t kinematics)
{
    double points = 1 + sides * rings * (rings + 1) / 2;
    double stride = slices <= TILE_SLICES ? (double)stride_for((size_t)slices) : slices + BODY_LINE;
    double fields = OWN_FIELDS + KINEMATIC_FIELDS * (double)kinematics;
    return points * (sizeof(Point) + fields * stride * sizeof(double)) +
           rod_zone_total(sides, 1, rings) * sizeof(Zone);
}

void body_choose_isa(ElasticBody *body, Isa wanted)
{
    body->isa = wanted == ISA_BEST && body->stride % WIDEST_PADDING != 0 ? ISA_AVX2 : wanted;
    if (body->stride % WIDE_PADDING != 0)
        body->isa = ISA_BASELINE;
}

bool body_init(ElasticBody *body, size_t sides, size_t slices, size_t rings)
{
    *body = (ElasticBody){.stride = stride_for(slices)};
    body_choose_isa(body, ISA_BEST);
    if (!rod_init(&body->rod, sides, slices, rings))
        return false;

    size_t row = body->stride, scalar = scalar_size(body);
    struct {
        double **array;
        size_t size;
    } parts[] = {{&body->mu, row},
                 {&body->lambda, row},
                 {&body->viscosity, row},
                 {&body->tally, row},
                 {&body->inverted, row},
                 {&body->mass, scalar},
                 {&body->floor_stiffness, scalar},
                 {&body->mobility, scalar},
                 {&body->pushes[0], 3 * scalar},
                 {&body->pushes[1], 3 * scalar}};

    /* Zeros go before each, since the first vertex looks at the place before its own. */
    size_t total = 0;
    for (size_t i = 0; i < COUNT(parts); i++)
        total += BODY_LINE + parts[i].size;
    double *next = body->storage = array_new(total, sizeof(double));
    for (size_t i = 0; next && i < COUNT(parts); i++) {
        *parts[i].array = next + BODY_LINE;
        next += BODY_LINE + parts[i].size;
    }
    return body->storage && body_use_threads(body, 1);
}

bool body_use_threads(ElasticBody *body, size_t threads)
{
    size_t tiles = tile_count(body);
    threads = threads < 1 ? 1 : threads < tiles ? threads : tiles;
    if (tiles == 1 || threads == body->threads)
        return true;
    double *scratch = array_new(threads * tile_size(body), sizeof *scratch);
    if (!scratch)
        return false;
    free(body->tiles);
    thread_pool_free(body->pool);
    body->tiles = scratch;
    body->pool = thread_pool_new(threads);
    body->threads = threads;
    return true;
}

void body_destroy(ElasticBody *body)
{
    thread_pool_free(body->pool);
    rod_destroy(&body->rod);
    free(body->storage);
    free(body->tiles);
}

size_t body_kinematics_size(const ElasticBody *body)
{
    return KINEMATIC_FIELDS * scalar_size(body);
}

Kinematics body_kinematics(const ElasticBody *body, double *numbers)
{
    size_t field = 3 * scalar_size(body);
    return (Kinematics){numbers, numbers + field, numbers + 2 * field};
}

Point body_get(const ElasticBody *body, const double *field, size_t point, size_t station)
{
    const double *x = field + 3 * point * body->stride + station;
    return (Point){x[0], x[body->stride], x[2 * body->stride]};
}

void body_set(const ElasticBody *body, double *field, size_t point, size_t station, Point value)
{
    double *x = field + 3 * point * body->stride + station;
    x[0] = value.x;
    x[body->stride] = value.y;
    x[2 * body->stride] = value.z;
}

/* With g the gradients of a zone's four shape functions, G = sum of g g^T says how thin it is. No
 * vibration of a mesh is faster than that of its fastest zone alone, for which
 * omega^2 <= 4 (lambda trace(G) + 2 mu largest_eigenvalue(G)) / density. */
typedef struct {
    double trace, largest;
} Thinness;

static Thinness zone_thinness(const RestShape *rest)
{
    Point g[4] = {{rest->xx, rest->xy, rest->xz}, {0, rest->yy, rest->yz}, {0, 0, rest->zz}};
    g[3] = point_scale(point_add(point_add(g[0], g[1]), g[2]), -1);
    double trace = 0, square = 0;
    for (size_t i = 0; i < 4; i++) {
        trace += point_dot(g[i], g[i]);
        for (size_t j = 0; j < 4; j++)
            square += point_dot(g[i], g[j]) * point_dot(g[i], g[j]);
    }
    /* Three numbers of this sum and sum of squares have none larger. */
    double largest = trace / 3 + sqrt(fmax(0, 2 * (square - trace * trace / 3) / 3));
    return (Thinness){trace, largest};
}

static Thinness rod_thinness(const Rod *rod)
{
    Thinness most = {0};
    for (size_t i = 0; i < rod->zone_count; i++) {
        Thinness zone = zone_thinness(&rod->zones[i].rest);
        most = (Thinness){fmax(most.trace, zone.trace), fmax(most.largest, zone.largest)};
    }
    return most;
}

static const Material *material_at(const ElasticBody *body, size_t slice)
{
    return &body->layout.materials[slice >= body->layout.joint];
}

/* The floor is a spring under each vertex, in proportion to its mass. An end face carries half a
 * slice, so its springs come to young / (FLOOR_GIVE length) for each unit of area. */
static double floor_omega_squared(const ElasticBody *body, size_t slice)
{
    const Material *material = material_at(body, slice);
    double length = body->rod.length, thickness = length / (double)body->rod.slices;
    return material->young / (FLOOR_GIVE * length) / (material->density * thickness / 2);
}

/* Each zone gives a quarter of its mass to each corner. */
static void share_out_mass(ElasticBody *body)
{
    const Rod *rod = &body->rod;
    memset(body->mass, 0, scalar_size(body) * sizeof(double));
    memset(body->floor_stiffness, 0, scalar_size(body) * sizeof(double));
    for (size_t i = 0; i < rod->zone_count; i++)
        for (size_t slice = 0; slice < rod->slices; slice++) {
            const Zone *zone = &rod->zones[i];
            double mass = material_at(body, slice)->density * zone->rest.volume / 4;
            double stiffness = mass * floor_omega_squared(body, slice);
            for (const Corner *corner = zone->corners; corner < zone->corners + 4; corner++) {
                size_t vertex = corner->point * body->stride + slice + corner->level;
                body->mass[vertex] += mass;
                body->floor_stiffness[vertex] += stiffness;
            }
        }
}

void body_make(ElasticBody *body, MaterialLayout layout)
{
    const Rod *rod = &body->rod;
    body->layout = layout;
    for (size_t slice = 0; slice < rod->slices; slice++) {
        body->mu[slice] = material_at(body, slice)->young / (2 * (1 + layout.poisson));
        body->lambda[slice] = 2 * body->mu[slice] * layout.poisson / (1 - 2 * layout.poisson);
        body->viscosity[slice] = layout.viscosity;
    }
    share_out_mass(body);
    for (size_t point = 0; point < rod->point_count; point++)
        for (size_t station = 0; station <= rod->slices; station++) {
            size_t vertex = point * body->stride + station;
            bool held = (station == 0 && layout.grip != GRIP_NONE) ||
                        (station == rod->slices && layout.grip == GRIP_BOTH);
            body->mobility[vertex] = held ? 0 : 1 / body->mass[vertex];
        }
}

/* Stretched by s, the material is (3 s^2 - 1) / 2 times as stiff. */
static double fastest_omega_squared(const ElasticBody *body, size_t slice, double stretch)
{
    Thinness thinness = rod_thinness(&body->rod);
    double stiffness =
        4 * fmax(0, body->lambda[slice]) * thinness.trace + 8 * body->mu[slice] * thinness.largest;
    return stiffness * (3 * stretch * stretch - 1) / 2 / material_at(body, slice)->density +
           floor_omega_squared(body, slice);
}

/* A leapfrog is stable while omega dt < 2. The two end slices show all the materials there are. */
double body_elastic_step(const ElasticBody *body, double strain)
{
    double stretch = 1 + fmax(0, strain);
    return 2 / sqrt(fmax(fastest_omega_squared(body, 0, stretch),
                         fastest_omega_squared(body, body->rod.slices - 1, stretch)));
}

/* The viscous kick is stable while dt times the quickest rate of decay is below 2. */
double body_viscous_step(const ElasticBody *body)
{
    if (body->layout.viscosity == 0)
        return INFINITY;
    double density =
        fmin(material_at(body, 0)->density, material_at(body, body->rod.slices - 1)->density);
    return density / (4 * body->layout.viscosity * rod_thinness(&body->rod).largest);
}

typedef struct {
    Kernel *kernel;
    Pass pass;
} Job;

static void run_share(void *context, size_t member, size_t size)
{
    const Job *job = context;
    Pass pass = job->pass;
    const ElasticBody *body = pass.body;
    size_t tiles = tile_count(body);
    pass.first = tiles * member / size * TILE_SLICES;
    pass.end = member + 1 == size ? body->stride : tiles * (member + 1) / size * TILE_SLICES;
    pass.tile = body->tiles ? body->tiles + member * tile_size(body) : NULL;
    job->kernel(&pass);
}

static void run(Kernel *kernel, Pass pass)
{
    thread_pool_run(pass.body->pool, run_share, &(Job){kernel, pass});
}

static double sum_tally(const ElasticBody *body)
{
    double sum = 0;
    for (size_t i = 0; i <= body->rod.slices; i++)
        sum += body->tally[i];
    return sum;
}

static void push_and_kick(Pass pass)
{
    run(WIDEST_PICK(zones_push_elastic, pass.body->isa), pass);
    run(WIDEST_PICK(vertices_kick, pass.body->isa), pass);
}

void body_accelerate(ElasticBody *body, Kinematics kinematics)
{
    push_and_kick((Pass){.body = body, .to = kinematics});
}

/* Viscosity acts in a kick of its own, when positions and velocities are of the same instant. */
double body_leap(ElasticBody *body, Kinematics from, Kinematics to, double dt)
{
    Pass pass = {.body = body, .from = from, .to = to, .dt = dt};
    run(WIDEST_PICK(vertices_drift, body->isa), pass);
    push_and_kick(pass);
    if (body->layout.viscosity == 0)
        return 0;
    run(WIDEST_PICK(zones_push_viscous, body->isa), pass);
    run(WIDEST_PICK(vertices_damp, body->isa), pass);
    return sum_tally(body);
}

size_t body_inverted_slice(const ElasticBody *body)
{
    for (size_t slice = 0; slice < body->rod.slices; slice++)
        if (body->inverted[slice] != 0)
            return slice;
    return NOT_FOUND;
}

/* Of a section's mass: its middle vertex alone would rattle. */
static Point centre_of(const ElasticBody *body, const double *position, size_t station)
{
    Point moment = {0};
    double total = 0;
    for (size_t point = 0; point < body->rod.point_count; point++) {
        double mass = body->mass[point * body->stride + station];
        moment = point_step(moment, mass, body_get(body, position, point, station));
        total += mass;
    }
    return point_scale(moment, 1 / total);
}

Totals body_totals(ElasticBody *body, Kinematics kinematics)
{
    run(WIDEST_PICK(zones_tally_energy, body->isa), (Pass){.body = body, .to = kinematics});
    Totals totals = {.potential = sum_tally(body)};

    /* Moments are taken about a vertex, so that they keep their digits far from the origin. */
    const Rod *rod = &body->rod;
    Point base = body_get(body, kinematics.position, 0, 0), moment = {0}, turning = {0};
    double total_mass = 0;
    for (size_t point = 0; point < rod->point_count; point++)
        for (size_t station = 0; station <= rod->slices; station++) {
            size_t vertex = point * body->stride + station;
            Point position = body_get(body, kinematics.position, point, station);
            Point velocity = body_get(body, kinematics.velocity, point, station);
            Point arm = point_subtract(position, base);
            double mass = body->mass[vertex], depth = position.y < 0 ? -position.y : 0;
            total_mass += mass;
            moment = point_step(moment, mass, arm);
            turning = point_step(turning, mass, point_cross(arm, velocity));
            totals.momentum = point_step(totals.momentum, mass, velocity);
            totals.kinetic += mass * point_dot(velocity, velocity) / 2;
            totals.floor_force += body->floor_stiffness[vertex] * depth;
            totals.potential += body->floor_stiffness[vertex] * depth * depth / 2;
        }

    Point arm = point_scale(moment, 1 / total_mass);
    totals.centre = point_add(base, arm);
    totals.potential += total_mass * body->layout.gravity * totals.centre.y;
    totals.angular_momentum = point_subtract(turning, point_cross(arm, totals.momentum));
    totals.span = point_length(point_subtract(centre_of(body, kinematics.position, rod->slices),
                                              centre_of(body, kinematics.position, 0)));
    return totals;
}
