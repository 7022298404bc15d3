/* The elastic solid. Its parameters and presets are in solid.mech. */
#pragma once

#include "core/system/engine.h"

enum { SOLID_ZONE_LIMIT = 2000000 };

extern const Engine solid_engine;
