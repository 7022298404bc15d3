/* The action tables, and what each key does. */
#include "lab/keys.h"

#include <math.h>

#include "lab/state.h"

enum { MOST_DOUBLINGS = 8, BIG_CHANGE = 10 };

static double sign_of(int which)
{
    return which % 2 ? 1 : -1;
}

static void toggle_pause(void *target, int which)
{
    (void)which;
    Lab *lab = target;
    lab->options.paused = !lab->options.paused;
    if (!lab->experiment)
        return;
    lab->experiment->goal = sim_time(lab->experiment->sim);
    lab_catch_up(lab);
}

static void restart(void *target, int which)
{
    (void)which;
    Error error;
    if (!lab_restart(target, NULL, &error))
        lab_complain(target, &error);
}

/* Steps fall on a grid, so that one back and one on come to the same instant. */
static void step(void *target, int which)
{
    Lab *lab = target;
    Experiment *experiment = lab->experiment;
    double size = ldexp(experiment->history.interval, lab->speed);
    double now = (lab->options.paused ? experiment->goal : sim_time(experiment->sim)) / size;
    lab->options.paused = true;
    if (which == 1) {
        lab_rewind(lab, (ceil(now - 1e-6) - 1) * size);
        return;
    }
    experiment->goal = (floor(now + 1e-6) + 1) * size;
    lab_catch_up(lab);
}

static void rewind_a_second(void *target, int which)
{
    (void)which;
    Lab *lab = target;
    lab_rewind(lab, sim_time(lab->experiment->sim) - lab_rate(lab));
}

static void change_speed(void *target, int which)
{
    Lab *lab = target;
    lab->speed = (int)fmin(fmax(lab->speed + sign_of(which), -MOST_DOUBLINGS), MOST_DOUBLINGS);
    lab_time_afresh(lab);
}

static void change_method(void *target, int which)
{
    (void)which;
    Lab *lab = target;
    Error error;
    Stepping stepping = sim_stepping(lab->experiment->sim);
    stepping.method = stepping.method < METHOD_EULER ? stepping.method + 1 : METHOD_RK4;
    stepping.method_chosen = true;
    if (!sim_set_stepping(lab->experiment->sim, stepping, &error)) {
        lab_complain(lab, &error);
        return;
    }
    lab_note_edit(lab);
    lab_say(lab, INK_TEXT, "Now stepping by %s: watch the energy error.",
            method_name(stepping.method));
}

static void start_here(void *target, int which)
{
    (void)which;
    Error error;
    if (lab_start_here(target, &error))
        lab_say(target, INK_GOOD, "That instant is now the start.");
    else
        lab_complain(target, &error);
}

static void choose(void *target, int which)
{
    lab_choose(target, which);
}

static void nudge(void *target, int which)
{
    lab_nudge(target, sign_of(which));
}

static void nudge_more(void *target, int which)
{
    lab_nudge(target, BIG_CHANGE * sign_of(which));
}

static void type_value(void *target, int which)
{
    (void)which;
    lab_ask_value(target);
}

static void use_shortcut(void *target, int which)
{
    Lab *lab = target;
    const System *system = lab->experiment->system;
    for (size_t i = 0; i < system->shortcut_count; i++)
        if (system->shortcuts[i].key == "<>vx"[which])
            lab_use_shortcut(lab, &system->shortcuts[i]);
}

static void next_view(void *target, int which)
{
    Lab *lab = target;
    size_t first = stage_is_empty(&lab->experiment->stage), count = lab_view_count + 1 - first;
    lab_show_tab(lab, first + (lab->tab - first + (which == 0 ? 1 : count - 1)) % count);
}

static void jump_to_view(void *target, int which)
{
    if ((size_t)which <= lab_view_count)
        lab_show_tab(target, (size_t)which);
}

static void zoom(void *target, int which)
{
    Stage *stage = &((Lab *)target)->experiment->stage;
    const int steps[] = {1, -1, 1, -stage->zoom};
    stage_zoom(stage, steps[which], NULL);
}

static void turn_camera(void *target, int which)
{
    Lab *lab = target;
    Stage *stage = &lab->experiment->stage;
    double angle = sign_of(which) * M_PI / 18;
    if (stage->scene.three_dimensional)
        stage_turn(stage, which < 2 ? angle : 0, which < 2 ? 0 : angle);
    else
        lab_notify(lab, "This picture is flat, so there is no camera to turn.");
}

static void change_trails(void *target, int which)
{
    (void)which;
    static const char *const names[] = {
        [TRAILS_SHORT] = "Short", [TRAILS_LONG] = "Long", [TRAILS_NONE] = "No"};
    TrailLength *length = &((Lab *)target)->experiment->stage.trail_length;
    *length = (TrailLength)((*length + 1) % TRAIL_LENGTHS);
    lab_say(target, INK_TEXT, "%s trails.", names[*length]);
}

static void toggle_glyphs(void *target, int which)
{
    (void)which;
    Look *look = &((Lab *)target)->options.look;
    look->glyphs = look->glyphs == GLYPHS_ASCII ? GLYPHS_BRAILLE : GLYPHS_ASCII;
}

static bool may_write(Lab *lab)
{
    if (lab->options.kiosk)
        lab_notify(lab, "This lab is a kiosk: it edits and writes no files.");
    return !lab->options.kiosk;
}

static void edit(void *target, int which)
{
    (void)which;
    if (may_write(target))
        lab_edit_model(target);
}

static void save(void *target, int which)
{
    (void)which;
    if (may_write(target))
        lab_save_experiment(target);
}

static void export_history(void *target, int which)
{
    (void)which;
    if (may_write(target))
        lab_export_history(target);
}

static void toggle_recording(void *target, int which)
{
    (void)which;
    if (may_write(target))
        lab_request(target, LAB_WANTS_RECORDING_TOGGLED);
}

static void toggle_mode(Lab *lab, Focus focus)
{
    if (lab->experiment)
        lab_set_focus(lab, lab->focus == focus ? FOCUS_RUN : focus);
    else
        lab_set_focus(lab, lab->focus == FOCUS_PICKER && focus == FOCUS_HELP ? FOCUS_HELP
                                                                             : FOCUS_PICKER);
}

static void open_systems(void *target, int which)
{
    (void)which;
    toggle_mode(target, FOCUS_PICKER);
}

static void open_presets(void *target, int which)
{
    (void)which;
    toggle_mode(target, FOCUS_PRESETS);
}

static void open_help(void *target, int which)
{
    (void)which;
    toggle_mode(target, FOCUS_HELP);
}

static void go_back(void *target, int which)
{
    (void)which;
    Lab *lab = target;
    if (lab->focus != FOCUS_RUN && (lab->experiment || lab->focus == FOCUS_HELP))
        toggle_mode(lab, lab->focus);
    else
        text_clear(&lab->fault);
}

static void quit(void *target, int which)
{
    (void)which;
    lab_request(target, LAB_WANTS_QUIT);
}

static void move_in_list(void *target, int which)
{
    lab_move_choice(target, which);
}

static void accept_in_list(void *target, int which)
{
    (void)which;
    lab_accept_choice(target);
}

/* These need no running system. */
static const Action anywhere[] = {
    {"Space", "pause", "pause, or go on", toggle_pause},
    {"m", "systems", "pick another system", open_systems},
    {"p", "presets", "pick a preset of this system", open_presets},
    {"a", NULL, "draw in braille or in ASCII", toggle_glyphs},
    {"c", NULL, "start or stop recording a cast", toggle_recording},
    {"?", "help", "show the keys, and any warnings", open_help},
    {"Escape", "back", "close a list, the help or a message", go_back},
    {"q", "quit", "quit", quit},
};

static const Action parameters[] = {
    {"Up Down k j PageUp PageDown", "choose", "choose a parameter", choose},
    {"Left Right h l", "change", "change it", nudge},
    {"Shift-Left Shift-Right H L", NULL, "change it by more", nudge_more},
    {"Enter", "type", "type its value, such as 2 pi or 30 [cm]", type_value},
    {"< > v x", NULL, "the system's own keys, if it has any", use_shortcut},
};

static const Action motion[] = {
    {"r", "restart", "restart", restart},
    {"[ ]", "speed", "play slower or faster", change_speed},
    {". ,", "step", "step on, or step back", step},
    {"Backspace", "rewind", "rewind by a second, undoing later edits", rewind_a_second},
    {"b", NULL, "take the present state as the start", start_here},
    {"i", "method", "integrate by rk4, gauss or euler", change_method},
};

static const Action picture[] = {
    {"Tab Shift-Tab", "views", "show the next view, or the one before", next_view},
    {"1 2 3 4 5 6 7 8 9", NULL, "go straight to a view", jump_to_view},
    {"+ - = 0", "zoom", "zoom in or out; 0 shows the whole motion", zoom},
    {"( ) { }", "camera", "turn the camera round, or down and up", turn_camera},
    {"t", NULL, "draw short, long or no trails", change_trails},
};

static const Action files[] = {
    {"e", NULL, "edit the model; a built-in one as a copy", edit},
    {"s", NULL, "save the experiment as a model file", save},
    {"w", NULL, "write the recent history as CSV", export_history},
};

static const Action lists[] = {
    {"Up Down k j PageUp PageDown Home End", "choose", "choose, or scroll the help", move_in_list},
    {"Enter", "open", "open what is chosen", accept_in_list},
};

static const ActionTable anywhere_keys = {"Anywhere", anywhere, COUNT(anywhere)};
static const ActionTable list_keys = {"In a list", lists, COUNT(lists)};
static const ActionTable run_keys[] = {{"Parameters", parameters, COUNT(parameters)},
                                       {"Motion", motion, COUNT(motion)},
                                       {"Picture", picture, COUNT(picture)},
                                       {"Files", files, COUNT(files)}};

static ActionTable view_keys(const ViewKind *kind)
{
    return (ActionTable){kind->title, kind->actions, kind->action_count};
}

bool lab_key_table(size_t index, ActionTable *table)
{
    const ActionTable own[] = {anywhere_keys, run_keys[0], run_keys[1], run_keys[2],
                               run_keys[3],   list_keys,   prompt_keys};
    if (index < COUNT(own)) {
        *table = own[index];
        return true;
    }
    index -= COUNT(own);
    for (size_t i = 0; i < lab_view_count; i++) {
        if (lab_views[i]->action_count > 0 && index-- == 0) {
            *table = view_keys(lab_views[i]);
            return true;
        }
    }
    return false;
}

ActionTable lab_view_keys(const Lab *lab)
{
    return lab->tab > 0 ? view_keys(lab_view_kind(lab)) : (ActionTable){0};
}

const Action *lab_find_action(const Lab *lab, Input input, int *which)
{
    if (lab->prompt.answer)
        return actions_find(prompt_keys, input, which);
    const Action *action = actions_find(anywhere_keys, input, which);
    if (!action && lab->focus != FOCUS_RUN)
        action = actions_find(list_keys, input, which);
    for (size_t i = 0; i < COUNT(run_keys) && !action && lab->focus == FOCUS_RUN; i++)
        action = actions_find(run_keys[i], input, which);
    return action;
}

void lab_input(Lab *lab, Input input)
{
    if (input.kind >= INPUT_MOUSE_PRESS) {
        lab_point(lab, input);
        return;
    }
    lab_let_go(lab);
    text_clear(&lab->notice);
    Error error;
    if (lab->prompt.answer) {
        if (!prompt_input(&lab->prompt, input, &error))
            lab_complain(lab, &error);
        return;
    }
    if (lab->focus == FOCUS_RUN && actions_run(lab_view_keys(lab), lab_view(lab), input))
        return;
    int which;
    const Action *action = lab_find_action(lab, input, &which);
    if (action)
        action->run(lab, which);
}
