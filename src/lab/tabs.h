/* Which view is shown, and the state of those that have been. */
#pragma once

#include "lab/view.h"

enum { TAB_SCENE, TAB_TIME, MOST_TABS = 16 };

/* Tab 0 is the scene alone; then come lab_views. Zeroed it is on the scene. */
typedef struct {
    size_t current, previous;
    void *views[MOST_TABS]; /* by tab; NULL until it is first shown */
    unsigned withheld;      /* by a lesson, a bit for each tab */
    bool no_scene;          /* the model draws nothing */
} Tabs;

const char *tab_name(size_t tab);
size_t tab_named(const char *name); /* or its digit; NOT_FOUND if there is none */
char tab_key(size_t tab);           /* or 0 */

bool tabs_offer(const Tabs *tabs, size_t tab);

/* The next that is offered or, for a `way` of -1, the one before. */
size_t tabs_neighbour(const Tabs *tabs, size_t tab, int way);

/* The same for Tab. Outside a lesson a view past the nine joins the round once it has been opened,
 * so that scripts which count their presses keep working. */
size_t tabs_next_in_round(const Tabs *tabs, int way);

/* The view that is shown, or NULL, and its state. */
const ViewKind *tabs_kind(const Tabs *tabs);
void *tabs_view(const Tabs *tabs);

/* Creates the view of that tab, if it has none yet. */
void tabs_prepare(Tabs *tabs, size_t tab, Lab *lab);
void tabs_tell(const Tabs *tabs, RunChange change);
void tabs_tell_pinned(const Tabs *tabs);
void tabs_drop_views(Tabs *tabs);
