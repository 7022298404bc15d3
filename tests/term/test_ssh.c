/* The lab through a real OpenSSH server, started here on loopback with throw-away keys. */
#include <arpa/inet.h>
#include <fcntl.h>
#include <pwd.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "term/expect.h"

enum { CLASS_SIZE = 3 };

static int listen_on_loopback(unsigned *port)
{
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    socklen_t size = sizeof address;
    int listener = socket(AF_INET, SOCK_STREAM, 0);
    if (listener < 0 || bind(listener, (struct sockaddr *)&address, size) != 0 ||
        listen(listener, CLASS_SIZE) != 0 ||
        getsockname(listener, (struct sockaddr *)&address, &size) != 0)
        return -1;
    fcntl(listener, F_SETFD, FD_CLOEXEC);
    *port = ntohs(address.sin_port);
    return listener;
}

/* The test holds the port, as inetd would, so the client can reach no other server. */
static pid_t serve_once(int listener, const char *settings)
{
    pid_t server = fork();
    if (server != 0)
        return server;
    int connection = accept4(listener, NULL, NULL, SOCK_CLOEXEC);
    dup2(connection, STDIN_FILENO);
    dup2(connection, STDOUT_FILENO);
    execl("/bin/sh", "sh", "-c",
          "PATH=$PATH:/usr/sbin:/sbin; exec \"$(command -v sshd)\" -i -f \"$0\" -E sshd.log "
          "-h \"$PWD/host\" -o AuthorizedKeysFile=\"$PWD/user.pub\" -o StrictModes=no "
          "-o AuthenticationMethods=publickey -o PermitUserRC=no -o DisableForwarding=yes "
          "-o UsePAM=no -o ClientAliveInterval=3 -o ClientAliveCountMax=1",
          settings, (char *)NULL);
    _exit(127);
}

static bool is_running(pid_t process)
{
    char line[256];
    snprintf(line, sizeof line, "/proc/%ld/stat", (long)process);
    FILE *status = fopen(line, "r");
    bool zombie = status && fgets(line, sizeof line, status) && strstr(line, ") Z ");
    if (status)
        fclose(status);
    return !zombie && kill(process, 0) == 0;
}

static bool can_serve(void)
{
    if (!has_program("sshd") || !has_program("ssh") || !has_program("ssh-keygen"))
        return false;
    const struct passwd *user = getpwuid(getuid());
    bool can_log_in =
        user && !strstr(user->pw_shell, "nologin") && !strstr(user->pw_shell, "false");
    return can_test(can_log_in, "an account with a login shell") &&
           can_test(getuid() != 0 || access("/run/sshd", F_OK) == 0 ||
                        mkdir("/run/sshd", 0755) == 0,
                    "the empty folder /run/sshd, as a server run by root does");
}

static void make_keys(void)
{
    expect_command("for key in host user; do ssh-keygen -q -t ed25519 -N '' -f $key; done; "
                   "echo rig $(cat host.pub) >known",
                   0, "");
}

static void add_client(Text *command, unsigned port)
{
    text_printf(command,
                "TERM=xterm-kitty exec ssh -t -F /dev/null -p %u -i user -o IdentitiesOnly=yes "
                "-o IdentityAgent=none -o BatchMode=yes -o HostKeyAlias=rig "
                "-o UserKnownHostsFile=known -o GlobalKnownHostsFile=/dev/null 127.0.0.1 ",
                port);
}

/* A client that is stopped is a link that has gone silent without closing. */
static const int drops[] = {SIGKILL, SIGSTOP};

START_TEST(a_dropped_connection_leaves_no_process)
{
    unsigned port = 0;
    int listener = listen_on_loopback(&port);
    if (!can_serve() || !can_test(listener >= 0, "a port on loopback"))
        return;
    make_keys();
    Text command = {0};
    add_client(&command, port);
    text_printf(&command,
                "\"cd $PWD && exec sh -c 'trap \\\"\\\" HUP; echo \\$\\$ >process; "
                "exec \\\"%s/pendula\\\" rig.mech'\"",
                BUILD_DIR);
    pid_t server = serve_once(listener, "/dev/null");
    Session *session = start_rig(text_string(&command), (Link){0});
    await_motion(session);
    session_type(session, "a\033[C");
    AWAIT(session, shown_number(session, "heft") > 2);
    session_resize(session, (Size){20, 4});
    AWAIT(session, shows(session, "small"));
    session_resize(session, (Size){80, 24});
    await_motion(session);

    char number[32] = "";
    FILE *file = fopen("process", "r");
    ck_assert(file && fgets(number, sizeof number, file));
    fclose(file);
    pid_t lab = (pid_t)strtol(number, NULL, 10);
    ck_assert(lab > 1 && is_running(lab));
    kill(session->process, drops[_i]);
    AWAIT(session, !is_running(lab) && waitpid(server, NULL, WNOHANG) != 0);
    close(listener);
    session_free(session);
    text_destroy(&command);
}
END_TEST

/* The manual's own lines, with this account and these folders in them. */
static const char set_up_class[] =
    "mkdir -m 1730 in && mkdir class && printf '%s\\n' 'title Quiz' 'system pendulum' "
    "'secret g = 2 to 9' 'step Look.' 'ask \"What is l?\" = l within 1%' 'write \"Why?\"' "
    ">class/quiz.lesson && sed -n '/^Match User/,/^.EE/p' '" SOURCE_DIR "/man/pendula-labs.7' | "
    "sed -e '$d' -e 's/\\\\-/-/g' -e \"s|User mechanics|User $(id -un)|\" "
    "-e \"s|/srv/mechanics|$PWD/class|; s|/srv/hand-ins|$PWD/in|\" "
    "-e 's|/usr/local/bin|" BUILD_DIR "|' >settings && cat settings";

static void answer(Session *session, const char *question, const char *keys)
{
    AWAIT(session, shows(session, question));
    session_type(session, keys);
}

START_TEST(three_students_hand_in_at_once_and_one_is_cut_off)
{
    unsigned port = 0;
    int listener = listen_on_loopback(&port);
    if (!can_serve() || !can_test(listener >= 0, "a port on loopback"))
        return;
    make_keys();
    expect_command(set_up_class, 0, "--kiosk --hand-in");
    Text command = {0};
    add_client(&command, port);
    static const char *const names[] = {"Ann\r", "Bo\r", "Cy\r"};
    Session *class[CLASS_SIZE];
    pid_t servers[CLASS_SIZE];
    for (int i = 0; i < CLASS_SIZE; i++) {
        servers[i] = serve_once(listener, "settings");
        class[i] = session_start(text_string(&command), (Link){0});
        answer(class[i], "Quiz", "\r");
        answer(class[i], "Your full name", names[i]);
    }
    for (int i = 0; i < CLASS_SIZE; i++)
        answer(class[i], "What is l?", i == 1 ? "A2\rA3\rA4\r" : "A100 cm\r");
    AWAIT(class[2], shows(class[2], "Why?"));
    kill(class[2] -> process, SIGKILL);
    for (int i = 0; i < 2; i++)
        answer(class[i], "Why?", "ABecause.\rA");
    for (int i = 0; i < 2; i++) {
        answer(class[i], "has been handed in", "q");
        ck_assert_int_eq(await_exit(class[i]), 0);
    }
    AWAIT(class[0], access("in/hand-in-0003.txt", F_OK) == 0);
    expect_command("pendula results in | cut -d, -f1,2,4- | sort | tr '\\n' ' ' | grep -cF "
                   "'Ann,Quiz,yes,1,1,100 cm,Because. Bo,Quiz,yes,0,1,4,Because. "
                   "Cy,Quiz,no,1,1,100 cm, student'",
                   0, "1");
    for (int i = 0; i < CLASS_SIZE; i++) {
        AWAIT(class[i], waitpid(servers[i], NULL, WNOHANG) != 0);
        session_free(class[i]);
    }
    close(listener);
    text_destroy(&command);
}
END_TEST

void add_tests(TCase *tests)
{
    use_scratch_folder(tests);
    ADD_TABLE_TEST(tests, a_dropped_connection_leaves_no_process, drops);
    tcase_add_test(tests, three_students_hand_in_at_once_and_one_is_cut_off);
}
