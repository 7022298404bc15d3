#include "lab/picker.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "draw/must.h"
#include "draw/print.h"
#include "lab/panel.h"

enum { NARROWEST_WITH_PREVIEW = 50, WIDEST_TEXT = 90 };

static const double rest_seconds = 1;

void picker_open(Picker *picker, const char *name)
{
    *picker = (Picker){.previewed = NOT_FOUND};
    must_succeed(catalogue_init(&picker->catalogue));
    for (size_t i = 0; i < picker->catalogue.entries.count; i++)
        if (strcmp(picker->catalogue.entries.items[i].name, name) == 0)
            picker->chosen = i;
}

void picker_close(Picker *picker)
{
    experiment_free(picker->preview);
    catalogue_destroy(&picker->catalogue);
    *picker = (Picker){0};
}

const char *picker_name(const Picker *picker)
{
    return picker->catalogue.entries.items[picker->chosen].name;
}

/* Not on each key, so that a held arrow runs through the list without loading what it passes. */
static void load_preview(Picker *picker)
{
    if (picker->previewed == picker->chosen)
        return;
    experiment_free(picker->preview);
    picker->previewed = picker->chosen;
    picker->rested = 0;
    System *system = system_load(picker_name(picker), &picker->error);
    picker->preview = system ? experiment_new(system, NULL, (Stepping){0}, &picker->error) : NULL;
    if (!picker->preview)
        system_free(system);
}

void picker_tick(Picker *picker, double seconds, size_t budget)
{
    load_preview(picker);
    Experiment *preview = picker->preview;
    if (!preview)
        return;
    picker->rested = experiment_has_ended(preview) ? picker->rested + seconds : 0;
    if (picker->rested > rest_seconds)
        experiment_restart(preview, NULL, &picker->error);
    preview->goal = sim_time(preview->sim) + seconds * preview->time_scale;
    experiment_advance(preview, &budget);
    stage_follow(&preview->stage, preview->sim, seconds, budget / 2);
}

static bool starts_topic(const Picker *picker, size_t entry)
{
    const CatalogueEntry *entries = picker->catalogue.entries.items;
    return entry == 0 || strcmp(entries[entry].topic, entries[entry - 1].topic) != 0;
}

/* Each topic has a heading, after a blank row. */
static int rows_before(const Picker *picker, size_t entry)
{
    return entry > 0 && starts_topic(picker, entry) ? 3 : 1;
}

static int row_of(const Picker *picker, size_t entry)
{
    int row = 0;
    for (size_t i = 0; i <= entry; i++)
        row += rows_before(picker, i);
    return row;
}

size_t picker_entry_at(const Picker *picker, int x, int y)
{
    int row = picker->list.y - picker->top;
    for (size_t i = 0; i < picker->catalogue.entries.count && rect_holds(picker->list, x, y); i++) {
        row += rows_before(picker, i);
        if (row == y)
            return i;
    }
    return NOT_FOUND;
}

static void draw_list(Picker *picker, const Canvas *canvas)
{
    size_t count = picker->catalogue.entries.count;
    int chosen = row_of(picker, picker->chosen), rows = row_of(picker, count - 1) + 1;
    picker->list = canvas->area;
    picker->top = panel_scroll(picker->top, chosen - 1, chosen + (canvas->area.height > 3), rows,
                               canvas->area.height);
    Canvas names = canvas_part(canvas, (Rect){0, 0, canvas->area.width - 2, canvas->area.height});
    int y = -picker->top;
    for (size_t i = 0; i < count; i++) {
        const CatalogueEntry *entry = &picker->catalogue.entries.items[i];
        y += rows_before(picker, i);
        if (starts_topic(picker, i)) {
            char topic[128];
            snprintf(topic, sizeof topic, "%s", entry->topic);
            topic[0] = (char)toupper((unsigned char)topic[0]);
            panel_heading(&names, y - 1, topic);
        }
        print_within(&names, 2, y, names.area.width, panel_pointer(&names, y, i == picker->chosen),
                     entry->name);
    }
    panel_scrollbar(canvas, picker->top, rows);
}

static void draw_preview(Picker *picker, const Canvas *canvas)
{
    int width = canvas->area.width, height = canvas->area.height;
    Canvas words = canvas_part(canvas, (Rect){0, 0, (int)fmin(width, WIDEST_TEXT), height});
    load_preview(picker);
    if (!picker->preview) {
        Text message = {0};
        error_describe(&picker->error, "", "", &message);
        print_wrapped(&words, 0, INK_ERROR, text_string(&message));
        text_destroy(&message);
        return;
    }
    const System *system = picker->preview->system;
    print_within(&words, 0, 0, width, INK_STRONG,
                 system->model->title[0] ? system->model->title : system->name);
    words.area.height = height / 2;
    int y = (int)fmin(print_prose(&words, 1, INK_MUTED, system->model->about), words.area.height);
    Canvas picture = canvas_part(canvas, (Rect){0, y + 1, width, height});
    if (stage_is_empty(&picker->preview->stage))
        print_centred(&picture, picture.area.height / 2, INK_MUTED,
                      "It has no picture, and opens on its plots.");
    else
        stage_render(&picker->preview->stage, &picture, NULL, 0);
}

void picker_render(Picker *picker, const Canvas *canvas)
{
    int width = canvas->area.width, height = canvas->area.height;
    int list_width =
        width < NARROWEST_WITH_PREVIEW ? width - 1 : (int)fmin(fmax(width / 5.0, 25), 34);
    Canvas list = canvas_part(canvas, (Rect){1, 0, list_width, height});
    Canvas preview = canvas_part(canvas, (Rect){list_width + 3, 0, width - list_width - 4, height});
    draw_list(picker, &list);
    if (preview.area.width > 0)
        draw_preview(picker, &preview);
}
