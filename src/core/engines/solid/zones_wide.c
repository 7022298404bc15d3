/* A zone of Saint Venant-Kirchhoff material. With its edges as the columns of D, and its rest shape
 * R, the deformation is F = D R^-1, the strain E = (F^T F - 1) / 2, the stress
 * S = 2 mu E + lambda tr(E), and the energy volume (mu E:E + lambda tr(E)^2 / 2). The gradient of
 * that by D is volume F S R^-T. */
#include "core/engines/solid/kernels.h"

#include "core/base/wide.h"

/* These pass whole matrices, which only stay in registers if every call is inlined. */
#define INLINE static inline __attribute__((always_inline))

typedef struct {
    Wide x, y, z;
} Vector;

/* By columns. */
typedef struct {
    Vector x, y, z;
} Matrix;

typedef struct {
    Wide xx, yy, zz, xy, xz, yz;
} Symmetric;

INLINE Vector add(Vector a, Vector b)
{
    return (Vector){a.x + b.x, a.y + b.y, a.z + b.z};
}

INLINE Vector subtract(Vector a, Vector b)
{
    return (Vector){a.x - b.x, a.y - b.y, a.z - b.z};
}

INLINE Vector times(Vector a, Wide factor)
{
    return (Vector){a.x * factor, a.y * factor, a.z * factor};
}

INLINE Vector scale(Vector a, double factor)
{
    return times(a, wide_all(factor));
}

INLINE Wide dot(Vector a, Vector b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

INLINE Wide determinant(Matrix m)
{
    Vector a = m.y, b = m.z;
    return dot(m.x, (Vector){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x});
}

INLINE Vector apply(Matrix m, Wide x, Wide y, Wide z)
{
    return add(add(times(m.x, x), times(m.y, y)), times(m.z, z));
}

INLINE Vector load(const double *x, size_t stride)
{
    return (Vector){wide_load(x), wide_load(x + stride), wide_load(x + 2 * stride)};
}

INLINE void store(double *x, size_t stride, Vector value)
{
    wide_store(x, value.x);
    wide_store(x + stride, value.y);
    wide_store(x + 2 * stride, value.z);
}

/* Where a zone's corners are in a vector field, and where their forces go. */
typedef struct {
    size_t stride, offsets[4];
    double *pushes[4];
    RestShape rest;
} Site;

INLINE Site site_of(const ElasticBody *body, const Zone *zone)
{
    Site site = {.stride = body->stride, .rest = zone->rest};
#pragma GCC unroll 4
    for (size_t i = 0; i < 4; i++) {
        size_t row = 3 * site.stride * zone->corners[i].point;
        site.offsets[i] = row + zone->corners[i].level;
        site.pushes[i] = body->pushes[zone->corners[i].level] + row;
    }
    return site;
}

/* F of the positions, or its rate of the velocities. */
INLINE Matrix gradient(const Site *site, const double *field)
{
    const RestShape *rest = &site->rest;
    Vector origin = load(field + site->offsets[0], site->stride);
    Vector a = subtract(load(field + site->offsets[1], site->stride), origin);
    Vector b = subtract(load(field + site->offsets[2], site->stride), origin);
    Vector c = subtract(load(field + site->offsets[3], site->stride), origin);
    return (Matrix){scale(a, rest->xx), add(scale(a, rest->xy), scale(b, rest->yy)),
                    add(add(scale(a, rest->xz), scale(b, rest->yz)), scale(c, rest->zz))};
}

INLINE Symmetric twice_strain(Matrix f)
{
    return (Symmetric){dot(f.x, f.x) - 1, dot(f.y, f.y) - 1, dot(f.z, f.z) - 1,
                       dot(f.x, f.y),     dot(f.x, f.z),     dot(f.y, f.z)};
}

/* Adds the forces of `s`, which is the stress times the volume. */
INLINE void push(const Site *site, size_t slice, Matrix f, Symmetric s)
{
    const RestShape *rest = &site->rest;
    Vector x = apply(f, s.xx, s.xy, s.xz), y = apply(f, s.xy, s.yy, s.yz);
    Vector z = apply(f, s.xz, s.yz, s.zz);
    Vector a = add(add(scale(x, rest->xx), scale(y, rest->xy)), scale(z, rest->xz));
    Vector b = add(scale(y, rest->yy), scale(z, rest->yz));
    Vector c = scale(z, rest->zz);

    size_t stride = site->stride;
    double *to = site->pushes[0] + slice;
    store(to, stride, add(load(to, stride), add(add(a, b), c)));
    to = site->pushes[1] + slice;
    store(to, stride, subtract(load(to, stride), a));
    to = site->pushes[2] + slice;
    store(to, stride, subtract(load(to, stride), b));
    to = site->pushes[3] + slice;
    store(to, stride, subtract(load(to, stride), c));
}

/* The range's end, less the places where no slice starts. */
static size_t slice_end(const Pass *pass)
{
    size_t slices = pass->body->rod.slices;
    return pass->end < slices ? pass->end : slices;
}

static void clear_row(const Pass *pass, double *row)
{
    memset(row + pass->first, 0, (pass->end - pass->first) * sizeof *row);
}

/* Gives the stress times the volume, for the zones from `slice` on. */
typedef Symmetric Stress(const Pass *pass, const Site *site, size_t slice, Matrix f);

INLINE Symmetric elastic_stress(const Pass *pass, const Site *site, size_t slice, Matrix f)
{
    const ElasticBody *body = pass->body;
    WideMask inverted = (WideMask)wide_load(body->inverted + slice) | ~(determinant(f) > 0);
    wide_store(body->inverted + slice, (Wide)inverted);

    Symmetric e = twice_strain(f);
    Wide mu = site->rest.volume * wide_load(body->mu + slice);
    Wide bulk = site->rest.volume / 2 * wide_load(body->lambda + slice) * (e.xx + e.yy + e.zz);
    return (Symmetric){mu * e.xx + bulk, mu * e.yy + bulk, mu * e.zz + bulk,
                       mu * e.xy,        mu * e.xz,        mu * e.yz};
}

/* S = 2 viscosity E' = viscosity (F^T F' + F'^T F), which a rigid spin leaves at 0. */
INLINE Symmetric viscous_stress(const Pass *pass, const Site *site, size_t slice, Matrix f)
{
    Matrix rate = gradient(site, pass->to.velocity + slice);
    Wide eta = site->rest.volume * wide_load(pass->body->viscosity + slice), twice = eta + eta;
    return (Symmetric){twice * dot(f.x, rate.x),
                       twice * dot(f.y, rate.y),
                       twice * dot(f.z, rate.z),
                       eta * (dot(f.x, rate.y) + dot(f.y, rate.x)),
                       eta * (dot(f.x, rate.z) + dot(f.z, rate.x)),
                       eta * (dot(f.y, rate.z) + dot(f.z, rate.y))};
}

/* A zone's arithmetic is one long chain of results that wait for each other. Cut into three loops
 * over a batch, the processor overlaps several zones. */
INLINE void push_tile(const Pass *shared, Stress *stress_of)
{
    enum { BATCH = 8 };
    ElasticBody body = *shared->body; /* copies, which no store can alias */
    Pass pass = *shared;
    pass.body = &body;
    for (size_t level = 0; level < 2; level++)
        memset(body.pushes[level], 0, 3 * body.rod.point_count * body.stride * sizeof(double));
    for (size_t zone = 0; zone < body.rod.zone_count; zone++) {
        Site site = site_of(&body, &body.rod.zones[zone]);
        for (size_t first = 0; first < body.rod.slices; first += (size_t)BATCH * WIDE_COUNT) {
            size_t left = (body.rod.slices - first + WIDE_COUNT - 1) / WIDE_COUNT;
            size_t count = left < BATCH ? left : BATCH;
            Matrix f[BATCH];
            Symmetric stress[BATCH];
            for (size_t i = 0; i < count; i++)
                f[i] = gradient(&site, pass.to.position + first + i * WIDE_COUNT);
            for (size_t i = 0; i < count; i++)
                stress[i] = stress_of(&pass, &site, first + i * WIDE_COUNT, f[i]);
            for (size_t i = 0; i < count; i++)
                push(&site, first + i * WIDE_COUNT, f[i], stress[i]);
        }
    }
}

static void push_elastic_tile(const Pass *pass)
{
    push_tile(pass, elastic_stress);
}

static void push_viscous_tile(const Pass *pass)
{
    push_tile(pass, viscous_stress);
}

static void copy_rows(size_t rows, size_t width, double *to, size_t to_stride, const double *from,
                      size_t from_stride)
{
    for (size_t row = 0; row < rows; row++)
        for (size_t i = 0; i < width; i += WIDE_COUNT)
            wide_store(to + row * to_stride + i, wide_load(from + row * from_stride + i));
}

/* Shows each tile to the kernel as a short rod of its own. */
static void push_tiles(const Pass *pass, Kernel *kernel, bool with_velocities)
{
    const ElasticBody *body = pass->body;
    if (!pass->tile) {
        kernel(pass);
        return;
    }
    size_t rows = 3 * body->rod.point_count, field = rows * TILE_STRIDE, end = slice_end(pass);
    ElasticBody tile = *body;
    Pass part = {.body = &tile, .to = {pass->tile, pass->tile + field, NULL}};
    tile.stride = TILE_STRIDE;
    tile.pushes[0] = pass->tile + 2 * field;
    tile.pushes[1] = pass->tile + 3 * field;
    for (size_t first = pass->first; first < end; first += TILE_SLICES) {
        tile.rod.slices = end - first < TILE_SLICES ? end - first : TILE_SLICES;
        tile.mu = body->mu + first;
        tile.lambda = body->lambda + first;
        tile.viscosity = body->viscosity + first;
        tile.inverted = body->inverted + first;
        size_t stations = wide_padded(tile.rod.slices + 1);
        copy_rows(rows, stations, part.to.position, TILE_STRIDE, pass->to.position + first,
                  body->stride);
        if (with_velocities)
            copy_rows(rows, stations, part.to.velocity, TILE_STRIDE, pass->to.velocity + first,
                      body->stride);
        kernel(&part);
        for (size_t level = 0; level < 2; level++)
            copy_rows(rows, wide_padded(tile.rod.slices), body->pushes[level] + first, body->stride,
                      tile.pushes[level], TILE_STRIDE);
    }
}

void WIDE_NAME(zones_push_elastic)(const Pass *pass)
{
    clear_row(pass, pass->body->inverted);
    push_tiles(pass, push_elastic_tile, false);
}

void WIDE_NAME(zones_push_viscous)(const Pass *pass)
{
    push_tiles(pass, push_viscous_tile, true);
}

void WIDE_NAME(zones_tally_energy)(const Pass *pass)
{
    const ElasticBody body = *pass->body;
    size_t end = slice_end(pass);
    clear_row(pass, body.tally);
    for (size_t i = 0; i < body.rod.zone_count; i++) {
        Site site = site_of(&body, &body.rod.zones[i]);
        for (size_t slice = pass->first; slice < end; slice += WIDE_COUNT) {
            Symmetric e = twice_strain(gradient(&site, pass->to.position + slice));
            Vector normal = {e.xx, e.yy, e.zz}, shear = {e.xy, e.xz, e.yz};
            Wide trace = e.xx + e.yy + e.zz, square = dot(normal, normal) + 2 * dot(shear, shear);
            Wide density = wide_load(body.mu + slice) * square / 4 +
                           wide_load(body.lambda + slice) * trace * trace / 8;
            wide_store(body.tally + slice,
                       wide_load(body.tally + slice) + site.rest.volume * density);
        }
    }
}
