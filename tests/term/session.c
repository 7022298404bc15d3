#include "term/session.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "draw/must.h"
#include "term/clock.h"

static void insist(bool succeeded, const char *what)
{
    if (!succeeded) {
        perror(what);
        abort();
    }
}

/* Only the settings of sanitizers and of coverage come through. */
static void bare_environment(void)
{
    Text path = {0};
    text_printf(&path, "PATH=%s:%s", BUILD_DIR, getenv("PATH") ? getenv("PATH") : "/usr/bin:/bin");
    static char *variables[32];
    size_t count = 0;
    variables[count++] = path.bytes;
    for (char **variable = environ; *variable && count + 1 < COUNT(variables); variable++)
        if (strstr(*variable, "SAN_OPTIONS=") || strncmp(*variable, "LLVM_PROFILE", 12) == 0)
            variables[count++] = *variable;
    environ = variables;
    char folder[4096];
    insist(getcwd(folder, sizeof folder), "the current folder");
    setenv("HOME", folder, 1);
    setenv("XDG_DATA_DIRS", folder, 1);
    setenv("TERM", "xterm-256color", 1);
    setenv("LANG", "C.UTF-8", 1);
    setenv("PS1", "prompt> ", 1);
}

_Noreturn static void become_command(const Session *session, const char *command)
{
    setsid();
    ioctl(session->slave, TIOCSCTTY, 0);
    for (int descriptor = 0; descriptor <= STDERR_FILENO; descriptor++)
        dup2(session->slave, descriptor);
    for (int number = 1; number < NSIG; number++)
        signal(number, SIG_DFL);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    bare_environment();
    execl("/bin/sh", "sh", "-c", command, (char *)NULL);
    _exit(127);
}

Session *session_start(const char *command, Link link)
{
    Session *session = must(array_new(1, sizeof *session));
    session->link = link;
    session->master = posix_openpt(O_RDWR | O_NOCTTY);
    insist(session->master >= 0 && grantpt(session->master) == 0 && unlockpt(session->master) == 0,
           "a new pseudo-terminal");
    fcntl(session->master, F_SETFD, FD_CLOEXEC);
    fcntl(session->master, F_SETFL, O_NONBLOCK);
    session->slave = open(ptsname(session->master), O_RDWR | O_NOCTTY | O_CLOEXEC);
    insist(tcgetattr(session->slave, &session->modes) == 0, "the pseudo-terminal's modes");

    Size size = link.size.columns ? link.size : (Size){80, 24};
    session->emulator = emulator_new(size);
    session->emulator->background = link.background;
    session_resize(session, size);
    session->process = fork();
    insist(session->process >= 0, "fork");
    if (session->process == 0)
        become_command(session, command);
    return session;
}

void session_free(Session *session)
{
    session_hang_up(session);
    if (!session->ended) {
        kill(session->process, SIGKILL);
        waitpid(session->process, NULL, 0);
    }
    close(session->slave);
    emulator_free(session->emulator);
    Lane *lanes[] = {&session->down, &session->up};
    for (size_t i = 0; i < COUNT(lanes); i++) {
        text_destroy(&lanes[i]->bytes);
        free(lanes[i]->parcels.items);
    }
    free(session);
}

double session_clock(void)
{
    return clock_seconds();
}

static void post(Lane *lane, Link link, const char *bytes, size_t length)
{
    double now = session_clock(), due = now + link.round_trip / 2;
    if (lane->parcels.count > 0)
        due = fmax(due, lane->parcels.items[lane->parcels.count - 1].due);
    if (link.bytes_per_second > 0)
        due += (double)length / link.bytes_per_second;
    text_add_bytes(&lane->bytes, bytes, length);
    must_succeed(LIST_ADD(lane->parcels, (Parcel){now, due, lane->bytes.length}));
}

static double next_due(const Lane *lane)
{
    return lane->delivered < lane->parcels.count ? lane->parcels.items[lane->delivered].due
                                                 : INFINITY;
}

/* Returns the length of a parcel that has arrived, or 0. */
static size_t collect(Lane *lane, const char **bytes)
{
    if (next_due(lane) > session_clock())
        return 0;
    size_t start = lane->delivered ? lane->parcels.items[lane->delivered - 1].end : 0;
    *bytes = lane->bytes.bytes + start;
    return lane->parcels.items[lane->delivered++].end - start;
}

static void deliver(Session *session)
{
    const char *bytes;
    Text *answers = &session->emulator->answers;
    for (size_t length; (length = collect(&session->down, &bytes)) > 0; text_clear(answers)) {
        emulator_feed(session->emulator, bytes, length);
        if (answers->length > 0 && !session->link.mute)
            post(&session->up, session->link, answers->bytes, answers->length);
    }
    for (size_t length; (length = collect(&session->up, &bytes)) > 0;)
        insist(session->master < 0 || write(session->master, bytes, length) == (ssize_t)length,
               "typing");
}

static void notice_end(Session *session)
{
    struct rusage usage;
    if (session->ended || wait4(session->process, &session->status, WNOHANG, &usage) <= 0)
        return;
    session->ended = true;
    session->cpu_seconds = (double)(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
                           1e-6 * (double)(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec);
}

void session_run(Session *session, double seconds)
{
    double end = session_clock() + seconds;
    do {
        notice_end(session);
        double until = fmin(end, fmin(next_due(&session->down), next_due(&session->up)));
        struct pollfd waiter = {session->master, POLLIN, 0};
        poll(&waiter, 1, (int)ceil(1e3 * fmax(until - session_clock(), 0)));
        char bytes[1 << 16];
        size_t length = 0;
        for (ssize_t more;
             (more = read(session->master, bytes + length, sizeof bytes - length)) > 0;)
            length += (size_t)more;
        if (length > 0)
            post(&session->down, session->link, bytes, length);
        deliver(session);
    } while (session_clock() < end);
}

bool session_is_idle(const Session *session)
{
    struct pollfd waiter = {session->master, POLLIN, 0};
    return isinf(next_due(&session->down)) && isinf(next_due(&session->up)) &&
           poll(&waiter, 1, 0) == 0;
}

void session_type(Session *session, const char *keys)
{
    post(&session->up, session->link, keys, strlen(keys));
    deliver(session);
}

void session_resize(Session *session, Size size)
{
    if (size.columns > 0)
        emulator_resize(session->emulator, size);
    struct winsize window = {(unsigned short)size.rows, (unsigned short)size.columns, 0, 0};
    insist(ioctl(session->master, TIOCSWINSZ, &window) == 0, "resizing");
}

void session_hang_up(Session *session)
{
    if (session->master >= 0)
        close(session->master);
    session->master = -1;
}

/* A frame stays on the screen until the next has arrived. The first parcel is not a frame. */
double session_worst_lag(const Session *session)
{
    const Parcel *parcels = session->down.parcels.items;
    double worst = 0;
    for (size_t i = 2; i < session->down.parcels.count; i++)
        worst = fmax(worst, parcels[i].due - parcels[i - 1].sent);
    return worst;
}
