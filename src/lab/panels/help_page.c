/* The help: the model's warnings, all the keys at a glance, and then each at length. */
#include <math.h>

#include "draw/print.h"
#include "lab/panels/panels.h"

enum { KEYS_WIDTH = 30, PAGE_WIDTH = 76, GLANCE_WIDTH = 25 };

static const struct {
    const char *gesture, *help;
} mouse[] = {{"click", "choose a parameter or a view; again to type"},
             {"scroll", "change the parameter, or zoom the scene"},
             {"drag", "move a body, and let it go from rest"}};

static int draw_entry(const Canvas *page, int y, const char *keys, const char *help)
{
    int indent = (int)fmin(KEYS_WIDTH, page->area.width * 0.4) + 2;
    Canvas left = canvas_part(page, (Rect){2, 0, indent - 3, page->area.height});
    Canvas right = canvas_part(page, (Rect){indent, 0, page->area.width, page->area.height});
    return (int)fmax(print_wrapped(&left, y, INK_ACCENT, keys),
                     print_wrapped(&right, y, INK_TEXT, help));
}

static bool starts_group(const KeyGuide *guide, size_t i)
{
    return i == 0 || guide->items[i].group != guide->items[i - 1].group;
}

static bool is_glanced(const KeyEntry *entry)
{
    return entry->keys && entry->hint;
}

/* Runs down one column and on into the next. */
static int draw_glance(const Canvas *page, int top, const KeyGuide *guide)
{
    int columns = (int)fmax(floor((double)page->area.width / GLANCE_WIDTH), 1), count = 0;
    for (size_t i = 0; i < guide->count; i++)
        count += is_glanced(&guide->items[i]);
    int rows = (count + columns - 1) / columns, place = 0;
    int label_width = page->look.glyphs == GLYPHS_ASCII ? 11 : 10;
    for (size_t i = 0; i < guide->count; i++) {
        const KeyEntry *entry = &guide->items[i];
        if (!is_glanced(entry))
            continue;
        int x = place / rows * (page->area.width / columns) + label_width, y = top + place % rows;
        print_right(page, x, y, INK_ACCENT, key_label(page->look, entry->keys).text);
        print(page, x + 1, y, INK_TEXT, entry->hint);
        place++;
    }
    print_centred(page, top + rows + 1, INK_MUTED, "Scroll down for all the keys and commands.");
    return top + rows + 3;
}

static int draw_guide(const Canvas *page, int y, const KeyGuide *guide)
{
    Text ways = {0};
    for (size_t i = 0; i < guide->count; i++) {
        const KeyEntry *entry = &guide->items[i];
        if (starts_group(guide, i)) {
            y += i > 0;
            panel_heading(page, y++, entry->group);
        }
        text_clear(&ways);
        text_printf(&ways, "%s%s", entry->keys ? entry->keys : "", entry->keys ? "  " : "");
        if (entry->name)
            text_printf(&ways, ":%s %s", entry->name, entry->usage ? entry->usage : "");
        while (ways.length > 0 && ways.bytes[ways.length - 1] == ' ')
            ways.bytes[--ways.length] = '\0';
        y = draw_entry(page, y, text_string(&ways), entry->help);
    }
    text_destroy(&ways);
    return y + 1;
}

static int draw_warnings(const Canvas *page, int y, const Model *model)
{
    for (size_t i = 0; i < model->warnings.count; i++) {
        Text warning = {0};
        error_describe(&model->warnings.items[i], "", "warning: ", &warning);
        y = print_wrapped(page, y, INK_WARNING, text_string(&warning)) + 1;
        text_destroy(&warning);
    }
    return y;
}

static int draw_system(const Canvas *page, int y, const System *system, const char *about)
{
    if (!about[0] && system->shortcut_count == 0)
        return y;
    panel_heading(page, y++, "This system");
    y = print_prose(page, y, INK_TEXT, about);
    for (size_t i = 0; i < system->shortcut_count; i++)
        y = draw_entry(page, y, (char[]){system->shortcuts[i].key, '\0'},
                       system->shortcuts[i].label);
    return y + 1;
}

/* Returns the row after the last. */
static int draw_page(const Overview *lab, const Canvas *page, int y)
{
    if (lab->experiment)
        y = draw_warnings(page, y, lab->experiment->system->model);
    y = draw_glance(page, y, lab->help);
    if (lab->experiment)
        y = draw_system(page, y, lab->experiment->system, lab->about);
    y = draw_guide(page, y, lab->help);
    panel_heading(page, y++, "Mouse");
    for (size_t i = 0; i < COUNT(mouse); i++)
        y = draw_entry(page, y, mouse[i].gesture, mouse[i].help);
    return y;
}

/* One long page, which runs on through as many columns as there is room for. */
void draw_help(const Overview *lab, Placement *placement, const Canvas *canvas)
{
    int width = canvas->area.width - 1, height = canvas->area.height;
    int columns = (int)fmax(floor(width / (PAGE_WIDTH + 1.0)), 1), pitch = width / columns;
    Canvas ruler = canvas_part(canvas, (Rect){1, 0, pitch - 2, 0});
    int rows = draw_page(lab, &ruler, 0) - (columns - 1) * height;
    placement->list_top = (int)fmax(fmin(placement->list_top, rows - height), 0);
    for (int i = 0; i < columns; i++) {
        Canvas page = canvas_part(canvas, (Rect){1 + i * pitch, 0, pitch - 2, height});
        draw_page(lab, &page, -placement->list_top - i * height);
    }
    panel_scrollbar(canvas, placement->list_top, rows);
}
