/* A shell command on a pseudo-terminal, seen through an emulator at the end of a simulated link.
 * Like SSH, the link takes whatever is written at once and queues it. Nothing here needs Check. */
#pragma once

#include <sys/types.h>
#include <termios.h>

#include "core/base/memory.h"
#include "term/emulator.h"

/* Zeroed it is a local 80x24 xterm-256color in a UTF-8 locale. */
typedef struct {
    Size size;
    double bytes_per_second, round_trip;
    bool mute;              /* the terminal answers nothing */
    const char *background; /* as for an emulator */
} Link;

/* One direction of the link. */
typedef struct {
    double sent, due;
    size_t end;
} Parcel;

typedef struct {
    Text bytes; /* all there have ever been */
    LIST(Parcel) parcels;
    size_t delivered; /* parcels */
} Lane;

typedef struct {
    Link link;
    Emulator *emulator;
    Lane down, up; /* to the terminal, and to the program */
    int master, slave;
    struct termios modes; /* before the command started */
    pid_t process;
    bool ended;
    int status;         /* as from wait */
    double cpu_seconds; /* once it has ended */
} Session;

/* Runs `command` by /bin/sh in the current folder and a bare environment, with the pendula under
 * test first on PATH. After `exec`, `process` is the program's own. */
Session *session_start(const char *command, Link link);

/* Ends the command if need be. */
void session_free(Session *session);

double session_clock(void);

/* Carries bytes both ways for about that long. */
void session_run(Session *session, double seconds);

/* Whether all that has been written, either way, has arrived. */
bool session_is_idle(const Session *session);

void session_type(Session *session, const char *keys);
void session_resize(Session *session, Size size);
void session_hang_up(Session *session);

/* The greatest age in seconds of the picture on the screen, from the first frame's arrival on. */
double session_worst_lag(const Session *session);
