/* Collects the marks that cycle_detector.c judges. A column turns where its rate passes 0,
 * which a trigger locates. If the rate has no formula, the turning points are interpolated between
 * samples. An angle that goes round without turning is marked once a turn instead. */
#include <math.h>
#include <string.h>

#include "core/measure/cycle_detector.h"
#include "core/measure/instrument.h"
#include "core/measure/lag.h"
#include "core/measure/modes.h"

enum {
    MARK_LIMIT = 8192,
    FIRST_PATIENCE = 512, /* marks, doubled while the motion is still settling */
    PLAIN_SWINGS = 24,    /* marks that will do where steps are dear */
    QUIET_STEPS = 1000000,
    REQUEST_STEPS = 64,
    SAMPLES = 5
};

/* Longer than the universe has lasted, and bigger than anything in it. */
static const double FOREVER = 1e18, RUNAWAY = 1e100;
/* A swing is nothing if it is this share of the largest so far, or of the signal itself. */
static const double DIED_AWAY = 1e-7, ROUNDING = 1e-11;
/* Cycles that should be equal are not, if they differ by this share. */
static const double UNSTEADY = 1e-3;
/* In steady rotation the steps are long, so samples also come this often, in radians. */
static const double SAMPLED_ANGLE = 0.05;

const char *const motion_names[] = {"none", "swing", "rotation", "irregular"};

typedef struct {
    Task task;
    Mark *storage;

    /* All that follows starts from zero. */
    CycleDetector detector;
    bool has_rate;
    double height;    /* the signal now; an atan2 has its whole turns added */
    double direction; /* of the signal: 1 or -1, or 0 until it moves */
    Mark anchor;      /* the last turning point, or the start */
    bool anchor_is_mark, open_ended;
    double last_gap, largest_swing;
    double scale;       /* the largest starting value in the same unit */
    double longest_run; /* an angle that runs further than this is rotating */
    size_t tiny_swings, discarded, patience;
    double quiet_steps;
    Mark samples[SAMPLES];
    size_t sample_count;
} Timer;

static bool create(Task *task, const Sim *sim, Error *error)
{
    Timer *timer = (Timer *)task;
    timer->storage = timer->detector.marks = arena_alloc(&task->arena, MARK_LIMIT * sizeof(Mark));
    Heading motion = {{.name = "motion", .role = COLUMN_WATCH, .unit = {"", 1}},
                      .words = motion_names};
    task->trigger = trigger_on_column(sim, task->of, error);
    return task->trigger && (timer->storage || error_no_memory(error)) &&
           task_add_column(task, "period", (Unit){"s", 1}, error) &&
           task_add_column(task, "amplitude", sim_columns(sim)[task->of].unit, error) &&
           task_add_heading(task, motion, error) &&
           task_add_column(task, "lag", (Unit){"deg", M_PI / 180}, error);
}

static Mark present(const Timer *timer)
{
    return (Mark){sim_time(timer->task.sim), timer->height};
}

static double present_rate(const Timer *timer)
{
    return trigger_rate(timer->task.trigger, timer->task.sim);
}

static bool has_tripped(const Timer *timer)
{
    return timer->task.request.outcome == SIM_TRIPPED && !trigger_was_jump(timer->task.trigger) &&
           !trigger_was_quarter_turn(timer->task.trigger);
}

static void read_height(Timer *timer)
{
    const Column *column = task_column(&timer->task);
    double value = task_value(&timer->task);
    if (column->wraps && column->role == COLUMN_WATCH)
        value += 2 * M_PI * round((timer->height - value) / (2 * M_PI));
    timer->height = value;
}

static void record(Timer *timer, Mark mark)
{
    timer->quiet_steps = 0;
    if (mark.time >= timer->task.from && timer->detector.count < MARK_LIMIT)
        timer->detector.marks[timer->detector.count++] = mark;
}

static void record_turning_point(Timer *timer, Mark mark)
{
    double swing = fabs(mark.height - timer->anchor.height);
    bool tiny = swing <= fmax(DIED_AWAY * timer->largest_swing,
                              ROUNDING * fmax(fabs(mark.height), timer->scale));
    timer->tiny_swings = tiny && timer->anchor_is_mark ? timer->tiny_swings + 1 : 0;
    timer->largest_swing = fmax(timer->largest_swing, swing);
    timer->last_gap = timer->anchor_is_mark ? mark.time - timer->anchor.time : 0;
    timer->anchor = mark;
    timer->anchor_is_mark = true;
    record(timer, mark);
    /* A lone tiny swing is only a kink in a larger one. */
    CycleDetector *detector = &timer->detector;
    detector->died = timer->tiny_swings >= 2 && detector->count >= 2;
    if (detector->died)
        detector->count -= 2;
}

static void await_turning_point(Timer *timer, double direction)
{
    timer->direction = copysign(1, direction);
    trigger_await_turning(timer->task.trigger, timer->direction);
}

static void switch_marks(Timer *timer, bool turns)
{
    timer->discarded += timer->detector.count;
    timer->detector.count = 0;
    timer->detector.turns = turns;
}

static void follow_rotation(Timer *timer)
{
    Mark now = present(timer);
    if (present_rate(timer) * timer->direction < 0) {
        switch_marks(timer, false);
        timer->longest_run = 2 * fabs(now.height - timer->anchor.height);
        timer->anchor = now;
        timer->anchor_is_mark = false;
        await_turning_point(timer, -timer->direction);
    } else if (has_tripped(timer)) {
        record(timer, now);
    }
}

static bool is_a_move(const Timer *timer, double from, double to)
{
    return fabs(to - from) > ROUNDING * fmax(fmax(fabs(from), timer->largest_swing), timer->scale);
}

/* The signal turns at an event if it jumps back, and if it then moves back or has come to rest. */
static void follow_jump(Timer *timer, double leap)
{
    Mark now = present(timer);
    Mark before = {now.time, now.height - leap};
    double direction = timer->direction;
    if (is_a_move(timer, before.height, now.height) && leap * direction <= 0) {
        record_turning_point(timer, before);
        direction = leap;
    }
    double rate = present_rate(timer);
    if (direction == 0)
        return;
    if (rate * direction < 0 || (rate == 0 && is_a_move(timer, timer->anchor.height, now.height))) {
        record_turning_point(timer, now);
        direction = -direction;
    }
    await_turning_point(timer, direction);
}

static void follow_swings(Timer *timer)
{
    Task *task = &timer->task;
    Mark now = present(timer);
    if (task->request.outcome == SIM_TRIPPED && trigger_was_jump(task->trigger)) {
        double leap = trigger_leap(task->trigger, task->sim);
        follow_jump(timer,
                    timer->detector.wraps && fabs(leap) > M_PI ? remainder(leap, 2 * M_PI) : leap);
    } else if (timer->direction == 0) {
        if (present_rate(timer) == 0)
            return;
        record_turning_point(timer, timer->anchor); /* it started from rest */
        await_turning_point(timer, present_rate(timer));
    } else if (has_tripped(timer)) {
        record_turning_point(timer, now);
        await_turning_point(timer, -timer->direction);
    }
    if (timer->detector.wraps && fabs(now.height - timer->anchor.height) > timer->longest_run) {
        switch_marks(timer, true);
        record(timer, now);
        trigger_await_level(task->trigger, task_value(task), timer->direction);
    }
}

/* The turning point of the quartic through the samples, next to the middle one. */
static Mark interpolate_extreme(const Mark *samples, double direction)
{
    double terms[SAMPLES]; /* Newton's divided differences */
    for (size_t i = 0; i < SAMPLES; i++)
        terms[i] = samples[i].height;
    for (size_t order = 1; order < SAMPLES; order++)
        for (size_t i = SAMPLES - 1; i >= order; i--)
            terms[i] = (terms[i] - terms[i - 1]) / (samples[i].time - samples[i - order].time);

    Mark mark = samples[2];
    double early = samples[1].time;
    double late = samples[3].time;
    for (int halvings = 0; halvings < 48; halvings++) {
        mark = (Mark){(early + late) / 2, 0};
        double slope = 0;
        for (size_t i = SAMPLES; i-- > 0;) {
            slope = slope * (mark.time - samples[i].time) + mark.height;
            mark.height = mark.height * (mark.time - samples[i].time) + terms[i];
        }
        *(slope * direction > 0 ? &early : &late) = mark.time;
    }
    /* At a jump or a kink the quartic overshoots. */
    double drop = fmax(fabs(samples[2].height - samples[1].height),
                       fabs(samples[2].height - samples[3].height));
    return fabs(mark.height - samples[2].height) <= drop ? mark : samples[2];
}

static void follow_samples(Timer *timer)
{
    Mark *samples = timer->samples;
    memmove(samples, samples + 1, (SAMPLES - 1) * sizeof *samples);
    samples[SAMPLES - 1] = present(timer);
    double rise = samples[3].height - samples[2].height;
    if (++timer->sample_count < SAMPLES || rise == 0)
        return;
    if (rise * timer->direction < 0)
        record_turning_point(timer, interpolate_extreme(samples, timer->direction));
    timer->direction = copysign(1, rise);
}

static double quickest_turning(const Sim *sim)
{
    double quickest = 0;
    for (size_t i = 0; i < sim_degrees(sim); i++)
        if (sim_columns(sim)[sim_places(sim)->q.first + i].wraps)
            quickest = fmax(quickest, fabs(sim_rates(sim)[i]));
    return quickest;
}

static void ask_for_more(Timer *timer)
{
    Task *task = &timer->task;
    double now = sim_time(task->sim);
    bool triggered = timer->has_rate && timer->direction != 0;
    bool long_steps = sim_has_long_steps(task->sim);
    double steps = triggered ? REQUEST_STEPS : long_steps ? 1.0 / 32 : 1;
    double until = time_after_steps(task->sim, steps);
    if (!timer->has_rate && timer->last_gap > 0 && sim_degrees(task->sim) > 0)
        until = fmin(until, time_after_steps(task->sim, steps / 16) + timer->last_gap / 64);
    if (timer->has_rate && timer->detector.wraps) /* a quarter of a turn at most */
        until = fmin(until, nextafter(now + M_PI / 2 / fabs(present_rate(timer)), INFINITY));
    if (!timer->has_rate)
        until = fmin(until, nextafter(now + SAMPLED_ANGLE / quickest_turning(task->sim), INFINITY));
    timer->quiet_steps += now >= task->from ? fmax(steps, 1) : 0;
    task_ask(task, until, triggered || trigger_reports_jumps(task->trigger));
}

static double largest_in_unit(const Sim *sim, const char *unit)
{
    double largest = 0;
    for (size_t i = 1; unit[0] && i < sim_column_count(sim); i++)
        if (strcmp(sim_columns(sim)[i].unit.name, unit) == 0 && isfinite(sim_values(sim)[i]))
            largest = fmax(largest, fabs(sim_values(sim)[i]));
    return largest;
}

static void begin(Task *task)
{
    Timer *timer = (Timer *)task;
    const Column *column = task_column(task);
    *timer = (Timer){*task,
                     timer->storage,
                     .detector = {timer->storage, .wraps = column->wraps},
                     .has_rate = trigger_has_rate(task->trigger),
                     .height = task_value(task),
                     .anchor = {sim_time(task->sim), task_value(task)},
                     .open_ended = isinf(task->until),
                     .scale = largest_in_unit(task->sim, column->unit.name),
                     .longest_run = 2 * M_PI,
                     .patience = FIRST_PATIENCE};
    task->until = fmin(task->until, FOREVER);
    if (timer->has_rate && present_rate(timer) != 0)
        await_turning_point(timer, present_rate(timer));
    if (modes_is_balanced(task->sim)) /* at the top of a swing, rounding alone would topple it */
        task_finish(task);
    else
        ask_for_more(timer);
}

/* A body of many zones never repeats exactly, and is slow to step. */
static bool has_seen_enough(const Timer *timer)
{
    return sim_degrees(timer->task.sim) == 0 && timer->detector.count % PLAIN_SWINGS == 0 &&
           cycle_read(&timer->detector).motion == MOTION_SWING;
}

static bool has_lost_patience(Timer *timer)
{
    if (timer->discarded + timer->detector.count >= timer->patience) {
        if (!cycle_is_settling(&timer->detector))
            return true;
        timer->patience *= 2;
    }
    return timer->quiet_steps > QUIET_STEPS || fabs(task_value(&timer->task)) > RUNAWAY;
}

/* Dry friction and impacts end a motion outright, with no tiny swings to show it. */
static bool has_come_to_rest(const Timer *timer)
{
    const Sim *sim = timer->task.sim;
    return timer->has_rate && timer->detector.count > 2 && !has_tripped(timer) &&
           sim_ledger(sim).kinetic == 0 && present_rate(timer) == 0 &&
           sim_system(sim)->model->rules.count == 0 && !sim_depends_on_time(sim);
}

static void resume(Task *task)
{
    Timer *timer = (Timer *)task;
    const CycleDetector *detector = &timer->detector;
    if (!task_has_value(task)) {
        task_fail(task);
        return;
    }
    size_t count = detector->count;
    read_height(timer);
    if (!timer->has_rate)
        follow_samples(timer);
    else if (detector->turns)
        follow_rotation(timer);
    else
        follow_swings(timer);

    timer->detector.died |= has_come_to_rest(timer);
    bool marked = detector->count > count;
    if (task_is_over(task) || detector->died || detector->count == MARK_LIMIT ||
        (marked && cycle_is_settled(detector)) ||
        (timer->open_ended && ((marked && has_seen_enough(timer)) || has_lost_patience(timer))))
        task_finish(task);
    else
        ask_for_more(timer);
}

PeriodReading period_reading(const Task *task)
{
    const Timer *timer = (const Timer *)task;
    const CycleDetector *detector = &timer->detector;
    PeriodReading reading = cycle_read(detector);
    /* Going over the top and back again, with too little since to outweigh that. */
    if (detector->count < timer->discarded && timer->discarded > 2 && !detector->died &&
        !cycle_is_settled(detector))
        return (PeriodReading){MOTION_IRREGULAR, NAN, NAN, .interval = NAN,
                               .seen = timer->discarded + detector->count};
    return reading;
}

/* With no unit and in no sine, nothing tells a coordinate that runs on from a length. */
static bool may_be_an_angle(const Timer *timer)
{
    const Column *column = task_column(&timer->task);
    return column->role == COLUMN_COORDINATE && !column->wraps && !column->unit.name[0] &&
           timer->direction != 0 && timer->detector.count <= 1 &&
           fabs(task_value(&timer->task) - timer->anchor.height) > 2 * M_PI;
}

/* A free motion with one freedom that keeps its energy repeats exactly. If this one has not, the
 * steps' error has decided it. */
static bool is_near_a_separatrix(const Timer *timer)
{
    const Sim *sim = timer->task.sim;
    const CycleDetector *detector = &timer->detector;
    if (sim_degrees(sim) != sim_constraint_count(sim) + 1 || sim_ledger(sim).work != 0 ||
        task_column(&timer->task)->role != COLUMN_COORDINATE || sim_depends_on_time(sim))
        return false;
    size_t stride = detector->turns ? 1 : 2;
    if (detector->count <= 2 * stride || timer->discarded > 0)
        return timer->discarded > 0;
    const Mark *last = &detector->marks[detector->count - 1];
    double first_cycle = detector->marks[stride].time - detector->marks[0].time;
    return sim_stepping(sim).dt == 0 && sim_stepping(sim).method != METHOD_EULER &&
           !cycle_is_settled(detector) &&
           fabs((last->time - (last - stride)->time) / first_cycle - 1) > UNSTEADY;
}

static bool has_events(const Sim *sim)
{
    const Model *model = sim_system(sim)->model;
    return model->contacts.count + model->frictions.count + model->rules.count > 0;
}

static void remark_on(Task *task, PeriodReading reading)
{
    const Timer *timer = (const Timer *)task;
    const char *name = task_column(task)->name;
    double now = sim_time(task->sim);
    if (is_near_a_separatrix(timer))
        task_doubt(task,
                   "the cycles of %s differ, though they should not: the motion is within the "
                   "method's error of the top, where swinging turns into going round",
                   name);
    else if (reading.motion != MOTION_NONE && !timer->has_rate && has_events(task->sim))
        task_doubt(task,
                   "%s is only sampled, and may jump at events, which hides its peaks and can hide "
                   "a cycle: time a coordinate instead",
                   name);
    else if (reading.motion == MOTION_IRREGULAR)
        error_set(&task->note,
                  "%s did not repeat up to t = %g; 'pendula spectrum' shows the "
                  "frequencies in it",
                  name, now);
    else if (may_be_an_angle(timer))
        error_set(&task->note,
                  "%s never turned back up to t = %g; if it is an angle, say so to have its "
                  "turns timed: coord %s = 0 deg",
                  name, now, name);
    else if (isnan(reading.period) && (timer->direction == 0 || timer->detector.died))
        error_set(&task->note, "%s is steady by t = %g, and made no whole cycle", name, now);
    else if (isnan(reading.period))
        error_set(&task->note, "%s made no whole cycle up to t = %g", name, now);
    else if (reading.fading)
        task_doubt(task, "the motion is dying away, so this is its first cycle");
    else if (!timer->has_rate && sim_is_piecewise(task->sim) && !cycle_is_settled(&timer->detector))
        task_doubt(task,
                   "%s is only sampled, and may peak at a kink, so trust three digits: a "
                   "coordinate gives more",
                   name);
    else if (reading.repeats > 1)
        error_set(&task->note, "the cycle has %zu %s", reading.repeats,
                  timer->detector.turns ? "turns" : "peaks");
}

static double lag_of(const Task *task, PeriodReading reading)
{
    const CycleDetector *detector = &((const Timer *)task)->detector;
    if (task->instrument.selection.count == 0 || reading.motion != MOTION_SWING ||
        reading.repeats > 1 || reading.fading || detector->count < 2)
        return NAN;
    const Mark *last = &detector->marks[detector->count - 1];
    const Mark *peak = last->height > last[-1].height ? last : last - 1;
    return lag_behind_drive(
        task->sim, (Swing){task->of, reading.period, peak->time, peak->height - reading.amplitude});
}

static void conclude(Task *task)
{
    PeriodReading reading = period_reading(task);
    task_add_row(
        task, (double[]){reading.period, reading.amplitude, reading.motion, lag_of(task, reading)});
    if (task->state == TASK_DONE)
        remark_on(task, reading);
}

/* Near a separatrix the period magnifies the energy's error a thousandfold. */
const InstrumentKind instrument_period = {
    .size = sizeof(Timer),
    .span = INFINITY,
    .tolerance = 1e-14,
    .optional_columns = 1,
    .create = create,
    .begin = begin,
    .resume = resume,
    .conclude = conclude,
};
