/* Symmetric matrices: reflections make them tridiagonal, and shifted rotations diagonal. */
#include "core/linalg/eigen.h"

#include <float.h>
#include <string.h>

#include "core/linalg/vector.h"

enum { SWEEPS_PER_VALUE = 60 };

/* Applies H = 1 - 2 v v^T, which acts from index `first` on: A becomes H A H and Q becomes H Q.
 * `work` has room for n numbers. */
static void reflect(size_t n, size_t first, const double *v, double *a, double *q, double *work)
{
    size_t size = n - first;
    double *corner = a + first * n + first;
    for (size_t i = 0; i < size; i++)
        work[i] = vector_dot(size, corner + i * n, v);
    vector_add(size, work, -vector_dot(size, work, v), v);
    for (size_t i = 0; i < size; i++)
        for (size_t j = 0; j < size; j++)
            corner[i * n + j] -= 2 * (v[i] * work[j] + work[i] * v[j]);

    memset(work, 0, n * sizeof *work);
    for (size_t i = 0; i < size; i++)
        vector_add(n, work, v[i], q + (first + i) * n);
    for (size_t i = 0; i < size; i++)
        vector_add(n, q + (first + i) * n, -2 * v[i], work);
}

/* Leaves the diagonal in `diagonal`, and the entries beside it at the start of `a`. */
static void make_tridiagonal(size_t n, double *a, double *diagonal, double *q)
{
    for (size_t k = 0; k + 2 < n; k++) {
        double *v = a + k * n + k + 1;
        size_t size = n - k - 1;
        if (vector_length(size - 1, v + 1) == 0)
            continue;
        double beside = -copysign(vector_length(size, v), v[0]);
        v[0] -= beside;
        vector_scale(size, v, 1 / vector_length(size, v));
        reflect(n, k + 1, v, a, q, diagonal);
        v[0] = beside;
    }
    for (size_t k = 0; k < n; k++)
        diagonal[k] = a[k * n + k];
    for (size_t k = 0; k + 1 < n; k++)
        a[k] = a[k * n + k + 1];
}

static void rotate_rows(size_t n, double *upper, double c, double s)
{
    double *lower = upper + n;
    for (size_t j = 0; j < n; j++) {
        double kept = upper[j];
        upper[j] = c * kept + s * lower[j];
        lower[j] = c * lower[j] - s * kept;
    }
}

/* One implicit step with Wilkinson's shift on the rows first..last: it chases a bulge down. */
static void chase(size_t n, size_t first, size_t last, double *d, double *e, double *q)
{
    double half_gap = (d[last - 1] - d[last]) / 2;
    double reach = half_gap + copysign(hypot(half_gap, e[last - 1]), half_gap);
    double x = d[first] - (d[last] - e[last - 1] * (e[last - 1] / reach));
    double bulge = e[first];
    for (size_t k = first; k < last; k++) {
        double length = hypot(x, bulge);
        double c = length > 0 ? x / length : 1;
        double s = length > 0 ? bulge / length : 0;
        if (k > first)
            e[k - 1] = length;
        double mixed = s * (d[k + 1] - d[k]) + 2 * c * e[k];
        d[k] += s * mixed;
        d[k + 1] -= s * mixed;
        x = e[k] = c * mixed - e[k];
        if (k + 1 < last) {
            bulge = s * e[k + 1];
            e[k + 1] *= c;
        }
        rotate_rows(n, q + k * n, c, s);
    }
}

static bool is_split(const double *d, const double *e, size_t k)
{
    return fabs(e[k]) <= DBL_EPSILON * fmax(fabs(d[k]) + fabs(d[k + 1]), DBL_EPSILON);
}

static void sort_pairs(size_t n, double *values, double *vectors, double *work)
{
    for (size_t i = 0; i < n; i++) {
        size_t least = i;
        for (size_t j = i + 1; j < n; j++)
            least = values[j] < values[least] ? j : least;
        double kept = values[i];
        values[i] = values[least];
        values[least] = kept;
        memcpy(work, vectors + i * n, n * sizeof *work);
        memmove(vectors + i * n, vectors + least * n, n * sizeof *work);
        memcpy(vectors + least * n, work, n * sizeof *work);
    }
}

bool eigen_symmetric(size_t n, double *matrix, double *values, double *vectors)
{
    double scale = fmax(vector_largest(n * n, matrix), DBL_MIN);
    for (size_t i = 0; i < n * n; i++) {
        matrix[i] /= scale;
        vectors[i] = i % (n + 1) == 0;
    }
    make_tridiagonal(n, matrix, values, vectors);
    size_t sweeps = 0;
    for (size_t last = n > 0 ? n - 1 : 0; last > 0;) {
        size_t first = last;
        while (first > 0 && !is_split(values, matrix, first - 1))
            first--;
        if (first == last)
            last--;
        else if (sweeps++ < SWEEPS_PER_VALUE * n)
            chase(n, first, last, values, matrix, vectors);
        else
            return false;
    }
    vector_scale(n, values, scale);
    sort_pairs(n, values, vectors, matrix);
    return isfinite(vector_length(n * n, vectors));
}
