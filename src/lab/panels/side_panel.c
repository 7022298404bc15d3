/* The panel beside the picture: live values, the energy and the parameters, as far as they fit. */
#include <math.h>

#include "draw/print.h"
#include "lab/panels/panels.h"

/* From the top down. The inset is the scene, where a view has taken its place. */
enum { INSET, APPARATUS, READINGS, ENERGY, MENU, SECTION_COUNT };

enum { LEAST_INSET_ROWS = 6, LEAST_PLOT_ROWS = 7, MOST_PLOT_ROWS = 24 };

typedef struct {
    int rows[SECTION_COUNT];
    int spare;
} Shares;

/* Lets a section grow towards `most` rows, unless that would leave it with fewer than `least`. */
static void grant(Shares *shares, int section, int least, int most)
{
    int rows = (int)fmin(most, shares->rows[section] + shares->spare);
    if (rows < least || rows <= shares->rows[section])
        return;
    shares->spare -= rows - shares->rows[section];
    shares->rows[section] = rows;
}

static Shares share_rows(const Overview *lab, const ScreenLayout *layout, const Canvas *panel)
{
    const ViewKind *kind = tabs_kind(lab->tabs);
    Shares shares = {.spare = layout->panel.height};
    int menu = menu_height(lab->menu), energy = energy_rows(lab);
    int readings = lab->readout->count ? 1 + (int)lab->readout->count : 0;
    Canvas ruler = canvas_part(panel, (Rect){0});
    grant(&shares, MENU, 2, (int)fmin(menu, 3));
    grant(&shares, APPARATUS, 2, draw_apparatus(lab, &ruler));
    if (!lab->attempt) /* where most settings are locked, and the readings are the point */
        grant(&shares, MENU, 2, (int)fmin(menu, 5));
    bool inset = layout->scene.width == 0 && !lab->tabs->no_scene;
    if (inset && kind && kind->companions)
        grant(&shares, INSET, LEAST_INSET_ROWS, layout->panel.width / 2);
    grant(&shares, READINGS, 2, (int)fmin(readings, 3));
    if (inset)
        grant(&shares, INSET, LEAST_INSET_ROWS, layout->panel.width / 3);
    grant(&shares, ENERGY, energy, energy);
    grant(&shares, READINGS, 2, (int)fmin(readings, 7));
    grant(&shares, MENU, 2, menu);
    grant(&shares, READINGS, 2, (int)fmin(readings, 13));
    return shares;
}

/* What a large window has left: the system's description, and the time plot. */
static void fill_rest(const Overview *lab, Placement *placement, const Canvas *rest)
{
    const char *about = lab->about;
    int width = rest->area.width - 1, height = rest->area.height;
    Canvas ruler = canvas_part(rest, (Rect){0, 0, width, 0});
    int rows = print_prose(&ruler, 0, INK_MUTED, about), y = 0;
    placement->about_shown = rows <= height;
    if (placement->about_shown) {
        Canvas words = canvas_part(rest, (Rect){0, 0, width, rows});
        y = print_prose(&words, 0, INK_MUTED, about) + (rows > 0);
    }
    Canvas plot = canvas_part(rest, (Rect){0, y, width, MOST_PLOT_ROWS});
    if (plot.area.height >= LEAST_PLOT_ROWS && lab->tabs->current != TAB_TIME &&
        tabs_offer(lab->tabs, TAB_TIME))
        lab_views[TAB_TIME - 1]->render(lab->tabs->views[TAB_TIME], &plot);
}

void draw_side_panel(const Overview *lab, Placement *placement, const Canvas *screen)
{
    const Experiment *experiment = lab->experiment;
    Canvas panel = canvas_part(screen, placement->layout.panel), parts[SECTION_COUNT];
    Shares shares = share_rows(lab, &placement->layout, &panel);
    int y = 0, width = panel.area.width, gaps = -1;
    for (int i = 0; i < SECTION_COUNT; i++)
        gaps += shares.rows[i] > 0 && i != ENERGY;
    for (int i = 0; i < SECTION_COUNT; i++) {
        parts[i] = canvas_part(&panel, (Rect){0, y, width, shares.rows[i]});
        y += shares.rows[i] + (shares.rows[i] > 0 && i != ENERGY && shares.spare >= gaps);
    }
    if (shares.rows[INSET] > 0)
        placement->layout.scene = parts[INSET].area;
    placement->menu = parts[MENU].area;
    draw_scene(lab, &parts[INSET]);
    readout_render(lab->readout, experiment->sim, &parts[READINGS]);
    parts[ENERGY].area.width--; /* the last column is the scrollbars' */
    parts[APPARATUS].area.width--;
    draw_apparatus(lab, &parts[APPARATUS]);
    draw_energy(lab, &parts[ENERGY]);
    menu_render(lab->menu, sim_setup(experiment->sim), experiment->locked, !lab->readout->chosen,
                &parts[MENU]);
    Canvas rest =
        canvas_part(&panel, (Rect){0, y + (shares.spare < gaps), width, panel.area.height});
    fill_rest(lab, placement, &rest);
}
