/* Finding a lesson, and making its system for a student. */
#include "lab/lesson/lesson.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "core/base/document.h"
#include "core/base/spelling.h"
#include "draw/must.h"

bool lesson_catalogue_init(Catalogue *catalogue)
{
    return catalogue_init_with(catalogue, builtin_lessons, builtin_lesson_count, ".lesson");
}

static Lesson *read_file(const char *path, Error *error)
{
    Text text = {0};
    Lesson *lesson = document_read(path, &text, error)
                         ? lesson_parse(path, text_string(&text), text.length, error)
                         : NULL;
    text_destroy(&text);
    return lesson;
}

static Lesson *read_builtin(const char *name, Error *error)
{
    const Builtin *builtin = builtin_lessons;
    while (strcmp(builtin->name, name) != 0)
        builtin++;
    char path[64];
    snprintf(path, sizeof path, "%s.lesson", name);
    return lesson_parse(path, builtin->source, strlen(builtin->source), error);
}

static void refuse_name(const Catalogue *catalogue, const char *name, Error *error)
{
    Guess guess = {.word = name};
    for (size_t i = 0; i < catalogue->entries.count; i++)
        guess_consider(&guess, catalogue->entries.items[i].name);
    error_set(error, "there is no lesson '%s'", name);
    if (guess.best)
        guess_offer(&guess, error);
    else
        error_append(error, ": 'pendula lesson' names them");
}

Lesson *lesson_load(const char *name, Error *error)
{
    Catalogue catalogue;
    must_succeed(lesson_catalogue_init(&catalogue));
    const CatalogueEntry *entry = catalogue_find(&catalogue, name);
    Lesson *lesson = NULL;
    if (entry)
        lesson = entry->path ? read_file(entry->path, error) : read_builtin(name, error);
    else if (strpbrk(name, "./") || access(name, F_OK) == 0)
        lesson = read_file(name, error);
    else
        refuse_name(&catalogue, name, error);
    catalogue_destroy(&catalogue);
    return lesson;
}

void lesson_free(Lesson *lesson)
{
    if (!lesson)
        return;
    script_destroy(&lesson->script);
    free(lesson->model.items);
    free(lesson->steps.items);
    free(lesson->parts.items);
    free(lesson);
}

bool part_is_question(const LessonPart *part)
{
    return part->kind >= PART_ASK;
}

bool part_is_marked(const LessonPart *part)
{
    return part->kind == PART_ASK ? part->expression != NULL : part->right_option > 0;
}

/* Simple case folding for Latin, Greek and Cyrillic, the same in every locale. */
static uint32_t folded(uint32_t c)
{
    if ((c >= 'A' && c <= 'Z') || (c >= U'À' && c <= U'Þ') || (c >= U'Α' && c <= U'Ω') ||
        (c >= U'А' && c <= U'Я'))
        return c + 0x20;
    if (c >= U'Ѐ' && c <= U'Џ')
        return c + 0x50;
    bool odd_capitals = (c >= U'Ĺ' && c <= U'ň') || (c >= U'Ź' && c <= U'ž');
    return c >= U'Ā' && c <= U'ž' ? c + (c % 2 == odd_capitals) : c;
}

/* FNV-1a. Stored answer keys depend on it, so it must never change. */
static uint64_t hash_words(uint64_t hash, const char *words)
{
    static const uint64_t prime = 0x100000001B3;
    for (Span rest = span_of(words); !span_is_empty(rest);) {
        uint32_t character = span_take(&rest);
        hash = character == ' ' ? hash : (hash ^ folded(character)) * prime;
    }
    return hash * prime;
}

uint64_t student_hash(const char *title, const char *student)
{
    return hash_words(hash_words(0xCBF29CE484222325, title), student);
}

double secret_value(const Lesson *lesson, const Secret *secret, const char *student)
{
    uint64_t hash = hash_words(student_hash(lesson->title, student), secret->name);
    /* SplitMix64's finaliser, so that names which differ little get unrelated values. */
    hash = (hash ^ hash >> 30) * 0xBF58476D1CE4E5B9;
    hash = (hash ^ hash >> 27) * 0x94D049BB133111EB;
    double share = ldexp((double)((hash ^ hash >> 31) >> 11), -53);

    /* A round value, of which the range holds a hundred at least. */
    double range = secret->high - secret->low, per_unit = pow(10, 2 - floor(log10(range)));
    double value = round((secret->low + share * range) * per_unit) / per_unit;
    return isfinite(value) ? fmin(fmax(value, secret->low), secret->high) : secret->low;
}

/* The model's lines have the numbers that they have in the lesson, and the secrets' values follow.
 */
static System *build_system(const Lesson *lesson, const double *values, Error *error)
{
    Text source = {0};
    size_t line = 1;
    for (size_t i = 0; i < lesson->model.count; i++) {
        for (; line < lesson->model.items[i].line; line++)
            text_add(&source, "\n");
        text_add(&source, lesson->model.items[i].text);
    }
    for (size_t i = 0; i < lesson->secret_count; i++) {
        text_printf(&source, "\nset %s = ", lesson->secrets[i].name);
        text_add_number(&source, values[i]);
    }
    System *system =
        system_from_text(lesson->script.path, text_string(&source), source.length, error);
    text_destroy(&source);
    if (system || (error->file[0] && strcmp(error->file, lesson->script.path) != 0))
        return system;
    SourceSpan place = lesson->model.items[0].place;
    for (size_t i = 0; i < lesson->model.count; i++)
        place = lesson->model.items[i].line <= error->line ? lesson->model.items[i].place : place;
    if (error->line > line && error->line - line <= lesson->secret_count)
        place = lesson->secrets[error->line - line - 1].place;
    error_locate(error, place);
    return NULL;
}

System *lesson_system(const Lesson *lesson, const char *student, Error *error)
{
    double values[MOST_SECRETS];
    for (size_t i = 0; i < lesson->secret_count; i++)
        values[i] = secret_value(lesson, &lesson->secrets[i], student);
    return build_system(lesson, values, error);
}

/* It tries every corner, as a requirement may hold two secrets. */
bool lesson_check_secrets(const Lesson *lesson, Error *error)
{
    System *system = lesson->secret_count ? lesson_system(lesson, "", error) : NULL;
    Setup *setup = system ? must(setup_new(system->model)) : NULL;
    bool allowed = system || lesson->secret_count == 0;
    for (unsigned corner = 0; setup && allowed && corner < 1U << lesson->secret_count; corner++) {
        for (size_t i = 0; allowed && i < lesson->secret_count; i++) {
            const Secret *secret = &lesson->secrets[i];
            SettingKey key;
            allowed = setup_find(setup, secret->name, &key, error) &&
                      setup_assign_number(setup, key, corner >> i & 1 ? secret->high : secret->low,
                                          error);
        }
        if (!(allowed = allowed && setup_resolve(setup, error))) {
            error_prepend(error, "some students would get a value that the model refuses: ");
            error_locate(error, lesson->secrets[0].place);
        }
    }
    setup_free(setup);
    system_free(system);
    return allowed;
}
