/* What is shown, and what a script adds to it. */
#include <math.h>

#include "lab/commands/named_command.h"
#include "lab/secrecy.h"
#include "lab/state.h"

static const double camera_step = M_PI / 18;

static bool next_view(Call call)
{
    const Tabs *tabs = &call.lab->tabs;
    lab_show_tab(call.lab, tabs_next_in_round(tabs, call.choice == 1 ? -1 : 1));
    return true;
}

size_t tab_find(const char *name, Error *error)
{
    size_t tab = tab_named(name);
    if (tab != NOT_FOUND)
        return tab;
    error_set(error, "no view is called '%s'", name);
    for (size_t i = 0; i <= lab_view_count; i++)
        error_append(error, "%s%s", i ? ", " : "; they are ", tab_name(i));
    return NOT_FOUND;
}

static bool show_view(Call call)
{
    size_t tab = tab_find(call.text, call.error);
    if (tab == NOT_FOUND)
        return false;
    if (call.lab->tabs.withheld >> tab & 1)
        return error_set(call.error, "the view '%s' is not part of this lesson", tab_name(tab));
    lab_show_tab(call.lab, tab);
    return true;
}

/* The view that is shown, if it can do this; else the time plot. */
static size_t tab_for(Lab *lab, bool able)
{
    if (!able && tabs_offer(&lab->tabs, TAB_TIME))
        lab_show_tab(lab, TAB_TIME);
    return able ? lab->tabs.current : TAB_TIME;
}

static bool show_columns(Call call)
{
    const ViewKind *kind = tabs_kind(&call.lab->tabs);
    size_t tab = tab_for(call.lab, kind && kind->take_columns);
    return secrecy_allows(lab_sim(call.lab), call.text, call.error) &&
           lab_views[tab - 1]->take_columns(call.lab->tabs.views[tab], call.text, call.error);
}

static bool set_span(Call call)
{
    const History *history = lab_history(call.lab);
    double seconds, longest = (double)history->capacity * history->interval;
    if (!constant_parse(call.text, &seconds, call.error) || seconds < history->interval ||
        seconds > longest)
        return error_set(call.error, "a span is a time from %g to %g s", history->interval,
                         longest);
    const ViewKind *kind = tabs_kind(&call.lab->tabs);
    size_t tab = tab_for(call.lab, kind && kind->set_span);
    lab_views[tab - 1]->set_span(call.lab->tabs.views[tab], seconds);
    return true;
}

static bool zoom(Call call)
{
    Stage *stage = &call.lab->experiment->stage;
    const int steps[] = {1, -1, -stage->zoom};
    stage_zoom(stage, steps[call.choice], NULL);
    return true;
}

static bool turn_camera(Call call)
{
    Stage *stage = &call.lab->experiment->stage;
    double angle = call.choice % 2 ? camera_step : -camera_step;
    if (!stage->scene.three_dimensional)
        return error_set(call.error, "this picture is flat, so there is no camera to turn");
    stage_turn(stage, call.choice < 2 ? angle : 0, call.choice < 2 ? 0 : angle);
    return true;
}

static bool change_trails(Call call)
{
    static const TrailLength lengths[] = {TRAILS_SHORT, TRAILS_LONG, TRAILS_NONE};
    static const char *const names[] = {
        [TRAILS_SHORT] = "Short", [TRAILS_LONG] = "Long", [TRAILS_NONE] = "No"};
    TrailLength *length = &call.lab->experiment->stage.trail_length;
    *length = call.choice == NO_CHOICE ? (TrailLength)((*length + 1) % TRAIL_LENGTHS)
                                       : lengths[call.choice];
    if (!call.author)
        lab_say(call.lab, INK_TEXT, "%s trails.", names[*length]);
    return true;
}

static bool show_vectors(Call call)
{
    static const Vectors choices[] = {VECTORS_VELOCITY, VECTORS_ACCELERATION, VECTORS_FORCES,
                                      VECTORS_NONE};
    Experiment *experiment = call.lab->experiment;
    Vectors vectors = call.choice == NO_CHOICE
                          ? (Vectors)((experiment->stage.vectors + 1) % VECTOR_KINDS)
                          : choices[call.choice];
    stage_show_vectors(&experiment->stage, experiment->sim, vectors);
    if (!call.author)
        lab_say(call.lab, INK_TEXT, "Vectors: %s.", vectors_name(vectors));
    return true;
}

static bool change_layout(Call call)
{
    bool *alone = &call.lab->chrome.scene_alone;
    *alone = call.choice == NO_CHOICE ? !*alone : call.choice == 0;
    if (*alone && !call.author)
        lab_say(call.lab, INK_TEXT, ":layout full brings the rest back.");
    return true;
}

static bool show_energy_diagram(Call call)
{
    return lab_command(call.lab, "view energy", call.error);
}

static const NamedCommand picture[] = {
    {"tab", ARGUMENT_CHOICE, "next|previous", NULL, "Tab Shift-Tab", "views",
     "show the next view, or the one before", NEEDS_SYSTEM, .run = next_view},
    {"view", ARGUMENT_NAME, "NAME", "phase", "1 2 3 4 5 6 7 8 9", .help = "go straight to a view",
     .needs = NEEDS_SYSTEM, .run = show_view, .offer = offer_views},
    {"energy", .keys = "E", .help = "show the energy diagram", .needs = NEEDS_SYSTEM,
     .run = show_energy_diagram},
    {"show", ARGUMENT_FORMULA, "COLUMN, ...", "theta, theta'", .help = "choose what the view plots",
     .needs = NEEDS_SYSTEM, .run = show_columns, .offer = offer_columns},
    {"span", ARGUMENT_FORMULA, "SECONDS", "30", .help = "choose how much of the past it plots",
     .needs = NEEDS_SYSTEM, .run = set_span},
    {"zoom", ARGUMENT_CHOICE, "in|out|whole", "in", "+ - 0 =", "zoom",
     "zoom in or out; 0 shows the whole motion", NEEDS_SYSTEM, .run = zoom},
    {"camera", ARGUMENT_CHOICE, "left|right|down|up", "left", "( ) { }", "camera",
     "turn the camera round, or down and up", NEEDS_SYSTEM, .run = turn_camera},
    {"trails", ARGUMENT_CHOICE, "short|long|none", .keys = "t", .hint = "trails",
     .help = "draw short, long or no trails", .needs = NEEDS_SYSTEM, .run = change_trails},
    {"vectors", ARGUMENT_CHOICE, "velocity|acceleration|forces|none", .keys = "V",
     .hint = "vectors", .help = "draw velocities, accelerations or forces", .needs = NEEDS_SYSTEM,
     .run = show_vectors},
    {"layout", ARGUMENT_CHOICE, "scene|full", .help = "show the scene alone, or everything",
     .run = change_layout},
};

const CommandGroup picture_commands = {"Picture", picture, COUNT(picture)};

static bool press(Call call)
{
    lab_input(call.lab, call.key);
    return true;
}

static bool set_caption(Call call)
{
    lab_set_caption(call.lab, call.text);
    return true;
}

static bool show_card(Call call)
{
    Messages *messages = &call.lab->messages;
    text_clear(&messages->card);
    text_add(&messages->card, call.text);
    messages->card_shown = false;
    return true;
}

static const NamedCommand scripts[] = {
    {"caption", ARGUMENT_WORDS, "TEXT", .help = "show a caption; with no text, clear it",
     .run = set_caption},
    {"card", ARGUMENT_WORDS, "TEXT", .help = "show a title card, until a later command",
     .run = show_card},
    {"key", ARGUMENT_KEYS, "KEY ...", "space", .help = "press keys", .needs = NEEDS_AUTHOR,
     .run = press},
    {"type", ARGUMENT_TYPING, "TEXT", "2.5", .help = "press the key of each character",
     .needs = NEEDS_AUTHOR, .run = press},
    {"marker", ARGUMENT_WORDS, "TEXT", .help = "place a chapter marker for the player",
     .needs = NEEDS_AUTHOR},
    {"end", .help = "end the cast", .needs = NEEDS_AUTHOR},
};

const CommandGroup script_commands = {"Casts", scripts, COUNT(scripts)};
