#include "cli/completion.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "cli/commands/lab_command.h"
#include "draw/must.h"
#include "lab/lesson/lesson.h"

/* What the words before the last one have said. */
typedef struct {
    const Command *command;
    const Option *awaited; /* the last word is its value */
    const char *system;
    bool has_operand, wants_help;
} Context;

typedef struct {
    const char *kind, *typed;
    Text names;
} Offer;

typedef LIST(const char *) ShellWords;

/* Folders are offered with any pattern, and no file matches this one. */
static const char only_folders[] = "files /";

/* Takes quotes and backslashes as a shell does, but expands nothing. The last word may be empty. */
static ShellWords split(const char *line, Arena *arena)
{
    ShellWords words = {0};
    Text word = {0};
    for (char quote = 0;; line++) {
        bool ends_word = !*line || (!quote && isspace((unsigned char)*line));
        if (ends_word && (word.length > 0 || !*line)) {
            const char *kept = must(arena_string(arena, text_string(&word), word.length));
            must_succeed(LIST_ADD(words, kept));
            text_clear(&word);
        }
        if (!*line)
            break;
        if (quote ? *line == quote : *line == '\'' || *line == '"')
            quote = (char)(quote ? 0 : *line);
        else if (!ends_word)
            text_add_bytes(&word, *line == '\\' && !quote && line[1] ? ++line : line, 1);
    }
    text_destroy(&word);
    return words;
}

/* The command may still be to come, so any command's option will do. */
static const Option *find_option(const Command *command, const char *word)
{
    size_t length = strcspn(word, "=");
    for (size_t i = 0; i <= command_count; i++)
        for (OptionList each = (i ? commands[i - 1] : command)->options; *each; each++) {
            const Option *option = *each;
            if (word[1] == '-' ? strlen(option->name) == length - 2 &&
                                     strncmp(option->name, word + 2, length - 2) == 0
                               : word[1] == option->letter && length == 2)
                return option;
        }
    return NULL;
}

static void read_word(Context *context, const char *word)
{
    bool first = context->command == &command_lab && !context->system;
    if (context->awaited) {
        context->awaited = NULL;
    } else if (word[0] == '-' && word[1]) {
        const Option *option = find_option(context->command, word);
        context->awaited = option && option->placeholder && !strchr(word, '=') ? option : NULL;
    } else if (first && strcmp(word, "help") == 0) {
        context->wants_help = true;
    } else if (first && command_find(word)) {
        context->command = command_find(word);
    } else if (!strchr(word, '=')) {
        context->has_operand = context->system != NULL;
        context->system = context->system ? context->system : word;
    }
}

static void offer_name(Offer *offer, const char *before, const char *name, const char *after)
{
    Text line = {0};
    text_add(&line, before);
    text_add_harmless(&line, name);
    if (strncmp(text_string(&line), offer->typed, strlen(offer->typed)) == 0)
        text_printf(&offer->names, "%s%s\n", text_string(&line), after);
    text_destroy(&line);
}

/* NULL if there is none, or it has a mistake. */
static System *load(const char *name)
{
    if (!name || strcmp(name, "-") == 0)
        return NULL;
    const char *home = strncmp(name, "~/", 2) == 0 ? getenv("HOME") : NULL;
    Text path = {0};
    text_printf(&path, "%s%s", home ? home : "", name + (home != NULL));
    Error ignored;
    System *system = system_load(text_string(&path), &ignored);
    text_destroy(&path);
    return system;
}

/* The columns, and with `settings` those of the settings that are not columns too. */
static void offer_quantities(Offer *offer, const System *system, bool settings)
{
    Error ignored;
    Setup *setup = must(setup_new(system->model));
    Sim *sim = sim_new(system, setup, (Stepping){0}, &ignored);
    for (size_t i = 0; sim && i < sim_column_count(sim); i++)
        offer_name(offer, "", sim_columns(sim)[i].name, "");
    for (size_t i = 0; settings && i < system->model->settings.count; i++) {
        const char *name = system->model->settings.items[i].name;
        if (!sim || sim_find_column(sim, name, &ignored) == NOT_FOUND)
            offer_name(offer, "", name, "");
    }
    sim_free(sim);
    setup_free(setup);
}

/* False if the option does not choose among words. */
static bool offer_choices(Offer *offer, const Option *option)
{
    Text choices = {0};
    Error ignored;
    if (option->read)
        option->read(option, &(OptionValue){.text = "", .choices = &choices}, &ignored);
    for (char *rest = choices.bytes, *word; rest && (word = strtok_r(rest, "\n", &rest));)
        offer_name(offer, "", word, "");
    bool chooses = choices.length > 0;
    text_destroy(&choices);
    return chooses;
}

static const char *last_name_of(const char *formula)
{
    const char *at = strchr(formula, '\0');
    while (at > formula && (isalnum((unsigned char)at[-1]) || at[-1] == '_'))
        at--;
    return at;
}

/* The word that the help has for a value tells its kind. */
static void offer_value(Offer *offer, const Option *option, const System *system)
{
    const char *placeholder = option->placeholder;
    if (strcmp(placeholder, "FILE") == 0) {
        offer->kind = "files *";
    } else if (strcmp(placeholder, "FOLDER") == 0) {
        offer->kind = only_folders;
    } else if (offer_choices(offer, option) || !system || option == &option_student) {
        return;
    } else if (option == &option_preset) {
        for (size_t i = 0; i < system->model->presets.count; i++)
            offer_name(offer, "", system->model->presets.items[i].name, "");
    } else if (option == &option_of) {
        offer_quantities(offer, system, false);
    } else if (!option->read) { /* it takes names or formulas, which only the system can check */
        offer->kind = "stems";
        offer->typed = last_name_of(offer->typed);
        offer_quantities(offer, system, true);
    }
}

static void offer_setting(Offer *offer, const Model *model)
{
    const char *equals = strchr(offer->typed, '=');
    if (!equals) {
        offer->kind = "stems";
        for (size_t i = 0; i < model->settings.count; i++)
            offer_name(offer, "", model->settings.items[i].name, "=");
        return;
    }
    char *name = must(strndup(offer->typed, (size_t)(equals - offer->typed)));
    size_t setting = model_find_setting(model, name);
    free(name);
    offer->typed = equals + 1;
    const char *const *choice =
        setting == NOT_FOUND ? NULL : model->settings.items[setting].traits.choices;
    for (; choice && *choice; choice++)
        offer_name(offer, "", *choice, "");
}

static void offer_commands(Offer *offer)
{
    for (size_t i = 1; i < command_count; i++)
        offer_name(offer, "", commands[i]->name, "");
}

static void offer_catalogue(Offer *offer, bool lessons)
{
    offer->kind = lessons ? "files *.lesson" : "files *.[mM][eE][cC][hH]";
    Catalogue catalogue;
    must_succeed(lessons ? lesson_catalogue_init(&catalogue) : catalogue_init(&catalogue));
    for (size_t i = 0; i < catalogue.entries.count; i++)
        offer_name(offer, "", catalogue.entries.items[i].name, "");
    catalogue_destroy(&catalogue);
}

static void offer_all(Offer *offer, const Context *context, const System *system)
{
    const Command *command = context->command;
    const char *word = offer->typed;
    if (context->awaited) {
        offer_value(offer, context->awaited, system);
    } else if (strncmp(word, "--", 2) == 0 && strchr(word, '=')) {
        const Option *option = find_option(command, word);
        offer->typed = strchr(word, '=') + 1;
        if (option && option->placeholder)
            offer_value(offer, option, system);
    } else if (word[0] == '-') {
        for (OptionList option = command->options; *option; option++)
            offer_name(offer, "--", (*option)->name, "");
        offer_name(offer, "--", option_help.name, "");
        offer_name(offer, "--", option_version.name, "");
    } else if (context->wants_help) {
        if (command == &command_lab)
            offer_commands(offer);
    } else if (!context->system) {
        if (command == &command_lab) {
            offer_commands(offer);
            offer_name(offer, "", "help", "");
        }
        if (command->subject && strcmp(command->subject, "FOLDER") == 0)
            offer->kind = only_folders;
        else
            offer_catalogue(offer, command->subject != NULL);
    } else if (command->operand && !context->has_operand) {
        offer->kind = "files *";
    } else if (system && command_takes_settings(command)) {
        offer_setting(offer, system->model);
    }
}

Status complete(const char *line)
{
    Arena arena = {0};
    ShellWords words = split(line, &arena);
    Context context = {.command = &command_lab};
    for (size_t i = 1; i + 1 < words.count; i++)
        read_word(&context, words.items[i]);
    System *system = context.command->subject ? NULL : load(context.system);
    Offer offer = {"words", words.items[words.count - 1], {0}};
    offer_all(&offer, &context, system);
    Text answer = {0};
    text_printf(&answer, "%s\n%s\n%s", offer.kind, offer.typed, text_string(&offer.names));
    Status status = output_text(&(Options){0}, &answer);
    text_destroy(&answer);
    text_destroy(&offer.names);
    system_free(system);
    free(words.items);
    arena_destroy(&arena);
    return status;
}
