#include "core/system/experiment_file.h"

#include <stdlib.h>
#include <string.h>

static bool can_be_quoted(const char *path)
{
    Text clean = {0};
    text_add_harmless(&clean, path);
    bool same = strcmp(text_string(&clean), path) == 0;
    text_destroy(&clean);
    return same && !strchr(path, '"') && !strstr(path, "“") && !strstr(path, "”");
}

/* The path by which the file `from` can use the model's, for the caller to free. NULL if there is
 * none, as when they are the same file. */
static char *path_to_model(const char *model_path, const char *from)
{
    char *model = model_path ? realpath(model_path, NULL) : NULL;
    if (!model)
        return NULL;
    const char *name = strrchr(model, '/') + 1, *slash = strrchr(from, '/');
    Text beside = {0};
    text_printf(&beside, "%.*s%s", slash ? (int)(slash + 1 - from) : 0, from, name);
    char *neighbour = realpath(text_string(&beside), NULL), *itself = realpath(from, NULL);
    const char *path = neighbour && strcmp(neighbour, model) == 0 ? name : model;
    char *usable =
        can_be_quoted(path) && !(itself && strcmp(itself, model) == 0) ? strdup(path) : NULL;
    text_destroy(&beside);
    free(neighbour);
    free(itself);
    free(model);
    return usable;
}

static void note_options(Stepping stepping, Text *out)
{
    if (!stepping.method_chosen && stepping.dt == 0 && stepping.tolerance == 0)
        return;
    text_add(out, "# For the same motion, run it with");
    if (stepping.method_chosen)
        text_printf(out, " --method %s", method_name(stepping.method));
    if (stepping.dt > 0 || stepping.tolerance > 0) {
        text_add(out, stepping.dt > 0 ? " --dt " : " --tol ");
        text_add_number(out, stepping.dt > 0 ? stepping.dt : stepping.tolerance);
    }
    text_add(out, "\n");
}

void experiment_file_compose(const System *system, const Setup *setup, Stepping stepping,
                             const char *path, Text *out)
{
    char *model = path_to_model(system->path, path);
    if (system->named && (model || !system->path))
        text_printf(out, "use %s\n", system->name);
    else if (model)
        text_printf(out, "use \"%s\"\n", model);
    else
        text_printf(out, "%s\n", system->source);
    free(model);
    note_options(stepping, out);
    setup_write(setup, out);
}
