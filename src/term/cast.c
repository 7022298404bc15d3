#include "term/cast.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/base/utf8.h"

int cast_create(const char *path, bool replace, Error *error)
{
    struct stat status;
    bool special = stat(path, &status) == 0 && !S_ISREG(status.st_mode);
    int creation = special ? 0 : O_CREAT | (replace ? O_TRUNC : O_EXCL);
    int descriptor = open(path, O_WRONLY | O_CLOEXEC | O_NOCTTY | creation, 0666);
    if (descriptor < 0 && errno == EEXIST)
        error_set(error, "%s exists: give --force to record over it", path);
    else if (descriptor < 0)
        error_set(error, "cannot write %s: %s", path, strerror(errno));
    return descriptor;
}

/* Adds the inside of a JSON string. `bytes` has a NUL after its `length`. */
static void add_escaped(Text *line, const char *bytes, size_t length)
{
    for (const char *end = bytes + length; bytes < end;) {
        uint32_t character = utf8_next(&bytes);
        if (character == '"' || character == '\\')
            text_add(line, "\\");
        if (character == '\033') /* by far the most common, and printf is slow */
            text_add(line, "\\u001b");
        else if (utf8_harmless(character) != character)
            text_printf(line, "\\u%04" PRIx32, character);
        else
            text_add_character(line, character);
    }
}

/* Likewise for a user's words, which a player may print. */
static void add_words(Text *line, const char *words)
{
    Text harmless = {0};
    text_add_harmless(&harmless, words);
    add_escaped(line, text_string(&harmless), harmless.length);
    text_destroy(&harmless);
}

static void write_line(Cast *cast)
{
    if (cast->line.failed && !cast->error_number)
        cast->error_number = ENOMEM;
    size_t done = 0;
    while (done < cast->line.length && !cast->error_number) {
        ssize_t count = write(cast->descriptor, cast->line.bytes + done, cast->line.length - done);
        if (count > 0)
            done += (size_t)count;
        else
            cast->error_number = count < 0 ? errno : ENOSPC;
    }
    if (!cast->error_number || (done > 0 && ftruncate(cast->descriptor, (off_t)cast->written) != 0))
        cast->written += done;
    text_clear(&cast->line);
}

static void begin_event(Cast *cast, double time, char code)
{
    text_printf(&cast->line, "[%.6f, \"%c\", \"", time, code);
}

static void end_event(Cast *cast)
{
    text_add(&cast->line, "\"]\n");
    write_line(cast);
}

void cast_begin(Cast *cast, int descriptor, CastHeader header)
{
    *cast = (Cast){.open = true, .descriptor = descriptor, .size = header.size};
    Text *line = &cast->line;
    text_printf(line, "{\"version\": 2, \"width\": %d, \"height\": %d, ", header.size.columns,
                header.size.rows);
    if (header.date)
        text_printf(line, "\"timestamp\": %" PRId64 ", ", header.date);
    text_add(line, "\"title\": \"");
    add_words(line, header.title);
    text_add(line, "\", \"env\": {\"TERM\": \"");
    add_words(line, header.type);
    text_add(line, "\"}}\n");
    write_line(cast);
}

void cast_frame(Cast *cast, double time, const Screen *screen, const Text *bytes)
{
    if (screen->columns != cast->size.columns || screen->rows != cast->size.rows) {
        cast->size = (Size){screen->columns, screen->rows};
        begin_event(cast, time, 'r');
        text_printf(&cast->line, "%dx%d", screen->columns, screen->rows);
        end_event(cast);
    }
    if (bytes->length == 0)
        return;
    begin_event(cast, time, 'o');
    if (!cast->has_frames)
        text_add(&cast->line, "\\u001b[?25l");
    cast->has_frames = true;
    add_escaped(&cast->line, bytes->bytes, bytes->length);
    end_event(cast);
}

void cast_marker(Cast *cast, double time, const char *label)
{
    begin_event(cast, time, 'm');
    add_words(&cast->line, label);
    end_event(cast);
}

int cast_end(Cast *cast, double time)
{
    begin_event(cast, time, 'o');
    text_printf(&cast->line, "\\u001b[%dH\\u001b[?25h", cast->size.rows);
    end_event(cast);
    int error_number = cast->error_number;
    if (close(cast->descriptor) != 0 && !error_number)
        error_number = errno;
    text_destroy(&cast->line);
    *cast = (Cast){0};
    return error_number;
}
