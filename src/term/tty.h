/* The process's terminal as a device: its modes, and writes that never block. Whatever tty_enter
 * changes, tty_leave puts back, and so do a crash and a lack of memory. */
#pragma once

#include <stddef.h>

#include "term/pacing/pacing.h"
#include "term/terminfo.h"

typedef struct {
    int input, output;
    Terminfo type;
    bool mouse;
    bool captive;         /* the keys that stop a program or dump its core do nothing */
    const Pacing *pacing; /* says which replies to collect before leaving */
} TtySetup;

/* In the background, this waits for the foreground. Entering twice sets the modes again. */
void tty_enter(const TtySetup *setup);

/* Safe in a signal handler, and when not entered. */
void tty_leave(void);

/* What the terminal has no room for is kept for tty_flush. Both are false once it is gone. */
bool tty_send(const char *bytes, size_t length);
bool tty_flush(void);
bool tty_is_backed_up(void);

/* Frees what was kept. */
void tty_forget(void);
