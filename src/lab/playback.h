/* How fast a run is played, and whether it keeps up. */
#pragma once

#include <stdbool.h>

/* Zeroed it is at normal speed. */
typedef struct {
    double doublings;      /* of the speed */
    double age;            /* the user's seconds that this system has run */
    double wanted, gained; /* the run's time that was asked for of late, and that it made */
    double timed;          /* over so many of the user's seconds */
    double shortfall;      /* the share that it did not make: 0 unless it is too heavy */
    double yielding;       /* how many times late frames have halved the work that can wait */
} Playback;

/* The run's seconds for each of the user's. */
double playback_rate(const Playback *playback, double time_scale);

/* Takes note that in `seconds` of the user's the run made `gained` of the `wanted`. */
void playback_note(Playback *playback, double seconds, double wanted, double gained);

/* Forgets how well it has kept up. */
void playback_time_afresh(Playback *playback);

bool playback_is_slowed(const Playback *playback);
