/* Blackman's window keeps a strong line's side lobes near a thousandth of it, so that anything
 * higher is a line of its own. Padding to twice the length lets a parabola place each peak. */
#include "core/measure/spectrum.h"

#include <stdlib.h>
#include <string.h>

#include "core/base/trig.h"
#include "core/linalg/fft.h"
#include "core/linalg/vector.h"
#include "core/measure/instrument.h"

enum { LEAST_SAMPLES = 16, DEFAULT_SAMPLES = 16384 };
static const double FAINTEST_PEAK = 3e-3, ROUNDING = 1e-12;
static const double OPEN_ENDED_INTERVAL = 0.01;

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
    double least = fmax(noise, FAINTEST_PEAK * vector_largest(spectrum->count, a));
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
    if (count < LEAST_SAMPLES)
        return true;
    size_t n = LEAST_SAMPLES;
    while (n < 2 * count)
        n *= 2;
    if (!array_reserve(&spectrum->amplitudes, &spectrum->capacity, 2 * n, sizeof(double)))
        return false;
    double *real = spectrum->amplitudes;
    double *imaginary = real + n;
    memset(real, 0, 2 * n * sizeof *real);
    double weight = taper(samples, count, real);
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

typedef struct {
    Task task;
    LIST(double) samples;
    size_t wanted;
    Spectrum spectrum;
} Analyser;

static bool plan_samples(Analyser *analyser, Error *error)
{
    Task *task = &analyser->task;
    double span = task->until - task->from;
    if (task->every == 0)
        task->every = isinf(span) ? OPEN_ENDED_INTERVAL : span / DEFAULT_SAMPLES;
    double wanted = isinf(span) ? DEFAULT_SAMPLES : floor(span / task->every + 1e-9);
    if (!(wanted >= LEAST_SAMPLES && wanted <= SPECTRUM_SAMPLE_LIMIT))
        return error_set(error,
                         "a spectrum needs from %d samples to the limit of %d, and this "
                         "would have %.0f",
                         LEAST_SAMPLES, SPECTRUM_SAMPLE_LIMIT, fmax(wanted, 0));
    analyser->wanted = (size_t)wanted;
    return true;
}

static bool create(Task *task, const Sim *sim, Error *error)
{
    return plan_samples((Analyser *)task, error) &&
           task_add_column(task, "frequency", (Unit){"Hz", 1}, error) &&
           task_add_column(task, "omega", (Unit){"rad/s", 1}, error) &&
           task_add_column(task, "amplitude", sim_columns(sim)[task->of].unit, error);
}

static void destroy(Task *task)
{
    free(((Analyser *)task)->samples.items);
    spectrum_destroy(&((Analyser *)task)->spectrum);
}

static void begin(Task *task)
{
    ((Analyser *)task)->samples.count = 0;
    if (plan_samples((Analyser *)task, &task->note))
        task_ask(task, task->from, false);
    else
        task_fail(task);
}

static bool take_sample(Analyser *analyser)
{
    Task *task = &analyser->task;
    if (!task_has_value(task))
        return false;
    return LIST_ADD(analyser->samples, task_value(task)) || error_no_memory(&task->note);
}

static void resume(Task *task)
{
    Analyser *analyser = (Analyser *)task;
    if (!take_sample(analyser))
        task_fail(task);
    else if (analyser->samples.count == analyser->wanted)
        task_finish(task);
    else
        task_ask(task, task->from + (double)analyser->samples.count * task->every, false);
}

const Spectrum *spectrum_reading(Task *task)
{
    Analyser *analyser = (Analyser *)task;
    bool analysed = spectrum_analyse(&analyser->spectrum, analyser->samples.items,
                                     analyser->samples.count, task->every);
    return analysed ? &analyser->spectrum : NULL;
}

static void add_line(Task *task, Peak line)
{
    task_add_row(task, (double[]){line.frequency, 2 * M_PI * line.frequency, line.amplitude});
}

static void conclude(Task *task)
{
    const Spectrum *spectrum = spectrum_reading(task);
    if (!spectrum) {
        error_no_memory(&task->note);
        task_fail(task);
        return;
    }
    const SpectrumOptions *options = task->instrument.options;
    bool only_peaks = options && options->peaks;
    for (size_t i = 0; only_peaks && i < spectrum->peak_count; i++)
        add_line(task, spectrum->peaks[i]);
    for (size_t k = 0; !only_peaks && k < spectrum->count; k++)
        add_line(task, (Peak){(double)k * spectrum->spacing, spectrum->amplitudes[k]});
    if (spectrum->peak_count == 0 && task->state == TASK_DONE)
        error_set(&task->note, "the spectrum of %s has no peak", task_column(task)->name);
}

const InstrumentKind instrument_spectrum = {
    .size = sizeof(Analyser),
    .span = 200,
    .create = create,
    .destroy = destroy,
    .begin = begin,
    .resume = resume,
    .conclude = conclude,
};
