/* What went wrong and where. The core fills these in; whoever called it shows them. */
#pragma once

#include "core/base/memory.h"
#include "core/base/text.h"

/* A stretch of a source text, which must outlive it. With no `file` it is a value typed on the
 * command line or in the lab; with no `source` it is nowhere. */
typedef struct {
    const char *file, *source;
    size_t offset, length;
} SourceSpan;

typedef enum {
    ERROR_INPUT, /* a model, a setting or an option that cannot be used; or a plain remark */
    ERROR_MEMORY,
    ERROR_MOTION, /* the motion cannot go on, or has been stopped */
    ERROR_DOUBT,  /* there is an answer, but it may mislead */
    ERROR_LEDGER, /* energy - work has left the accuracy that was asked for */
    ERROR_KIND_COUNT
} ErrorKind;

/* Owns nothing, so it can be copied and dropped freely. Every string in it is harmless. */
typedef struct {
    ErrorKind kind; /* error_set and error_at make it ERROR_INPUT */
    char message[640];
    char file[256];      /* empty unless it is about a file */
    size_t line, column; /* from 1; 0 if it has no place */
    char excerpt[400];   /* the line, or the part of a long one around the place */
    size_t caret, width; /* what to underline in the excerpt, in a terminal's cells */
} Error;

typedef LIST(Error) Warnings;

/* These return false, so that a function can end with `return error_set(...)`. */
bool error_set(Error *error, const char *format, ...) PRINTF_LIKE(2, 3);
bool error_at(Error *error, SourceSpan place, const char *format, ...) PRINTF_LIKE(3, 4);
bool error_append(Error *error, const char *format, ...) PRINTF_LIKE(2, 3);
bool error_prepend(Error *error, const char *format, ...) PRINTF_LIKE(2, 3);

static inline bool error_no_memory(Error *error)
{
    error_set(error, "out of memory");
    error->kind = ERROR_MEMORY;
    return false;
}

/* Makes it an error of that kind which starts with "t = TIME: ". Returns false. */
bool error_at_time(Error *error, ErrorKind kind, double t);

/* Gives an error its place, keeping the message. */
void error_locate(Error *error, SourceSpan place);

/* Adds "FILE:LINE:COLUMN: " or else `program`, then `label` (such as "warning: "), the message,
 * and the excerpt over a caret. Each line ends with a newline. */
void error_describe(const Error *error, const char *program, const char *label, Text *out);
