#include "lab/tabs.h"

#include <strings.h>

enum { DIGIT_TABS = 9 };

const char *tab_name(size_t tab)
{
    return tab == TAB_SCENE ? "scene" : lab_views[tab - 1]->name;
}

char tab_key(size_t tab)
{
    return (char)(tab < DIGIT_TABS ? '1' + (int)tab : lab_views[tab - 1]->key);
}

size_t tab_named(const char *name)
{
    for (size_t tab = 0; tab <= lab_view_count; tab++)
        if (strcasecmp(name, tab_name(tab)) == 0 || (*name && *name == tab_key(tab) && !name[1]))
            return tab;
    return NOT_FOUND;
}

bool tabs_offer(const Tabs *tabs, size_t tab)
{
    return !(tabs->withheld >> tab & 1) && !(tab == TAB_SCENE && tabs->no_scene);
}

size_t tabs_neighbour(const Tabs *tabs, size_t tab, int way)
{
    size_t count = lab_view_count + 1;
    for (size_t tried = 0; tried < count; tried++) {
        tab = (tab + (way > 0 ? 1 : count - 1)) % count;
        if (tabs_offer(tabs, tab))
            break;
    }
    return tab;
}

size_t tabs_next_in_round(const Tabs *tabs, int way)
{
    size_t tab = tabs_neighbour(tabs, tabs->current, way);
    while (tab >= DIGIT_TABS && !tabs->views[tab] && !tabs->withheld)
        tab = tabs_neighbour(tabs, tab, way);
    return tab;
}

const ViewKind *tabs_kind(const Tabs *tabs)
{
    return tabs->current == TAB_SCENE ? NULL : lab_views[tabs->current - 1];
}

void *tabs_view(const Tabs *tabs)
{
    return tabs->views[tabs->current];
}

void tabs_prepare(Tabs *tabs, size_t tab, Lab *lab)
{
    if (tab != TAB_SCENE && !tabs->views[tab])
        tabs->views[tab] = lab_views[tab - 1]->create(lab);
}

void tabs_tell(const Tabs *tabs, RunChange change)
{
    for (size_t i = 0; i < lab_view_count; i++)
        if (tabs->views[i + 1] && lab_views[i]->changed)
            lab_views[i]->changed(tabs->views[i + 1], change);
}

void tabs_tell_pinned(const Tabs *tabs)
{
    for (size_t i = 0; i < lab_view_count; i++)
        if (tabs->views[i + 1] && lab_views[i]->pinned)
            lab_views[i]->pinned(tabs->views[i + 1]);
}

void tabs_drop_views(Tabs *tabs)
{
    for (size_t i = 0; i < lab_view_count; i++) {
        if (tabs->views[i + 1])
            lab_views[i]->destroy(tabs->views[i + 1]);
        tabs->views[i + 1] = NULL;
    }
}
