#include "lab/store.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "draw/must.h"

bool store_exists(const char *path)
{
    struct stat status;
    return lstat(path, &status) == 0;
}

void store_fresh_name(const char *stem, const char *extension, Text *out)
{
    Text name = {0};
    text_printf(&name, "%s.%s", stem, extension);
    for (unsigned number = 2; store_exists(text_string(&name)); number++) {
        text_clear(&name);
        text_printf(&name, "%s-%u.%s", stem, number, extension);
    }
    must_succeed(!name.failed);
    text_add(out, text_string(&name));
    text_destroy(&name);
}

static bool write_all(int file, const Text *content)
{
    for (size_t done = 0; done < content->length;) {
        ssize_t count = write(file, content->bytes + done, content->length - done);
        if (count < 0 && errno != EINTR)
            return false;
        done += count > 0 ? (size_t)count : 0;
    }
    return fsync(file) == 0;
}

/* A link fails if the name has been taken meanwhile, but not every file system has links. */
static bool put_in_place(const char *draft, const char *path, bool replace)
{
    if (!replace && link(draft, path) == 0)
        return true;
    if (!replace && store_exists(path)) {
        errno = EEXIST;
        return false;
    }
    return rename(draft, path) == 0;
}

/* Returns errno, or 0. */
static int write_by_draft(const char *path, const Text *content, const struct stat *replaced)
{
    Text draft = {0};
    store_fresh_name(path, "part", &draft);
    int file = open(text_string(&draft), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    int error_number = file < 0 ? errno : 0;
    if (file >= 0) {
        if (replaced)
            fchmod(file, replaced->st_mode & 0777);
        error_number = write_all(file, content) ? 0 : errno;
        if (close(file) != 0 && !error_number)
            error_number = errno;
        if (!error_number && !put_in_place(text_string(&draft), path, replaced))
            error_number = errno;
        unlink(text_string(&draft));
    }
    text_destroy(&draft);
    return error_number;
}

bool store_write(const char *path, const Text *content, bool replace, Error *error)
{
    if (content->failed)
        return error_no_memory(error);
    struct stat old;
    bool replacing = replace && stat(path, &old) == 0;
    if (replacing && !S_ISREG(old.st_mode))
        return error_set(error, "cannot write %s: it is not an ordinary file", path);
    int error_number = replacing && access(path, W_OK) != 0 ? errno : 0;
    char *target = replacing ? realpath(path, NULL) : NULL; /* so that a symbolic link stays one */
    if (!error_number)
        error_number = write_by_draft(target ? target : path, content, replacing ? &old : NULL);
    free(target);
    return !error_number || error_set(error, "cannot write %s: %s", path, strerror(error_number));
}
