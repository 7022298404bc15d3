#include "lab/lesson/results.h"

#include <dirent.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "core/base/csv.h"
#include "core/base/document.h"
#include "draw/must.h"
#include "lab/lesson/lesson.h"
#include "lab/lesson/tray.h"

static const char *const keys[] = {"student", "lesson", "time", "finished", "score", "out_of"};

/* Takes lines up to the next one with that key, and gives its value; false if there is none. */
static bool take_value(Span *rest, const char *key, Text *value)
{
    size_t length = strlen(key);
    text_clear(value);
    while (!span_is_empty(*rest)) {
        Span line = span_take_line(rest);
        size_t size = (size_t)(line.end - line.start);
        if (size >= length && strncmp(line.start, key, length) == 0 &&
            (size == length || line.start[length] == '\t')) {
            text_add_bytes(value, line.start + length + (size > length),
                           size - length - (size > length));
            return true;
        }
    }
    return false;
}

static size_t count_answers(const Text *work)
{
    Text value = {0};
    size_t count = 0;
    for (Span rest = span_of(text_string(work)); take_value(&rest, "answer", &value);)
        count++;
    text_destroy(&value);
    return count;
}

static void add_row(const Text *work, size_t width, Text *out)
{
    Text value = {0};
    Span answers = span_of(text_string(work));
    for (size_t i = 0; i < width; i++) {
        Span whole = span_of(text_string(work));
        take_value(i < COUNT(keys) ? &whole : &answers, i < COUNT(keys) ? keys[i] : "answer",
                   &value);
        csv_add_text(out, text_string(&value), i, width);
    }
    text_destroy(&value);
}

/* The same for all that one student hands in for one lesson, as their secrets are. */
static uint64_t author_of(const Text *work, Text *student, Text *lesson)
{
    take_value(&(Span){work->bytes, work->bytes + work->length}, "student", student);
    take_value(&(Span){work->bytes, work->bytes + work->length}, "lesson", lesson);
    return student_hash(text_string(lesson), text_string(student));
}

/* A teacher who sums the table would count such a student twice. */
static void warn_of_retakes(const Text *works, size_t count, Warnings *warnings)
{
    Text student = {0}, lesson = {0};
    uint64_t *authors = must(array_new(count, sizeof *authors));
    for (size_t i = 0; i < count; i++)
        authors[i] = author_of(&works[i], &student, &lesson);
    for (size_t i = 0; i < count; i++) {
        size_t rows = 0, last = i;
        for (size_t k = 0; k < count; k++) {
            rows += authors[k] == authors[i];
            last = authors[k] == authors[i] ? k : last;
        }
        if (rows == 1 || last != i)
            continue;
        Error warning;
        author_of(&works[i], &student, &lesson);
        error_set(&warning, "%s has %zu rows for '%s', one for each time of handing in",
                  text_string(&student), rows, text_string(&lesson));
        must_succeed(LIST_ADD(*warnings, warning));
    }
    free(authors);
    text_destroy(&student);
    text_destroy(&lesson);
}

static bool read_hand_in(const char *path, Text *work, Error *error)
{
    struct stat status;
    if (stat(path, &status) == 0 && !S_ISREG(status.st_mode))
        return error_set(error, "%s is left out, as it is not a file", path);
    return document_read(path, work, error) &&
           (strncmp(text_string(work), HAND_IN_HEADING, strlen(HAND_IN_HEADING)) == 0 ||
            error_set(error, "%s is left out, as it is not a hand-in", path));
}

static int is_visible(const struct dirent *entry)
{
    return entry->d_name[0] != '.';
}

bool results_tabulate(const char *folder, Text *out, Warnings *warnings, Error *error)
{
    struct dirent **files;
    int count = scandir(folder, &files, is_visible, alphasort);
    if (count < 0)
        return error_set(error, "cannot read the folder %s: %s", folder, strerror(errno));
    LIST(Text) works = {0};
    size_t width = COUNT(keys);
    for (int i = 0; i < count; i++) {
        Text path = {0}, work = {0};
        Error warning;
        text_printf(&path, "%s/%s", folder, files[i]->d_name);
        if (read_hand_in(text_string(&path), &work, &warning)) {
            size_t cells = COUNT(keys) + count_answers(&work);
            width = cells > width ? cells : width;
            must_succeed(LIST_ADD(works, work));
        } else {
            must_succeed(LIST_ADD(*warnings, warning));
            text_destroy(&work);
        }
        text_destroy(&path);
        free(files[i]);
    }
    free(files);
    warn_of_retakes(works.items, works.count, warnings);
    for (size_t i = 0; i < width; i++) {
        char numbered[32];
        snprintf(numbered, sizeof numbered, "answer%zu", i + 1 - COUNT(keys));
        csv_add_word(out, i < COUNT(keys) ? keys[i] : numbered, i, width);
    }
    for (size_t i = 0; i < works.count; i++) {
        add_row(&works.items[i], width, out);
        text_destroy(&works.items[i]);
    }
    free(works.items);
    return true;
}
