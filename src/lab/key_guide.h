/* What the keys do, for the footer, the help and the manual. */
#pragma once

#include "lab/lab.h"

typedef struct {
    const char *group;
    const char *keys;         /* as in an Action; NULL if it has none */
    const char *name, *usage; /* of its command; NULL if it has none */
    const char *hint, *help;
    bool essential; /* the footer keeps it, whatever else must go */
} KeyEntry;

/* Its owner frees `items`. */
typedef LIST(KeyEntry) KeyGuide;

/* All that works in this lab, the present view's keys first; or with NULL, all that there is. */
void lab_list_keys(const Lab *lab, KeyGuide *guide);

/* Those that matter now, the most useful first. */
void lab_list_hints(const Lab *lab, KeyGuide *guide);
