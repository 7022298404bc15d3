#include "lab/messages.h"

#include <stdlib.h>
#include <string.h>

#include "draw/number.h"

static const double glance_seconds = 3, characters_read_per_second = 12;

Error with_brief_time(Error error)
{
    char *rest = error.message;
    double t = strncmp(rest, "t = ", 4) == 0 ? strtod(rest + 4, &rest) : 0;
    Error brief = error;
    if (*rest == ':')
        error_set(&brief, "t = %s s%s", number_brief(t, 4).text, rest);
    return brief;
}

void messages_destroy(Messages *messages)
{
    text_destroy(&messages->notice);
    text_destroy(&messages->fault);
    text_destroy(&messages->caption);
    text_destroy(&messages->sheet);
    text_destroy(&messages->card);
}

void messages_post(Messages *messages, Ink ink, const char *notice)
{
    text_clear(&messages->notice);
    text_add(&messages->notice, notice);
    messages->notice_ink = ink;
    messages->notice_seconds =
        glance_seconds + (double)messages->notice.length / characters_read_per_second;
}

void messages_age(Messages *messages, double seconds)
{
    messages->notice_seconds -= seconds;
    if (messages->notice_seconds < 0)
        text_clear(&messages->notice);
    messages->card_shown = true;
}
