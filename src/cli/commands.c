/* The list of commands. The parser and the help both read it. */
#include <string.h>

#include "cli/command.h"
#include "core/base/spelling.h"

extern const Command command_list;
extern const Command command_show;
extern const Command command_run;
extern const Command command_derive;
extern const Command command_period;
extern const Command command_spectrum;
extern const Command command_modes;
extern const Command command_potential;
extern const Command command_section;
extern const Command command_lyapunov;
extern const Command command_escape;
extern const Command command_events;
extern const Command command_fit;
extern const Command command_record;
extern const Command command_lesson;
extern const Command command_results;

/* In the order of the help. */
const Command *const commands[] = {
    &command_lab,      &command_list,     &command_show,   &command_run,       &command_derive,
    &command_period,   &command_spectrum, &command_modes,  &command_potential, &command_section,
    &command_lyapunov, &command_escape,   &command_events, &command_fit,       &command_record,
    &command_lesson,   &command_results,
};

const size_t command_count = COUNT(commands);

const Command *command_find(const char *name)
{
    for (size_t i = 1; i < command_count; i++)
        if (strcmp(commands[i]->name, name) == 0)
            return commands[i];
    return NULL;
}

const char *command_guess(const char *word)
{
    Guess guess = {.word = word};
    for (size_t i = 1; i < command_count; i++)
        guess_consider(&guess, commands[i]->name);
    return guess.best;
}

const Option *command_option(const Command *command, const char *name)
{
    for (OptionList option = command->options; *option; option++)
        if (strcmp((*option)->name, name) == 0)
            return *option;
    return NULL;
}

bool command_takes_settings(const Command *command)
{
    return command_option(command, option_preset.name) != NULL;
}
