#include "core/engines/lagrangian/contact/hooks.h"

#include <stdlib.h>
#include <string.h>

#include "core/engines/lagrangian/contact/contacts.h"

/* A rule may cause an impact that fires a rule, but not so many times in one instant. */
enum { MOST_PASSES = 64 };

static Contacts *contacts_of(void *context)
{
    return ((Workspace *)context)->contacts;
}

static void accept(void *context, double t, const double *y)
{
    Contacts *contacts = contacts_of(context);
    if (contacts->smooth.accept)
        contacts->smooth.accept(context, t, y);
    mode_follow_slips(contacts, t, y);
    rules_arm(contacts, t);
}

static void remember(Contacts *contacts, const double *y)
{
    memcpy(contacts->before, y, contacts->smooth.layout.size * sizeof *y);
    memcpy(contacts->old_forces, contacts->work->multipliers,
           contacts->plan->multiplier_count * sizeof *y);
}

static bool refuse_endless(const Contacts *contacts, size_t guard, Error *error)
{
    const char *subject = contacts->plan->subjects.items[guard - contacts->plan->first_guard];
    for (size_t r = 0; r < contacts->model->rules.count; r++)
        if (contacts->model->rules.items[r].text == subject)
            return error_at(error, contacts->model->rules.items[r].place,
                            "'%s' fires without end; for a floor or a wall, write a contact",
                            subject);
    return error_set(error, "the events at %s come without end, and no time passes", subject);
}

static TransitionResult transition(void *context, double t, double *y, const Transition *change,
                                   Error *error)
{
    Contacts *contacts = contacts_of(context);
    Instance *instance = contacts->work->instance;
    if (change->endless && change->guard >= contacts->plan->first_guard) {
        refuse_endless(contacts, change->guard, error);
        return TRANSITION_FAILED;
    }
    size_t first = instance->events.count;
    contacts->reports = true;
    remember(contacts, y);
    jump_pass(contacts, t, y, change);
    for (int pass = 0; pass < MOST_PASSES; pass++) {
        bool changed = false;
        if (!contacts_settle(contacts, t, y, false, error))
            return TRANSITION_FAILED;
        size_t next = instance->events.count;
        if (!rules_fire(contacts, t, y, first, &changed, error))
            return TRANSITION_FAILED;
        if (!changed)
            return TRANSITION_JUMPED;
        first = next;
        remember(contacts, y);
    }
    error_set(error, "the rules set each other off without end");
    return TRANSITION_FAILED;
}

Contacts *contacts_new(Workspace *work)
{
    Contacts *contacts = calloc(1, sizeof *contacts);
    if (!contacts)
        return NULL;
    Instance *instance = work->instance;
    Dynamics *dynamics = &instance->dynamics;
    const Layout *layout = &dynamics->layout;
    const Model *model = instance->system->model;
    *contacts = (Contacts){work, model, &work->program->contacts, .smooth = *dynamics};
    size_t rows = contacts->plan->multiplier_count;
    double *memory = contacts->free_motion = array_new(
        layout->derivative_size + layout->size + layout->modes.count + 3 * work->n + 3 * rows,
        sizeof *memory);
    contacts->touching = array_new(model->contacts.count, sizeof(bool));
    const Tape *row_tape = &work->program->tapes[TAPE_ROWS];
    contacts->engaged.code = malloc((row_tape->code.count + 1) * sizeof(Instruction));
    contacts->engaged.has_row = array_new(rows + row_tape->slot_count, sizeof(bool));
    size_t most_events = 2 * (model->contacts.count + model->frictions.count) + model->rules.count;
    if (!memory || !contacts->touching || !contacts->engaged.code || !contacts->engaged.has_row ||
        !problem_init(contacts) || !trail_init(&contacts->trail) ||
        !array_reserve(&instance->events.items, &instance->events.capacity, most_events,
                       sizeof(Event))) {
        contacts_free(contacts);
        return NULL;
    }
    memory += layout->derivative_size;
    contacts->before = carve(&memory, layout->size);
    contacts->old_modes = carve(&memory, layout->modes.count);
    contacts->old_forces = carve(&memory, rows);
    contacts->scratch = memory;
    contacts->engaged.is_needed = contacts->engaged.has_row + rows;

    dynamics->transition = transition;
    dynamics->is_hybrid = dynamics->is_piecewise = true;
    if (contacts->plan->has_edge.count > 0)
        dynamics->slack = contacts_slack;
    if (model->frictions.count + model->rules.count > 0)
        dynamics->accept = accept;
    if (rows > work->m) {
        dynamics->derivative = mode_derivative;
        dynamics->derivative_stages = NULL;
        dynamics->jacobian = NULL;
        dynamics->project = mode_project;
        dynamics->projects = mode_projects;
        dynamics->cost += row_tape->cost;
    }
    return contacts;
}

void contacts_free(Contacts *contacts)
{
    if (!contacts)
        return;
    problem_destroy(&contacts->problem);
    trail_destroy(&contacts->trail);
    free(contacts->free_motion);
    free(contacts->touching);
    free(contacts->engaged.code);
    free(contacts->engaged.has_row);
    free(contacts);
}

bool contacts_resume(Contacts *contacts, double t, double *y, Error *error)
{
    contacts->reports = false;
    return rules_restart(contacts, t, y, error) && contacts_separate(contacts, t, y, error) &&
           contacts_settle(contacts, t, y, true, error);
}

Touch contacts_touch(const Contacts *contacts, size_t multiplier)
{
    const Model *model = contacts->model;
    /* A contact's index is at most its multiplier's, and is the same where all are contacts. */
    for (size_t c = multiplier < model->contacts.count ? multiplier + 1 : model->contacts.count;
         c-- > 0;)
        if (model->contacts.items[c].multiplier == multiplier)
            return contact_is_closed(contacts, c) ? TOUCH_CLOSED : TOUCH_APART;
    for (size_t f = 0; f < model->frictions.count; f++) {
        const double *modes = friction_modes(contacts, f);
        if (multiplier - model->frictions.items[f].multiplier < model->frictions.items[f].size)
            return modes[FRICTION_STUCK] + modes[FRICTION_HELD] != 0 ? TOUCH_STUCK
                   : modes[FRICTION_SLIDING] != 0                    ? TOUCH_SLIDING
                                                                     : TOUCH_APART;
    }
    return TOUCH_NONE;
}
