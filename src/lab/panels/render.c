/* Puts the lab's parts on the screen. */
#include <math.h>

#include "draw/print.h"
#include "lab/panel.h"
#include "lab/state.h"

enum {
    FEWEST_MENU_ROWS = 8,
    ROOMY_ROWS = 12,
    PRESET_ROWS = 3,
    COLUMNS_FOR_HELP_BESIDE = 120,
    HELP_COLUMNS = 78
};

static void draw_panel(Lab *lab, const Canvas *panel)
{
    const Experiment *experiment = lab->experiment;
    int width = panel->area.width, height = panel->area.height;
    int readings = readout_height(&lab->readout);
    lab->menu.roomy = (int)lab->menu.items.count + readings + ROOMY_ROWS <= height;
    int wanted = menu_height(&lab->menu);
    int menu_rows =
        (int)fmin(wanted, fmax(height - readings, fmin(FEWEST_MENU_ROWS, ceil(height / 2.0))));
    int y = menu_rows + (menu_rows > 0 && menu_rows + readings < height);

    Canvas menu = canvas_part(panel, (Rect){0, 0, width, menu_rows});
    lab->menu_area = menu.area;
    menu_render(&lab->menu, sim_setup(experiment->sim), !lab->readout.chosen, &menu);
    Canvas rest = canvas_part(panel, (Rect){0, y, width, height});
    y += readout_render(&lab->readout, experiment->sim, &experiment->stage.reach, &rest) + 1;

    const char *about = experiment->system->model->about;
    Canvas words = canvas_part(panel, (Rect){0, 0, width - 1, 0});
    lab->about_shown = print_prose(&words, y, INK_MUTED, about) <= height;
    words.area.height = height;
    if (lab->about_shown)
        print_prose(&words, y, INK_MUTED, about);
}

size_t lab_preset_at(const Lab *lab, int x, int y)
{
    int row = y - lab->layout.panel.y - 1;
    size_t preset = (size_t)(row + lab->list_top) / PRESET_ROWS;
    return rect_holds(lab->layout.panel, x, y) && row >= 0 &&
                   preset <= lab->menu.model->presets.count
               ? preset
               : NOT_FOUND;
}

static void draw_presets(Lab *lab, const Canvas *panel)
{
    const Model *model = lab->menu.model;
    int width = panel->area.width - 1, rows = PRESET_ROWS * ((int)model->presets.count + 1);
    Canvas heading = canvas_part(panel, (Rect){0, 0, width, 1});
    Canvas list = canvas_part(panel, (Rect){0, 1, width + 1, panel->area.height});
    int chosen = PRESET_ROWS * (int)lab->preset;
    panel_heading(&heading, 0, "Presets");
    lab->list_top =
        panel_scroll(lab->list_top, chosen, chosen + PRESET_ROWS - 1, rows, list.area.height);
    for (size_t i = 0; i <= model->presets.count; i++) {
        Preset preset = i ? model->presets.items[i - 1]
                          : (Preset){"defaults", "the model's own values", NULL, 0};
        int y = PRESET_ROWS * (int)i - lab->list_top;
        print_within(&list, 2, y, width - 2, panel_pointer(&list, y, i == lab->preset),
                     preset.name);
        Canvas words = canvas_part(&list, (Rect){4, y + 1, width - 4, PRESET_ROWS - 1});
        print_wrapped(&words, (int)fmin(y + 1, 0), INK_MUTED, preset.description);
    }
    panel_scrollbar(&list, lab->list_top, rows);
}

static void draw_scene(Lab *lab, const Canvas *canvas)
{
    const ViewKind *kind = lab_view_kind(lab);
    const Scene *companions = NULL;
    if (canvas->area.width == 0 || canvas->area.height == 0)
        return;
    size_t count = kind && kind->companions ? kind->companions(lab_view(lab), &companions) : 0;
    stage_render(&lab->experiment->stage, canvas, companions, count);
}

static void draw_run(Lab *lab, const Canvas *screen)
{
    Canvas scene = canvas_part(screen, lab->layout.scene),
           view = canvas_part(screen, lab->layout.view);
    Canvas panel = canvas_part(screen, lab->layout.panel);
    draw_scene(lab, &scene);
    if (view.area.width > 0 && view.area.height > 0)
        lab_view_kind(lab)->render(lab_view(lab), &view);
    if (lab->focus == FOCUS_PRESETS)
        draw_presets(lab, &panel);
    else if (panel.area.width > 0)
        draw_panel(lab, &panel);
}

static void draw_help(Lab *lab, const Canvas *body)
{
    int width = body->area.width, height = body->area.height;
    bool beside = lab->experiment && width >= COLUMNS_FOR_HELP_BESIDE;
    int left =
        beside ? width - HELP_COLUMNS * (1 + (width >= COLUMNS_FOR_HELP_BESIDE + HELP_COLUMNS)) : 0;
    Canvas scene = canvas_part(body, (Rect){0, 0, left, height});
    Canvas help = canvas_part(body, (Rect){left, 0, width, height});
    draw_scene(lab, &scene);
    lab_render_help(lab, &help);
}

/* The defaults set the panel's width, so that the picture keeps still while values change. */
static Wishes wishes_of(Lab *lab, const Canvas *screen)
{
    const Experiment *experiment = lab->experiment;
    if (lab->focus == FOCUS_PICKER || !experiment)
        return (Wishes){0};
    const ViewKind *kind = lab_view_kind(lab);
    int columns = screen->area.width;
    int menu_columns =
        menu_fit(&lab->menu, experiment->defaults, screen->look, layout_widest_panel(columns));
    int about_columns = print_width(screen->look, experiment->system->model->about);
    return (Wishes){.scene = !stage_is_empty(&experiment->stage),
                    .view = kind != NULL,
                    .wide_view = kind && kind->wide,
                    .needs_panel = lab->focus == FOCUS_PRESETS,
                    .panel_columns = lab->focus == FOCUS_PRESETS ? columns : menu_columns,
                    .long_status =
                        lab->focus != FOCUS_HELP && !kind && about_columns > columns - 2};
}

static Canvas inset(const Canvas *screen, Rect area)
{
    return canvas_part(screen, (Rect){area.x + 1, area.y, area.width - 2, area.height});
}

static void draw_bars(Lab *lab, const Canvas *screen)
{
    Canvas status = inset(screen, lab->layout.status), hints = inset(screen, lab->layout.hints);
    lab_render_header(lab, screen);
    lab_render_status(lab, &status);
    lab_render_hints(lab, &hints);
    lab_render_messages(lab, screen);
}

void lab_render(Lab *lab, Screen *screen)
{
    Canvas whole = canvas_on(screen, lab->options.look);
    canvas_clear(&whole);
    lab->menu_area = (Rect){0};
    lab->about_shown = lab->readout.crowded = false;
    if (screen->columns < FEWEST_COLUMNS || screen->rows < FEWEST_ROWS) {
        lab->layout = (ScreenLayout){0};
        print_wrapped(&whole, 0, INK_WARNING,
                      screen->columns * screen->rows < 30 ? "too small"
                                                          : "The window is too small.");
        return;
    }
    lab->layout = layout_for(screen->columns, screen->rows, wishes_of(lab, &whole));
    Canvas body = canvas_part(&whole, lab->layout.body);
    if (lab->focus == FOCUS_PICKER)
        picker_render(&lab->picker, &body);
    else if (lab->focus == FOCUS_HELP)
        draw_help(lab, &body);
    else
        draw_run(lab, &whole);
    if (!lab->readout.crowded)
        lab->readout.chosen = 0;
    draw_bars(lab, &whole);
}
