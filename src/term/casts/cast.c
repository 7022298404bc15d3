#include "term/casts/cast.h"

#include <errno.h>
#include <inttypes.h>

#include "core/base/utf8.h"

bool cast_open(Cast *cast, const char *path, StoreOptions options, Error *error)
{
    *cast = (Cast){0};
    if (store_begin(&cast->file, path, options, error))
        return true;
    if (cast->file.error_number == EEXIST)
        error_set(error, "%s exists: give --force to record over it", path);
    return false;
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
    if (cast->line.failed && !cast->file.error_number)
        cast->file.error_number = ENOMEM;
    store_add(&cast->file, cast->line.bytes, cast->line.length);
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

/* Without a theme a player shows its own, and colours for a light background would be on black. */
static void add_theme(Text *line, Background background)
{
    static const char dark[] =
        "\"fg\": \"#d8d8d8\", \"bg\": \"#141414\", \"palette\": "
        "\"#141414:#e5534b:#57ab5a:#d9b13b:#539bf5:#c678dd:#39c5cf:#d8d8d8\"";
    static const char light[] =
        "\"fg\": \"#1c1c1c\", \"bg\": \"#ffffff\", \"palette\": "
        "\"#1c1c1c:#c01c28:#1a7f37:#8a6a00:#1155cc:#8f3fa8:#0b7a85:#a8a8a8\"";
    if (background != BACKGROUND_UNKNOWN)
        text_printf(line, "\"theme\": {%s}, ", background == BACKGROUND_LIGHT ? light : dark);
}

void cast_header(Cast *cast, CastHeader header)
{
    cast->has_header = true;
    cast->size = header.size;
    Text *line = &cast->line;
    text_printf(line, "{\"version\": 2, \"width\": %d, \"height\": %d, ", header.size.columns,
                header.size.rows);
    if (header.date)
        text_printf(line, "\"timestamp\": %" PRId64 ", ", header.date);
    add_theme(line, header.background);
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

bool cast_finish(Cast *cast, double time, Error *error)
{
    begin_event(cast, time, 'o');
    text_printf(&cast->line, "\\u001b[%dH\\u001b[?25h", cast->size.rows);
    end_event(cast);
    text_destroy(&cast->line);
    return store_finish(&cast->file, error);
}

void cast_abandon(Cast *cast)
{
    text_destroy(&cast->line);
    store_abandon(&cast->file);
}
