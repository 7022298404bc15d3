/* The inside of a Setup, for the setup*.c files. */
#pragma once

#include "core/system/setup.h"

/* An assignment with a formula and a text of its own, both in `storage`. */
typedef struct {
    SettingKey key;
    Formula formula;
    const char *text;
    void *storage;
    double value; /* of a part, once resolved */
    bool from_preset;
} Entry;

typedef enum { PROGRESS_NONE, PROGRESS_STARTED, PROGRESS_DONE } Progress;

typedef struct {
    size_t entry;     /* or NOT_FOUND */
    size_t last_part; /* no later one has been assigned */
    bool hidden;

    /* For setup_resolve's walk. */
    Progress progress;
    size_t waiter, cursor;
} Slot;

struct Setup {
    Model *model;  /* shared */
    size_t preset; /* the latest that was applied, counted from 1 */
    bool counts_moved, lets_elements_go;
    LIST(Entry) entries;
    Slot *slots;          /* by setting */
    double *values;       /* by setting, then for each of the model's part_defaults */
    LIST(double) scratch; /* as long as the longest formula */
};

/* These fail only if memory runs out. */
bool setup_store(Setup *setup, const Assignment *assignment, Error *error);
bool setup_store_preset(Setup *setup, size_t index, Error *error);
bool setup_carry_over(Setup *setup, const Setup *original); /* onto one with no entries */
