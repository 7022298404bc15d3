#include "cli/progress.h"

#include <math.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "cli/command.h"
#include "term/clock.h"
#include "term/console.h"

enum { BAR_WIDTH = 24 };
static const double FIRST_SHOWN_AFTER = 0.5, REDRAWN_AFTER = 0.2;

/* In seconds: how long an interrupted command may go on computing, or else waiting, and how long it
 * may take over a plot of the rows so far. */
static const double WORK_ALLOWED = 0.05, WAIT_ALLOWED = 1, PLOT_ALLOWED = 10;
enum { MILLISECONDS_BETWEEN_LOOKS = 20 };

static atomic_int interrupted; /* by which signal */
static atomic_bool stopped, shown;

static void note_interrupt(int signal_number)
{
    interrupted = signal_number;
}

/* One huge step, or a reader that has stalled, would keep the command from ever asking. */
static void *enforce_interrupt(void *unused)
{
    while (!interrupted)
        poll(NULL, 0, MILLISECONDS_BETWEEN_LOOKS);
    double began = clock_seconds(), processor_then = clock_processor_seconds();
    for (bool due = false; !due; poll(NULL, 0, 1)) {
        double waited = clock_seconds() - began,
               worked = clock_processor_seconds() - processor_then;
        due = stopped ? waited > PLOT_ALLOWED
                      : fmin(waited, worked) > WORK_ALLOWED || waited > WAIT_ALLOWED;
    }
    output_cut_short();
    progress_hide(&(Progress){.visible = shown});
    progress_pass_on_interrupt();
    return unused;
}

Progress progress_begin(void)
{
    static bool watched;
    pthread_t watcher;
    if (!watched && pthread_create(&watcher, NULL, enforce_interrupt, NULL) == 0)
        watched = pthread_detach(watcher) == 0;
    stopped = false;
    static const int endings[] = {SIGINT, SIGTERM, SIGHUP, SIGXCPU};
    struct sigaction action = {.sa_handler = note_interrupt, .sa_flags = SA_RESTART}, before;
    sigemptyset(&action.sa_mask);
    for (size_t i = 0; i < COUNT(endings); i++)
        if (sigaction(endings[i], NULL, &before) == 0 && before.sa_handler != SIG_IGN)
            sigaction(endings[i], &action, NULL);
    return (Progress){.wanted = console_can_rewrite(STDERR_FILENO), .started = clock_seconds()};
}

static void draw(double share, double elapsed, bool is_all_or_nothing)
{
    char bar[BAR_WIDTH + 1] = "";
    memset(bar, '-', BAR_WIDTH);
    memset(bar, '#', (size_t)(share * BAR_WIDTH));
    char left[40] = "";
    double remaining = ceil(elapsed * (1 - share) / share);
    if (remaining < 6e5)
        snprintf(left, sizeof left, remaining < 120 ? ", %.0f s left" : ", %.0f min left",
                 remaining < 120 ? remaining : remaining / 60);
    char line[128];
    snprintf(line, sizeof line, "[%s] %.0f%%%s; Ctrl-C %s", bar, floor(100 * share), left,
             is_all_or_nothing ? "gives up" : "keeps the rows so far");
    fprintf(stderr, "\r%.*s\033[K", console_size(STDERR_FILENO).columns - 1, line);
}

bool progress_update(Progress *progress, double share)
{
    double now = progress->wanted ? clock_seconds() : 0;
    if (now > progress->started + FIRST_SHOWN_AFTER && now > progress->drawn + REDRAWN_AFTER) {
        draw(fmin(fmax(share, 0), 1), now - progress->started, progress->is_all_or_nothing);
        progress->drawn = now;
        shown = progress->visible = true;
    }
    return !interrupted;
}

void progress_hide(Progress *progress)
{
    if (progress->visible)
        fputs("\r\033[K", stderr);
    shown = progress->visible = false;
}

void progress_end(void)
{
    stopped = true;
}

bool progress_interrupted(void)
{
    return interrupted;
}

void progress_pass_on_interrupt(void)
{
    if (interrupted) {
        signal(interrupted, SIG_DFL);
        raise(interrupted);
    }
}
