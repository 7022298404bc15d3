#include "lab/apparatus/photogate.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/language/syntax/lexer.h"
#include "draw/must.h"

static bool compares(const Token *token)
{
    return token->kind == '<' || token->kind == '>' || token->kind == '=' ||
           token->kind == TOKEN_AT_MOST || token->kind == TOKEN_AT_LEAST;
}

static size_t rate_named(const Sim *sim, const Token *tokens)
{
    size_t n = sim_degrees(sim);
    Error ignored;
    for (; tokens->kind != TOKEN_END; tokens++) {
        size_t column =
            tokens->kind == TOKEN_NAME ? sim_find_column(sim, tokens->text, &ignored) : 0;
        if (column >= 1 && column <= 2 * n)
            return column <= n ? column + n : column;
    }
    return n == 1 ? sim_places(sim)->v.first : NOT_FOUND;
}

/* A comparison comes true where its greater side rises through the other. */
static bool spell_crossing(const char *text, const Token *tokens, Text *out, Error *error)
{
    while (tokens->kind != TOKEN_END && !compares(tokens))
        tokens++;
    if (tokens->kind == TOKEN_END)
        return error_set(error, "a gate needs a comparison, such as x > 5");
    int length = (int)tokens->place.offset;
    const char *right = text + length + tokens->place.length;
    if (tokens->kind == '<' || tokens->kind == TOKEN_AT_MOST)
        text_printf(out, "%s = %.*s", right, length, text);
    else
        text_printf(out, "%.*s = %s", length, text, right);
    return true;
}

bool photogate_init(Photogate *gate, const Sim *sim, const char *comparison, Error *error)
{
    *gate = (Photogate){0};
    Arena arena = {0};
    Lexer lexer = {.source = comparison, .is_inline = true, .arena = &arena};
    Text crossing = {0};
    if (lexer_next_statement(&lexer, error) &&
        spell_crossing(comparison, lexer.tokens.items, &crossing, error))
        gate->trigger = trigger_parse(sim, text_string(&crossing), CONDITION_CROSSING, error);
    if (gate->trigger) {
        gate->rate_column = rate_named(sim, lexer.tokens.items);
        text_add(&gate->comparison, comparison);
        photogate_reset(gate, sim);
    }
    text_destroy(&crossing);
    free(lexer.tokens.items);
    arena_destroy(&arena);
    return gate->trigger != NULL;
}

void photogate_destroy(Photogate *gate)
{
    text_destroy(&gate->comparison);
    trigger_free(gate->trigger);
    sim_free(gate->follower);
}

void photogate_reset(Photogate *gate, const Sim *sim)
{
    sim_free(gate->follower);
    gate->follower = must(sim_clone(sim));
    gate->count = 0;
    trigger_reset(gate->trigger);
}

bool photogate_follow(Photogate *gate, double t, size_t *budget)
{
    Outcome outcome;
    while ((outcome = sim_advance(gate->follower, t, gate->trigger, budget)) == SIM_TRIPPED) {
        const double *values = sim_values(gate->follower);
        memmove(gate->latest + 1, gate->latest, sizeof gate->latest - sizeof *gate->latest);
        gate->latest[0] = (Passage){
            values[0], gate->rate_column == NOT_FOUND ? NAN : fabs(values[gate->rate_column])};
        gate->first = gate->count++ ? gate->first : gate->latest[0];
    }
    return outcome != SIM_BUSY;
}

void photogate_read(const Photogate *gate, Passage passage, const char *suffix, Measurements *out)
{
    char name[LONGEST_NAME];
    snprintf(name, sizeof name, "time%s", suffix);
    measurements_add(out, name, gate->count ? passage.t : NAN, unit_seconds);
    snprintf(name, sizeof name, "speed%s", suffix);
    if (gate->rate_column != NOT_FOUND)
        measurements_add(out, name, gate->count ? passage.speed : NAN,
                         sim_columns(gate->follower)[gate->rate_column].unit);
}
