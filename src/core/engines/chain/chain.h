/* The pendulum of any number of links. Its parameters and presets are in chain.mech. */
#pragma once

#include "core/system/engine.h"

enum { CHAIN_LINK_LIMIT = 100000, CHAIN_DENSE_LIMIT = 2000 };

extern const Engine chain_engine;
