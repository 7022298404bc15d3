/* An elastic rod in motion: Norm Hardy's zones, advanced by a leapfrog.
 *
 * Every slice is cut alike, so the kernels take the same zone of several slices at once, with no
 * gathering. Values at vertices therefore lie in rows along the rod, `stride` long: a scalar field
 * has a row for each point of the section, and a vector field has three, for x, y and z. Places
 * past the last station hold zeros. */
#pragma once

#include "core/base/isa.h"
#include "core/base/thread_pool.h"
#include "core/engines/solid/rod.h"

/* Fields start on a cache line, of BODY_LINE doubles. A long rod is worked on a tile of slices at a
 * time, copied into short rows: these stay in the cache, and out of other threads' way. */
enum { BODY_LINE = 8, TILE_SLICES = 32, TILE_STRIDE = TILE_SLICES + BODY_LINE, TILE_FIELDS = 4 };

typedef enum { GRIP_NONE, GRIP_ONE, GRIP_BOTH } Grip;

typedef struct {
    double young, density;
} Material;

typedef struct {
    Material materials[2];
    size_t joint; /* the first slice of the second material */
    double poisson, viscosity, gravity;
    Grip grip; /* one grip holds station 0 */
} MaterialLayout;

/* Three vector fields, which follow each other in memory. The acceleration leaves out viscosity. */
typedef struct {
    double *position, *velocity, *acceleration;
} Kinematics;

typedef struct {
    Rod rod;
    size_t stride;
    Isa isa;
    ThreadPool *pool; /* may be NULL */
    size_t threads;   /* that the pool was asked for */

    /* From body_make. */
    MaterialLayout layout;
    double *mu, *lambda, *viscosity; /* by slice */
    double *mass, *floor_stiffness;  /* scalar fields */
    double *mobility;                /* 1 / mass, or 0 in a grip */

    /* Scratch. A vertex's force is pushes[0] at its own place and pushes[1] at the place before:
     * each slice writes only its own column, so threads never meet. */
    double *pushes[2];
    double *tiles;    /* TILE_FIELDS vector fields for each thread; NULL if the rod is one tile */
    double *tally;    /* by slice or station: summed in order, whoever filled it */
    double *inverted; /* by slice: not 0 if one of its zones is inside out */

    double *storage;
} ElasticBody;

/* False if memory ran out. Either way body_destroy may follow. */
bool body_init(ElasticBody *body, size_t sides, size_t slices, size_t rings);
void body_destroy(ElasticBody *body);

/* Roughly the bytes that it would take, with that many Kinematics. */
double body_memory(double sides, double slices, double rings, size_t kinematics);

/* Takes that one if its vectors suit the mesh. */
void body_choose_isa(ElasticBody *body, Isa wanted);

/* Shares its work among up to this many threads. If memory runs out it stays as it was. */
bool body_use_threads(ElasticBody *body, size_t threads);

/* Gives it its materials. Call it again after rod_resize. */
void body_make(ElasticBody *body, MaterialLayout layout);

/* The doubles that a Kinematics takes, and its fields within them. */
size_t body_kinematics_size(const ElasticBody *body);
Kinematics body_kinematics(const ElasticBody *body, double *numbers);

Point body_get(const ElasticBody *body, const double *field, size_t point, size_t station);
void body_set(const ElasticBody *body, double *field, size_t point, size_t station, Point value);

/* The longest steps at which the leapfrog is sure to stay stable, near a uniform stretch by
 * `strain`; the second is infinite without viscosity. */
double body_elastic_step(const ElasticBody *body, double strain);
double body_viscous_step(const ElasticBody *body);

/* Works out the accelerations from the positions. */
void body_accelerate(ElasticBody *body, Kinematics kinematics);

/* One step, which may be in place. Returns the work of the viscous forces. */
double body_leap(ElasticBody *body, Kinematics from, Kinematics to, double dt);

/* After either of those: the first slice with a zone that is inside out, or NOT_FOUND. */
size_t body_inverted_slice(const ElasticBody *body);

typedef struct {
    double kinetic, potential;
    Point centre, momentum, angular_momentum; /* the last about the centre of mass */
    double span, floor_force;
} Totals;

Totals body_totals(ElasticBody *body, Kinematics kinematics);
