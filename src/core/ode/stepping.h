/* The user's choice of how to step. */
#pragma once

#include <stddef.h>

#include "core/base/isa.h"

typedef enum {
    METHOD_RK4,
    METHOD_GAUSS,
    METHOD_EULER,
    METHOD_DOP853,
    METHOD_RADAU,
    METHOD_AUTO, /* the quickest of those for the system and the tolerance */
    METHOD_COUNT
} Method;

/* As --method takes it. */
const char *method_name(Method method);

/* Zeroed it means the defaults. */
typedef struct {
    Method method;
    bool method_chosen; /* the user named one, which a system with its own stepping refuses */
    bool many_runs;     /* METHOD_AUTO is to choose for runs that go on lanes */
    bool hard_to_watch; /* and for a condition that is dear to rule out over a long step */
    double tolerance;   /* on each step's error; 0 for the method's default */
    double dt;          /* a fixed step; 0 to follow the error estimate */
    size_t threads;     /* the most that one running copy may use; 0 counts as 1 */
    Isa isa;
} Stepping;
