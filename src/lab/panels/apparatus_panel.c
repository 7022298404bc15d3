/* The faces of the stopwatch, the photogates and the plot cursor. */
#include <math.h>
#include <stdio.h>

#include "draw/print.h"
#include "draw/symbols.h"
#include "lab/panels/panels.h"

enum { DIGITS = 4, MOST_CURSOR_ROWS = 6 };

static int draw_measurements(const Canvas *canvas, int y, const Measurements *list, int decimals)
{
    for (size_t i = 0; i < list->count && i < MOST_CURSOR_ROWS; i++) {
        const Measurement *item = &list->items[i];
        double value = item->value / item->factor;
        Numeral figure =
            item->unit[0] ? number_steady(value, value, DIGITS) : number_brief(value, DIGITS);
        if (decimals > 0 && item->unit[0])
            snprintf(figure.text, sizeof figure.text, "%.*f", decimals, value);
        panel_row(canvas, y++, (PanelRow){item->name, figure.text, item->unit, INK_TEXT, INK_GOOD});
    }
    return y;
}

static int draw_stopwatch(const Overview *lab, const Canvas *canvas, int y)
{
    const Stopwatch *stopwatch = &lab->apparatus->stopwatch;
    if (stopwatch->state == STOPWATCH_AWAY)
        return y;
    Measurements list = {0};
    stopwatch_read(stopwatch, lab->readout->t, &list);
    bool running = stopwatch->state == STOPWATCH_RUNNING;
    panel_heading(canvas, y, running ? "Stopwatch, running" : "Stopwatch");
    int decimals = lab->experiment->time_scale != 1 ? 0 : running ? 2 : 3;
    return draw_measurements(canvas, y + 1, &list, decimals);
}

static void draw_passage(const Photogate *gate, Passage passage, const Canvas *canvas, int y)
{
    char time[sizeof(Numeral) + 2];
    snprintf(time, sizeof time, "%s s", number_steady(passage.t, passage.t, DIGITS + 1).text);
    Unit unit = gate->rate_column == NOT_FOUND
                    ? unit_none
                    : sim_columns(gate->follower)[gate->rate_column].unit;
    double speed = passage.speed / unit.factor;
    panel_row(canvas, y,
              (PanelRow){time, isnan(speed) ? "" : number_steady(speed, speed, DIGITS).text,
                         unit.name, INK_GOOD, INK_GOOD});
}

static int draw_gates(const Overview *lab, const Canvas *canvas, int y)
{
    const Apparatus *apparatus = lab->apparatus;
    bool lone = apparatus->gate_count == 1;
    for (size_t i = 0; i < apparatus->gate_count; i++) {
        const Photogate *gate = &apparatus->gates[i];
        Text heading = {0};
        text_printf(&heading, "Gate %s",
                    symbols_of(canvas->look, text_string(&gate->comparison)).text);
        panel_heading(canvas, y++, text_string(&heading));
        text_destroy(&heading);
        if (gate->count == 0)
            print(canvas, 2, y++, INK_MUTED,
                  experiment_has_ended(lab->experiment) ? "the run ended first" : "not yet");
        for (size_t k = (size_t)fmin((double)gate->count, lone ? PASSAGES_KEPT : 1); k-- > 0;)
            draw_passage(gate, gate->latest[k], canvas, y++);
        if (lone && gate->count > 1) {
            double period = gate->latest[0].t - gate->latest[1].t;
            panel_row(canvas, y++,
                      (PanelRow){"period", number_steady(period, period, DIGITS + 1).text, "s",
                                 INK_TEXT, INK_GOOD});
        }
    }
    return y;
}

int draw_apparatus(const Overview *lab, const Canvas *canvas)
{
    const ViewKind *kind = tabs_kind(lab->tabs);
    int y = 0;
    Measurements list = {0};
    if (lab->apparatus->cursor.out && kind && kind->read &&
        kind->read(tabs_view(lab->tabs), &list)) {
        panel_heading(canvas, 0, "Cursor");
        y = draw_measurements(canvas, 1, &list, 0);
    }
    return draw_gates(lab, canvas, draw_stopwatch(lab, canvas, y));
}
