#include "lab/lesson/attempt.h"

#include <stdlib.h>

#include "draw/must.h"

Attempt *attempt_new(Lesson *lesson)
{
    Attempt *attempt = must(calloc(1, sizeof *attempt));
    attempt->lesson = lesson;
    return attempt;
}

void attempt_free(Attempt *attempt)
{
    if (!attempt)
        return;
    lesson_free(attempt->lesson);
    arena_destroy(&attempt->arena);
    text_destroy(&attempt->handed_in);
    free(attempt);
}

const LessonPart *attempt_part(const Attempt *attempt)
{
    const Lesson *lesson = attempt->lesson;
    return attempt->at < lesson->parts.count ? &lesson->parts.items[attempt->at] : NULL;
}

bool attempt_is_settled(const Attempt *attempt, size_t index)
{
    const LessonPart *part = &attempt->lesson->parts.items[index];
    const Response *response = &attempt->responses[index];
    size_t tries = part->kind == PART_WRITE ? MOST_TRIES : part_is_marked(part) ? part->tries : 1;
    return response->right || response->try_count >= tries;
}

const char *attempt_keep(Attempt *attempt, const char *text)
{
    Text harmless = {0};
    text_add_harmless(&harmless, text);
    Span kept = span_trimmed(span_of(text_string(&harmless)));
    const char *copy =
        must(arena_string(&attempt->arena, kept.start, (size_t)(kept.end - kept.start)));
    text_destroy(&harmless);
    return copy;
}

void attempt_record(Attempt *attempt, const char *answer, bool right)
{
    Response *response = &attempt->responses[attempt->at];
    response->tries[response->try_count++] = attempt_keep(attempt, answer);
    response->right = right;
}

Tally attempt_tally(const Attempt *attempt)
{
    Tally tally = {0};
    for (size_t i = 0; i < attempt->lesson->parts.count; i++) {
        const LessonPart *part = &attempt->lesson->parts.items[i];
        tally.out_of += part_is_marked(part);
        tally.score += part_is_marked(part) && attempt->responses[i].right;
        tally.unanswered += part_is_question(part) && attempt->responses[i].try_count == 0;
    }
    return tally;
}

static void add_field(Text *out, const char *key, const char *value)
{
    text_printf(out, "%s\t", key);
    text_add_harmless(out, value);
    text_add(out, "\n");
}

void attempt_write(const Attempt *attempt, const Notebook *notebook, Text *out)
{
    Tally tally = attempt_tally(attempt);
    add_field(out, "student", attempt->student);
    add_field(out, "lesson", attempt->lesson->title);
    text_printf(out, "score\t%zu\nout_of\t%zu\n", tally.score, tally.out_of);
    for (size_t i = 0; i < attempt->lesson->parts.count; i++) {
        const LessonPart *part = &attempt->lesson->parts.items[i];
        const Response *response = &attempt->responses[i];
        if (!part_is_question(part))
            continue;
        text_printf(out, "\nstep\t%zu\n", part->step);
        add_field(out, "question", part->question);
        for (size_t k = 0; k + 1 < response->try_count; k++)
            add_field(out, "tried", response->tries[k]);
        add_field(out, "answer",
                  response->try_count ? response->tries[response->try_count - 1] : "");
        text_printf(out, "tries\t%zu\n", response->try_count);
        if (part_is_marked(part))
            text_printf(out, "mark\t%d\n", response->right);
        if (response->hints_shown > 0)
            text_printf(out, "hints\t%zu\n", response->hints_shown);
    }
    text_add(out, "\n");
    notebook_write(notebook, 0, true, "notebook\t", out);
}
