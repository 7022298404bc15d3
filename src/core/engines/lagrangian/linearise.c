/* With f = b + J^T multipliers:  K = -df/dq  and  C = -df/dq',  at rest. */
#include "core/engines/lagrangian/program.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/algebra/calculus.h"

/* The tape gives f, then df/dx for each coordinate and each rate x in turn. */
static bool compile(Body *body, Problem *problem)
{
    const Program *program = body->program;
    size_t n = body->n;
    Graph graph;
    Expr *outputs = array_new((2 * n + 1) * n, sizeof *outputs);
    if (!graph_init_copy(&graph, &program->equations.graph) || !outputs)
        graph.health = GRAPH_NO_MEMORY;
    for (size_t i = 0; graph.health == GRAPH_SOUND && i < n; i++) {
        outputs[i] = program->terms[program->layout.force + i];
        for (size_t k = 0; k < body->m; k++) {
            Expr multiplier = graph_variable(&graph, VARIABLE_MULTIPLIER, k);
            Expr direction = program->equations.jacobian[k * n + i];
            outputs[i] = graph_add(&graph, outputs[i], graph_mul(&graph, multiplier, direction));
        }
    }
    for (size_t j = 0; graph.health == GRAPH_SOUND && j < 2 * n; j++) {
        Expr variable = graph_variable(&graph, j < n ? VARIABLE_COORDINATE : VARIABLE_RATE, j % n);
        calculus_partial(&graph, outputs, n, variable, outputs + (j + 1) * n);
    }
    bool compiled = graph_check(&graph, problem);
    if (compiled &&
        tape_compile(&body->linear, &graph, state_inputs(n, body->m), outputs, (2 * n + 1) * n))
        body->linear_slots = tape_new_slots(&body->linear);
    if (!body->linear_slots)
        tape_destroy(&body->linear);
    graph_destroy(&graph);
    free(outputs);
    return body->linear_slots || (compiled && problem_no_memory(problem));
}

static const double *evaluate(Body *body, const Linearisation *linearisation, double speed)
{
    size_t n = body->n;
    double *slots = body->linear_slots;
    slots[0] = sim_time(body->sim);
    for (size_t i = 0; i < n; i++) {
        slots[1 + i] = linearisation->position[i];
        slots[1 + n + i] = speed;
    }
    for (size_t k = 0; k < body->m; k++)
        slots[1 + 2 * n + k] = linearisation->multipliers[k];
    const double *outputs = tape_run(&body->linear, slots);
    for (size_t i = 0; i < body->linear.output_count; i++)
        if (!isfinite(outputs[i]))
            return NULL;
    return outputs;
}

bool linearise_at_rest(Sim *sim, Linearisation *linearisation, Problem *problem)
{
    Body *body = sim->body;
    size_t n = body->n;
    if (!body->linear_slots && !compile(body, problem))
        return false;
    tape_prepare(&body->linear, setup_values(sim->setup), body->linear_slots);
    const double *outputs = evaluate(body, linearisation, 0);
    /* A drag -c |v| v has a slope at rest, but its formula there is 0/0. */
    if (!outputs)
        outputs = evaluate(body, linearisation, 1e-100);
    const double *y = body->linear_slots + 1;
    if (!outputs)
        return diagnose_state(sim, sim_time(sim), y, problem) &&
               problem_set(problem, "the forces have no finite slope here");

    const TermLayout *layout = &body->program->layout;
    const double *terms = body_run(body, TAPE_TERMS, sim_time(sim), y);
    for (size_t i = 0; i < n; i++) {
        linearisation->force[i] = outputs[i];
        for (size_t j = 0; j < n; j++) {
            linearisation->mass[i * n + j] = terms[i > j ? lower_index(i, j) : lower_index(j, i)];
            linearisation->stiffness[i * n + j] = -outputs[(1 + j) * n + i];
            linearisation->damping[i * n + j] = -outputs[(1 + n + j) * n + i];
        }
    }
    for (size_t k = 0; k < body->m; k++) {
        memcpy(linearisation->jacobian + k * n, terms + layout->jacobian + k * n,
               n * sizeof *terms);
        linearisation->violation[k] = terms[layout->residual + k];
        linearisation->rolling[k] = sim->system->model->constraints.items[k].rolling;
    }
    return true;
}
