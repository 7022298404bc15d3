#include "lab/readout.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "draw/number.h"
#include "lab/panel.h"
#include "lab/secrecy.h"

/* With more readings than a small panel holds, the watches come after this many coordinates. */
enum { DIGITS = 4, FEW_READINGS = 5, LEADING_COORDINATES = 2, LONGEST_LABEL = 80 };

/* Of more contacts and frictions than this, as in a gas, those that are apart are left out. */
enum { FEW_MULTIPLIERS = 8 };

static const char *const touches[] = {[TOUCH_NONE] = "",
                                      [TOUCH_APART] = " is apart",
                                      [TOUCH_CLOSED] = " touches",
                                      [TOUCH_STUCK] = " sticks",
                                      [TOUCH_SLIDING] = " slips"};

/* A reading that has never been larger is shown as about 0, unless the energy is an atom's. */
static const double rounding_noise = 1e-11, least_everyday_energy = 1e-6;

/* What is left of a reading's peak at the next: a spike is forgotten in a minute or so. */
static const double peak_decay = 0.995;

static void take_reading(Readout *readout, const Sim *sim, size_t column)
{
    if (readout->count == MOST_READINGS)
        return;
    const Column *shown = &sim_columns(sim)[column];
    double value = secrecy_hides_column(sim, column) ? NAN : sim_values(sim)[column];
    value = (shown->wraps ? remainder(value, 2 * M_PI) : value) / shown->unit.factor;
    double *peak = &readout->readings[readout->count].peak;
    if (readout->readings[readout->count].column != column)
        *peak = 0;
    if (isfinite(value))
        *peak = fmax(fabs(value), *peak * peak_decay);
    readout->readings[readout->count].column = column;
    readout->readings[readout->count].touch = sim_touch(sim, column);
    readout->readings[readout->count++].value = value;
}

static bool is_worth_a_row(const Sim *sim, size_t column)
{
    ColumnRole role = sim_columns(sim)[column].role;
    if (role != COLUMN_MULTIPLIER && role != COLUMN_WATCH && role != COLUMN_VAR)
        return false;
    Touch touch = sim_touch(sim, column);
    if (touch == TOUCH_NONE)
        return !secrecy_hides_column(sim, column);
    return touch != TOUCH_APART || sim_places(sim)->multipliers.count <= FEW_MULTIPLIERS;
}

void readout_take(Readout *readout, const Sim *sim)
{
    readout->t = sim_time(sim);
    readout->age = 0;
    readout->ledger = sim_ledger(sim);
    readout->peak_energy = fmax(readout->peak_energy, readout->ledger.kinetic);
    readout->count = 0;
    const ColumnLayout *places = sim_places(sim);
    size_t phase = 2 * sim_degrees(sim),
           watches = places->multipliers.count + places->watches.count + places->vars.count;
    size_t leading = phase + watches <= FEW_READINGS
                         ? phase
                         : (size_t)fmin(LEADING_COORDINATES, (double)sim_degrees(sim));
    for (size_t i = 1; i <= leading; i++)
        take_reading(readout, sim, i);
    readout->first_watch = readout->count;
    for (size_t i = slice_end(places->v); i < sim_column_count(sim); i++)
        if (readout->count < MOST_READINGS && is_worth_a_row(sim, i))
            take_reading(readout, sim, i);
    readout->watch_count = readout->count - readout->first_watch;
    if (readout->chosen > readout->watch_count)
        readout->chosen = readout->watch_count;
    for (size_t i = leading + 1; i <= phase && i <= MOST_READINGS; i++)
        take_reading(readout, sim, i);
}

MenuLine readout_line(const Readout *readout, const Sim *sim, int digits)
{
    size_t chosen = readout->first_watch + readout->chosen - 1;
    const Column *column = &sim_columns(sim)[readout->readings[chosen].column];
    MenuLine line = {"", "", column->unit.name,
                     number_brief(readout->readings[chosen].value, digits)};
    snprintf(line.name, sizeof line.name, "%s", column->name);
    const Model *model = sim_system(sim)->model;
    for (size_t i = 0; i < model->watches.count; i++)
        if (strcmp(model->watches.items[i].name, column->name) == 0)
            line.description = model->watches.items[i].description;
    if (column->role == COLUMN_VAR)
        line.description =
            model->settings.items[sim_start_key(sim, readout->readings[chosen].column).setting]
                .description;
    return line;
}

void readout_render(Readout *readout, const Sim *sim, const Canvas *canvas)
{
    int width = canvas->area.width, count = (int)readout->count;
    Canvas list = canvas_part(canvas, (Rect){0, 1, width, count});
    Canvas rows = canvas_part(&list, (Rect){0, 0, width - 1, count});
    Canvas heading = canvas_part(canvas, (Rect){0, 0, width - 1, 1});
    int shown = list.area.height, reachable = (int)(readout->first_watch + readout->watch_count);
    readout->crowded = shown > 0 && shown < reachable && readout->watch_count > 0;
    int chosen = readout->chosen ? (int)(readout->first_watch + readout->chosen) - 1 : -1;
    readout->top = panel_scroll(readout->top, chosen, chosen, count, shown);
    panel_heading(&heading, 0, "Now");
    for (int y = 0; y < shown; y++) {
        int i = readout->top + y;
        const Column *column = &sim_columns(sim)[readout->readings[i].column];
        double value = readout->readings[i].value, peak = readout->readings[i].peak;
        bool noise = peak < rounding_noise && readout->peak_energy > least_everyday_energy &&
                     fabs(value) > 0;
        Numeral figure = noise ? (Numeral){"≈ 0"} : number_steady(value, peak, DIGITS);
        Touch touch = readout->readings[i].touch;
        bool bare = touch == TOUCH_APART || (touch != TOUCH_NONE && isnan(value));
        char name[LONGEST_LABEL];
        snprintf(name, sizeof name, "%s%s", column->name, touches[touch]);
        panel_row(&rows, y,
                  (PanelRow){name, bare ? "" : figure.text, bare ? "" : column->unit.name,
                             panel_pointer(&rows, y, i == chosen), INK_STRONG});
    }
    if (readout->crowded)
        panel_scrollbar(&list, readout->top, reachable);
}
