/* The narrow features that a smooth expression may have.
 *
 * An error estimate sees only where it samples. But a function can hide a pulse or a barrier only
 * if its argument moves far between samples, so a step is shortened until no argument does. */
#pragma once

#include "core/algebra/interval_tape.h"

/* Within `window` the function varies, and an argument u may move by absolute + relative |u|. */
typedef struct {
    Interval window;
    double absolute, relative;
} FeatureRule;

/* For the last operand of an operation; NULL if that hides nothing. */
const FeatureRule *feature_rule(Op op);

/* A `fineness` below 1 allows that much less. */
static inline bool feature_is_swept(const FeatureRule *rule, Interval argument, double fineness)
{
    double nearest = argument.low > 0 ? argument.low : argument.high < 0 ? -argument.high : 0;
    return argument.high >= rule->window.low && argument.low <= rule->window.high &&
           argument.high - argument.low > fineness * (rule->absolute + rule->relative * nearest);
}

typedef struct {
    const FeatureRule *rule;
    /* A fixed step is divided for it. It is not for a mere oscillation, or for a function of the
     * rates: there the user's step stands. */
    bool narrow;
} Feature;

/* The tape's roots are the arguments, and then the weights (see relevance.h). */
typedef struct FeatureSet {
    LIST(Feature) features;
    IntervalTape tape;
} FeatureSet;

/* If memory runs out the graph becomes unsound. Destroy the set either way. */
void features_find(FeatureSet *set, Graph *graph, const Expr *roots, size_t count);
void features_destroy(FeatureSet *set);
