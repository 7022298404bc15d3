/* Any matrix, in complex arithmetic: rotations bring it to Hessenberg's form, and shifted ones make
 * it triangular. */
#include <complex.h>
#include <float.h>
#include <math.h>

#include "core/linalg/eigen.h"

enum { SWEEPS_PER_VALUE = 100, SWEEPS_BEFORE_A_KICK = 10 };

static double size_of(Complex z)
{
    return fabs(creal(z)) + fabs(cimag(z));
}

/* Rotates rows and columns k and k + 1, within first..last, so as to take (x, y) to (length, 0).
 * Rows beyond `bottom` have nothing in those columns. */
static void rotate(size_t n, Complex *a, size_t k, Complex x, Complex y, size_t first, size_t last,
                   size_t bottom)
{
    if (y == 0)
        return;
    double length = hypot(cabs(x), cabs(y));
    Complex c = x / length;
    Complex s = y / length;
    for (size_t j = first; j <= last; j++) {
        Complex upper = a[k * n + j];
        Complex lower = a[(k + 1) * n + j];
        a[k * n + j] = conj(c) * upper + conj(s) * lower;
        a[(k + 1) * n + j] = c * lower - s * upper;
    }
    for (size_t i = first; i <= bottom; i++) {
        Complex left = a[i * n + k];
        Complex right = a[i * n + k + 1];
        a[i * n + k] = c * left + s * right;
        a[i * n + k + 1] = conj(c) * right - conj(s) * left;
    }
}

static void make_hessenberg(size_t n, Complex *a)
{
    for (size_t j = 0; j + 2 < n; j++)
        for (size_t i = n - 1; i > j + 1; i--) {
            rotate(n, a, i - 1, a[(i - 1) * n + j], a[i * n + j], 0, n - 1, n - 1);
            a[i * n + j] = 0;
        }
}

/* The eigenvalue of the last 2 by 2 block that is nearer to its last entry. */
static Complex wilkinson_shift(size_t n, const Complex *a, size_t last)
{
    Complex corner = a[last * n + last];
    Complex half_gap = (a[(last - 1) * n + last - 1] - corner) / 2;
    Complex product = a[last * n + last - 1] * a[(last - 1) * n + last];
    Complex root = csqrt(half_gap * half_gap + product);
    Complex reach = creal(conj(half_gap) * root) < 0 ? half_gap - root : half_gap + root;
    return reach == 0 ? corner : corner - product / reach;
}

static void chase(size_t n, Complex *a, size_t first, size_t last, Complex shift)
{
    for (size_t k = first; k < last; k++) {
        size_t column = k > first ? k - 1 : first;
        Complex x = a[k * n + column] - (k > first ? 0 : shift);
        rotate(n, a, k, x, a[(k + 1) * n + column], first, last, k + 2 < last ? k + 2 : last);
        if (k > first)
            a[(k + 1) * n + column] = 0;
    }
}

bool eigen_general(size_t n, Complex *matrix, Complex *values)
{
    double scale = 0;
    for (size_t i = 0; i < n * n; i++)
        scale = fmax(scale, size_of(matrix[i]));
    make_hessenberg(n, matrix);
    for (size_t last = n; last-- > 0;) {
        for (int sweeps = 1;; sweeps++) {
            size_t first = last;
            while (first > 0 && !(size_of(matrix[first * n + first - 1]) <= DBL_EPSILON * scale))
                first--;
            if (first > 0)
                matrix[first * n + first - 1] = 0;
            if (first == last)
                break;
            if (sweeps > SWEEPS_PER_VALUE)
                return false;
            Complex shift = wilkinson_shift(n, matrix, last);
            if (sweeps % SWEEPS_BEFORE_A_KICK == 0) /* a symmetric spectrum can hold it still */
                shift += size_of(matrix[last * n + last - 1]) * (0.6 + 0.3 * I);
            chase(n, matrix, first, last, shift);
        }
        values[last] = matrix[last * n + last];
    }
    return true;
}

static void exchange(Complex *a, Complex *b)
{
    Complex kept = *a;
    *a = *b;
    *b = kept;
}

void solve_general(size_t n, Complex *matrix, Complex *vector, double least_pivot)
{
    for (size_t k = 0; k < n; k++) {
        size_t best = k;
        for (size_t i = k + 1; i < n; i++)
            best = size_of(matrix[i * n + k]) > size_of(matrix[best * n + k]) ? i : best;
        for (size_t j = k; j < n; j++)
            exchange(&matrix[k * n + j], &matrix[best * n + j]);
        exchange(&vector[k], &vector[best]);
        if (size_of(matrix[k * n + k]) < least_pivot)
            matrix[k * n + k] = least_pivot;
        for (size_t i = k + 1; i < n; i++) {
            Complex factor = matrix[i * n + k] / matrix[k * n + k];
            for (size_t j = k + 1; j < n; j++)
                matrix[i * n + j] -= factor * matrix[k * n + j];
            vector[i] -= factor * vector[k];
        }
    }
    for (size_t k = n; k-- > 0;) {
        for (size_t j = k + 1; j < n; j++)
            vector[k] -= matrix[k * n + j] * vector[j];
        vector[k] /= matrix[k * n + k];
    }
}
