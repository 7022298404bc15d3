/* A teacher's lesson, as it is read from its file. It does not change while it is being done. */
#pragma once

#include "core/system/catalogue.h"
#include "lab/commands/script.h"

enum { MOST_PARTS = 200, MOST_OPTIONS = 8, MOST_HINTS = 4, MOST_TRIES = 10, MOST_SECRETS = 8 };

typedef enum { PART_READ, PART_UNTIL, PART_ASK, PART_CHOOSE, PART_WRITE } PartKind;

/* A step has one part or more, and the student is at one of them. */
typedef struct {
    PartKind kind;
    size_t step;    /* from 1 */
    size_t cue_end; /* the lesson's commands up to here set it up */
    const char *question;
    const char *expression; /* the condition, or the right answer; NULL if it is not marked */
    const char *unit;       /* of a bare answer; NULL for that of the expression */
    const char *tolerance;  /* as written, less any % */
    bool relative;
    const char *options[MOST_OPTIONS];
    size_t option_count, right_option; /* from 1; 0 if it is not marked */
    size_t tries;
    const char *hints[MOST_HINTS];
    size_t hint_count;
    const char *reason; /* shown once it is settled; may be NULL */
    SourceSpan place;
} LessonPart;

typedef struct {
    const char *name;
    double low, high;
    SourceSpan place;
} Secret;

/* A line of the lesson's own model. */
typedef struct {
    const char *text;
    size_t line;
    SourceSpan place;
} ModelLine;

typedef struct {
    Script script; /* its text, its strings and its commands */
    const char *title, *about;
    LIST(ModelLine) model;
    Secret secrets[MOST_SECRETS];
    size_t secret_count;
    LIST(const char *) steps; /* their texts */
    LIST(LessonPart) parts;
} Lesson;

/* Embedded from src/lessons. */
extern const Builtin builtin_lessons[];
extern const size_t builtin_lesson_count;

/* The built-in lessons, and the .lesson files in the folders of a teacher's models. */
bool lesson_catalogue_init(Catalogue *catalogue);

/* These give NULL on failure. They check the form; lesson_rehearse checks the rest. */
Lesson *lesson_load(const char *name_or_path, Error *error);
Lesson *lesson_parse(const char *path, const char *bytes, size_t length, Error *error);
void lesson_free(Lesson *lesson);

bool part_is_question(const LessonPart *part);
bool part_is_marked(const LessonPart *part);

/* Who is doing which lesson, and their value of a secret. Case and spacing make no difference. */
uint64_t student_hash(const char *title, const char *student);
double secret_value(const Lesson *lesson, const Secret *secret, const char *student);

/* The lesson's system with that student's secrets. NULL on failure. */
System *lesson_system(const Lesson *lesson, const char *student, Error *error);

/* Whether the model allows both ends of each secret's range. */
bool lesson_check_secrets(const Lesson *lesson, Error *error);
