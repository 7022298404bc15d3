/* Finds a system's text, follows its `use`, and hands the model to its engine. */
#include "core/system/system.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "core/base/document.h"
#include "core/base/spelling.h"
#include "core/system/catalogue.h"
#include "core/system/engine.h"

static const Engine *find_engine(const char *name)
{
    for (size_t i = 0; name && special_engines[i]; i++)
        if (strcmp(special_engines[i]->name, name) == 0)
            return special_engines[i];
    return NULL;
}

static const char *copy(Arena *arena, const char *string)
{
    return arena_string(arena, string, strlen(string));
}

static Source builtin_source(const Builtin *builtin)
{
    Source source = {.file = builtin->name, .text = builtin->source};
    const Engine *engine = find_engine(builtin->name);
    if (engine) {
        source.engine = engine->name;
        source.traits = engine->traits;
        source.trait_count = engine->trait_count;
    }
    return source;
}

static bool text_source(const char *path, const Text *text, Arena *arena, Source *source,
                        Error *error)
{
    bool standard_input = strcmp(path, "-") == 0;
    char *real = standard_input ? NULL : realpath(path, NULL);
    *source = (Source){.file = copy(arena, standard_input ? "<stdin>" : path),
                       .path = standard_input ? NULL : copy(arena, real ? real : path),
                       .text = copy(arena, text_string(text))};
    free(real);
    return (source->file && source->text) || error_no_memory(error);
}

static bool file_source(const char *path, Arena *arena, Source *source, Error *error)
{
    Text text = {0};
    bool read = document_read(path, &text, error) && text_source(path, &text, arena, source, error);
    text_destroy(&text);
    return read;
}

static bool is_same_file(const char *path, const char *real_path)
{
    char *real = real_path ? realpath(path, NULL) : NULL;
    bool same = real && strcmp(real, real_path) == 0;
    free(real);
    return same;
}

typedef enum { NAME_FOUND, NAME_UNKNOWN, NAME_FAILED } Lookup;

/* A teacher's pendulum.mech, at `user_path`, may say `use pendulum` and mean the built-in one. */
static Lookup named_source(const char *name, const char *user_path, Arena *arena, Source *source,
                           Error *error)
{
    Catalogue catalogue;
    Lookup lookup = NAME_FAILED;
    const CatalogueEntry *entry =
        catalogue_init(&catalogue) ? catalogue_find(&catalogue, name) : NULL;
    if (entry && builtin_find(name) && (!entry->path || is_same_file(entry->path, user_path))) {
        *source = builtin_source(builtin_find(name));
        lookup = NAME_FOUND;
    } else if (entry) {
        lookup = file_source(entry->path, arena, source, error) ? NAME_FOUND : NAME_FAILED;
    } else {
        Guess guess = {.word = name};
        for (size_t i = 0; i < catalogue.entries.count; i++)
            guess_consider(&guess, catalogue.entries.items[i].name);
        error_set(error, "there is no system '%s'", name);
        if (guess.best)
            guess_offer(&guess, error);
        else
            error_append(error, ": 'pendula list' names them");
        lookup = NAME_UNKNOWN;
    }
    catalogue_destroy(&catalogue);
    return lookup;
}

static bool find_used(const Source *user, const char *name, bool quoted, Arena *arena,
                      Source *found, Error *error)
{
    if (!quoted && strpbrk(name, "./") &&
        named_source(name, user->path, arena, found, error) == NAME_UNKNOWN)
        return error_set(error, "a file's name goes in quotes: use \"%s\"", name);
    if (!quoted)
        return named_source(name, user->path, arena, found, error) == NAME_FOUND;

    const char *slash = *name != '/' && user->path ? strrchr(user->file, '/') : NULL;
    Text path = {0};
    text_printf(&path, "%.*s%s", slash ? (int)(slash + 1 - user->file) : 0, user->file, name);
    struct stat status;
    bool exists = stat(text_string(&path), &status) == 0;
    bool read;
    if (!exists && builtin_find(name))
        read = error_set(error, "a built-in system's name has no quotes: use %s", name);
    else if (exists ? !S_ISREG(status.st_mode) : strcmp(name, "-") == 0)
        read = error_set(error, "%s is not an ordinary file", text_string(&path));
    else
        read = file_source(strcmp(name, "-") == 0 && !slash ? "./-" : text_string(&path), arena,
                           found, error);
    text_destroy(&path);
    return read;
}

/* Takes over the model, which may be NULL after a refusal. */
static System *assemble(Model *model, const char *name, const char *path, bool named, Error *error)
{
    System *system = model ? calloc(1, sizeof *system) : NULL;
    if (!system) {
        if (model)
            error_no_memory(error);
        model_free(model);
        return NULL;
    }
    const Engine *engine = find_engine(model->engine);
    system->self = system;
    system->model = model;
    system->engine = engine ? engine : &lagrangian_engine;
    system->name = copy(&system->names, name);
    system->path = path ? copy(&system->names, path) : NULL;
    system->named = named;
    system->source = model->sources.items[0].text;
    system->shortcuts = system->engine->shortcuts;
    system->shortcut_count = system->engine->shortcut_count;
    bool compiled = system->name
                        ? !system->engine->compile || system->engine->compile(system, error)
                        : error_no_memory(error);
    if (compiled)
        return system;
    system_free(system);
    return NULL;
}

static System *compile(const char *name, Source source, bool named, Error *error)
{
    return assemble(model_parse(source, find_used, error), name, source.path ? source.file : NULL,
                    named, error);
}

/* Reads the model again with the setup's counts, and moves the setup over to it. */
static Setup *follow_counts(const Setup *setup, Error *error)
{
    const Model *old = setup_model(setup);
    Count *counts = array_new(old->counts.count, sizeof *counts);
    for (size_t i = 0; counts && i < old->counts.count; i++) {
        counts[i] = old->counts.items[i];
        counts[i].value = setup_values(setup)[counts[i].setting];
    }
    Model *model = counts ? model_rebuild(old, counts, old->counts.count, error) : NULL;
    Setup *moved = model ? setup_new(model) : NULL;
    bool sound = moved && setup_copy(moved, setup);
    if (!sound && (model || !counts))
        error_no_memory(error);
    if (!sound || !setup_check_elements(moved, setup, error)) {
        setup_free(moved);
        moved = NULL;
    }
    model_free(model);
    free(counts);
    return moved;
}

System *system_for_setup(const System *system, const Setup *setup, Setup **fitted, Error *error)
{
    Setup *own = setup_clone(setup);
    bool sound = own ? setup_resolve(own, error) : error_no_memory(error);
    /* A longer range may bring further counts to light. */
    for (size_t round = 0; sound && setup_counts_moved(own); round++) {
        Setup *moved = round < MODEL_MOST_READINGS ? follow_counts(own, error) : NULL;
        if (round == MODEL_MOST_READINGS)
            error_set(error, "the model's counts do not settle");
        setup_free(own);
        own = moved;
        sound = own && setup_resolve(own, error);
    }
    System *result = !sound ? NULL
                     : setup_model(own) == system->model
                         ? system_share(system)
                         : assemble(model_share(setup_model(own)), system->name, system->path,
                                    system->named, error);
    if (!result)
        setup_free(own);
    *fitted = result ? own : NULL;
    return result;
}

System *system_load(const char *name, Error *error)
{
    Arena arena = {0};
    Source source = {0};
    struct stat status;
    Lookup lookup = named_source(name, NULL, &arena, &source, error);
    bool found = lookup == NAME_FOUND;
    if (lookup == NAME_UNKNOWN &&
        (strcmp(name, "-") == 0 || strpbrk(name, "./") || stat(name, &status) == 0)) {
        found = file_source(name, &arena, &source, error);
    } else if (lookup == NAME_UNKNOWN) {
        Text path = {0};
        text_printf(&path, "%s.mech", name);
        if (stat(text_string(&path), &status) == 0)
            error_set(error, "there is no system '%s'; did you mean '%s'?", name,
                      text_string(&path));
        text_destroy(&path);
    }
    System *system = found ? compile(name, source, lookup == NAME_FOUND, error) : NULL;
    arena_destroy(&arena);
    return system;
}

System *system_from_text(const char *path, const char *bytes, size_t length, Error *error)
{
    Arena arena = {0};
    Source source = {0};
    Text text = {0};
    bool read = document_decode(path, bytes, length, &text, error) &&
                text_source(path, &text, &arena, &source, error);
    System *system = read ? compile(path, source, false, error) : NULL;
    text_destroy(&text);
    arena_destroy(&arena);
    return system;
}

System *system_share(const System *system)
{
    atomic_fetch_add(&system->self->sharers, 1);
    return system->self;
}

void system_free(System *system)
{
    if (!system || atomic_fetch_sub(&system->sharers, 1) > 0)
        return;
    if (system->compiled)
        system->engine->discard(system->compiled);
    model_free(system->model);
    arena_destroy(&system->names);
    free(system);
}

void system_show(const System *system, Text *out)
{
    const Model *model = system->model;
    if (!model->engine || system->path || strcmp(system->name, model->engine) != 0) {
        text_add(out, system->source);
        return;
    }
    text_printf(out, "title %s\nuse %s\n\n", model->title, model->engine);
    for (size_t i = 0; i < model->settings.count; i++) {
        const Setting *setting = &model->settings.items[i];
        size_t start = out->length;
        text_printf(out, "set %s = %s", setting->name, setting->text);
        size_t width = out->length - start;
        text_printf(out, "%*s# %s\n", width < 34 ? (int)(36 - width) : 2, "", setting->description);
    }
}
