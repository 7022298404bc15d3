/* The menu of a system's parameters and starting values. */
#pragma once

#include "core/system/setup.h"
#include "draw/canvas.h"
#include "draw/number.h"

/* A setting, or the choice of which part (a link of a chain, an element of a long array) the rows
 * of its kind are about. */
typedef struct {
    size_t setting; /* for a choice of part, the setting that counts them */
    bool picks_part;
    size_t first_element, element_count; /* in Menu.elements, if it is a folded array */
} MenuItem;

/* Zeroed it is empty. */
typedef struct {
    const Model *model;
    LIST(MenuItem) items;
    LIST(size_t) elements; /* settings */
    size_t chosen;
    size_t part; /* from 1; 0 is all */
    int top;
} Menu;

void menu_init(Menu *menu, const Model *model);
void menu_destroy(Menu *menu);

/* Takes up the same model built for other counts, and keeps the choice where it can. */
void menu_follow_model(Menu *menu, const Model *model);

/* These need a menu that is not empty. */
size_t menu_part_count(const Menu *menu, const Setup *setup); /* of the chosen choice of part */
MenuItem menu_item(const Menu *menu);
SettingKey menu_key(const Menu *menu, const Setup *setup);

/* The chosen item's name, description and value with its unit; a hidden value is "?". */
typedef struct {
    char name[64];
    const char *description, *unit;
    Numeral value;
} MenuLine;

MenuLine menu_line(const Menu *menu, const Setup *setup, size_t item, int digits);

/* The chosen setting's value after that many presses of an arrow, as one would type it. The size of
 * a press suits the value, and near 0 the `usual` one, which is in SI. */
Numeral menu_nudged(const Menu *menu, const Setup *setup, double usual, double presses);

/* With its heading. */
int menu_height(const Menu *menu);

/* `locked` is by setting. */
void menu_render(Menu *menu, const Setup *setup, const bool *locked, bool has_pointer,
                 const Canvas *canvas);

/* The item in that row of the last render, or NOT_FOUND. */
size_t menu_item_at(const Menu *menu, int y);

/* Their sum, but 0 where only rounding is left. */
double menu_stepped(double value, double change);
