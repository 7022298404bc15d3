/* From syntax to a model: names are looked up, ranges gone through, and the graph built. For
 * language/ only. After a refusal these do nothing, and return harmless values. */
#pragma once

#include "core/language/syntax/syntax.h"

/* elaborate.c: expressions */

Value elaborate(Parser *parser, const Syntax *syntax);
Value elaborate_scalar(Parser *parser, const Syntax *syntax, const char *what);

/* conditions.c */

Comparison elaborate_condition(Parser *parser, const Syntax *syntax);
Expr margin_with_edge(Graph *graph, Expr margin); /* positive also where the margin is 0 */
Value elaborate_if(Parser *parser, const Syntax *syntax);

/* ranges.c */

typedef void Visit(Parser *parser, void *context);

/* Visits with each set of indices bound; once, if `ranges` is NULL. `size` is the nodes that a
 * visit goes through. */
void for_each_index(Parser *parser, const Syntax *ranges, size_t size, Visit *visit, void *context);

/* Visits each clause for each index of the statement and of its own target. In a list of `names`,
 * one that has no index is visited once. */
typedef void ClauseVisit(Parser *parser, const Clause *clause, void *context);
void for_each_clause(Parser *parser, const Statement *statement, bool names, ClauseVisit *visit,
                     void *context);

const Binding *find_binding(const Parser *parser, const char *name);

/* The text of a part of the statement, with each index replaced by its value. */
const char *keep_expanded(Parser *parser, SourceSpan place);

/* counts.c */

/* The value of an index or of a range's end. The settings in it become counts. */
double elaborate_whole(Parser *parser, const Syntax *syntax, const char *what);

/* Whether an expression holds nothing but numbers and counts; and if so, its value. */
bool is_settled(Parser *parser, Expr expr, double *value);

/* Fills `counts` with the values that the file, as far as it has been read, gives its counts.
 * Returns whether any differs from what the model was built for. `counts` may be NULL. */
bool counts_have_moved(const Model *model, Count *counts);

/* names.c */

/* x3, of the array x; or x, of none. */
typedef struct {
    const char *text, *array;
    SourceSpan place;
} Name;

Name elaborate_name(Parser *parser, const Syntax *syntax);
Name part_name(Parser *parser, Name vector, size_t part); /* r_x */
const Symbol *find_named(const Parser *parser, Name name);
void refuse_missing_element(Parser *parser, Name name);
Value value_of_name(Parser *parser, const Syntax *syntax);
Value value_of_target(Parser *parser, Target target); /* without its primes */

/* Returns the name, kept. */
const char *declare(Parser *parser, Name name, SymbolKind kind, size_t index, Value value);
void declare_array(Parser *parser, const Syntax *element);
void declare_function(Parser *parser, const Clause *clause, void *unused);
void refuse_second_definition(Parser *parser, Name name, const Symbol *first);

/* arithmetic.c: operations on values, with their checks */

Value value_scalar(Expr expr, Dimension dimension, SourceSpan place);
Value value_number(Parser *parser, double number, SourceSpan place);
Value value_part(Value vector, size_t part);
void need_scalar(Parser *parser, Value value, const char *what);
void need_pure_number(Parser *parser, Value value, const char *what);
void need_same_size(Parser *parser, Value *a, Value *b, const char *action);
Value need_size(Parser *parser, Value value, size_t size, const char *owner); /* 0 fits any */
Dimension need_agreement(Parser *parser, Value a, Value b);
bool value_uses(const Parser *parser, Value value, unsigned kinds);
Value value_checked(Parser *parser, Op op, Expr operand, Value result);
Value value_negate(Parser *parser, Value value);
Value value_add(Parser *parser, Value a, Value b);
Value value_multiply(Parser *parser, Value a, Value b);
Value value_divide(Parser *parser, Value a, Value b);
Value value_power(Parser *parser, Value base, Value exponent);
Value value_dot(Parser *parser, Value a, Value b, SourceSpan place);
Value value_cross(Parser *parser, Value a, Value b, SourceSpan place);
Value value_length(Parser *parser, Value value, SourceSpan place);
Value value_rate(Parser *parser, Value value, SourceSpan place);
Value value_vector(Parser *parser, const Value *parts, size_t count, SourceSpan place);
Value value_component(Parser *parser, Value vector, const char *axis, SourceSpan place);

/* builtins.c */

Value elaborate_builtin(Parser *parser, const Syntax *syntax);

/* assignment.c */

/* The settings that a target names: one for each part of a vector, and none for an element that a
 * change of count has taken away. */
typedef struct {
    size_t count, settings[VECTOR_MOST_PARTS];
    size_t part; /* of an engine's setting */
    SourceSpan place;
} Keys;

Keys elaborate_key(Parser *parser, Target target);
Value elaborate_setting_value(Parser *parser, const Syntax *syntax, const char *name, bool start);
void check_setting_value(Parser *parser, const Setting *setting, Value value);

/* The text of one part of a value that has `size` of them. */
const char *keep_part_source(Parser *parser, const Syntax *value, size_t size, size_t part);
void add_assignments(Parser *parser, Keys keys, const Syntax *syntax, Assignments *assignments);
void elaborate_assignment(Parser *parser, const Clause *clause, void *assignments);

/* With starts for the coordinates, the rates and the vars, and t = 0. */
Expr at_start(Parser *parser, Expr expr, SourceSpan place);

/* Statements. Those that take a clause are ClauseVisits, and need no context. */

/* declarations.c */

SettingTraits traits_of(const Parser *parser, const char *name);
void add_parameter(Parser *parser, const Clause *clause, void *unused);
void add_coordinate(Parser *parser, const Clause *clause, void *unused);
void add_var(Parser *parser, const Clause *clause, void *unused);
void add_definition(Parser *parser, const Clause *clause, void *unused);
void add_watch(Parser *parser, const Clause *clause, void *unused);

/* settings.c */

void apply_set(Parser *parser, const Clause *clause, void *unused);
void add_preset(Parser *parser, const Statement *statement);
void hide_parameter(Parser *parser, const Clause *clause, void *unused);
void add_requirements(Parser *parser, const Statement *statement);
void add_requirement(Parser *parser, Comparison comparison);

/* physics.c */

/* Refuses what is known only once the equations have been solved. */
void need_state(Parser *parser, Value value, const char *what);
void check_later(Parser *parser, const char *what, Value value, Dimension to_energy);
bool is_linear_in_rates(Parser *parser, Expr expr);

/* Declares the force that acts through `reach`, a length or an angle. Returns its number. */
size_t declare_multiplier(Parser *parser, Name name, Dimension reach, const char **kept_name);
void add_dissipation(Parser *parser, const Clause *clause, void *unused);
void add_constraint(Parser *parser, const Statement *statement);
void add_stop(Parser *parser, const Clause *clause, void *unused);

/* newton.c */

void add_mass(Parser *parser, const Clause *clause, void *unused);
void add_force(Parser *parser, const Clause *clause, void *unused);
void add_equation_of_motion(Parser *parser, const Clause *clause, void *unused);
void add_rate(Parser *parser, const Clause *clause, void *unused);

/* The kinetic energy of the masses. `other` is the rest of the Lagrangian. */
Value energy_of_masses(Parser *parser, Expr other);

/* interactions.c */

void add_contact(Parser *parser, const Statement *statement);
void add_friction(Parser *parser, const Statement *statement);
void add_when(Parser *parser, const Statement *statement);
void add_every(Parser *parser, const Statement *statement);

/* drawing.c, default_drawing.c, default_supports.c and contact_drawing.c */

void note_drawn_point(Parser *parser, Value point);
void add_drawings(Parser *parser, const Statement *statement);
void add_shape(Parser *parser, ShapeKind kind, size_t points, size_t numbers, const Expr *exprs,
               const char *text);
void draw_masses_and_forces(Parser *parser);

/* What holds each of the points, as far as the physics tells. Their masses are numbers. */
void draw_supports(Parser *parser, const PointMass *bodies, size_t count);
void draw_radius(Parser *parser, const Expr *at); /* a mark at the origin, and a line from it */
void draw_missing_pivots(Parser *parser);
Expr squared_distance(Graph *graph, const Expr *a, const Expr *b);

/* The length of a contact |B - A| <= LENGTH between the two points, or else 0. */
Expr string_length(Parser *parser, const Expr *a, const Expr *b);
void draw_contacts(Parser *parser);

/* statements.c */

void read_statement(Parser *parser);

/* model.c */

void parse_title(Parser *parser, Statement *statement);
void parse_about(Parser *parser, Statement *statement);
void parse_use(Parser *parser, Statement *statement);
void take_title(Parser *parser, const Statement *statement);
void take_about(Parser *parser, const Statement *statement);
void follow_use(Parser *parser, const Statement *statement);

/* finish.c and energies.c: what can be judged only at the end of the file */

void finish_lagrangian(Parser *parser, SourceSpan end);
Dimension choose_lagrangian(Parser *parser, SourceSpan end); /* returns its dimension */

/* A `param`, `coord` or `watch` called T, V or L is an ordinary name, for which this is NULL. */
const Symbol *find_definition(const Parser *parser, const char *name);
