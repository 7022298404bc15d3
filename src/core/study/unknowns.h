/* The names that a fit is free to change. */
#pragma once

#include "core/linalg/least_squares.h"
#include "core/study/prediction.h"

enum { UNKNOWN_LIMIT = LEAST_SQUARES_UNKNOWN_LIMIT };

typedef enum {
    UNKNOWN_PARAMETER,
    UNKNOWN_START,
    UNKNOWN_CONSTANT /* a name of the matches, which the model lacks */
} UnknownKind;

typedef struct {
    const char *name, *unit; /* the unit is SI, and may be empty */
    UnknownKind kind;
    SettingKey key; /* unless it is a constant */
    double guess;
    bool is_implied; /* nobody asked for it, but the data may not start where the model does */
} Unknown;

/* Zeroed it is empty. */
typedef struct {
    Arena arena;
    Unknown items[UNKNOWN_LIMIT];
    size_t count;
    Table constants; /* a heading for each */
} Unknowns;

void unknowns_destroy(Unknowns *unknowns);

/* Adds "NAME", or "NAME = GUESS". */
bool unknowns_add(Unknowns *unknowns, const Sim *sim, const Observations *observations,
                  const char *text, Error *error);

/* Adds the start of a coordinate's or a rate's column, unless the user has set or freed it. */
bool unknowns_imply(Unknowns *unknowns, const Sim *sim, size_t column, Error *error);

/* Assigns the settings among them, and fills in the constants. `values` has one for each. */
bool unknowns_apply(const Unknowns *unknowns, const double *values, Setup *setup, double *constants,
                    Error *error);

/* The SI unit of what is shown in this one: "rad/s" for "deg/s". NULL if memory ran out. */
const char *si_unit_name(Unit unit, Arena *arena);
