/* The effective potential along one coordinate: the energy with the cyclic momenta held, and the
 * other coordinates at rest. */
#pragma once

#include "core/base/interval.h"
#include "core/measure/routhian.h"
#include "core/measure/task.h"

/* Rows: the coordinate `of`, and potential. Its options are required. */
extern const InstrumentKind instrument_potential;

enum { POTENTIAL_POINT_LIMIT = 1000000 };

typedef struct {
    const char *from, *to; /* formulas in the settings; NULL for potential_span */
    size_t count;          /* 0 for one row, at Task.argument or else at the start */
    bool log;
} PotentialOptions;

/* Holds the sim, with every cyclic momentum but the coordinate's own. NULL on failure. */
Routhian *potential_reduce(const Sim *sim, size_t coordinate, Error *error);

/* A range that shows the well which the sim is in, somewhat beyond where its energy can take it; or
 * a whole turn of an angle. The Routhian must hold the sim. */
Interval potential_span(Routhian *routhian, const Sim *sim, size_t coordinate);
