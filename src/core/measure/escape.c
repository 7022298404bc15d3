/* The first instant at which a condition holds. */
#include <math.h>

#include "core/measure/instrument.h"

/* A search for a threshold closes on the end of the time to within this share. */
static const double LAST_MOMENT = 1e-6;

static bool create(Task *task, const Sim *sim, Error *error)
{
    if (!task->instrument.condition)
        return error_set(error, "an escape needs a condition, such as 'x > 1'");
    task->trigger = trigger_parse(sim, task->instrument.condition, CONDITION_HOLDS, error);
    return task->trigger && task_add_heading(task, (Heading){.column = sim_columns(sim)[0]}, error);
}

static void begin(Task *task)
{
    task_ask(task, task->until, true);
}

static void conclude(Task *task)
{
    double time = task->request.outcome == SIM_TRIPPED ? sim_time(task->sim) : NAN;
    task_add_row(task, &time);
    if (task->request.outcome == SIM_REACHED)
        error_set(&task->note, "'%s' never held up to t = %g%s", task->instrument.condition,
                  task->until,
                  trigger_has_touched(task->trigger)
                      ? "; the motion only reached its edge, which <= or >= would count"
                      : "");
    else if (time > task->until * (1 - LAST_MOMENT))
        task_doubt(task,
                   "'%s' comes true just as the time runs out, so what is found depends on --time",
                   task->instrument.condition);
}

const InstrumentKind instrument_escape = {
    .size = sizeof(Task),
    .span = 100,
    .map_tolerance = 1e-6,
    .instants = true,
    .create = create,
    .begin = begin,
    .resume = task_finish,
    .conclude = conclude,
};
