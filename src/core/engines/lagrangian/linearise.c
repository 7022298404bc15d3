/* With f = b + J^T multipliers:  K = -df/dq  and  C = -df/dq',  at rest. */
#include "core/engines/lagrangian/program.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/algebra/calculus.h"

/* The tape gives f, then df/dx for each coordinate and each rate x in turn. */
static bool compile(Workspace *work, Error *error)
{
    const Program *program = work->program;
    size_t n = work->n;
    Graph graph;
    Expr *outputs = array_new((2 * n + 1) * n, sizeof *outputs);
    if (!graph_init_copy(&graph, &program->equations.graph) || !outputs)
        graph.health = GRAPH_NO_MEMORY;
    for (size_t i = 0; graph.health == GRAPH_SOUND && i < n; i++) {
        outputs[i] = program->terms[program->layout.force + i];
        for (size_t k = 0; k < work->m; k++) {
            Expr multiplier = graph_variable(&graph, VARIABLE_MULTIPLIER, k);
            Expr direction = program->equations.jacobian[k * n + i];
            outputs[i] = graph_add(&graph, outputs[i], graph_mul(&graph, multiplier, direction));
        }
    }
    for (size_t j = 0; graph.health == GRAPH_SOUND && j < 2 * n; j++) {
        Expr variable = graph_variable(&graph, j < n ? VARIABLE_COORDINATE : VARIABLE_RATE, j % n);
        calculus_partial(&graph, outputs, n, variable, outputs + (j + 1) * n);
    }
    bool compiled = graph_check(&graph, error);
    if (compiled && tape_compile(&work->linear, &graph, state_inputs(&program->state), outputs,
                                 (2 * n + 1) * n))
        work->linear_slots = tape_new_slots(&work->linear);
    if (!work->linear_slots)
        tape_destroy(&work->linear);
    graph_destroy(&graph);
    free(outputs);
    return work->linear_slots || (compiled && error_no_memory(error));
}

static const double *evaluate(Workspace *work, double t, const Linearisation *linearisation,
                              double speed)
{
    TapeInputs inputs = state_inputs(&work->program->state);
    double *slots = work->linear_slots;
    slots[inputs.first[VARIABLE_TIME]] = t;
    for (size_t i = 0; i < work->n; i++) {
        slots[inputs.first[VARIABLE_COORDINATE] + i] = linearisation->position[i];
        slots[inputs.first[VARIABLE_RATE] + i] = speed;
    }
    const Instance *instance = work->instance;
    for (size_t i = 0; i < instance->places.vars.count; i++)
        slots[inputs.first[VARIABLE_VAR] + i] = instance->values[instance->places.vars.first + i];
    for (size_t k = 0; k < work->m; k++)
        slots[inputs.first[VARIABLE_MULTIPLIER] + k] = linearisation->multipliers[k];
    const double *outputs = tape_run(&work->linear, slots);
    for (size_t i = 0; i < work->linear.output_count; i++)
        if (!isfinite(outputs[i]))
            return NULL;
    return outputs;
}

static bool linearise(Instance *instance, double t, Linearisation *linearisation, Error *error)
{
    Workspace *work = instance->data;
    size_t n = work->n;
    if (!work->linear_slots && !compile(work, error))
        return false;
    tape_prepare(&work->linear, setup_values(instance->setup), work->linear_slots);
    const double *outputs = evaluate(work, t, linearisation, 0);
    /* A drag -c |v| v has a slope at rest, but its formula there is 0/0. */
    if (!outputs)
        outputs = evaluate(work, t, linearisation, 1e-100);
    const double *y = work->linear_slots + 1;
    if (!outputs)
        return diagnose_state(instance, t, y, error) &&
               error_set(error, "the forces have no finite slope here");

    const TermLayout *layout = &work->program->layout;
    const double *terms = workspace_run(work, TAPE_TERMS, t, y);
    sparsity_expand(&work->program->equations.sparsity, terms, true, linearisation->mass);
    for (size_t i = 0; i < n; i++) {
        linearisation->force[i] = outputs[i];
        for (size_t j = 0; j < n; j++) {
            linearisation->stiffness[i * n + j] = -outputs[(1 + j) * n + i];
            linearisation->damping[i * n + j] = -outputs[(1 + n + j) * n + i];
        }
    }
    for (size_t k = 0; k < work->m; k++) {
        memcpy(linearisation->jacobian + k * n, terms + layout->jacobian + k * n,
               n * sizeof *terms);
        linearisation->violation[k] = terms[layout->residual + k];
        linearisation->rolling[k] = instance->system->model->constraints.items[k].rolling;
    }
    return true;
}

bool linearise_at_rest(Instance *instance, double t, Linearisation *linearisation, Error *error)
{
    Workspace *work = instance->data;
    const Model *model = instance->system->model;
    const Program *program = work->program;
    for (size_t i = 0; i < program->layout.var_rates; i++)
        if (graph_uses(&program->equations.graph, program->terms[i], USES_VAR))
            for (size_t k = 0; k < model->vars.count; k++)
                if (model->graph.var_rates.items[k] != EXPR_ZERO)
                    return error_at(error, model->vars.items[k].rate_place,
                                    "small motions are worked out for coordinates only, and the "
                                    "variable %s changes too",
                                    model->vars.items[k].name);
    if (work->program->contacts.multiplier_count > work->m ||
        instance->system->model->rules.count > 0)
        return error_set(error,
                         "a motion with contacts, friction or rules has no linear equations; "
                         "'pendula period' or 'pendula spectrum' can time it");
    work->released = true;
    bool done = linearise(instance, t, linearisation, error);
    work->released = false;
    return done;
}
