#include "core/engines/chain/links.h"

#include <stdlib.h>

#include "core/base/trig.h"
#include "core/base/wide.h"
#include "core/linalg/cholesky.h"

bool links_init(Links *links, size_t n)
{
    *links = (Links){.n = n};
    double **arrays[] = {
        &links->mass, &links->length, &links->inverse_mass, &links->inverse_length, &links->carried,
        &links->sine, &links->cosine, &links->along,        &links->across,         &links->x,
        &links->y,    &links->tension};
    size_t stride = wide_padded(n) + 3 * (size_t)WIDE_PADDING;
    links->storage = array_new(COUNT(arrays) * stride, sizeof(double));
    if (!links->storage)
        return false;
    for (size_t i = 0; i < COUNT(arrays); i++)
        *arrays[i] = links->storage + i * stride + WIDE_PADDING;
    return true;
}

void links_destroy(Links *links)
{
    free(links->storage);
}

void links_prepare(Links *links)
{
    for (size_t i = links->n; i-- > 0;) {
        links->inverse_mass[i] = 1 / links->mass[i];
        links->inverse_length[i] = 1 / links->length[i];
        links->carried[i] = links->carried[i + 1] + links->mass[i];
        links->along[i] = links->across[i] = 0;
    }
}

void links_aim(Links *links, const double *angles)
{
    WIDE_PICK(trig_sincos_array, links->isa)(links->n, angles, links->sine, links->cosine);
}

/* F[i] is l[i] times the part across link i of all that acts on the masses from i on: weight, drag,
 * and minus mass times the centripetal accelerations. Returns the power of the drag. */
static double generalized_force(Links *links, const double *rates, double *force)
{
    double *push_x = links->x, *push_y = links->y;
    double vx = 0, vy = 0, ax = 0, ay = -links->gravity, speeds_squared = 0;
    for (size_t i = 0; i < links->n; i++) {
        double speed = links->length[i] * rates[i];
        vx += speed * links->cosine[i];
        vy += speed * links->sine[i];
        ax += speed * rates[i] * links->sine[i];
        ay -= speed * rates[i] * links->cosine[i];
        push_x[i] = links->mass[i] * ax - links->drag * vx;
        push_y[i] = links->mass[i] * ay - links->drag * vy;
        speeds_squared += vx * vx + vy * vy;
    }
    double x = 0, y = 0;
    for (size_t i = links->n; i-- > 0;) {
        x += push_x[i];
        y += push_y[i];
        force[i] = links->length[i] * (x * links->cosine[i] + y * links->sine[i]);
    }
    return -links->drag * speeds_squared;
}

size_t links_by_matrix(Links *links, const double *state, double *out)
{
    size_t n = links->n;
    links_aim(links, state);
    out[n] = generalized_force(links, state + n, out);
    WIDE_PICK(links_fill_matrix, links->isa)(links, links->carried, links->matrix);
    size_t singular = cholesky_factor(n, links->matrix);
    if (singular == NOT_FOUND)
        cholesky_solve(n, links->matrix, out);
    else
        for (size_t i = 0; i < n; i++)
            out[i] = NAN;
    return singular;
}

LinkEnergies links_energies(Links *links, const double *state)
{
    const double *rates = state + links->n;
    LinkEnergies energies = {0};
    double vx = 0, vy = 0, height = 0;
    links_aim(links, state);
    for (size_t i = 0; i < links->n; i++) {
        vx += links->length[i] * rates[i] * links->cosine[i];
        vy += links->length[i] * rates[i] * links->sine[i];
        height -= links->length[i] * links->cosine[i];
        energies.kinetic += links->mass[i] * (vx * vx + vy * vy) / 2;
        energies.potential += links->mass[i] * links->gravity * height;
    }
    return energies;
}
