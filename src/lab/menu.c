#include "lab/menu.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "draw/must.h"
#include "draw/print.h"
#include "draw/symbols.h"
#include "lab/panel.h"

enum { DEGREES_PER_PRESS = 5, MOST_DEGREES = 30, SHOWN_DIGITS = 4, DESCRIPTION_COLUMN = 10 };

/* Longer arrays take one row, and a choice of which element it is about. */
enum { LONGEST_UNFOLDED = 4 };

static bool is_start(const Setting *setting)
{
    return setting->traits.start && !setting->traits.structural;
}

/* "_x_dot" for r3_x_dot. */
static const char *suffix_of(const Setting *setting)
{
    const char *rest = setting->name + strlen(setting->array);
    do
        rest += (*rest == '_') + strspn(rest + (*rest == '_'), "m0123456789");
    while (rest[0] == '_' && rest[1] && strchr("m0123456789", rest[1]));
    return rest;
}

static bool are_one_row(const Setting *a, const Setting *b)
{
    return b->array && strcmp(a->array, b->array) == 0 && is_start(a) == is_start(b) &&
           strcmp(suffix_of(a), suffix_of(b)) == 0;
}

/* Gathers the elements from this one on; an array that is short gives this one alone. */
static MenuItem fold(Menu *menu, size_t setting, bool *listed)
{
    const Model *model = menu->model;
    MenuItem item = {setting, false, menu->elements.count, 0};
    for (size_t i = setting; model->settings.items[setting].array && i < model->settings.count; i++)
        if (are_one_row(&model->settings.items[setting], &model->settings.items[i]))
            must_succeed(LIST_ADD(menu->elements, i));
    if (menu->elements.count - item.first_element <= LONGEST_UNFOLDED)
        menu->elements.count = item.first_element;
    item.element_count = menu->elements.count - item.first_element;
    for (size_t i = item.first_element; i < menu->elements.count; i++)
        listed[menu->elements.items[i]] = true;
    return item;
}

void menu_init(Menu *menu, const Model *model)
{
    *menu = (Menu){.model = model};
    bool *listed = must(array_new(model->settings.count, sizeof *listed));
    bool has_parts = false;
    size_t last_length = 0;
    for (int starts = 0; starts < 2; starts++) {
        for (size_t i = 0; i < model->settings.count; i++) {
            const Setting *setting = &model->settings.items[i];
            if (is_start(setting) != starts || listed[i])
                continue;
            MenuItem item = fold(menu, i, listed), picker = item;
            picker.picks_part = true;
            picker.setting = item.element_count > 0 ? i : setting->counter;
            if ((setting->counter != NOT_FOUND && !has_parts) ||
                (item.element_count > 0 && item.element_count != last_length))
                must_succeed(LIST_ADD(menu->items, picker));
            has_parts |= setting->counter != NOT_FOUND;
            last_length = item.element_count;
            must_succeed(LIST_ADD(menu->items, item));
        }
    }
    free(listed);
}

void menu_follow_model(Menu *menu, const Model *model)
{
    Menu old = *menu;
    menu_init(menu, model);
    menu->part = old.part;
    menu->top = old.top;
    for (size_t i = 0; old.items.count > 0 && i < menu->items.count; i++)
        if (menu->items.items[i].setting == old.items.items[old.chosen].setting)
            menu->chosen = i;
    menu_destroy(&old);
}

void menu_destroy(Menu *menu)
{
    free(menu->items.items);
    free(menu->elements.items);
    *menu = (Menu){0};
}

/* Of a folded array, from 1. */
static size_t chosen_element(const Menu *menu, MenuItem item)
{
    return menu->part == 0 ? 1 : menu->part < item.element_count ? menu->part : item.element_count;
}

static MenuItem item_at(const Menu *menu, size_t index)
{
    MenuItem item = menu->items.items[index];
    if (item.element_count > 0)
        item.setting = menu->elements.items[item.first_element + chosen_element(menu, item) - 1];
    return item;
}

MenuItem menu_item(const Menu *menu)
{
    return item_at(menu, menu->chosen);
}

size_t menu_part_count(const Menu *menu, const Setup *setup)
{
    MenuItem item = menu_item(menu);
    return item.element_count > 0 ? item.element_count : (size_t)setup_values(setup)[item.setting];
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

static bool starts_a_coordinate(const Model *model, size_t setting)
{
    const Setting *own = &model->settings.items[setting];
    return !own->is_parameter || (own->traits.start && own->counter != NOT_FOUND);
}

MenuLine menu_line(const Menu *menu, const Setup *setup, size_t item, int digits)
{
    MenuItem shown = item_at(menu, item);
    size_t index = shown.setting;
    if (shown.picks_part) {
        size_t part =
            shown.element_count > 0 ? chosen_element(menu, shown) : chosen_part(menu, setup, index);
        return (MenuLine){"which", "one to change", "",
                          part ? number_brief((double)part, 9) : (Numeral){"all"}};
    }
    const Setting *setting = &menu->model->settings.items[index];
    SettingKey key = key_of(menu, setup, index);
    double value = setup_value(setup, key);
    MenuLine line = {"", setting->description, setting->unit.name, {"?"}};
    Text name = {0};
    setup_key_name(setup, key, &name);
    snprintf(line.name, sizeof line.name, "%s%s", text_string(&name),
             starts_a_coordinate(menu->model, index) ? "(0)" : "");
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

/* Relative: far more than sums of decimals are out by, and far less than any press. */
static const double rounding = 1e-9;

double menu_stepped(double value, double change)
{
    return fabs(value + change) < rounding * fabs(change) ? 0 : value + change;
}

static double decade(double value)
{
    return pow(10, floor(log10(fabs(value)) + rounding));
}

/* A unit in the second digit, and the same on the way down as on the way up. Near 0 it follows the
 * usual value instead, so that 0 can be reached and left. */
static double press_size(double value, double usual, double direction)
{
    double least = usual == 0 ? 0.1 : decade(usual) / 10;
    if (value == 0)
        return least;
    if (decade(value) < least * (1 - rounding))
        return decade(value);
    double size = decade(value) / 10;
    if (fabs(value + direction * size) < (1 - rounding) * decade(value))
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
    return number_brief(menu_stepped(value, change), 12);
}

int menu_height(const Menu *menu)
{
    return menu->items.count ? 1 + (int)menu->items.count : 0;
}

size_t menu_item_at(const Menu *menu, int y)
{
    size_t item = (size_t)y - 1 + (size_t)menu->top;
    return y > 0 && item < menu->items.count ? item : NOT_FOUND;
}

/* In a wide panel, the description up to its first comma, if that fits whole. */
static void draw_description(const Canvas *rows, int y, int end, const MenuLine *line)
{
    Text clause = {0};
    text_printf(&clause, "%.*s", (int)strcspn(line->description, ",:;"), line->description);
    int x = (int)fmax(DESCRIPTION_COLUMN,
                      3 + print_width(rows->look, symbols_of(rows->look, line->name).text));
    if (x + print_width(rows->look, text_string(&clause)) < end)
        print(rows, x, y, INK_MUTED, text_string(&clause));
    text_destroy(&clause);
}

void menu_render(Menu *menu, const Setup *setup, const bool *locked, bool has_pointer,
                 const Canvas *canvas)
{
    enum { DESCRIBED_WIDTH = 36 };
    int width = canvas->area.width, count = (int)menu->items.count, chosen = (int)menu->chosen;
    Canvas list = canvas_part(canvas, (Rect){0, 1, width, count});
    Canvas rows = canvas_part(&list, (Rect){0, 0, width - 1, count});
    Canvas heading = canvas_part(canvas, (Rect){0, 0, width - 1, 1});
    int height = list.area.height, margin = height > 2;
    menu->top = panel_scroll(menu->top, chosen - margin, chosen + margin, count, height);
    panel_heading(&heading, 0, "Parameters");
    for (int y = 0; y < height; y++) {
        size_t item = (size_t)menu->top + (size_t)y;
        MenuLine line = menu_line(menu, setup, item, SHOWN_DIGITS);
        Ink ink = panel_pointer(&rows, y, has_pointer && item == menu->chosen);
        ink = locked[item_at(menu, item).setting] ? INK_MUTED : ink;
        int end = panel_row(&rows, y, (PanelRow){line.name, line.value.text, line.unit, ink, ink});
        if (width >= DESCRIBED_WIDTH)
            draw_description(&rows, y, end, &line);
    }
    panel_scrollbar(&list, menu->top, count);
}
