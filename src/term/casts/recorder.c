#include "term/casts/recorder.h"

#include <ctype.h>
#include <string.h>
#include <unistd.h>

#include "draw/must.h"
#include "term/clock.h"

const char *recorder_title(const Lab *lab)
{
    const char *title = lab_sim(lab) ? sim_system(lab_sim(lab))->model->title : "";
    return *title ? title : "pendula";
}

bool recorder_start(Recorder *recorder, const char *path, bool replace, Error *error)
{
    if (!cast_open(&recorder->cast, path, (StoreOptions){.replace = replace, .grows = true}, error))
        return false;
    text_add(&recorder->path, path);
    must_succeed(!recorder->path.failed);
    lab_set_recording(recorder->lab, true);
    return true;
}

/* As much of the system's name as is easy to type. */
static void add_stem(const Lab *lab, Text *out)
{
    const char *name = lab_sim(lab) ? sim_system(lab_sim(lab))->name : "";
    const char *slash = strrchr(name, '/');
    name = slash ? slash + 1 : name;
    size_t length = 0;
    while (length < 64 && (isalnum((unsigned char)name[length]) ||
                           (length > 0 && (name[length] == '-' || name[length] == '_'))))
        length++;
    text_printf(out, "%.*s", length ? (int)length : 7, length ? name : "pendula");
}

static void start_on_new_file(Recorder *recorder)
{
    Text stem = {0}, path = {0};
    add_stem(recorder->lab, &stem);
    store_fresh_name(text_string(&stem), "cast", &path);
    Error notice;
    if (recorder_start(recorder, text_string(&path), false, &notice))
        error_set(&notice, "Recording to %s", text_string(&path));
    lab_notify(recorder->lab, notice.message);
    text_destroy(&stem);
    text_destroy(&path);
}

void recorder_toggle(Recorder *recorder, double now)
{
    if (recorder->path.length > 0)
        recorder_stop(recorder, now);
    else
        start_on_new_file(recorder);
}

static void begin(Recorder *recorder, double now, Size size, const char *title)
{
    recorder->start = now;
    cast_header(&recorder->cast,
                (CastHeader){size, title, recorder->type, clock_date(), recorder->background});
}

bool recorder_add_frame(Recorder *recorder, double now, const Screen *screen, const Text *bytes)
{
    if (recorder->path.length == 0)
        return true;
    if (!recorder->cast.has_header)
        begin(recorder, now, (Size){screen->columns, screen->rows}, recorder_title(recorder->lab));
    cast_frame(&recorder->cast, now - recorder->start, screen, bytes);
    if (!recorder->cast.file.error_number)
        return true;
    recorder_stop(recorder, now);
    return false;
}

void recorder_close(Recorder *recorder, double now)
{
    if (recorder->path.length == 0)
        return;
    if (!recorder->cast.has_header)
        begin(recorder, now, console_size(STDOUT_FILENO), PACKAGE_NAME);
    const char *path = text_string(&recorder->path);
    if (!cast_finish(&recorder->cast, now - recorder->start, &recorder->outcome))
        error_set(&recorder->outcome, "Recording stopped: %s (%s)",
                  strerror(recorder->cast.file.error_number), path);
    else
        error_set(&recorder->outcome, "Recorded %.1f s in %s", now - recorder->start, path);
    text_destroy(&recorder->path);
}

void recorder_stop(Recorder *recorder, double now)
{
    if (recorder->path.length == 0)
        return;
    recorder_close(recorder, now);
    lab_set_recording(recorder->lab, false);
    lab_notify(recorder->lab, recorder->outcome.message);
}
