/* Shortens the colour changes in what ncurses writes. It sets both colours and every attribute
 * afresh whenever one of them changes, which is most of a picture's bytes. */
#pragma once

#include "core/base/text.h"

/* Adds bytes that have the same effect on a terminal that follows ECMA-48 as `frame` has, if each
 * starts with the plain rendition. `frame` holds whole sequences. */
void sgr_shorten(const Text *frame, Text *out);
