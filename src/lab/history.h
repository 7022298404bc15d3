/* The recent past of a run: its columns at evenly spaced times, in bounded memory. */
#pragma once

#include <stddef.h>

typedef struct {
    size_t columns;
    double interval; /* sample number k is at t = k interval */
    size_t first;    /* the number of the oldest sample that is kept */
    size_t count;
    size_t capacity;
    double *values;
} History;

/* It keeps 16,384 samples, or fewer if they are very wide. */
void history_init(History *history, size_t columns, double interval);
void history_destroy(History *history);

/* The values by column, as sim_values gave them. Row 0 is the oldest, and `count - 1` the newest.
 */
const double *history_row(const History *history, size_t row);

/* The time of the sample that history_add expects. */
double history_next_time(const History *history);
void history_add(History *history, const double *values);

/* Forgets the samples after time `t`. */
void history_cut(History *history, double t);
