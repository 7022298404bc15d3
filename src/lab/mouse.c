/* The mouse: it does nothing that keys cannot, but for dragging. */
#include "lab/drag.h"
#include "lab/panel.h"
#include "lab/state.h"

static bool is_scroll(Input input)
{
    return input.kind == INPUT_SCROLL_UP || input.kind == INPUT_SCROLL_DOWN;
}

static Move scroll_of(Input input)
{
    return input.kind == INPUT_SCROLL_UP ? MOVE_UP : MOVE_DOWN;
}

/* The middle of the mouse's cell, in the scene's dots. */
static Spot scene_spot(const Lab *lab, Input input)
{
    return (Spot){(input.x + 0.5 - lab->placement.layout.scene.x) * DOTS_ACROSS,
                  (input.y + 0.5 - lab->placement.layout.scene.y) * DOTS_DOWN};
}

void lab_let_go(Lab *lab)
{
    if (lab->grip.shape == NOT_FOUND)
        return;
    lab->grip.shape = NOT_FOUND;
    if (lab->grip.moved)
        lab_note_edit(lab, EDIT_ALONE);
}

/* The frame stays as it is until the body is let go, or it would slide away under the pointer. */
static void drag(Lab *lab, Input input)
{
    Experiment *experiment = lab->experiment;
    Stage *stage = &experiment->stage;
    Error error;
    if (!drag_to(experiment->sim, lab->grip.shape, &stage->camera, scene_spot(lab, input),
                 &error)) {
        lab_complain(lab, &error);
        return;
    }
    lab->grip.moved = true;
    stage->trails.past.count = 0;
    sim_draw(experiment->sim, &stage->scene);
    readout_take(&lab->readout, experiment->sim);
}

static void point_at_scene(Lab *lab, Input input)
{
    Stage *stage = &lab->experiment->stage;
    Spot spot = scene_spot(lab, input);
    if (is_scroll(input)) {
        stage_zoom(stage, input.kind == INPUT_SCROLL_UP ? 1 : -1, &spot);
    } else if (input.kind == INPUT_MOUSE_PRESS && stage->camera.scale > 0) {
        lab->grip.shape = drag_pick(&stage->scene, &stage->camera, spot);
        lab->grip.moved = false;
        lab->experiment->goal = sim_time(lab->experiment->sim);
    }
}

static void point_at_menu(Lab *lab, Input input)
{
    size_t item = menu_item_at(&lab->menu, input.y - lab->placement.menu.y);
    if (item == NOT_FOUND || !(is_scroll(input) || input.kind == INPUT_MOUSE_PRESS))
        return;
    bool again = lab->chrome.browsing && item == lab->menu.chosen && !lab->readout.chosen;
    lab->readout.chosen = 0;
    lab->menu.chosen = item;
    lab->chrome.browsing = true;
    if (is_scroll(input))
        lab_order(lab, input.kind == INPUT_SCROLL_UP ? "nudge up" : "nudge down");
    else if (again)
        lab_order(lab, "set");
}

static void scroll_watches(Readout *readout, Input input)
{
    if (readout->crowded && is_scroll(input))
        readout->chosen = 1 + panel_move(readout->chosen ? readout->chosen - 1 : 0,
                                         readout->watch_count, scroll_of(input), false);
}

static void point_at_list(Lab *lab, Input input)
{
    if (is_scroll(input))
        lab_order(lab, input.kind == INPUT_SCROLL_UP ? "scroll up" : "scroll down");
    if (input.kind != INPUT_MOUSE_PRESS || lab->chrome.focus == FOCUS_HELP)
        return;
    bool picker = lab->chrome.focus == FOCUS_PICKER;
    size_t *chosen = picker ? &lab->picker.chosen : &lab->chrome.preset;
    size_t clicked = picker
                         ? picker_entry_at(&lab->picker, input.x, input.y)
                         : placement_preset_at(&lab->placement, lab->menu.model, input.x, input.y);
    if (clicked == *chosen)
        lab_order(lab, "open");
    else if (clicked != NOT_FOUND)
        *chosen = clicked;
}

static void point_at_run(Lab *lab, Input input)
{
    const ScreenLayout *layout = &lab->placement.layout;
    const ViewKind *kind = tabs_kind(&lab->tabs);
    if (rect_holds(layout->scene, input.x, input.y)) {
        point_at_scene(lab, input);
    } else if (rect_holds(lab->placement.menu, input.x, input.y)) {
        point_at_menu(lab, input);
    } else if (rect_holds(layout->panel, input.x, input.y)) {
        scroll_watches(&lab->readout, input);
    } else if (rect_holds(layout->view, input.x, input.y) && kind && kind->point) {
        input.x -= layout->view.x;
        input.y -= layout->view.y;
        kind->point(tabs_view(&lab->tabs), input);
    } else if (input.kind == INPUT_MOUSE_PRESS) {
        for (size_t tab = 0; tab <= lab_view_count; tab++)
            if (rect_holds(lab->placement.tabs[tab], input.x, input.y))
                lab_show_tab(lab, tab);
    }
}

void lab_point(Lab *lab, Input input)
{
    if (input.kind == INPUT_MOUSE_DRAG && lab->grip.shape != NOT_FOUND) {
        drag(lab, input);
        return;
    }
    lab_let_go(lab);
    if (lab->prompt.answer)
        return;
    if (input.kind == INPUT_MOUSE_PRESS || is_scroll(input))
        text_clear(&lab->messages.notice);
    if (lab->chrome.focus == FOCUS_RUN)
        point_at_run(lab, input);
    else
        point_at_list(lab, input);
}
