/* line = [time] [command] [comment]
 * time = ["at"] ["+"] [minutes ":"] seconds ["s"] [":"] */
#include "lab/commands/script.h"

#include <stdlib.h>
#include <string.h>

#include "core/base/document.h"

typedef struct {
    Script *script;
    Error *error;
    double time;
} Parser;

static bool fail(const Parser *parser, Span span, const char *message)
{
    return error_at(parser->error, script_place(parser->script, span), "%s", message);
}

/* A line without a time has that of the line before. */
static bool parse_time(Parser *parser, Span *line)
{
    bool announced = span_skip_word(line, "at");
    span_skip_spaces(line);
    Span rest = *line, time = span_take_word(&rest);
    bool relative = span_skip(line, '+');
    span_skip_spaces(line);
    if (!span_starts_number(*line)) {
        bool wanted = announced || relative || span_peek(*line) == '-';
        return !wanted || fail(parser, time, "expected a time, such as 2.5, 1:30 or +4");
    }
    double seconds = span_take_number(line);
    rest = *line;
    if (span_skip(&rest, ':') && is_digit_character(span_peek(rest))) {
        double part = span_take_number(&rest);
        if (part >= 60)
            return fail(parser, time, "a minute has only 60 seconds");
        seconds = 60 * seconds + part;
        *line = rest;
    }
    rest = *line;
    if (span_skip(&rest, ',') && is_digit_character(span_peek(rest)))
        return fail(parser, time, "write a decimal point, not a comma, as in 2.5");
    bool has_unit = span_skip_seconds(line);
    bool has_colon = span_skip(line, ':');
    if (is_digit_character(span_peek(*line)) ||
        (!has_colon && !has_unit && !span_is_empty(*line) && span_peek(*line) != ' '))
        return fail(parser, time, "expected a time in seconds, such as 2.5, 1:30 or +4");
    seconds += relative ? parser->time : 0;
    if (seconds > SCRIPT_TIME_LIMIT)
        return fail(parser, time, "this is past the limit of 24 hours for a cast");
    static const double rounding = 1e-9; /* 0.1 + 0.2 overshoots the time that it spells */
    if (seconds < parser->time - rounding)
        return error_at(parser->error, script_place(parser->script, time),
                        "this is before the line above, at %g s; for a wait, start it with +",
                        parser->time);
    parser->time = seconds > parser->time ? seconds : parser->time;
    return true;
}

static bool parse_line(Parser *parser, Span line)
{
    if (span_is_finished(line))
        return true;
    Span whole = span_trimmed(line);
    size_t count = parser->script->cues.count;
    if (count > 0 && cue_is(&parser->script->cues.items[count - 1], "end"))
        return fail(parser, whole, "nothing can follow 'end'");
    if (!parse_time(parser, &line))
        return false;
    if (span_is_finished(line))
        return fail(parser, whole, "a time needs a command, as in '5 key space'");
    return script_add_line(parser->script, line, parser->time, parser->error);
}

static bool parse_source(Script *script, const char *path, Error *error)
{
    script->path = path;
    Parser parser = {script, error, 0};
    for (Span rest = span_of(text_string(&script->source)); !span_is_empty(rest);)
        if (!parse_line(&parser, span_take_line(&rest)))
            return false;
    return true;
}

bool script_read(Script *script, const char *path, Error *error)
{
    return document_read(path, &script->source, error) && parse_source(script, path, error);
}

bool script_parse(Script *script, const char *path, const char *bytes, size_t length, Error *error)
{
    return document_decode(path, bytes, length, &script->source, error) &&
           parse_source(script, path, error);
}

void script_destroy(Script *script)
{
    text_destroy(&script->source);
    arena_destroy(&script->arena);
    free(script->cues.items);
    *script = (Script){0};
}
