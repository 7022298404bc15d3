/* The chain's two kernels.
 *
 * With w = 1/m, and s[i] and c[i] the sine and cosine of theta[i] - theta[i-1], a rod keeps its
 * length if the tensions satisfy
 *
 *   (w[i-1] + w[i]) T[i] - w[i-1] c[i] T[i-1] - w[i] c[i+1] T[i+1] = l[i] theta[i]'^2 + along[i]
 *
 * and then it turns by
 *
 *   l[i] theta[i]'' = w[i] s[i+1] T[i+1] - w[i-1] s[i] T[i-1] + across[i]
 *
 * where `along` and `across` are the parts of the difference between the accelerations that gravity
 * and drag give to its two ends. The pivot has w = 0. */
#include "core/engines/chain/links.h"

#include "core/base/trig.h"
#include "core/base/wide.h"

static void aim_at_neighbours(Links *links, const double *angles)
{
    size_t n = links->n, i = 1;
    double *bend = links->tension; /* free until they are solved for */
    bend[0] = angles[0];
    for (; i + WIDE_COUNT <= n; i += WIDE_COUNT)
        wide_store(bend + i, wide_load(angles + i) - wide_load(angles + i - 1));
    for (; i < n; i++)
        bend[i] = angles[i] - angles[i - 1];
    WIDE_NAME(trig_sincos_array)(n, bend, links->sine, links->cosine);
}

/* Carries each mass's velocity from link to link in that link's own axes. Returns the power. */
static double apply_drag(Links *links, const double *rates)
{
    double along = 0, across = 0, speeds_squared = 0, last_rate = 0;
    for (size_t i = 0; i < links->n; i++) {
        double near_along = links->cosine[i] * along + links->sine[i] * across;
        double near_across = links->cosine[i] * across - links->sine[i] * along;
        double rate = links->drag * links->inverse_mass[i];
        along = near_along;
        across = near_across + links->length[i] * rates[i];
        links->along[i] = last_rate * near_along - rate * along;
        links->across[i] = last_rate * near_across - rate * across;
        speeds_squared += along * along + across * across;
        last_rate = rate;
    }
    return -links->drag * speeds_squared;
}

/* A pull dies away exponentially along a bent chain. Left alone it would end in subnormal numbers,
 * on which processors are slow. To look at every link would delay the next. */
static inline double without_dregs(double x, size_t link)
{
    return __builtin_expect(link % 8 == 0, 0) && fabs(x) < 1e-140 ? 0 : x;
}

/* Gaussian elimination from the pivot down. Row i's pivot is w[i] + give, where `give` is how
 * readily the mass above yields along rod i. It is found without a subtraction, so masses of any
 * ratio lose no digits; and it is kept as a fraction, so that no row waits for a division. */
static void solve_tensions(Links *links, const double *rates)
{
    const double *w = links->inverse_mass, *sine = links->sine, *cosine = links->cosine;
    const double *mass = links->mass, *length = links->length, *along = links->along;
    double *tension = links->tension;
    double *ratio = links->cosine; /* each takes the place of one that has been used */
    size_t n = links->n;

    double give = 0, over = 1, handed_down = 0;
    for (size_t i = 0; i < n; i++) {
        double pivot = over + mass[i] * give; /* times mass[i] over */
        double share = over / pivot;
        give += w[i] * sine[i + 1] * sine[i + 1] * over;
        over = pivot;
        if (__builtin_expect(over > 1e60, 0)) {
            give /= over;
            over = 1;
        }
        double right = length[i] * rates[i] * rates[i] + along[i] + handed_down;
        ratio[i] = cosine[i + 1] * share;
        tension[i] = right * mass[i] * share;
        handed_down = without_dregs(ratio[i] * right, i);
    }
    double below = 0;
    for (size_t i = n; i-- > 0;)
        tension[i] = below = without_dregs(tension[i] + ratio[i] * below, i);
}

static inline Wide turning_at(const Links *links, size_t i)
{
    const double *w = links->inverse_mass, *sine = links->sine, *tension = links->tension;
    Wide below = wide_load(w + i) * wide_load(sine + i + 1) * wide_load(tension + i + 1);
    Wide above = wide_load(w + i - 1) * wide_load(sine + i) * wide_load(tension + i - 1);
    return (below - above + wide_load(links->across + i)) * wide_load(links->inverse_length + i);
}

static void turn_links(const Links *shared, double *accelerations)
{
    const Links links = *shared; /* a copy, which no store can alias */
    size_t i = 0;
    for (; i + WIDE_COUNT <= links.n; i += WIDE_COUNT)
        wide_store(accelerations + i, turning_at(&links, i));
    Wide rest = turning_at(&links, i);
    for (size_t k = 0; i + k < links.n; k++)
        accelerations[i + k] = rest[k];
}

void WIDE_NAME(links_by_tensions)(Links *links, const double *state, double *out)
{
    size_t n = links->n;
    aim_at_neighbours(links, state);
    links->along[0] = links->across[0] = 0;
    out[n] = links->drag != 0 ? apply_drag(links, state + n) : 0;
    /* Every mass falls alike, so gravity shows only in the link that hangs from the pivot. */
    links->along[0] += links->gravity * links->cosine[0];
    links->across[0] -= links->gravity * links->sine[0];
    solve_tensions(links, state + n);
    turn_links(links, out);
}

/* cos(a - b) = sin a sin b + cos a cos b, so N sines and cosines serve all the pairs. */
void WIDE_NAME(links_fill_matrix)(Links *links, const double *weights, double *matrix)
{
    size_t n = links->n;
    double *x = links->x, *y = links->y;
    for (size_t i = 0; i < n; i += WIDE_COUNT) {
        wide_store(x + i, wide_load(links->length + i) * wide_load(links->sine + i));
        wide_store(y + i, wide_load(links->length + i) * wide_load(links->cosine + i));
    }
    for (size_t i = 0; i < n; i++) {
        double *row = matrix + i * n, row_x = weights[i] * x[i], row_y = weights[i] * y[i];
        size_t j = 0;
        for (; j <= i && j + WIDE_COUNT <= n; j += WIDE_COUNT)
            wide_store(row + j, row_x * wide_load(x + j) + row_y * wide_load(y + j));
        for (; j <= i; j++)
            row[j] = row_x * x[j] + row_y * y[j];
    }
}
