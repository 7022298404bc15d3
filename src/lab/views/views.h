/* The lab's instruments. */
#pragma once

#include "lab/view.h"

extern const ViewKind time_view, phase_view, period_view, section_view, modes_view, twins_view,
    equations_view, map_view, notebook_view, energy_view;
