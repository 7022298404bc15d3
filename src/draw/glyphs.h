/* Characters beyond ASCII, for a screen that cannot show them. */
#pragma once

#include <stdint.h>

enum { SPELLING_LONGEST = 8 };

/* The nearest spelling in ASCII, or "?". */
void glyph_spell(uint32_t character, char spelling[SPELLING_LONGEST]);
