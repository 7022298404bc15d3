/* --help and --version. */
#include <string.h>

#include "cli/command.h"

enum { LINE_WIDTH = 79, HELP_COLUMN = 22 };

static void add_paragraph(Text *out, const char *words)
{
    while (strlen(words) > LINE_WIDTH) {
        size_t length = LINE_WIDTH;
        while (length > 0 && words[length] != ' ')
            length--;
        text_printf(out, "%.*s\n", (int)length, words);
        words += length + 1;
    }
    text_printf(out, "%s\n", words);
}

static void add_options(Text *out, OptionList list)
{
    for (; *list; list++) {
        const Option *option = *list;
        size_t start = out->length;
        text_add(out, "  ");
        if (option->letter)
            text_printf(out, "-%c, ", option->letter);
        text_printf(out, "--%s %s", option->name, option->placeholder ? option->placeholder : "");
        text_printf(out, "%*s%s\n", HELP_COLUMN - (int)(out->length - start), "", option->help);
    }
}

static void add_general_help(Text *out)
{
    text_add(out, "Usage: pendula [COMMAND] [SYSTEM] [NAME=VALUE]... [OPTION]...\n"
                  "Write down a Lagrangian and watch it move.\n\n");
    add_paragraph(out, "SYSTEM is a name from 'pendula list', a .mech file, or - for standard "
                       "input. NAME=VALUE sets a parameter or a starting value, and "
                       "NAME=FROM:TO:COUNT sweeps one.");
    text_add(out, "\nCommands:\n");
    for (size_t i = 0; i < command_count; i++)
        text_printf(out, "  %-10s%s\n", i ? commands[i]->name : "(none)", commands[i]->summary);
    text_add(out, "\nOptions of the lab:\n");
    add_options(out, command_lab.options);
    add_options(out, OPTIONS(&option_help, &option_version));
    text_printf(out, "\n%s\n'pendula COMMAND --help' and 'man pendula' say more.\n",
                command_lab.details);
    text_printf(out, "\nExamples:\n  pendula %s\n  pendula %s\n", command_lab.example,
                command_find("run")->example);
}

static void add_command_help(Text *out, const Command *command)
{
    bool needed = command->system == SYSTEM_NEEDED;
    text_printf(out, "Usage: pendula %s %s%s%s%s%s%s [OPTION]...\n", command->name,
                needed ? "" : "[", command->subject ? command->subject : "SYSTEM",
                needed ? "" : "]", command->operand ? " " : "",
                command->operand ? command->operand : "",
                command_takes_settings(command) ? " [NAME=VALUE]..." : "");
    add_paragraph(out, command->details);
    if (command->sweeps)
        text_add(out,
                 "NAME=FROM:TO:COUNT, NAME=FROM:TO:COUNT:log or NAME=A,B,C sweeps a setting, and\n"
                 "two sweeps make a grid.\n");
    text_add(out, "\nOptions:\n");
    add_options(out, command->options);
    text_printf(out, "\nExample:\n  pendula %s\n", command->example);
}

Status command_help(const Options *options)
{
    Text text = {0};
    if (!options_have(options, &option_help))
        text_add(&text, "pendula " PACKAGE_VERSION "\n");
    else if (options->command == &command_lab)
        add_general_help(&text);
    else
        add_command_help(&text, options->command);
    Status status = output_text(&(Options){0}, &text); /* whatever -o says */
    text_destroy(&text);
    return status;
}
