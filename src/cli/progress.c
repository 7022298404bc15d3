#include "cli/progress.h"

#include <math.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "core/base/memory.h"
#include "term/clock.h"
#include "term/console.h"

enum { BAR_WIDTH = 24 };
static const double FIRST_SHOWN_AFTER = 0.5, REDRAWN_AFTER = 0.2;

static volatile sig_atomic_t interrupted; /* by which signal */

static void note_interrupt(int signal_number)
{
    interrupted = signal_number;
}

Progress progress_begin(void)
{
    static const int endings[] = {SIGINT, SIGTERM, SIGHUP, SIGXCPU};
    struct sigaction action = {.sa_handler = note_interrupt, .sa_flags = SA_RESTART}, before;
    sigemptyset(&action.sa_mask);
    for (size_t i = 0; i < COUNT(endings); i++)
        if (sigaction(endings[i], NULL, &before) == 0 && before.sa_handler != SIG_IGN)
            sigaction(endings[i], &action, NULL);
    return (Progress){.wanted = console_can_rewrite(STDERR_FILENO), .started = clock_seconds()};
}

static void draw(double share, double elapsed)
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
    snprintf(line, sizeof line, "[%s] %.0f%%%s; Ctrl-C keeps the rows so far", bar,
             floor(100 * share), left);
    fprintf(stderr, "\r%.*s\033[K", console_size(STDERR_FILENO).columns - 1, line);
}

bool progress_update(Progress *progress, double share)
{
    double now = progress->wanted ? clock_seconds() : 0;
    if (now > progress->started + FIRST_SHOWN_AFTER && now > progress->drawn + REDRAWN_AFTER) {
        draw(fmin(fmax(share, 0), 1), now - progress->started);
        progress->drawn = now;
        progress->visible = true;
    }
    return !interrupted;
}

void progress_hide(Progress *progress)
{
    if (progress->visible)
        fputs("\r\033[K", stderr);
    progress->visible = false;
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
