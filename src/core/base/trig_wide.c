#include "core/base/trig.h"

#include "core/base/trig_kernel.h"

void WIDE_NAME(trig_sincos_array)(size_t count, const double *angles, double *sines,
                                  double *cosines)
{
    size_t i = 0;
    for (; i + WIDE_COUNT <= count; i += WIDE_COUNT) {
        WideSineCosine both = wide_sincos(wide_load(angles + i));
        wide_store(sines + i, both.sine);
        wide_store(cosines + i, both.cosine);
    }
    for (; i < count; i++) {
        WideSineCosine both = wide_sincos(wide_all(angles[i]));
        sines[i] = both.sine[0];
        cosines[i] = both.cosine[0];
    }
}
