/* Pasted mathematics and a word processor's marks, in their ASCII spelling. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* The ASCII character that a mark stands for, such as '-' for a dash; else the mark itself. */
uint32_t glyph_plain(uint32_t character);

/* How a character is spelled within a name: "theta" for the Greek letter, "1" for a subscript.
 * NULL for ASCII, and for what is no part of a name. */
const char *glyph_in_name(uint32_t character);

/* The Greek letter that is spelled so, or 0. */
uint32_t glyph_greek(const char *word, size_t length);

/* The digit or '-' that a superscript shows, or 0. */
char glyph_superscript(uint32_t character);

/* The value of a fraction that is one character, or 0. */
double glyph_fraction(uint32_t character);

/* The letter under a dot, for those that are one character, or 0. */
char glyph_dotted(uint32_t character);

enum {
    GLYPH_DEGREE = 0xB0,
    GLYPH_DOT = 0xB7,
    GLYPH_CROSS = 0xD7,
    GLYPH_DOUBLE_DOT = 0x308,
    GLYPH_DOUBLE_PRIME = 0x2033,
    GLYPH_ROOT = 0x221A,
    GLYPH_NOT_EQUAL = 0x2260,
    GLYPH_AT_MOST = 0x2264,
    GLYPH_AT_LEAST = 0x2265
};
