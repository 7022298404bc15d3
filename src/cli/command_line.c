/* The command may come after its options, so the words are sorted first and read afterwards. */
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "cli/command.h"
#include "cli/sweep_ranges.h"
#include "core/base/spelling.h"
#include "core/base/utf8.h"
#include "core/system/catalogue.h"
#include "draw/must.h"

typedef struct {
    Options *options;
    Error *error;
    Error later; /* takes every mistake after the first */
    char **next, **end;
    LIST(const Option *) known; /* those of every command */
    LIST(const char *) operands;
} Parser;

static void gather_options(Parser *parser)
{
    must_succeed(LIST_ADD(parser->known, &option_help) && LIST_ADD(parser->known, &option_version));
    for (size_t i = 0; i < command_count; i++)
        for (OptionList option = commands[i]->options; *option; option++)
            must_succeed(LIST_ADD(parser->known, *option));
}

/* The name of a long option, or NULL. A word processor turns the two hyphens into a dash. */
static const char *long_name(const char *word)
{
    if (strncmp(word, "--", 2) == 0)
        return word + 2;
    uint32_t first = word[0] ? utf8_next(&word) : 0;
    return first == U'–' || first == U'—' ? word + (word[0] == '-') : NULL;
}

/* Abbreviations are only suggested: one that works today could clash with a later option. */
static bool refuse_option(Parser *parser, const char *word, const char *name)
{
    char typed[64];
    int length = (int)strcspn(name, "=");
    snprintf(typed, sizeof typed, "%.*s", length, name);
    Guess guess = {.word = typed};
    const char *completed = NULL;
    for (size_t i = 0; i < parser->known.count; i++) {
        const char *known = parser->known.items[i]->name;
        if (strlen(known) > 1)
            guess_consider(&guess, known);
        if (length > 1 && !completed && strncmp(known, typed, strlen(typed)) == 0)
            completed = known;
    }
    error_set(parser->error, "unknown option '%.*s'", (int)strcspn(word, "="), word);
    if (completed || guess.best)
        return error_append(parser->error, "; did you mean '--%s'?",
                            completed ? completed : guess.best);
    if (name[length] == '=')
        return error_append(parser->error, "; a setting has no dashes, as in %s", name);
    return error_append(parser->error, "; see 'pendula --help'");
}

static bool note_option(Parser *parser, const Option *option, const char *value)
{
    if (value && !option->placeholder)
        return error_set(parser->error, "--%s takes no value", option->name);
    if (!value && option->placeholder && parser->next < parser->end && !long_name(*parser->next))
        value = *parser->next++;
    if (option->placeholder && (!value || !value[0]))
        return error_set(parser->error, "--%s needs a value: --%s %s", option->name, option->name,
                         option->placeholder);
    return LIST_ADD(parser->options->given, (GivenOption){option, {.text = value}}) ||
           error_no_memory(parser->error);
}

static const Option *find_option(const Parser *parser, const char *name)
{
    size_t length = strcspn(name, "=");
    for (size_t i = 0; i < parser->known.count; i++) {
        const Option *option = parser->known.items[i];
        if (strlen(option->name) == length && strncmp(option->name, name, length) == 0)
            return option;
    }
    return NULL;
}

static bool sort_option(Parser *parser, const char *word)
{
    const char *name = long_name(word);
    const Option *option = find_option(parser, name ? name : word + 1);
    if (name && option)
        return note_option(parser, option, strchr(name, '=') ? strchr(name, '=') + 1 : NULL);
    /* "-of" is a slip for "--of", not a file named f. */
    bool is_short = !name && (!option || !word[2]);
    for (size_t i = 0; is_short && i < parser->known.count; i++)
        if (parser->known.items[i]->letter == word[1])
            return note_option(parser, parser->known.items[i], word[2] ? word + 2 : NULL);
    return refuse_option(parser, word, name ? name : word + 1);
}

/* A path may hold an equals sign too. */
static bool is_setting(const char *word)
{
    const char *equals = strchr(word, '=');
    const char *dot = strrchr(word, '.');
    return equals && !memchr(word, '/', (size_t)(equals - word)) &&
           !(dot && strcmp(dot, ".mech") == 0);
}

static bool sort_operand(Parser *parser, const char *word)
{
    Options *options = parser->options;
    if (word[0] == '=')
        return error_set(parser->error, "a setting is one word, NAME=VALUE, with no spaces");
    bool added = !is_setting(word) ? LIST_ADD(parser->operands, word)
                 : is_range(word)  ? LIST_ADD(options->sweeps, word)
                                   : LIST_ADD(options->settings, word);
    return added || error_no_memory(parser->error);
}

/* It reads on past a mistake, since --help may follow. */
static bool sort_words(Parser *parser)
{
    bool only_operands = false, sound = true;
    while (parser->next < parser->end) {
        const char *word = *parser->next++;
        bool is_option = !only_operands && (long_name(word) || (word[0] == '-' && word[1]));
        if (is_option && strcmp(word, "--") == 0)
            only_operands = true;
        else if (!(is_option ? sort_option(parser, word) : sort_operand(parser, word)))
            sound = false;
        if (!sound)
            parser->error = &parser->later;
    }
    return sound;
}

static const char *title_of(const Command *command)
{
    return command->name[0] ? command->name : "the lab";
}

static bool refuse_operand(Parser *parser, const char *word)
{
    const Options *options = parser->options;
    const char *first = parser->operands.items[0];
    if (options->command == &command_lab && command_find(word))
        return error_set(parser->error, "the command comes first: pendula %s %s", word, first);
    if (options->command == &command_lab && command_guess(first))
        return error_set(parser->error, "unknown command '%s'; did you mean '%s'?", first,
                         command_guess(first));
    error_set(parser->error, "unexpected '%s': %s takes one system", word,
              title_of(options->command));
    if (options->command->operand)
        error_append(parser->error, " and one %s", options->command->operand);
    if (options->settings.count + options->sweeps.count > 0)
        return error_append(parser->error, ", and a setting with spaces needs quotes");
    return error_append(parser->error, "; see 'pendula --help'");
}

static bool names_a_system(const char *word)
{
    Catalogue catalogue;
    must_succeed(catalogue_init(&catalogue));
    bool listed = catalogue_find(&catalogue, word) != NULL;
    catalogue_destroy(&catalogue);
    struct stat status;
    return listed || (stat(word, &status) == 0 && !S_ISDIR(status.st_mode));
}

static bool read_operands(Parser *parser)
{
    Options *options = parser->options;
    const char **words = parser->operands.items;
    size_t count = parser->operands.count;
    size_t at = 0;
    if (count > 0 && strcmp(words[0], "help") == 0) {
        must_succeed(note_option(parser, &option_help, NULL));
        at++;
    }
    const Command *command = at < count ? command_find(words[at]) : NULL;
    bool gives_way = command && !command->reserved && count == 1 &&
                     !options_have(options, &option_help) && names_a_system(words[0]);
    if (command && !gives_way) {
        options->command = command;
        at++;
    }
    if (at < count)
        options->system = words[at++];
    if (at < count && options->command->operand)
        options->operand = words[at++];
    return at == count || refuse_operand(parser, words[at]);
}

static bool refuse_foreign(const Parser *parser, const char *name)
{
    error_set(parser->error, "--%s is not an option of %s; it belongs to", name,
              title_of(parser->options->command));
    const char *separator = " ";
    for (size_t i = 0; i < command_count; i++)
        if (command_option(commands[i], name)) {
            error_append(parser->error, "%s%s", separator, title_of(commands[i]));
            separator = ", ";
        }
    return false;
}

static bool read_options(Parser *parser)
{
    Options *options = parser->options;
    for (size_t i = 0; i < options->given.count; i++) {
        GivenOption *given = &options->given.items[i];
        const Option *own = command_option(options->command, given->option->name);
        if (!own)
            return refuse_foreign(parser, given->option->name);
        given->option = own;
        if (own->read && !own->read(own, &given->value, parser->error))
            return false;
    }
    return true;
}

static bool check_settings(const Options *options, Error *error)
{
    const Command *command = options->command;
    const char *sweep = options->sweeps.count > 0 ? options->sweeps.items[0] : NULL;
    const char *setting = options->settings.count > 0 ? options->settings.items[0] : sweep;
    if (setting && !command_takes_settings(command))
        return error_set(error, "%s takes no settings, such as %s", command->name, setting);
    if (sweep && !command->sweeps)
        return error_set(error, "%s cannot sweep %s; run and the measuring commands can",
                         title_of(command), sweep);
    if (!options->system && command->system == SYSTEM_NEEDED && command->subject)
        return error_set(error, "%s needs a %s, as in: pendula %s", command->name, command->subject,
                         command->example);
    if (!options->system && command->system == SYSTEM_NEEDED)
        return error_set(error, "%s needs a system: a file, or a name from 'pendula list'",
                         command->name);
    if (!options->operand && command->operand)
        return error_set(error, "%s needs %s after the system, as in: pendula %s", command->name,
                         command->operand, command->example);
    const char *preset = options_value(options, &option_preset).text;
    if (!options->system && (setting || preset))
        return error_set(error, "'%s' needs a system: a file, or a name from 'pendula list'",
                         setting ? setting : preset);
    return true;
}

static bool check_combination(const Options *options, Error *error)
{
    const Command *command = options->command;
    if (options_have(options, &option_tol) && options_have(options, &option_dt))
        return error_set(error, "--tol lets the step vary and --dt fixes it: give only one");
    if (!command->needs)
        return true;
    error_set(error, "%s needs", command->name);
    for (OptionList needed = command->needs; *needed; needed++) {
        if (options_have(options, *needed))
            return true;
        error_append(error, "%s --%s %s", needed == command->needs ? "" : " or", (*needed)->name,
                     (*needed)->placeholder);
    }
    return error_append(error, ", as in: pendula %s", command->example);
}

static bool parse(Parser *parser)
{
    Options *options = parser->options;
    bool sorted = sort_words(parser);
    bool read = read_operands(parser) && sorted;
    return options_have(options, &option_help) || options_have(options, &option_version) ||
           (read && read_options(parser) && check_settings(options, parser->error) &&
            check_combination(options, parser->error));
}

bool options_parse(Options *options, int argc, char **argv, Error *error)
{
    *options = (Options){.command = &command_lab};
    Parser parser = {options, error, .next = argv + (argc > 0), .end = argv + argc};
    gather_options(&parser);
    bool parsed = parse(&parser);
    free(parser.known.items);
    free(parser.operands.items);
    return parsed;
}
