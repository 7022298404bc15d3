/* Judges an answer to a lesson's question. */
#pragma once

#include "lab/apparatus/measurement.h"
#include "lab/lesson/lesson.h"

/* What an `ask` wants: the right value, if it is marked, in the unit of a bare answer. */
typedef struct {
    Measurement answer;
    double tolerance; /* in SI */
} AnswerKey;

/* `settings` has the hidden ones too. A failure has the part's place. */
bool answer_key_find(const LessonPart *part, const Measurements *settings, AnswerKey *key,
                     Error *error);

/* Reads a number or an expression in `names`, perhaps with a unit, in SI. It fails if that is
 * not a quantity of the key's kind. */
bool answer_read_number(const char *text, const Measurements *names, const AnswerKey *key,
                        double *value, Error *error);
bool answer_is_near(const AnswerKey *key, double value);

/* Reads a choice's letter, its words or its number, and gives the number. */
bool answer_read_choice(const LessonPart *part, const char *text, size_t *choice, Error *error);

/* Whether every comparison of "A >= B and C < D" holds. */
bool condition_holds(const char *text, const Measurements *names, bool *holds, Error *error);
