#include "lab/picker.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "core/base/document.h"
#include "core/base/utf8.h"
#include "draw/must.h"
#include "draw/print.h"
#include "lab/lesson/lesson.h"

enum { NARROWEST_WITH_PREVIEW = 50, WIDEST_TEXT = 90, LIST_WIDTH = 32, LONGEST_SEARCH = 24 };

static const double rest_seconds = 1;

/* Reads the line without compiling the file, as there may be hundreds. */
static const char *title_in(const char *source, const char *otherwise, Arena *arena)
{
    for (Span rest = span_of(source); !span_is_empty(rest);) {
        Span line = span_trimmed(span_take_line(&rest));
        if (!span_is(span_take_keyword(&line), "title"))
            continue;
        line = span_trimmed(line);
        span_unquote(&line);
        if (!span_is_empty(line) && span_peek(line) != '=')
            return must(arena_string(arena, line.start, (size_t)(line.end - line.start)));
    }
    return otherwise;
}

/* A catalogue starts with the built-in entries, in their order. */
static void add_entries(Picker *picker, const Catalogue *catalogue, const Builtin *embedded,
                        bool own)
{
    bool lessons = catalogue == &picker->lessons;
    for (size_t i = 0; i < catalogue->entries.count; i++) {
        const CatalogueEntry *entry = &catalogue->entries.items[i];
        if ((entry->path != NULL) != own)
            continue;
        Text file = {0};
        Error ignored;
        if (own)
            document_read(entry->path, &file, &ignored);
        const char *title = title_in(own ? text_string(&file) : embedded[i].source, entry->name,
                                     &picker->catalogue.arena);
        const char *topic = !own ? entry->topic : lessons ? "local lessons" : "local models";
        must_succeed(LIST_ADD(picker->entries, (PickerEntry){entry->name, topic, title, lessons}));
        text_destroy(&file);
    }
}

static bool find_entry(Picker *picker, const char *name, bool is_lesson)
{
    for (size_t i = 0; i < picker->entries.count; i++) {
        const PickerEntry *entry = &picker->entries.items[i];
        if (entry->is_lesson == is_lesson && (!*name || strcmp(entry->name, name) == 0)) {
            picker->chosen = i;
            return true;
        }
    }
    return false;
}

bool picker_find_lesson(Picker *picker, const char *name)
{
    return find_entry(picker, name, true);
}

void picker_open(Picker *picker, const char *name)
{
    *picker = (Picker){.previewed = NOT_FOUND};
    must_succeed(catalogue_init(&picker->catalogue) && lesson_catalogue_init(&picker->lessons));
    add_entries(picker, &picker->lessons, builtin_lessons, true);
    add_entries(picker, &picker->lessons, builtin_lessons, false);
    add_entries(picker, &picker->catalogue, builtins, true);
    add_entries(picker, &picker->catalogue, builtins, false);
    if (name && !find_entry(picker, name, false))
        find_entry(picker, builtins[0].name, false);
}

void picker_close(Picker *picker)
{
    experiment_free(picker->preview);
    catalogue_destroy(&picker->catalogue);
    catalogue_destroy(&picker->lessons);
    text_destroy(&picker->about);
    free(picker->entries.items);
    text_destroy(&picker->search);
    *picker = (Picker){0};
}

static bool holds(const char *text, const char *part)
{
    size_t length = strlen(part);
    while (*text && strncasecmp(text, part, length) != 0)
        text++;
    return *text || length == 0;
}

static bool is_listed(const Picker *picker, size_t index)
{
    const PickerEntry *entry = &picker->entries.items[index];
    const char *search = text_string(&picker->search);
    return holds(entry->title, search) || holds(entry->name, search) || holds(entry->topic, search);
}

const PickerEntry *picker_entry(const Picker *picker)
{
    return is_listed(picker, picker->chosen) ? &picker->entries.items[picker->chosen] : NULL;
}

void picker_move(Picker *picker, Move move)
{
    /* From a system, Home goes to the first system, which scripts rely on. */
    if (move == MOVE_FIRST && picker->search.length == 0 && !picker->searching &&
        find_entry(picker, "", picker->entries.items[picker->chosen].is_lesson))
        return;
    size_t count = 0, place = 0;
    for (size_t i = 0; i < picker->entries.count; i++) {
        place = i == picker->chosen ? count : place;
        count += is_listed(picker, i);
    }
    place = count ? panel_move(place, count, move, true) : 0;
    for (size_t i = 0; i < picker->entries.count; i++)
        if (is_listed(picker, i) && place-- == 0)
            picker->chosen = i;
}

bool picker_search_for(Picker *picker, const char *text)
{
    text_add(&picker->search, text);
    picker_move(picker, MOVE_FIRST);
    picker->searching = picker_entry(picker) != NULL;
    if (!picker->searching)
        text_clear(&picker->search);
    return picker->searching;
}

bool picker_type(Picker *picker, Input input)
{
    Text *search = &picker->search;
    if (input.kind == INPUT_CHARACTER && !input.control) {
        if (search->length < LONGEST_SEARCH)
            text_add_character(search, utf8_harmless(input.character));
        picker->searching = true;
        picker_move(picker, MOVE_FIRST);
        return true;
    }
    if (!picker->searching || (input.kind != INPUT_BACKSPACE && input.kind != INPUT_ESCAPE))
        return false;
    size_t characters = utf8_count(text_string(search), search->length);
    size_t kept = input.kind == INPUT_BACKSPACE && characters > 0 ? characters - 1 : 0;
    while (search->length > 0 && utf8_count(search->bytes, search->length) > kept)
        search->bytes[--search->length] = '\0';
    picker->searching = kept > 0;
    return true;
}

static System *load_entry(const PickerEntry *entry, Text *about, Error *error)
{
    Lesson *lesson = entry->is_lesson ? lesson_load(entry->name, error) : NULL;
    System *system = lesson             ? lesson_system(lesson, "", error)
                     : entry->is_lesson ? NULL
                                        : system_load(entry->name, error);
    text_clear(about);
    text_add(about, lesson ? lesson->about : system ? system->model->about : "");
    lesson_free(lesson);
    return system;
}

/* Not on each key, so that a held arrow runs through the list without loading what it passes. */
static void load_preview(Picker *picker)
{
    if (picker->previewed == picker->chosen)
        return;
    experiment_free(picker->preview);
    picker->previewed = picker->chosen;
    picker->rested = 0;
    System *system =
        load_entry(&picker->entries.items[picker->chosen], &picker->about, &picker->error);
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

/* How far down an entry lies from the one listed before it. A topic has a blank row and a heading.
 * Call it for each entry in turn, with `topic` NULL at first. */
static int rows_before(const Picker *picker, size_t entry, const char **topic)
{
    if (!is_listed(picker, entry))
        return 0;
    const char *before = *topic;
    *topic = picker->entries.items[entry].topic;
    return before && strcmp(before, *topic) != 0 ? 3 : 1;
}

static int row_of(const Picker *picker, size_t entry)
{
    const char *topic = NULL;
    int row = 0;
    for (size_t i = 0; i <= entry; i++)
        row += rows_before(picker, i, &topic);
    return row;
}

size_t picker_entry_at(const Picker *picker, int x, int y)
{
    const char *topic = NULL;
    int row = picker->list.y - picker->top;
    for (size_t i = 0; i < picker->entries.count && rect_holds(picker->list, x, y); i++) {
        row += rows_before(picker, i, &topic);
        if (row == y && is_listed(picker, i))
            return i;
    }
    return NOT_FOUND;
}

static void draw_list(Picker *picker, const Canvas *canvas)
{
    int chosen = row_of(picker, picker->chosen), height = canvas->area.height;
    int rows = row_of(picker, picker->entries.count - 1) + 1, y = 0;
    picker->list = canvas->area;
    picker->top = panel_scroll(picker->top, chosen - 1, chosen + height / 3, rows, height);
    Canvas names = canvas_part(canvas, (Rect){0, 0, canvas->area.width - 2, height});
    const char *topic = NULL;
    for (size_t i = 0; i < picker->entries.count; i++) {
        int gap = rows_before(picker, i, &topic), row = (y += gap) - picker->top;
        if (gap == 0)
            continue;
        if (gap > 1 || y == 1) {
            char heading[128];
            snprintf(heading, sizeof heading, "%s", topic);
            heading[0] = (char)toupper((unsigned char)heading[0]);
            panel_heading(&names, row - 1, heading);
        }
        print_within(&names, 2, row, names.area.width,
                     panel_pointer(&names, row, i == picker->chosen),
                     picker->entries.items[i].title);
    }
    if (!topic)
        print_wrapped(&names, 0, INK_MUTED, "Nothing has that in its name.");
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
    const PickerEntry *entry = picker_entry(picker);
    int x = print_within(&words, 0, 0, width, INK_STRONG, entry->title) + 2;
    if (entry->title != entry->name && x + print_width(words.look, entry->name) <= words.area.width)
        print(&words, x, 0, INK_FAINT, entry->name);
    words.area.height = height / 2;
    int y = (int)fmin(print_prose(&words, 1, INK_MUTED, text_string(&picker->about)),
                      words.area.height);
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
        width < NARROWEST_WITH_PREVIEW ? width - 1 : (int)fmin(width * 0.4, LIST_WIDTH);
    Canvas list = canvas_part(canvas, (Rect){1, 0, list_width, height});
    Canvas preview = canvas_part(canvas, (Rect){list_width + 3, 0, width - list_width - 4, height});
    draw_list(picker, &list);
    if (preview.area.width > 0 && picker_entry(picker))
        draw_preview(picker, &preview);
}
