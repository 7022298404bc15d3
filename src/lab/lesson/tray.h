/* Where work is handed in: a folder, with a new numbered file for each hand-in. The lab keeps the
 * latest work in the tray, so that another thread can still save it when the connection drops. */
#pragma once

#include <time.h>

#include "core/base/error.h"

/* The name of a file in the folder, with a format or a pattern for its number. */
#define HAND_IN_NAME(number) "hand-in-" number ".txt"

/* A hand-in is lines of a key, a tab and a value, of which this is the first. */
#define HAND_IN_HEADING "pendula\thand-in\n"

typedef struct Tray Tray;

/* The folder's name must outlive the tray. `clock` is as time(). */
Tray *tray_new(const char *folder, time_t (*clock)(time_t *));
void tray_free(Tray *tray);

/* Whether the folder can be written, as far as can be told without writing. */
bool tray_is_open(const Tray *tray, Error *error);

/* Replaces the work that is waiting; with NULL, none is. */
void tray_hold(Tray *tray, const Text *work);

typedef enum { WORK_FINISHED, WORK_PARTIAL, WORK_ABANDONED } WorkState;

/* Writes the work that is waiting, if there is any. After a failure it is still waiting. */
bool tray_hand_in(Tray *tray, WorkState state, Error *error);
