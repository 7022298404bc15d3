#include "term/terminal.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "draw/must.h"
#include "term/clock.h"
#include "term/signals.h"
#include "term/tty.h"

struct Terminal {
    TtySetup tty;
    Look look;
    const char *hint;
    Display *display;
    Keys *keys;
    Pacing pacing;
    Heard heard;
    size_t handed_out; /* of heard.inputs */
    double last_read;  /* of anything but replies */
    bool stale, gone;
    Text outgoing;
};

static bool refuse(Error *error, const char *why)
{
    return error_set(error,
                     "the lab needs a terminal%s. Without one, 'pendula run SYSTEM' writes the "
                     "motion as a table, and 'pendula record SYSTEM -o FILE' as a cast",
                     why);
}

static bool find_terminal(Terminal *terminal, TerminalOptions options, Error *error)
{
    TtySetup *tty = &terminal->tty;
    if (options.stdin_taken && !isatty(STDIN_FILENO))
        tty->input = open("/dev/tty", O_RDWR | O_CLOEXEC);
    if (!isatty(tty->input) || !isatty(tty->output))
        return refuse(error, getenv("SSH_CONNECTION") ? ", which 'ssh -t' gives" : "");
    terminal->look = console_look(tty->output, options.wish);
    tty->type = terminfo_find(getenv("TERM"), terminal->look.colors);
    if (tty->type.name[0] && !tty->type.addressable)
        return refuse(error, " that can move its cursor, and TERM names one that cannot");
    if (terminal->look.colors > tty->type.colors)
        terminal->look.colors = tty->type.colors;
    tty->mouse = options.mouse && tty->type.windowed;
    tty->captive = options.captive;
    tty->pacing = &terminal->pacing;
    return true;
}

Terminal *terminal_open(TerminalOptions options, Error *error)
{
    Terminal *terminal = must(array_new(1, sizeof *terminal));
    terminal->tty = (TtySetup){.input = STDIN_FILENO, .output = STDOUT_FILENO};
    terminal->pacing = pacing_start(1 / options.fps);
    if (find_terminal(terminal, options, error) && signals_catch(error))
        terminal->display = display_new(&terminal->tty.type, console_size(STDOUT_FILENO), error);
    if (!terminal->display) {
        terminal_close(terminal);
        return NULL;
    }
    if (!display_has_unicode(terminal->display))
        terminal->look.glyphs = GLYPHS_ASCII;
    else if (terminal->look.glyphs == GLYPHS_ASCII && options.wish.glyphs == WISH_ANY_GLYPHS &&
             !terminal->tty.type.hardware_font)
        terminal->hint = "Not a UTF-8 locale: press a to try braille";
    terminal->keys = keys_new(terminal->tty.type.name);
    signals_release_endings(); /* so that Ctrl-C is heard while a large system starts */
    return terminal;
}

void terminal_close(Terminal *terminal)
{
    tty_leave();
    tty_forget();
    if (terminal->tty.input > STDIN_FILENO)
        close(terminal->tty.input);
    display_free(terminal->display);
    keys_free(terminal->keys);
    free(terminal->heard.inputs.items);
    text_destroy(&terminal->outgoing);
    free(terminal);
}

/* GNU screen passes this question on but answers probes itself, so the answer could come after the
 * last reply, at the prompt. */
static bool may_ask_background(const Terminal *terminal)
{
    const char *type = getenv("TERM");
    bool screen = getenv("STY") || (type && strncmp(type, "screen", 6) == 0 && !getenv("TMUX"));
    return terminal->tty.type.windowed && terminal->look.colors != COLORS_NONE && !screen;
}

static void send_with_probes(Terminal *terminal, const char *bytes, size_t length, bool is_frame)
{
    Text *outgoing = &terminal->outgoing;
    text_clear(outgoing);
    /* Synchronized output: a terminal that knows mode 2026 shows the frame all at once. */
    bool synchronized = is_frame && terminal->tty.type.windowed;
    text_add(outgoing, synchronized ? "\033[?2026h" : "");
    text_add_bytes(outgoing, bytes, length);
    text_add(outgoing, synchronized ? "\033[?2026l" : "");
    sigset_t before = signals_hold_crashes();
    if (terminal->tty.type.ansi)
        pacing_send(&terminal->pacing, clock_seconds(), is_frame ? length : 0, outgoing);
    must_succeed(!outgoing->failed);
    terminal->gone |= !tty_send(outgoing->bytes, outgoing->length);
    signals_resume(&before);
}

void terminal_enter(Terminal *terminal)
{
    Error error; /* the first call, in terminal_open, is the only one that can fail */
    signals_catch(&error);
    tty_enter(&terminal->tty);
    terminal->pacing = pacing_start(terminal->pacing.throttle.interval);
    terminal->stale = true;
    /* Answers come in order, so the reply to the probe closes the question before it. Waiting for
     * it times the bare link, and lets the first frame have the right colours. */
    const char *question = may_ask_background(terminal) ? KEYS_ASK_BACKGROUND : "";
    if (!signals_ending())
        send_with_probes(terminal, question, strlen(question), false);
}

void terminal_leave(Terminal *terminal)
{
    tty_leave();
    keys_give_up(terminal->keys, &terminal->heard);
    terminal->heard.inputs.count = terminal->handed_out = 0;
}

Look terminal_look(const Terminal *terminal)
{
    Look look = terminal->look;
    if (terminal->heard.background != BACKGROUND_UNKNOWN)
        look.background = terminal->heard.background;
    return look;
}

const Terminfo *terminal_type(const Terminal *terminal)
{
    return &terminal->tty.type;
}

const char *terminal_hint(const Terminal *terminal)
{
    return terminal->hint;
}

int terminal_descriptor(const Terminal *terminal)
{
    return terminal->tty.input;
}

/* A reply that follows tmux's prefix key loses its start to it. */
static bool is_clipped_reply(const Terminal *terminal, const char *bytes, size_t length)
{
    return terminal->pacing.limit.owed && length == 2 && memcmp(bytes, "0n", 2) == 0 &&
           isinf(keys_patience(terminal->keys, true));
}

static void take_bytes(Terminal *terminal, const char *bytes, size_t length)
{
    double now = clock_seconds();
    Heard *heard = &terminal->heard;
    size_t inputs = heard->inputs.count;
    if (is_clipped_reply(terminal, bytes, length))
        heard->replies++;
    else
        keys_feed(terminal->keys, bytes, length, heard);
    if (length != (size_t)heard->replies * strlen(KEYS_ASK_STATUS)) /* a reply is as long */
        terminal->last_read = now;
    for (; heard->replies > 0; heard->replies--) {
        const char *probe = pacing_hear_reply(&terminal->pacing, now, heard->palette);
        terminal->gone |= *probe && !tty_send(probe, strlen(probe));
    }
    if (heard->inputs.count > inputs)
        pacing_hear_key(&terminal->pacing, now);
}

static void read_input(Terminal *terminal)
{
    char bytes[1024];
    sigset_t before = signals_hold_crashes();
    ssize_t length = read(terminal->tty.input, bytes, sizeof bytes);
    if (length > 0)
        take_bytes(terminal, bytes, (size_t)length);
    else
        terminal->gone |= length == 0 || (errno != EINTR && errno != EAGAIN);
    signals_resume(&before);
}

bool terminal_wait(Terminal *terminal, double deadline, int other)
{
    double now = clock_seconds();
    double give_up_at =
        terminal->last_read +
        keys_patience(terminal->keys, throttle_expects_reply(&terminal->pacing.throttle, now));
    double sleep = fmax(fmin(deadline, give_up_at) - now, 0);
    enum { KEYS, ROOM, SIGNALS, OTHER };
    struct pollfd waiters[] = {
        [KEYS] = {terminal->tty.input, POLLIN, 0},
        [ROOM] = {tty_is_backed_up() ? terminal->tty.output : -1, POLLOUT, 0},
        [SIGNALS] = {signals_descriptor(), POLLIN, 0},
        [OTHER] = {other, POLLIN, 0}};
    if (poll(waiters, COUNT(waiters), isinf(sleep) ? -1 : (int)ceil(1e3 * fmin(sleep, 1e3))) < 0)
        return false;

    if (waiters[SIGNALS].revents)
        signals_drain();
    if (waiters[ROOM].revents)
        terminal->gone |= !tty_flush();
    if (waiters[KEYS].revents & (POLLHUP | POLLERR | POLLNVAL))
        terminal->gone = true;
    else if (waiters[KEYS].revents)
        read_input(terminal);
    else if (clock_seconds() >= give_up_at)
        keys_give_up(terminal->keys, &terminal->heard);
    return waiters[OTHER].revents;
}

bool terminal_next_input(Terminal *terminal, Keystroke *keystroke)
{
    if (terminal->handed_out == terminal->heard.inputs.count) {
        terminal->heard.inputs.count = terminal->handed_out = 0;
        return false;
    }
    *keystroke = terminal->heard.inputs.items[terminal->handed_out++];
    return true;
}

const Keystroke *terminal_waiting_input(const Terminal *terminal, size_t *count)
{
    *count = terminal->heard.inputs.count - terminal->handed_out;
    return *count ? terminal->heard.inputs.items + terminal->handed_out : NULL;
}

bool terminal_is_silent(const Terminal *terminal)
{
    return throttle_is_silent(&terminal->pacing.throttle);
}

void terminal_interject(Terminal *terminal, const char *words)
{
    if (!terminal->tty.type.ansi)
        return;
    Size size = console_size(terminal->tty.output);
    Text line = {0};
    /* The cursor and the pen go back to where ncurses believes them to be. */
    text_printf(&line, "\0337\033[%dH\033[0;7m%.*s\033[m\033[K\0338", size.rows, size.columns - 1,
                words);
    terminal->gone |= !tty_send(text_string(&line), line.length);
    terminal->stale = true;
    text_destroy(&line);
}

bool terminal_is_gone(const Terminal *terminal)
{
    return terminal->gone;
}

void terminal_repaint(Terminal *terminal)
{
    terminal->stale = true;
}

double terminal_ready_at(const Terminal *terminal)
{
    return tty_is_backed_up() ? INFINITY : pacing_ready_at(&terminal->pacing, clock_seconds());
}

Screen *terminal_screen(Terminal *terminal)
{
    if (terminal->stale)
        display_reset(terminal->display, console_size(terminal->tty.output));
    terminal->stale = false;
    return display_screen(terminal->display);
}

void terminal_copy(Terminal *terminal, const char *text)
{
    static const char base64[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    if (!terminal->tty.type.windowed)
        return;
    Text *outgoing = &terminal->outgoing;
    text_clear(outgoing);
    text_add(outgoing, "\033]52;c;");
    while (*text) {
        unsigned bits = 0, count = 0;
        for (; count < 3 && *text; count++)
            bits |= (unsigned)(unsigned char)*text++ << (16 - 8 * count);
        for (unsigned i = 0; i < 4; i++)
            text_add_bytes(outgoing, i <= count ? &base64[bits >> (18 - 6 * i) & 63] : "=", 1);
    }
    text_add(outgoing, "\a");
    must_succeed(!outgoing->failed);
    terminal->gone |= !tty_send(outgoing->bytes, outgoing->length);
}

const Text *terminal_show(Terminal *terminal)
{
    const Text *frame = display_update(terminal->display);
    if (frame->length > 0)
        send_with_probes(terminal, frame->bytes, frame->length, true);
    return frame;
}
