#include "term/pacing/pacing.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "term/key_decoder.h"

/* From 3.6, tmux puts a question about the palette to its own terminal, and holds back its other
 * replies until that is answered. So the usual probe makes the whole trip if it comes after one. */
static bool tmux_relays_palette(void)
{
    const char *program = getenv("TERM_PROGRAM"), *version = getenv("TERM_PROGRAM_VERSION");
    if (!program || !version || strcmp(program, "tmux") != 0)
        return false;
    char *rest;
    long major = strtol(version + strcspn(version, "0123456789"), &rest, 10);
    return major > 3 || (major == 3 && *rest == '.' && strtol(rest + 1, NULL, 10) >= 6);
}

Pacing pacing_start(double frame_interval)
{
    Pacing pacing = {.probe = KEYS_ASK_STATUS,
                     .throttle = throttle_start(frame_interval),
                     .limit = rate_limit_start()};
    if (tmux_relays_palette())
        pacing.probe = KEYS_ASK_PALETTE KEYS_ASK_STATUS;
    else if (getenv("TMUX"))
        pacing.relayed = "\033Ptmux;\033" KEYS_ASK_STATUS "\033\\";
    else if (getenv("STY"))
        pacing.relayed = "\033P" KEYS_ASK_STATUS "\033\\";
    return pacing;
}

double pacing_ready_at(const Pacing *pacing, double now)
{
    return fmax(throttle_ready_at(&pacing->throttle), rate_limit_ready_at(&pacing->limit, now));
}

void pacing_send(Pacing *pacing, double now, size_t bytes, Text *out)
{
    if (throttle_send(&pacing->throttle, now, bytes))
        text_add(out, pacing->probe);
    if (pacing->relayed && rate_limit_send(&pacing->limit, now, bytes))
        pacing->relay_due = true;
}

/* The two kinds of reply look alike, but a multiplexer's own come at once. The relayed probe waits
 * for one, since by then the multiplexer has passed the frame on. */
const char *pacing_hear_reply(Pacing *pacing, double now, bool palette_heard)
{
    if (!palette_heard) /* tmux would wait a second or two for each answer that never comes */
        pacing->probe = KEYS_ASK_STATUS;
    if (pacing->throttle.owed == 0) {
        rate_limit_hear_reply(&pacing->limit, now);
        return "";
    }
    throttle_hear_reply(&pacing->throttle, now);
    bool due = pacing->relay_due;
    pacing->relay_due = false;
    return due ? pacing->relayed : "";
}

void pacing_hear_key(Pacing *pacing, double now)
{
    throttle_hear_key(&pacing->throttle, now);
    rate_limit_hear_key(&pacing->limit, now);
}

int pacing_replies_expected(const Pacing *pacing, double now)
{
    return (throttle_expects_reply(&pacing->throttle, now) ? pacing->throttle.owed : 0) +
           (!pacing->relay_due && rate_limit_expects_reply(&pacing->limit, now));
}
