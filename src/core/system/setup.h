/* The values of a system's settings: its defaults, overlaid by assignments. A setting follows its
 * formula, and so the settings in that formula, until it is assigned. */
#pragma once

#include "core/language/model.h"

/* A setting, or one part's own value of it (m3). */
typedef struct {
    size_t setting;
    size_t part; /* counted from 1; 0 is the setting itself */
} SettingKey;

typedef struct Setup Setup;

/* Both give NULL if memory ran out. A setup shares in owning its model. */
Setup *setup_new(const Model *model);
Setup *setup_clone(const Setup *setup);
void setup_free(Setup *setup);

const Model *setup_model(const Setup *setup);

/* Makes one setup the same as another, whose model may have been built for other counts; what is
 * assigned to elements that this one lacks is then left out. False if memory ran out. */
bool setup_copy(Setup *setup, const Setup *original);

/* Roughly, the memory that it takes. */
size_t setup_bytes(const Setup *setup);

/* Finds "m", "theta'", "theta_dot", "θ" or "m3". The error suggests a close name. */
bool setup_find(const Setup *setup, const char *name, SettingKey *key, Error *error);

/* Adds the key's name as the command line spells it. */
void setup_key_name(const Setup *setup, SettingKey key, Text *out);

/* How a typed value without a unit is read: in SI, or in the unit that the menu shows. */
typedef enum { BARE_IS_SI, BARE_IS_SHOWN } BareNumbers;

/* Assignments; a later one to the same key replaces the earlier. They take effect at the next
 * setup_resolve. `warnings` may be NULL. */
bool setup_assign(Setup *setup, SettingKey key, const char *value, BareNumbers bare,
                  Warnings *warnings, Error *error);
bool setup_assign_text(Setup *setup, const char *name_equals_value, Warnings *warnings,
                       Error *error);
bool setup_assign_number(Setup *setup, SettingKey key, double value, Error *error);
bool setup_apply_preset(Setup *setup, const char *name, Error *error);

bool setup_is_assigned(const Setup *setup, SettingKey key);

/* Forgets what was assigned to single parts beyond the count-th, for when there are to be fewer. */
void setup_drop_parts(Setup *setup, size_t count);

/* Lets a change of count forget what was assigned to elements that go; otherwise it is refused. */
void setup_let_elements_go(Setup *setup);

/* After setup_copy onto `setup`: false if it lacks an element that the original must keep. */
bool setup_check_elements(const Setup *setup, const Setup *original, Error *error);

/* Works out every value and checks the model's requirements. After a failure the values mean
 * nothing, so try a change on a clone. Allocates nothing unless formulas were assigned. */
bool setup_resolve(Setup *setup, Error *error);

/* Whether a resolved setup's counts differ from those that its model was built for. The values of
 * its elements then mean nothing, and have not been checked; see system_for_setup. */
bool setup_counts_moved(const Setup *setup);

/* Resolved values, in SI. */
double setup_value(const Setup *setup, SettingKey key);
const double *setup_values(const Setup *setup);           /* by setting */
double setup_named(const Setup *setup, const char *name); /* the setting must exist */

/* Fills in a counted setting's value for each part. */
void setup_parts(const Setup *setup, const char *name, size_t part_count, double *values);

/* What a typed value would come to for a key, without assigning it. Needs resolved values. */
bool setup_evaluate(const Setup *setup, SettingKey key, const char *value, double *result,
                    Warnings *warnings, Error *error);

/* Whether the value is hidden, or follows from one that is. */
bool setup_is_hidden(const Setup *setup, size_t setting);

/* Adds a `set` line for each assignment. After a `use` of the system they give the same values,
 * to the bit. */
void setup_write(const Setup *setup, Text *out);

/* Reads a value that belongs to no setting, such as "2 pi", "2/3" or "5 [min]". */
bool constant_parse(const char *text, double *value, Error *error);

/* The same, and it may use the resolved parameters: "2 pi / w". */
bool setup_constant(const Setup *setup, const char *text, double *value, Error *error);
