/* What the lab says below the picture: the status, and the messages that cover it. */
#include <math.h>
#include <string.h>

#include "draw/print.h"
#include "lab/state.h"

enum { SECONDS_PER_ROW = 6, MOST_PAGES = 12, STATUS_DIGITS = 9 };

static void draw_choice(const Lab *lab, const Canvas *bar)
{
    const Sim *sim = lab_sim(lab);
    MenuLine line = lab->readout.chosen
                        ? readout_line(&lab->readout, sim, STATUS_DIGITS)
                        : menu_line(&lab->menu, sim_setup(sim), lab->menu.chosen, STATUS_DIGITS);
    int y = bar->area.height - 1;
    int x = print_format(bar, 0, y, INK_ACCENT, "%s = %s%s%s", line.name, line.value.text,
                         line.unit[0] ? " " : "", line.unit);
    print_within(bar, x + 2, y, bar->area.width, INK_MUTED, line.description);
}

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
static void draw_about(const Lab *lab, const Canvas *bar)
{
    const char *pages[MOST_PAGES], *rest = lab->experiment->system->model->about;
    size_t lengths[MOST_PAGES], count = 0;
    for (; *rest && count < MOST_PAGES; count++) {
        pages[count] = rest;
        lengths[count] = page_length(bar, rest);
        rest += lengths[count];
        rest += strspn(rest, " \n");
    }
    if (count == 0)
        return;
    size_t page = (size_t)fmod(lab->age / (SECONDS_PER_ROW * bar->area.height), (double)count);
    Text text = {0};
    text_printf(&text, "%.*s%s", (int)lengths[page], pages[page],
                ends_sentence(pages[page], lengths[page]) ? "" : "…");
    print_prose(bar, 0, INK_MUTED, text_string(&text));
    text_destroy(&text);
}

void lab_render_status(const Lab *lab, const Canvas *bar)
{
    Error drift;
    if (lab->focus != FOCUS_RUN || bar->area.height == 0 || lab->caption.length > 0 ||
        lab->notice.length > 0 || lab->prompt.answer || experiment_has_ended(lab->experiment))
        return;
    bool menu_shown = lab->menu_area.height > 0;
    bool choosing = lab->menu.items.count > 0 && (lab->browsing || (!menu_shown && lab->tab > 0));
    if (lab_is_slowed(lab))
        print_format(bar, 0, bar->area.height - 1, INK_WARNING,
                     "Too heavy for real time: slowed to %s%% of the speed.",
                     number_brief(100 * lab->kept_up, 2).text);
    else if (choosing || lab->readout.chosen)
        draw_choice(lab, bar);
    else if (sim_drift(lab_sim(lab), &drift))
        print_prose(bar, 0, INK_WARNING, drift.message);
    else if (!lab->about_shown)
        draw_about(lab, bar);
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

void lab_render_messages(const Lab *lab, const Canvas *screen)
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
    } else if (lab->focus == FOCUS_RUN && experiment_has_ended(experiment)) {
        Ink ink = experiment->outcome == SIM_STOPPED ? INK_WARNING : INK_ERROR;
        lay_message(screen, &bottom, ink, sim_ending(experiment->sim)->message, false);
    }
    if (lab->fault.length > 0 && lab->focus == FOCUS_RUN) {
        lay_message(screen, &bottom, INK_ERROR, text_string(&lab->fault), false);
        lay_message(screen, &bottom, INK_WARNING,
                    "The last good model runs on. e edits the file; Escape hides this.", false);
    }
}
