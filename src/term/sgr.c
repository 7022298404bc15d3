#include "term/sgr.h"

#include <stdlib.h>
#include <string.h>

enum { BOLD = 1, DIM = 2, UNDERLINE = 4, REVERSE = 7, UNDO = 20, FRONT = 30, BACK = 40 };
enum { INDEXED = 8, OWN_COLOR = 9, BRIGHT = 60, MOST_NUMBERS = 16 };

/* Zeroed it is plain. */
typedef struct {
    unsigned attributes; /* a bit for each number of SGR that is in force */
    long front, back;    /* 1 more than the colour; 0 is the terminal's own */
} Rendition;

/* Takes the number at `*i`, and those that belong to it. False if it is none that is known. */
static bool take_number(Rendition *pen, const long *numbers, size_t count, size_t *i)
{
    long number = numbers[*i], brightness = number >= FRONT + BRIGHT ? INDEXED : 0;
    number -= brightness ? BRIGHT : 0;
    long *color = number < BACK ? &pen->front : &pen->back;
    bool is_color = number >= FRONT && number <= BACK + OWN_COLOR;
    if (number == 0)
        *pen = (Rendition){0};
    else if (number == BOLD || number == DIM || number == UNDERLINE || number == REVERSE)
        pen->attributes |= 1U << number;
    else if (number == UNDO + UNDERLINE || number == UNDO + REVERSE)
        pen->attributes &= ~(1U << (number - UNDO));
    else if (is_color && number % 10 != INDEXED)
        *color = number % 10 == OWN_COLOR ? 0 : 1 + number % 10 + brightness;
    else if (is_color && *i + 2 < count && numbers[*i + 1] == 5)
        *color = 1 + numbers[*i += 2];
    else
        return false;
    return true;
}

static bool take_sgr(Rendition *pen, const char *parameters)
{
    long numbers[MOST_NUMBERS];
    size_t count = 0;
    char *end;
    do {
        numbers[count++] = strtol(parameters, &end, 10);
        parameters = end + 1;
    } while (count < MOST_NUMBERS && (*end == ';' || *end == ':'));
    bool known = *end == 'm';
    for (size_t i = 0; known && i < count; i++)
        known = take_number(pen, numbers, count, &i);
    return known;
}

/* Each number is followed by a semicolon. */
static char *add_number(char *at, long number)
{
    for (long unit = number >= 100 ? 100 : number >= 10 ? 10 : 1; unit > 0; unit /= 10)
        *at++ = (char)('0' + number / unit % 10);
    *at++ = ';';
    return at;
}

static char *add_color(char *at, int base, long color)
{
    if (color <= INDEXED)
        return add_number(at, base + (color == 0 ? OWN_COLOR : color - 1));
    return add_number(add_number(add_number(at, base + INDEXED), 5), color - 1);
}

static char *add_difference(char *at, Rendition from, Rendition to)
{
    unsigned lost = from.attributes & ~to.attributes;
    /* One number ends both bold and dim. */
    if (lost & (1U << BOLD | 1U << DIM)) {
        at = add_number(at, UNDO + DIM);
        from.attributes &= ~(1U << BOLD | 1U << DIM);
    }
    for (int i = BOLD; i <= REVERSE; i++)
        if ((from.attributes ^ to.attributes) >> i & 1)
            at = add_number(at, to.attributes >> i & 1 ? i : UNDO + i);
    if (from.front != to.front)
        at = add_color(at, FRONT, to.front);
    return from.back != to.back ? add_color(at, BACK, to.back) : at;
}

/* By the differences or by a reset, whichever is shorter. A number that is left out is 0. */
static void change_pen(Rendition *sent, Rendition wanted, Text *out)
{
    if (sent->attributes == wanted.attributes && sent->front == wanted.front &&
        sent->back == wanted.back)
        return;
    char changed[64] = "\033[", afresh[64] = "\033[;";
    size_t by_change = (size_t)(add_difference(changed + 2, *sent, wanted) - changed);
    size_t by_reset = (size_t)(add_difference(afresh + 3, (Rendition){0}, wanted) - afresh);
    changed[by_change - 1] = afresh[by_reset - 1] = 'm';
    text_add_bytes(out, by_reset < by_change ? afresh : changed,
                   by_reset < by_change ? by_reset : by_change);
    *sent = wanted;
}

/* A control sequence, or else one byte. */
static size_t length_at(const char *at)
{
    if (at[0] != '\033' || !at[1])
        return 1;
    size_t length = 2 + strspn(at + 2, at[1] == '[' ? "0123456789;:?" : "");
    return length + ((at[1] == '[' || at[1] == '(') && at[length]);
}

void sgr_shorten(const Text *frame, Text *out)
{
    static const char ascii_set[] = "\033(B"; /* comes with every reset, and no other is used */
    const char *start = text_string(frame), *end = start + frame->length;
    size_t kept = out->length;
    Rendition sent = {0}, wanted = {0};
    for (const char *at = start, *next; at < end; at = next) {
        next = at + length_at(at);
        bool is_sequence = next - at > 2 && at[1] == '[';
        if (is_sequence && next[-1] == 'm' && !take_sgr(&wanted, at + 2)) {
            out->length = kept;
            text_add_bytes(out, start, frame->length);
            return;
        }
        if ((is_sequence && next[-1] == 'm') || (*at == '\033' && strncmp(at, ascii_set, 3) == 0))
            continue;
        /* A move shows nothing, and a space or an erasure only its background. */
        bool moves = is_sequence ? strchr("ABCDGHd", next[-1]) != NULL : *at == '\r' || *at == '\b';
        bool blanks = is_sequence ? strchr("KX", next[-1]) != NULL : *at == ' ';
        unsigned showing =
            (sent.attributes | wanted.attributes) & (1U << REVERSE | 1U << UNDERLINE);
        if (!moves && !(blanks && !showing && sent.back == wanted.back))
            change_pen(&sent, wanted, out);
        text_add_bytes(out, at, (size_t)(next - at));
    }
    change_pen(&sent, wanted, out);
}
