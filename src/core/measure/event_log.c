/* A row for each impact, parting, sticking, slipping and firing of a rule. */
#include <string.h>

#include "core/measure/instrument.h"

enum { CELL_TIME, CELL_EVENT, CELL_KIND, CELL_IMPULSE, LEADING_CELLS };

static const char *const kind_names[] = {[EVENT_HITS] = "hits",
                                         [EVENT_LEAVES] = "leaves",
                                         [EVENT_STICKS] = "sticks",
                                         [EVENT_SLIPS] = "slips",
                                         [EVENT_WHEN] = "when"};

typedef struct {
    Task task;
    double *row;
} Logger;

/* The contacts, the frictions and then the rules. */
static size_t subject_number(const Model *model, const Event *event)
{
    return event->subject + (event->kind >= EVENT_STICKS ? model->contacts.count : 0) +
           (event->kind >= EVENT_WHEN ? model->frictions.count : 0);
}

static const char **name_subjects(const Model *model, size_t count, Arena *arena)
{
    const char **names = arena_alloc(arena, (count + 1) * sizeof *names);
    size_t next = 0;
    for (size_t c = 0; names && c < model->contacts.count; c++)
        names[next++] = model->contacts.items[c].name;
    for (size_t f = 0; names && f < model->frictions.count; f++)
        names[next++] = model->frictions.items[f].name;
    for (size_t r = 0; names && r < model->rules.count; r++)
        names[next++] = model->rules.items[r].text;
    return names;
}

static bool create(Task *task, const Sim *sim, Error *error)
{
    const Model *model = sim_system(sim)->model;
    size_t count = model->contacts.count + model->frictions.count + model->rules.count;
    const char **names = name_subjects(model, count, &task->arena);
    double *row = arena_alloc(&task->arena, (LEADING_CELLS + sim_column_count(sim)) * sizeof *row);
    ((Logger *)task)->row = row;
    Column word = {.name = "event", .role = COLUMN_WATCH, .unit = {"", 1}};
    Column kind = {.name = "kind", .role = COLUMN_WATCH, .unit = {"", 1}};
    bool made = ((names && row) || error_no_memory(error)) &&
                task_add_heading(task, (Heading){.column = sim_columns(sim)[0]}, error) &&
                task_add_heading(task, (Heading){word, names, count}, error) &&
                task_add_heading(task, (Heading){kind, .words = kind_names}, error) &&
                task_add_column(task, "impulse", (Unit){"", 1}, error);
    for (size_t i = 1; made && i < sim_column_count(sim); i++)
        made = task_add_heading(task, (Heading){.column = sim_columns(sim)[i]}, error);
    return made && (task->trigger = trigger_on_events(sim, error));
}

static void begin(Task *task)
{
    task_ask(task, task->until, true);
}

static void resume(Task *task)
{
    if (task->request.outcome != SIM_TRIPPED) {
        task_finish(task);
        return;
    }
    const Sim *sim = task->sim;
    double *row = ((Logger *)task)->row;
    const Event *events;
    size_t count = sim_time(sim) >= task->from ? sim_events(sim, &events) : 0;
    memcpy(row + LEADING_CELLS, sim_values(sim) + 1, (sim_column_count(sim) - 1) * sizeof *row);
    for (size_t i = 0; i < count; i++) {
        row[CELL_TIME] = sim_time(sim);
        row[CELL_EVENT] = (double)subject_number(sim_system(sim)->model, &events[i]);
        row[CELL_KIND] = events[i].kind;
        row[CELL_IMPULSE] = events[i].impulse;
        task_add_row(task, row);
    }
    begin(task);
}

static void conclude(Task *task)
{
    if (task->row_count == 0 && task->state == TASK_DONE)
        error_set(&task->note,
                  "no contact, friction or rule had an event between t = %g and t = %g", task->from,
                  task->until);
}

const InstrumentKind instrument_events = {
    .size = sizeof(Logger),
    .span = 10,
    .instants = true,
    .create = create,
    .begin = begin,
    .resume = resume,
    .conclude = conclude,
};
