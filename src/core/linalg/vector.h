/* Sums over plain arrays of numbers. */
#pragma once

#include <math.h>
#include <stdbool.h>
#include <stddef.h>

static inline double vector_dot(size_t n, const double *a, const double *b)
{
    double sum = 0;
    for (size_t i = 0; i < n; i++)
        sum += a[i] * b[i];
    return sum;
}

static inline double vector_length(size_t n, const double *a)
{
    return sqrt(vector_dot(n, a, a));
}

/* The greatest absolute value. */
static inline double vector_largest(size_t n, const double *a)
{
    double largest = 0;
    for (size_t i = 0; i < n; i++)
        largest = fabs(a[i]) > largest ? fabs(a[i]) : largest;
    return largest;
}

/* sum += factor * a */
static inline void vector_add(size_t n, double *sum, double factor, const double *a)
{
    for (size_t i = 0; i < n; i++)
        sum[i] += factor * a[i];
}

static inline void vector_scale(size_t n, double *a, double factor)
{
    for (size_t i = 0; i < n; i++)
        a[i] *= factor;
}

static inline bool vector_is_finite(size_t n, const double *a)
{
    double poison = 0;
    for (size_t i = 0; i < n; i++)
        poison += 0 * a[i];
    return poison == 0;
}
