#include "term/live.h"

#include <math.h>
#include <signal.h>

#include "term/casts/recorder.h"
#include "term/clock.h"
#include "term/editor.h"
#include "term/file_watch.h"
#include "term/signals.h"
#include "term/standby.h"

/* In seconds: the physics moves on at least this often, however few frames are drawn; a key shows
 * this soon at any frame rate; and a longer gap than this was no time of the user's. */
static const double longest_tick = 0.04, longest_echo = 0.1, longest_gap = 1;

/* In seconds: a pause after which the user has finished pressing keys. */
static const double typing_pause = 1;

/* The part of the time that the physics may take. The rest is for drawing and keys. */
static const double physics_share = 0.7;

/* In seconds: a tick is allowed its share of this much, however soon it comes. */
static const double shortest_tick = 0.005;

/* The estimate of the machine's speed falls quickly and rises slowly, as a late frame is seen and
 * an idle one is not; and it stays within bounds, so that it soon recovers. */
static const double speed_fall = 0.7, speed_rise = 1.05, least_speed = 0.02, most_speed = 3;

typedef struct {
    Lab *lab;
    Terminal *terminal;
    LiveOptions options;
    Recorder recorder;
    FileWatch watch;
    Standby *standby;
    bool attended;         /* so keys and signals may have come that will wake no one */
    bool may_quit, warned; /* during the present work: on q; that keys must wait */
    bool changed;          /* since the last frame, by anything but a tick */
    bool unshown;          /* the start or a key is waiting for its frame */
    bool slow;             /* a tick may take long, so that frame comes first */
    bool heavy;            /* and it was the work that made it so, not the machine's load */
    bool quitting;
    double last_key, last_tick, last_frame, next_frame;
    double speed; /* of this machine: nanoseconds of the lab's budget for each real one */
} Live;

/* In seconds: how long the standby listens at a time, which the lab may have to wait out. */
static const double standby_turn = 0.005;

static const Input quit_key = {.kind = INPUT_CHARACTER, .character = 'q'};

/* Until end_work, the standby may use the terminal and the recorder. */
static void begin_work(Live *live)
{
    live->may_quit = lab_quits_on(live->lab, quit_key);
    live->warned = false;
    standby_begin(live->standby);
}

static void end_work(Live *live)
{
    standby_end(live->standby);
}

/* Whether the waiting keys are sure to quit. Another letter or Enter might open a prompt first. */
static bool will_quit(const Keystroke *waiting, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        Input input = waiting[i].input;
        if (input.kind == INPUT_ENTER || input.kind >= INPUT_MOUSE_PRESS ||
            (input.kind == INPUT_CHARACTER && input.character != ' '))
            return input.character == quit_key.character && !input.control && !waiting[i].pasted;
    }
    return false;
}

/* Runs in the standby's thread, so it leaves the lab alone. */
static void attend(void *context)
{
    Live *live = context;
    live->attended = true;
    terminal_wait(live->terminal, clock_seconds() + standby_turn, -1);
    size_t count;
    const Keystroke *waiting = terminal_waiting_input(live->terminal, &count);
    bool gone = terminal_is_gone(live->terminal);
    if (signals_ending() || gone || (live->may_quit && will_quit(waiting, count))) {
        recorder_close(&live->recorder, clock_seconds());
        terminal_leave(live->terminal);
        live->options.exit_now(&live->recorder.outcome, gone);
    }
    if (count > 0 && !live->warned)
        terminal_interject(live->terminal,
                           " Busy. Your keys will be taken next; Ctrl-C quits now. ");
    live->warned |= count > 0;
    if (signals_take(SIGTSTP) && !live->options.kiosk) {
        terminal_leave(live->terminal);
        signals_obey(SIGTSTP);
        terminal_enter(live->terminal);
    }
}

static void reload(Live *live)
{
    begin_work(live);
    lab_reload(live->lab);
    end_work(live);
}

static void show_soon(Live *live)
{
    live->changed = live->unshown = true;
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
    file_watch_follow(&live->watch, paths, lab_model_files(live->lab, paths, COUNT(paths)));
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
    file_watch_catch_up(&live->watch);
    reload(live);
    if (!ran)
        lab_notify(live->lab, error.message);
}

static void grant(Live *live, LabRequest request)
{
    if (request == LAB_WANTS_QUIT) {
        live->quitting = true;
    } else if (request == LAB_WANTS_COPY) {
        terminal_copy(live->terminal, lab_copied_text(live->lab));
    } else if (live->options.kiosk) {
        lab_notify(live->lab, "This lab writes no files");
    } else if (request == LAB_WANTS_EDITOR) {
        edit(live);
    } else if (request == LAB_WANTS_RECORDING_TOGGLED) {
        recorder_toggle(&live->recorder, clock_seconds());
        repaint(live);
    }
}

static void take_keystroke(Live *live, Keystroke keystroke)
{
    Input input = keystroke.input;
    if (keystroke.pasted && !lab_is_typing(live->lab)) {
        lab_notify(live->lab, "Nothing is being typed, so the paste was left out");
    } else if (input.kind == INPUT_CHARACTER && input.control && input.character == 'l') {
        repaint(live);
    } else {
        begin_work(live);
        lab_input(live->lab, input);
        end_work(live);
    }
}

static void take_input(Live *live)
{
    Keystroke keystroke;
    while (!live->quitting && terminal_next_input(live->terminal, &keystroke)) {
        take_keystroke(live, keystroke);
        live->last_key = clock_seconds();
        for (LabRequest request; (request = lab_take_request(live->lab)) != LAB_WANTS_NOTHING;)
            grant(live, request);
        show_soon(live);
    }
    Background background = terminal_look(live->terminal).background;
    if (background != live->recorder.background) {
        live->recorder.background = background;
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
        file_watch_hear_news(&live->watch, now);
    watch_model(live);
    if (file_watch_changed(&live->watch, now)) {
        reload(live);
        show_soon(live);
    }
}

/* The lab's costs are rough, so the budget is scaled by how long ticks really take. */
static void tick(Live *live, double now)
{
    double seconds = fmin(now - live->last_tick, longest_gap);
    double allowed = physics_share * fmin(fmax(seconds, shortest_tick), longest_tick);
    double processor = clock_processor_seconds();
    begin_work(live);
    lab_tick(live->lab, seconds, (size_t)(1e9 * allowed * live->speed));
    end_work(live);
    double taken = clock_seconds() - now;
    live->slow = taken > longest_echo;
    live->heavy = live->slow && clock_processor_seconds() - processor > longest_echo;
    live->speed *= taken > allowed ? fmax(allowed / taken, speed_fall) : speed_rise;
    live->speed = fmin(fmax(live->speed, least_speed), most_speed);
    live->last_tick = now;
    live->changed = true;
}

static void draw(Live *live, double now)
{
    Screen *screen = terminal_screen(live->terminal);
    begin_work(live);
    lab_render(live->lab, screen);
    end_work(live);
    const Text *frame = terminal_show(live->terminal);
    live->changed = !recorder_add_frame(&live->recorder, now, screen, frame);
    double interval = 1 / live->options.fps;
    live->next_frame = fmax(live->next_frame + interval, now + interval / 2);
    live->last_frame = now;
    live->unshown = false;
}

/* On a silent link it waits as if it were paused. */
static bool is_moving(const Live *live)
{
    return lab_is_moving(live->lab) && !terminal_is_silent(live->terminal);
}

static double frame_due(const Live *live)
{
    if (!live->changed && !is_moving(live))
        return INFINITY;
    return fmax(live->next_frame, terminal_ready_at(live->terminal));
}

/* The earliest time for a tick. A heavy one waits until the user has done, so that of a run of keys
 * only the first has to wait for it. */
static double tick_allowed(const Live *live)
{
    if (!is_moving(live) || (live->slow && live->unshown) ||
        (live->heavy && lab_is_typing(live->lab)))
        return INFINITY;
    return live->heavy ? live->last_key + typing_pause : 0;
}

static double tick_due(const Live *live)
{
    return fmax(tick_allowed(live), live->last_tick + longest_tick);
}

static bool is_over(const Live *live)
{
    return live->quitting || signals_ending() || terminal_is_gone(live->terminal);
}

static void turn(Live *live)
{
    double deadline = fmin(fmin(frame_due(live), tick_due(live)), file_watch_due(&live->watch));
    if (live->attended)
        deadline = 0;
    live->attended = false;
    bool was_moving = is_moving(live);
    bool news = terminal_wait(live->terminal, deadline, live->watch.descriptor);
    if (!was_moving)
        live->last_tick = clock_seconds();
    take_signals(live);
    take_input(live);
    if (is_over(live))
        return;
    follow_model(live, news);

    double now = clock_seconds();
    double due = frame_due(live);
    bool drawing = now >= due;
    if (now >= tick_allowed(live) && (drawing || now >= tick_due(live)))
        tick(live, now);
    if (drawing)
        draw(live, now);
    if (drawing && was_moving)
        lab_note_frame(live->lab, clock_seconds() > due + 1 / live->options.fps);
}

bool live_run(Lab *lab, Terminal *terminal, LiveOptions options, Error *news)
{
    Live live = {.lab = lab,
                 .terminal = terminal,
                 .options = options,
                 .recorder = {.lab = lab,
                              .type = terminal_type(terminal)->name,
                              .background = terminal_look(terminal).background},
                 .watch = FILE_WATCH_NONE,
                 .slow = true,
                 .speed = 1};
    if (options.record && !recorder_start(&live.recorder, options.record, options.replace, news))
        return false;
    watch_model(&live);
    enter(&live);
    live.standby = standby_new(attend, &live);
    while (!is_over(&live))
        turn(&live);
    standby_free(live.standby);
    recorder_stop(&live.recorder, clock_seconds());
    terminal_leave(terminal);
    file_watch_follow(&live.watch, NULL, 0);
    *news = live.recorder.outcome;
    return true;
}
