/* lesson   = head {step}
 * head     = {"title" TEXT | "about" TEXT | "system" NAME | "model" LINE | secret | command}
 * secret   = "secret" NAME "=" VALUE "to" VALUE
 * step     = "step" TEXT {"say" TEXT | command | part {"hint" TEXT | "because" TEXT | "tries" N}}
 * part     = "until" CONDITION | "write" QUESTION
 *          | "ask" QUESTION ["in" UNIT] ["=" EXPRESSION ["within" VALUE ["%"]]]
 *          | "choose" QUESTION OPTION {"," OPTION} ["=" NUMBER] */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/base/document.h"
#include "core/base/spelling.h"
#include "draw/must.h"
#include "lab/lesson/lesson.h"

enum { USUAL_TRIES = 3 };

typedef struct {
    Lesson *lesson;
    Error *error;
    Span line;
    size_t line_number;
    LessonPart pending; /* hints that come before the step's first part */
} Parser;

static bool fail(const Parser *parser, Span span, const char *message)
{
    span = span_is_empty(span) ? parser->line : span;
    return error_at(parser->error, script_place(&parser->lesson->script, span), "%s", message);
}

static const char *keep(const Parser *parser, Span span)
{
    return must(
        arena_string(&parser->lesson->script.arena, span.start, (size_t)(span.end - span.start)));
}

static const char *keep_joined(const Parser *parser, const char *first, const char *between,
                               const char *second)
{
    Text text = {0};
    text_printf(&text, "%s%s%s", first ? first : "", first ? between : "", second);
    const char *kept = keep(parser, span_of(text_string(&text)));
    text_destroy(&text);
    return kept;
}

static const char *keep_words(const Parser *parser, Span words)
{
    span_unquote(&words);
    return keep(parser, words);
}

static bool parse_title(Parser *parser, Span rest)
{
    if (parser->lesson->title)
        return fail(parser, parser->line, "the lesson has a title already");
    parser->lesson->title = keep_words(parser, rest);
    return true;
}

static bool parse_about(Parser *parser, Span rest)
{
    parser->lesson->about =
        keep_joined(parser, parser->lesson->about, " ", keep_words(parser, rest));
    return true;
}

static void add_model_line(Parser *parser, const char *text)
{
    Lesson *lesson = parser->lesson;
    must_succeed(LIST_ADD(lesson->model, (ModelLine){text, parser->line_number,
                                                     script_place(&lesson->script, parser->line)}));
}

static bool parse_system(Parser *parser, Span rest)
{
    if (parser->lesson->model.count > 0)
        return fail(parser, parser->line,
                    "'system' comes once, before any 'model' or 'secret'; a step may open another");
    if (!span_unquote(&rest))
        rest = span_before_comment(rest);
    Text typed = {0}, name = {0}, use = {0};
    while (!span_is_empty(rest))
        text_add_character(&typed, span_take(&rest));
    system_name_for(text_string(&typed), NULL, &name);
    text_printf(&use, strpbrk(text_string(&name), "./ ") ? "use \"%s\"" : "use %s",
                text_string(&name));
    add_model_line(parser, keep(parser, span_of(text_string(&use))));
    text_destroy(&typed);
    text_destroy(&name);
    text_destroy(&use);
    return true;
}

static bool parse_model(Parser *parser, Span rest)
{
    add_model_line(parser, keep(parser, rest));
    return true;
}

static bool parse_secret(Parser *parser, Span rest)
{
    Lesson *lesson = parser->lesson;
    rest = span_before_comment(rest);
    const char *equals = memchr(rest.start, '=', (size_t)(rest.end - rest.start));
    Span low, high;
    if (lesson->model.count == 0)
        return fail(parser, parser->line, "name the system first, as in 'system pendulum'");
    if (!equals || !span_split((Span){equals + 1, rest.end}, "to", &low, &high))
        return fail(parser, rest, "a secret needs a range, as in 'secret g = 1.5 to 12'");
    if (lesson->secret_count == MOST_SECRETS)
        return fail(parser, rest, "a lesson may have at most 8 secrets");
    Secret secret = {keep(parser, span_trimmed((Span){rest.start, equals})),
                     .place = script_place(&lesson->script, rest)};
    if (!constant_parse(keep(parser, low), &secret.low, parser->error) ||
        !constant_parse(keep(parser, high), &secret.high, parser->error)) {
        error_locate(parser->error, secret.place);
        return false;
    }
    if (!(secret.low < secret.high))
        return fail(parser, rest,
                    "the lower value comes first, and each has its own unit, as in 'secret a = 20 "
                    "deg to 60 deg'");
    lesson->secrets[lesson->secret_count++] = secret;
    add_model_line(parser, keep_joined(parser, "hide", " ", secret.name));
    return true;
}

static bool step_has_part(const Lesson *lesson)
{
    return lesson->parts.count > 0 &&
           lesson->parts.items[lesson->parts.count - 1].step == lesson->steps.count;
}

/* The one that a hint is for. */
static LessonPart *latest_part(Parser *parser)
{
    Lesson *lesson = parser->lesson;
    return step_has_part(lesson) ? &lesson->parts.items[lesson->parts.count - 1] : &parser->pending;
}

static LessonPart *add_part(Parser *parser, PartKind kind)
{
    Lesson *lesson = parser->lesson;
    LessonPart part = parser->pending;
    parser->pending = (LessonPart){0};
    part.kind = kind;
    part.step = lesson->steps.count;
    part.cue_end = lesson->script.cues.count;
    part.tries = part.tries ? part.tries : kind == PART_ASK ? USUAL_TRIES : 1;
    part.place = script_place(&lesson->script, parser->line);
    must_succeed(LIST_ADD(lesson->parts, part));
    return latest_part(parser);
}

static void end_step(Parser *parser)
{
    if (parser->lesson->steps.count > 0 && !step_has_part(parser->lesson))
        add_part(parser, PART_READ);
}

static bool parse_step(Parser *parser, Span rest)
{
    end_step(parser);
    must_succeed(LIST_ADD(parser->lesson->steps, keep_words(parser, rest)));
    return true;
}

static bool parse_say(Parser *parser, Span rest)
{
    const char **text = &parser->lesson->steps.items[parser->lesson->steps.count - 1];
    *text = keep_joined(parser, *text, " ", keep_words(parser, rest));
    return true;
}

static bool parse_until(Parser *parser, Span rest)
{
    add_part(parser, PART_UNTIL)->expression = keep(parser, span_before_comment(rest));
    return true;
}

static bool take_question(Parser *parser, LessonPart *part, Span *rest, const char *example)
{
    Span question;
    if (!span_take_quoted(rest, &question))
        return error_at(parser->error, script_place(&parser->lesson->script, *rest),
                        "put the question in double quotes, as in %s", example);
    part->question = keep(parser, question);
    return true;
}

static bool parse_write(Parser *parser, Span rest)
{
    add_part(parser, PART_WRITE)->question = keep_words(parser, rest);
    return true;
}

static bool parse_ask(Parser *parser, Span rest)
{
    static const char example[] = "ask \"What is g?\" = g within 3%";
    LessonPart *part = add_part(parser, PART_ASK);
    if (!take_question(parser, part, &rest, example))
        return false;
    rest = span_before_comment(rest);
    if (span_skip_word(&rest, "in")) {
        const char *equals = memchr(rest.start, '=', (size_t)(rest.end - rest.start));
        part->unit = keep(parser, span_trimmed((Span){rest.start, equals ? equals : rest.end}));
        rest.start = equals ? equals : rest.end;
    }
    if (span_is_empty(rest))
        return true;
    Span answer, tolerance;
    if (!span_skip(&rest, '=') || !span_split(rest, "within", &answer, &tolerance) ||
        span_is_empty(answer) || span_is_empty(tolerance))
        return error_at(parser->error, part->place,
                        "give the right answer and how near will do, as in %s", example);
    part->relative = tolerance.end[-1] == '%';
    tolerance.end -= part->relative;
    part->expression = keep(parser, answer);
    part->tolerance = keep(parser, span_trimmed(tolerance));
    return true;
}

static bool parse_choose(Parser *parser, Span rest)
{
    static const char example[] = "choose \"Is it so?\" \"Yes\", \"No\" = 2";
    LessonPart *part = add_part(parser, PART_CHOOSE);
    if (!take_question(parser, part, &rest, example))
        return false;
    for (Span option; span_skip(&rest, ','), span_take_quoted(&rest, &option);) {
        if (part->option_count == MOST_OPTIONS)
            return fail(parser, option, "a question may have at most 8 choices");
        part->options[part->option_count++] = keep(parser, option);
    }
    if (part->option_count < 2 || !(span_is_finished(rest) || span_skip(&rest, '=')))
        return error_at(parser->error, part->place, "give two choices or more, in quotes, as in %s",
                        example);
    if (rest.start[-1] != '=' && span_is_finished(rest))
        return true;
    Span number = rest = span_trimmed(rest);
    double right = span_take_number(&rest);
    if (!span_is_finished(rest) || right < 1 || right > (double)part->option_count ||
        right != floor(right))
        return error_at(parser->error, script_place(&parser->lesson->script, number),
                        "give the number of the right choice, from 1 to %zu", part->option_count);
    part->right_option = (size_t)right;
    return true;
}

static bool parse_hint(Parser *parser, Span rest)
{
    LessonPart *part = latest_part(parser);
    if (part->hint_count == MOST_HINTS)
        return fail(parser, parser->line, "a question may have at most 4 hints");
    part->hints[part->hint_count++] = keep_words(parser, rest);
    return true;
}

static bool parse_because(Parser *parser, Span rest)
{
    LessonPart *part = latest_part(parser);
    part->reason = keep_joined(parser, part->reason, " ", keep_words(parser, rest));
    return true;
}

static bool parse_tries(Parser *parser, Span rest)
{
    double tries = span_take_number(&rest);
    if (!span_is_finished(rest) || tries < 1 || tries > MOST_TRIES || tries != floor(tries))
        return fail(parser, parser->line, "give a number of tries from 1 to 10");
    latest_part(parser)->tries = (size_t)tries;
    return true;
}

static const struct {
    const char *keyword;
    bool in_head; /* before the first step, and else within one */
    bool (*parse)(Parser *parser, Span rest);
} statements[] = {{"title", true, parse_title},      {"about", true, parse_about},
                  {"system", true, parse_system},    {"model", true, parse_model},
                  {"secret", true, parse_secret},    {"step", false, parse_step},
                  {"say", false, parse_say},         {"until", false, parse_until},
                  {"ask", false, parse_ask},         {"choose", false, parse_choose},
                  {"write", false, parse_write},     {"hint", false, parse_hint},
                  {"because", false, parse_because}, {"tries", false, parse_tries}};

static bool refuse_word(const Parser *parser, Span line)
{
    Span word = span_take_word(&line);
    Guess guess = {.word = keep(parser, word)};
    for (size_t i = 0; i < COUNT(statements); i++)
        guess_consider(&guess, statements[i].keyword);
    for (size_t i = 0; named_command_at(i); i++)
        guess_consider(&guess, named_command_at(i)->name);
    error_at(parser->error, script_place(&parser->lesson->script, word),
             "a line of a lesson cannot start with '%s'", guess.word);
    return guess.best
               ? guess_offer(&guess, parser->error)
               : error_append(parser->error, "; to go on with a step's text, start it with 'say'");
}

static bool parse_command(Parser *parser, Span line)
{
    const NamedCommand *command = command_starting(line);
    if (!command)
        return refuse_word(parser, line);
    bool leaves = strcmp(command->name, "lesson") == 0 || strcmp(command->name, "quit") == 0;
    if (!command->run || leaves || (command->needs & (NEEDS_FILES | NEEDS_STUDENT)))
        return fail(parser, line, "this command cannot set up a step");
    return script_add_line(&parser->lesson->script, line, 0, parser->error);
}

static bool parse_line(Parser *parser, Span line)
{
    if (span_is_finished(line))
        return true;
    Span rest = parser->line = span_trimmed(line), keyword = span_take_keyword(&rest);
    bool in_head = parser->lesson->steps.count == 0;
    if (parser->lesson->parts.count + 1 >= MOST_PARTS)
        return fail(parser, parser->line, "a lesson must have fewer than 200 steps and questions");
    for (size_t i = 0; i < COUNT(statements); i++) {
        if (!span_is(keyword, statements[i].keyword) ||
            (!in_head && statements[i].parse == parse_system))
            continue;
        if (statements[i].in_head != in_head && statements[i].parse != parse_step)
            return fail(parser, keyword,
                        in_head ? "this belongs in a step: put a line 'step TEXT' above it"
                                : "this belongs before the first step");
        if (span_is_empty(rest = span_trimmed(rest)))
            return error_at(parser->error, script_place(&parser->lesson->script, keyword),
                            "'%s' needs more on its line", statements[i].keyword);
        return statements[i].parse(parser, rest);
    }
    return parse_command(parser, parser->line);
}

static bool parse_source(Parser *parser)
{
    Lesson *lesson = parser->lesson;
    Span rest = span_of(text_string(&lesson->script.source));
    Span first = span_take_line(&(Span){rest.start, rest.end});
    for (; !span_is_empty(rest); parser->line_number++)
        if (!parse_line(parser, span_take_line(&rest)))
            return false;
    end_step(parser);
    parser->line = first;
    lesson->about = lesson->about ? lesson->about : "";
    if (!lesson->title)
        return fail(parser, first, "a lesson needs a title, as in 'title The pendulum'");
    if (lesson->model.count == 0)
        return fail(parser, first,
                    "a lesson needs a system before its first step, as in 'system pendulum'");
    return lesson->steps.count > 0 ||
           fail(parser, first, "a lesson needs a step, as in 'step Time ten swings.'");
}

Lesson *lesson_parse(const char *path, const char *bytes, size_t length, Error *error)
{
    Lesson *lesson = must(calloc(1, sizeof *lesson));
    Parser parser = {lesson, error, .line_number = 1};
    lesson->script.path = keep(&parser, span_of(path));
    if (document_decode(path, bytes, length, &lesson->script.source, error) &&
        parse_source(&parser))
        return lesson;
    lesson_free(lesson);
    return NULL;
}
