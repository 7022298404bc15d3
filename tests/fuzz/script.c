/* Any bytes are either a script whose cues are in order, or a mistake with a message. */
#include <stdlib.h>
#include <string.h>

#include "lab/commands/script.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length);

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length)
{
    Script script = {0};
    Error error = {0};
    if (!script_parse(&script, "fuzz", (const char *)bytes, length, &error) && !error.message[0])
        abort();
    double time = 0;
    for (size_t i = 0; i < script.cues.count; i++) {
        const Cue *cue = &script.cues.items[i];
        if (!(cue->time >= time && cue->time <= SCRIPT_TIME_LIMIT) || strchr(cue->text, '\n') ||
            cue->place.offset + cue->place.length > script.source.length)
            abort();
        time = cue->time;
    }
    script_destroy(&script);
    return 0;
}
