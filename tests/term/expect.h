/* For tests of the real program. Each runs in a scratch folder that holds rig.mech, a pendulum
 * whose readout `clock` is the time and whose first parameter is `heft`. */
#pragma once

#include "support/suite.h"
#include "term/session.h"

#define RIG_TITLE "Test rig"

void use_scratch_folder(TCase *tests);

/* A model like rig.mech under another title. */
void write_rig(const char *path, const char *title);

/* Runs the session until the condition holds. It fails only after far longer than any need take. */
#define AWAIT(session, condition)                                                                  \
    for (double await_start = session_clock(); !(condition);)                                      \
    await_more(session, await_start, #condition, __FILE__, __LINE__)

void await_more(Session *session, double start, const char *condition, const char *file, int line);

bool shows(Session *session, const char *text);

/* The first number after `label` on its row, or NAN. */
double shown_number(Session *session, const char *label);

/* Starts a command that opens rig.mech, and waits for its picture. */
Session *start_rig(const char *command, Link link);

/* Waits for the rig's clock to move on. */
void await_motion(Session *session);

/* Waits until the program has neither run nor sent anything for that long. */
void await_rest(Session *session, double seconds);

/* Whether a process has written a good deal, to whatever file. */
bool has_written(pid_t process);

/* How much of the processor a running process has had. */
double processor_seconds(pid_t process);

/* Waits for the end, and gives the exit status, or minus the signal. */
int await_exit(Session *session);

/* Whether the modes, the screen, the cursor and the mouse are as they were at the start. */
bool is_restored(const Session *session);

/* Also that nothing is left to be read, or has been echoed, at a prompt. Frees the session. */
void expect_clean_exit(Session *session, int status);

/* Presses q, and expects a clean exit. */
void quit(Session *session);

/* Runs a command to its end. What it shows must include `words`. */
void expect_command(const char *command, int status, const char *words);

/* Whether the test can go on. If not it says why, or fails if PENDULA_REQUIRE_ALL_TESTS is set. */
bool can_test(bool possible, const char *need);
bool has_program(const char *name);

/* The path of a Python that can import the module, or NULL. */
const char *python_with(const char *module);
