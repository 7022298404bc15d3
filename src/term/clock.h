/* The only place that reads the time. */
#pragma once

#include <stdint.h>

/* Seconds from an arbitrary instant. It never goes back. */
double clock_seconds(void);

/* That the process has had of the processor, over all its threads. */
double clock_processor_seconds(void);

/* Seconds since 1970. */
int64_t clock_date(void);
