/* A thread that stands in at the terminal while the main one is held up by a single piece of work,
 * such as one huge step. At any other time it touches nothing. */
#pragma once

typedef struct Standby Standby;

/* `attend` is called again and again during long work, and should wait for a moment at most. It
 * may use whatever the work does not. NULL if there can be no thread; the rest accept that. */
Standby *standby_new(void (*attend)(void *context), void *context);
void standby_free(Standby *standby);

/* These enclose a piece of work. The second waits until `attend` has returned. */
void standby_begin(Standby *standby);
void standby_end(Standby *standby);
