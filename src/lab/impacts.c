#include "lab/impacts.h"

#include <math.h>
#include <stdlib.h>

#include "draw/must.h"

/* Of the hardest hit. A body that bounces to rest would otherwise sparkle all the way. */
static const double softest_shown = 0.05;

/* The indices of the coordinates that some expressions use. */
static ExprList coordinates_of(const Graph *graph, const Expr *exprs, size_t count)
{
    ExprList found = {0};
    must_succeed(graph_reach(graph, exprs, count, &found));
    size_t kept = 0;
    for (size_t i = 0; i < found.count; i++) {
        Node node = graph->nodes[found.items[i]];
        if (node.op == OP_VARIABLE && node.kind == VARIABLE_COORDINATE)
            found.items[kept++] = node.index;
    }
    found.count = kept;
    return found;
}

void impacts_init(Impacts *impacts, const Sim *sim, const Scene *scene)
{
    const Model *model = sim_system(sim)->model;
    *impacts = (Impacts){.seen = -INFINITY};
    if (model->contacts.count == 0 || scene->shapes.count != model->drawings.count)
        return;
    impacts->shapes = scene->shapes.count;
    impacts->owners = must(array_new(model->coordinates.count, sizeof(size_t)));
    impacts->struck = must(array_new(impacts->shapes, sizeof(double)));
    for (size_t i = 0; i < model->coordinates.count; i++)
        impacts->owners[i] = NOT_FOUND;
    for (size_t i = impacts->shapes; i-- > 0;) {
        const Drawing *drawing = &model->drawings.items[i];
        impacts->struck[i] = -INFINITY;
        if (!shape_is_body(&scene->shapes.items[i]))
            continue;
        ExprList used = coordinates_of(&model->graph, drawing->exprs, 3 * drawing->point_count);
        for (size_t j = 0; j < used.count; j++)
            impacts->owners[used.items[j]] = i;
        free(used.items);
    }
}

void impacts_destroy(Impacts *impacts)
{
    free(impacts->owners);
    free(impacts->struck);
    *impacts = (Impacts){0};
}

void impacts_look(Impacts *impacts, const Sim *sim)
{
    const Model *model = sim_system(sim)->model;
    const Event *events = NULL;
    double when = sim_event_time(sim);
    bool is_news = impacts->shapes > 0 && when > impacts->seen && when <= sim_time(sim);
    size_t count = is_news ? sim_events(sim, &events) : 0;
    /* After a rewind, the same hits are news again. */
    impacts->seen = is_news ? when : fmin(impacts->seen, sim_time(sim));
    for (size_t i = 0; i < count; i++) {
        impacts->hardest = fmax(impacts->hardest, events[i].impulse);
        if (events[i].kind != EVENT_HITS || !(events[i].impulse > softest_shown * impacts->hardest))
            continue;
        ExprList used =
            coordinates_of(&model->graph, &model->contacts.items[events[i].subject].gap, 1);
        for (size_t j = 0; j < used.count; j++)
            if (impacts->owners[used.items[j]] != NOT_FOUND)
                impacts->struck[impacts->owners[used.items[j]]] = when;
        free(used.items);
    }
}

void impacts_mark(const Impacts *impacts, double now, double lasting, Scene *scene)
{
    for (size_t i = 0; i < impacts->shapes && i < scene->shapes.count; i++)
        scene->shapes.items[i].struck =
            impacts->struck[i] <= now && impacts->struck[i] > now - lasting;
}
