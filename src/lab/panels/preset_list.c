/* The presets, in place of the panel. */
#include <math.h>

#include "draw/print.h"
#include "lab/panels/panels.h"

enum { PRESET_ROWS = 3 };

size_t placement_preset_at(const Placement *placement, const Model *model, int x, int y)
{
    int row = y - placement->layout.panel.y - 1;
    size_t preset = (size_t)(row + placement->list_top) / PRESET_ROWS;
    return rect_holds(placement->layout.panel, x, y) && row >= 0 && preset <= model->presets.count
               ? preset
               : NOT_FOUND;
}

void draw_presets(const Overview *lab, Placement *placement, const Canvas *panel)
{
    const Model *model = lab->menu->model;
    int width = panel->area.width - 1, rows = PRESET_ROWS * ((int)model->presets.count + 1);
    Canvas heading = canvas_part(panel, (Rect){0, 0, width, 1});
    Canvas list = canvas_part(panel, (Rect){0, 1, width + 1, panel->area.height});
    int chosen = PRESET_ROWS * (int)lab->chrome->preset;
    panel_heading(&heading, 0, "Presets");
    placement->list_top =
        panel_scroll(placement->list_top, chosen, chosen + PRESET_ROWS - 1, rows, list.area.height);
    for (size_t i = 0; i <= model->presets.count; i++) {
        Preset preset = i ? model->presets.items[i - 1]
                          : (Preset){"defaults", "the model's own values", NULL, 0};
        int y = PRESET_ROWS * (int)i - placement->list_top;
        print_within(&list, 2, y, width - 2, panel_pointer(&list, y, i == lab->chrome->preset),
                     preset.name);
        Canvas words = canvas_part(&list, (Rect){4, y + 1, width - 4, PRESET_ROWS - 1});
        print_wrapped(&words, (int)fmin(y + 1, 0), INK_MUTED, preset.description);
    }
    panel_scrollbar(&list, placement->list_top, rows);
}
