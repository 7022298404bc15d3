#include "lab/apparatus/measurement.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/language/syntax/lexer.h"
#include "lab/secrecy.h"

const Unit unit_seconds = {"s", 1}, unit_none = {"", 1};

Measurement measurement_of(const char *name, double value, Unit unit)
{
    Measurement measurement = {.factor = unit.factor > 0 ? unit.factor : 1, .value = value};
    snprintf(measurement.name, sizeof measurement.name, "%s", name);
    snprintf(measurement.unit, sizeof measurement.unit, "%s", unit.name ? unit.name : "");
    return measurement;
}

Unit measurement_unit(const Measurement *measurement)
{
    return (Unit){measurement->unit, measurement->factor};
}

size_t measurements_find(const Measurements *list, const char *name)
{
    for (size_t i = 0; i < list->count; i++)
        if (strcmp(list->items[i].name, name) == 0)
            return i;
    return NOT_FOUND;
}

void measurements_add(Measurements *list, const char *name, double value, Unit unit)
{
    if (list->count < MOST_MEASUREMENTS && measurements_find(list, name) == NOT_FOUND)
        list->items[list->count++] = measurement_of(name, value, unit);
}

void measurements_add_settings(Measurements *list, const Sim *sim, const Setup *defaults,
                               bool hidden_too, size_t most)
{
    const Model *model = sim_system(sim)->model;
    const double *values = setup_values(sim_setup(sim));
    size_t end = list->count + most;
    for (int all = model->settings.count <= most; all < 2; all++)
        for (size_t i = 0; i < model->settings.count && list->count < end; i++)
            if ((all || values[i] != setup_values(defaults)[i]) &&
                (hidden_too || !setup_is_hidden(sim_setup(sim), i)))
                measurements_add(list, model->settings.items[i].name, values[i],
                                 model->settings.items[i].unit);
}

void measurements_add_state(Measurements *list, const Sim *sim, size_t most)
{
    size_t end = list->count + most;
    for (size_t i = 0; i < sim_column_count(sim) && list->count < end; i++) {
        const Column *column = &sim_columns(sim)[i];
        bool energy = column->role >= COLUMN_KINETIC && column->role <= COLUMN_HEAT;
        if (!energy && !secrecy_hides_column(sim, i))
            measurements_add(list, column->name, sim_values(sim)[i], column->unit);
    }
}

/* Reads an exponent, if there is one, and returns what follows. */
static const Token *read_power(const Token *token, double *power)
{
    *power = 1;
    if (token->kind != '^')
        return token;
    bool bracketed = token[1].kind == '(';
    const Token *number = token + 1 + bracketed;
    bool negative = number->kind == '-';
    number += negative;
    if (number->kind != TOKEN_NUMBER || (bracketed && number[1].kind != ')'))
        return token;
    *power = negative ? -number->number : number->number;
    return number + 1 + bracketed;
}

/* All that follows a stroke divides. */
static bool read_factors(const Token *token, Scale *scale)
{
    *scale = (Scale){.times = 1, .over = 1, .dimension = dimension_none};
    token += token->kind == TOKEN_NUMBER && token->number == 1 && token[1].kind == '/';
    for (double sign = 1; token->kind != TOKEN_END;) {
        Scale factor;
        double power;
        sign = token->kind == '/' ? -1 : sign;
        if (token->kind == '/' || token->kind == '*' || token->kind == TOKEN_DOT ||
            (sign < 0 && (token->kind == '(' || token->kind == ')'))) {
            token++;
            continue;
        }
        if (token->kind != TOKEN_NAME && token->kind != TOKEN_DEGREE)
            return false;
        if (!unit_find(token->kind == TOKEN_DEGREE ? "deg" : token->text, &factor))
            return false;
        token = read_power(token + 1, &power);
        scale->times *= pow(factor.times / factor.over, sign * power);
        scale->dimension = dimension_times(scale->dimension, factor.dimension, sign * power);
    }
    return isnormal(scale->times);
}

bool unit_read(const char *text, Scale *scale)
{
    *scale = (Scale){.times = 0.01, .over = 1, .dimension = dimension_none};
    if (strcmp(text + strspn(text, " "), "%") == 0)
        return true;
    Arena arena = {0};
    Error ignored;
    Lexer lexer = {.source = text, .is_inline = true, .arena = &arena};
    bool read = lexer_next_statement(&lexer, &ignored) && read_factors(lexer.tokens.items, scale);
    free(lexer.tokens.items);
    arena_destroy(&arena);
    return read;
}
