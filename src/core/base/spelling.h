/* Finds the name that a misspelt word was meant to be. */
#pragma once

#include "core/base/error.h"

/* Start with {.word = ...}, offer it every candidate, then read `best`, which may be NULL. */
typedef struct {
    const char *word, *best;
    size_t distance;
} Guess;

void guess_consider(Guess *guess, const char *candidate);

/* Appends "; did you mean 'NAME'?" if a candidate was close. Returns false. */
bool guess_offer(const Guess *guess, Error *error);
