/* The only place that reads the time. */
#pragma once

#include <stdint.h>

/* Seconds from an arbitrary instant. It never goes back. */
double clock_seconds(void);

/* Seconds since 1970. */
int64_t clock_date(void);
