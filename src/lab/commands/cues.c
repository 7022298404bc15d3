/* line     = command [argument] [comment]
 * argument = as the command's ArgumentKind has it */
#include <string.h>
#include <strings.h>

#include "core/base/spelling.h"
#include "core/base/utf8.h"
#include "lab/commands/script.h"

typedef struct {
    Script *script;
    Error *error;
    double time;
    const NamedCommand *command;
    int choice;
} Parser;

SourceSpan script_place(const Script *script, Span span)
{
    const char *source = text_string(&script->source);
    return (SourceSpan){script->path, source, (size_t)(span.start - source),
                        (size_t)(span.end - span.start)};
}

static bool fail(const Parser *parser, Span span, const char *message)
{
    return error_at(parser->error, script_place(parser->script, span), "%s", message);
}

static bool add_cue(Parser *parser, Input key, Span span)
{
    ArgumentKind kind = parser->command->argument;
    size_t length =
        kind == ARGUMENT_KEYS || kind == ARGUMENT_TYPING ? 0 : (size_t)(span.end - span.start);
    Cue cue = {parser->time,
               parser->command,
               arena_string(&parser->script->arena, span.start, length),
               parser->choice,
               key,
               script_place(parser->script, span)};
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
    error_at(parser->error, script_place(parser->script, name), "no key is called '%s'", spelt);
    if (guess.best)
        return guess_offer(&guess, parser->error);
    return error_append(parser->error, "; put spaces between keys, or use 'type' for text");
}

static bool parse_keys(Parser *parser, Span argument)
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
                   ? add_cue(parser, key, name)
                   : refuse_key(parser, name, text_string(&spelt));
    }
    text_destroy(&spelt);
    return fine;
}

static bool parse_typing(Parser *parser, Span argument)
{
    if (!span_unquote(&argument))
        argument = span_before_comment(argument);
    while (!span_is_empty(argument)) {
        const char *start = argument.start;
        Input key = {.kind = INPUT_CHARACTER, .character = utf8_harmless(span_take(&argument))};
        if (!add_cue(parser, key, (Span){start, argument.start}))
            return false;
    }
    return true;
}

static bool has_equals(Span span)
{
    return memchr(span.start, '=', (size_t)(span.end - span.start));
}

static bool parse_assignments(Parser *parser, Span argument)
{
    argument = span_before_comment(argument);
    for (bool first = true; !span_is_empty(argument); first = false) {
        Span item = span_take_item(&argument);
        if (!has_equals(item))
            return fail(parser, item,
                        !first && is_digit_character(span_peek(item))
                            ? "write a decimal point, not a comma, as in 2.5"
                            : "expected NAME = VALUE, as in 'set m = 2'");
        if (!add_cue(parser, (Input){0}, item))
            return false;
    }
    return true;
}

static bool parse_name(Parser *parser, Span argument)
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
    if (!add_cue(parser, (Input){0}, argument))
        return false;
    parser->script->cues.items[parser->script->cues.count - 1].text = kept;
    return true;
}

/* As with a model's title, words run to the end of the line unless they are quoted. */
static bool parse_words(Parser *parser, Span argument)
{
    Span rest = argument;
    if (!span_unquote(&argument) && span_is(span_take_word(&rest), "#"))
        argument.end = argument.start;
    return add_cue(parser, (Input){0}, argument);
}

static bool parse_formula(Parser *parser, Span argument)
{
    return add_cue(parser, (Input){0}, span_before_comment(argument));
}

static bool parse_choice(Parser *parser, Span argument)
{
    argument = span_before_comment(argument);
    span_unquote(&argument);
    const char *choices = parser->command->usage;
    error_at(parser->error, script_place(parser->script, argument), "'%s' takes",
             parser->command->name);
    for (parser->choice = 0; *choices; parser->choice++) {
        size_t length = strcspn(choices, "|");
        const char *choice = arena_string(&parser->script->arena, choices, length);
        if (!choice)
            return error_no_memory(parser->error);
        if (span_is(argument, choice))
            return add_cue(parser, (Input){0}, argument);
        choices += length + (choices[length] == '|');
        error_append(parser->error, "%s %s", !parser->choice ? "" : *choices ? "," : " or", choice);
    }
    return false;
}

static bool parse_nothing(Parser *parser, Span argument)
{
    if (strcmp(parser->command->name, "end") == 0)
        return fail(parser, argument, "the time of 'end' goes before it");
    return error_at(parser->error, script_place(parser->script, argument),
                    "nothing can follow '%s'", parser->command->name);
}

const NamedCommand *command_starting(Span line)
{
    Span word = span_take_keyword(&line);
    const NamedCommand *command = NULL;
    for (size_t i = 0; (command = named_command_at(i)) && !span_is(word, command->name);)
        i++;
    return command;
}

static bool refuse_command(const Parser *parser, Span word)
{
    Guess guess = {
        .word = arena_string(&parser->script->arena, word.start, (size_t)(word.end - word.start))};
    if (!guess.word)
        return error_no_memory(parser->error);
    for (size_t i = 0; named_command_at(i); i++)
        guess_consider(&guess, named_command_at(i)->name);
    error_at(parser->error, script_place(parser->script, word), "'%s' is not a command",
             guess.word);
    if (guess.best)
        return guess_offer(&guess, parser->error);
    return error_append(parser->error, "; %s lists them",
                        parser->script->path ? "'man pendula-lab'" : "the help");
}

bool script_add_line(Script *script, Span line, double time, Error *error)
{
    static bool (*const parsers[])(Parser *, Span) = {
        [ARGUMENT_NONE] = parse_nothing,    [ARGUMENT_CHOICE] = parse_choice,
        [ARGUMENT_NAME] = parse_name,       [ARGUMENT_WORDS] = parse_words,
        [ARGUMENT_FORMULA] = parse_formula, [ARGUMENT_ASSIGNMENTS] = parse_assignments,
        [ARGUMENT_KEYS] = parse_keys,       [ARGUMENT_TYPING] = parse_typing};
    if (span_is_finished(line))
        return true;
    line = span_trimmed(line);
    const NamedCommand *command = command_starting(line);
    Parser parser = {script, error, time, command, NO_CHOICE};
    if (!command)
        return refuse_command(&parser, span_take_word(&line));
    Span word = span_take_keyword(&line);
    if (!span_is_finished(line) || command->argument == ARGUMENT_WORDS)
        return parsers[command->argument](&parser, span_trimmed(line));
    bool asks = !script->path && command->keys && !strchr(command->keys, ' ');
    if (command->example && !asks)
        return error_at(error, script_place(script, word), "'%s' needs more, as in '%s %s'",
                        command->name, command->name, command->example);
    bool added = add_cue(&parser, (Input){0}, (Span){word.start, word.start});
    if (added)
        script->cues.items[script->cues.count - 1].place.length = (size_t)(word.end - word.start);
    return added;
}

bool cue_is(const Cue *cue, const char *command)
{
    return strcmp(cue->command->name, command) == 0;
}

bool cue_perform(const Cue *cue, Lab *lab, Error *error)
{
    if (named_command_run(cue->command,
                          (Call){lab, cue->text, cue->choice, cue->key, cue->place.file, error}))
        return true;
    /* A mistake in a model's file keeps its own place. */
    if (!error->file[0] || !cue_is(cue, "system"))
        error_locate(error, cue->place);
    return false;
}
