/* Says why the equations have no answer, in the model's own words. Each returns true if it finds
 * nothing wrong. */
#include "core/engines/lagrangian/program.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_QUOTATION = 60 };

static const char *fault_of(Op op, double operand, double result)
{
    switch (op) {
    case OP_DIV: return operand == 0 ? "divides by zero" : NULL;
    case OP_LOG:
        return operand <= 0 ? "takes the logarithm of a number that is not positive" : NULL;
    case OP_SQRT:
    case OP_POW:
        return operand < 0 && !isfinite(result) ? "takes the root of a negative number"
               : operand == 0                   ? "is at 0, where it has no derivative"
                                                : NULL;
    case OP_ASIN:
    case OP_ACOS: return fabs(operand) >= 1 ? "has reached the end of its range, -1 to 1" : NULL;
    case OP_ATAN2: return operand == 0 && result == 0 ? "has no direction at (0, 0)" : NULL;
    default: return isfinite(operand) && !isfinite(result) ? "is too large to hold" : NULL;
    }
}

static bool blame(SourceSpan place, const char *fault, Error *error)
{
    const char *text = place.source + place.offset;
    size_t length = strcspn(text, "\n#");
    length = length < place.length ? length : place.length;
    length = length < LONGEST_QUOTATION ? length : LONGEST_QUOTATION;
    return error_at(error, place, "'%.*s%s' %s", (int)length, text,
                    length < place.length ? "..." : "", fault);
}

/* Marks the nodes of the model that the motion depends on. */
static bool mark_physics(const Model *model, bool *used)
{
    ExprList roots = {0};
    ExprList order = {0};
    bool reached = model_list_physics(model, &roots) &&
                   graph_reach(&model->graph, roots.items, roots.count, &order);
    for (size_t i = 0; reached && i < order.count; i++)
        used[order.items[i]] = true;
    free(roots.items);
    free(order.items);
    return reached;
}

static bool diagnose_operations(const Workspace *work, double t, const double *y, Error *error)
{
    const Model *model = work->program->equations.model;
    const Graph *graph = &model->graph;
    double *values = array_new(graph->count, sizeof *values);
    bool *used = array_new(graph->count, sizeof *used);
    bool sound = (values && used && mark_physics(model, used)) || error_no_memory(error);
    Variables variables = workspace_variables(work, &t, y);
    for (size_t i = 0; sound && i < graph->count; i++)
        values[i] = node_evaluate(graph->nodes[i], &variables, values);

    /* A factor may have moved out of a quotient, so that the quotient as written is no longer used.
     */
    for (int pass = 0; pass < 2; pass++)
        for (size_t i = 0; sound && i < model->origins.count; i++) {
            const Origin *origin = &model->origins.items[i];
            const char *fault =
                fault_of(origin->op, values[origin->operand], values[origin->result]);
            if (fault && (pass == 0 ? used[origin->result] : origin->op != OP_SQRT))
                sound = blame(origin->place, fault, error);
        }
    free(values);
    free(used);
    return sound;
}

/* Appends " at theta = 0, m = -1": what the expression depends on. */
static void append_inputs(const Workspace *work, Expr expr, const double *y, bool negative_only,
                          Error *error)
{
    const Graph *graph = &work->program->equations.graph;
    const Instance *instance = work->instance;
    ExprList order = {0};
    size_t shown = 0;
    if (!graph_reach(graph, &expr, 1, &order))
        order.count = 0;
    for (size_t i = 0; i < order.count && shown < 8; i++) {
        Node node = graph->nodes[order.items[i]];
        if (node.op != OP_VARIABLE || node.kind == VARIABLE_TIME)
            continue;
        bool setting = node.kind == VARIABLE_SETTING;
        size_t index = setting ? node.index : state_index(&work->program->state, node);
        double value = setting ? setup_values(instance->setup)[index] : y[index];
        if (setting ? setup_is_hidden(instance->setup, index) || value > 0 : negative_only)
            continue;
        error_append(error, "%s%s = %.6g", shown++ ? ", " : " at ",
                     setting
                         ? instance->system->model->settings.items[index].name
                         : instance->columns.items[column_of_state(&instance->places, index)].name,
                     value);
    }
    free(order.items);
}

static bool refuse_mass_matrix(const Workspace *work, size_t i, const double *y, Error *error)
{
    const Model *model = work->program->equations.model;
    const char *name = model->coordinates.items[i].name;
    size_t entry = sparsity_diagonal(&work->program->equations.sparsity, i);
    Expr own_mass = work->program->equations.mass[entry];
    double diagonal = work->terms[entry];
    bool negative = diagonal < 0 || (work->solver.inertia &&
                                     work->solver.inertia[i * work->n + i] < -1e-9 * diagonal);
    error_at(error, model->lagrangian_place, "the mass matrix is %s in the coordinate %s",
             negative ? "not positive definite" : "singular", name);
    append_inputs(work, own_mass, y, negative, error);
    if (negative)
        return error_append(error,
                            ": it has a negative mass; check the masses, and the signs in T or L");
    if (own_mass == EXPR_ZERO)
        return error_append(error,
                            ": it has no mass, as the Lagrangian has no term in %s'^2; is a "
                            "prime or a square missing, or a line mass m at %s?",
                            name, name);
    if (diagonal < 1e-200 || i == 0)
        return error_append(
            error, ": changing %s moves no mass there, so give it a mass, or start elsewhere",
            name);
    return error_append(error, ": changing %s moves nothing that the other coordinates do not",
                        name);
}

/* With no dense solver: a coordinate with no mass, or else the last that the tape cannot solve for,
 * since a failed pivot spoils those before it. */
static size_t find_singular(Workspace *work, double t, const double *y)
{
    for (size_t i = 0; i < work->n; i++)
        if (work->terms[sparsity_diagonal(&work->program->equations.sparsity, i)] <= 0)
            return i;
    const double *accelerations = workspace_run(work, TAPE_MOTION, t, y);
    for (size_t i = work->n; i-- > 0;)
        if (isnan(accelerations[i]))
            return i;
    return NOT_FOUND;
}

bool diagnose_terms(Workspace *work, double t, const double *y, Error *error)
{
    work->terms = workspace_run(work, TAPE_TERMS, t, y);
    for (size_t i = 0; i < work->program->layout.count; i++)
        if (!isfinite(work->terms[i]))
            return diagnose_operations(work, t, y, error) &&
                   error_set(error, "the equations of motion are no longer finite");
    size_t failed = work->solver.inertia ? solve_factor_inertia(work) : find_singular(work, t, y);
    return failed == NOT_FOUND || refuse_mass_matrix(work, failed, y, error);
}

bool diagnose_state(Instance *instance, double t, const double *y, Error *error)
{
    Workspace *work = instance->data;
    if (!diagnose_terms(work, t, y, error))
        return false;
    size_t failed = work->m > 0 ? solve_factor_schur(work, work->m, false) : NOT_FOUND;
    return failed == NOT_FOUND ? diagnose_operations(work, t, y, error)
                               : constrain_refuse(work, failed, y, error);
}

static bool refuse_chatter(const Instance *instance, const char *name, Error *error)
{
    const Model *model = instance->system->model;
    SourceSpan place = {0};
    for (size_t i = model->origins.count; i-- > 0;) {
        const Origin *origin = &model->origins.items[i];
        if ((origin->op == OP_SIGN || origin->op == OP_DIV) &&
            graph_uses(&model->graph, origin->operand, USES_RATE))
            place = origin->place;
    }
    return error_at(error, place,
                    "the force on %s chatters, flipping back and forth with no end, as dry "
                    "friction does at rest: in place of a force -F sign(%s'), write the line "
                    "friction f: slip %s', kinetic F",
                    name, name, name);
}

/* Follows the motion in minute Euler steps. A force that chatters throws the state back across its
 * jump at once: the acceleration leaps and leaps back by as much, again and again. */
bool diagnose_chatter(Instance *instance, double t, const double *y, double h, Error *error)
{
    enum { ROUNDS = 1024, ROUNDS_PER_STEP = 32, ENOUGH_REBOUNDS = 6 };
    Workspace *work = instance->data;
    size_t n = work->n;
    double *state = work->scratch;
    double *now = state + work->program->state.size;
    double *before = now + work->program->state.size;
    memcpy(state, y, work->program->state.ledger.first * sizeof *y);
    double *last_leap = before + work->program->state.size;
    double *rebounds = last_leap + n;
    memset(last_leap, 0, 2 * n * sizeof *last_leap);
    for (int round = 0; work->program->can_jump && round < ROUNDS; round++) {
        work->released = true;
        instance->dynamics.derivative(work, t, state, now);
        work->released = false;
        for (size_t i = 0; i < n; i++) {
            double leap = round > 0 ? now[i] - before[i] : 0;
            rebounds[i] +=
                fabs(leap) > 1e-3 * fabs(now[i]) && fabs(leap + last_leap[i]) < 0.01 * fabs(leap);
            if (rebounds[i] == ENOUGH_REBOUNDS)
                return refuse_chatter(
                    instance, instance->columns.items[instance->places.q.first + i].name, error);
            last_leap[i] = leap;
            before[i] = now[i];
            state[i] += h / ROUNDS_PER_STEP * state[n + i];
            state[n + i] += h / ROUNDS_PER_STEP * now[i];
        }
    }
    return true;
}
