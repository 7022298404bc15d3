/* Which of a scene's bodies have just been hit, so that the picture can show it. */
#pragma once

#include "core/sim/sim.h"

/* Zeroed it has nothing to show. */
typedef struct {
    size_t *owners;       /* by coordinate: the first body that it moves, or NOT_FOUND */
    double *struck;       /* by shape: when it was last hit */
    size_t shapes;        /* 0 if the system has no contacts */
    double seen, hardest; /* the time of the last look, and the greatest impulse so far */
} Impacts;

void impacts_init(Impacts *impacts, const Sim *sim, const Scene *scene);
void impacts_destroy(Impacts *impacts);

/* Notes the latest hits, if they have come since the last call. */
void impacts_look(Impacts *impacts, const Sim *sim);

/* Sets Shape.struck for the bodies that were hit no longer ago than `lasting`. */
void impacts_mark(const Impacts *impacts, double now, double lasting, Scene *scene);
