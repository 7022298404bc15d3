/* What the lab says below the picture: the status, and the messages that cover it. */
#include <math.h>
#include <string.h>

#include "draw/print.h"
#include "draw/symbols.h"
#include "lab/panels/panels.h"

enum { SECONDS_PER_ROW = 6, MOST_PAGES = 12, STATUS_DIGITS = 9 };

static bool ends_sentence(const char *text, size_t length)
{
    return text[length] == '\0' || (strchr(".!?", text[length - 1]) && strchr(" \n", text[length]));
}

/* The whole sentences that fit; if not even one does, the words that leave room for an ellipsis. */
static size_t page_length(const Canvas *bar, const char *text)
{
    for (size_t length = print_prose_that_fits(bar, text); length > 0; length--)
        if (ends_sentence(text, length))
            return length;
    Canvas narrower = canvas_part(bar, (Rect){0, 0, bar->area.width - 3, bar->area.height});
    return print_prose_that_fits(&narrower, text);
}

/* A long description comes a page at a time. */
static void draw_about(const Overview *lab, const Canvas *bar)
{
    const char *pages[MOST_PAGES], *rest = lab->about;
    size_t lengths[MOST_PAGES], count = 0;
    for (; *rest && count < MOST_PAGES; count++) {
        pages[count] = rest;
        lengths[count] = page_length(bar, rest);
        rest += lengths[count];
        rest += strspn(rest, " \n");
    }
    if (count == 0)
        return;
    size_t page =
        (size_t)fmod(lab->playback->age / (SECONDS_PER_ROW * bar->area.height), (double)count);
    Text text = {0};
    text_printf(&text, "%.*s%s", (int)lengths[page], pages[page],
                ends_sentence(pages[page], lengths[page]) ? "" : "…");
    print_prose(bar, 0, INK_MUTED, text_string(&text));
    text_destroy(&text);
}

static bool has_choice_to_tell(const Overview *lab, const Placement *placement)
{
    bool out_of_sight = placement->menu.height == 0 && lab->tabs->current != TAB_SCENE;
    return lab->readout->chosen ||
           (lab->menu->items.count > 0 && (lab->chrome->browsing || out_of_sight));
}

static bool is_status_free(const Overview *lab)
{
    return lab->chrome->focus == FOCUS_RUN && lab->messages->caption.length == 0 &&
           lab->messages->notice.length == 0 && !lab->prompt->answer &&
           !experiment_has_ended(lab->experiment);
}

static Error ending_of(const Experiment *experiment)
{
    return with_brief_time(*sim_ending(experiment->sim));
}

bool drift_warning(const Experiment *experiment, Error *warning)
{
    if (!sim_drift(experiment->sim, warning))
        return false;
    *warning = with_brief_time(*warning);
    return true;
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

/* The chosen parameter with its description, whole; and after an edit, how to get a clean run. */
static void lay_choice(const Overview *lab, const Placement *placement, const Canvas *screen,
                       int *bottom)
{
    static const char clean[] = "r gives a clean run";
    const Sim *sim = lab->experiment->sim;
    Text words = {0}, value = {0};
    if (has_choice_to_tell(lab, placement)) {
        MenuLine line = lab->readout->chosen ? readout_line(lab->readout, sim, STATUS_DIGITS)
                                             : menu_line(lab->menu, sim_setup(sim),
                                                         lab->menu->chosen, STATUS_DIGITS);
        text_printf(&words, "%s = %s%s%s", line.name, line.value.text, line.unit[0] ? " " : "",
                    line.unit);
        text_add(&value, symbols_of(screen->look, text_string(&words)).text);
        text_clear(&words);
        text_printf(&words, "%s  %s", text_string(&value), line.description);
    }
    int spare = screen->area.width - 2 - print_width(screen->look, text_string(&words));
    bool edited = lab->experiment->edited, beside = spare > (int)sizeof clean;
    if (edited && (!beside || words.length == 0))
        lay_message(screen, bottom, INK_WARNING, "Changed in flight: r gives a clean run.", false);
    if (words.length > 0) {
        lay_message(screen, bottom, INK_MUTED, text_string(&words), false);
        print(screen, 1, *bottom, INK_ACCENT, text_string(&value));
        if (edited && beside)
            print_right(screen, screen->area.width - 1, *bottom, INK_WARNING, clean);
    }
    text_destroy(&words);
    text_destroy(&value);
}

static void lay_status(const Overview *lab, const Placement *placement, const Canvas *screen,
                       int *bottom)
{
    Rect area = placement->layout.status;
    Canvas bar = canvas_part(screen, (Rect){1, area.y, area.width - 2, area.height});
    if (area.height == 0)
        return;
    if (playback_is_slowed(lab->playback) && !lab->paused)
        print_format(&bar, 0, area.height - 1, INK_WARNING,
                     "Too heavy for real time: slowed to %s%% of the speed.",
                     number_brief(100 * (1 - lab->playback->shortfall), 2).text);
    else if (has_choice_to_tell(lab, placement) || lab->experiment->edited)
        lay_choice(lab, placement, screen, bottom);
    else if (!placement->about_shown)
        draw_about(lab, &bar);
}

static void lay_prompt(const Prompt *prompt, const Canvas *screen, int *bottom, bool advise)
{
    lay_message(screen, bottom, INK_TEXT, " ", false);
    Canvas line = canvas_part(screen, (Rect){1, *bottom, screen->area.width - 2, 1});
    prompt_render(prompt, &line);
    Text advice = {0};
    prompt_advise(prompt, &advice);
    if (advise && advice.length > 0)
        lay_message(screen, bottom, INK_MUTED, text_string(&advice), false);
    text_destroy(&advice);
}

void draw_messages(const Overview *lab, const Placement *placement, const Canvas *screen)
{
    const Messages *messages = lab->messages;
    const Experiment *experiment = lab->experiment;
    bool running = lab->chrome->focus == FOCUS_RUN;
    int bottom = placement->layout.hints.y;
    if (is_status_free(lab))
        lay_status(lab, placement, screen, &bottom);
    if (messages->caption.length > 0 && !lab->prompt->answer) {
        bottom = screen->area.height;
        lay_message(screen, &bottom, INK_STRONG, text_string(&messages->caption), true);
        bottom = (int)fmin(bottom, placement->layout.hints.y);
    }
    if (lab->prompt->answer)
        lay_prompt(lab->prompt, screen, &bottom, messages->notice.length == 0);
    if (messages->notice.length > 0) {
        lay_message(screen, &bottom, messages->notice_ink, text_string(&messages->notice), false);
    } else if (running && experiment_has_ended(experiment) && !lab->prompt->answer) {
        Ink ink = experiment->outcome == SIM_STOPPED ? INK_WARNING : INK_ERROR;
        lay_message(screen, &bottom, ink, ending_of(experiment).message, false);
    }
    if (messages->fault.length > 0 && running) {
        lay_message(screen, &bottom, INK_ERROR, text_string(&messages->fault), false);
        lay_message(screen, &bottom, INK_WARNING,
                    "The last good model runs on. e edits the file; Escape hides this.", false);
    }
    /* It has rows of its own, but whatever else is being said may push it up. */
    Error drift;
    bottom = (int)fmin(bottom, placement->layout.status.y);
    if (running && drift_warning(experiment, &drift))
        lay_message(screen, &bottom, INK_WARNING, drift.message, false);
}
