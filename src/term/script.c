/* line     = [time] [action argument] [comment]
 * time     = ["at"] ["+"] [minutes ":"] seconds ["s"] [":"]
 * argument = keys | assignments | name | words, as the table of actions has it */
#include "term/script.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "core/base/document.h"
#include "core/base/spelling.h"
#include "core/base/utf8.h"
#include "lab/action.h"
#include "term/span.h"

typedef struct {
    Script *script;
    Error *error;
    double time;
} Parser;

static bool is_digit(uint32_t character)
{
    return character >= '0' && character <= '9';
}

static bool is_letter(uint32_t character)
{
    return (character | 0x20) >= 'a' && (character | 0x20) <= 'z';
}

static SourceSpan place_of(const Parser *parser, Span span)
{
    const char *source = text_string(&parser->script->source);
    return (SourceSpan){parser->script->path, source, (size_t)(span.start - source),
                        (size_t)(span.end - span.start)};
}

static bool fail(const Parser *parser, Span span, const char *message)
{
    return error_at(parser->error, place_of(parser, span), "%s", message);
}

static bool add_cue(Parser *parser, CueKind kind, Input key, Span span)
{
    size_t length = kind == CUE_KEY ? 0 : (size_t)(span.end - span.start);
    Cue cue = {parser->time, kind, key, arena_string(&parser->script->arena, span.start, length),
               place_of(parser, span)};
    return (cue.text && LIST_ADD(parser->script->cues, cue)) || error_no_memory(parser->error);
}

/* Spells a key's name as the lab does: "shift+left" is "shift-left", and "page-up" is "pageup". */
static void spell_key(Span name, Text *out)
{
    static const char *const aliases[][2] = {{"esc", "escape"},    {"return", "enter"},
                                             {"del", "delete"},    {"pgup", "pageup"},
                                             {"pgdn", "pagedown"}, {"spacebar", "space"}};
    for (size_t i = 0; i < COUNT(aliases); i++)
        if (span_is(name, aliases[i][0])) {
            text_add(out, aliases[i][1]);
            return;
        }
    while (!span_is_empty(name)) {
        uint32_t character = span_take(&name);
        bool joins =
            (character == '+' || character == '-') && out->length > 0 && !span_is_empty(name);
        bool ends_item = character == ',' && out->length > 0 && span_is_empty(name);
        if (!ends_item && !(joins && strcasecmp(text_string(out), "page") == 0))
            text_add_character(out, joins ? '-' : character);
    }
}

static bool refuse_key(const Parser *parser, Span name, const char *spelt)
{
    static const char *const names[] = {"space",  "enter", "escape", "tab",    "backspace",
                                        "delete", "home",  "end",    "pageup", "pagedown",
                                        "up",     "down",  "left",   "right"};
    Guess guess = {.word = spelt};
    for (size_t i = 0; i < COUNT(names); i++)
        guess_consider(&guess, names[i]);
    error_at(parser->error, place_of(parser, name), "no key is called '%s'", spelt);
    if (guess.best)
        return guess_offer(&guess, parser->error);
    return error_append(parser->error, "; put spaces between keys, or use 'type' for text");
}

static bool parse_keys(Parser *parser, CueKind kind, Span argument)
{
    Text spelt = {0};
    bool fine = true;
    for (argument = span_before_comment(argument); fine && !span_is_empty(argument);
         span_skip_spaces(&argument)) {
        Span name = span_take_word(&argument);
        span_unquote(&name);
        text_clear(&spelt);
        spell_key(name, &spelt);
        Input key;
        fine = input_from_name(text_string(&spelt), spelt.length, &key)
                   ? add_cue(parser, kind, key, name)
                   : refuse_key(parser, name, text_string(&spelt));
    }
    text_destroy(&spelt);
    return fine;
}

static bool parse_typing(Parser *parser, CueKind kind, Span argument)
{
    if (!span_unquote(&argument))
        argument = span_before_comment(argument);
    while (!span_is_empty(argument)) {
        const char *start = argument.start;
        Input key = {.kind = INPUT_CHARACTER, .character = utf8_harmless(span_take(&argument))};
        if (!add_cue(parser, kind, key, (Span){start, argument.start}))
            return false;
    }
    return true;
}

static bool has_equals(Span span)
{
    return memchr(span.start, '=', (size_t)(span.end - span.start));
}

/* Takes the text up to a comma outside brackets, and the comma. */
static Span take_item(Span *list)
{
    Span item = {list->start, list->start};
    for (int depth = 0; !span_is_empty(*list); item.end = list->start) {
        uint32_t character = span_take(list);
        depth += (character == '(') - (character == ')');
        if (character == ',' && depth <= 0)
            break;
    }
    return span_trimmed(item);
}

static bool parse_assignments(Parser *parser, CueKind kind, Span argument)
{
    argument = span_before_comment(argument);
    for (bool first = true; !span_is_empty(argument); first = false) {
        Span item = take_item(&argument);
        if (!has_equals(item))
            return fail(parser, item,
                        !first && is_digit(span_peek(item))
                            ? "write a decimal point, not a comma, as in 2.5"
                            : "expected NAME = VALUE, as in 'set m = 2'");
        if (!add_cue(parser, kind, (Input){0}, item))
            return false;
    }
    return true;
}

static bool parse_name(Parser *parser, CueKind kind, Span argument)
{
    if (!span_unquote(&argument))
        argument = span_before_comment(argument);
    Text name = {0};
    for (Span rest = argument; !span_is_empty(rest);)
        text_add_character(&name, span_take(&rest));
    const char *kept = arena_string(&parser->script->arena, text_string(&name), name.length);
    text_destroy(&name);
    if (!kept)
        return error_no_memory(parser->error);
    if (!*kept || strcmp(kept, "-") == 0)
        return fail(parser, argument, "expected a name");
    if (!add_cue(parser, kind, (Input){0}, argument))
        return false;
    parser->script->cues.items[parser->script->cues.count - 1].text = kept;
    return true;
}

/* As with a model's title, words run to the end of the line unless they are quoted. */
static bool parse_words(Parser *parser, CueKind kind, Span argument)
{
    Span rest = argument;
    if (!span_unquote(&argument) && span_is(span_take_word(&rest), "#"))
        argument.end = argument.start;
    return add_cue(parser, kind, (Input){0}, argument);
}

static bool parse_nothing(Parser *parser, CueKind kind, Span argument)
{
    return span_is_finished(argument)
               ? add_cue(parser, kind, (Input){0}, span_before_comment(argument))
               : fail(parser, argument, "the time of 'end' goes before it");
}

static const struct {
    const char *name;
    CueKind kind;
    bool (*parse)(Parser *parser, CueKind kind, Span argument);
    const char *example; /* of the argument, if one is needed */
} actions[] = {
    {"key", CUE_KEY, parse_keys, "space"},        {"type", CUE_KEY, parse_typing, "2.5"},
    {"set", CUE_SET, parse_assignments, "m = 2"}, {"system", CUE_SYSTEM, parse_name, "pendulum"},
    {"preset", CUE_PRESET, parse_name, "smile"},  {"caption", CUE_CAPTION, parse_words, NULL},
    {"marker", CUE_MARKER, parse_words, NULL},    {"end", CUE_END, parse_nothing, NULL}};

static bool parse_action(Parser *parser, Span line)
{
    Span whole = line, word = span_take_while(&line, is_letter);
    span_skip(&line, ':');
    for (size_t i = 0; i < COUNT(actions) && (span_is_empty(line) || !is_digit(span_peek(line)));
         i++) {
        if (!span_is(word, actions[i].name))
            continue;
        if (actions[i].example && span_is_finished(line))
            return error_at(parser->error, place_of(parser, word), "'%s' needs more, as in '%s %s'",
                            actions[i].name, actions[i].name, actions[i].example);
        return actions[i].parse(parser, actions[i].kind, span_trimmed(line));
    }
    word = span_take_word(&whole);
    Guess guess = {
        .word = arena_string(&parser->script->arena, word.start, (size_t)(word.end - word.start))};
    if (!guess.word)
        return error_no_memory(parser->error);
    for (size_t i = 0; i < COUNT(actions); i++)
        guess_consider(&guess, actions[i].name);
    error_at(parser->error, place_of(parser, word), "'%s' is not an action", guess.word);
    if (guess.best)
        return guess_offer(&guess, parser->error);
    for (size_t i = 0; i < COUNT(actions); i++)
        error_append(parser->error, "%s%s", i ? ", " : "; they are ", actions[i].name);
    return false;
}

static double take_number(Span *span)
{
    double digits = 0, scale = 1;
    while (is_digit(span_peek(*span)))
        digits = 10 * digits + (span_take(span) - '0');
    if (span_skip(span, '.'))
        while (is_digit(span_peek(*span))) {
            uint32_t digit = span_take(span) - '0';
            if (scale < 1e9) {
                digits = 10 * digits + digit;
                scale *= 10;
            }
        }
    return digits / scale;
}

static bool starts_number(Span span)
{
    span_skip(&span, '.');
    return is_digit(span_peek(span));
}

static bool skip_word(Span *span, const char *word)
{
    Span rest = *span;
    span_skip_spaces(&rest);
    if (!span_is(span_take_while(&rest, is_letter), word))
        return false;
    *span = rest;
    return true;
}

/* A line without a time has that of the line before. */
static bool parse_time(Parser *parser, Span *line)
{
    bool announced = skip_word(line, "at");
    span_skip_spaces(line);
    Span rest = *line, time = span_take_word(&rest);
    bool relative = span_skip(line, '+');
    span_skip_spaces(line);
    if (!starts_number(*line)) {
        bool wanted = announced || relative || span_peek(*line) == '-';
        return !wanted || fail(parser, time, "expected a time, such as 2.5, 1:30 or +4");
    }
    double seconds = take_number(line);
    rest = *line;
    if (span_skip(&rest, ':') && is_digit(span_peek(rest))) {
        double part = take_number(&rest);
        if (part >= 60)
            return fail(parser, time, "a minute has only 60 seconds");
        seconds = 60 * seconds + part;
        *line = rest;
    }
    rest = *line;
    if (span_skip(&rest, ',') && is_digit(span_peek(rest)))
        return fail(parser, time, "write a decimal point, not a comma, as in 2.5");
    bool has_unit = skip_word(line, "s") || skip_word(line, "sec") || skip_word(line, "seconds");
    bool has_colon = span_skip(line, ':');
    if (is_digit(span_peek(*line)) ||
        (!has_colon && !has_unit && !span_is_empty(*line) && span_peek(*line) != ' '))
        return fail(parser, time, "expected a time in seconds, such as 2.5, 1:30 or +4");
    seconds += relative ? parser->time : 0;
    if (seconds > SCRIPT_TIME_LIMIT)
        return fail(parser, time, "this is past the limit of 24 hours for a cast");
    /* Sums such as 0.1 + 0.2 may overshoot the time that they spell. */
    if (seconds < parser->time - 1e-9)
        return error_at(parser->error, place_of(parser, time),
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
    if (count > 0 && parser->script->cues.items[count - 1].kind == CUE_END)
        return fail(parser, whole, "nothing can follow 'end'");
    if (!parse_time(parser, &line))
        return false;
    if (span_is_finished(line))
        return fail(parser, whole, "a time needs an action, as in '5 key space'");
    return parse_action(parser, span_trimmed(line));
}

static bool parse_source(Script *script, const char *path, Error *error)
{
    script->path = path;
    Parser parser = {script, error, 0};
    for (const char *at = text_string(&script->source); *at;) {
        Span line = {at, at + strcspn(at, "\n")};
        if (!parse_line(&parser, line))
            return false;
        at = line.end + (*line.end == '\n');
    }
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
