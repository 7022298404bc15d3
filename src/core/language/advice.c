/* Works out what a student probably meant, for the messages. */
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "core/base/spelling.h"
#include "core/language/syntax/syntax.h"

enum { LONGEST_RUN_ON = 48 };

static bool is_tight_comma(const Token *comma)
{
    return comma->kind == ',' && comma[-1].kind == TOKEN_NUMBER && comma[1].kind == TOKEN_NUMBER &&
           !comma->spaced && !comma[1].spaced;
}

static SourceSpan number_around(const Token *comma)
{
    return place_join(comma[-1].place, comma[1].place);
}

static void advise_decimal_point(Parser *parser, Error *error, const Token *comma)
{
    const char *whole = spell(parser, comma[-1].place);
    error_append(error, "a decimal comma is not understood: write ");
    for (const char *digit = whole; *digit; digit++) /* 1.000,5 */
        error_append(error, "%.*s", *digit != '.', digit);
    error_append(error, ".%s with a point", spell(parser, comma[1].place));
}

void advise_on_commas(Parser *parser, Error *error)
{
    for (size_t i = 1; i < parser->lexer.tokens.count; i++) {
        const Token *comma = &parser->lexer.tokens.items[i];
        if (is_tight_comma(comma) && comma[1].number != 0) {
            error_append(error, "; ");
            advise_decimal_point(parser, error, comma);
            return;
        }
    }
}

/* 1,5 is a list in (1,5) and in a drawing's numbers, unless its other commas have spaces. */
void refuse_decimal_comma(Parser *parser)
{
    struct {
        const Token *tight;
        bool spaced;
    } lists[MODEL_NESTING_LIMIT + 1];
    const Token *first = parser->token;
    size_t depth = 0;
    lists[0].tight = NULL;
    lists[0].spaced = !token_is_word(first, "draw");
    for (const Token *token = first; token->kind != TOKEN_END; token++) {
        if (token->kind == '(' || token->kind == '[') {
            lists[++depth].tight = NULL;
            lists[depth].spaced = false;
        } else if ((token->kind == ')' || token->kind == ']') && depth > 0) {
            depth--;
        } else if (token > first && is_tight_comma(token) && (depth == 0 || token[1].number != 0)) {
            lists[depth].tight = token;
        } else if (token->kind == ',' && token[1].spaced) {
            lists[depth].spaced = true;
        }
        const Token *comma = lists[depth].tight;
        if (comma && lists[depth].spaced) {
            Error *error = refuse(parser, number_around(comma), "%s", "");
            advise_decimal_point(parser, error, comma);
            error_append(error, ", or put a space after the comma between two numbers");
            return;
        }
    }
}

static bool declares(const Token *statement, const char *name)
{
    bool listing = token_is_word(statement, "param") || token_is_word(statement, "coord") ||
                   token_is_word(statement, "var");
    bool naming = token_is_word(statement, "watch") || token_is_word(statement, "constraint") ||
                  token_is_word(statement, "contact") || token_is_word(statement, "friction");
    for (const Token *token = statement; token->kind != TOKEN_END; token++) {
        bool heads = token == statement
                         ? token[1].kind == '=' || token[1].kind == '(' || token[1].kind == '['
                     : token == statement + 1 ? listing || naming
                                              : listing && token[-1].kind == ',';
        if (heads && token->kind == TOKEN_NAME && strcmp(token->text, name) == 0)
            return true;
    }
    return false;
}

/* The line further down that declares the name, or 0. */
static size_t later_declaration(Parser *parser, const char *name)
{
    Lexer ahead = parser->lexer;
    memset(&ahead.tokens, 0, sizeof ahead.tokens);
    Error found = {0};
    while (!found.line && lexer_next_statement(&ahead, &parser->ignored) && ahead.tokens.count > 1)
        if (declares(ahead.tokens.items, name))
            error_locate(&found, ahead.tokens.items[0].place);
    free(ahead.tokens.items);
    return found.line;
}

/* "m g l" for "mgl", if it can be cut into known names; else NULL. */
static const char *cut_into_names(Parser *parser, const char *word)
{
    size_t length = strlen(word);
    if (length > LONGEST_RUN_ON)
        return NULL;
    const char *rest[LONGEST_RUN_ON + 1] = {0}; /* by where the rest starts */
    rest[length] = "";
    for (size_t from = length; from-- > 0;)
        for (size_t to = length; to > from && !rest[from]; to--) {
            const char *piece = scratch_string(parser, "%.*s", (int)(to - from), word + from);
            bool known =
                is_declared(parser, piece) || strcmp(piece, "t") == 0 || strcmp(piece, "pi") == 0;
            if (rest[to] && (known || (to == length && find_builtin(piece))))
                rest[from] =
                    scratch_string(parser, "%s%s%s", piece, to < length ? " " : "", rest[to]);
            else if (rest[to] && find_builtin(piece))
                rest[from] = scratch_string(parser, "%s(%s)", piece, rest[to]);
        }
    return rest[0];
}

/* "x" for xdot, dx, dxdt and the like; else NULL. */
static const char *stem_of_rate(Parser *parser, const char *word)
{
    static const char *const forms[][2] = {{"", "dot"},   {"d", ""},       {"d", "dt"},
                                           {"", "_d"},    {"d", "_dt"},    {"dot_", ""},
                                           {"", "_ddot"}, {"", "_dot_dot"}};
    size_t length = strlen(word);
    for (size_t i = 0; i < COUNT(forms); i++) {
        size_t before = strlen(forms[i][0]);
        size_t after = strlen(forms[i][1]);
        if (length <= before + after || strncmp(word, forms[i][0], before) != 0 ||
            strcmp(word + length - after, forms[i][1]) != 0)
            continue;
        const char *stem =
            scratch_string(parser, "%.*s", (int)(length - before - after), word + before);
        const Symbol *symbol = find_announced(parser, stem);
        if (symbol && symbol->kind != SYMBOL_PARAMETER)
            return stem;
    }
    return NULL;
}

static const char *closest_name(const Parser *parser, const Token *name)
{
    Guess guess = {.word = name->text};
    for (size_t i = 0; i < parser->columns.count; i++)
        guess_consider(&guess, parser->columns.names[i]);
    for (size_t i = 0; parser->model && i < parser->model->scope->symbols.count; i++)
        if (parser->model->scope->symbols.items[i].kind != SYMBOL_ARRAY)
            guess_consider(&guess, parser->model->scope->symbols.items[i].name);
    for (size_t i = 0; i < parser->announced.symbols.count; i++)
        guess_consider(&guess, parser->announced.symbols.items[i].name);
    for (size_t i = 0; name[1].kind == '(' && builtin_name(i); i++)
        guess_consider(&guess, builtin_name(i));
    return guess.best;
}

static const char *advice_for(Parser *parser, const Token *name)
{
    const char *word = name->text;
    const char *stem = stem_of_rate(parser, word);
    if (stem)
        return scratch_string(parser,
                              ": the rate of %s is %s' or %s_dot, and its acceleration %s''", stem,
                              stem, stem, stem);
    const char *subscript = strrchr(word, '_');
    const char *array =
        subscript ? scratch_string(parser, "%.*s", (int)(subscript - word), word) : "";
    if (subscript && find_symbol(parser, array_key(parser, array)))
        return scratch_string(parser, ": an index goes in square brackets, as in %s[%s]", array,
                              subscript + 1);
    if (token_is_word(name, "for") || token_is_word(name, "to") || token_is_word(name, "range"))
        return ": a range is written for i = 1 to n, at the end of a statement or of a sum(...)";
    if (token_is_word(name, "then") || token_is_word(name, "else"))
        return ": a choice is written if(COMPARISON, A, B)";
    if (name > parser->lexer.tokens.items && name[-1].kind == '[' && parser->building &&
        strlen(word) == 1 && strchr("ijk", *word))
        return scratch_string(
            parser, ": give it a range, by ending the statement in for %s = 1 to n", word);
    const char *product = cut_into_names(parser, word);
    if (product)
        return scratch_string(parser, ": names need a space or * between them; did you mean '%s'?",
                              product);
    if (token_is_word(name, "and") || token_is_word(name, "or"))
        return ": it joins two comparisons, as in x > 0 and y > 0";
    if (name[1].kind == '=' && parser->building)
        return ": give each statement a line of its own, and put commas in a list";
    if (strncasecmp(word, "degree", 6) == 0)
        return ": degrees are written deg, as in 30 deg";
    if (strcmp(word, "x10") == 0 || strcmp(word, "e") == 0)
        return ": a power of ten is written like 2e3, and an exponential like e^x";
    const char *close = closest_name(parser, name);
    Scale unit;
    bool after_number = name > parser->lexer.tokens.items &&
                        (name[-1].kind == TOKEN_NUMBER || name[-1].kind == '/');
    if (after_number && unit_find(word, &unit) && (!close || name[-1].kind == TOKEN_NUMBER) &&
        (strlen(word) > 1 || !parser->building || *word == 's'))
        return scratch_string(parser, ": a unit goes in square brackets, as in 2 [%s]", word);
    if (close)
        return scratch_string(parser, "; did you mean '%s'?", close);
    if (!parser->building)
        return "";
    if (parser->model->coordinates.count > 0 &&
        (strcmp(word, "v") == 0 || strcmp(word, "omega") == 0))
        return scratch_string(parser, ": if it is the rate of %s, write %s'; or declare it above",
                              parser->model->coordinates.items[0].name,
                              parser->model->coordinates.items[0].name);
    if (name[1].kind == '[' && !name[1].spaced)
        return scratch_string(parser, ": declare it above, as in coord %s[1..n]", word);
    if (name[1].kind == '(' && !name[1].spaced)
        return scratch_string(parser, ": define it above, as in %s(a) = ...", word);
    if (name[1].kind == '\'')
        return scratch_string(parser, ": declare it above, as in coord %s = 0", word);
    return scratch_string(parser, ": declare it above, as in param %s = 1", word);
}

void refuse_unknown_name(Parser *parser, const Token *name)
{
    const char *stem = rate_stem(parser, name->text);
    size_t line = later_declaration(parser, stem ? stem : name->text);
    if (find_symbol(parser, array_key(parser, name->text)))
        refuse(parser, name->place, "%s needs an index, as in %s[1]", name->text, name->text);
    else if (name->starts_line && !line && (name[1].kind == '=' || is_keyword(name)))
        refuse(parser, name[-1].place, "this line ends in '%s', but nothing follows it",
               spell(parser, name[-1].place));
    else if (line)
        refuse(parser, name->place,
               "'%s' is used before it is declared, on line %zu: move that line above this one",
               stem ? stem : name->text, line);
    else if (parser->building && declares(parser->lexer.tokens.items, name->text))
        refuse(parser, name->place, "'%s' is used before it is declared, in this same statement",
               name->text);
    else
        refuse(parser, name->place, "unknown name '%s'%s", name->text, advice_for(parser, name));
}
