#include "core/systems/engine.h"

const Engine *const special_engines[] = {NULL};
