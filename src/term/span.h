/* Reads a stretch of one line of a script. A word processor's spaces, quotes and dashes read as
 * the plain ones. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* Whole characters of a NUL-ended UTF-8 string. */
typedef struct {
    const char *start, *end;
} Span;

bool span_is_empty(Span span);

/* Whether it is that word, in any case. */
bool span_is(Span span, const char *word);

/* Whether only spaces and a comment are left. */
bool span_is_finished(Span span);

/* The first character, or 0. Taking moves the span's start past what is taken. */
uint32_t span_peek(Span span);
uint32_t span_take(Span *span);
Span span_take_while(Span *span, bool (*belongs)(uint32_t));
Span span_take_word(Span *span); /* up to a space */

/* Takes the character if it comes next. */
bool span_skip(Span *span, uint32_t character);
void span_skip_spaces(Span *span);

Span span_trimmed(Span span);
Span span_before_comment(Span span);

/* If the span is a quotation and at most a comment, narrows it to what is quoted. */
bool span_unquote(Span *span);
