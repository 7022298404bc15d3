#include "core/base/store.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { WRITING = O_WRONLY | O_CLOEXEC | O_NOCTTY, USUAL_MODE = 0666 };

bool store_exists(const char *path)
{
    struct stat status;
    return lstat(path, &status) == 0;
}

void store_fresh_name(const char *stem, const char *extension, Text *out)
{
    Text name = {0};
    text_printf(&name, "%s.%s", stem, extension);
    for (unsigned number = 2; !name.failed && store_exists(text_string(&name)); number++) {
        text_clear(&name);
        text_printf(&name, "%s-%u.%s", stem, number, extension);
    }
    text_add(out, text_string(&name));
    out->failed |= name.failed;
    text_destroy(&name);
}

static void add_folder(const char *path, Text *out)
{
    const char *slash = strrchr(path, '/');
    text_printf(out, "%.*s", slash ? (int)(slash + 1 - path) : 2, slash ? path : "./");
}

/* A draft has no name, so that it goes when the process does. Only Linux can give such a file a
 * name later, and not on every file system; elsewhere the draft is copied into place. */
static int open_draft(const char *target)
{
    Text folder = {0};
    add_folder(target, &folder);
    int draft = -1;
    bool allowed = store_exists(target) ? access(target, W_OK) == 0
                                        : access(text_string(&folder), W_OK | X_OK) == 0;
#ifdef O_TMPFILE
    if (allowed)
        draft = open(text_string(&folder), O_TMPFILE | O_RDWR | O_CLOEXEC, USUAL_MODE);
#endif
    FILE *scratch = allowed && draft < 0 ? tmpfile() : NULL;
    if (scratch) {
        draft = fcntl(fileno(scratch), F_DUPFD_CLOEXEC, 0);
        fclose(scratch);
    }
    text_destroy(&folder);
    return draft;
}

/* Such a path stands for a descriptor that the shell has opened, perhaps on an ordinary file. */
static bool names_a_descriptor(const char *path)
{
    static const char *const starts[] = {"/dev/stdout", "/dev/stderr", "/dev/fd/",
                                         "/proc/self/fd/"};
    for (size_t i = 0; i < COUNT(starts); i++)
        if (strncmp(path, starts[i], strlen(starts[i])) == 0)
            return true;
    return false;
}

/* Sets the kind and the target. Returns the descriptor, or -1 with errno set. */
static int open_by_kind(StoredFile *file, const char *path, StoreOptions options)
{
    if (!path)
        return fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0);
    struct stat old;
    bool exists = stat(path, &old) == 0;
    if (!exists && (errno != ENOENT || !*path))
        return -1;
    if (exists && (!S_ISREG(old.st_mode) || names_a_descriptor(path)))
        return open(path, WRITING | O_APPEND);
    if (!options.replace && store_exists(path)) {
        errno = EEXIST;
        return -1;
    }
    if (!exists && store_exists(path)) /* a symbolic link to a file that is yet to be made */
        return open(path, WRITING | O_CREAT, USUAL_MODE);

    file->target = exists ? realpath(path, NULL) : strdup(path);
    file->kind = options.grows && !exists ? STORE_GROWING : STORE_DRAFT;
    if (!file->target)
        return -1;
    return file->kind == STORE_DRAFT ? open_draft(file->target)
                                     : open(path, WRITING | O_CREAT | O_EXCL, USUAL_MODE);
}

/* Frees it, and reports its failure if there was one. */
static bool release(StoredFile *file, Error *error)
{
    if (file->error_number)
        error_set(error, "cannot write %s: %s", file->name ? file->name : "a file",
                  strerror(file->error_number));
    free(file->name);
    free(file->target);
    *file = (StoredFile){.descriptor = -1, .error_number = file->error_number};
    return !file->error_number;
}

bool store_begin(StoredFile *file, const char *path, StoreOptions options, Error *error)
{
    *file =
        (StoredFile){.replace = options.replace, .name = strdup(path ? path : "standard output")};
    file->descriptor = file->name ? open_by_kind(file, path, options) : -1;
    if (file->descriptor >= 0)
        return true;
    file->error_number = errno ? errno : EIO;
    release(file, error);
    return false;
}

/* Returns how much was written. If that is not all, errno says why. */
static size_t write_all(int descriptor, const char *bytes, size_t length)
{
    size_t done = 0;
    while (done < length) {
        errno = ENOSPC;
        ssize_t count = write(descriptor, bytes + done, length - done);
        if (count > 0)
            done += (size_t)count;
        else if (errno != EINTR)
            break;
    }
    return done;
}

bool store_add(StoredFile *file, const char *bytes, size_t length)
{
    size_t done = file->error_number ? length : write_all(file->descriptor, bytes, length);
    if (done == length)
        return !file->error_number;
    file->error_number = errno;
    size_t whole = done;
    while (whole > 0 && bytes[whole - 1] != '\n')
        whole--;
    off_t end = lseek(file->descriptor, -(off_t)(done - whole), SEEK_CUR);
    if (whole < done && end >= 0 && ftruncate(file->descriptor, end) != 0)
        lseek(file->descriptor, 0, SEEK_END);
    return false;
}

/* Gives the draft the target's name in one step. That would part an old file from its other names,
 * or from an owner who cannot be passed on, so those are left to copy_draft. */
static bool link_draft(const StoredFile *file, const struct stat *old)
{
    char draft[40];
    snprintf(draft, sizeof draft, "/proc/self/fd/%d", file->descriptor);
    if (!old)
        return linkat(AT_FDCWD, draft, AT_FDCWD, file->target, AT_SYMLINK_FOLLOW) == 0;
    if (old->st_nlink > 1 || fchown(file->descriptor, old->st_uid, old->st_gid) != 0 ||
        fchmod(file->descriptor, old->st_mode & 0777) != 0)
        return false;
    Text stem = {0}, name = {0};
    add_folder(file->target, &stem);
    text_printf(&stem, ".pendula-%ld", (long)getpid());
    store_fresh_name(text_string(&stem), "new", &name);
    bool linked = !stem.failed && !name.failed &&
                  linkat(AT_FDCWD, draft, AT_FDCWD, name.bytes, AT_SYMLINK_FOLLOW) == 0;
    bool placed = linked && rename(name.bytes, file->target) == 0;
    if (linked && !placed)
        unlink(name.bytes);
    text_destroy(&stem);
    text_destroy(&name);
    return placed;
}

static bool copy_range(int from, int to, off_t start, off_t end)
{
    char block[1 << 16];
    bool copied = lseek(to, start, SEEK_SET) == start;
    for (off_t at = start; copied && at < end;) {
        size_t wanted = end - at < (off_t)sizeof block ? (size_t)(end - at) : sizeof block;
        errno = EIO;
        ssize_t count = pread(from, block, wanted, at);
        copied = count > 0 && write_all(to, block, (size_t)count) == (size_t)count;
        at += count;
    }
    return copied;
}

/* What lies past the old end goes first, so that a full disk shows before anything is lost. Returns
 * errno, or 0. */
static int copy_draft(const StoredFile *file, const struct stat *old)
{
    int to = open(file->target, WRITING | (old ? 0 : O_CREAT | O_EXCL), USUAL_MODE);
    if (to < 0)
        return errno;
    off_t size = lseek(file->descriptor, 0, SEEK_END), old_size = old ? old->st_size : 0;
    off_t shared = size < old_size ? size : old_size;
    bool copied = copy_range(file->descriptor, to, shared, size) && fsync(to) == 0 &&
                  copy_range(file->descriptor, to, 0, shared);
    int error_number = copied ? 0 : errno;
    if ((ftruncate(to, copied ? size : old_size) != 0 || fsync(to) != 0) && copied)
        error_number = errno;
    close(to);
    if (error_number && !old)
        unlink(file->target);
    return error_number;
}

static int place_draft(const StoredFile *file)
{
    struct stat status;
    const struct stat *old = file->replace && stat(file->target, &status) == 0 ? &status : NULL;
    if (fsync(file->descriptor) != 0)
        return errno;
    return link_draft(file, old) ? 0 : copy_draft(file, old);
}

bool store_finish(StoredFile *file, Error *error)
{
    if (file->kind == STORE_DRAFT && !file->error_number)
        file->error_number = place_draft(file);
    if (close(file->descriptor) != 0 && !file->error_number)
        file->error_number = errno;
    return release(file, error);
}

void store_abandon(StoredFile *file)
{
    if (file->kind == STORE_GROWING)
        unlink(file->target);
    close(file->descriptor);
    Error unwanted;
    release(file, &unwanted);
}

bool store_write(const char *path, const Text *content, bool replace, Error *error)
{
    if (content->failed)
        return error_no_memory(error);
    struct stat old; /* a pipe with no reader would hold the caller up for ever */
    if (stat(path, &old) == 0 && !S_ISREG(old.st_mode))
        return error_set(error, "cannot write %s: it is not an ordinary file", path);
    StoredFile file;
    if (!store_begin(&file, path, (StoreOptions){.replace = replace}, error))
        return false;
    store_add(&file, text_string(content), content->length);
    return store_finish(&file, error);
}
