#include "term/tty.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdatomic.h>
#include <string.h>
#include <termios.h>
#include <unistd.h>

#include "core/base/text.h"
#include "draw/must.h"
#include "term/clock.h"
#include "term/key_decoder.h"
#include "term/signals.h"

/* Presses, then drags too, reported in the form that suits any size of window. */
static const char mouse_on[] = "\033[?1000h\033[?1002h\033[?1006h";
static const char mouse_off[] = "\033[?1006l\033[?1002l\033[?1000l";

/* A paste then comes between marks, and can be told from typing. */
static const char paste_on[] = "\033[?2004h", paste_off[] = "\033[?2004l";

/* On the way out, a terminal that does nothing for this long is given up. */
enum { PATIENCE_MILLISECONDS = 3000 };

/* Here for the sake of a crash's handler. */
static TtySetup tty;
static struct termios found;
static atomic_bool entered;
static Text backlog;
static size_t backlog_sent;

/* Returns how much was written, or -1 if the terminal is gone. The shell shares the descriptor's
 * flags, so they do not stay changed. */
static ssize_t write_some(const char *bytes, size_t length)
{
    int flags = fcntl(tty.output, F_GETFL);
    fcntl(tty.output, F_SETFL, flags | O_NONBLOCK);
    ssize_t written = write(tty.output, bytes, length);
    bool busy = written < 0 && (errno == EAGAIN || errno == EINTR);
    fcntl(tty.output, F_SETFL, flags);
    return busy ? 0 : written;
}

bool tty_is_backed_up(void)
{
    return backlog_sent < backlog.length;
}

bool tty_flush(void)
{
    if (!tty_is_backed_up())
        return true;
    sigset_t before = signals_hold_crashes();
    ssize_t written = write_some(backlog.bytes + backlog_sent, backlog.length - backlog_sent);
    if (written > 0)
        backlog_sent += (size_t)written;
    signals_resume(&before);
    return written >= 0;
}

bool tty_send(const char *bytes, size_t length)
{
    sigset_t before = signals_hold_crashes();
    if (!tty_is_backed_up()) {
        text_clear(&backlog);
        backlog_sent = 0;
    }
    text_add_bytes(&backlog, bytes, length);
    signals_resume(&before);
    must_succeed(!backlog.failed);
    return tty_flush();
}

void tty_forget(void)
{
    text_destroy(&backlog);
    backlog_sent = 0;
}

static struct termios raw_modes(void)
{
    struct termios modes = found;
    modes.c_iflag &= ~(tcflag_t)(IXON | ICRNL | INLCR | IGNCR | ISTRIP);
    modes.c_oflag &= ~(tcflag_t)OPOST;
    modes.c_lflag &= ~(tcflag_t)(ICANON | ECHO | ECHONL | IEXTEN);
    /* Otherwise Ctrl-C and Ctrl-Z would throw away replies, and cut frames short. */
    modes.c_lflag |= ISIG | NOFLSH;
    modes.c_cc[VMIN] = 1;
    modes.c_cc[VTIME] = 0;
    if (tty.captive)
        modes.c_cc[VSUSP] = modes.c_cc[VQUIT] = _POSIX_VDISABLE;
    return modes;
}

void tty_enter(const TtySetup *setup)
{
    tty = *setup;
    /* This stops a background job, which would otherwise take the shell's own modes for its. */
    while (tcdrain(tty.input) != 0 && errno == EINTR && !signals_ending())
        continue;
    if (signals_ending() || (!entered && tcgetattr(tty.input, &found) != 0))
        return;
    signals_rescue_with(tty_leave);
    must_clean_up_with(tty_leave);
    entered = true;
    struct termios modes = raw_modes();
    tcsetattr(tty.input, TCSANOW, &modes);
    tty_send(tty.type.enter, strlen(tty.type.enter));
    if (tty.type.ansi)
        tty_send(paste_on, strlen(paste_on));
    if (tty.mouse)
        tty_send(mouse_on, strlen(mouse_on));
}

/* Whether the event came, in time and without a hang-up. */
static bool await(int descriptor, short event, int milliseconds)
{
    struct pollfd waiter = {descriptor, event, 0};
    while (poll(&waiter, 1, milliseconds) < 0 && errno == EINTR)
        continue;
    return waiter.revents == event;
}

static bool write_patiently(const char *bytes, size_t length)
{
    while (length > 0) {
        ssize_t written = write_some(bytes, length);
        if (written < 0 || (written == 0 && !await(tty.output, POLLOUT, PATIENCE_MILLISECONDS)))
            return false;
        bytes += written;
        length -= (size_t)written;
    }
    return true;
}

static bool say(const char *sequence)
{
    return write_patiently(sequence, strlen(sequence));
}

/* Replies left behind would appear at the prompt. A byte at a time leaves the shell what is typed
 * after them. The first may have been read in part. */
static void collect_replies(bool swept)
{
    bool answers = tty.pacing->throttle.answers;
    char previous = '0', byte;
    for (int heard = 0; heard < pacing_replies_expected(tty.pacing, clock_seconds()) + swept;) {
        /* A reply that may never come is only hoped for until a time. */
        bool sure = answers && heard < tty.pacing->throttle.owed + swept;
        if (!sure && !await(tty.input, POLLIN, 20) && isatty(tty.input))
            continue;
        if (!await(tty.input, POLLIN, PATIENCE_MILLISECONDS) || read(tty.input, &byte, 1) != 1)
            return;
        heard += byte == 'n' && (previous == '0' || previous == '3');
        previous = byte;
    }
}

void tty_leave(void)
{
    if (!atomic_exchange(&entered, false))
        return;
    /* One last probe sweeps up any report of the mouse that is under way. */
    bool sweep = tty.mouse && tty.pacing->throttle.answers;
    bool heard =
        write_patiently(text_string(&backlog) + backlog_sent, backlog.length - backlog_sent) &&
        say(tty.mouse ? mouse_off : "") && say(tty.type.ansi ? paste_off : "") &&
        say(tty.type.leave) && say(sweep ? KEYS_ASK_STATUS : "");
    backlog_sent = backlog.length;
    if (heard)
        collect_replies(sweep);
    tcsetattr(tty.input, TCSANOW, &found);
}
