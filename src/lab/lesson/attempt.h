/* One student's way through a lesson: where they are, and what they have answered. */
#pragma once

#include "lab/apparatus/notebook.h"
#include "lab/lesson/lesson.h"

typedef struct {
    const char *tries[MOST_TRIES]; /* the last is the answer */
    size_t try_count;
    size_t hints_shown;
    bool right; /* or for an `until`, met */
} Response;

typedef struct {
    Lesson *lesson;
    const char *student;
    size_t at; /* a part; one past the last at the end */
    size_t cues_done, cues_ever_done;
    bool setting_up; /* the lesson's own commands are being run */
    Response responses[MOST_PARTS + 1];
    Arena arena;
    Text handed_in;  /* the work, as it last was */
    bool up_to_date; /* and it has not changed since */
} Attempt;

/* Owns the lesson. */
Attempt *attempt_new(Lesson *lesson);
void attempt_free(Attempt *attempt);

/* NULL at the end. */
const LessonPart *attempt_part(const Attempt *attempt);

/* Whether that question can take no further answer. A prediction is settled by the first. */
bool attempt_is_settled(const Attempt *attempt, size_t part);

/* Keeps the text harmless, and on one line. */
const char *attempt_keep(Attempt *attempt, const char *text);
void attempt_record(Attempt *attempt, const char *answer, bool right);

typedef struct {
    size_t score, out_of, unanswered;
} Tally;

Tally attempt_tally(const Attempt *attempt);

/* Adds the lines of a hand-in that come after its time. No right answer is among them. */
void attempt_write(const Attempt *attempt, const Notebook *notebook, Text *out);
