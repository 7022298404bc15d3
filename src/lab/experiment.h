/* A system that runs, with its past and its picture. */
#pragma once

#include "lab/stage.h"
#include "lab/timeline.h"

typedef struct {
    System *system;
    Setup *defaults; /* the file's own values */
    Sim *sim;
    double time_scale; /* see time_scale.h */
    double goal;       /* the time that it is on its way to */
    Outcome outcome;
    bool edited;   /* in flight, so this is not the motion that its settings start */
    bool unframed; /* the stage has yet to look ahead from the latest edit */
    double quiet;  /* the user's seconds since then */
    bool *locked;  /* by setting: a lesson keeps the user from changing it */
    History history;
    Timeline timeline;
    Stage stage;
} Experiment;

/* Owns the system if it succeeds. The setup is copied; NULL means the defaults. */
Experiment *experiment_new(System *system, const Setup *setup, Stepping stepping, Error *error);
void experiment_free(Experiment *experiment);

bool experiment_has_ended(const Experiment *experiment);

/* Runs towards the goal. Returns false if the budget ran out first. */
bool experiment_advance(Experiment *experiment, size_t *budget);

/* As sim_restart. */
bool experiment_restart(Experiment *experiment, const Setup *setup, Error *error);

/* Call after changing the sim at the present instant. */
void experiment_note_edit(Experiment *experiment);

/* Looks ahead from the latest edit, if that has not been done. It costs far more than the edit. */
void experiment_frame(Experiment *experiment);

/* As stage_follow; it also frames an edit once no other has come for a moment. */
void experiment_follow(Experiment *experiment, double seconds, size_t budget);

/* Goes back to before `t`, undoing later edits, and makes `t` the goal; or as far as it remembers.
 */
bool experiment_rewind(Experiment *experiment, double t, Error *error);
