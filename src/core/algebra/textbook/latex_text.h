/* Any character, as text that pdflatex can set with no package beyond amsmath. */
#pragma once

#include "core/base/text.h"

/* Adds the first character of a string, with its accent if that is a mark of its own, and steps
 * past them. What the standard fonts lack is spelt in Latin letters, or else becomes '?'. */
void latex_add_character(const char **string, Text *out);
