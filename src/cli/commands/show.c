/* pendula show */
#include "cli/command.h"
#include "core/base/utf8.h"

/* A stranger's file must not steer the terminal that it is shown on. */
static void add_harmless_lines(Text *out, const char *source)
{
    while (*source) {
        uint32_t character = utf8_next(&source);
        bool is_layout = character == '\n' || character == '\t';
        text_add_character(out, is_layout ? character : utf8_harmless(character));
    }
}

static Status run(const Options *options)
{
    System *system;
    Setup *setup;
    Status status = load_system(options, &system, &setup);
    if (status != STATUS_OK)
        return status;
    Text source = {0};
    Text shown = {0};
    system_show(system, &source);
    add_harmless_lines(&shown, text_string(&source));
    shown.failed |= source.failed;
    status = output_text(options, &shown);
    text_destroy(&shown);
    text_destroy(&source);
    setup_free(setup);
    system_free(system);
    return status;
}

const Command command_show = {
    .name = "show",
    .summary = "print a system's source, to copy and change",
    .details = "Prints the model file. For the chain and the solid, prints a file that uses the "
               "system and sets every parameter.",
    .example = "show pendulum -o mine.mech",
    .options = OPTIONS(OUTPUT_OPTIONS),
    .reserved = true,
    .run = run,
};
