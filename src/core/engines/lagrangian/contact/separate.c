/* Moves a state out of the contacts that it is inside. */
#include <string.h>

#include "core/engines/lagrangian/contact/contacts.h"

enum { MOST_ROUNDS = 50 };

static void note_separation(Contacts *contacts, const double *y)
{
    Instance *instance = contacts->work->instance;
    Error *note = &instance->note;
    error_append(note, "%sthe start is inside a contact, so it was moved out to ",
                 note->message[0] ? "; " : "");
    const char *gap = "";
    for (size_t i = 0; i < contacts->work->n; i++)
        if (y[i] != contacts->before[i]) {
            error_append(note, "%s%s = %.6g", gap,
                         instance->columns.items[instance->places.q.first + i].name, y[i]);
            gap = ", ";
        }
}

/* Poses the contacts that a state is inside, and those that it has been moved out of so far.
 * Returns whether there is anything to mend. */
static bool pose_overlaps(Contacts *contacts)
{
    const Model *model = contacts->model;
    bool overlaps = false;
    problem_begin(contacts, true);
    for (size_t k = 0; k < model->constraints.count; k++)
        contacts->problem.items[k].active = !model->constraints.items[k].rolling;
    for (size_t c = 0; c < model->contacts.count; c++) {
        size_t row = model->contacts.items[c].multiplier;
        const double *modes = contact_modes(contacts, c);
        bool is_there = contacts->t == 0 || modes[CONTACT_SIDE] < 0 || modes[CONTACT_CLOSED] != 0;
        double gap = row_output(contacts, row, ROW_VALUE);
        bool inside =
            is_there && contact_is_in_region(contacts, c) && gap < -row_gap_slack(contacts, row);
        overlaps |= inside;
        contacts->touching[c] |= inside;
        if (contacts->touching[c])
            problem_add(contacts, ITEM_CONTACT, c)->is_free = true;
    }
    problem_pose(contacts, ROW_VALUE);
    return overlaps;
}

/* Newton's method, each round of which is the least move that clears the gaps as they slope there.
 */
bool contacts_separate(Contacts *contacts, double t, double *y, Error *error)
{
    Problem *problem = &contacts->problem;
    if (contacts->model->contacts.count == 0)
        return true;
    memset(contacts->touching, 0, contacts->model->contacts.count * sizeof *contacts->touching);
    if (t == 0)
        memcpy(contacts->before, y, contacts->work->n * sizeof *y);
    for (int round = 0; round < MOST_ROUNDS; round++) {
        if (!contacts_survey(contacts, t, y, error))
            return false;
        if (!pose_overlaps(contacts)) {
            if (round > 0 && contacts->smooth.project)
                contacts->smooth.project(contacts->work, t, y);
            if (round > 0 && t == 0)
                note_separation(contacts, y);
            return true;
        }
        if (!problem_choose(contacts, 0))
            break;
        problem_apply(contacts, problem->force, y);
    }
    error_set(error, "there is no place nearby that is clear: ");
    problem_name_items(contacts, error);
    return error_append(error, " cannot all hold");
}
