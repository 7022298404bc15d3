/* Named values with their units, and expressions in them. */
#pragma once

#include "core/language/units.h"
#include "core/sim/sim.h"

enum { MOST_MEASUREMENTS = 96, LONGEST_NAME = 40 };

/* It owns its strings, as it may outlive the system. */
typedef struct {
    char name[LONGEST_NAME];
    char unit[LONGEST_NAME]; /* that it is shown in; may be empty */
    double factor;           /* of that unit */
    double value;            /* in SI; nan if there is none */
} Measurement;

/* Zeroed it is empty. */
typedef struct {
    Measurement items[MOST_MEASUREMENTS];
    size_t count;
} Measurements;

extern const Unit unit_seconds, unit_none;

Measurement measurement_of(const char *name, double value, Unit unit);
Unit measurement_unit(const Measurement *measurement);

/* Does nothing if the list is full, or has that name. */
void measurements_add(Measurements *list, const char *name, double value, Unit unit);
size_t measurements_find(const Measurements *list, const char *name); /* or NOT_FOUND */

/* Adds at most `most` settings: those that differ from the defaults first, if not all fit. */
void measurements_add_settings(Measurements *list, const Sim *sim, const Setup *defaults,
                               bool hidden_too, size_t most);

/* Adds t, the coordinates, their rates and the watches that are not hidden. */
void measurements_add_state(Measurements *list, const Sim *sim, size_t most);

/* Reads a unit such as "kg m^2/s", "°/s" or "%". */
bool unit_read(const char *text, Scale *scale);

/* An expression in the names of a list. Destroy it even after a failure. */
typedef struct {
    Arena arena;
    Formula formula;
    double *scratch;
} Calculation;

bool calculation_compile(Calculation *calculation, const Measurements *names, const char *text,
                         Error *error);

/* Its value is then positive where the comparison holds; for >= and <=, zero counts too. */
bool calculation_compile_comparison(Calculation *calculation, const Measurements *names,
                                    const char *text, Error *error);
void calculation_destroy(Calculation *calculation);

/* The list has the names that it was compiled with. */
double calculation_value(const Calculation *calculation, const Measurements *values);
bool calculation_uses(const Calculation *calculation, const Measurements *names, size_t index);

/* The value with its unit: that of a lone name, or else SI. It has none if the units clash. */
Measurement calculation_result(const Calculation *calculation, const Measurements *values);
