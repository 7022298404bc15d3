/* Puts the lab's parts on the screen. */
#include <math.h>
#include <string.h>

#include "draw/print.h"
#include "lab/panels/panels.h"

enum { COLUMNS_FOR_HELP_BESIDE = 120, HELP_COLUMNS = 80, WIDEST_CARD = 60 };

void draw_scene(const Overview *lab, const Canvas *canvas)
{
    const ViewKind *kind = tabs_kind(lab->tabs);
    const Scene *companions = NULL;
    if (canvas->area.width == 0 || canvas->area.height == 0)
        return;
    size_t count =
        kind && kind->companions ? kind->companions(tabs_view(lab->tabs), &companions) : 0;
    stage_render(lab->stage, canvas, companions, count);
}

static void draw_run(const Overview *lab, Placement *placement, const Canvas *screen)
{
    const ScreenLayout *layout = &placement->layout;
    Canvas scene = canvas_part(screen, layout->scene), view = canvas_part(screen, layout->view);
    Canvas panel = canvas_part(screen, layout->panel);
    Canvas strip = canvas_part(screen, layout->strip);
    draw_lesson_strip(lab, &strip);
    draw_scene(lab, &scene);
    if (view.area.width > 0 && view.area.height > 0)
        tabs_kind(lab->tabs)->render(tabs_view(lab->tabs), &view);
    if (lab->chrome->focus == FOCUS_PRESETS)
        draw_presets(lab, placement, &panel);
    else if (panel.area.width > 0)
        draw_side_panel(lab, placement, screen);
}

static void draw_help_beside_scene(const Overview *lab, Placement *placement, const Canvas *body)
{
    int width = body->area.width, height = body->area.height;
    bool beside = lab->experiment && width >= COLUMNS_FOR_HELP_BESIDE;
    int left =
        beside ? width - HELP_COLUMNS * (1 + (width >= COLUMNS_FOR_HELP_BESIDE + HELP_COLUMNS)) : 0;
    Canvas scene = canvas_part(body, (Rect){0, 0, left, height});
    Canvas help = canvas_part(body, (Rect){left, 0, width, height});
    draw_scene(lab, &scene);
    draw_help(lab, placement, &help);
}

static Wishes wishes_of(const Overview *lab, const Canvas *screen)
{
    const Experiment *experiment = lab->experiment;
    Focus focus = lab->chrome->focus;
    if (focus == FOCUS_PICKER || focus == FOCUS_HELP)
        return (Wishes){.status_rows = 1};
    const ViewKind *kind = tabs_kind(lab->tabs);
    Canvas ruler = canvas_part(screen, (Rect){1, 0, screen->area.width - 2, 0});
    bool long_about = !kind && print_prose(&ruler, 0, INK_TEXT, lab->about) > 1;
    Canvas strip = canvas_part(screen, (Rect){0, 0, screen->area.width, 0});
    Error drift;
    return (Wishes){.scene = !stage_is_empty(&experiment->stage),
                    .view = kind != NULL,
                    .wide_view = kind && kind->wide,
                    .view_fills = kind && kind->fills,
                    .wide_panel =
                        focus == FOCUS_PRESETS ||
                        (kind && kind->companions && screen->area.width < COLUMNS_FOR_HELP_BESIDE),
                    .needs_panel = focus == FOCUS_PRESETS,
                    .strip_rows = draw_lesson_strip(lab, &strip),
                    .status_rows = 1 + long_about,
                    .warning_rows = drift_warning(experiment, &drift)
                                        ? print_wrapped(&ruler, 0, INK_TEXT, drift.message)
                                        : 0};
}

/* The last row is kept for captions, whether there is one or not. */
static ScreenLayout layout_alone(const Overview *lab, const Screen *screen)
{
    Rect body = {0, 0, screen->columns, screen->rows - 1};
    Rect end = {0, screen->rows, screen->columns, 0};
    ScreenLayout layout = {.body = body, .status = end, .hints = end};
    *(lab->tabs->current == TAB_SCENE ? &layout.scene : &layout.view) = body;
    return layout;
}

static void centre_prose(const Canvas *canvas, int y, Ink ink, const char *text)
{
    Canvas line = canvas_part(canvas, (Rect){0, 0, canvas->area.width, 1});
    Text words = {0};
    for (; *text && y < canvas->area.height; y++) {
        size_t length = print_prose_that_fits(&line, text);
        text_clear(&words);
        text_add_bytes(&words, text, length);
        print_centred(canvas, y, ink, text_string(&words));
        text += length + (text[length] == ' ');
    }
    text_destroy(&words);
}

/* The words below the rule may be empty. */
static void draw_card(const char *text, const char *below, const Canvas *screen)
{
    int width = (int)fmin(screen->area.width - 2, WIDEST_CARD);
    Canvas card = canvas_part(
        screen, (Rect){(screen->area.width - width) / 2, 0, width, screen->area.height});
    Canvas ruler = canvas_part(&card, (Rect){0, 0, width, 0});
    int rows = print_prose(&ruler, 0, INK_TEXT, text);
    int top = rows < card.area.height ? (card.area.height - rows) / 2 : 0;
    centre_prose(&card, top, INK_STRONG, text);
    print_rule(&card, width / 4, top + rows + 1, width / 2, INK_ACCENT);
    centre_prose(&card, top + rows + 3, INK_MUTED, below);
}

static void draw_sheet(const char *text, int top, const Canvas *body)
{
    enum { TAB_STOP = 16 };
    int y =
        1 + print_wrapped(body, -top, INK_MUTED,
                          "This is on your clipboard, if your terminal allows that. If not, hold "
                          "Shift and select it.");
    for (int x = 0; *text; text++) {
        size_t length = strcspn(text, "\t\n");
        int end = print_format(body, x, y, INK_TEXT, "%.*s", (int)length, text);
        text += length;
        x = *text == '\t' ? (end / TAB_STOP + 1) * TAB_STOP : 0;
        y += *text == '\n';
    }
}

void compose_screen(const Overview *lab, Placement *placement, Screen *screen)
{
    Canvas whole = canvas_on(screen, lab->look);
    canvas_clear(&whole);
    *placement = (Placement){.list_top = placement->list_top};
    lab->readout->crowded = false;
    if (screen->columns < FEWEST_COLUMNS || screen->rows < FEWEST_ROWS) {
        print_wrapped(&whole, 0, INK_WARNING,
                      screen->columns * screen->rows < 30 ? "too small"
                                                          : "The window is too small.");
        return;
    }
    if (lab->messages->card.length > 0) {
        draw_card(text_string(&lab->messages->card), "", &whole);
        return;
    }
    Focus focus = lab->chrome->focus;
    bool alone = lab->chrome->scene_alone && focus == FOCUS_RUN;
    placement->layout = alone ? layout_alone(lab, screen)
                              : layout_for(screen->columns, screen->rows, wishes_of(lab, &whole));
    Canvas body = canvas_part(&whole, placement->layout.body);
    if (lab->offered)
        draw_card(lab->offered->title, lab->offered->about, &body);
    else if (lab->messages->sheet.length > 0)
        draw_sheet(text_string(&lab->messages->sheet), placement->list_top, &body);
    else if (focus == FOCUS_PICKER)
        picker_render(lab->picker, &body);
    else if (focus == FOCUS_HELP)
        draw_help_beside_scene(lab, placement, &body);
    else
        draw_run(lab, placement, &whole);
    if (!lab->readout->crowded)
        lab->readout->chosen = 0;

    Rect foot = placement->layout.hints;
    Canvas hints = canvas_part(&whole, (Rect){1, foot.y, foot.width - 2, foot.height});
    if (!alone && !lab->offered)
        draw_header(lab, placement, &whole);
    draw_hints(lab->hints, &hints);
    draw_messages(lab, placement, &whole);
}
