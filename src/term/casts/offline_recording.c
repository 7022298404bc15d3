#include "term/casts/offline_recording.h"

#include <errno.h>
#include <math.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "term/casts/recorder.h"
#include "term/display.h"
#include "term/signals.h"

static const double usual_seconds = 10, closing_seconds = 3;

/* The lab's budget for a second of the cast, in nanoseconds. No one is waiting for the frame, so a
 * system four times too heavy for real time still keeps its pace. */
static const double budget_rate = 4e9;

typedef struct {
    Lab *lab;
    const Script *script;
    size_t next_cue;
    double time;
    bool quit;
    Cast cast;
} Take;

Look recording_look(LookWish wish)
{
    ColorDepth colors = wish.color == WISH_COLOR_NEVER ? COLORS_NONE
                        : wish.color == WISH_COLOR_8   ? COLORS_8
                                                       : COLORS_256;
    return (Look){console_glyphs(wish, GLYPHS_BLOCKS), colors, BACKGROUND_DARK};
}

static bool perform(Take *take, const Cue *cue, Error *error)
{
    if (cue_is(cue, "marker"))
        cast_marker(&take->cast, cue->time, cue->text);
    bool done = cue_perform(cue, take->lab, error);
    for (LabRequest request; (request = lab_take_request(take->lab)) != LAB_WANTS_NOTHING;)
        take->quit |= request == LAB_WANTS_QUIT;
    return done;
}

static void pass_time(Take *take, double until)
{
    if (until <= take->time)
        return;
    lab_tick(take->lab, until - take->time, (size_t)(budget_rate * (until - take->time)));
    take->time = until;
}

/* Each cue falls at its own instant, so that the motion does not depend on the frame rate. */
static bool run_until(Take *take, double until, Error *error)
{
    for (; take->next_cue < take->script->cues.count && !take->quit; take->next_cue++) {
        const Cue *cue = &take->script->cues.items[take->next_cue];
        if (cue->time > until)
            break;
        pass_time(take, cue->time);
        if (!perform(take, cue, error))
            return false;
    }
    if (!take->quit)
        pass_time(take, until);
    return true;
}

double recording_usual_length(const Script *script)
{
    const Cue *last = script->cues.count ? &script->cues.items[script->cues.count - 1] : NULL;
    if (last && cue_is(last, "end"))
        return last->time;
    return fmax(usual_seconds, last ? last->time + closing_seconds : 0);
}

static bool shoot(Take *take, Display *display, OfflineRecording recording, Error *error)
{
    const char *path = strcmp(recording.path, "-") == 0 ? NULL : recording.path;
    if (!cast_open(&take->cast, path, (StoreOptions){.replace = recording.replace}, error))
        return false;
    cast_header(&take->cast, (CastHeader){recording.size, recorder_title(take->lab), TERMINFO_USUAL,
                                          0, BACKGROUND_DARK});
    bool fine = true;
    for (long frame = 0; !take->cast.file.error_number; frame++) {
        if (signals_take(SIGTSTP))
            signals_obey(SIGTSTP);
        fine = run_until(take, fmin((double)frame / recording.fps, recording.seconds), error);
        if (!fine)
            break;
        Screen *screen = display_screen(display);
        lab_render(take->lab, screen);
        cast_frame(&take->cast, take->time, screen, display_update(display));
        if (take->quit || take->time >= recording.seconds)
            break;
    }
    if (!fine) {
        cast_abandon(&take->cast);
        return false;
    }
    if (cast_finish(&take->cast, take->time, error))
        return true;
    if (take->cast.file.error_number == EPIPE) /* the reader has seen enough */
        error->message[0] = '\0';
    return false;
}

bool recording_make(Lab *lab, const Script *script, OfflineRecording recording, Error *error)
{
    Terminfo type = terminfo_find(TERMINFO_USUAL, COLORS_256);
    Display *display = signals_catch(error) ? display_new(&type, recording.size, error) : NULL;
    if (!display)
        return false;
    signals_release_endings(); /* an unfinished file has no name, so they leave nothing behind */
    Take take = {.lab = lab, .script = script};
    bool made = shoot(&take, display, recording, error);
    display_free(display);
    return made;
}
