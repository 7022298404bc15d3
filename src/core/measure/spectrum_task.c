/* Samples a motion for its spectrum. A motion that is too quick for the samples would pass for a
 * slow one: aliasing. So probes are taken between them too. If the samples do not foretell the
 * probes, it starts again at a shorter interval. */
#include <math.h>
#include <stdlib.h>

#include "core/measure/instrument.h"
#include "core/measure/spectrum.h"

enum { DEFAULT_SAMPLES = 16384, REFINEMENT = 4 };
static const double OPEN_ENDED_INTERVAL = 0.01;

/* A probe lies in the middle of each group of samples, at the golden ratio of an interval, with
 * which no frequency keeps step. They are judged after a few groups, and at the end. */
enum { GROUP = 16, FIRST_JUDGEMENT = 16 * GROUP };
static const double PROBE_PLACE = GROUP / 2.0 - 0.618034;

/* Beyond this many samples, a span that the user has not chosen is shortened instead. */
enum { AMPLE_SAMPLES = 1 << 18 };

/* A miss of this share of the signal is rounding, or the steps' error. */
static const double NOISE = 1e-9;

typedef struct {
    Task task;
    LIST(double) samples, probes;
    bool probing, aliased;
    Snapshot *start;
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
    if (!(wanted >= SPECTRUM_LEAST_SAMPLES && wanted <= SPECTRUM_SAMPLE_LIMIT))
        return error_set(error,
                         "a spectrum needs from %d samples to the limit of %d, and this "
                         "would have %.0f",
                         SPECTRUM_LEAST_SAMPLES, SPECTRUM_SAMPLE_LIMIT, fmax(wanted, 0));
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
    free(((Analyser *)task)->probes.items);
    snapshot_free(((Analyser *)task)->start);
    spectrum_destroy(&((Analyser *)task)->spectrum);
}

static void sample_afresh(Analyser *analyser)
{
    analyser->samples.count = analyser->probes.count = 0;
    analyser->probing = analyser->aliased = false;
    task_ask(&analyser->task, analyser->task.from, false);
}

static void begin(Task *task)
{
    Analyser *analyser = (Analyser *)task;
    snapshot_free(analyser->start);
    analyser->start = NULL;
    if (plan_samples(analyser, &task->note))
        sample_afresh(analyser);
    else
        task_fail(task);
}

static bool take_value(Analyser *analyser)
{
    Task *task = &analyser->task;
    if (!task_has_value(task))
        return false;
    if (!analyser->start)
        analyser->start = sim_save(task->sim);
    bool kept = analyser->probing ? LIST_ADD(analyser->probes, task_value(task))
                                  : LIST_ADD(analyser->samples, task_value(task));
    return (kept && analyser->start) || error_no_memory(&task->note);
}

/* By Lagrange's polynomial through a group. */
static double foretell(const double *group)
{
    double sum = 0;
    for (int i = 0; i < GROUP; i++) {
        double term = group[i];
        for (int j = 0; j < GROUP; j++)
            term *= i == j ? 1 : (PROBE_PLACE - j) / (i - j);
        sum += term;
    }
    return sum;
}

/* A jump in the signal spoils only the probes near it; a quick oscillation spoils most. */
static bool is_aliased(const Analyser *analyser)
{
    size_t groups = analyser->samples.count / GROUP;
    double low = INFINITY;
    double high = -INFINITY;
    for (size_t i = 0; i < groups; i++) {
        const double *group = analyser->samples.items + i * GROUP;
        low = fmin(low, fmin(group[0], analyser->probes.items[i]));
        high = fmax(high, fmax(group[0], analyser->probes.items[i]));
    }
    double allowed = SPECTRUM_FAINTEST_PEAK * (high - low) / 4 + NOISE * fmax(high, -low);
    size_t misses = 0;
    for (size_t i = 0; i < groups; i++)
        misses += fabs(foretell(analyser->samples.items + i * GROUP) - analyser->probes.items[i]) >
                  allowed;
    return 2 * misses > groups;
}

static bool refine(Analyser *analyser)
{
    Task *task = &analyser->task;
    const Instrument *instrument = &task->instrument;
    bool chosen_span =
        isfinite(task->until) && (instrument->time.seconds > 0 || instrument->time.formula);
    bool shortens = !chosen_span && analyser->wanted >= AMPLE_SAMPLES;
    Error ignored;
    if (instrument->every.seconds > 0 || instrument->every.formula ||
        analyser->wanted > SPECTRUM_SAMPLE_LIMIT / REFINEMENT || task->every < NOISE * task->from ||
        !sim_restore(task->sim, analyser->start, &ignored))
        return false;
    task->every /= REFINEMENT;
    if (shortens)
        task->until = task->from + (task->until - task->from) / REFINEMENT;
    else
        analyser->wanted *= REFINEMENT;
    sample_afresh(analyser);
    return true;
}

static void resume(Task *task)
{
    Analyser *analyser = (Analyser *)task;
    if (!take_value(analyser)) {
        task_fail(task);
        return;
    }
    size_t count = analyser->samples.count;
    if (!analyser->probing && (count == FIRST_JUDGEMENT || count == analyser->wanted) &&
        is_aliased(analyser)) {
        if (refine(analyser))
            return;
        analyser->aliased = true;
    }
    analyser->probing = !analyser->probing && count % GROUP == GROUP / 2;
    double place = (double)count + (analyser->probing ? PROBE_PLACE - GROUP / 2.0 : 0);
    if (count == analyser->wanted)
        task_finish(task);
    else
        task_ask(task, task->from + place * task->every, false);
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

static void remark_on(Task *task, const Spectrum *spectrum)
{
    enum { TWO_CYCLES = 4 }; /* in crossings */
    const char *name = task_column(task)->name;
    if (((const Analyser *)task)->aliased)
        task_doubt(task,
                   "%s changes too quickly for samples %g s apart, so its peaks may be aliases; "
                   "give a shorter --every or --time",
                   name, task->every);
    else if (spectrum->peak_count == 0)
        error_set(&task->note, "the spectrum of %s has no peak", name);
    else if (spectrum->crossings < TWO_CYCLES)
        task_doubt(task,
                   "the span of %g s is under a period of %s, or little more, so the peaks mean "
                   "nothing; give a longer time",
                   task->until - task->from, name);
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
    if (task->state == TASK_DONE)
        remark_on(task, spectrum);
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
