/* The stopwatch, the photogates, the pinned run and the plot cursor. */
#include <math.h>
#include <strings.h>

#include "lab/commands/named_command.h"
#include "lab/secrecy.h"
#include "lab/state.h"

/* How many presses of an arrow cross a plot; and with Shift. */
enum { FINE_STEPS = 200, COARSE_STEPS = 20 };

static bool work_stopwatch(Call call)
{
    enum { START, STOP, AWAY };
    Apparatus *apparatus = &call.lab->apparatus;
    Stopwatch *stopwatch = &apparatus->stopwatch;
    bool running = stopwatch->state == STOPWATCH_RUNNING;
    int choice = call.choice != NO_CHOICE ? call.choice : running ? STOP : START;
    if (choice == START)
        stopwatch_start(stopwatch, sim_time(lab_sim(call.lab)));
    else if (choice == AWAY)
        *stopwatch = (Stopwatch){0};
    else if (running)
        stopwatch_stop(stopwatch, lab_sim(call.lab), lab_history(call.lab));
    apparatus->gates_used_last = choice == AWAY && apparatus->gate_count > 0;
    readout_take(&call.lab->readout, lab_sim(call.lab));
    return true;
}

static bool take_lap(Call call)
{
    Stopwatch *stopwatch = &call.lab->apparatus.stopwatch;
    if (stopwatch->state != STOPWATCH_RUNNING)
        return error_set(call.error, "the stopwatch is not running; S starts it");
    stopwatch_lap(stopwatch, sim_time(lab_sim(call.lab)));
    return true;
}

static bool place_gate(Call call)
{
    Lab *lab = call.lab;
    Apparatus *apparatus = &lab->apparatus;
    if (!*call.text) {
        lab_open_prompt(lab, "gate ");
        return true;
    }
    if (strcasecmp(call.text, "off") == 0) {
        apparatus_remove_gates(apparatus);
        return true;
    }
    if (apparatus->gate_count == MOST_GATES)
        return error_set(call.error, "there are only %d gates; 'gate off' takes them away",
                         MOST_GATES);
    if ((!call.author && !secrecy_allows(lab_sim(lab), call.text, call.error)) ||
        !photogate_init(&apparatus->gates[apparatus->gate_count], lab_sim(lab), call.text,
                        call.error))
        return false;
    apparatus->gate_count++;
    apparatus->gates_used_last = true;
    if (!call.author && sim_time(lab_sim(lab)) > 0)
        lab_say(lab, INK_TEXT,
                "The gate counts from now; r runs the motion past it from the start.");
    return true;
}

static bool pin(Call call)
{
    Lab *lab = call.lab;
    const Experiment *experiment = lab->experiment;
    if (call.choice == 1) {
        pinned_run_destroy(&lab->apparatus.pin);
        return true;
    }
    pinned_run_take(&lab->apparatus.pin, experiment->sim,
                    experiment->edited ? NULL : &experiment->history, experiment->history.interval);
    tabs_tell_pinned(&lab->tabs);
    lab_catch_up(lab);
    if (!call.author)
        lab_say(lab, INK_GOOD, "Pinned%s. Change something, and press r to compare.",
                experiment->edited ? " a clean run of these settings" : "");
    return true;
}

static bool toggle_cursor(Call call)
{
    Lab *lab = call.lab;
    const ViewKind *kind = tabs_kind(&lab->tabs);
    if (lab->apparatus.cursor.out) {
        lab->apparatus.cursor.out = false;
        return true;
    }
    if (!(kind && kind->plotted) && !lab_command(lab, "view time", call.error))
        return false;
    if (!lab_command(lab, "pause", call.error))
        return false;
    size_t count = lab_history(lab)->count;
    lab->apparatus.cursor = (PlotCursor){.out = count > 0, .row = count - 1};
    if (!call.author)
        lab_say(lab, INK_TEXT,
                "Left and Right move the cursor; Down and Up jump to the turning points.");
    return true;
}

static const NamedCommand instruments[] = {
    {"stopwatch", ARGUMENT_CHOICE, "start|stop|off", .keys = "S", .hint = "stopwatch",
     .help = "start or stop the stopwatch", .needs = NEEDS_SYSTEM, .run = work_stopwatch},
    {"lap", .keys = "T", .hint = "lap", .help = "take a lap time", .needs = NEEDS_SYSTEM,
     .run = take_lap},
    {"gate", ARGUMENT_FORMULA, "COMPARISON", "x > 5", "G", "photogate",
     "time when it comes true, as x > 5; or off", NEEDS_SYSTEM, place_gate, offer_columns},
    {"cursor", .keys = "C", .hint = "cursor", .help = "pause, and read values off the plot",
     .needs = NEEDS_SYSTEM, .run = toggle_cursor},
    {"pin", ARGUMENT_CHOICE, "on|off", .keys = "P", .hint = "pin",
     .help = "keep this run in grey, to compare with", .needs = NEEDS_SYSTEM, .run = pin},
};

const CommandGroup apparatus_commands = {"Instruments", instruments, COUNT(instruments)};

static bool move_cursor(Call call)
{
    Lab *lab = call.lab;
    const History *history = lab_history(lab);
    double span;
    tabs_kind(&lab->tabs)->plotted(tabs_view(&lab->tabs), &span);
    double stride = ceil(span / history->interval / (call.choice < 2 ? FINE_STEPS : COARSE_STEPS));
    double row = (double)lab->apparatus.cursor.row + (call.choice % 2 ? stride : -stride);
    lab->apparatus.cursor.row = (size_t)fmin(fmax(row, 0), (double)(history->count - 1));
    return true;
}

static bool move_to_peak(Call call)
{
    Lab *lab = call.lab;
    double span;
    size_t column = tabs_kind(&lab->tabs)->plotted(tabs_view(&lab->tabs), &span);
    PlotCursor *cursor = &lab->apparatus.cursor;
    cursor->row = next_extreme(lab_history(lab), column, cursor->row, call.choice ? -1 : 1);
    return true;
}

static bool mark(Call call)
{
    PlotCursor *cursor = &call.lab->apparatus.cursor;
    cursor->marked = !cursor->marked || cursor->mark != cursor->row;
    cursor->mark = cursor->row;
    return true;
}

static const NamedCommand cursor[] = {
    {"slide", ARGUMENT_CHOICE, "left|right|far-left|far-right", "left",
     "Left Right Shift-Left Shift-Right", "move", "move the cursor; with Shift, further",
     NEEDS_SYSTEM | NEEDS_CURSOR, .run = move_cursor},
    {"peak", ARGUMENT_CHOICE, "next|previous", "next", "Up Down", "peaks",
     "go to a later or an earlier turning point", NEEDS_SYSTEM | NEEDS_CURSOR, .run = move_to_peak},
    {"mark", .keys = "Enter", .hint = "mark", .help = "measure differences from here",
     .needs = NEEDS_SYSTEM | NEEDS_CURSOR, .run = mark},
};

const CommandGroup cursor_commands = {"While the cursor is out", cursor, COUNT(cursor)};
