#include "lab/ramps.h"

#include <math.h>

static const double step_seconds = 0.02;

void ramps_cancel(Ramps *ramps, SettingKey key)
{
    for (size_t i = ramps->count; i-- > 0;)
        if (ramps->items[i].key.setting == key.setting && ramps->items[i].key.part == key.part)
            ramps->items[i] = ramps->items[--ramps->count];
}

bool ramps_add(Ramps *ramps, SettingKey key, double from, double to, double seconds)
{
    ramps_cancel(ramps, key);
    if (ramps->count == MOST_RAMPS)
        return false;
    if (ramps->count == 0)
        ramps->wait = step_seconds;
    ramps->items[ramps->count++] = (Ramp){key, from, to, fmax(round(seconds / step_seconds), 1), 0};
    return true;
}

size_t ramps_step(Ramps *ramps, SettingKey keys[MOST_RAMPS], double values[MOST_RAMPS])
{
    size_t count = ramps->count;
    for (size_t i = count; i-- > 0;) {
        Ramp *ramp = &ramps->items[i];
        double s = ++ramp->taken / ramp->steps, eased = s * s * (3 - 2 * s); /* smoothstep */
        keys[i] = ramp->key;
        values[i] = s < 1 ? ramp->from + eased * (ramp->to - ramp->from) : ramp->to;
        if (s >= 1)
            *ramp = ramps->items[--ramps->count];
    }
    ramps->wait = step_seconds;
    return count;
}
