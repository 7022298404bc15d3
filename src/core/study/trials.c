#include "core/study/trials.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* With more findings than this, others are likely to lie between the points of the scan. */
enum { MOST_RESOLVED = 20 };

typedef struct {
    const Trials *trials;
    const SearchReport *report;
    double swept[SWEEP_RANGE_LIMIT];
    Text bytes;
    bool doubted; /* a doubt has been given */
} Reporter;

static void give_row(Reporter *reporter, const Sample *sample)
{
    const SearchReport *report = reporter->report;
    const SweepClient *client = &report->client;
    const double *row = sample ? reporter->trials->cells.items + sample->tag * report->width : NULL;
    reporter->swept[report->searched] = sample ? sample->at : NAN;
    text_clear(&reporter->bytes);
    client->format(client->context, reporter->swept, row, &reporter->bytes);
    if (!reporter->bytes.failed)
        client->write(client->context, reporter->bytes.bytes, reporter->bytes.length);
}

static void give_note(Reporter *reporter, double at, TaskState state, Error note)
{
    const SweepClient *client = &reporter->report->client;
    reporter->swept[reporter->report->searched] = at;
    note.kind = state == TASK_FAILED        ? ERROR_INPUT
                : note.kind == ERROR_LEDGER ? ERROR_LEDGER
                                            : ERROR_DOUBT;
    reporter->doubted |= note.kind == ERROR_DOUBT;
    client->note(client->context, reporter->swept, state, &note);
}

static bool is_failure(const TrialNote *note)
{
    return note->state == TASK_FAILED && note->note.kind != ERROR_LEDGER;
}

static const TrialNote *failure_of(const Trials *trials, const Sample *sample)
{
    for (size_t i = 0; i < trials->notes.count; i++)
        if (trials->notes.items[i].row == sample->tag && is_failure(&trials->notes.items[i]))
            return &trials->notes.items[i];
    return NULL;
}

/* False if there is nothing to say of it. */
static bool describe(const Reporter *reporter, const Finding *finding, Error *note)
{
    const SearchReport *report = reporter->report;
    const char *subject = report->search.subject;
    const TrialNote *failure = failure_of(reporter->trials, &finding->other);
    switch (finding->kind) {
    case FOUND_PLAIN: return false;
    case FOUND_STRETCH:
        error_set(note,
                  report->search.goal == GOAL_ROOTS ? "'%s' holds all the way to %s=%.10g"
                                                    : "%s is the same all the way to %s=%.10g",
                  subject, report->search.name, finding->other.at);
        break;
    case FOUND_AT_END:
        error_set(note,
                  "the best value is at an end of the range, and a better one may lie beyond");
        break;
    case FOUND_AT_EDGE:
        if (report->search.goal == GOAL_THRESHOLDS && !failure)
            return false;
        error_set(note, "just %s this, %s has no value",
                  finding->other.at > finding->sample.at ? "above" : "below", subject);
        if (failure)
            error_append(note, ": %s", failure->note.message);
        break;
    case FOUND_AT_JUMP: error_set(note, "%s jumps here, or has no bound", subject); break;
    case FOUND_NO_ROOT:
        error_set(
            note,
            "at %s=%.10g the difference of the sides jumps from %.6g to %.6g, which is no root",
            report->search.name, finding->sample.at, finding->sample.value, finding->other.value);
        break;
    }
    return true;
}

static void give_finding(Reporter *reporter, const Finding *finding)
{
    const Trials *trials = reporter->trials;
    bool is_answer = finding->kind != FOUND_NO_ROOT;
    if (is_answer)
        give_row(reporter, &finding->sample);
    for (size_t i = 0; is_answer && i < trials->notes.count; i++)
        if (trials->notes.items[i].row == finding->sample.tag)
            give_note(reporter, finding->sample.at, TASK_DONE, trials->notes.items[i].note);
    Error note;
    if (describe(reporter, finding, &note))
        give_note(reporter, is_answer ? finding->sample.at : NAN, TASK_DONE, note);
}

/* Trouble elsewhere in the range may have hidden an answer. */
static void give_notes_of_scan(Reporter *reporter, bool found)
{
    enum { FAILED, DRIFTED, DOUBTED, SORTS };
    static const char *const verbs[SORTS] = {"failed", "did not keep the energy", "had a note"};
    const Trials *trials = reporter->trials;
    size_t counts[SORTS] = {0};
    const TrialNote *firsts[SORTS] = {0};
    for (size_t i = trials->notes.count; i-- > 0;) {
        const TrialNote *note = &trials->notes.items[i];
        size_t sort = is_failure(note)                  ? FAILED
                      : note->note.kind == ERROR_LEDGER ? DRIFTED
                                                        : DOUBTED;
        /* An answer needs no second doubt, nor one about where there is no value. */
        double value = trials->cells.items[(note->row + 1) * reporter->report->width - 1];
        bool idle = sort == DOUBTED && found && (reporter->doubted || !isfinite(value));
        if (note->row < trials->scan_count && !idle) {
            counts[sort]++;
            firsts[sort] = note;
        }
    }
    for (size_t sort = 0; sort < SORTS; sort++) {
        Error note;
        if (!firsts[sort])
            continue;
        error_set(&note, "%zu of the %zu values scanned %s, such as %s=%.10g: %s", counts[sort],
                  trials->scan_count, verbs[sort], reporter->report->search.name, firsts[sort]->at,
                  firsts[sort]->note.message);
        note.kind = sort == DRIFTED ? ERROR_LEDGER : ERROR_DOUBT;
        give_note(reporter, NAN, TASK_DONE, note);
    }
}

static Error explain_nothing(const Reporter *reporter)
{
    const SearchReport *report = reporter->report;
    const Bracketing *bracketing = &reporter->trials->bracketing;
    const Sample *nearest = NULL;
    for (size_t i = 0; i < bracketing->samples.count; i++) {
        const Sample *sample = &bracketing->samples.items[i];
        if (isfinite(sample->value) && (!nearest || fabs(sample->value) < fabs(nearest->value)))
            nearest = sample;
    }
    Error note;
    error_set(&note, "for %s from %.10g to %.10g, ", report->search.name, bracketing->low,
              bracketing->high);
    if (!nearest) {
        error_append(&note, "'%s' never has a value", report->search.subject);
    } else if (report->search.goal == GOAL_THRESHOLDS) {
        error_append(&note, "'%s' neither appears nor vanishes, so there is no threshold",
                     report->search.subject);
    } else {
        const double *sides =
            reporter->trials->cells.items + (nearest->tag + 1) * report->width - 2;
        error_append(&note, "'%s' never holds; it is nearest at %s=%.7g, with %.7g against %.7g",
                     report->search.subject, report->search.name, nearest->at, sides[0], sides[1]);
    }
    return note;
}

bool trials_report(const Trials *trials, const SearchReport *report)
{
    Reporter reporter = {trials, .report = report};
    memcpy(reporter.swept, trials->swept, sizeof reporter.swept);
    Findings findings = {0};
    bool fits = bracketing_conclude(&trials->bracketing, &findings);
    bool found = false;
    for (size_t i = 0; fits && i < findings.count; i++) {
        give_finding(&reporter, &findings.items[i]);
        found |= findings.items[i].kind != FOUND_NO_ROOT;
    }
    if (!found && report->searched > 0)
        give_row(&reporter, NULL);
    give_notes_of_scan(&reporter, found);
    Error note;
    error_set(&note, "'%s' varies too quickly with %s to be followed, so %s; narrow the range",
              report->search.subject, report->search.name,
              found ? "there may be more to find" : "nothing was found");
    if (trials->bracketing.gave_up || findings.count > MOST_RESOLVED)
        give_note(&reporter, NAN, found ? TASK_DONE : TASK_FAILED, note);
    else if (fits && !found)
        give_note(&reporter, NAN, TASK_FAILED, explain_nothing(&reporter));
    fits = fits && !reporter.bytes.failed;
    free(findings.items);
    text_destroy(&reporter.bytes);
    return fits;
}
