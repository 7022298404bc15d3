/* The values that a derivation's quantities have in a running system. */
#pragma once

#include "core/derivation/derivation.h"

/* Values are nan where they are not finite, or would give a hidden parameter away. */
typedef struct {
    const Derivation *derivation;
    double *lagrangian, *momentum, *acceleration; /* 1, n and n */
    double *multiplier, *var_rate, *law;          /* for each constraint, var and law */
    ExprList order;
    double *nodes, *settings;
} Readings;

/* Destroy it even after a failure, which means that memory ran out. */
bool readings_init(Readings *readings, const Derivation *derivation);
void readings_destroy(Readings *readings);

/* The sim must be of the derivation's system. */
void readings_take(Readings *readings, const Sim *sim);
