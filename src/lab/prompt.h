/* A question at the foot of the screen, and the line that is being typed in answer. */
#pragma once

#include "lab/view.h"

enum { PROMPT_LONGEST = 500, MOST_COMPLETIONS = 80 };

/* What could finish the word that is being typed. */
typedef struct {
    const char *stem;
    char words[MOST_COMPLETIONS][48];
    size_t count;
    char advice[200]; /* on the line as a whole */
} Completions;

/* Keeps the word if it starts with the stem. */
void completions_offer(Completions *completions, const char *word);

/* Zeroed, nothing is being asked. */
typedef struct {
    Answer answer;
    void *target;
    char question[200];
    uint32_t line[PROMPT_LONGEST];
    size_t length, cursor;
    bool offered;       /* the line is a suggestion, which typing replaces */
    bool single_key;    /* the first key is the whole answer */
    const Sim *guarded; /* if set, the answer may name nothing that this hides */
    void (*complete)(const void *target, const char *line, Completions *completions); /* or NULL */
    size_t cycled, stem_end; /* how many completions Tab has gone through, and from what length */
} Prompt;

extern const ActionTable prompt_keys;

/* Those of them that this question has a use for. */
ActionTable prompt_keys_now(const Prompt *prompt);

/* Of the answer to a question that takes a single key. */
bool is_yes(const char *answer);

void prompt_open(Prompt *prompt, const char *question, const char *initial, Answer answer,
                 void *target);

/* Returns false if the answer was refused; the question then stays. */
bool prompt_input(Prompt *prompt, Input input, Error *error);

/* Adds a line of advice, or else the completions, for above the prompt. */
void prompt_advise(const Prompt *prompt, Text *out);

void prompt_render(const Prompt *prompt, const Canvas *canvas);
