/* pendula lesson */
#include <stdio.h>
#include <string.h>

#include "cli/commands/lab_command.h"
#include "core/base/csv.h"
#include "draw/must.h"
#include "draw/number.h"
#include "lab/lesson/tutor.h"

enum { KEY_COLUMNS = 3, KEY_DIGITS = 6 };

static const Option option_answers = {"answers", .help = "print the right answers for --student"};

static Status list_lessons(const Options *options)
{
    Catalogue catalogue;
    must_succeed(lesson_catalogue_init(&catalogue));
    int width = 0;
    for (size_t i = 0; i < catalogue.entries.count; i++)
        if ((int)strlen(catalogue.entries.items[i].name) > width)
            width = (int)strlen(catalogue.entries.items[i].name);
    Text text = {0};
    for (size_t i = 0; i < catalogue.entries.count; i++) {
        const char *name = catalogue.entries.items[i].name;
        Error error;
        Lesson *lesson = lesson_load(name, &error);
        text_add_harmless(&text, name);
        text_printf(&text, "%*s", width + 2 - (int)strlen(name), "");
        text_add_harmless(&text, lesson ? lesson->title : "(its file has a mistake)");
        text_add(&text, "\n");
        lesson_free(lesson);
    }
    Status status = output_text(options, &text);
    text_destroy(&text);
    catalogue_destroy(&catalogue);
    return status;
}

static void add_key_row(void *context, const LessonPart *part, const AnswerKey *key)
{
    Text *out = context;
    Numeral number = {""};
    if (key && part_is_marked(part))
        number = number_brief(key->answer.value / key->answer.factor, KEY_DIGITS);
    csv_add_number(out, (double)part->step, 0, KEY_COLUMNS);
    csv_add_text(out, part->question, 1, KEY_COLUMNS);
    csv_add_text(out, part->right_option ? part->options[part->right_option - 1] : number.text, 2,
                 KEY_COLUMNS);
}

/* A mistake is reported before the terminal is taken over. */
static Status run(const Options *options)
{
    const char *student = options_value(options, &option_student).text;
    bool answers = options_have(options, &option_answers);
    if (!options->system)
        return answers ? report_text(STATUS_USAGE, "--answers needs a lesson")
                       : list_lessons(options);
    if (!answers && options_have(options, &option_output))
        return report_text(STATUS_USAGE, "-o is for the list of lessons, or for --answers");
    Error error;
    Lesson *lesson = lesson_load(options->system, &error);
    if (!lesson)
        return report(STATUS_FAILED, &error);
    Text key = {0};
    text_add(&key, "step,question,answer\n");
    Status status = STATUS_OK;
    if (!lesson_rehearse(lesson, student ? student : "", add_key_row, &key, &error))
        status = report(STATUS_FAILED, &error);
    else if (answers && !student && lesson->secret_count > 0)
        status =
            report_text(STATUS_USAGE, "each student has their own answers: add --student NAME");
    else if (answers)
        status = output_text(options, &key);
    text_destroy(&key);
    lesson_free(lesson);
    return status != STATUS_OK || answers ? status : run_lab(options, options->system);
}

const Command command_lesson = {
    .name = "lesson",
    .summary = "open a lesson, or list them",
    .details = "Opens a built-in lesson, one in the folders of PENDULA_PATH, or a file. "
               "'man pendula-labs' is the teacher's guide.",
    .example = "lesson planet --answers --student Ada",
    .system = SYSTEM_OPTIONAL,
    .subject = "LESSON",
    .options = OPTIONS(&option_answers, &option_output, LAB_OPTIONS),
    .run = run,
};
