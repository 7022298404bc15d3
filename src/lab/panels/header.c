/* The lines above the picture: the title, the state of the run, and the tabs. */
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "draw/print.h"
#include "lab/panels/panels.h"

static Numeral clock_reading(const Overview *lab)
{
    double t = lab->readout->t, time_scale = lab->experiment->time_scale;
    int digits = 3 + (int)fmax(floor(log10(t / time_scale)), 0) + (lab->playback->doublings < 0) +
                 (lab->playback->doublings < -3);
    if (time_scale != 1)
        return number_steady(t, time_scale, (int)fmin(digits, 5));
    Numeral numeral;
    snprintf(numeral.text, sizeof numeral.text, "%.*f",
             2 + (lab->playback->doublings < 0) + (lab->playback->doublings < -3), t);
    return numeral;
}

static Numeral speed_reading(const Overview *lab)
{
    double rate = playback_rate(lab->playback, lab->experiment->time_scale);
    bool fraction = lab->experiment->time_scale == 1 && rate < 1 && 1 / rate == round(1 / rate);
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

static void draw_run_badges(const Overview *lab, const Canvas *bar, int *right)
{
    enum { TITLE_ROOM = 12, DETAIL_ROOM = 44 };
    const Experiment *experiment = lab->experiment;
    char text[96];
    add_badge(bar, right, DETAIL_ROOM, INK_MUTED, sim_method_name(experiment->sim));
    add_badge(bar, right, lab->playback->doublings != 0 ? 2 * TITLE_ROOM : DETAIL_ROOM - 6,
              playback_rate(lab->playback, lab->experiment->time_scale) == 1 ? INK_MUTED
                                                                             : INK_ACCENT,
              speed_reading(lab).text);
    snprintf(text, sizeof text, "t %s s", clock_reading(lab).text);
    add_badge(bar, right, 0, INK_TEXT, text);
    if (experiment_has_ended(experiment))
        add_badge(bar, right, 0, INK_REVERSED,
                  experiment->outcome == SIM_STOPPED ? " stopped " : " failed ");
    else if (lab->paused)
        add_badge(bar, right, 0, INK_REVERSED, " paused ");
    else if (playback_is_slowed(lab->playback))
        add_badge(bar, right, 0, INK_WARNING, "slowed");
    snprintf(text, sizeof text, "zoom %s",
             number_brief(stage_magnification(&experiment->stage), 2).text);
    if (experiment->stage.zoom != 0)
        add_badge(bar, right, TITLE_ROOM, INK_MUTED, text);
}

static void draw_title(const Overview *lab, const Canvas *bar)
{
    int right = bar->area.width - 1;
    if (lab->chrome->recording)
        add_badge(bar, &right, 0, INK_ERROR, "● REC");
    if (lab->chrome->focus == FOCUS_PICKER || !lab->experiment) {
        int x = print_within(bar, 1, 0, right, INK_STRONG, "pendula") + 2;
        print_within(bar, x, 0, right - x, INK_MUTED, "a mechanics lab: pick a lesson or a system");
        return;
    }
    draw_run_badges(lab, bar, &right);
    if (lab->attempt) {
        const Lesson *lesson = lab->attempt->lesson;
        const LessonPart *part = attempt_part(lab->attempt);
        int x = print_format(bar, 1, 0, INK_ACCENT, "%zu/%zu",
                             part ? part->step : lesson->steps.count, lesson->steps.count);
        print_within(bar, x + 1, 0, right - x - 1, INK_STRONG, lesson->title);
        return;
    }
    const System *system = lab->experiment->system;
    print_within(bar, 1, 0, right - 1, INK_STRONG,
                 system->model->title[0] ? system->model->title : system->name);
}

static int tab_width(const Tabs *tabs, size_t tab)
{
    return tabs_offer(tabs, tab) ? (int)strlen(tab_name(tab)) + (tab_key(tab) ? 4 : 2) : 0;
}

static int tabs_width(const Tabs *tabs, size_t first, size_t last)
{
    int width = 0;
    for (size_t tab = first; tab <= last; tab++)
        width += tab_width(tabs, tab);
    return width;
}

/* Where not all fit, the row slides along by whole tabs to keep the current one in sight. */
static void draw_tabs(const Tabs *tabs, Rect *areas, const Canvas *bar)
{
    enum { MARK_WIDTH = 2 };
    int room = bar->area.width - 2 * MARK_WIDTH;
    size_t first = 0, next = tabs->current + (tabs->current < lab_view_count);
    while (first < tabs->current && tabs_width(tabs, first, next) > room)
        first++;
    int x = first > 0 ? print(bar, 1, 0, INK_MUTED, "‹") : 0;
    for (size_t tab = first; tab <= lab_view_count; tab++) {
        int width = tab_width(tabs, tab);
        if (width == 0)
            continue;
        if (x + width > bar->area.width - MARK_WIDTH && tab > tabs->current) {
            print(bar, x + 1, 0, INK_MUTED, x + 7 <= bar->area.width ? "more ›" : "›");
            return;
        }
        bool current = tab == tabs->current;
        areas[tab] = (Rect){x, bar->area.y, width, bar->area.height};
        if (tab_key(tab))
            x = print_format(bar, x, 0, current ? INK_REVERSED : INK_ACCENT, " %c", tab_key(tab));
        x = print_format(bar, x, 0, current ? INK_REVERSED : INK_MUTED, " %s ", tab_name(tab));
    }
}

static void draw_search(const Picker *picker, const Canvas *bar)
{
    int x = print(bar, 1, 0, INK_ACCENT, "/") + 1;
    if (picker->searching)
        print(bar, print(bar, x, 0, INK_TEXT, text_string(&picker->search)), 0, INK_REVERSED, " ");
    else
        print(bar, x, 0, INK_FAINT, "search");
}

void draw_header(const Overview *lab, Placement *placement, const Canvas *screen)
{
    Canvas title = canvas_part(screen, placement->layout.header);
    Canvas tabs = canvas_part(screen, placement->layout.tabs);
    draw_title(lab, &title);
    if (lab->chrome->focus == FOCUS_PICKER)
        draw_search(lab->picker, &tabs);
    else if (lab->chrome->focus == FOCUS_HELP)
        print(&tabs, 1, 0, INK_REVERSED, " help ");
    else
        draw_tabs(lab->tabs, placement->tabs, &tabs);
}
