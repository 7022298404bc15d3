/* The command may come after its options, so the words are sorted first and read afterwards. */
#include "cli/options.h"

#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cli/command.h"
#include "cli/values.h"
#include "core/base/spelling.h"
#include "core/base/utf8.h"
#include "core/study/sweep.h"

typedef struct {
    Option option;
    const char *value;
} Given;

typedef struct {
    Options *options;
    Error *error;
    char **next, **end;
    LIST(Given) given;
    LIST(const char *) operands;
} Parser;

bool options_have(const Options *options, OptionSet set)
{
    return (options->given & set) != 0;
}

static size_t available_cores(void)
{
    long count = sysconf(_SC_NPROCESSORS_ONLN);
#ifdef HAVE_SCHED_GETAFFINITY
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0)
        count = CPU_COUNT(&allowed);
#endif
    return count < 1 ? 1 : count > SWEEP_THREAD_LIMIT ? SWEEP_THREAD_LIMIT : (size_t)count;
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
    for (size_t i = OPTION_COUNT; i-- > 0;) {
        if (strlen(option_table[i].name) > 1)
            guess_consider(&guess, option_table[i].name);
        if (length > 1 && strncmp(option_table[i].name, typed, strlen(typed)) == 0)
            completed = option_table[i].name;
    }
    error_set(parser->error, "unknown option '%.*s'", (int)strcspn(word, "="), word);
    if (completed || guess.best)
        return error_append(parser->error, "; did you mean '--%s'?",
                            completed ? completed : guess.best);
    if (name[length] == '=')
        return error_append(parser->error, "; a setting has no dashes, as in %s", name);
    return error_append(parser->error, "; see 'pendula --help'");
}

static bool note_option(Parser *parser, Option option, const char *value)
{
    const OptionEntry *entry = &option_table[option];
    if (value && !entry->value)
        return error_set(parser->error, "--%s takes no value", entry->name);
    if (!value && entry->value && parser->next < parser->end && !long_name(*parser->next))
        value = *parser->next++;
    if (entry->value && (!value || !value[0]))
        return error_set(parser->error, "--%s needs a value: --%s %s", entry->name, entry->name,
                         entry->value);
    return LIST_ADD(parser->given, (Given){option, value}) || error_no_memory(parser->error);
}

static Option find_option(const char *name)
{
    size_t length = strcspn(name, "=");
    Option option = 0;
    while (option < OPTION_COUNT && (strlen(option_table[option].name) != length ||
                                     strncmp(option_table[option].name, name, length) != 0))
        option++;
    return option;
}

static bool sort_option(Parser *parser, const char *word)
{
    const char *name = long_name(word);
    Option option = find_option(name ? name : word + 1);
    if (name && option < OPTION_COUNT)
        return note_option(parser, option, strchr(name, '=') ? strchr(name, '=') + 1 : NULL);
    /* "-of" is a slip for "--of", not a file named f. */
    bool is_short = !name && (option == OPTION_COUNT || !word[2]);
    for (Option i = 0; is_short && i < OPTION_COUNT; i++)
        if (option_table[i].letter == word[1])
            return note_option(parser, i, word[2] ? word + 2 : NULL);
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
    bool added = !is_setting(word)   ? LIST_ADD(parser->operands, word)
                 : strchr(word, ':') ? LIST_ADD(options->sweeps, word)
                                     : LIST_ADD(options->settings, word);
    return added || error_no_memory(parser->error);
}

static bool sort_words(Parser *parser)
{
    bool only_operands = false;
    while (parser->next < parser->end) {
        const char *word = *parser->next++;
        bool is_option = !only_operands && (long_name(word) || (word[0] == '-' && word[1]));
        if (is_option && strcmp(word, "--") == 0)
            only_operands = true;
        else if (!(is_option ? sort_option(parser, word) : sort_operand(parser, word)))
            return false;
    }
    return true;
}

static const char *title_of(const Command *command)
{
    return command->name[0] ? command->name : "the lab";
}

static bool refuse_operand(Parser *parser, const char *word)
{
    const Options *options = parser->options;
    const char *first = parser->operands.items[0];
    if (options->command == commands && command_find(word))
        return error_set(parser->error, "the command comes first: pendula %s %s", word, first);
    if (options->command == commands && command_guess(first))
        return error_set(parser->error, "unknown command '%s'; did you mean '%s'?", first,
                         command_guess(first));
    error_set(parser->error, "unexpected '%s': %s takes one system", word,
              title_of(options->command));
    if (options->settings.count + options->sweeps.count > 0)
        return error_append(parser->error, ", and a setting with spaces needs quotes");
    return error_append(parser->error, "; see 'pendula --help'");
}

static bool read_operands(Parser *parser)
{
    Options *options = parser->options;
    const char **words = parser->operands.items;
    size_t count = parser->operands.count;
    size_t at = 0;
    if (count > 0 && strcmp(words[0], "help") == 0) {
        options->given |= WITH(HELP);
        at++;
    }
    if (at < count && command_find(words[at]))
        options->command = command_find(words[at++]);
    if (at < count)
        options->system = words[at++];
    return at == count || refuse_operand(parser, words[at]);
}

static bool refuse_foreign(const Parser *parser, Option option)
{
    error_set(parser->error, "--%s is not an option of %s; it belongs to",
              option_table[option].name, title_of(parser->options->command));
    const char *separator = " ";
    for (size_t i = 0; i < command_count; i++)
        if (commands[i].options >> option & 1) {
            error_append(parser->error, "%s%s", separator, title_of(&commands[i]));
            separator = ", ";
        }
    return false;
}

static bool read_options(Parser *parser)
{
    Options *options = parser->options;
    for (size_t i = 0; i < parser->given.count; i++) {
        Given given = parser->given.items[i];
        if (!(options->command->options >> given.option & 1))
            return refuse_foreign(parser, given.option);
        if (!option_take(options, given.option, given.value, parser->error))
            return false;
    }
    return true;
}

static bool check_settings(const Options *options, Error *error)
{
    const Command *command = options->command;
    const char *sweep = options->sweeps.count > 0 ? options->sweeps.items[0] : NULL;
    const char *setting = options->settings.count > 0 ? options->settings.items[0] : sweep;
    if (setting && !(command->options & WITH(PRESET)))
        return error_set(error, "%s takes no settings, such as %s", command->name, setting);
    if (sweep && !command->instrument)
        return error_set(error, "%s cannot sweep %s; run and the measuring commands can",
                         title_of(command), sweep);
    if (!options->system && command->system == SYSTEM_NEEDED)
        return error_set(error, "%s needs a system: a file, or a name from 'pendula list'",
                         command->name);
    if (!options->system && (setting || options->preset))
        return error_set(error, "'%s' needs a system: a file, or a name from 'pendula list'",
                         setting ? setting : options->preset);
    return true;
}

static bool check_combination(const Options *options, Error *error)
{
    const Command *command = options->command;
    if (options_have(options, WITH(TOL)) && options_have(options, WITH(DT)))
        return error_set(error, "--tol lets the step vary and --dt fixes it: give only one");
    if (options_have(options, WITH(AT)) && options_have(options, WITH(STROBE)))
        return error_set(error, "a section is taken either --at a crossing or by --strobe");
    if (command->instrument && options_have(options, WITH(X) | WITH(Y) | WITH(SIZE)) &&
        !options_have(options, WITH(PLOT)))
        return error_set(error, "--x, --y and --size shape a plot: add --plot");
    if (!command->needs || options_have(options, command->needs))
        return true;
    error_set(error, "%s needs", command->name);
    const char *separator = " ";
    for (size_t i = 0; i < OPTION_COUNT; i++)
        if (command->needs >> i & 1) {
            error_append(error, "%s--%s %s", separator, option_table[i].name,
                         option_table[i].value);
            separator = " or ";
        }
    return error_append(error, ", as in: pendula %s", command->example);
}

static bool parse(Parser *parser)
{
    Options *options = parser->options;
    if (!sort_words(parser) || !read_operands(parser))
        return false;
    for (size_t i = 0; i < parser->given.count; i++)
        options->given |= (OptionSet)1 << parser->given.items[i].option;
    return options_have(options, WITH(HELP) | WITH(VERSION)) ||
           (read_options(parser) && check_settings(options, parser->error) &&
            check_combination(options, parser->error));
}

bool options_parse(Options *options, int argc, char **argv, Error *error)
{
    *options = (Options){.command = commands, .stepping.threads = available_cores()};
    Parser parser = {options, error, .next = argv + (argc > 0), .end = argv + argc};
    bool parsed = parse(&parser);
    free(parser.given.items);
    free(parser.operands.items);
    return parsed;
}

void options_destroy(Options *options)
{
    free(options->settings.items);
    free(options->sweeps.items);
}
