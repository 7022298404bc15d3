/* What the default double pendulum costs a link and a server, and how far behind it falls on a thin
 * link, beside a terminal that gives no replies to pace by. Then what every built-in scene costs.
 * The real program runs in real time. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "bench/timing.h"
#include "core/system/catalogue.h"
#include "term/session.h"

static const double seconds = 10;

typedef struct {
    double bytes_per_second, frames_per_second, cpu_share, lag;
} Figures;

static Figures measure(Link link)
{
    link.background = "rgb:00/00/00";
    Session *session = session_start("exec pendula double-pendulum", link);
    session_run(session, seconds);
    if (session->ended) {
        fprintf(stderr, "pendula ended early:\n%s", emulator_text(session->emulator));
        exit(EXIT_FAILURE);
    }
    Figures figures = {(double)session->down.bytes.length / seconds,
                       (double)session->down.parcels.count / seconds, 0,
                       session_worst_lag(session)};
    session_hang_up(session);
    while (!session->ended)
        session_run(session, 0.01);
    figures.cpu_share = session->cpu_seconds / seconds;
    session_free(session);
    return figures;
}

static double process_seconds(pid_t process)
{
    clockid_t clock;
    struct timespec used;
    if (clock_getcpuclockid(process, &clock) != 0 || clock_gettime(clock, &used) != 0) {
        fputs("pendula ended early\n", stderr);
        exit(EXIT_FAILURE);
    }
    return (double)used.tv_sec + 1e-9 * (double)used.tv_nsec;
}

/* These are allowed twice the time of the others. */
static bool is_heavy(const char *name)
{
    return strcmp(name, "solid") == 0 || strcmp(name, "gas") == 0;
}

/* After the first second, in which the lab looks ahead to frame the motion. */
static Figures measure_scene(const char *name)
{
    static const double settling = 1, timed = 3;
    char command[200];
    snprintf(command, sizeof command, "exec pendula %s", name);
    Session *session = session_start(command, (Link){.background = "rgb:00/00/00"});
    session_run(session, settling);
    size_t bytes = session->down.bytes.length;
    double cpu = process_seconds(session->process);
    session_run(session, timed);
    Figures figures = {.bytes_per_second = (double)(session->down.bytes.length - bytes) / timed,
                       .cpu_share = (process_seconds(session->process) - cpu) / timed};
    session_free(session);
    return figures;
}

static void report_scenes(void)
{
    Figures worst = {0};
    for (size_t i = 0; i < builtin_count; i++) {
        Figures figures = measure_scene(builtins[i].name);
        printf("  %-24s %5.1f kB/s %5.1f%% of a core\n", builtins[i].name,
               figures.bytes_per_second / 1e3, 100 * figures.cpu_share);
        worst.bytes_per_second = fmax(worst.bytes_per_second, figures.bytes_per_second);
        worst.cpu_share = fmax(worst.cpu_share, is_heavy(builtins[i].name) ? figures.cpu_share / 2
                                                                           : figures.cpu_share);
    }
    printf("80x24, the most of any scene: ");
    report_ratio(worst.bytes_per_second / 1e3, "kB/s", 40, false);
    printf("80x24, the most of any scene, with the solid and the gas halved: ");
    report_ratio(100 * worst.cpu_share, "% of a core", 3, false);
}

static void report_thin_link(double bytes_per_second, double target)
{
    Link link = {.size = {200, 50}, .bytes_per_second = bytes_per_second, .round_trip = 0.1};
    Figures paced = measure(link);
    link.mute = true;
    Figures unpaced = measure(link);
    printf("200x50 at %g kB/s, 100 ms round trip: unpaced %.1f s behind; paced %.0f frames/s, ",
           bytes_per_second / 1e3, unpaced.lag, paced.frames_per_second);
    report_ratio(paced.lag, "s behind", target, false);
}

/* How old the last frame of the run is when it arrives. */
static double final_lag(const char *multiplexer, Link link)
{
    Text command = {0};
    text_printf(&command, "cd \"$(mktemp -d)\" || exit; trap 'rm -r \"$PWD\"' EXIT HUP; %s",
                multiplexer);
    Session *session = session_start(text_string(&command), link);
    session_run(session, seconds);
    const Lane *down = &session->down;
    Parcel last =
        session->ended ? (Parcel){.due = NAN} : down->parcels.items[down->parcels.count - 1];
    session_hang_up(session);
    while (!session->ended)
        session_run(session, 0.01);
    session_free(session);
    text_destroy(&command);
    return last.due - last.sent;
}

#define TMUX(passthrough)                                                                          \
    "printf 'set -g exit-unattached on\\nset -g allow-passthrough " passthrough "\\n' >conf; "     \
    "SHELL=/bin/sh tmux -S ./socket -f conf new 'pendula double-pendulum'"

static void report_multiplexers(void)
{
    Link link = {{200, 50}, 16e3, 0.1, .background = "rgb:00/00/00"};
    printf("200x50 at 16 kB/s through tmux: with no passthrough %.1f s behind; with it ",
           final_lag(TMUX("off"), link));
    report_ratio(final_lag(TMUX("on"), link), "s behind", 1, false);
    printf("200x50 at 16 kB/s through screen: ");
    report_ratio(final_lag("printf 'autodetach off\\ndeflogin off\\n' >conf; "
                           "SCREENDIR=$PWD screen -q -c conf pendula double-pendulum",
                           link),
                 "s behind", 1, false);
}

int main(void)
{
    setvbuf(stdout, NULL, _IOLBF, 0);
    Figures local = measure((Link){0});
    printf("80x24, %.0f frames/s: ", local.frames_per_second);
    report_ratio(local.bytes_per_second / 1e3, "kB/s", 20, false);
    printf("80x24, %.0f frames/s: ", local.frames_per_second);
    report_ratio(100 * local.cpu_share, "% of a core", 3, false);
    Figures distant = measure((Link){.round_trip = 0.1});
    printf("80x24 on a fast link, 100 ms round trip: %.0f frames/s, %.2f s behind\n",
           distant.frames_per_second, distant.lag);
    report_thin_link(16e3, 0.5);
    report_thin_link(8e3, 1);
    report_scenes();
    report_multiplexers();
    return EXIT_SUCCESS;
}
