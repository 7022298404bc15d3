/* A growing string. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define PRINTF_LIKE(format_at, first_at) __attribute__((format(printf, format_at, first_at)))

/* Zeroed it is empty. Once memory runs out `failed` stays set and additions do nothing. */
typedef struct {
    char *bytes;
    size_t length, capacity;
    bool failed;
} Text;

void text_destroy(Text *text);
void text_clear(Text *text);
const char *text_string(const Text *text); /* never NULL */

void text_add(Text *text, const char *string);
void text_add_bytes(Text *text, const char *bytes, size_t length);
void text_add_character(Text *text, uint32_t character);
void text_printf(Text *text, const char *format, ...) PRINTF_LIKE(2, 3);

/* Adds a user's words with whatever could steer a terminal replaced; see utf8_harmless. */
void text_add_harmless(Text *text, const char *string);

/* Adds a finite number in the fewest of 15 to 17 digits that read back as the same double. */
void text_add_number(Text *text, double number);
