#include "core/derivation/drive.h"

#include <math.h>
#include <stdlib.h>

#include "core/algebra/calculus.h"
#include "core/engines/lagrangian/equations.h"

/* Lists the angles that involve t, in whatever the equations are made from. */
static bool find_phases(const Model *model, ExprList *phases)
{
    ExprList roots = {0}, order = {0};
    bool sound = model_list_physics(model, &roots) &&
                 graph_reach(&model->graph, roots.items, roots.count, &order);
    for (size_t i = 0; sound && i < order.count; i++) {
        const Node *node = &model->graph.nodes[order.items[i]];
        if ((node->op == OP_SIN || node->op == OP_COS) &&
            graph_uses(&model->graph, node->a, USES_TIME))
            sound = LIST_ADD(*phases, node->a);
    }
    free(roots.items);
    free(order.items);
    return sound;
}

/* Turns the phases into their rates, and returns the least that is constant and not 0. */
static double slowest_rate(Graph *graph, ExprList *phases, const double *settings)
{
    calculus_partial(graph, phases->items, phases->count, graph_variable(graph, VARIABLE_TIME, 0),
                     phases->items);
    size_t steady = 0;
    for (size_t i = 0; i < phases->count; i++)
        if (!graph_uses(graph, phases->items[i], USES_MOTION))
            phases->items[steady++] = phases->items[i];
    ExprList order = {0};
    double *values = array_new(graph->count, sizeof *values), slowest = INFINITY;
    if (values && graph_reach(graph, phases->items, steady, &order)) {
        graph_evaluate(graph, &order, &(Variables){{[VARIABLE_SETTING] = settings}}, values);
        for (size_t i = 0; i < steady; i++)
            if (values[phases->items[i]] != 0)
                slowest = fmin(slowest, fabs(values[phases->items[i]]));
    }
    free(values);
    free(order.items);
    return slowest;
}

double drive_period(const Sim *sim)
{
    if (!system_equations(sim_system(sim)) || !sim_depends_on_time(sim))
        return 0;
    const Model *model = sim_system(sim)->model;
    ExprList phases = {0};
    Graph graph = {0};
    double rate = INFINITY;
    if (find_phases(model, &phases) && phases.count && graph_init_copy(&graph, &model->graph))
        rate = slowest_rate(&graph, &phases, setup_values(sim_setup(sim)));
    graph_destroy(&graph);
    free(phases.items);
    return 2 * M_PI / rate;
}
