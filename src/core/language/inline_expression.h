/* The language outside a file: settings, values and conditions typed on the command line or in the
 * lab. The model is left as it is; results live in the caller's arena. `warnings` may be NULL. */
#pragma once

#include "core/language/model.h"

/* Fills in the setting and part that "m", "theta'" or "m3" names. */
bool inline_key(const Model *model, const char *text, Assignment *key, Error *error);

/* Fills in the value for the assignment's setting. With `shown_unit`, bare numbers are in it,
 * and a unit needs no brackets. */
bool inline_value(const Model *model, const char *text, bool shown_unit, Arena *arena,
                  Assignment *assignment, Warnings *warnings, Error *error);

/* Adds what NAME = VALUE assigns, which may be a vector or a range. The caller frees the list. */
bool inline_assignment(const Model *model, const char *text, Arena *arena, Assignments *assignments,
                       Warnings *warnings, Error *error);

/* A number, which may use the parameters of a model; `model` and `settings` may be NULL. */
bool inline_constant(const Model *model, const double *settings, const char *text, double *number,
                     Error *error);

/* What a unit such as "km/h" is in SI. If it is no unit, it is nan times an unknown dimension. */
Scale inline_unit(const char *unit);

/* Column 0 is t, and the next are `degrees` coordinates and as many rates. Those become variables
 * of their kinds, and the rest VARIABLE_COLUMN. A name that is listed again means the later column,
 * whatever the model has by that name. */
typedef struct {
    const char *const *names;
    size_t count, degrees;
} ColumnNames;

/* A margin that is positive where "A > B" holds or, for an equation, A - B. */
bool inline_condition(const Model *model, ColumnNames columns, const char *text, bool equation,
                      Arena *arena, Formula *margin, Error *error);

/* One number in terms of the columns, with the unit that its dimension calls for. */
bool inline_quantity(const Model *model, ColumnNames columns, const char *text, Arena *arena,
                     Formula *formula, Unit *unit, Error *error);

/* Fills an empty text with a name as a column spells it; it stays empty if that is no name. */
void inline_plain_name(const char *text, Text *out);
