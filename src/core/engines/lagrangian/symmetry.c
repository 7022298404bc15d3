/* What the equations do not depend on, at the present parameters. */
#include "core/engines/lagrangian/program.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define GENERIC_TIME 0.377

/* Near the start, but with no zero or coincidence to hide a term. */
static void choose_generic_state(const Workspace *work, double *y)
{
    const double *settings = setup_values(work->instance->setup);
    for (size_t i = 0; i < work->program->state.ledger.first; i++) {
        double start = settings[lagrangian_engine.start_key(work->instance, i).setting];
        double nudge = 0.0713 + 0.0291 * (double)(i % 7);
        y[i] = start != 0 ? start * (1 - nudge) : nudge;
    }
}

void symmetry_find_wraps(Workspace *work)
{
    const double t = GENERIC_TIME;
    size_t count = work->program->tapes[TAPE_TURNS].output_count;
    double *y = work->scratch;
    double *before = work->turn_outputs;
    double size = NAN;
    choose_generic_state(work, y);
    for (size_t i = 0; i < work->n; i++) {
        if (!work->program->may_wrap[i])
            continue;
        if (isnan(size)) {
            memcpy(before, workspace_run(work, TAPE_TURNS, t, y), count * sizeof *before);
            for (size_t k = 0; k < count; k++)
                size = fmax(size, fabs(before[k]));
        }
        double angle = y[i];
        y[i] += 2 * M_PI;
        const double *after = workspace_run(work, TAPE_TURNS, t, y);
        y[i] = angle;
        bool repeats = true;
        for (size_t k = 0; k < count; k++)
            repeats &= fabs(after[k] - before[k]) <= 1e-11 * size;
        work->instance->columns.items[work->instance->places.q.first + i].wraps = repeats;
    }
}

static bool is_motion_term(const Program *program, size_t term)
{
    return term < program->layout.accounts || term >= program->layout.jacobian;
}

/* Evaluates the terms with t as nan, which only a factor of 0 can stop. */
static bool time_reaches_terms(Workspace *work)
{
    const Program *program = work->program;
    const Graph *graph = &program->equations.graph;
    size_t count = program->layout.residual;
    bool reaches = false;
    for (size_t i = 0; i < count; i++)
        reaches |= is_motion_term(program, i) && graph_uses(graph, program->terms[i], USES_TIME);
    ExprList order = {0};
    double *values = reaches ? array_new(graph->count, sizeof *values) : NULL;
    if (values && graph_reach(graph, program->terms, count, &order)) {
        const double t = NAN;
        double *y = work->scratch;
        choose_generic_state(work, y);
        Variables variables = workspace_variables(work, &t, y);
        for (size_t i = 0; i < order.count; i++) {
            Node node = graph->nodes[order.items[i]];
            bool vanishes = node.op == OP_MUL && (values[node.a] == 0 || values[node.b] == 0);
            values[order.items[i]] = vanishes ? 0 : node_evaluate(node, &variables, values);
        }
        reaches = false;
        for (size_t i = 0; i < count; i++)
            reaches |= is_motion_term(program, i) && isnan(values[program->terms[i]]);
    }
    free(values);
    free(order.items);
    return reaches;
}

/* A holonomic constraint that moves may leave no t in its derivatives: x = v t. */
static bool has_moving_constraint(Workspace *work)
{
    const Program *program = work->program;
    double *y = work->scratch;
    choose_generic_state(work, y);
    memset(y + work->n, 0, work->n * sizeof *y);
    work->released = true;
    const double *terms = workspace_run(work, TAPE_TERMS, GENERIC_TIME, y);
    work->released = false;
    for (size_t k = 0; k < work->m; k++)
        if (!program->equations.model->constraints.items[k].rolling &&
            terms[program->layout.slip + k] != 0)
            return true;
    return false;
}

bool symmetry_depends_on_time(const Instance *instance)
{
    Workspace *work = instance->data;
    if (work->explicit_time == TIME_UNKNOWN)
        work->explicit_time =
            time_reaches_terms(work) || has_moving_constraint(work) ? TIME_PRESENT : TIME_ABSENT;
    return work->explicit_time == TIME_PRESENT || work->program->contacts.is_timed;
}
