/* What went wrong and where. The core fills these in; whoever called it shows them. */
#pragma once

#include "core/base/memory.h"
#include "core/base/text.h"

/* A stretch of a source text, which must outlive it. With no `file` it is a value typed on the
 * command line or in the lab; with no `source` it is nowhere. */
typedef struct {
    const char *file, *source;
    size_t offset, length;
} Place;

/* Owns nothing, so it can be copied and dropped freely. Every string in it is harmless. */
typedef struct {
    char message[640];
    char file[256];      /* empty unless it is about a file */
    size_t line, column; /* from 1; 0 if it has no place */
    char excerpt[400];   /* the line, or the part of a long one around the place */
    size_t caret, width; /* what to underline in the excerpt, in characters */
} Problem;

typedef LIST(Problem) Warnings;

/* These return false, so that a function can end with `return problem_set(...)`. */
bool problem_set(Problem *problem, const char *format, ...) PRINTF_LIKE(2, 3);
bool problem_at(Problem *problem, Place place, const char *format, ...) PRINTF_LIKE(3, 4);
bool problem_append(Problem *problem, const char *format, ...) PRINTF_LIKE(2, 3);
bool problem_prepend(Problem *problem, const char *format, ...) PRINTF_LIKE(2, 3);

static inline bool problem_no_memory(Problem *problem)
{
    problem_set(problem, "out of memory");
    return false;
}

/* Gives a problem its place, keeping the message. */
void problem_locate(Problem *problem, Place place);

/* Adds "FILE:LINE:COLUMN: " or else `program`, then `label` (such as "warning: "), the message,
 * and the excerpt over a caret. Each line ends with a newline. */
void problem_describe(const Problem *problem, const char *program, const char *label, Text *out);
