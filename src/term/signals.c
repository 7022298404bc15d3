#include "term/signals.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdatomic.h>
#include <string.h>
#include <unistd.h>

static const int endings[] = {SIGHUP, SIGTERM, SIGINT, SIGQUIT, SIGXCPU, SIGALRM, SIGUSR1, SIGUSR2};
static const int notices[] = {SIGWINCH, SIGCONT, SIGCHLD, SIGPIPE, SIGXFSZ};
static const int crashes[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGTRAP, SIGSYS};

static atomic_bool arrived[NSIG];
static int wake[2] = {-1, -1};
static void (*crash_rescue)(void);

static void note(int number)
{
    int error_number = errno;
    arrived[number] = true;
    /* This fails only if the pipe is full, and then the loop is awake. */
    ssize_t written = write(wake[1], "", 1);
    (void)written;
    errno = error_number;
}

static void crash(int number)
{
    crash_rescue();
    raise(number);
}

static struct sigaction handle(int number, void (*handler)(int), int flags)
{
    struct sigaction action = {.sa_flags = flags}, before;
    action.sa_handler = handler;
    sigemptyset(&action.sa_mask);
    sigaction(number, &action, &before);
    return before;
}

static void handle_unless_ignored(int number, void (*handler)(int))
{
    struct sigaction present;
    if (sigaction(number, NULL, &present) == 0 && present.sa_handler != SIG_IGN)
        handle(number, handler, 0);
}

static bool make_wake_pipe(Error *error)
{
    if (pipe(wake) != 0)
        return error_set(error, "cannot make a pipe: %s", strerror(errno));
    for (size_t i = 0; i < COUNT(wake); i++) {
        fcntl(wake[i], F_SETFL, O_NONBLOCK);
        fcntl(wake[i], F_SETFD, FD_CLOEXEC);
    }
    return true;
}

bool signals_catch(Error *error)
{
    if (wake[0] < 0 && !make_wake_pipe(error))
        return false;
    for (size_t i = 0; i < COUNT(endings); i++)
        handle_unless_ignored(endings[i], note);
    handle_unless_ignored(SIGTSTP, note);
    for (size_t i = 0; i < COUNT(notices); i++)
        handle(notices[i], note, SA_RESTART);
    return true;
}

void signals_release_endings(void)
{
    for (size_t i = 0; i < COUNT(endings); i++)
        handle_unless_ignored(endings[i], SIG_DFL);
    if (signals_ending())
        raise(signals_ending());
}

sigset_t signals_hold_crashes(void)
{
    sigset_t held, before;
    sigemptyset(&held);
    for (size_t i = 0; i < COUNT(crashes); i++)
        sigaddset(&held, crashes[i]);
    pthread_sigmask(SIG_BLOCK, &held, &before);
    return before;
}

void signals_resume(const sigset_t *before)
{
    pthread_sigmask(SIG_SETMASK, before, NULL);
}

void signals_rescue_with(void (*rescue)(void))
{
    /* The crash may be an overflow of the usual stack. */
    static char spare[1 << 16];
    stack_t stack;
    if (sigaltstack(NULL, &stack) == 0 && stack.ss_flags & SS_DISABLE)
        sigaltstack(&(stack_t){.ss_sp = spare, .ss_size = sizeof spare}, NULL);
    crash_rescue = rescue;
    for (size_t i = 0; i < COUNT(crashes); i++)
        handle(crashes[i], crash, (int)(SA_ONSTACK | SA_RESETHAND));
}

int signals_descriptor(void)
{
    return wake[0];
}

void signals_drain(void)
{
    char bytes[256];
    while (read(wake[0], bytes, sizeof bytes) == sizeof bytes)
        continue;
}

bool signals_take(int number)
{
    return atomic_exchange(&arrived[number], false);
}

int signals_ending(void)
{
    for (size_t i = 0; i < COUNT(endings); i++)
        if (arrived[endings[i]])
            return endings[i];
    return 0;
}

void signals_obey(int number)
{
    struct sigaction before = handle(number, SIG_DFL, 0);
    raise(number);
    sigaction(number, &before, NULL);
}
