/* Playing, stepping and rewinding the run. */
#include <math.h>
#include <strings.h>

#include "lab/commands/named_command.h"
#include "lab/state.h"

enum { MOST_DOUBLINGS = 8 };

static bool set_paused(Lab *lab, bool paused)
{
    lab->options.paused = paused;
    lab->apparatus.cursor.out &= paused;
    if (lab->experiment) {
        lab->experiment->goal = sim_time(lab->experiment->sim);
        lab_catch_up(lab);
    }
    return true;
}

static bool pause_run(Call call)
{
    return set_paused(call.lab, true);
}

static bool play(Call call)
{
    return set_paused(call.lab, false);
}

static bool restart(Call call)
{
    return lab_restart(call.lab, NULL, call.error);
}

/* Steps fall on a grid, so that one back and one on come to the same instant. */
static bool step(Call call)
{
    static const double on_grid = 1e-6; /* of a step: nearer than this is rounding */
    Lab *lab = call.lab;
    Experiment *experiment = lab->experiment;
    double size = playback_rate(&lab->playback, experiment->history.interval);
    double now = (lab->options.paused ? experiment->goal : sim_time(experiment->sim)) / size;
    lab->options.paused = true;
    if (call.choice == 1) {
        lab_rewind(lab, (ceil(now - on_grid) - 1) * size);
    } else {
        experiment->goal = (floor(now + on_grid) + 1) * size;
        lab_catch_up(lab);
    }
    return true;
}

static bool rewind_a_second(Call call)
{
    lab_rewind(call.lab, sim_time(lab_sim(call.lab)) - lab_rate(call.lab));
    return true;
}

static bool change_speed(Call call)
{
    Playback *playback = &call.lab->playback;
    double doublings = playback->doublings, factor;
    if (*call.text == '[' || strcasecmp(call.text, "slower") == 0)
        doublings = fmax(doublings - 1, -MOST_DOUBLINGS);
    else if (*call.text == ']' || strcasecmp(call.text, "faster") == 0)
        doublings = fmin(doublings + 1, MOST_DOUBLINGS);
    else if (constant_parse(call.text, &factor, call.error) && fabs(log2(factor)) <= MOST_DOUBLINGS)
        doublings = log2(factor);
    else
        return error_set(call.error, "a speed is from 1/256 to 256, or 'slower' or 'faster'");
    playback->doublings = doublings;
    playback_time_afresh(playback);
    return true;
}

static bool change_method(Call call)
{
    static const Method methods[] = {METHOD_RK4,    METHOD_GAUSS, METHOD_EULER,
                                     METHOD_DOP853, METHOD_RADAU, METHOD_AUTO};
    Sim *sim = call.lab->experiment->sim;
    Stepping stepping = sim_stepping(sim);
    Method next = stepping.method < METHOD_EULER ? stepping.method + 1 : METHOD_RK4;
    stepping.method = call.choice == NO_CHOICE ? next : methods[call.choice];
    stepping.method_chosen = true;
    if (!sim_set_stepping(sim, stepping, call.error))
        return false;
    lab_note_edit(call.lab, EDIT_ALONE);
    if (!call.author)
        lab_say(call.lab, INK_TEXT, "Now stepping by %s: watch the energy error.",
                sim_method_name(sim));
    return true;
}

static bool fix_step(Call call)
{
    Sim *sim = call.lab->experiment->sim;
    Stepping stepping = sim_stepping(sim);
    stepping.dt = 0;
    if (strcasecmp(call.text, "auto") != 0 &&
        !(constant_parse(call.text, &stepping.dt, call.error) && stepping.dt > 0))
        return error_set(call.error, "a step is a time above 0, as in 'dt 0.01', or 'auto'");
    stepping.tolerance = stepping.dt > 0 ? 0 : stepping.tolerance;
    if (!sim_set_stepping(sim, stepping, call.error))
        return false;
    lab_note_edit(call.lab, EDIT_ALONE);
    return true;
}

static bool start_here(Call call)
{
    if (!lab_start_here(call.lab, call.error))
        return false;
    lab_say(call.lab, INK_GOOD, "That instant is now the start.");
    return true;
}

static const NamedCommand motion[] = {
    {"pause", .help = "pause", .run = pause_run},
    {"play", .help = "go on", .run = play},
    {"restart", .keys = "r", .hint = "restart", .help = "restart", .needs = NEEDS_SYSTEM,
     .run = restart},
    {"speed", ARGUMENT_FORMULA, "FACTOR", "1/4", "[ ]", "speed", "play slower or faster",
     NEEDS_SYSTEM, .run = change_speed},
    {"frame", ARGUMENT_CHOICE, "on|back", "on", ". ,", "step", "step on, or step back",
     NEEDS_SYSTEM, .run = step},
    {"rewind", .keys = "Backspace", .hint = "rewind",
     .help = "rewind by a second, undoing later edits", .needs = NEEDS_SYSTEM,
     .run = rewind_a_second},
    {"begin", .keys = "b", .hint = "start here", .help = "take the present state as the start",
     .needs = NEEDS_SYSTEM, .run = start_here},
    {"method", ARGUMENT_CHOICE, "rk4|gauss|euler|dop853|radau|auto", .keys = "i", .hint = "method",
     .help = "integrate by rk4, gauss, euler, or as named", .needs = NEEDS_SYSTEM,
     .run = change_method},
    {"dt", ARGUMENT_FORMULA, "SECONDS", "0.01", .help = "take fixed steps; auto lets them vary",
     .needs = NEEDS_SYSTEM, .run = fix_step},
};

const CommandGroup motion_commands = {"Motion", motion, COUNT(motion)};
