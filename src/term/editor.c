#include "term/editor.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "draw/must.h"
#include "term/signals.h"

enum { NOT_RUNNABLE = 126, NOT_INSTALLED = 127 };

static const char *chosen_editor(void)
{
    const char *visual = getenv("VISUAL"), *editor = getenv("EDITOR");
    return visual && *visual ? visual : editor && *editor ? editor : NULL;
}

/* The editor's setting is shell text by custom, as in "code --wait". The path is only ever an
 * argument, and is kept from looking like an option. */
static pid_t start(const char *editor, const char *path, int terminal)
{
    Text line = {0}, file = {0};
    if (editor)
        text_printf(&line, "%s \"$1\"", editor);
    else
        text_add(&line, "for name in editor nano vi; do command -v $name >/dev/null && "
                        "exec $name \"$1\"; done; exit 127");
    text_printf(&file, "%s%s", *path == '-' || *path == '+' ? "./" : "", path);
    must_succeed(!line.failed && !file.failed);
    pid_t child = fork();
    if (child == 0) {
        dup2(terminal, STDIN_FILENO);
        execl("/bin/sh", "sh", "-c", line.bytes, "sh", file.bytes, (char *)NULL);
        _exit(NOT_INSTALLED);
    }
    text_destroy(&line);
    text_destroy(&file);
    return child;
}

/* Returns its wait status, or 0 if the program must end first. */
static int wait_for(pid_t child, int terminal)
{
    for (;;) {
        int status = 0;
        bool ended = waitpid(child, &status, WNOHANG) != 0;
        /* These keys reach both programs, and were meant for the editor. */
        signals_take(SIGINT);
        signals_take(SIGQUIT);
        if (signals_take(SIGTSTP))
            signals_obey(SIGTSTP);
        if (ended)
            return status;
        struct pollfd waiters[] = {{terminal, 0, 0}, {signals_descriptor(), POLLIN, 0}};
        if (signals_ending() || (poll(waiters, COUNT(waiters), -1) > 0 && waiters[0].revents)) {
            kill(child, SIGHUP); /* on which editors keep what has not been saved */
            return 0;
        }
        signals_drain();
    }
}

bool editor_run(const char *path, int terminal, Error *error)
{
    const char *editor = chosen_editor();
    pid_t child = start(editor, path, terminal);
    if (child < 0)
        return error_set(error, "Cannot start an editor: %s", strerror(errno));
    int status = wait_for(child, terminal);
    if (!WIFEXITED(status))
        return error_set(error, "The editor was ended by a signal");
    if (WEXITSTATUS(status) != NOT_RUNNABLE && WEXITSTATUS(status) != NOT_INSTALLED)
        return true;
    if (editor)
        return error_set(error, "Cannot run the editor '%s': check VISUAL and EDITOR", editor);
    return error_set(error, "No editor is installed: set EDITOR to the name of one");
}
