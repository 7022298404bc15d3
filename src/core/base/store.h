/* The one way to write a file. An old file stays as it was until its successor is finished, so a
 * failure, a full disk or a kill loses nothing and leaves no draft behind. A link, the permissions
 * and the owner are kept. Devices and pipes are simply written to. */
#pragma once

#include "core/base/error.h"

bool store_exists(const char *path);

/* Adds "STEM.EXTENSION", or "STEM-2.EXTENSION" and so on: the first that does not exist. */
void store_fresh_name(const char *stem, const char *extension, Text *out);

/* Writes a file whole or not at all, and over another only if that is to be replaced. */
bool store_write(const char *path, const Text *content, bool replace, Error *error);

/* The rest is for a file that is written in pieces. */

typedef struct {
    bool replace; /* an existing file, which is otherwise refused */
    bool grows;   /* a new file shows its lines as they come, and keeps them after a failure */
} StoreOptions;

typedef struct {
    enum {
        STORE_STREAM,  /* standard output, a device or a pipe */
        STORE_GROWING, /* a new file, under its name */
        STORE_DRAFT    /* a file with no name yet */
    } kind;
    int descriptor;
    int error_number; /* errno of the first write that failed; nothing is written after it */
    bool replace;
    char *name;   /* for messages */
    char *target; /* where a draft goes, with symbolic links followed */
} StoredFile;

/* A NULL path is standard output. After a failure there is nothing to end, and `error_number` is
 * EEXIST if the file was refused because it exists. */
bool store_begin(StoredFile *file, const char *path, StoreOptions options, Error *error);

/* Writes at once. Give it whole lines: if only a part fits, the file ends with a whole line. */
bool store_add(StoredFile *file, const char *bytes, size_t length);

/* One of these ends the file. The first puts it in its place, unless a write has failed; the second
 * leaves things as they were before it was begun. */
bool store_finish(StoredFile *file, Error *error);
void store_abandon(StoredFile *file);
