#include "core/engines/chain/chain.h"
#include "core/engines/solid/solid.h"

const Engine *const special_engines[] = {&chain_engine, &solid_engine, NULL};
