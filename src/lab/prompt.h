/* A question at the foot of the screen, and the line that is being typed in answer. */
#pragma once

#include "lab/view.h"

enum { PROMPT_LONGEST = 500 };

/* Zeroed, nothing is being asked. */
typedef struct {
    Answer answer;
    void *target;
    char question[200];
    uint32_t line[PROMPT_LONGEST];
    size_t length, cursor;
    bool offered;    /* the line is a suggestion, which typing replaces */
    bool single_key; /* the first key is the whole answer */
} Prompt;

extern const ActionTable prompt_keys;

void prompt_open(Prompt *prompt, const char *question, const char *initial, Answer answer,
                 void *target);

/* Returns false if the answer was refused; the question then stays. */
bool prompt_input(Prompt *prompt, Input input, Error *error);

void prompt_render(const Prompt *prompt, const Canvas *canvas);
