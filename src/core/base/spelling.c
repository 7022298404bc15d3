#include "core/base/spelling.h"

#include <string.h>

/* A wrong case costs half of any other slip. */
enum { LONGEST_WORD = 40, CASE_COST = 1, EDIT_COST = 2 };

static size_t least(size_t a, size_t b)
{
    return a < b ? a : b;
}

static size_t replacement_cost(char a, char b)
{
    bool letter = (a | 0x20) >= 'a' && (a | 0x20) <= 'z';
    return a == b ? 0 : letter && (a ^ b) == 0x20 ? CASE_COST : EDIT_COST;
}

/* Insertions, deletions, replacements and swaps of neighbours. */
static size_t edit_distance(const char *a, size_t a_length, const char *b, size_t b_length)
{
    size_t cost[LONGEST_WORD + 1][LONGEST_WORD + 1];
    for (size_t i = 0; i <= a_length; i++)
        for (size_t j = 0; j <= b_length; j++) {
            if (i == 0 || j == 0) {
                cost[i][j] = (i + j) * EDIT_COST;
                continue;
            }
            cost[i][j] = least(least(cost[i - 1][j], cost[i][j - 1]) + EDIT_COST,
                               cost[i - 1][j - 1] + replacement_cost(a[i - 1], b[j - 1]));
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                cost[i][j] = least(cost[i][j], cost[i - 2][j - 2] + EDIT_COST);
        }
    return cost[a_length][b_length];
}

void guess_consider(Guess *guess, const char *candidate)
{
    size_t length = strlen(guess->word);
    size_t other = strlen(candidate);
    if (length > LONGEST_WORD || other > LONGEST_WORD)
        return;
    size_t longer = length > other ? length : other;
    size_t allowed = longer == 1 ? CASE_COST : EDIT_COST * (1 + longer / 6);
    size_t distance = edit_distance(guess->word, length, candidate, other);
    if (distance <= allowed && (!guess->best || distance < guess->distance)) {
        guess->best = candidate;
        guess->distance = distance;
    }
}

bool guess_offer(const Guess *guess, Error *error)
{
    return guess->best && error_append(error, "; did you mean '%s'?", guess->best);
}
