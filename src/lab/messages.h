/* What the lab is saying. */
#pragma once

#include "core/base/error.h"
#include "draw/ink.h"

/* Zeroed it says nothing. */
typedef struct {
    Text notice; /* goes after a while, or at the next key */
    Ink notice_ink;
    double notice_seconds;
    Text fault;      /* why the file did not reload; stays until it does */
    Text caption;    /* stays until the next */
    Text sheet;      /* a table with tabs, bare on the screen to be selected, until the next key */
    Text card;       /* covers the screen until a later key or command */
    bool card_shown; /* for some time, so that the next command is a later one */
} Messages;

/* Rewrites the "t = 1.23456789: " that the core's messages start with, for the eye. */
Error with_brief_time(Error error);

void messages_destroy(Messages *messages);
void messages_post(Messages *messages, Ink ink, const char *notice);
void messages_age(Messages *messages, double seconds);
