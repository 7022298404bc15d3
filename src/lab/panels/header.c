/* The lines above the picture: the title, the state of the run, and the tabs. */
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "draw/print.h"
#include "lab/state.h"

static Numeral clock_reading(const Lab *lab)
{
    double t = lab->readout.t, time_scale = lab->experiment->time_scale;
    int digits =
        3 + (int)fmax(floor(log10(t / time_scale)), 0) + (lab->speed < 0) + (lab->speed < -3);
    if (time_scale != 1)
        return number_steady(t, time_scale, (int)fmin(digits, 5));
    Numeral numeral;
    snprintf(numeral.text, sizeof numeral.text, "%.*f", 2 + (lab->speed < 0) + (lab->speed < -3),
             t);
    return numeral;
}

static Numeral speed_reading(const Lab *lab)
{
    double rate = lab_rate(lab);
    bool fraction = lab->experiment->time_scale == 1 && rate < 1;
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
    else if (lab_is_slowed(lab))
        add_badge(bar, right, 0, INK_WARNING, "slowed");
    snprintf(text, sizeof text, "zoom %s",
             number_brief(stage_magnification(&experiment->stage), 2).text);
    if (experiment->stage.zoom != 0)
        add_badge(bar, right, TITLE_ROOM, INK_MUTED, text);
}

static void draw_title(const Lab *lab, const Canvas *bar)
{
    int right = bar->area.width - 1;
    if (lab->recording)
        add_badge(bar, &right, 0, INK_ERROR, "● REC");
    if (lab->focus == FOCUS_PICKER || !lab->experiment) {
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
    if (lab->focus == FOCUS_PICKER || lab->focus == FOCUS_HELP) {
        if (lab->focus == FOCUS_HELP)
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

void lab_render_header(Lab *lab, const Canvas *screen)
{
    Canvas title = canvas_part(screen, lab->layout.header);
    Canvas tabs = canvas_part(screen, lab->layout.tabs);
    draw_title(lab, &title);
    draw_tabs(lab, &tabs);
}
