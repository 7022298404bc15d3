/* The time plot of a lab that has data: the measurements, the model at the present settings from
 * t = 0, and a fit on request. */
#pragma once

#include "lab/view.h"

typedef struct DataOverlay DataOverlay;

/* NULL if the lab has no data, or they match nothing of this system. */
DataOverlay *overlay_new(Lab *lab);
void overlay_free(DataOverlay *overlay);

/* As those of a ViewKind. */
void overlay_render(const DataOverlay *overlay, const Canvas *canvas);
void overlay_changed(DataOverlay *overlay);
void overlay_tick(DataOverlay *overlay, size_t budget);
bool overlay_is_busy(const DataOverlay *overlay);

void overlay_zoom(DataOverlay *overlay, double factor);

/* Asks which names to fit. When it has found them, the lab restarts with their values. */
void overlay_ask_fit(DataOverlay *overlay);
