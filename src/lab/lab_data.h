/* Measurements for the lab to lay over its time plot. */
#pragma once

#include "core/data/observations.h"

typedef struct LabData {
    Observations observations;
    Strings free; /* the names to offer for a fit, which also declare the matches' constants */
} LabData;
