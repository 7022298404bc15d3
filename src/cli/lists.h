/* Lists and equations within one word of the command line. */
#pragma once

#include "core/base/memory.h"

typedef LIST(const char *) Words; /* its owner frees `items` */

/* Appends the parts between the separators that are outside all brackets, each without the spaces
 * around it. An '=' that is part of <=, >= or == separates nothing. */
void split_list(const char *text, char separator, Arena *arena, Words *parts);

/* Whether a comma outside all brackets stands between two numbers with no space, as in 9,81 t. */
bool has_decimal_comma(const char *text);
