#include "core/derivation/readings.h"

#include <math.h>
#include <stdlib.h>

static bool add_roots(ExprList *roots, const Expr *exprs, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (!LIST_ADD(*roots, exprs[i]))
            return false;
    return true;
}

bool readings_init(Readings *readings, const Derivation *derivation)
{
    const Equations *engine = derivation->engine;
    size_t n = derivation->n, m = derivation->m, settings = derivation->model->settings.count;
    size_t shown = 1 + 2 * n + m + derivation->model->vars.count + derivation->laws.count;
    *readings = (Readings){derivation, .lagrangian = array_new(shown, sizeof(double)),
                           .nodes = array_new(derivation->free.graph.count, sizeof(double)),
                           .settings = array_new(settings, sizeof(double))};
    if (!readings->lagrangian || !readings->nodes || !readings->settings)
        return false;
    readings->momentum = readings->lagrangian + 1;
    readings->acceleration = readings->momentum + n;
    readings->multiplier = readings->acceleration + n;
    readings->var_rate = readings->multiplier + m;
    readings->law = readings->var_rate + derivation->model->vars.count;

    ExprList roots = {0};
    bool sound = add_roots(&roots, &derivation->model->lagrangian, 1) &&
                 add_roots(&roots, derivation->free.momentum, n) &&
                 add_roots(&roots, engine->mass, engine->sparsity.columns.count) &&
                 add_roots(&roots, engine->force, n) &&
                 add_roots(&roots, engine->jacobian, m * n) && add_roots(&roots, engine->bias, m) &&
                 add_roots(&roots, engine->graph.var_rates.items, engine->graph.var_rates.count);
    for (size_t i = 0; i < derivation->laws.count; i++)
        sound = sound && add_roots(&roots, &derivation->laws.items[i].value, 1);
    sound =
        sound && graph_reach(&derivation->free.graph, roots.items, roots.count, &readings->order);
    free(roots.items);
    return sound;
}

void readings_destroy(Readings *readings)
{
    free(readings->lagrangian);
    free(readings->order.items);
    free(readings->nodes);
    free(readings->settings);
    *readings = (Readings){0};
}

static bool has_nan(const Readings *readings, const Expr *exprs, size_t count)
{
    bool found = false;
    for (size_t i = 0; i < count; i++)
        found |= isnan(readings->nodes[exprs[i]]);
    return found;
}

/* They would give away a hidden parameter that any term holds. */
static void read_accelerations(Readings *readings, const Sim *sim)
{
    const Equations *engine = readings->derivation->engine;
    bool hidden = has_nan(readings, engine->mass, engine->sparsity.columns.count) ||
                  has_nan(readings, engine->force, engine->n) ||
                  has_nan(readings, engine->jacobian, engine->m * engine->n) ||
                  has_nan(readings, engine->bias, engine->m);
    const double *accelerations = sim_accelerations(sim);
    for (size_t i = 0; i < engine->n; i++)
        readings->acceleration[i] = hidden ? NAN : accelerations[i];
}

void readings_take(Readings *readings, const Sim *sim)
{
    const Derivation *derivation = readings->derivation;
    const Setup *setup = sim_setup(sim);
    for (size_t i = 0; i < derivation->model->settings.count; i++)
        readings->settings[i] = setup_is_hidden(setup, i) ? NAN : setup_values(setup)[i];
    const double *values = sim_values(sim);
    Variables variables = {{[VARIABLE_SETTING] = readings->settings,
                            [VARIABLE_TIME] = values,
                            [VARIABLE_COORDINATE] = sim_phase(sim),
                            [VARIABLE_RATE] = sim_rates(sim),
                            [VARIABLE_VAR] = values + sim_places(sim)->vars.first}};
    graph_evaluate(&derivation->free.graph, &readings->order, &variables, readings->nodes);

    *readings->lagrangian = readings->nodes[derivation->model->lagrangian];
    for (size_t i = 0; i < derivation->n; i++)
        readings->momentum[i] = readings->nodes[derivation->free.momentum[i]];
    for (size_t i = 0; i < derivation->laws.count; i++)
        readings->law[i] = readings->nodes[derivation->laws.items[i].value];
    for (size_t k = 0; k < derivation->m; k++)
        readings->multiplier[k] = values[sim_places(sim)->multipliers.first +
                                         derivation->model->constraints.items[k].multiplier];
    for (size_t i = 0; i < derivation->model->vars.count; i++)
        readings->var_rate[i] = readings->nodes[derivation->engine->graph.var_rates.items[i]];
    read_accelerations(readings, sim);
}
