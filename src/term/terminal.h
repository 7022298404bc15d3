/* The user's terminal as the lab needs it: input out of it, and frames into it as fast as its link
 * allows. There can be only one. Times are those of clock_seconds. */
#pragma once

#include "term/display.h"
#include "term/key_decoder.h"

typedef struct {
    LookWish wish;
    double fps;
    bool mouse;
    bool captive;     /* Ctrl-Z does nothing */
    bool stdin_taken; /* by a model, so the keys come from the controlling terminal */
} TerminalOptions;

typedef struct Terminal Terminal;

/* Changes nothing on the screen yet. NULL if there is no fit terminal. */
Terminal *terminal_open(TerminalOptions options, Error *error);
void terminal_close(Terminal *terminal);

/* Take the terminal over, and give it back as it was. From the first on, signals are caught. */
void terminal_enter(Terminal *terminal);
void terminal_leave(Terminal *terminal);

/* Its background may be learnt later, in a wait. */
Look terminal_look(const Terminal *terminal);
const Terminfo *terminal_type(const Terminal *terminal);

/* Something that the user should know about that look, or NULL. */
const char *terminal_hint(const Terminal *terminal);

/* Where its keys come from. */
int terminal_descriptor(const Terminal *terminal);

/* Sleeps until `deadline` at most. Input, a reply, a signal and the descriptor `other` (or -1) end
 * the sleep. True if `other` can be read. */
bool terminal_wait(Terminal *terminal, double deadline, int other);
bool terminal_next_input(Terminal *terminal, Keystroke *keystroke);
bool terminal_is_gone(const Terminal *terminal);

/* The input that terminal_next_input has yet to give, until the next wait. */
const Keystroke *terminal_waiting_input(const Terminal *terminal, size_t *count);

/* Whether the link has not answered for a long time. Then there is no room for frames. */
bool terminal_is_silent(const Terminal *terminal);

/* Writes a line of ASCII over the last row, where it stays until the next frame. */
void terminal_interject(Terminal *terminal, const char *words);

/* Makes the next frame a whole one, at the size that the window then has. */
void terminal_repaint(Terminal *terminal);

/* When the link will have room for a frame, unless a wait brings news. May be INFINITY. */
double terminal_ready_at(const Terminal *terminal);

/* Offers a text to the user's own clipboard, by OSC 52. A terminal may ignore it. */
void terminal_copy(Terminal *terminal, const char *text);

/* Fill the screen, then show it. The result is the frame alone, without probes or modes. */
Screen *terminal_screen(Terminal *terminal);
const Text *terminal_show(Terminal *terminal);
