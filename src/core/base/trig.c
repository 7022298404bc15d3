#include "core/base/trig.h"

#include "core/base/trig_kernel.h"

SineCosine trig_sincos(double angle)
{
    WideSineCosine both = wide_sincos(wide_all(angle));
    return (SineCosine){both.sine[0], both.cosine[0]};
}
