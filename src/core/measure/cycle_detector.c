/* The verdict is the first of these that fits: an exact cycle; an angle that goes round in equal
 * loops; swings that steadily shrink or grow; a cycle blurred by a transient or by the steps'
 * error; swings of nearly one size and length, with any ripple on them; and otherwise no period at
 * all. */
#include "core/measure/cycle_detector.h"

#include <math.h>

enum { LONGEST_CYCLE = 64, LEAST_WINDOW = 4, LEAST_TREND = 8, LONG_RECORD = 64 };

/* Mismatches, as shares of a swing's size and length. */
static const double EXACT = 1e-8, BLURRED = 1e-3, CONVERGING = 0.02;
/* How much better a long cycle must fit than any shorter one. A transient that alternates as it
 * dies fits twice the true cycle better than that cycle, by the share that it loses each time. */
static const double EXACT_LEAD = 1e-4, BLURRED_LEAD = 1e-3, CONVERGING_LEAD = 0.1;
/* The spread in length and in size that swings may have and still count as regular. A ripple
 * shifts both, so swings that carry one may spread more. */
static const double SMOOTH_SPREAD = 0.03, RIPPLED_SPREAD = 0.15;

static size_t stride_of(const CycleDetector *detector)
{
    return detector->turns ? 1 : 2;
}

static double gap_before(const CycleDetector *detector, size_t i)
{
    return detector->marks[i].time - detector->marks[i - 1].time;
}

static double swing_before(const CycleDetector *detector, size_t i)
{
    return fabs(detector->marks[i].height - detector->marks[i - 1].height);
}

static size_t window_for(size_t lag)
{
    return lag > LEAST_WINDOW ? lag : LEAST_WINDOW;
}

/* How far the `window` marks before `end` are from repeating those `lag` earlier. */
static double mismatch(const CycleDetector *detector, size_t lag, size_t end, size_t window)
{
    if (end > detector->count || end <= lag + window)
        return INFINITY;
    double size = 0;
    double length = 0;
    double size_miss = 0;
    double length_miss = 0;
    for (size_t i = end - window; i < end; i++) {
        double rise = detector->marks[i].height - detector->marks[i - lag].height;
        size_miss = fmax(size_miss, fabs(detector->wraps ? remainder(rise, 2 * M_PI) : rise));
        length_miss =
            fmax(length_miss, fabs(gap_before(detector, i) - gap_before(detector, i - lag)));
        size = fmax(size, swing_before(detector, i));
        length = fmax(length, gap_before(detector, i));
    }
    return size > 0 && length > 0 ? fmax(size_miss / size, length_miss / length) : INFINITY;
}

/* These two give the cycle's length in marks, or 0. */
static size_t find_exact_cycle(const CycleDetector *detector)
{
    size_t stride = stride_of(detector);
    size_t end = detector->count;
    for (size_t lag = stride; lag <= LONGEST_CYCLE * stride; lag += stride) {
        if (mismatch(detector, lag, end, stride) > 1e3 * EXACT) /* a quick look first */
            continue;
        double miss = mismatch(detector, lag, end, window_for(lag));
        bool leads = miss <= EXACT;
        for (size_t shorter = stride; leads && shorter < lag; shorter += stride)
            leads = miss <= EXACT_LEAD * mismatch(detector, shorter, end, window_for(lag));
        if (leads)
            return lag;
    }
    return 0;
}

static size_t long_window(const CycleDetector *detector, size_t lag)
{
    return detector->count / 8 > window_for(lag) ? detector->count / 8 : window_for(lag);
}

static bool is_converging(const CycleDetector *detector, size_t lag)
{
    size_t window = long_window(detector, lag);
    double miss = mismatch(detector, lag, detector->count, window);
    double halfway = mismatch(detector, lag, detector->count / 2, window);
    double fall = fmax(0.5, 1 - (double)detector->count / 800); /* a short record shows less */
    return miss < CONVERGING && halfway < 5 * CONVERGING && miss < fall * halfway &&
           miss < sqrt(fall) * mismatch(detector, lag, detector->count * 3 / 4, window);
}

static size_t find_blurred_cycle(const CycleDetector *detector)
{
    size_t stride = stride_of(detector);
    double best = 1;
    for (size_t lag = stride; lag <= LONGEST_CYCLE * stride; lag += stride) {
        double miss = mismatch(detector, lag, detector->count, long_window(detector, lag));
        if ((miss < BLURRED && miss < BLURRED_LEAD * best) ||
            (miss < CONVERGING_LEAD * best && is_converging(detector, lag)))
            return lag;
        best = fmin(best, miss);
    }
    return 0;
}

bool cycle_is_settled(const CycleDetector *detector)
{
    return find_exact_cycle(detector) > 0;
}

bool cycle_is_settling(const CycleDetector *detector)
{
    for (size_t repeats = 1; repeats <= LONGEST_CYCLE; repeats++)
        if (is_converging(detector, repeats * stride_of(detector)))
            return true;
    return false;
}

/* The middle of the marks from `first` to `last`, and half their range. */
static Mark extent_of(const CycleDetector *detector, size_t first, size_t last, double *half_range)
{
    double low = INFINITY;
    double high = -INFINITY;
    for (size_t i = first; i <= last; i++) {
        low = fmin(low, detector->marks[i].height);
        high = fmax(high, detector->marks[i].height);
    }
    *half_range = (high - low) / 2;
    return (Mark){detector->marks[last].time - detector->marks[first].time, low + *half_range};
}

static void take_cycle(const CycleDetector *detector, size_t first, size_t lag,
                       PeriodReading *reading)
{
    double rise = detector->marks[first + lag].height - detector->marks[first].height;
    bool winds = detector->turns || (detector->wraps && fabs(rise) > 1.9 * M_PI);
    reading->motion = winds ? MOTION_ROTATION : MOTION_SWING;
    reading->period = extent_of(detector, first, first + lag, &reading->amplitude).time;
    reading->repeats = lag / stride_of(detector);
    if (winds)
        reading->amplitude = NAN;
}

/* The first cycle has the least of the steps' error, and the last the least of a transient. */
static bool read_cycle(const CycleDetector *detector, size_t lag, PeriodReading *reading)
{
    if (lag == 0)
        return false;
    size_t window = window_for(lag);
    double early = mismatch(detector, lag, lag + window + 1, window);
    bool no_transient = early <= 10 * mismatch(detector, lag, detector->count, window);
    take_cycle(detector, no_transient ? 0 : detector->count - 1 - lag, lag, reading);
    return true;
}

/* As a top precesses: forward and a little back, by no simple share of a turn each time. */
static bool read_loops(const CycleDetector *detector, PeriodReading *reading)
{
    if (!detector->wraps || detector->turns || detector->count <= LEAST_TREND)
        return false;
    size_t last = (detector->count - 1) / 2 * 2;
    for (size_t i = 3; i <= last; i++) {
        size_t like = 2 - i % 2;
        if (!(fabs(swing_before(detector, i) / swing_before(detector, like) - 1) < BLURRED &&
              fabs(gap_before(detector, i) / gap_before(detector, like) - 1) < BLURRED))
            return false;
    }
    double turns = fabs(detector->marks[last].height - detector->marks[0].height) / (2 * M_PI);
    if (turns < 1)
        return false;
    reading->motion = MOTION_ROTATION;
    reading->period = (detector->marks[last].time - detector->marks[0].time) / turns;
    reading->repeats = 1;
    return true;
}

static double vigour_before(const CycleDetector *detector, size_t i)
{
    return detector->turns ? 1 / gap_before(detector, i) : swing_before(detector, i);
}

/* The logarithm of a ratio of swings that is no rounding, and of one that may be in tiny swings. */
static const double LEAST_GROWTH = 1e-6, EQUAL_SWINGS = 1e-4;

static double growth_between(const CycleDetector *detector, size_t first, size_t last)
{
    return log(vigour_before(detector, last) / vigour_before(detector, first));
}

/* A ball falls as far as it rose, to within rounding. Such a swing is judged by the last like it.
 */
static bool has_shrunk(const CycleDetector *detector, size_t i)
{
    double growth = growth_between(detector, i - 1, i);
    if (fabs(growth) < EQUAL_SWINGS && !detector->turns && detector->count > 3)
        growth = i > 2 ? growth_between(detector, i - 2, i) : growth_between(detector, 1, 3);
    return growth < (detector->died ? LEAST_GROWTH : 0);
}

static bool read_trend(const CycleDetector *detector, PeriodReading *reading)
{
    size_t stride = stride_of(detector);
    size_t last = detector->count - 1;
    bool fading = last > 1 && has_shrunk(detector, last);
    size_t first = last;
    while (first > 1 && has_shrunk(detector, first) == fading)
        first--;
    size_t length = last - first + 1;
    bool is_long = first == 1 || ((detector->died || length >= LEAST_TREND) && 2 * length >= last);
    if (!is_long || length < stride)
        return false;
    /* A few swings may shrink by chance, but then they will hardly keep time as well. */
    for (size_t i = first + 1; length < LEAST_TREND && !detector->died && i <= last; i++)
        if (fabs(log(gap_before(detector, i) / gap_before(detector, i - 1))) > RIPPLED_SPREAD)
            return false;
    size_t quarter = length / 4;
    bool levels_off = fabs(growth_between(detector, last - quarter, last)) <
                      0.01 * fabs(growth_between(detector, first, first + quarter));
    if (levels_off && !detector->died)
        return false;
    while (!detector->turns && detector->wraps && first + 1 < last &&
           swing_before(detector, first) > 2 * M_PI)
        first++; /* it went over the top before it began to swing */
    take_cycle(detector, first - 1, stride, reading);
    reading->fading = growth_between(detector, first, last) < -LEAST_GROWTH;
    return true;
}

typedef struct {
    double least, greatest, sum;
} Spread;

static void spread_add(Spread *spread, double value)
{
    *spread =
        (Spread){fmin(spread->least, value), fmax(spread->greatest, value), spread->sum + value};
}

/* When the signal last rose through a level before a mark, between turning points. */
static double rise_before(const CycleDetector *detector, size_t i, double level)
{
    const Mark *marks = detector->marks;
    while (marks[i - 1].height > level)
        i--;
    double share = (level - marks[i - 1].height) / (marks[i].height - marks[i - 1].height);
    return marks[i - 1].time + acos(1 - 2 * share) / M_PI * gap_before(detector, i);
}

/* Times the rises through the middle, counting only those that come from well below it. */
static bool read_nearly_regular(const CycleDetector *detector, size_t first, PeriodReading *reading)
{
    double half_range;
    double middle = extent_of(detector, first, detector->count - 1, &half_range).height;
    Spread lengths = {INFINITY, 0, 0};
    Spread sizes = lengths;
    size_t rises = 0;
    size_t previous = first;
    double previous_time = 0;
    bool below = false;
    bool rippled = false;
    for (size_t i = first; i < detector->count; i++) {
        below |= detector->marks[i].height < middle - half_range / 2;
        if (!below || detector->marks[i].height <= middle + half_range / 2)
            continue;
        double time = rise_before(detector, i, middle);
        if (rises++ > 0) {
            double size;
            extent_of(detector, previous + 1, i, &size);
            rippled |= i - previous > 2;
            spread_add(&sizes, size);
            spread_add(&lengths, time - previous_time);
        }
        previous = i;
        previous_time = time;
        below = false;
    }
    double span = detector->marks[detector->count - 1].time - detector->marks[first].time;
    double spread = rippled ? RIPPLED_SPREAD : SMOOTH_SPREAD;
    if (rises < 3 || lengths.sum + 3 * lengths.greatest < span ||
        lengths.least < (1 - spread) * lengths.greatest ||
        sizes.least < (1 - spread) * sizes.greatest)
        return false;
    reading->motion = MOTION_SWING;
    reading->period = lengths.sum / (double)(rises - 1);
    reading->amplitude = half_range;
    reading->repeats = 1;
    return true;
}

PeriodReading cycle_read(const CycleDetector *detector)
{
    size_t stride = stride_of(detector);
    size_t count = detector->count;
    PeriodReading reading = {detector->turns ? MOTION_ROTATION : MOTION_NONE, NAN, NAN,
                             .interval = NAN, .seen = count / stride};
    if (count <= stride)
        return reading;
    double half_range;
    double span = extent_of(detector, 0, count - 1, &half_range).time;
    reading.interval = span * (double)stride / (double)(count - 1);

    if (read_cycle(detector, find_exact_cycle(detector), &reading) ||
        read_loops(detector, &reading) || read_trend(detector, &reading) ||
        read_cycle(detector, find_blurred_cycle(detector), &reading))
        return reading;
    if (detector->turns) {
        reading.period = reading.interval;
        reading.repeats = 1;
    } else if (!read_nearly_regular(detector, 0, &reading) &&
               !(count > LONG_RECORD && read_nearly_regular(detector, count / 2, &reading))) {
        reading.motion = MOTION_IRREGULAR;
        reading.amplitude = half_range;
    }
    return reading;
}
