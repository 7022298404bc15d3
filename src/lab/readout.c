#include "lab/readout.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "draw/number.h"
#include "draw/print.h"
#include "lab/panel.h"

enum { ENERGY_ROWS = 6, LABEL_WIDTH = 12, DIGITS = 4 };

static const double good_error = 1e-4, bad_error = 1e-2, rounding_noise = 1e-11;

static void take_reading(Readout *readout, const Sim *sim, size_t column)
{
    if (readout->count == MOST_READINGS)
        return;
    double value = sim_values(sim)[column] / sim_columns(sim)[column].unit.factor;
    double *peak = &readout->readings[readout->count].peak;
    if (isfinite(value))
        *peak = fmax(fabs(value), *peak * 0.995); /* a spike is forgotten in a minute or so */
    readout->readings[readout->count].column = column;
    readout->readings[readout->count++].value = value;
}

void readout_take(Readout *readout, const Sim *sim)
{
    readout->t = sim_time(sim);
    readout->ledger = sim_ledger(sim);
    readout->peak_energy = fmax(readout->peak_energy, readout->ledger.kinetic);
    readout->count = 0;
    size_t n = sim_degrees(sim);
    for (size_t i = slice_end(sim_places(sim)->v); i < sim_column_count(sim); i++)
        if (sim_columns(sim)[i].role == COLUMN_MULTIPLIER ||
            sim_columns(sim)[i].role == COLUMN_WATCH)
            take_reading(readout, sim, i);
    readout->watch_count = readout->count;
    for (size_t i = 1; i <= 2 * n && i <= MOST_READINGS; i++)
        take_reading(readout, sim, i);
}

int readout_height(const Readout *readout)
{
    return ENERGY_ROWS + readout->ledger.jacobi +
           (readout->watch_count ? 1 + (int)readout->watch_count : 0);
}

static void draw_figure(const Canvas *canvas, int y, const char *label, Ink ink, const char *figure,
                        const char *unit, int unit_width)
{
    int unit_x = canvas->area.width - unit_width;
    int figure_x = print_right(canvas, unit_x - 1, y, ink, figure);
    print_within(canvas, unit_x, y, unit_width, INK_MUTED, unit);
    print_within(canvas, 2, y, figure_x - 3, INK_TEXT, label);
}

static void draw_bar(const Canvas *canvas, int y, int width, double share, Ink ink)
{
    int halves = (int)lround(2 * width * fmin(fmax(share, 0), 1));
    for (int i = 0; i < width; i++) {
        int filled = halves - 2 * i;
        if (filled > 0)
            canvas_put(canvas, LABEL_WIDTH + i, y,
                       filled > 1 ? canvas_glyph(canvas, U'━', '#')
                                  : canvas_glyph(canvas, U'╸', '='),
                       ink);
        else
            canvas_put(canvas, LABEL_WIDTH + i, y, canvas_glyph(canvas, U'┈', '.'), INK_FAINT);
    }
}

/* A hidden g would be plain to read from m g l. */
static bool hides_something(const Sim *sim)
{
    const Model *model = sim_system(sim)->model;
    for (size_t i = 0; i < model->settings.count; i++)
        if (model->settings.items[i].hidden)
            return true;
    return false;
}

static Unit energy_unit(const Sim *sim)
{
    size_t column = slice_end(sim_places(sim)->v);
    while (sim_columns(sim)[column].role != COLUMN_ENERGY)
        column++;
    return sim_columns(sim)[column].unit;
}

/* Both bars are on one scale, the potential's from its lowest, so what one gains the other loses.
 */
static int draw_energy(Ledger ledger, const Sim *sim, const MotionBounds *reach,
                       const Canvas *canvas)
{
    const struct {
        const char *label;
        double value;
        Ink ink;
    } rows[] = {{"kinetic", ledger.kinetic, INK_KINETIC},
                {"potential", ledger.potential, INK_POTENTIAL},
                {ledger.jacobi ? "T + V" : NULL, ledger.kinetic + ledger.potential, INK_TEXT},
                {ledger.jacobi ? "Jacobi integral" : "total", ledger.energy, INK_STRONG},
                {"work put in", ledger.work, INK_TEXT}};
    Unit unit = energy_unit(sim);
    double span = fmax(reach->most_kinetic, reach->most_potential - reach->least_potential);
    double scale = fmax(span, fmax(fabs(reach->most_potential), fabs(reach->least_potential)));
    int y = 0, unit_width = (int)fmax(print_width(canvas->look, unit.name), 1);
    bool hidden = hides_something(sim);

    panel_heading(canvas, y++, "Energy");
    for (size_t i = 0; i < COUNT(rows); i++) {
        Numeral figure = number_steady(rows[i].value / unit.factor, scale / unit.factor, DIGITS);
        if (rows[i].label)
            draw_figure(canvas, y++, rows[i].label, rows[i].ink, hidden ? "?" : figure.text,
                        unit.name, unit_width);
    }
    Numeral longest = number_steady(-scale / unit.factor, scale / unit.factor, DIGITS);
    int width =
        canvas->area.width - LABEL_WIDTH - print_width(canvas->look, longest.text) - unit_width - 2;
    draw_bar(canvas, 1, width, ledger.kinetic / span, INK_KINETIC);
    draw_bar(canvas, 2, width, (ledger.potential - reach->least_potential) / span, INK_POTENTIAL);

    double error = fabs(ledger.error);
    Ink ink = error < good_error ? INK_GOOD : error < bad_error ? INK_WARNING : INK_ERROR;
    draw_figure(canvas, y++, "error", ink, number_brief(error, error < bad_error ? 1 : 2).text, "",
                unit_width);
    return y;
}

/* Not an atom, whose true readings would pass for rounding noise. */
static bool is_everyday(const Readout *readout)
{
    return readout->peak_energy > 1e-6;
}

MenuLine readout_line(const Readout *readout, const Sim *sim, int digits)
{
    const Column *column = &sim_columns(sim)[readout->readings[readout->chosen - 1].column];
    MenuLine line = {"", "", column->unit.name,
                     number_brief(readout->readings[readout->chosen - 1].value, digits)};
    snprintf(line.name, sizeof line.name, "%s", column->name);
    const Model *model = sim_system(sim)->model;
    for (size_t i = 0; i < model->watches.count; i++)
        if (strcmp(model->watches.items[i].name, column->name) == 0)
            line.description = model->watches.items[i].description;
    return line;
}

/* Starts in row `y`, which may be negative to scroll. */
static void draw_readings(const Readout *readout, const Sim *sim, size_t from, size_t to, int y,
                          const Canvas *canvas)
{
    int unit_width = 1;
    for (size_t i = from; i < to; i++) {
        Unit unit = sim_columns(sim)[readout->readings[i].column].unit;
        unit_width = (int)fmax(unit_width, fmin(print_width(canvas->look, unit.name), 10));
    }
    for (size_t i = from; i < to; i++, y++) {
        const Column *column = &sim_columns(sim)[readout->readings[i].column];
        double value = readout->readings[i].value, peak = readout->readings[i].peak;
        bool noise = peak < rounding_noise && is_everyday(readout) && value != 0;
        char name[64];
        panel_spell_name(column->name, name, sizeof name);
        draw_figure(canvas, y, column->role == COLUMN_RATE ? name : column->name,
                    panel_pointer(canvas, y, i + 1 == readout->chosen),
                    noise ? "≈ 0" : number_steady(value, peak, DIGITS).text, column->unit.name,
                    unit_width);
    }
}

static int draw_watches(Readout *readout, const Sim *sim, int y, const Canvas *canvas)
{
    int count = (int)readout->watch_count, chosen = (int)fmax((double)readout->chosen - 1, 0);
    Canvas list = canvas_part(canvas, (Rect){0, y + 1, canvas->area.width, count});
    int shown = list.area.height;
    readout->crowded = shown < count;
    if (shown == 0)
        return y;
    readout->top = panel_scroll(readout->top, chosen, chosen, count, shown);
    char heading[64] = "Watches";
    if (readout->crowded)
        snprintf(heading, sizeof heading, "Watches %d-%d of %d", readout->top + 1,
                 readout->top + shown, count);
    Canvas top = canvas_part(canvas, (Rect){0, y, canvas->area.width - 1, 1});
    Canvas rows = canvas_part(&list, (Rect){0, 0, canvas->area.width - 1, shown});
    panel_heading(&top, 0, heading);
    draw_readings(readout, sim, 0, readout->watch_count, -readout->top, &rows);
    panel_scrollbar(&list, readout->top, count);
    return y + 1 + shown;
}

int readout_render(Readout *readout, const Sim *sim, const MotionBounds *reach,
                   const Canvas *canvas)
{
    Canvas rows = canvas_part(canvas, (Rect){0, 0, canvas->area.width - 1, canvas->area.height});
    int y = draw_energy(readout->ledger, sim, reach, &rows);
    int states = (int)(readout->count - readout->watch_count);
    int spare = canvas->area.height - readout_height(readout) - (states + 1), gap = spare >= 2;
    if (readout->watch_count > 0)
        y = draw_watches(readout, sim, y + gap, canvas);
    if (states == 0 || spare < 0)
        return y;
    panel_heading(&rows, y + gap, "Now");
    draw_readings(readout, sim, readout->watch_count, readout->count, y + gap + 1, &rows);
    return y + gap + 1 + states;
}
