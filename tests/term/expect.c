#include "term/expect.h"

#include <ctype.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "support/scratch.h"

static const double longest_wait = 60;

void write_rig(const char *path, const char *title)
{
    FILE *file = fopen(path, "w");
    ck_assert_ptr_nonnull(file);
    fprintf(file,
            "title %s\nparam heft = 2, g = 9.81\ncoord theta = 150 deg\n"
            "tip = (sin(theta), -cos(theta))\nT = heft/2 |tip'|^2\nV = heft g tip.y\n"
            "watch clock = t\ndraw rod (0, 0), tip\ndraw bob tip\ndraw trail tip\n",
            title);
    ck_assert_int_eq(fclose(file), 0);
}

static void enter_scratch(void)
{
    ck_assert_int_eq(chdir(scratch_folder()), 0);
    write_rig("rig.mech", RIG_TITLE);
}

void use_scratch_folder(TCase *tests)
{
    tcase_add_checked_fixture(tests, enter_scratch, NULL);
}

void await_more(Session *session, double start, const char *condition, const char *file, int line)
{
    if (session_clock() > start + longest_wait)
        ck_abort_msg("%s:%d: waited in vain for %s. The screen:\n%.8000s", file, line, condition,
                     emulator_text(session->emulator));
    session_run(session, 0.02);
}

bool shows(Session *session, const char *text)
{
    return strstr(emulator_text(session->emulator), text);
}

double shown_number(Session *session, const char *label)
{
    const char *at = strstr(emulator_text(session->emulator), label);
    if (!at)
        return NAN;
    at += strcspn(at, "0123456789\n");
    return isdigit((unsigned char)*at) ? strtod(at, NULL) : NAN;
}

Session *start_rig(const char *command, Link link)
{
    Session *session = session_start(command, link);
    AWAIT(session, shows(session, RIG_TITLE) && shown_number(session, "clock") >= 0);
    return session;
}

void await_motion(Session *session)
{
    AWAIT(session, shown_number(session, "clock") >= 0);
    double before = shown_number(session, "clock");
    AWAIT(session, shown_number(session, "clock") > before + 0.1);
}

/* A number that grows whenever the process gets or gives up a processor, or -1 if it has one. */
static long count_wakings(pid_t process)
{
    char line[256];
    snprintf(line, sizeof line, "/proc/%ld/status", (long)process);
    FILE *status = fopen(line, "r");
    long count = 0;
    while (status && count >= 0 && fgets(line, sizeof line, status)) {
        if (strstr(line, "ctxt_switches:"))
            count += strtol(strchr(line, ':') + 1, NULL, 10);
        if (strstr(line, "(running)"))
            count = -1;
    }
    if (status)
        fclose(status);
    return count;
}

static bool rests(Session *session, double seconds)
{
    size_t sent = session->down.bytes.length;
    long wakings = count_wakings(session->process);
    for (double end = session_clock() + seconds; session_clock() < end;) {
        session_run(session, 0.05);
        if (wakings < 0 || count_wakings(session->process) != wakings ||
            session->down.bytes.length != sent)
            return false;
    }
    return session_is_idle(session);
}

void await_rest(Session *session, double seconds)
{
    AWAIT(session, rests(session, seconds));
}

bool has_written(pid_t process)
{
    char path[64], line[128];
    snprintf(path, sizeof path, "/proc/%ld/io", (long)process);
    FILE *file = fopen(path, "r");
    ck_assert_ptr_nonnull(file);
    bool written = false;
    while (fgets(line, sizeof line, file))
        written |= strncmp(line, "wchar:", 6) == 0 && strtod(line + 6, NULL) > 2e5;
    fclose(file);
    return written;
}

double processor_seconds(pid_t process)
{
    clockid_t clock;
    struct timespec used = {0};
    ck_assert(clock_getcpuclockid(process, &clock) == 0 && clock_gettime(clock, &used) == 0);
    return (double)used.tv_sec + 1e-9 * (double)used.tv_nsec;
}

int await_exit(Session *session)
{
    AWAIT(session, session->ended && (session->master < 0 || session_is_idle(session)));
    return WIFEXITED(session->status) ? WEXITSTATUS(session->status) : -WTERMSIG(session->status);
}

bool is_restored(const Session *session)
{
    struct termios now = session->modes;
    const struct termios *then = &session->modes;
    const Emulator *emulator = session->emulator;
    return tcgetattr(session->slave, &now) == 0 && now.c_iflag == then->c_iflag &&
           now.c_oflag == then->c_oflag && now.c_lflag == then->c_lflag &&
           memcmp(now.c_cc, then->c_cc, sizeof now.c_cc) == 0 &&
           !(fcntl(session->slave, F_GETFL) & O_NONBLOCK) && !emulator->second_screen &&
           !emulator->cursor_hidden && !emulator->mouse;
}

void expect_clean_exit(Session *session, int status)
{
    int ending = await_exit(session);
    ck_assert_msg(ending == status, "status %d, not %d:\n%.8000s", ending, status,
                  emulator_text(session->emulator));
    ck_assert(is_restored(session));
    ck_assert(!shows(session, "^[") && !shows(session, "clock"));

    struct termios eager = session->modes;
    eager.c_lflag &= ~(tcflag_t)ICANON;
    eager.c_cc[VMIN] = eager.c_cc[VTIME] = 0;
    tcsetattr(session->slave, TCSANOW, &eager);
    char unread[64];
    ck_assert_int_eq(read(session->slave, unread, sizeof unread), 0);
    session_free(session);
}

void quit(Session *session)
{
    session_type(session, "q");
    expect_clean_exit(session, 0);
}

void expect_command(const char *command, int status, const char *words)
{
    Session *session = session_start(command, (Link){0});
    int ending = await_exit(session);
    const char *output = text_string(&session->down.bytes);
    ck_assert_msg(ending == status, "%s: status %d, not %d:\n%.3000s", command, ending, status,
                  output);
    assert_contains(output, words);
    session_free(session);
}

bool can_test(bool possible, const char *need)
{
    ck_assert_msg(possible || !getenv("PENDULA_REQUIRE_ALL_TESTS"), "this test needs %s", need);
    if (!possible)
        fprintf(stderr, "SKIPPED: a test that needs %s\n", need);
    return possible;
}

bool has_program(const char *name)
{
    char command[128];
    snprintf(command, sizeof command, "PATH=$PATH:/usr/sbin:/sbin; command -v %s", name);
    Session *session = session_start(command, (Link){0});
    bool found = await_exit(session) == 0;
    session_free(session);
    return can_test(found, name);
}

/* Debian's modules are for /usr/bin/python3, which need not be the first on the path. */
const char *python_with(const char *module)
{
    static const char *const pythons[] = {"/usr/bin/python3", "/usr/local/bin/python3"};
    for (size_t i = 0; i < COUNT(pythons); i++) {
        char command[128];
        snprintf(command, sizeof command, "%s -I -c 'import %s' 2>/dev/null", pythons[i], module);
        if (system(command) == 0)
            return pythons[i];
    }
    return NULL;
}
