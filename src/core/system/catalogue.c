#include "core/system/catalogue.h"

#include <dirent.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

#include "core/base/text.h"

const Builtin *builtin_find(const char *name)
{
    for (size_t i = 0; i < builtin_count; i++)
        if (strcmp(builtins[i].name, name) == 0)
            return &builtins[i];
    return NULL;
}

const CatalogueEntry *catalogue_find(const Catalogue *catalogue, const char *name)
{
    for (size_t i = 0; i < catalogue->entries.count; i++)
        if (strcmp(catalogue->entries.items[i].name, name) == 0)
            return &catalogue->entries.items[i];
    return NULL;
}

static bool is_of_kind(const Catalogue *catalogue, const char *file)
{
    const char *suffix = strrchr(file, '.');
    return file[0] != '.' && suffix && strcasecmp(suffix, catalogue->suffix) == 0;
}

static int by_name(const struct dirent **a, const struct dirent **b)
{
    return strcmp((*a)->d_name, (*b)->d_name);
}

static bool add_file(Catalogue *catalogue, const char *folder, const char *file)
{
    Text path = {0};
    text_printf(&path, "%s/%s", folder, file);
    CatalogueEntry entry = {
        arena_string(&catalogue->arena, file, strlen(file) - strlen(catalogue->suffix)),
        "local models", arena_string(&catalogue->arena, text_string(&path), path.length)};
    bool fits = entry.name && entry.path && !path.failed;
    text_destroy(&path);
    struct stat status;
    if (!fits || stat(entry.path, &status) != 0 || !S_ISREG(status.st_mode))
        return fits;
    const CatalogueEntry *known = catalogue_find(catalogue, entry.name);
    if (!known)
        return LIST_ADD(catalogue->entries, entry);
    if (!known->path)
        catalogue->entries.items[known - catalogue->entries.items].path = entry.path;
    return true;
}

static bool add_folder(Catalogue *catalogue, const char *folder)
{
    struct dirent **files = NULL;
    int count = scandir(folder, &files, NULL, by_name);
    bool fits = true;
    for (int i = 0; i < count; i++) {
        fits = fits && (!is_of_kind(catalogue, files[i]->d_name) ||
                        add_file(catalogue, folder, files[i]->d_name));
        free(files[i]);
    }
    free(files);
    return fits;
}

/* The XDG specification has a relative path ignored. */
static bool add_data_folder(Catalogue *catalogue, const char *base, const char *below)
{
    Text folder = {0};
    text_printf(&folder, "%s%s/pendula/models", base, below);
    bool fits = !folder.failed && (base[0] != '/' || add_folder(catalogue, folder.bytes));
    text_destroy(&folder);
    return fits;
}

/* `folders` has colons between them. */
static bool add_folders(Catalogue *catalogue, const char *folders, bool of_data)
{
    bool fits = true;
    while (fits && *folders) {
        size_t length = strcspn(folders, ":");
        const char *folder = arena_string(&catalogue->arena, folders, length);
        fits = folder &&
               (of_data ? add_data_folder(catalogue, folder, "") : add_folder(catalogue, folder));
        folders += length + (folders[length] == ':');
    }
    return fits;
}

static const char *variable_or(const char *name, const char *fallback)
{
    const char *value = getenv(name);
    return value && *value ? value : fallback;
}

bool catalogue_init(Catalogue *catalogue)
{
    return catalogue_init_with(catalogue, builtins, builtin_count, ".mech");
}

bool catalogue_init_with(Catalogue *catalogue, const Builtin *embedded, size_t count,
                         const char *suffix)
{
    *catalogue = (Catalogue){.suffix = suffix};
    const char *own = variable_or("XDG_DATA_HOME", "");
    const char *shared = variable_or("XDG_DATA_DIRS", "/usr/local/share:/usr/share");
    for (size_t i = 0; i < count; i++)
        if (!LIST_ADD(catalogue->entries,
                      (CatalogueEntry){embedded[i].name, embedded[i].topic, NULL}))
            return false;
    return add_folders(catalogue, variable_or("PENDULA_PATH", ""), false) &&
           (own[0] == '/' ? add_data_folder(catalogue, own, "")
                          : add_data_folder(catalogue, variable_or("HOME", ""), "/.local/share")) &&
           add_folders(catalogue, shared, true);
}

void catalogue_destroy(Catalogue *catalogue)
{
    free(catalogue->entries.items);
    arena_destroy(&catalogue->arena);
    *catalogue = (Catalogue){0};
}
