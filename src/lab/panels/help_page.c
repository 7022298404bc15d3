/* The help page: the model's warnings and description, then the keys, from the action tables. */
#include <math.h>

#include "draw/print.h"
#include "lab/keys.h"
#include "lab/panel.h"
#include "lab/state.h"

enum { KEYS_WIDTH = 28, PAGE_WIDTH = 76 };

static const struct {
    const char *gesture, *help;
} mouse[] = {{"click", "choose a parameter or a view; again to type"},
             {"scroll", "change the parameter, or zoom the scene"},
             {"drag", "move a body, and let it go from rest"}};

static int draw_entry(const Canvas *page, int y, const char *keys, const char *help)
{
    int indent = (int)fmin(KEYS_WIDTH, page->area.width * 0.38) + 2;
    Canvas left = canvas_part(page, (Rect){2, 0, indent - 3, page->area.height});
    Canvas right = canvas_part(page, (Rect){indent, 0, page->area.width, page->area.height});
    return (int)fmax(print_wrapped(&left, y, INK_ACCENT, keys),
                     print_wrapped(&right, y, INK_TEXT, help));
}

static int draw_table(const Canvas *page, int y, ActionTable table)
{
    if (table.count == 0)
        return y;
    panel_heading(page, y++, table.title);
    for (size_t i = 0; i < table.count; i++)
        y = draw_entry(page, y, table.actions[i].keys, table.actions[i].help);
    return y + 1;
}

static int draw_system(const Canvas *page, int y, const System *system)
{
    const Model *model = system->model;
    for (size_t i = 0; i < model->warnings.count; i++) {
        Text warning = {0};
        error_describe(&model->warnings.items[i], "", "warning: ", &warning);
        y = print_wrapped(page, y, INK_WARNING, text_string(&warning)) + 1;
        text_destroy(&warning);
    }
    if (model->about[0])
        y = print_prose(page, y, INK_TEXT, model->about) + 1;
    if (system->shortcut_count == 0)
        return y;
    panel_heading(page, y++, "This system");
    for (size_t i = 0; i < system->shortcut_count; i++)
        y = draw_entry(page, y, (char[]){system->shortcuts[i].key, '\0'},
                       system->shortcuts[i].label);
    return y + 1;
}

/* Returns the row after the last. */
static int draw_page(const Lab *lab, const Canvas *page, int y)
{
    ActionTable current = lab_view_keys(lab), table;
    if (lab->experiment)
        y = draw_system(page, y, lab->experiment->system);
    y = draw_table(page, y, current);
    for (size_t i = 0; lab_key_table(i, &table); i++)
        if (table.actions != current.actions)
            y = draw_table(page, y, table);
    panel_heading(page, y++, "Mouse");
    for (size_t i = 0; i < COUNT(mouse); i++)
        y = draw_entry(page, y, mouse[i].gesture, mouse[i].help);
    return y;
}

/* One long page, which runs on through as many columns as there is room for. */
void lab_render_help(Lab *lab, const Canvas *canvas)
{
    int width = canvas->area.width - 1, height = canvas->area.height;
    int columns = (int)fmax(floor(width / (PAGE_WIDTH + 1.0)), 1), pitch = width / columns;
    Canvas ruler = canvas_part(canvas, (Rect){1, 0, pitch - 2, 0});
    int rows = draw_page(lab, &ruler, 0) - (columns - 1) * height;
    lab->list_top = (int)fmax(fmin(lab->list_top, rows - height), 0);
    for (int i = 0; i < columns; i++) {
        Canvas page = canvas_part(canvas, (Rect){1 + i * pitch, 0, pitch - 2, height});
        draw_page(lab, &page, -lab->list_top - i * height);
    }
    panel_scrollbar(canvas, lab->list_top, rows);
}
