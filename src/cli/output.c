/* Standard output or the file of -o, with every write checked. */
#include <errno.h>
#include <fnmatch.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "cli/command.h"
#include "lab/lesson/tray.h"

/* Lines wait until there are this many bytes of them, or for output_flush. */
enum { BATCH = 1 << 16 };

/* For output_cut_short, which runs in another thread. Every use of a file holds the lock. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static Output *current;
static atomic_bool is_stream;

static bool is_same_file(const struct stat *file, const char *path)
{
    struct stat other;
    return path && stat(path, &other) == 0 && other.st_dev == file->st_dev &&
           other.st_ino == file->st_ino;
}

static bool has_extension(const char *path, const char *extension)
{
    const char *dot = path ? strrchr(path, '.') : NULL;
    return dot && strcasecmp(dot, extension) == 0;
}

/* What the file is, if it is something that the command could not make again; else NULL. */
static const char *precious_kind(const char *path, const Options *options)
{
    static const char *const kinds[][2] = {{".mech", "a model"},
                                           {".cast", "a cast"},
                                           {".lesson", "a lesson"},
                                           {".script", "a script"}};
    struct stat file;
    if (stat(path, &file) != 0 || !S_ISREG(file.st_mode))
        return NULL;
    const char *kind = is_same_file(&file, options->system) ? "a model" : NULL;
    kind = is_same_file(&file, options->operand) ? "what the command reads" : kind;
    char *target = realpath(path, NULL);
    for (size_t i = 0; i < COUNT(kinds); i++)
        if (has_extension(path, kinds[i][0]) || has_extension(target, kinds[i][0]))
            kind = kinds[i][1];
    if (target && fnmatch("*/" HAND_IN_NAME("*"), target, 0) == 0)
        kind = "a student's work";
    free(target);
    return kind;
}

Status output_open(Output *output, const Options *options)
{
    const char *named = options_value(options, &option_output).text;
    const char *path = named && strcmp(named, "-") != 0 ? named : NULL;
    const char *kind =
        path && !options_have(options, &option_force) ? precious_kind(path, options) : NULL;
    *output = (Output){0};
    if (kind)
        return report_text(STATUS_FAILED, "%s is %s: add --force to write over it", path, kind);
    signal(SIGXFSZ, SIG_IGN); /* so that a file past its limit is a write that fails */
    Error error;
    if (!store_begin(&output->file, path, (StoreOptions){.replace = true, .grows = true}, &error))
        return report(STATUS_FAILED, &error);
    pthread_mutex_lock(&lock);
    current = output;
    is_stream = output->file.kind == STORE_STREAM;
    pthread_mutex_unlock(&lock);
    return STATUS_OK;
}

static bool flush(Output *output)
{
    if (output->waiting.failed && !output->file.error_number)
        output->file.error_number = ENOMEM;
    bool written = store_add(&output->file, output->waiting.bytes, output->waiting.length);
    text_clear(&output->waiting);
    return written;
}

bool output_write(Output *output, const char *bytes, size_t length)
{
    pthread_mutex_lock(&lock);
    output->pieces++;
    if (output->waiting.length + length <= BATCH)
        text_add_bytes(&output->waiting, bytes, length);
    else if (flush(output))
        store_add(&output->file, bytes, length);
    bool written = !output->file.error_number;
    pthread_mutex_unlock(&lock);
    return written;
}

bool output_flush(Output *output)
{
    pthread_mutex_lock(&lock);
    bool written = flush(output);
    pthread_mutex_unlock(&lock);
    return written;
}

static Status finish(Output *output)
{
    bool kept_old = output->file.kind == STORE_DRAFT;
    Error error;
    if (store_finish(&output->file, &error))
        return STATUS_OK;
    if (output->file.error_number == EPIPE) /* the reader has seen enough: that needs no message */
        return STATUS_FAILED;
    if (output->file.error_number == EFBIG)
        error_append(&error, " (see ulimit -f)");
    if (kept_old)
        error_append(&error, "; the old file is kept");
    return report(STATUS_FAILED, &error);
}

/* The caller holds the lock. */
static Status end(Output *output, bool keep)
{
    flush(output);
    text_destroy(&output->waiting);
    current = NULL;
    if (keep)
        return finish(output);
    store_abandon(&output->file);
    return STATUS_FAILED;
}

Status output_close(Output *output)
{
    pthread_mutex_lock(&lock);
    Status status = end(output, true);
    pthread_mutex_unlock(&lock);
    return status;
}

void output_abandon(Output *output)
{
    pthread_mutex_lock(&lock);
    end(output, false);
    pthread_mutex_unlock(&lock);
}

/* The lock is never given back, so that nothing more is written. A write to a pipe can last for
 * ever, and is not waited for. */
void output_cut_short(void)
{
    while (pthread_mutex_trylock(&lock) != 0) {
        if (is_stream)
            return;
        poll(NULL, 0, 1);
    }
    if (current && !is_stream)
        end(current, current->pieces > 1);
}

Status output_text(const Options *options, const Text *text)
{
    if (text->failed)
        return report_text(STATUS_FAILED, "out of memory");
    Output output;
    Status status = output_open(&output, options);
    if (status != STATUS_OK)
        return status;
    output_write(&output, text_string(text), text->length);
    return output_close(&output);
}
