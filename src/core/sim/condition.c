#include "core/sim/condition.h"

#include <stdlib.h>

#include "core/language/inline_expression.h"
#include "core/system/engine.h"

Condition *condition_parse(const Sim *sim, const char *text, ConditionKind kind, Error *error)
{
    Condition *condition = calloc(1, sizeof *condition);
    const char **names = array_new(sim->columns.count, sizeof *names);
    bool parsed = condition && names;
    if (!parsed) {
        error_no_memory(error);
    } else {
        for (size_t i = 0; i < sim->columns.count; i++)
            names[i] = sim->columns.items[i].name;
        condition->kind = kind;
        parsed = inline_condition(
            sim->system->model, (ColumnNames){names, sim->columns.count, sim->degrees}, text,
            kind == CONDITION_CROSSING, &condition->arena, &condition->margin, error);
    }
    free(names);
    if (parsed && condition->margin.count > CONDITION_NODE_LIMIT)
        parsed = error_set(error, "this condition is past the limit of %d operations",
                           CONDITION_NODE_LIMIT);
    if (parsed)
        return condition;
    condition_free(condition);
    return NULL;
}

void condition_free(Condition *condition)
{
    if (condition)
        arena_destroy(&condition->arena);
    free(condition);
}

Trigger trigger_on_condition(const Condition *condition)
{
    return (Trigger){.condition = condition};
}

Trigger trigger_on_column(const Sim *sim, size_t column, double level, double direction)
{
    return (Trigger){.column = column,
                     .level = level,
                     .direction = direction,
                     .wraps = sim->columns.items[column].wraps};
}

static double evaluate(const Condition *condition, const Sim *sim)
{
    double scratch[CONDITION_NODE_LIMIT];
    Variables variables = {{[VARIABLE_SETTING] = setup_values(sim->setup),
                            [VARIABLE_TIME] = sim->values,
                            [VARIABLE_COORDINATE] = sim->values + 1,
                            [VARIABLE_RATE] = sim->values + 1 + sim->degrees,
                            [VARIABLE_MULTIPLIER] = sim->values + sim->work_value + 1,
                            [VARIABLE_COLUMN] = sim->values}};
    return formula_evaluate(&condition->margin, &variables, scratch);
}

/* A crossing wraps if a turn of some coordinate that wraps adds just one turn to it. */
void trigger_prime(Trigger *trigger, Sim *sim)
{
    const Condition *condition = trigger->condition;
    trigger->primed = true;
    if (!condition || condition->kind != CONDITION_CROSSING)
        return;
    sim_sample(sim, sim->status.now);
    for (size_t i = 0; i < condition->margin.count; i++) {
        Node node = condition->margin.nodes[i];
        if (node.op != OP_VARIABLE || node.kind != VARIABLE_COORDINATE ||
            !sim->columns.items[1 + node.index].wraps)
            continue;
        double *angle = &sim->values[1 + node.index];
        double kept = *angle;
        *angle = 1;
        double before = evaluate(condition, sim);
        *angle = 1 + 2 * M_PI;
        trigger->wraps |= fabs(fabs(evaluate(condition, sim) - before) - 2 * M_PI) < 1e-6;
        *angle = kept;
    }
}

double trigger_margin(const Trigger *trigger, const Sim *sim)
{
    if (trigger->condition)
        return trigger_shape(trigger, evaluate(trigger->condition, sim));
    return trigger_shape(trigger,
                         trigger->direction * (sim->values[trigger->column] - trigger->level));
}
