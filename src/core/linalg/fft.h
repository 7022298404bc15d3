/* The discrete Fourier transform. */
#pragma once

#include <stddef.h>

/* X[k] = sum of x[j] exp(-2 pi i j k / n), in place. `n` is a power of two. */
void fft(size_t n, double *real, double *imaginary);
