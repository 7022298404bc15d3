/* The heading of a column of data, taken apart. For data/ only. */
#pragma once

#include "core/data/data_file.h"
#include "core/data/fields.h"

/* Fills in the column's names, and its unit if the heading has one. False if memory ran out. */
bool label_read(Field heading, Arena *arena, DataColumn *column);

/* Gives the column the unit from a row of units: "cm", "(cm)" or "[cm]". */
bool label_read_unit(Field unit, Arena *arena, DataColumn *column);

/* Whether a field shows its row to be one of units: it is in brackets, or is a unit of time. */
bool label_is_surely_unit(Field field);

/* Whether it is "t" or "time", in any case. */
bool label_is_time(const char *name, size_t length);

/* Whether it is one of the few that count even with no brackets. */
bool label_is_plain_unit(Field field);

bool label_is_unit_of_time(const char *unit);
