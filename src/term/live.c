#include "term/live.h"

#include <math.h>
#include <signal.h>

#include "term/clock.h"
#include "term/editor.h"
#include "term/recorder.h"
#include "term/signals.h"
#include "term/watch.h"

/* In seconds: the physics moves on at least this often, however few frames are drawn; a key shows
 * this soon at any frame rate; and a longer gap than this was no time of the user's. */
static const double longest_tick = 0.04, longest_echo = 0.1, longest_gap = 1;

/* The part of the time that the physics may take. The rest is for drawing and keys. */
static const double physics_share = 0.7;

typedef struct {
    Lab *lab;
    Terminal *terminal;
    LiveOptions options;
    Recorder recorder;
    Watch watch;
    Background background;
    bool changed; /* since the last frame, by anything but a tick */
    bool quitting;
    double last_tick, last_frame, next_frame;
    double speed; /* of this machine: nanoseconds of the lab's budget for each real one */
} Live;

static void show_soon(Live *live)
{
    live->changed = true;
    live->next_frame = fmin(live->next_frame, live->last_frame + longest_echo);
}

static void repaint(Live *live)
{
    terminal_repaint(live->terminal);
    show_soon(live);
}

static void enter(Live *live)
{
    terminal_enter(live->terminal);
    signals_take(SIGCONT);
    live->last_tick = clock_seconds();
    show_soon(live);
}

static void watch_model(Live *live)
{
    const char *paths[MOST_WATCHED];
    watch_follow(&live->watch, paths, lab_model_files(live->lab, paths, COUNT(paths)));
}

static void edit(Live *live)
{
    const char *path = lab_model_path(live->lab);
    watch_model(live);
    if (!path)
        return;
    terminal_leave(live->terminal);
    Error error;
    bool ran = editor_run(path, terminal_descriptor(live->terminal), &error);
    enter(live);
    watch_catch_up(&live->watch);
    lab_reload(live->lab);
    if (!ran)
        lab_notify(live->lab, error.message);
}

static void grant(Live *live, LabRequest request)
{
    if (request == LAB_WANTS_QUIT) {
        live->quitting = true;
    } else if (live->options.kiosk) {
        lab_notify(live->lab, "This lab writes no files");
    } else if (request == LAB_WANTS_EDITOR) {
        edit(live);
    } else if (request == LAB_WANTS_RECORDING_TOGGLED) {
        recorder_toggle(&live->recorder, clock_seconds());
        repaint(live);
    }
}

static void take_input(Live *live)
{
    Input input;
    while (!live->quitting && terminal_next_input(live->terminal, &input)) {
        if (input.kind == INPUT_CHARACTER && input.control && input.character == 'l')
            repaint(live);
        else
            lab_input(live->lab, input);
        for (LabRequest request; (request = lab_take_request(live->lab)) != LAB_WANTS_NOTHING;)
            grant(live, request);
        show_soon(live);
    }
    Background background = terminal_look(live->terminal).background;
    if (background != live->background) {
        live->background = background;
        lab_set_background(live->lab, background);
        show_soon(live);
    }
}

static void take_signals(Live *live)
{
    if (signals_take(SIGTSTP) && !live->options.kiosk) {
        terminal_leave(live->terminal);
        signals_obey(SIGTSTP);
        enter(live);
    }
    /* After a stop that could not be caught, the shell has had the terminal. */
    if (signals_take(SIGCONT))
        enter(live);
    if (signals_take(SIGWINCH))
        repaint(live);
}

static void follow_model(Live *live, bool news)
{
    double now = clock_seconds();
    if (news)
        watch_hear_news(&live->watch, now);
    watch_model(live);
    if (watch_changed(&live->watch, now)) {
        lab_reload(live->lab);
        show_soon(live);
    }
}

/* The lab's costs are rough, so the budget is scaled by how long ticks really take. */
static void tick(Live *live, double now)
{
    double seconds = fmin(now - live->last_tick, longest_gap);
    double allowed = physics_share * fmin(fmax(seconds, 0.005), longest_tick);
    lab_tick(live->lab, seconds, (size_t)(1e9 * allowed * live->speed));
    double taken = clock_seconds() - now;
    live->speed *= taken > allowed ? fmax(allowed / taken, 0.7) : 1.05;
    live->speed = fmin(fmax(live->speed, 0.02), 3);
    live->last_tick = now;
    live->changed = true;
}

static void draw(Live *live, double now)
{
    Screen *screen = terminal_screen(live->terminal);
    lab_render(live->lab, screen);
    const Text *frame = terminal_show(live->terminal);
    live->changed = !recorder_add_frame(&live->recorder, now, screen, frame);
    double interval = 1 / live->options.fps;
    live->next_frame = fmax(live->next_frame + interval, now + interval / 2);
    live->last_frame = now;
}

static double frame_due(const Live *live)
{
    if (!live->changed && !lab_is_moving(live->lab))
        return INFINITY;
    return fmax(live->next_frame, terminal_ready_at(live->terminal));
}

static double tick_due(const Live *live)
{
    return lab_is_moving(live->lab) ? live->last_tick + longest_tick : INFINITY;
}

static bool is_over(const Live *live)
{
    return live->quitting || signals_ending() || terminal_is_gone(live->terminal);
}

static void turn(Live *live)
{
    double deadline = fmin(fmin(frame_due(live), tick_due(live)), watch_due(&live->watch));
    bool news = terminal_wait(live->terminal, deadline, live->watch.descriptor);
    if (!lab_is_moving(live->lab))
        live->last_tick = clock_seconds();
    take_signals(live);
    take_input(live);
    if (is_over(live))
        return;
    follow_model(live, news);

    double now = clock_seconds();
    bool drawing = now >= frame_due(live);
    if (lab_is_moving(live->lab) && (drawing || now >= tick_due(live)))
        tick(live, now);
    if (drawing)
        draw(live, now);
}

bool live_run(Lab *lab, Terminal *terminal, LiveOptions options, Error *news)
{
    Live live = {.lab = lab,
                 .terminal = terminal,
                 .options = options,
                 .recorder = {.lab = lab, .type = terminal_type(terminal)->name},
                 .watch = WATCH_NOTHING,
                 .background = terminal_look(terminal).background,
                 .speed = 1};
    if (options.record && !recorder_start(&live.recorder, options.record, options.replace, news))
        return false;
    watch_model(&live);
    enter(&live);
    while (!is_over(&live))
        turn(&live);
    recorder_stop(&live.recorder, clock_seconds());
    terminal_leave(terminal);
    watch_follow(&live.watch, NULL, 0);
    *news = live.recorder.outcome;
    return true;
}
