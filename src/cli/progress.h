/* Long work: a line of progress on a terminal's standard error, and Ctrl-C. */
#pragma once

#include <stdbool.h>

typedef struct {
    bool wanted, visible;
    bool is_all_or_nothing; /* Ctrl-C would keep no rows */
    double started, drawn;
} Progress;

/* From here on Ctrl-C, a hang-up and SIGTERM only ask for a stop, unless they are ignored. If the
 * work does not stop within a moment, the output is cut short and the program ends. */
Progress progress_begin(void);

/* Shows the share that is done, once the work has lasted a moment. False after Ctrl-C. */
bool progress_update(Progress *progress, double share);

/* Takes the line away, before anything else is written to the terminal. */
void progress_hide(Progress *progress);

/* The work has stopped, and what is left is to draw its result. */
void progress_end(void);

bool progress_interrupted(void);

/* If it was interrupted, ends the program by that signal, so that a shell's loop ends too. */
void progress_pass_on_interrupt(void);
