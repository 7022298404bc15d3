#include "lab/history.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "draw/must.h"

enum { MOST_SAMPLES = 16384, FEWEST_SAMPLES = 4, MOST_BYTES = 16 << 20 };

void history_init(History *history, size_t columns, double interval)
{
    size_t capacity = MOST_BYTES / sizeof(double) / columns;
    capacity = capacity > MOST_SAMPLES ? MOST_SAMPLES : capacity;
    capacity = capacity < FEWEST_SAMPLES ? FEWEST_SAMPLES : capacity;
    *history = (History){.columns = columns, .interval = interval, .capacity = capacity};
    history->values = must(calloc(capacity * columns, sizeof(double)));
}

void history_destroy(History *history)
{
    free(history->values);
    *history = (History){0};
}

static double *slot(const History *history, size_t row)
{
    return history->values + (history->first + row) % history->capacity * history->columns;
}

const double *history_row(const History *history, size_t row)
{
    return slot(history, row);
}

double history_next_time(const History *history)
{
    return (double)(history->first + history->count) * history->interval;
}

void history_add(History *history, const double *values)
{
    memcpy(slot(history, history->count), values, history->columns * sizeof *values);
    if (history->count < history->capacity)
        history->count++;
    else
        history->first++;
}

void history_cut(History *history, double t)
{
    while (history->count > 0 && history_row(history, history->count - 1)[0] > t)
        history->count--;
    if (history->count == 0)
        history->first = (size_t)ceil(t / history->interval);
}
