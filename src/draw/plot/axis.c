#include "draw/plot/axis.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

/* A narrower range than this share of its values is rounding noise. */
static const double NARROWEST = 1e-13;
/* Far enough inside a double's range that differences and changes of unit stay finite. */
static const double LARGEST = 1e290;
static const double SLACK = 1e-9;

Axis axis_named(const char *label, Unit unit)
{
    return (Axis){.label = label, .unit = unit, .low = INFINITY, .high = -INFINITY};
}

Axis axis_of_column(const Column *column)
{
    Axis axis = axis_named(column->name, column->unit);
    axis.wraps = column->wraps;
    return axis;
}

static double factor_of(const Axis *axis)
{
    return axis->unit.factor > 0 ? axis->unit.factor : 1;
}

static bool is_in_degrees(const Axis *axis)
{
    return axis->unit.name && strcmp(axis->unit.name, "deg") == 0;
}

static double as_shown(const Axis *axis, double value)
{
    if (!(fabs(value) < LARGEST) || (axis->log && value <= 0))
        return NAN;
    return axis->wraps && fabs(value) > M_PI ? remainder(value, 2 * M_PI) : value;
}

void axis_include(Axis *axis, double value)
{
    value = as_shown(axis, value);
    if (value < axis->low)
        axis->low = value;
    if (value > axis->high)
        axis->high = value;
}

Axis axis_proper(Axis axis)
{
    if (!(axis.low <= axis.high) || !(fmax(-axis.low, axis.high) < 10 * LARGEST))
        axis.low = axis.high = axis.log ? 1 : 0;
    if (axis.log && axis.low <= 0) {
        axis.high = axis.high > 0 ? axis.high : 1;
        axis.low = axis.high * 1e-6;
    }
    double size = fmax(fabs(axis.low), fabs(axis.high));
    if (axis.high - axis.low > fmax(NARROWEST * size, 1 / LARGEST))
        return axis;
    double margin = size > 1 / LARGEST ? size / 10 : factor_of(&axis);
    axis.low = axis.log ? axis.low / 2 : axis.low - margin;
    axis.high += margin;
    return axis;
}

/* In the axis's unit. Angles go by fractions of a turn. */
static double tick_step(const Axis *axis, int intervals)
{
    double least = (axis->high - axis->low) / factor_of(axis) / intervals * (1 - SLACK);
    if (!is_in_degrees(axis) || least <= 10)
        return number_round_up(axis->whole ? fmax(least, 1) : least);
    static const double angles[] = {15, 30, 45, 90, 180};
    for (size_t i = 0; i < COUNT(angles); i++)
        if (least <= angles[i])
            return angles[i];
    return 360 * number_round_up(least / 360);
}

void axis_round(Axis *axis)
{
    *axis = axis_proper(*axis);
    double factor = factor_of(axis);
    if (axis->log) {
        axis->low = factor * pow(10, floor(log10(axis->low / factor) + SLACK));
        axis->high = factor * pow(10, ceil(log10(axis->high / factor) - SLACK));
        return;
    }
    double step = factor * tick_step(axis, 10);
    axis->low = step * floor(axis->low / step + SLACK);
    axis->high = step * ceil(axis->high / step - SLACK);
}

double axis_share(const Axis *axis, double value)
{
    value = as_shown(axis, value);
    if (axis->log)
        return (log(value) - log(axis->low)) / (log(axis->high) - log(axis->low));
    return (value - axis->low) / (axis->high - axis->low);
}

double axis_value(const Axis *axis, double share)
{
    if (axis->log)
        return exp(log(axis->low) + share * (log(axis->high) - log(axis->low)));
    return axis->low + share * (axis->high - axis->low);
}

static void add_tick(Ticks *ticks, const Axis *axis, double shown, Numeral label)
{
    if (ticks->count == TICK_LIMIT)
        return;
    int width = (int)strlen(label.text);
    ticks->widest = width > ticks->widest ? width : ticks->widest;
    ticks->values[ticks->count] = fmin(fmax(shown * factor_of(axis), axis->low), axis->high);
    ticks->labels[ticks->count++] = label;
}

/* All the labels of an axis have the same decimals, unless they need exponents. */
static Numeral linear_label(double value, double step, double largest)
{
    int last_place = (int)floor(log10(step) + SLACK);
    if (value == 0 || largest >= 1e6 || largest < 1e-3)
        return number_brief(value, (int)floor(log10(largest)) - last_place + 2);
    Numeral label;
    snprintf(label.text, sizeof label.text, "%.*f", last_place < 0 ? -last_place : 0, value);
    return label;
}

static Ticks linear_ticks(const Axis *axis, int intervals)
{
    Ticks ticks = {0};
    double low = axis->low / factor_of(axis);
    double high = axis->high / factor_of(axis);
    double step = tick_step(axis, intervals);
    double first = ceil(low / step - SLACK);
    for (int i = 0; i < TICK_LIMIT && first + i <= high / step + SLACK; i++) {
        double value = (first + i) * step + 0.0;
        add_tick(&ticks, axis, value, linear_label(value, step, fmax(-low, high)));
    }
    return ticks;
}

/* Powers of ten, with 2 and 5 between them where there is room. */
static Ticks log_ticks(const Axis *axis, int intervals)
{
    Ticks ticks = {0};
    double low = log10(axis->low) - log10(factor_of(axis)) - SLACK;
    double high = log10(axis->high) - log10(factor_of(axis)) + SLACK;
    int stride = (int)number_round_up(fmax(1, (high - low - 4 * SLACK) / intervals));
    static const double leads[] = {1, 2, 5};
    size_t lead_count = 3 * (high - low) <= intervals ? COUNT(leads) : 1;
    for (int power = stride * (int)floor(low / stride); power <= high; power += stride)
        for (size_t i = 0; i < lead_count; i++) {
            double value = leads[i] * pow(10, power);
            if (log10(value) >= low && log10(value) <= high)
                add_tick(&ticks, axis, value, number_brief(value, 1));
        }
    return ticks;
}

Ticks axis_ticks(const Axis *axis, int intervals)
{
    bool decades = axis->log && axis->high >= 10 * axis->low;
    Ticks ticks = {0};
    /* A single tick would give no scale. */
    for (int n = intervals < 1 ? 1 : intervals; ticks.count < 2 && n < intervals + 8; n++) {
        int most = n < TICK_LIMIT ? n : TICK_LIMIT - 1;
        ticks = decades ? log_ticks(axis, most) : linear_ticks(axis, most);
    }
    return ticks;
}

void axis_title(const Axis *axis, Look look, Text *out)
{
    text_add(out, axis->label ? symbols_of(look, axis->label).text : "");
    if (axis->unit.name && axis->unit.name[0])
        text_printf(out, axis->label ? " (%s)" : "(%s)", symbols_of(look, axis->unit.name).text);
}
