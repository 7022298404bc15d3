/* The systems that can be opened by name: the built-in ones, and a teacher's own. */
#pragma once

#include "core/base/memory.h"

typedef struct {
    const char *name, *topic, *source;
} Builtin;

/* Embedded from src/models, in order of topic. */
extern const Builtin builtins[];
extern const size_t builtin_count;

const Builtin *builtin_find(const char *name);

typedef struct {
    const char *name, *topic;
    const char *path; /* NULL for a built-in system */
} CatalogueEntry;

typedef struct {
    const char *suffix; /* of its files */
    Arena arena;
    LIST(CatalogueEntry) entries;
} Catalogue;

/* Lists the built-in systems, then the .mech files in the folders of PENDULA_PATH and in
 * pendula/models under the XDG data folders. The first file of a name wins, even over a
 * built-in system: a new one must not take a name from a teacher. False if memory ran out. */
bool catalogue_init(Catalogue *catalogue);

/* The same for another kind of file in those folders. */
bool catalogue_init_with(Catalogue *catalogue, const Builtin *embedded, size_t count,
                         const char *suffix);
void catalogue_destroy(Catalogue *catalogue);

const CatalogueEntry *catalogue_find(const Catalogue *catalogue, const char *name);
