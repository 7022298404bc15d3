/* Any bytes are either a lesson whose parts are in order, or a mistake with a message. It is not
 * played, as its commands could name any file. */
#include <stdlib.h>

#include "lab/lesson/marking.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length);

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length)
{
    Error error = {0};
    Lesson *lesson = lesson_parse("fuzz", (const char *)bytes, length, &error);
    if (!lesson && !error.message[0])
        abort();
    Measurements names = {0};
    measurements_add(&names, "g", 9.81, (Unit){"m/s^2", 1});
    measurements_add(&names, "rows", 2, unit_none);
    size_t cues = 0;
    for (size_t i = 0; lesson && i < lesson->parts.count; i++) {
        const LessonPart *part = &lesson->parts.items[i];
        if (i >= MOST_PARTS || part->cue_end < cues || part->step < 1 ||
            part->step > lesson->steps.count || part->right_option > part->option_count ||
            part->tries > MOST_TRIES)
            abort();
        cues = part->cue_end;
        AnswerKey key;
        bool holds;
        if (part->kind == PART_ASK)
            answer_key_find(part, &names, &key, &error);
        else if (part->kind == PART_UNTIL)
            condition_holds(part->expression, &names, &holds, &error);
    }
    for (size_t i = 0; lesson && i < lesson->secret_count; i++) {
        double value = secret_value(lesson, &lesson->secrets[i], lesson->title);
        if (!(value >= lesson->secrets[i].low && value <= lesson->secrets[i].high))
            abort();
    }
    lesson_free(lesson);
    return 0;
}
