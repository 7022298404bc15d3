#include "term/replay.h"

#include <jansson.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "support/suite.h"

static json_t *read_line(FILE *file)
{
    char *line = NULL;
    size_t capacity = 0;
    ssize_t length = getline(&line, &capacity, file);
    json_error_t error = {.text = "no newline"};
    json_t *value = length > 0 && line[length - 1] == '\n' ? json_loads(line, 0, &error) : NULL;
    if (length > 0 && !value)
        ck_abort_msg("%s in: %.200s", error.text, line);
    free(line);
    return value;
}

static void play(Replay *replay, double time, const char *code, const char *text)
{
    if (strcmp(code, "o") == 0) {
        replay->frames++;
        text_add(&replay->output, text);
        emulator_feed(replay->emulator, text, strlen(text));
    } else if (strcmp(code, "r") == 0) {
        char *cross;
        int columns = (int)strtol(text, &cross, 10);
        ck_assert_int_eq(*cross, 'x');
        emulator_resize(replay->emulator, (Size){columns, (int)strtol(cross + 1, NULL, 10)});
        replay->resizes++;
    } else {
        ck_assert_str_eq(code, "m");
        text_printf(&replay->markers, "%g %s;", time, text);
    }
}

Replay replay_cast(const char *path, double until)
{
    FILE *file = fopen(path, "r");
    ck_assert_msg(file, "%s is missing", path);
    json_t *header = read_line(file);
    int version = 0;
    Size size = {0, 0};
    const char *title = "";
    json_unpack(header, "{s:i, s:i, s:i, s:s}", "version", &version, "width", &size.columns,
                "height", &size.rows, "title", &title);
    ck_assert(version == 2 && size.columns > 0 && size.rows > 0);
    Replay replay = {.emulator = emulator_new(size)};
    text_add(&replay.title, title);
    const char *text_color = "", *background = "", *palette = "";
    if (json_unpack(header, "{s:{s:s, s:s, s:s}}", "theme", "fg", &text_color, "bg", &background,
                    "palette", &palette) == 0)
        ck_assert(strlen(text_color) == 7 && strlen(palette) == 8 * strlen("#rrggbb:") - 1);
    text_add(&replay.background, background);
    json_decref(header);

    for (json_t *event; (event = read_line(file)); json_decref(event)) {
        double time = -1;
        const char *code = "", *text = "";
        if (json_unpack(event, "[F, s, s!]", &time, &code, &text) != 0 || time < replay.seconds)
            ck_abort_msg("a bad event after %g s", replay.seconds);
        if (time <= until)
            play(&replay, time, code, text);
        replay.seconds = time;
    }
    fclose(file);
    /* A viewer's terminal would act on these. */
    ck_assert_uint_eq(replay.emulator->answers.length, 0);
    ck_assert(!strstr(text_string(&replay.output), "\033[?10") &&
              !strstr(text_string(&replay.output), "\033]"));
    return replay;
}

void replay_destroy(Replay *replay)
{
    emulator_free(replay->emulator);
    text_destroy(&replay->title);
    text_destroy(&replay->output);
    text_destroy(&replay->background);
    text_destroy(&replay->markers);
}
