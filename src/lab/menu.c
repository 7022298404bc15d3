#include "lab/menu.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "draw/must.h"
#include "draw/print.h"
#include "lab/panel.h"

enum {
    DEGREES_PER_PRESS = 5,
    MOST_DEGREES = 30,
    SHOWN_DIGITS = 4,
    LONGEST_NAME = 12,
    LONGEST_UNIT = 10
};

void menu_init(Menu *menu, const Model *model)
{
    *menu = (Menu){.model = model};
    bool has_parts = false;
    for (int starts = 0; starts < 2; starts++) {
        menu->first_start = menu->items.count;
        for (size_t i = 0; i < model->settings.count; i++) {
            const Setting *setting = &model->settings.items[i];
            if ((setting->traits.start && !setting->traits.structural) != starts)
                continue;
            if (setting->counter != NOT_FOUND && !has_parts)
                must_succeed(LIST_ADD(menu->items, (MenuItem){setting->counter, true}));
            has_parts |= setting->counter != NOT_FOUND;
            must_succeed(LIST_ADD(menu->items, (MenuItem){i, false}));
        }
    }
}

void menu_destroy(Menu *menu)
{
    free(menu->items.items);
    *menu = (Menu){0};
}

MenuItem menu_item(const Menu *menu)
{
    return menu->items.items[menu->chosen];
}

static size_t chosen_part(const Menu *menu, const Setup *setup, size_t counter)
{
    return counter == NOT_FOUND ? 0
                                : (size_t)fmin((double)menu->part, setup_values(setup)[counter]);
}

static SettingKey key_of(const Menu *menu, const Setup *setup, size_t setting)
{
    return (SettingKey){setting,
                        chosen_part(menu, setup, menu->model->settings.items[setting].counter)};
}

SettingKey menu_key(const Menu *menu, const Setup *setup)
{
    return key_of(menu, setup, menu_item(menu).setting);
}

MenuLine menu_line(const Menu *menu, const Setup *setup, size_t item, int digits)
{
    size_t index = menu->items.items[item].setting;
    if (menu->items.items[item].picks_part) {
        size_t part = chosen_part(menu, setup, index);
        return (MenuLine){"which", "one to change", "",
                          part ? number_brief((double)part, 9) : (Numeral){"all"}};
    }
    const Setting *setting = &menu->model->settings.items[index];
    SettingKey key = key_of(menu, setup, index);
    double value = setup_value(setup, key);
    MenuLine line = {"", setting->description, setting->unit.name, {"?"}};
    Text name = {0};
    setup_key_name(setup, key, &name);
    panel_spell_name(text_string(&name), line.name, sizeof line.name);
    text_destroy(&name);
    if (setup_is_hidden(setup, index))
        return line;
    if (setting->traits.choices)
        snprintf(line.value.text, sizeof line.value.text, "%s",
                 setting->traits.choices[(size_t)value]);
    else
        line.value = number_brief(value / setting->unit.factor, setting->traits.whole ? 9 : digits);
    return line;
}

static double decade(double value)
{
    return pow(10, floor(log10(fabs(value)) + 1e-9));
}

/* A unit in the second digit, and the same on the way down as on the way up. Near 0 it follows the
 * usual value instead, so that 0 can be reached and left. */
static double press_size(double value, double usual, double direction)
{
    double least = usual == 0 ? 0.1 : decade(usual) / 10;
    if (value == 0)
        return least;
    if (decade(value) < least * 0.99)
        return decade(value);
    double size = decade(value) / 10;
    if (fabs(value + direction * size) < 0.999 * decade(value))
        size /= 10;
    return fmax(size, least);
}

Numeral menu_nudged(const Menu *menu, const Setup *setup, double usual, double presses)
{
    SettingKey key = menu_key(menu, setup);
    const Setting *setting = &menu->model->settings.items[key.setting];
    double value = setup_value(setup, key) / setting->unit.factor, direction = copysign(1, presses);
    Numeral numeral;
    if (setting->traits.choices) {
        size_t count = 1;
        while (setting->traits.choices[count])
            count++;
        size_t next = ((size_t)value + (presses > 0 ? 1 : count - 1)) % count;
        snprintf(numeral.text, sizeof numeral.text, "%s", setting->traits.choices[next]);
        return numeral;
    }
    double change = presses * press_size(value, usual / setting->unit.factor, direction);
    if (setting->angle)
        change = direction * fmin(fabs(presses) * DEGREES_PER_PRESS, MOST_DEGREES);
    if (setting->traits.whole)
        change = direction * ceil(fabs(presses) * fmax(decade(value) / 10, 1));
    return number_brief(fabs(value + change) < 1e-9 * fabs(change) ? 0 : value + change, 12);
}

static bool has_parameters(const Menu *menu)
{
    return menu->first_start > 0;
}

static int row_of(const Menu *menu, size_t item)
{
    return (int)item + has_parameters(menu) +
           (item >= menu->first_start ? 1 + (menu->roomy && has_parameters(menu)) : 0);
}

int menu_height(const Menu *menu)
{
    return menu->items.count ? row_of(menu, menu->items.count - 1) + 1 : 0;
}

size_t menu_item_at(const Menu *menu, int y)
{
    for (size_t i = 0; i < menu->items.count; i++)
        if (row_of(menu, i) == y + menu->top)
            return i;
    return NOT_FOUND;
}

typedef struct {
    int names[2]; /* of the parameters, and of the starts */
    int units;
} Widths;

static Widths measure(const Menu *menu, Look look)
{
    Widths widths = {{0, 0}, 0};
    for (size_t i = 0; i < menu->items.count; i++) {
        const Setting *setting = &menu->model->settings.items[menu->items.items[i].setting];
        double name = print_width(look, setting->name) - (strstr(setting->name, "_dot") ? 3 : 0);
        if (setting->counter != NOT_FOUND)
            name = fmax(name + floor(log10((double)menu->part + 0.5)) + 1, sizeof "which" - 1);
        int *names = &widths.names[i >= menu->first_start];
        *names = (int)fmax(*names, fmin(name, LONGEST_NAME));
        widths.units =
            (int)fmax(widths.units, fmin(print_width(look, setting->unit.name), LONGEST_UNIT));
    }
    return widths;
}

/* A description that is too long reads better cut at a comma. */
static Text first_clause(const char *description)
{
    Text clause = {0};
    text_printf(&clause, "%.*s", (int)strcspn(description, ",:;"), description);
    return clause;
}

int menu_fit(Menu *menu, const Setup *setup, Look look, int most)
{
    enum { GAPS = 7, SHORTEST_VALUE = 3 };
    Widths widths = measure(menu, look);
    int bare = 0, whole = 0, cut = 0, described = 0;
    for (size_t i = 0; i < menu->items.count; i++) {
        MenuLine line = menu_line(menu, setup, i, SHOWN_DIGITS);
        Text clause = first_clause(line.description);
        int words = print_width(look, text_string(&clause));
        int rest = widths.names[i >= menu->first_start] + GAPS + widths.units +
                   (int)fmax(print_width(look, line.value.text), SHORTEST_VALUE);
        text_destroy(&clause);
        bare = (int)fmax(bare, rest);
        whole = (int)fmax(whole, rest + words);
        described += words > 0;
        cut += words > 0 && rest + words > most;
    }
    menu->terse = 2 * cut > described;
    return (int)fmin(menu->terse ? bare : whole, most);
}

static void draw_description(const Canvas *canvas, int x, int y, int width, const char *text)
{
    Text clause = first_clause(text);
    if (width > 3)
        print_within(canvas, x, y, width, INK_MUTED,
                     print_width(canvas->look, text) > width ? text_string(&clause) : text);
    text_destroy(&clause);
}

void menu_render(Menu *menu, const Setup *setup, bool has_pointer, const Canvas *canvas)
{
    int height = canvas->area.height, count = menu_height(menu);
    int chosen = row_of(menu, menu->chosen);
    menu->top = panel_scroll(menu->top, chosen - 1, chosen + (height > 3), count, height);
    Canvas rows = canvas_part(canvas, (Rect){0, 0, canvas->area.width - 1, height});
    Widths widths = measure(menu, canvas->look);
    int unit_x = rows.area.width - widths.units;

    if (has_parameters(menu))
        panel_heading(&rows, -menu->top, "Parameters");
    int start_y = row_of(menu, menu->first_start) - menu->top;
    if (menu->first_start < menu->items.count && start_y < height)
        panel_heading(&rows, start_y - 1, "Start");
    for (size_t i = 0; i < menu->items.count; i++) {
        int y = row_of(menu, i) - menu->top;
        if (y < 0 || y >= height)
            continue;
        MenuLine line = menu_line(menu, setup, i, SHOWN_DIGITS);
        int names = widths.names[i >= menu->first_start];
        Ink ink = panel_pointer(&rows, y, has_pointer && i == menu->chosen);
        print_within(&rows, 2, y, names, ink, line.name);
        int value_x = print_right(&rows, unit_x - 1, y, ink, line.value.text);
        print_within(&rows, unit_x, y, widths.units, INK_MUTED, line.unit);
        if (!menu->terse)
            draw_description(&rows, names + 4, y, value_x - names - 5, line.description);
    }
    panel_scrollbar(canvas, menu->top, count);
}
