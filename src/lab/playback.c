#include "lab/playback.h"

#include <math.h>

static const double timing_interval = 0.5; /* in the user's seconds */
static const double noticeable_shortfall = 0.1;

double playback_rate(const Playback *playback, double time_scale)
{
    return time_scale * exp2(playback->doublings);
}

void playback_note(Playback *playback, double seconds, double wanted, double gained)
{
    playback->age += seconds;
    playback->timed += seconds;
    playback->wanted += wanted;
    playback->gained += gained;
    if (playback->timed < timing_interval)
        return;
    double shortfall = 1 - playback->gained / playback->wanted;
    playback_time_afresh(playback);
    playback->shortfall = shortfall;
}

void playback_time_afresh(Playback *playback)
{
    playback->shortfall = playback->timed = playback->wanted = playback->gained = 0;
}

bool playback_is_slowed(const Playback *playback)
{
    return playback->shortfall > noticeable_shortfall;
}
