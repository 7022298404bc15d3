/* Small oscillations about the equilibrium that a sim would sink to from its present position. If
 * it is close to an unstable one, or has nowhere to sink to, they are about the nearest instead. */
#pragma once

#include "core/measure/routhian.h"
#include "core/measure/task.h"

/* A row for each mode: mode, omega_squared, omega and the shape. */
extern const InstrumentKind instrument_modes;

typedef struct {
    bool decay;         /* add the decay and the shape's rates, for damped and gyroscopic modes */
    const bool *cyclic; /* for modes about a steady motion: which of `degrees` coordinates to hold
                           the momenta of */
    size_t degrees;
} ModesOptions;

/* The work goes as the cube: about 30 ms for 100 coordinates, and ten times that with damping. */
enum { MODES_COORDINATE_LIMIT = 500, MODES_DAMPED_LIMIT = 200 };

/* The motion goes as exp(-decay t) cos(omega t). */
typedef struct {
    double omega_squared; /* for a mode that runs away without swinging, minus its rate squared */
    double omega;         /* nan if it is unstable; 0 if it is free or overdamped */
    double decay;         /* negative if it grows */
    bool unstable;
    const double *shape; /* the coordinates when the largest is at 1, and then their rates */
} Mode;

typedef struct {
    size_t degrees, count; /* there is one mode fewer for each constraint */
    double *equilibrium;
    Mode *modes; /* the lowest first; then the second, quicker decay of each overdamped one */
    bool damped, gyroscopic;
    bool at_kink; /* the force has no one slope at the equilibrium */
    Arena arena;
} Modes;

/* Leaves the sim's state alone. Call modes_destroy afterwards, even if it fails. */
bool modes_find(Modes *modes, Sim *sim, Error *error);
void modes_destroy(Modes *modes);

/* The same about a steady motion, in the coordinates that remain in a Routhian that holds the sim.
 */
bool modes_find_steady(Modes *modes, Sim *sim, Routhian *routhian, Error *error);

/* Whether the equations have terms, at the present position, that call for ModesOptions.decay. */
bool modes_may_decay(Sim *sim, Routhian *routhian); /* the Routhian may be NULL */

/* Whether the sim is at rest in an equilibrium, to within rounding. For a large system, false. */
bool modes_is_balanced(Sim *sim);

/* Fills in a state for sim_place that starts one mode, its largest coordinate off by `amplitude`.
 */
void modes_excite(const Modes *modes, size_t mode, double amplitude, double *phase);
