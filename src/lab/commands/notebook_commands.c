/* Writing readings down, and making a graph of them. */
#include <stdlib.h>
#include <string.h>

#include "lab/commands/named_command.h"
#include "lab/state.h"

enum { MOST_VARIED = 100 };

static void open_notebook(Lab *lab)
{
    size_t tab = tab_named("notebook");
    if (lab->experiment && tabs_offer(&lab->tabs, tab))
        lab_show_tab(lab, tab);
}

static bool toggle_notebook(Call call)
{
    Lab *lab = call.lab;
    if (lab->tabs.current != tab_named("notebook"))
        return lab_command(lab, "view notebook", call.error);
    lab_show_tab(lab, lab->tabs.previous);
    return true;
}

static bool note(Call call)
{
    return lab_note_reading(call.lab, call.error);
}

static bool read_range(Call call, SettingKey key, const char *range, Variation *variation)
{
    const char *first = strchr(range, ':'), *second = first ? strchr(first + 1, ':') : NULL;
    char *end = NULL;
    long count = second ? strtol(second + 1, &end, 10) : 0;
    if (!second || !span_is_finished(span_of(end)) || count < 2 || count > MOST_VARIED)
        return error_set(call.error,
                         "give FROM:TO:COUNT, with 2 to %d values, as in 'vary l = 1:3:5'",
                         MOST_VARIED);
    *variation = (Variation){.key = key, .count = (size_t)count};
    return call_evaluate(call, key, (Span){range, first}, &variation->from) &&
           call_evaluate(call, key, (Span){first + 1, second}, &variation->to);
}

static bool vary(Call call)
{
    SettingKey key;
    Variation variation = {0};
    const char *range = call_read_key(call, &key);
    if (!range || !read_range(call, key, range, &variation) ||
        !lab_begin_variation(call.lab, variation, call.error))
        return false;
    open_notebook(call.lab);
    return true;
}

static bool is_plottable(const Notebook *notebook, const Text *expression, Error *error)
{
    Calculation calculation;
    bool sound =
        calculation_compile(&calculation, &notebook->columns, text_string(expression), error);
    calculation_destroy(&calculation);
    return sound;
}

/* What is to be plotted may not have been measured yet, if the page is still to be filled. */
static bool plot(Call call)
{
    Notebook *notebook = &call.lab->notebook;
    Span whole = span_of(call.text), up, across;
    if (!span_split(whole, "against", &up, &across) && !span_split(whole, "vs", &up, &across))
        return error_set(call.error, "say what against what, as in 'plot period^2 against l'");
    Text y = {0}, x = {0};
    text_add_bytes(&y, up.start, (size_t)(up.end - up.start));
    text_add_bytes(&x, across.start, (size_t)(across.end - across.start));
    bool early =
        call.author || notebook->notes.count == notebook->page || call.lab->variation.count > 0;
    bool sound =
        (x.length > 0 && y.length > 0) || error_set(call.error, "each axis needs a quantity");
    sound = sound && (early || (is_plottable(notebook, &y, call.error) &&
                                is_plottable(notebook, &x, call.error)));
    text_destroy(sound ? &notebook->up : &y);
    text_destroy(sound ? &notebook->across : &x);
    if (!sound)
        return false;
    notebook->up = y;
    notebook->across = x;
    if (!call.author || notebook->notes.count > notebook->page)
        open_notebook(call.lab);
    return true;
}

static void offer_noted(const Lab *lab, Completions *completions)
{
    size_t columns[MOST_MEASUREMENTS];
    size_t count = notebook_shown_columns(&lab->notebook, lab->notebook.page, columns);
    for (size_t i = 0; i < count; i++)
        completions_offer(completions, lab->notebook.columns.items[columns[i]].name);
    completions_offer(completions, "against");
}

static bool fit_line(Call call)
{
    call.lab->notebook.fitted = call.choice != 1;
    if (!call.author || notebook_rows(&call.lab->notebook) > 0)
        open_notebook(call.lab);
    return true;
}

static bool strike(Call call)
{
    Notebook *notebook = &call.lab->notebook;
    char *end;
    unsigned long row = strtoul(call.text, &end, 10);
    if (*end || row < 1 || row > notebook->notes.count - notebook->page)
        return error_set(call.error, "the notebook has no such row");
    notebook->notes.items[notebook->page + row - 1].struck ^= true;
    return true;
}

static bool turn_page(Call call)
{
    notebook_turn_page(&call.lab->notebook);
    return true;
}

static bool copy(Call call)
{
    Lab *lab = call.lab;
    if (notebook_rows(&lab->notebook) == 0)
        return error_set(call.error, "the notebook is empty; W writes a reading down");
    text_clear(&lab->messages.sheet);
    notebook_write(&lab->notebook, lab->notebook.page, false, "", &lab->messages.sheet);
    lab_request(lab, LAB_WANTS_COPY);
    return true;
}

static const NamedCommand commands[] = {
    {"note", .keys = "W", .hint = "write down", .help = "write the reading in the notebook",
     .needs = NEEDS_SYSTEM, .run = note},
    {"notebook", .keys = "O", .hint = "notebook", .help = "open the notebook, or go back from it",
     .needs = NEEDS_SYSTEM, .run = toggle_notebook},
    {"vary", ARGUMENT_FORMULA, "NAME = FROM:TO:COUNT", "l = 1:3:5",
     .help = "note the gates or the period for each value", .needs = NEEDS_SYSTEM, .run = vary,
     .offer = offer_settings},
    {"plot", ARGUMENT_FORMULA, "Y against X", "period^2 against l",
     .help = "choose the notebook's graph", .run = plot, .offer = offer_noted},
    {"line", ARGUMENT_CHOICE, "on|off", .help = "fit a straight line to it", .run = fit_line},
    {"strike", ARGUMENT_FORMULA, "ROW", "2", .help = "strike a row out, or back in", .run = strike},
    {"page", .help = "turn to a fresh page", .run = turn_page},
    {"copy", .help = "copy the page to your own clipboard", .run = copy},
};

const CommandGroup notebook_commands = {"Notebook", commands, COUNT(commands)};
