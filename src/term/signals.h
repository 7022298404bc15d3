/* Signals, turned into flags. Their handlers also make a descriptor readable, so that a loop which
 * polls it cannot sleep through one. */
#pragma once

#include <signal.h>

#include "core/base/error.h"

/* Catches those that end, stop, continue or resize the program, unless they are ignored. A broken
 * pipe and a file past its limit become errors of `write`. */
bool signals_catch(Error *error);

/* Lets the signals that end the program do so at once, until the next signals_catch. */
void signals_release_endings(void);

/* Has a crash call `rescue`, which must be safe in a handler, before it takes its course. */
void signals_rescue_with(void (*rescue)(void));

/* Between these two, a crash that is sent from outside waits, so that its rescue does not find a
 * write half accounted for. They may be nested. */
sigset_t signals_hold_crashes(void);
void signals_resume(const sigset_t *before);

int signals_descriptor(void);
void signals_drain(void);

/* Whether the signal has come since the last time of asking. */
bool signals_take(int number);

/* A signal that has asked the program to end, or 0. */
int signals_ending(void);

/* Does what the signal would have done uncaught. After a stop, this returns. */
void signals_obey(int number);
