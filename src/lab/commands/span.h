/* Reads a stretch of one line of a script or a lesson. A word processor's spaces, quotes and dashes
 * read as the plain ones. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* Whole characters of a NUL-ended UTF-8 string. */
typedef struct {
    const char *start, *end;
} Span;

Span span_of(const char *string);
bool is_digit_character(uint32_t character);

bool span_is_empty(Span span);

/* Whether it is that word, in any case. */
bool span_is(Span span, const char *word);

/* Whether only spaces and a comment are left. */
bool span_is_finished(Span span);

/* The first character, or 0. Taking moves the span's start past what is taken. */
uint32_t span_peek(Span span);
uint32_t span_take(Span *span);
Span span_take_word(Span *span); /* up to a space */
Span span_take_line(Span *span); /* and its newline */
Span span_take_item(Span *list); /* up to a comma outside brackets, and the comma */

/* Letters and hyphens, and a colon after them. Empty if a digit follows. */
Span span_take_keyword(Span *span);

/* Digits, perhaps with a point. */
bool span_starts_number(Span span);
double span_take_number(Span *span);

/* Takes the character if it comes next. */
bool span_skip(Span *span, uint32_t character);
void span_skip_spaces(Span *span);
bool span_skip_word(Span *span, const char *word);
bool span_skip_seconds(Span *span); /* the unit, however it is spelt */

/* Whether it is a number of seconds and no more. */
bool span_read_seconds(Span span, double *seconds);

/* Cuts it at the last place where that word stands between spaces. */
bool span_split(Span span, const char *word, Span *before, Span *after);

Span span_trimmed(Span span);
Span span_before_comment(Span span);

/* Takes a quotation, if one comes next, and gives what is within the marks. */
bool span_take_quoted(Span *span, Span *quoted);

/* If the span is a quotation and at most a comment, narrows it to what is quoted. */
bool span_unquote(Span *span);
