/* pendula list */
#include <stdlib.h>
#include <string.h>

#include "cli/command.h"
#include "core/base/utf8.h"
#include "core/system/catalogue.h"
#include "draw/must.h"
#include "draw/number.h"

enum { FIELDS = 3, WIDEST_FIELD = 32 };

/* Lines of three fields, to be set in columns. */
typedef struct {
    Arena arena;
    LIST(const char *) fields;
} Listing;

static void add_line(Listing *listing, const char *name, const char *detail, const char *words)
{
    const char *fields[FIELDS] = {name, detail, words};
    for (size_t i = 0; i < FIELDS; i++) {
        const char *copy = must(arena_string(&listing->arena, fields[i], strlen(fields[i])));
        must_succeed(LIST_ADD(listing->fields, copy));
    }
}

static int width_of(const char *field)
{
    size_t width = utf8_columns(field, strlen(field));
    return width < WIDEST_FIELD ? (int)width : WIDEST_FIELD;
}

static void set_in_columns(const Listing *listing, Text *out)
{
    const char **fields = listing->fields.items;
    int widths[FIELDS] = {0};
    for (size_t i = 0; i < listing->fields.count; i++)
        if (width_of(fields[i]) > widths[i % FIELDS])
            widths[i % FIELDS] = width_of(fields[i]);
    for (size_t i = 0; i < listing->fields.count; i++) {
        text_add_harmless(out, fields[i]);
        if (i % FIELDS == FIELDS - 1)
            text_add(out, "\n");
        else if (i % FIELDS == 0 || fields[i + 1][0])
            text_printf(out, "%*s", widths[i % FIELDS] + 2 - width_of(fields[i]), "");
    }
}

static Status list_systems(Listing *listing)
{
    Catalogue catalogue;
    must_succeed(catalogue_init(&catalogue));
    for (size_t i = 0; i < catalogue.entries.count; i++) {
        const CatalogueEntry *entry = &catalogue.entries.items[i];
        Error error;
        System *system = system_load(entry->path ? entry->path : entry->name, &error);
        add_line(listing, entry->name, entry->topic,
                 system ? system->model->title : "(its file has a mistake)");
        system_free(system);
    }
    catalogue_destroy(&catalogue);
    return STATUS_OK;
}

static void add_setting(Listing *listing, const Setting *setting, double value, bool hidden)
{
    Numeral numeral = number_with_unit(value, setting->unit, 6);
    const char *shown = hidden                    ? "?"
                        : setting->traits.choices ? setting->traits.choices[(size_t)value]
                                                  : numeral.text;
    add_line(listing, setting->name, shown, setting->description);
}

static Status list_settings(const Options *options, Listing *listing)
{
    System *system;
    Setup *setup;
    Status status = load_system(options, &system, &setup);
    if (status != STATUS_OK)
        return status;
    const Model *model = system->model;
    for (size_t i = 0; i < model->settings.count; i++)
        add_setting(listing, &model->settings.items[i], setup_values(setup)[i],
                    setup_is_hidden(setup, i));
    for (size_t i = 0; i < model->presets.count; i++)
        add_line(listing, "--preset", model->presets.items[i].name,
                 model->presets.items[i].description);
    setup_free(setup);
    system_free(system);
    return STATUS_OK;
}

static Status run(const Options *options)
{
    Listing listing = {0};
    Text text = {0};
    Status status = options->system ? list_settings(options, &listing) : list_systems(&listing);
    set_in_columns(&listing, &text);
    if (status == STATUS_OK)
        status = output_text(options, &text);
    text_destroy(&text);
    free(listing.fields.items);
    arena_destroy(&listing.arena);
    return status;
}

const Command command_list = {
    .name = "list",
    .summary = "list the systems, or one system's settings and presets",
    .details = "Lists the built-in systems and those in the folders of PENDULA_PATH, one a line. "
               "Given a system, lists its settings and presets.",
    .example = "list pendulum",
    .system = SYSTEM_OPTIONAL,
    .options = OPTIONS(OUTPUT_OPTIONS),
    .reserved = true,
    .run = run,
};
