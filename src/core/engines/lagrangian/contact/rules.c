/* `when` and `every`, and the record of what has happened at an instant. */
#include <float.h>
#include <string.h>

#include "core/engines/lagrangian/contact/contacts.h"

/* A rule that changes the motion, and now waits only this share of its longest, is heading for
 * endlessly many firings. Soon after, rounding would let the motion slip past its condition. */
#define ENDLESS_SHARE 1e-6

/* More than `every` is early by; see plan_guards.c. */
#define TIME_ROUNDING (1 + 64 * DBL_EPSILON)

static double *rule_modes(const Contacts *contacts, size_t rule)
{
    return contacts->work->instance->modes + contacts->plan->rule_modes.first + rule * RULE_MODES;
}

void contacts_report(Contacts *contacts, EventKind kind, size_t subject, double impulse)
{
    Instance *instance = contacts->work->instance;
    const Model *model = contacts->model;
    if (!contacts->reports)
        return;
    const char *name = kind <= EVENT_LEAVES  ? model->contacts.items[subject].name
                       : kind <= EVENT_SLIPS ? model->frictions.items[subject].name
                                             : model->rules.items[subject].text;
    for (size_t i = 0; i < instance->events.count; i++)
        if (instance->events.items[i].kind == kind &&
            instance->events.items[i].subject == subject) {
            instance->events.items[i].impulse += impulse;
            return;
        }
    instance->events.items[instance->events.count++] = (Event){kind, subject, name, impulse};
}

static const double *outputs_of(Contacts *contacts, size_t rule, double t, const double *y)
{
    return workspace_run(contacts->work, TAPE_RULES, t, y) +
           contacts->plan->rule_outputs.items[rule];
}

bool rules_restart(Contacts *contacts, double t, const double *y, Error *error)
{
    for (size_t r = 0; r < contacts->model->rules.count; r++) {
        const Rule *rule = &contacts->model->rules.items[r];
        double *modes = rule_modes(contacts, r);
        modes[RULE_ARMED] = modes[RULE_LONGEST_WAIT] = 0;
        if (rule->kind != EVENT_EVERY)
            continue;
        double interval = *outputs_of(contacts, r, t, y);
        if (!(interval > 0))
            return error_at(error, rule->place, "the interval of '%s' is %g, but must be positive",
                            rule->text, interval);
        bool has_just_fired = t > 0 && modes[RULE_LAST] == t;
        modes[RULE_NEXT] = floor((has_just_fired ? t * TIME_ROUNDING : t) / interval) + 1;
    }
    return true;
}

/* A condition that starts on its edge, and holds from then on, has not become true. */
void rules_arm(Contacts *contacts, double t)
{
    for (size_t r = 0; r < contacts->model->rules.count; r++) {
        double *modes = rule_modes(contacts, r);
        if (modes[RULE_SIDE] < 0 || (modes[RULE_SIDE] == 0 && t > 0))
            modes[RULE_ARMED] = 1;
    }
}

static bool is_due(Contacts *contacts, size_t r, double t, Slice events)
{
    const Rule *rule = &contacts->model->rules.items[r];
    double *modes = rule_modes(contacts, r);
    if (rule->kind == EVENT_WHEN)
        return modes[RULE_ARMED] != 0 && modes[RULE_SIDE] > 0;
    if (rule->kind == EVENT_EVERY)
        return t * TIME_ROUNDING > modes[RULE_NEXT] * *outputs_of(contacts, r, t, contacts->before);
    for (size_t i = events.first; i < slice_end(events); i++) {
        const Event *event = &contacts->work->instance->events.items[i];
        if (event->kind == rule->kind && event->subject == rule->subject)
            return true;
    }
    return false;
}

/* Vars are read as the earlier rules of this instant have left them, so that no count is lost. */
static bool reset(Contacts *contacts, size_t r, double t, double *y, Error *error)
{
    const Rule *rule = &contacts->model->rules.items[r];
    const Layout *layout = &contacts->smooth.layout;
    double *modes = rule_modes(contacts, r);
    memcpy(contacts->before + layout->variables.first, y + layout->variables.first,
           layout->variables.count * sizeof *y);
    memcpy(contacts->work->multipliers, contacts->old_forces,
           contacts->plan->multiplier_count * sizeof *y);
    const double *values = outputs_of(contacts, r, t, contacts->before) + 1;
    bool moves = false;
    for (size_t i = 0; i < rule->reset_count; i++) {
        size_t index = state_index(layout, contacts->model->graph.nodes[rule->resets[i].target]);
        if (!isfinite(values[i]))
            return error_at(error, rule->place, "'%s' sets a value that is not finite", rule->text);
        y[index] = values[i];
        moves |= index < layout->variables.first;
    }
    double wait = modes[RULE_LAST] > 0 ? t - modes[RULE_LAST] : 0;
    if (rule->kind == EVENT_WHEN && moves && wait < ENDLESS_SHARE * modes[RULE_LONGEST_WAIT])
        return error_at(
            error, rule->place,
            "'%s' fires ever faster, without end; for a floor or a wall, write a contact",
            rule->text);
    modes[RULE_LONGEST_WAIT] = fmax(modes[RULE_LONGEST_WAIT], wait);
    modes[RULE_LAST] = t;
    modes[RULE_ARMED] = 0;
    modes[RULE_NEXT]++;
    contacts_report(contacts, EVENT_WHEN, r, 0);
    return true;
}

bool rules_fire(Contacts *contacts, double t, double *y, size_t first, bool *changed, Error *error)
{
    Workspace *work = contacts->work;
    Slice events = {first, work->instance->events.count - first};
    double energy = 0;
    for (size_t r = 0; r < contacts->model->rules.count; r++) {
        if (!is_due(contacts, r, t, events))
            continue;
        energy = *changed ? energy : contacts_energy(contacts, t, y);
        *changed = true;
        if (!reset(contacts, r, t, y, error))
            return false;
    }
    rules_arm(contacts, t);
    if (!*changed)
        return true;
    if (!constrain_from_afar(work->instance, t, y, error) ||
        !contacts_separate(contacts, t, y, error))
        return false;
    *account(contacts, y, ACCOUNT_DRIVING) += contacts_energy(contacts, t, y) - energy;
    return true;
}
