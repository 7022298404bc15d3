/* Takes a student through a lesson in the lab: sets each step up, and watches their progress. */
#pragma once

#include "lab/lesson/attempt.h"
#include "lab/lesson/marking.h"

/* Goes through the whole lesson in a lab of its own, to find any mistake before a student does.
 * `visit` may be NULL; it is given each question, with its key if it is an `ask`. */
typedef void (*QuestionVisitor)(void *context, const LessonPart *part, const AnswerKey *key);
bool lesson_rehearse(Lesson *lesson, const char *student, QuestionVisitor visit, void *context,
                     Error *error);

/* Owns the lesson, and begins it once it has a name, for which it asks if `student` is NULL. */
void tutor_offer(Lab *lab, Lesson *lesson, const char *student);
bool tutor_asks_name(const Lab *lab);

/* Ends any lesson, handing in what is left of it. */
void tutor_dismiss(Lab *lab);

/* Makes that part the present one. */
bool tutor_go_to(Lab *lab, size_t part, Error *error);

/* The key of the present `ask`, at the present settings. */
bool tutor_find_key(const Lab *lab, AnswerKey *key, Error *error);

/* What a student's formula may name: the settings that they can see, their fitted line, and the
 * readings of their last row. */
void tutor_list_names(const Lab *lab, Measurements *names);

/* Goes on if the present condition has been met. */
void tutor_watch(Lab *lab);

/* Call when the answers or the notebook may have changed. */
void tutor_keep_work(Lab *lab);
