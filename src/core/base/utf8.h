/* UTF-8, whatever the user's locale. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { UTF8_LONGEST = 4, UTF8_INVALID = 0xFFFD };

/* Reads a character of a NUL-ended string and steps past it. A stray byte gives UTF8_INVALID. */
uint32_t utf8_next(const char **string);

/* Returns how many bytes it wrote. */
size_t utf8_encode(uint32_t character, char bytes[UTF8_LONGEST]);

/* How many characters begin in the first `length` bytes. */
size_t utf8_count(const char *string, size_t length);

/* A tab becomes a space; other controls and marks that reorder text become '?'. */
uint32_t utf8_harmless(uint32_t character);

/* Sets the process's LC_CTYPE to UTF-8, which the widths below and ncurses depend on; a program
 * calls it first. The other categories stay "C", so that numbers keep their points. False on a
 * system that has no such locale. */
bool utf8_adopt_locale(void);

/* In a terminal's cells: 0 for a mark that combines, 2 for East Asian scripts and emoji. */
int utf8_width(uint32_t character);

/* The cells that the first `length` bytes fill once they are harmless. */
size_t utf8_columns(const char *string, size_t length);
