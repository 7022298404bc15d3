/* UTF-8, whatever the locale. */
#pragma once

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
