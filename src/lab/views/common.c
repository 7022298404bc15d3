#include "lab/views/common.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

enum { PARAGRAPH_WIDTH = 56, FEWEST_SAMPLES = 30 };

Canvas take_top(Canvas *canvas, int rows)
{
    Rect area = canvas->area;
    Canvas taken = canvas_part(canvas, (Rect){0, 0, area.width, rows});
    *canvas = canvas_part(canvas, (Rect){0, taken.area.height, area.width, area.height});
    return taken;
}

Canvas take_bottom(Canvas *canvas, int rows)
{
    Canvas rest = *canvas;
    *canvas = take_top(&rest, rows < rest.area.height ? rest.area.height - rows : 0);
    return rest;
}

static Canvas inset(const Canvas *canvas, int margin)
{
    return canvas_part(canvas,
                       (Rect){margin, 0, canvas->area.width - 2 * margin, canvas->area.height});
}

static int rows_needed(const Canvas *canvas, const char *text)
{
    Canvas measure = *canvas;
    measure.area.height = 0;
    return canvas->area.width > 0 ? print_wrapped(&measure, 0, INK_TEXT, text) : 0;
}

static void say(Canvas *canvas, Canvas (*take)(Canvas *, int), Ink ink, const char *text)
{
    Canvas column = inset(canvas, 1);
    Canvas rows = take(canvas, rows_needed(&column, text));
    rows = inset(&rows, 1);
    print_wrapped(&rows, 0, ink, text);
}

void say_above(Canvas *canvas, Ink ink, const char *text)
{
    say(canvas, take_top, ink, text);
}

void say_below(Canvas *canvas, Ink ink, const char *text)
{
    say(canvas, take_bottom, ink, text);
}

/* The core's messages are phrases, and one that starts with a name must keep its case. */
static void add_as_sentence(const char *phrase, Text *out)
{
    static const char *const openings[] = {"cannot ", "no ", "the ", "there ", "this "};
    for (size_t i = 0; i < COUNT(openings) && out->length == 0; i++)
        if (strncmp(phrase, openings[i], strlen(openings[i])) == 0)
            text_add_character(out, (uint32_t)toupper(*phrase++));
    text_add(out, phrase);
    text_add(out, *phrase && !strchr(".?", phrase[strlen(phrase) - 1]) ? "." : "");
}

void explain_absence(const Canvas *canvas, const char *headline, const char *reason)
{
    int spare = canvas->area.width - PARAGRAPH_WIDTH;
    Canvas column = inset(canvas, spare > 4 ? spare / 2 : 2);
    int top = (canvas->area.height - 2 - rows_needed(&column, reason)) / 2;
    top = print_wrapped(&column, top > 0 ? top : 0, INK_STRONG, headline);

    Text sentence = {0};
    add_as_sentence(reason, &sentence);
    print_wrapped(&column, top + 1, INK_TEXT, text_string(&sentence));
    text_destroy(&sentence);
}

bool is_small_enough(const Sim *sim, size_t limit, const char *command, Error *error)
{
    return sim_degrees(sim) <= limit || error_set(error,
                                                  "this view takes up to %zu coordinates, and "
                                                  "the system has %zu; use `pendula %s` instead",
                                                  limit, sim_degrees(sim), command);
}

size_t step_round(size_t choice, size_t count, int which)
{
    return count ? (choice + (which % 2 ? count - 1 : 1)) % count : 0;
}

size_t step_column(const Sim *sim, size_t column, int which)
{
    size_t count = sim_column_count(sim) - 1;
    for (size_t tried = 0; tried < count; tried++) {
        column = 1 + step_round(column - 1, count, which);
        if (!secrecy_hides_column(sim, column))
            break;
    }
    return column;
}

Plane plane_of(const Sim *sim, size_t column)
{
    size_t n = sim_degrees(sim);
    return (Plane){column, column >= 1 && column <= n ? column + n : step_column(sim, column, 0)};
}

static size_t find_column(const Sim *sim, const char *name, size_t length, Error *error)
{
    bool primed = name[length - 1] == '\'';
    Text spelt = {0};
    text_add_bytes(&spelt, name, length - primed);
    text_add(&spelt, primed ? "_dot" : "");
    size_t column = sim_find_column(sim, text_string(&spelt), error);
    text_destroy(&spelt);
    return column;
}

size_t read_columns(const Sim *sim, const char *text, size_t least, size_t most, size_t *columns,
                    Error *error)
{
    size_t count = 0;
    for (text += strspn(text, ", "); *text && count < most; text += strspn(text, ", ")) {
        size_t length = strcspn(text, ", ");
        columns[count] = find_column(sim, text, length, error);
        if (columns[count++] == NOT_FOUND)
            return 0;
        text += length;
    }
    if (count >= least && !*text)
        return count;
    if (least == most)
        error_set(error, most == 1 ? "give one name" : "give two names, such as x, x_dot");
    else
        error_set(error, "give from %zu to %zu names", least, most);
    return 0;
}

void ask_for_plane(Lab *lab, Plane plane, Answer answer, void *target)
{
    const Column *columns = sim_columns(lab_sim(lab));
    Text names = {0};
    text_printf(&names, "%s, %s", columns[plane.x].name, columns[plane.y].name);
    lab_ask(lab, "Across, and up", text_string(&names), answer, target);
    text_destroy(&names);
}

void plane_step_across(void *target, int which)
{
    PlaneView *view = target;
    const Sim *sim = lab_sim(view->lab);
    view->plane = plane_of(sim, step_column(sim, view->plane.x, which));
}

void plane_step_up(void *target, int which)
{
    PlaneView *view = target;
    view->plane.y = step_column(lab_sim(view->lab), view->plane.y, which);
}

bool take_plane(void *target, const char *text, Error *error)
{
    PlaneView *view = target;
    size_t columns[2];
    if (!read_columns(lab_sim(view->lab), text, 2, 2, columns, error))
        return false;
    view->plane = (Plane){columns[0], columns[1]};
    return true;
}

void plane_ask(void *target, int which)
{
    (void)which;
    PlaneView *view = target;
    ask_for_plane(view->lab, view->plane, take_plane, view);
}

Series series_between(const History *history, Plane plane, double from, double to, Samples *store)
{
    double rows = (double)history->count, first = (double)history->first;
    size_t begin = (size_t)fmin(fmax(floor(from / history->interval) - first, 0), rows);
    size_t end = (size_t)fmin(fmax(ceil(to / history->interval) - first + 1, (double)begin), rows);
    size_t count = end - begin;
    must_succeed(array_reserve(&store->items, &store->capacity, 2 * count + 2, sizeof(double)));
    for (size_t i = 0; i < count; i++) {
        const double *row = history_row(history, begin + i);
        store->items[2 * i] = row[plane.x];
        store->items[2 * i + 1] = row[plane.y];
    }
    return (Series){store->items, store->items + 1, count, 2};
}

const double *cursor_row(const Lab *lab)
{
    const PlotCursor *cursor = &lab_apparatus(lab)->cursor;
    return cursor->out ? history_row(lab_history(lab), cursor->row) : NULL;
}

const double *mark_row(const Lab *lab)
{
    const PlotCursor *cursor = &lab_apparatus(lab)->cursor;
    return cursor->out && cursor->marked ? history_row(lab_history(lab), cursor->mark) : NULL;
}

bool read_cursor(const Lab *lab, const size_t *columns, const double *zeros, size_t count,
                 Measurements *readings)
{
    const double *row = cursor_row(lab), *mark = mark_row(lab);
    for (int plain = !mark; row && plain < 2; plain++) {
        for (size_t i = 0; i <= count; i++) {
            size_t index = i ? columns[i - 1] : 0;
            const Column *column = &sim_columns(lab_sim(lab))[index];
            double value = row[index] - (!plain ? mark[index] : i && zeros ? zeros[i - 1] : 0);
            char name[LONGEST_NAME];
            snprintf(name, sizeof name, "%s%s", plain ? "" : "d", column->name);
            measurements_add(readings, name,
                             plain && column->wraps ? remainder(value, 2 * M_PI) : value,
                             column->unit);
        }
    }
    return row != NULL;
}

double zoom_span(const History *history, double seconds, int which)
{
    double samples = seconds / history->interval;
    if (which % 2)
        return samples < (double)history->capacity ? seconds * 2 : seconds;
    return samples > 2 * FEWEST_SAMPLES ? seconds / 2 : seconds;
}
