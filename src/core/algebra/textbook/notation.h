/* The ways of writing mathematics down. */
#pragma once

#include "core/base/text.h"

typedef enum {
    NOTATION_TEXT,    /* the model language, in ASCII */
    NOTATION_UNICODE, /* for a screen: θ₁′² */
    NOTATION_LATEX,
    NOTATION_PYTHON
} Notation;

/* Adds a model's name with up to two time derivatives. In Python a name that is taken, such as
 * lambda or np, gains an underscore. */
void notation_name(Notation notation, const char *name, int derivatives, Text *out);

/* Adds a user's words as one line of text, or as a comment's, with no power over what follows. */
void notation_words(Notation notation, const char *words, Text *out);

/* Adds a formula, putting `newline` before a +, - or = (in the model language, after a =) where a
 * line would pass `width` characters. It prefers breaks outside brackets, and in LaTeX takes no
 * others. */
void notation_wrap(Notation notation, const char *formula, size_t width, const char *newline,
                   Text *out);
