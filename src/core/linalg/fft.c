/* Cooley and Tukey's radix-2 transform, by decimation in time. */
#include "core/linalg/fft.h"

#include <math.h>

#include "core/base/trig.h"

static void reverse_bits(size_t n, double *values)
{
    for (size_t i = 1, mirror = 0; i < n; i++) {
        size_t bit = n / 2;
        for (; mirror & bit; bit /= 2)
            mirror ^= bit;
        mirror |= bit;
        if (i < mirror) {
            double kept = values[i];
            values[i] = values[mirror];
            values[mirror] = kept;
        }
    }
}

void fft(size_t n, double *real, double *imaginary)
{
    reverse_bits(n, real);
    reverse_bits(n, imaginary);
    for (size_t half = 1; half < n; half *= 2)
        for (size_t k = 0; k < half; k++) {
            SineCosine turn = trig_sincos(-M_PI * (double)k / (double)half);
            for (size_t even = k; even < n; even += 2 * half) {
                size_t odd = even + half;
                double x = turn.cosine * real[odd] - turn.sine * imaginary[odd];
                double y = turn.cosine * imaginary[odd] + turn.sine * real[odd];
                real[odd] = real[even] - x;
                imaginary[odd] = imaginary[even] - y;
                real[even] += x;
                imaginary[even] += y;
            }
        }
}
