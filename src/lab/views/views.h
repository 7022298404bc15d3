/* The lab's instruments, in the order of their tabs. */
#pragma once

#include "lab/view.h"

extern const ViewKind time_view, phase_view, period_view, section_view, modes_view, twins_view,
    equations_view, map_view;

/* The first is the one that a model with no picture opens on. */
extern const ViewKind *const lab_views[];
extern const size_t lab_view_count;
