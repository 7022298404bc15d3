/* A printer that knows a derivation's names, and gives names to the shared parts of its sums. */
#pragma once

#include "core/algebra/textbook/printer.h"
#include "core/derivation/derivation.h"

typedef LIST(const Poly *) PolyList;

typedef struct {
    const Derivation *derivation;
    Printer printer;
    Arena arena;
    PolyList sums; /* all that will be printed */
    bool failed;
} Scribe;

/* Make one, tell it what to expect, have it name the parts, and then print. Destroy it even if
 * `failed` is set, which means that memory ran out. */
void scribe_init(Scribe *scribe, const Derivation *derivation, Notation notation);
void scribe_expect(Scribe *scribe, const Poly *const *polys, size_t count);
bool scribe_name_parts(Scribe *scribe);
void scribe_destroy(Scribe *scribe);

/* Whether the name may occur in the equations. */
bool scribe_is_taken(const Scribe *scribe, const char *name);

/* Adds the name of a coordinate that a law moves, or of its family; nothing for NOT_FOUND. */
void scribe_mover(const Scribe *scribe, const Law *law, size_t coordinate, Text *out);

/* Adds a sentence on whether the law holds, and why, in plain words. */
void scribe_explain(const Scribe *scribe, const Law *law, Text *out);
