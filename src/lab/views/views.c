#include "lab/views/views.h"

const ViewKind *const lab_views[] = {&time_view,     &phase_view, &period_view,    &section_view,
                                     &modes_view,    &twins_view, &equations_view, &map_view,
                                     &notebook_view, &energy_view};
const size_t lab_view_count = COUNT(lab_views);
