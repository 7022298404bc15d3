/* Moving a running copy into a lane and out again. For batch.c. */
#pragma once

#include "core/sim/batch.h"
#include "core/sim/lanes.h"

/* False if memory ran out. Destroy the block either way. */
bool block_init(LaneBlock *block, const Sim *prototype);
void block_destroy(LaneBlock *block);

/* The tape that a sim would run on lanes, or NULL; and giving an empty block one. */
const Tape *lane_motion(const Sim *sim);
bool block_adopt_motion(LaneBlock *block, const Tape *motion);

/* Whether a request can share a block with those that it holds. */
bool block_suits(const LaneBlock *block, const AdvanceRequest *request);

/* Whether one that has used up its latest step is likely to have uneventful ones ahead. */
bool lane_is_ready(const AdvanceRequest *request);

/* False, with the lane left empty, if memory ran out. */
bool load_lane(LaneBlock *block, size_t lane, const AdvanceRequest *request);

/* Only the end of the latest step comes back, so the sim's present moves there. `requests` are
 * those of the whole block. */
void store_lane(LaneBlock *block, size_t lane, const AdvanceRequest *requests);
