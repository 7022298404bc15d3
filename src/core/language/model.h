/* A parsed .mech file. It is immutable, and owns every string and array that it points to.
 *
 * A model is built for the values of its counts. Whatever they are, the settings that have no
 * index come first, and so keep their numbers. */
#pragma once

#include <stdatomic.h>

#include "core/algebra/formula.h"
#include "core/language/interactions.h"

enum {
    MODEL_COORDINATE_LIMIT = 2000,
    MODEL_VAR_LIMIT = 2000,
    MODEL_CONSTRAINT_LIMIT = 200,
    MODEL_MULTIPLIER_LIMIT = 5000, /* the forces of those, of contacts and of frictions */
    MODEL_RULE_LIMIT = 2000,
    MODEL_NESTING_LIMIT = 200
};

/* A file that sets a count is read again, and that may bring further counts to light. */
enum { MODEL_MOST_READINGS = 8 };

/* What an engine says of a parameter, beyond what its file can. */
typedef struct {
    const char *name;
    bool start;      /* it sets the state at t = 0, so an edit restarts */
    bool structural; /* it sizes the system, so an edit rebuilds and restarts */
    bool whole;      /* whole numbers only */
    /* The parameter that counts the parts, if this one can be set for a single part: "m" then
     * also gives m1, m2, ..., and "theta_dot" gives theta1_dot, .... */
    const char *counted_by;
    const char *const *choices; /* NULL-ended words for the values 0, 1, ... */
} SettingTraits;

/* A parameter or a starting value. */
typedef struct {
    const char *name;        /* as on the command line: m, theta, theta_dot */
    const char *description; /* may be empty */
    Unit unit;
    bool angle;        /* then the unit is deg */
    bool hidden;       /* its value is kept off the screen; so is any that follows from it */
    bool is_parameter; /* and not the start of a coordinate, a rate or a var */
    bool stated;       /* false for a start that the file leaves out */
    SettingTraits traits;
    size_t counter; /* the setting that traits.counted_by names, or NOT_FOUND */
    Formula initial;
    const char *text;  /* of a parameter's default, as it was declared */
    const char *array; /* x for x3 and x3_dot; NULL if it has no index */
    SourceSpan place;
} Setting;

/* A setting that sizes a range or picks an index, and the value that the model was built for. */
typedef struct {
    const char *name;
    size_t setting;
    double value;
} Count;

/* NAME = VALUE, from `set`, a preset, the command line or the lab. */
typedef struct {
    size_t setting;
    size_t part; /* counted from 1; 0 is the setting itself */
    Formula value;
    const char *text; /* the value as the language spells it, or NULL for a plain number */
    SourceSpan place;
} Assignment;

typedef LIST(Assignment) Assignments;

typedef struct {
    const char *name, *description;
    const Assignment *assignments;
    size_t count;
} Preset;

typedef struct {
    const char *name;
    size_t start, rate_start; /* settings */
    Unit unit;
    bool length; /* known to have a dimension, so it never wraps */
    Expr force;  /* the sum of its `force` statements */
    SourceSpan place;
} Coordinate;

/* A `var`: part of the state, with an equation of first order, which is in Graph.var_rates. */
typedef struct {
    const char *name;
    Expr expr;
    size_t start;          /* a setting */
    SourceSpan rate_place; /* nowhere, if it has no `rate` */
} Var;

/* Holds where the margin is positive. */
typedef struct {
    Expr margin;
    const char *text, *why; /* `why` may be empty */
    SourceSpan place;
} Comparison;

/* Its margin is in settings only. */
typedef struct {
    Comparison comparison;
    Formula margin;
} Requirement;

typedef struct {
    const char *name; /* of its multiplier */
    size_t multiplier;
    Expr residual; /* A - B */
    bool rolling;  /* linear in the rates, as opposed to holonomic */
    Unit unit;     /* of the multiplier */
    SourceSpan place;
} Constraint;

/* A watch. */
typedef struct {
    const char *name, *description;
    Expr expr;
    Unit unit;
    SourceSpan place;
} Quantity;

/* Where an operation that can fail, such as a root or a quotient, was written. */
typedef struct {
    Op op;
    Expr operand, result; /* the operand of a quotient is its divisor */
    SourceSpan place;
} Origin;

typedef enum {
    SHAPE_PIVOT,
    SHAPE_TRAIL,
    SHAPE_BOB,
    SHAPE_BOX,
    SHAPE_ROD,
    SHAPE_SPRING,
    SHAPE_GROUND,
    SHAPE_ROPE,
    SHAPE_DISK,
    SHAPE_RING,
    SHAPE_ARC,
    SHAPE_CURVE,
    SHAPE_ARROW,
    SHAPE_LABEL,
    SHAPE_BALL,
    SHAPE_POLYGON,
    SHAPE_FORCE,
    SHAPE_WHEEL,
    SHAPE_FLOOR,
    SHAPE_LINE,
    SHAPE_CONTOUR,
    SHAPE_AREA,
    SHAPE_SWEEP,
    /* No statement draws these, which run to the picture's edge. Each has a body's point; its
     * numbers are the body's mass (0 for a bare point), the direction from the edge to the body,
     * and a third. */
    SHAPE_HALF_PLANE,  /* the gap between its edge and the body */
    SHAPE_WALL_SPRING, /* the stiffness: it is left out unless that is positive */
} ShapeKind;

/* Whether it is written POINT for s = FROM to TO. */
static inline bool shape_is_traced(ShapeKind kind)
{
    return kind == SHAPE_CURVE || kind == SHAPE_CONTOUR || kind == SHAPE_AREA;
}

/* A `draw` statement. `exprs` holds x, y and z of each point, then the numbers that follow. A
 * traced shape has one point, in the variable (VARIABLE_COLUMN, 0), and its range as numbers. */
typedef struct {
    ShapeKind kind;
    size_t point_count, number_count;
    const Expr *exprs;
    const char *text;
} Drawing;

/* A text to parse. Its strings need only last as long as the call, but the traits as the model. */
typedef struct {
    const char *file; /* for messages */
    const char *path; /* where it really is; NULL if it is no file */
    const char *text;
    const char *engine; /* set if the text declares an engine's parameters */
    const SettingTraits *traits;
    size_t trait_count;
} Source;

typedef struct Model {
    struct Model *self; /* by which even a const one can be shared */
    Arena arena;
    Graph graph;
    const char *title, *about; /* `about` has a newline between its lines; both may be empty */
    const char *engine;        /* NULL for a typed Lagrangian */
    LIST(Source) sources;      /* its own text, then those that it uses */

    LIST(Setting) settings;
    size_t plain_settings;          /* those with no index */
    LIST(Assignment) part_defaults; /* from `set m3 = 2` */
    LIST(Count) counts;
    LIST(Preset) presets;
    LIST(Requirement) requirements;

    LIST(Coordinate) coordinates;
    LIST(Var) vars;
    Expr lagrangian, kinetic, potential, dissipation;
    bool has_energies; /* T and V are both defined */
    Unit energy_unit;  /* J where the units say so, or else nameless */
    SourceSpan lagrangian_place;
    LIST(Constraint) constraints;
    LIST(Contact) contacts;
    LIST(Friction) frictions;
    size_t multiplier_count; /* of all three */
    LIST(Rule) rules;
    LIST(Comparison) stops;
    LIST(Quantity) watches;
    LIST(Origin) origins;
    LIST(Drawing) drawings;
    bool opens_on_plots; /* it has neither drawings of its own nor masses */
    bool three_dimensional;
    bool drawn_in_metres; /* some drawn point is a length, by the units that were given */

    struct Scope *scope; /* its names, for values that are typed later */
    Warnings warnings;
    atomic_size_t sharers; /* beyond its first owner */
} Model;

/* Finds what a `use` in `user` names, keeping its strings in the arena. */
typedef bool SourceFinder(const Source *user, const char *name, bool quoted, Arena *arena,
                          Source *found, Error *error);

/* NULL on failure. */
Model *model_parse(Source source, SourceFinder *find, Error *error);

/* The same text, built for other values of its counts. */
Model *model_rebuild(const Model *original, const Count *counts, size_t count_count, Error *error);

/* Each model_share needs a model_free of its own. Both are safe in any thread. */
Model *model_share(const Model *model);
void model_free(Model *model);

/* Adds all that the motion is derived from: L, the dissipation, the forces, the vars' rates,
 * the constraints, the contacts and the frictions. False if memory ran out. */
bool model_list_physics(const Model *model, ExprList *exprs);

/* These give NOT_FOUND if there is none. */
size_t model_find_setting(const Model *model, const char *name);
size_t model_find_preset(const Model *model, const char *name);
