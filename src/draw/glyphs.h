/* What characters beyond ASCII take on a screen, whatever the locale. */
#pragma once

#include <stdint.h>

enum { SPELLING_LONGEST = 8 };

/* In cells: 0 for a mark that combines or does not show, 2 for East Asian scripts and emoji. */
int glyph_width(uint32_t character);

/* Its nearest spelling in ASCII, or "?". */
void glyph_spell(uint32_t character, char spelling[SPELLING_LONGEST]);
