#include "core/systems/chain/chain.h"
#include "core/systems/solid/solid.h"

const Engine *const special_engines[] = {&chain_engine, &solid_engine, NULL};
