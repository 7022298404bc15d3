/* Blackman's window keeps a strong line's side lobes near a thousandth of it, so that anything
 * higher is a line of its own. Padding to twice the length lets a parabola place each peak. */
#include "core/measure/spectrum.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/base/trig.h"
#include "core/linalg/fft.h"
#include "core/linalg/vector.h"

static const double ROUNDING = 1e-12;

static double blackman(double place)
{
    double cosine = trig_sincos(M_PI * place).cosine;
    return 0.34 + cosine * (0.5 + 0.16 * cosine);
}

/* Writes the samples less their best line, through the window; returns the window's sum. */
static double taper(const double *samples, size_t count, double *out)
{
    double middle = (double)(count - 1) / 2;
    double weight = 0;
    double mean = 0;
    double moment = 0;
    double spread = 0;
    for (size_t i = 0; i < count; i++) {
        double place = ((double)i - middle) / middle;
        out[i] = blackman(place);
        weight += out[i];
        mean += out[i] * (samples[i] - samples[0]);
        moment += out[i] * (samples[i] - samples[0]) * place;
        spread += out[i] * place * place;
    }
    for (size_t i = 0; i < count; i++) {
        double line = mean / weight + moment / spread * ((double)i - middle) / middle;
        out[i] *= samples[i] - samples[0] - line;
    }
    return weight;
}

static void rank_peak(Spectrum *spectrum, Peak peak)
{
    size_t place = spectrum->peak_count;
    for (; place > 0 && spectrum->peaks[place - 1].amplitude < peak.amplitude; place--)
        if (place < SPECTRUM_PEAK_LIMIT)
            spectrum->peaks[place] = spectrum->peaks[place - 1];
    if (place < SPECTRUM_PEAK_LIMIT)
        spectrum->peaks[place] = peak;
    spectrum->peak_count += spectrum->peak_count < SPECTRUM_PEAK_LIMIT;
}

static void find_peaks(Spectrum *spectrum, double noise)
{
    const double *a = spectrum->amplitudes;
    double least = fmax(noise, SPECTRUM_FAINTEST_PEAK * vector_largest(spectrum->count, a));
    size_t last_heard = 0;
    for (size_t k = 1; k + 1 < spectrum->count; k++) {
        last_heard = a[k] > 3 * least ? k : last_heard;
        if (a[k] <= least || a[k] <= a[k - 1] || a[k] < a[k + 1] || a[k - 1] * a[k + 1] == 0)
            continue;
        double left = log(a[k - 1] / a[k]);
        double right = log(a[k + 1] / a[k]);
        double shift = left + right < 0 ? (left - right) / (2 * (left + right)) : 0;
        rank_peak(spectrum, (Peak){((double)k + shift) * spectrum->spacing,
                                   a[k] * exp((right - left) * shift / 4)});
    }
    double bins = (double)(spectrum->count - 1);
    spectrum->top = spectrum->spacing * (last_heard ? fmin(1.25 * (double)last_heard, bins) : bins);
}

bool spectrum_analyse(Spectrum *spectrum, const double *samples, size_t count, double interval)
{
    spectrum->count = spectrum->peak_count = 0;
    if (count < SPECTRUM_LEAST_SAMPLES)
        return true;
    size_t n = SPECTRUM_LEAST_SAMPLES;
    while (n < 2 * count)
        n *= 2;
    if (!array_reserve(&spectrum->amplitudes, &spectrum->capacity, 2 * n, sizeof(double)))
        return false;
    double *real = spectrum->amplitudes;
    double *imaginary = real + n;
    memset(real, 0, 2 * n * sizeof *real);
    double weight = taper(samples, count, real);
    spectrum->crossings = 0;
    for (size_t i = 2; i + 1 < count; i++)
        spectrum->crossings += (real[i] > 0) != (real[i - 1] > 0);
    fft(n, real, imaginary);
    spectrum->count = n / 2 + 1;
    spectrum->spacing = 1 / ((double)n * interval);
    for (size_t k = 0; k < spectrum->count; k++)
        real[k] = 2 * hypot(real[k], imaginary[k]) / weight;
    find_peaks(spectrum, ROUNDING * vector_largest(count, samples));
    return true;
}

void spectrum_destroy(Spectrum *spectrum)
{
    free(spectrum->amplitudes);
    *spectrum = (Spectrum){0};
}
