/* The lines above and below the picture: title, tabs, status, messages and hints. */
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "draw/print.h"
#include "lab/state.h"
#include "lab/views/views.h"

static const double too_slow = 0.9;

static Numeral clock_reading(const Lab *lab)
{
    double t = lab->readout.t, pace = lab->experiment->pace;
    int digits = 3 + (int)fmax(floor(log10(t / pace)), 0) + (lab->speed < 0) + (lab->speed < -3);
    if (pace != 1)
        return number_steady(t, pace, (int)fmin(digits, 5));
    Numeral numeral;
    snprintf(numeral.text, sizeof numeral.text, "%.*f", 2 + (lab->speed < 0) + (lab->speed < -3),
             t);
    return numeral;
}

static Numeral speed_reading(const Lab *lab)
{
    double rate = lab_rate(lab);
    bool fraction = lab->experiment->pace == 1 && rate < 1;
    Numeral numeral;
    snprintf(numeral.text, sizeof numeral.text, "×%s%.20s", fraction ? "1/" : "",
             number_brief(fraction ? 1 / rate : rate, 3).text);
    return numeral;
}

/* Puts a word to the left of `*right` if that leaves `least` columns free. */
static void add_badge(const Canvas *bar, int *right, int least, Ink ink, const char *text)
{
    if (*right - print_width(bar->look, text) >= least)
        *right = print_right(bar, *right, 0, ink, text) - 2;
}

static void draw_run_badges(const Lab *lab, const Canvas *bar, int *right)
{
    enum { TITLE_ROOM = 12, DETAIL_ROOM = 44 };
    const Experiment *experiment = lab->experiment;
    char text[96];
    add_badge(bar, right, DETAIL_ROOM, INK_MUTED, sim_method_name(experiment->sim));
    add_badge(bar, right, lab->speed ? 2 * TITLE_ROOM : DETAIL_ROOM - 6,
              lab_rate(lab) == 1 ? INK_MUTED : INK_ACCENT, speed_reading(lab).text);
    snprintf(text, sizeof text, "t %s s", clock_reading(lab).text);
    add_badge(bar, right, 0, INK_TEXT, text);
    if (experiment_has_ended(experiment))
        add_badge(bar, right, 0, INK_REVERSED,
                  experiment->outcome == SIM_STOPPED ? " stopped " : " failed ");
    else if (lab->options.paused)
        add_badge(bar, right, 0, INK_REVERSED, " paused ");
    else if (lab->kept_up < too_slow)
        add_badge(bar, right, 0, INK_WARNING, "slowed");
    snprintf(text, sizeof text, "zoom %s",
             number_brief(stage_magnification(&experiment->stage), 2).text);
    if (experiment->stage.zoom != 0)
        add_badge(bar, right, TITLE_ROOM, INK_MUTED, text);
}

static void draw_header(const Lab *lab, const Canvas *bar)
{
    int right = bar->area.width - 1;
    if (lab->recording)
        add_badge(bar, &right, 0, INK_ERROR, "● REC");
    if (lab->mode == MODE_PICKER || !lab->experiment) {
        int x = print_within(bar, 1, 0, right, INK_STRONG, "pendula") + 2;
        print_within(bar, x, 0, right - x, INK_MUTED, "a mechanics lab: pick a system");
        return;
    }
    draw_run_badges(lab, bar, &right);
    const System *system = lab->experiment->system;
    print_within(bar, 1, 0, right - 1, INK_STRONG,
                 system->model->title[0] ? system->model->title : system->name);
}

static const char *tab_name(size_t tab)
{
    return tab == 0 ? "scene" : lab_views[tab - 1]->name;
}

static void draw_tabs(Lab *lab, const Canvas *bar)
{
    memset(lab->tab_areas, 0, sizeof lab->tab_areas);
    if (lab->mode == MODE_PICKER || lab->mode == MODE_HELP) {
        if (lab->mode == MODE_HELP)
            print(bar, 1, 0, INK_REVERSED, " help ");
        return;
    }
    /* In a narrow window the row slides along to keep the current tab in sight. */
    size_t first = stage_is_empty(&lab->experiment->stage);
    int end = 1;
    for (size_t tab = first; tab <= lab->tab; tab++)
        end += print_width(bar->look, tab_name(tab)) + 2;
    int x = end > bar->area.width ? 1 + bar->area.width - end : 1;
    for (size_t tab = first; tab <= lab_view_count; tab++) {
        int next = print_format(bar, x, 0, tab == lab->tab ? INK_REVERSED : INK_MUTED, " %s ",
                                tab_name(tab));
        lab->tab_areas[tab] = (Rect){x, bar->area.y, next - x, bar->area.height};
        x = next;
    }
}

static void draw_choice(const Lab *lab, const Canvas *bar)
{
    MenuLine line = menu_line(&lab->menu, sim_setup(lab_sim(lab)), lab->menu.chosen, 9);
    int x = print_format(bar, 0, 0, INK_ACCENT, "%s = %s%s%s", line.name, line.value.text,
                         line.unit[0] ? " " : "", line.unit);
    print_within(bar, x + 2, 0, bar->area.width, INK_MUTED, line.description);
}

/* A line at a time. */
static void draw_about(const Lab *lab, const Canvas *bar)
{
    enum { SECONDS_PER_LINE = 6 };
    const char *about = lab->experiment->system->model->about;
    Canvas ruler = canvas_part(bar, (Rect){0, 0, bar->area.width, 0});
    int lines = print_prose(&ruler, 0, INK_MUTED, about);
    double turn = floor(lab->age / SECONDS_PER_LINE);
    if (lines > 0)
        print_prose(bar, -(int)fmod(turn, lines), INK_MUTED, about);
}

static void draw_status(const Lab *lab, const Canvas *bar)
{
    if (lab->mode != MODE_RUN)
        return;
    bool menu_shown = lab->menu_area.height > 0;
    if (lab->kept_up < too_slow && !lab->options.paused) {
        print_format(bar, 0, 0, INK_WARNING,
                     "Too heavy for real time: slowed to %s%% of the speed.",
                     number_brief(100 * lab->kept_up, 2).text);
    } else if (lab->menu.items.count > 0 && (lab->browsing || (!menu_shown && lab->tab > 0))) {
        draw_choice(lab, bar);
    } else if (!lab->about_shown) {
        draw_about(lab, bar);
    }
}

/* The first of an action's keys, or the first two if they are a pair. */
static void name_keys(const Canvas *bar, const char *keys, char *name, size_t size)
{
    static const char *const arrows[][3] = {{"Up Down Left Right", "←↑↓→", "arrows"},
                                            {"Left Right Up Down", "←↑↓→", "arrows"},
                                            {"Up Down", "↑↓", "up/down"},
                                            {"Left Right", "←→", "left/right"}};
    size_t length = strcspn(keys, " ");
    if (length == 1 && keys[1] == ' ' && strcspn(keys + 2, " ") == 1)
        length = 3;
    snprintf(name, size, "%.*s", (int)length, keys);
    for (size_t i = COUNT(arrows); i-- > 0;)
        if (strncmp(keys, arrows[i][0], strlen(arrows[i][0])) == 0)
            snprintf(name, size, "%s", arrows[i][bar->look.glyphs == GLYPHS_ASCII ? 2 : 1]);
}

static void add_hint(const Canvas *bar, int *x, const char *keys, const char *hint)
{
    char name[32];
    name_keys(bar, keys, name, sizeof name);
    if (*x + print_width(bar->look, name) + 1 + print_width(bar->look, hint) > bar->area.width)
        return;
    *x = print(bar, print(bar, *x, 0, INK_ACCENT, name) + 1, 0, INK_MUTED, hint) + 2;
}

/* Adds the hints of the lab's own actions for these keys, unless a view has taken them. */
static void add_hints_for(const Lab *lab, const Canvas *bar, int *x, const char *names)
{
    while (*names) {
        size_t length = strcspn(names, " ");
        Input key;
        int which;
        input_from_name(names, length, &key);
        const Action *action = lab_find_action(lab, key, &which);
        if (lab->mode != MODE_RUN || lab->prompt.answer ||
            !actions_find(lab_view_keys(lab), key, &which))
            add_hint(bar, x, action->keys, action->hint);
        names += length + (names[length] == ' ');
    }
}

static void add_run_hints(const Lab *lab, const Canvas *bar, int *x)
{
    const System *system = lab->experiment->system;
    ActionTable view = lab_view_keys(lab);
    for (size_t i = 0; i < view.count; i++)
        if (view.actions[i].hint)
            add_hint(bar, x, view.actions[i].keys, view.actions[i].hint);
    add_hints_for(lab, bar, x,
                  experiment_has_ended(lab->experiment) ? "r Backspace"
                  : lab->tab > 0                        ? "Tab Space"
                                                        : "Space");
    if (lab->options.paused)
        add_hints_for(lab, bar, x, ".");
    for (size_t i = 0; i < system->shortcut_count && lab->tab == 0; i++)
        add_hint(bar, x, (char[]){system->shortcuts[i].key, '\0'}, system->shortcuts[i].label);
    add_hints_for(lab, bar, x, lab->tab > 0 ? "Up Left m p" : "Up Left Tab m p");
    if (lab->experiment->stage.scene.three_dimensional)
        add_hints_for(lab, bar, x, "(");
    add_hints_for(lab, bar, x,
                  experiment_has_ended(lab->experiment) ? "Enter [ + i q" : "r Enter [ + i q");
}

static void draw_hints(const Lab *lab, const Canvas *bar)
{
    enum { HELP_ROOM = 8 };
    int x = 0;
    Canvas rest = canvas_part(bar, (Rect){0, 0, bar->area.width - HELP_ROOM, 1});
    if (lab->prompt.answer) {
        add_hints_for(lab, bar, &x, lab->prompt.single_key ? "Escape" : "Enter Escape");
    } else if (lab->mode == MODE_HELP) {
        add_hint(bar, &x, "Up Down", "scroll");
        add_hints_for(lab, bar, &x, "Escape q");
    } else {
        if (lab->mode == MODE_RUN)
            add_run_hints(lab, &rest, &x);
        else
            add_hints_for(lab, &rest, &x, lab->experiment ? "Up Enter Escape q" : "Up Enter q");
        add_hints_for(lab, bar, &x, "?");
    }
}

/* Lays a message over whatever is above row `*bottom`, which then moves up past it. */
static void lay_message(const Canvas *screen, int *bottom, Ink ink, const char *text, bool centred)
{
    int width = screen->area.width;
    Canvas ruler = canvas_part(screen, (Rect){1, 0, width - 2, 0});
    int rows = (int)fmin(print_wrapped(&ruler, 0, ink, text), *bottom - 1);
    *bottom -= rows;
    Canvas band = canvas_part(screen, (Rect){0, *bottom, width, rows});
    canvas_clear(&band);
    band = canvas_part(&band, (Rect){1, 0, width - 2, rows});
    if (centred && print_width(screen->look, text) <= band.area.width && !strchr(text, '\n'))
        print_centred(&band, 0, ink, text);
    else
        print_wrapped(&band, 0, ink, text);
}

static void draw_messages(const Lab *lab, const Canvas *screen)
{
    int bottom = lab->layout.hints.y;
    if (lab->caption.length > 0 && !lab->prompt.answer) {
        bottom++;
        lay_message(screen, &bottom, INK_STRONG, text_string(&lab->caption), true);
        bottom = (int)fmin(bottom, lab->layout.hints.y);
    }
    if (lab->prompt.answer) {
        lay_message(screen, &bottom, INK_TEXT, " ", false);
        Canvas line = canvas_part(screen, (Rect){1, bottom, screen->area.width - 2, 1});
        prompt_render(&lab->prompt, &line);
    }
    const Experiment *experiment = lab->experiment;
    if (lab->notice.length > 0) {
        lay_message(screen, &bottom, lab->notice_ink, text_string(&lab->notice), false);
    } else if (lab->mode == MODE_RUN && experiment_has_ended(experiment)) {
        Ink ink = experiment->outcome == SIM_STOPPED ? INK_WARNING : INK_ERROR;
        lay_message(screen, &bottom, ink, sim_ending(experiment->sim)->message, false);
    }
    if (lab->fault.length > 0 && lab->mode == MODE_RUN) {
        lay_message(screen, &bottom, INK_ERROR, text_string(&lab->fault), false);
        lay_message(screen, &bottom, INK_WARNING,
                    "The last good model runs on. e edits the file; Escape hides this.", false);
    }
}

static Canvas inset(const Canvas *screen, Rect area)
{
    return canvas_part(screen, (Rect){area.x + 1, area.y, area.width - 2, area.height});
}

void lab_render_bars(Lab *lab, const Canvas *screen)
{
    const Layout *layout = &lab->layout;
    Canvas header = canvas_part(screen, layout->header), tabs = canvas_part(screen, layout->tabs);
    Canvas status = inset(screen, layout->status), hints = inset(screen, layout->hints);
    draw_header(lab, &header);
    draw_tabs(lab, &tabs);
    if (lab->caption.length == 0)
        draw_status(lab, &status);
    draw_hints(lab, &hints);
    draw_messages(lab, screen);
}
