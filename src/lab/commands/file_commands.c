/* What the lab writes: a model's copy to edit, a saved experiment and the history. */
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "core/base/csv.h"
#include "core/base/store.h"
#include "core/system/experiment_file.h"
#include "draw/must.h"
#include "lab/commands/named_command.h"
#include "lab/secrecy.h"
#include "lab/state.h"

static const char *base_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

/* A name in the working folder that is like the system's and is not taken. */
static void suggest_name(const Lab *lab, const char *suffix, const char *extension, Text *out)
{
    const char *name = base_name(lab->experiment->system->name);
    int length = name[0] == '-' ? 0 : (int)strcspn(name, ".");
    Text stem = {0};
    text_printf(&stem, "%.*s%s%s", length, name, length ? "" : "model", suffix);
    store_fresh_name(text_string(&stem), extension, out);
    text_destroy(&stem);
}

/* As a shell would read it, and with the extension if it has none. */
static bool read_name(const char *typed, const char *extension, Text *out, Error *error)
{
    typed += strspn(typed, " ");
    size_t length = strlen(typed);
    while (length > 0 && typed[length - 1] == ' ')
        length--;
    if (length == 0 || typed[length - 1] == '/')
        return error_set(error, "a file needs a name");
    const char *home = strncmp(typed, "~/", 2) == 0 ? getenv("HOME") : NULL;
    text_clear(out);
    text_printf(out, "%s%.*s", home ? home : "", (int)length - (home != NULL),
                typed + (home != NULL));
    if (!strchr(base_name(text_string(out)), '.'))
        text_printf(out, ".%s", extension);
    return !out->failed || error_no_memory(error);
}

static bool write_file(Lab *lab, bool replace, Error *error)
{
    const char *path = text_string(&lab->draft.name);
    Text content = {0};
    lab->draft.compose(lab, path, &content);
    bool written = store_write(path, &content, replace, error);
    text_destroy(&content);
    if (written)
        lab_say(lab, INK_GOOD, "Wrote %s", path);
    return written;
}

static bool answer_replace(void *target, const char *text, Error *error)
{
    if (is_yes(text))
        return write_file(target, true, error);
    lab_notify(target, "Nothing was written.");
    return true;
}

static bool write_or_ask(Lab *lab, const char *typed, const char *extension, Error *error)
{
    if (!read_name(typed, extension, &lab->draft.name, error))
        return false;
    if (!store_exists(text_string(&lab->draft.name)))
        return write_file(lab, false, error);
    Text warning = {0};
    text_printf(&warning, "%s already exists.", text_string(&lab->draft.name));
    lab_confirm(lab, text_string(&warning), "Replace it? (y/n)", answer_replace);
    text_destroy(&warning);
    return true;
}

static bool ask_name(Lab *lab, const char *question, const char *suffix, const char *extension,
                     Answer answer)
{
    Text name = {0};
    suggest_name(lab, suffix, extension, &name);
    lab_ask(lab, question, text_string(&name), answer, lab);
    text_destroy(&name);
    return true;
}

static void compose_history(Lab *lab, const char *path, Text *out)
{
    (void)path;
    const History *history = lab_history(lab);
    for (size_t i = 0; i < history->columns; i++)
        csv_add_word(out, sim_columns(lab_sim(lab))[i].name, i, history->columns);
    bool *hidden = must(array_new(history->columns, sizeof *hidden));
    for (size_t i = 0; i < history->columns; i++)
        hidden[i] = secrecy_hides_column(lab_sim(lab), i);
    for (size_t row = 0; row < history->count; row++)
        for (size_t i = 0; i < history->columns; i++)
            csv_add_number(out, hidden[i] ? NAN : history_row(history, row)[i], i,
                           history->columns);
    free(hidden);
}

static bool answer_export(void *target, const char *text, Error *error)
{
    ((Lab *)target)->draft.compose = compose_history;
    return write_or_ask(target, text, "csv", error);
}

static bool export_history(Call call)
{
    return ask_name(call.lab, "Write the history to", "", "csv", answer_export);
}

static void compose_experiment(Lab *lab, const char *path, Text *out)
{
    const Sim *sim = lab_sim(lab);
    experiment_file_compose(sim_system(sim), sim_setup(sim), sim_stepping(sim), path, out);
}

static bool answer_save(void *target, const char *text, Error *error)
{
    ((Lab *)target)->draft.compose = compose_experiment;
    return write_or_ask(target, text, "mech", error);
}

static bool save(Call call)
{
    return ask_name(call.lab, "Save the experiment as", "-experiment", "mech", answer_save);
}

/* Goes over to a new file with the system's text, and has it opened in the editor. */
static bool edit_copy(void *target, const char *typed, Error *error)
{
    Lab *lab = target;
    if (!read_name(typed, "mech", &lab->draft.name, error))
        return false;
    const char *path = text_string(&lab->draft.name);
    Text source = {0};
    system_show(lab->experiment->system, &source);
    System *copy = store_write(path, &source, false, error) ? system_load(path, error) : NULL;
    text_destroy(&source);
    if (!copy || !lab_replace_system(lab, copy, error))
        return false;
    lab_say(lab, INK_GOOD, "This is now your own copy, %s", path);
    lab_request(lab, LAB_WANTS_EDITOR);
    return true;
}

static bool edit(Call call)
{
    Lab *lab = call.lab;
    const System *system = lab->experiment->system;
    bool locked = system->path && store_exists(system->path) && access(system->path, W_OK) != 0;
    if (system->path && !locked) {
        lab_request(lab, LAB_WANTS_EDITOR);
        return true;
    }
    Text name = {0};
    Error error;
    suggest_name(lab, "", "mech", &name);
    if (!edit_copy(lab, text_string(&name), &error)) {
        lab_complain(lab, &error);
        lab_ask(lab, "Edit a copy in", "~/model.mech", edit_copy, lab);
    }
    text_destroy(&name);
    return true;
}

static bool toggle_recording(Call call)
{
    lab_request(call.lab, LAB_WANTS_RECORDING_TOGGLED);
    return true;
}

static const NamedCommand files[] = {
    {"edit", .keys = "e", .hint = "edit", .help = "edit the model; a built-in one as a copy",
     .needs = NEEDS_SYSTEM | NEEDS_FILES | NEEDS_NO_LESSON, .run = edit},
    {"save", .keys = "s", .hint = "save", .help = "save the experiment as a model file",
     .needs = NEEDS_SYSTEM | NEEDS_FILES | NEEDS_NO_LESSON, .run = save},
    {"export", .keys = "w", .hint = "write CSV", .help = "write the recent history as CSV",
     .needs = NEEDS_SYSTEM | NEEDS_FILES, .run = export_history},
    {"record", .keys = "c", .hint = "record", .help = "start or stop recording a cast",
     .needs = NEEDS_FILES, .run = toggle_recording},
};

const CommandGroup file_commands = {"Files", files, COUNT(files)};
