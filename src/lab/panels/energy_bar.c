/* The energy as one bar of kinetic, potential and heat, over the figures that it is made from. */
#include <math.h>

#include "draw/print.h"
#include "lab/panels/panels.h"
#include "lab/secrecy.h"

enum { DIGITS = 4, MOST_LINES = 6, BAR_COLUMN = 2 };

static const double good_error = 1e-4, bad_error = 1e-2;

/* Heat or work below this share of the energy is the method's error, and counts as none. */
static const double negligible = 1e-7;

typedef struct {
    const char *label;
    double value;
    Ink ink;
    char fill; /* where colour does not tell the parts of the bar apart */
} Line;

typedef struct {
    Line lines[MOST_LINES];
    int count, parts; /* the first `parts` lines make up the bar, and the next is their sum */
} Balance;

/* Where a weight or a spring is written as a force, a potential of 0 would mislead. */
static bool has_forces_alone(const Overview *lab)
{
    const Model *model = sim_system(lab->experiment->sim)->model;
    const MotionBounds *reach = &lab->experiment->stage.reach;
    bool has_forces = false;
    for (size_t i = 0; i < model->coordinates.count; i++)
        has_forces |= model->coordinates.items[i].force != EXPR_ZERO;
    return has_forces && reach->least_potential == 0 && reach->most_potential == 0;
}

static Balance balance_of(const Overview *lab)
{
    Ledger ledger = lab->readout->ledger;
    const MotionBounds *reach = &lab->experiment->stage.reach;
    double potential = fmax(ledger.potential - reach->least_potential, 0);
    double noise = negligible * fmax(lab->readout->peak_energy, potential);
    Balance balance = {{{"kinetic", ledger.kinetic, INK_KINETIC, '#'}}, .count = 1};
    if (!has_forces_alone(lab))
        balance.lines[balance.count++] = (Line){"potential", potential, INK_POTENTIAL, '='};
    double heat = ledger.heat > noise ? ledger.heat : 0,
           supplied = ledger.work + heat - ledger.edits;
    balance.lines[balance.count++] = (Line){"heat", heat, heat > 0 ? INK_HEAT : INK_FAINT, '+'};
    balance.parts = balance.count;
    balance.lines[balance.count++] =
        (Line){"total", ledger.kinetic + potential + heat, INK_STRONG, 0};
    if (secrecy_applies(lab->experiment->sim)) {
        balance.count--;
        return balance;
    }
    if (ledger.jacobi)
        balance.lines[balance.count++] = (Line){"Jacobi", ledger.energy, INK_TEXT, 0};
    if (fabs(supplied) > noise)
        balance.lines[balance.count++] = (Line){"put in", supplied, INK_TEXT, 0};
    return balance;
}

/* A row is kept for what is put in, or the menu would jump when a drive begins. */
int energy_rows(const Overview *lab)
{
    const Sim *sim = lab->experiment->sim;
    if (sim_degrees(sim) == 0 && sim_state_count(sim) > 0)
        return 0; /* vars alone have no energy */
    return secrecy_applies(sim) ? 6 : 7 + lab->readout->ledger.jacobi;
}

static bool has_patterns(const Canvas *canvas)
{
    return canvas->look.colors == COLORS_NONE || canvas->look.glyphs == GLYPHS_ASCII;
}

static void draw_bar(const Balance *balance, const Canvas *canvas)
{
    static const uint32_t shades[] = U"█▒░";
    int width = canvas->area.width - BAR_COLUMN, x = 0;
    double total = balance->lines[balance->parts].value, sum = 0;
    if (!(total > 0)) {
        print_rule(canvas, BAR_COLUMN, 1, width, INK_FAINT);
        return;
    }
    for (int i = 0; i < balance->parts; i++) {
        const Line *line = &balance->lines[i];
        uint32_t fill = canvas_glyph(canvas, has_patterns(canvas) ? shades[i] : U'█', line->fill);
        sum += line->value;
        for (; x < width && x + 0.5 <= width * sum / total; x++)
            canvas_put(canvas, BAR_COLUMN + x, 1, fill, line->ink);
        if (has_patterns(canvas))
            canvas_put(canvas, 0, 2 + i, fill, line->ink);
    }
}

static void draw_heading(double error, const Canvas *canvas)
{
    Ink ink = error < good_error ? INK_FAINT : error < bad_error ? INK_WARNING : INK_ERROR;
    Text words = {0};
    text_printf(&words, " error %s", number_brief(error, error < bad_error ? 1 : 2).text);
    panel_heading(canvas, 0, "Energy");
    print_right(canvas, canvas->area.width, 0, ink, text_string(&words));
    text_destroy(&words);
}

/* With a hidden g, m g l would be plain to read; so then there are only shares. */
void draw_energy(const Overview *lab, const Canvas *canvas)
{
    const Sim *sim = lab->experiment->sim;
    Balance balance = balance_of(lab);
    double total = balance.lines[balance.parts].value;
    Unit unit = sim_columns(sim)[sim_places(sim)->energy].unit;
    bool shares = secrecy_applies(sim);
    double scale = fmax(total, lab->readout->peak_energy) / unit.factor;
    draw_heading(fabs(lab->readout->ledger.error), canvas);
    draw_bar(&balance, canvas);
    for (int i = 0; i < balance.count; i++) {
        const Line *line = &balance.lines[i];
        Numeral figure = shares ? number_steady(100 * line->value / total, 100, 3)
                                : number_steady(line->value / unit.factor, scale, DIGITS);
        panel_row(canvas, 2 + i,
                  (PanelRow){line->label, figure.text, shares ? "%" : unit.name,
                             i < balance.parts ? line->ink : INK_TEXT, line->ink});
    }
}
