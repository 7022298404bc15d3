/* What a model says of contacts, friction and events. Its expressions are in the model's graph.
 *
 * The forces of contacts and frictions are variables of the kind VARIABLE_MULTIPLIER. Such
 * variables are numbered in the order of their declarations, constraints included. */
#pragma once

#include "core/algebra/graph.h"
#include "core/language/units.h"

typedef struct {
    const char *name; /* of its force */
    size_t multiplier;
    Expr gap;    /* never negative: in the coordinates, t and the settings */
    Expr bounce; /* the coefficient of restitution */
    Expr region; /* the contact exists only where this is positive; EXPR_ONE with no `while` */
    Unit unit;
    SourceSpan place;
} Contact;

enum { FRICTION_MOST_PARTS = 3 };

typedef struct {
    const char *name;
    size_t multiplier, size;                     /* the first of its parts, and their number */
    const char *part_names[FRICTION_MOST_PARTS]; /* f; or f_x, f_y, ... */
    Expr slip[FRICTION_MOST_PARTS];              /* linear in the rates */
    Expr kinetic_limit, static_limit; /* may use the forces of contacts and of constraints */
    Unit unit;
    SourceSpan place;
} Friction;

typedef enum {
    EVENT_HITS,   /* a contact */
    EVENT_LEAVES, /* likewise */
    EVENT_STICKS, /* a friction */
    EVENT_SLIPS,  /* likewise */
    EVENT_WHEN,   /* a condition comes true */
    EVENT_EVERY
} EventKind;

/* TARGET = VALUE, where the target is a variable node: a coordinate, a rate or a `var`. */
typedef struct {
    Expr target, value;
} Reset;

/* A `when` or an `every`. */
typedef struct {
    EventKind kind;
    size_t subject;   /* the index of its contact or friction */
    Expr condition;   /* positive where it holds; for `every`, the interval, in the settings */
    const char *text; /* what stands before the colon, without a leading `when` */
    const Reset *resets;
    size_t reset_count;
    SourceSpan place;
} Rule;
