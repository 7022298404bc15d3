#include "core/algebra/textbook/notation.h"

#include <stdio.h>
#include <string.h>

#include "core/algebra/textbook/latex_text.h"
#include "core/base/memory.h"

static const struct {
    const char *name, *letter;
} greek[] = {{"alpha", "α"},  {"beta", "β"},   {"gamma", "γ"}, {"delta", "δ"},   {"epsilon", "ε"},
             {"zeta", "ζ"},   {"eta", "η"},    {"theta", "θ"}, {"iota", "ι"},    {"kappa", "κ"},
             {"lambda", "λ"}, {"mu", "μ"},     {"nu", "ν"},    {"xi", "ξ"},      {"pi", "π"},
             {"rho", "ρ"},    {"sigma", "σ"},  {"tau", "τ"},   {"upsilon", "υ"}, {"phi", "φ"},
             {"chi", "χ"},    {"psi", "ψ"},    {"omega", "ω"}, {"Gamma", "Γ"},   {"Delta", "Δ"},
             {"Theta", "Θ"},  {"Lambda", "Λ"}, {"Xi", "Ξ"},    {"Pi", "Π"},      {"Sigma", "Σ"},
             {"Phi", "Φ"},    {"Psi", "Ψ"},    {"Omega", "Ω"}};

/* Python's keywords, and the names that a written program uses for itself. */
static const char python_names[] =
    " False None True and as assert async await break class continue def del elif else except"
    " finally for from global if import in is lambda nonlocal not or pass raise return try while"
    " with yield __debug__ __name__ np math phase_rates var_rates print solve_ivp solution state "
    "state0 rhs solve mass_matrix"
    " generalized_force jacobian bias multipliers lagrangian momenta energy stop_when SystemExit ";

static const char digits[] = "0123456789";

static const char *greek_letter(const char *name, size_t length)
{
    for (size_t i = 0; i < COUNT(greek); i++)
        if (strlen(greek[i].name) == length && memcmp(greek[i].name, name, length) == 0)
            return greek[i].letter;
    return NULL;
}

/* Names that differ only in their last underscores all gain one, so they stay distinct. */
static bool is_taken_in_python(const char *name)
{
    char word[32];
    for (size_t length = strlen(name); length > 0; length--) {
        snprintf(word, sizeof word, " %.*s ", length < 24 ? (int)length : 24, name);
        if (strstr(python_names, word))
            return true;
        if (name[length - 1] != '_')
            break;
    }
    return false;
}

static void add_python_name(const char *name, int derivatives, Text *out)
{
    text_add(out, name);
    if (derivatives || is_taken_in_python(name))
        text_add(out, derivatives == 2 ? "_ddot" : derivatives ? "_dot" : "_");
}

static void add_unicode_name(const char *name, Text *out)
{
    for (const char *at = name; *at;) {
        size_t length = strcspn(at, "0123456789_");
        const char *letter = greek_letter(at, length);
        text_add_bytes(out, letter ? letter : at, letter ? strlen(letter) : length);
        for (at += length; *at && strchr(digits, *at); at++)
            text_add_character(out, U'₀' + (uint32_t)(*at - '0'));
        if (*at == '_')
            text_add_bytes(out, at++, 1);
    }
}

static void add_latex_word(const char *word, size_t length, const char *font, Text *out)
{
    bool is_greek = greek_letter(word, length) != NULL;
    bool plain = is_greek || length == 1 || strspn(word, digits) >= length;
    text_add(out, is_greek ? "\\" : plain ? "" : font);
    for (size_t i = 0; i < length; i++) {
        text_add(out, word[i] == '_' ? "\\" : "");
        text_add_bytes(out, word + i, 1);
    }
    text_add(out, plain ? "" : "}");
}

/* theta1 is \theta_{1}, and p_theta1 is p_{\theta_{1}}. */
static void add_latex_name(const char *name, int derivatives, const char *font, int levels,
                           Text *out)
{
    size_t length = strlen(name), stem = strcspn(name, "0123456789_");
    if (stem == 0 || levels == 0 || (name[stem] == '_' && stem + 1 == length))
        stem = length;
    text_add(out, derivatives == 2 ? "\\ddot{" : derivatives ? "\\dot{" : "");
    add_latex_word(name, stem, font, out);
    text_add(out, derivatives ? "}" : "");
    if (stem < length) {
        text_add(out, "_{");
        add_latex_name(name + stem + (name[stem] == '_'), 0, "\\mathrm{", levels - 1, out);
        text_add(out, "}");
    }
}

void notation_name(Notation notation, const char *name, int derivatives, Text *out)
{
    switch (notation) {
    case NOTATION_TEXT: text_printf(out, "%s%.*s", name, derivatives, "''"); break;
    case NOTATION_UNICODE:
        add_unicode_name(name, out);
        text_add(out, derivatives == 2 ? "″" : derivatives ? "′" : "");
        break;
    case NOTATION_LATEX: add_latex_name(name, derivatives, "\\mathit{", 2, out); break;
    case NOTATION_PYTHON: add_python_name(name, derivatives, out); break;
    }
}

static void add_latex_character(const char **words, Text *out)
{
    for (size_t i = 0; i < COUNT(greek); i++) {
        if (strncmp(*words, greek[i].letter, strlen(greek[i].letter)) == 0) {
            text_printf(out, "$\\%s$", greek[i].name);
            *words += strlen(greek[i].letter);
            return;
        }
    }
    latex_add_character(words, out);
}

void notation_words(Notation notation, const char *words, Text *out)
{
    if (notation != NOTATION_LATEX)
        text_add_harmless(out, words);
    while (notation == NOTATION_LATEX && *words)
        add_latex_character(&words, out);
}

/* Returns the space at which to end the line, or NULL. `depth` follows it. */
static const char *find_break(Notation notation, const char *line, size_t width, int *depth)
{
    const char *best = NULL;
    bool between_sides = false;
    int here = *depth, best_depth = 0, best_rank = 0;
    size_t column = 0, best_column = 0;
    for (const char *at = line; *at; at++) {
        column += (*at & 0xC0) != 0x80;
        if (column > width + 1 && best) {
            *depth = best_depth;
            return best;
        }
        here += (*at == '(' || *at == '{') - (*at == ')' || *at == '}');
        here += (strncmp(at, "\\lvert", 6) == 0) - (strncmp(at, "\\rvert", 6) == 0);
        if (*at != ' ' || at == line || (notation == NOTATION_LATEX && here > 0))
            continue;
        const char *equals = notation == NOTATION_TEXT ? at - 1 : at + 1;
        bool at_sign = (at[1] == '+' || at[1] == '-') && at[2] == ' ';
        bool at_equals = *equals == '=' && column > width / 4 && strcmp(equals, "= 0") != 0;
        /* On a screen, a break between factors is better than one inside their brackets. */
        bool at_factor = notation == NOTATION_UNICODE && !strchr("+-=", at[-1]) && at[1] != '=';
        int rank = 2 * here + !(at_sign || at_equals);
        if ((at_sign || at_equals || at_factor) && !between_sides &&
            (!best || rank <= best_rank || best_column < width / 8)) {
            best = at;
            best_rank = rank;
            between_sides = at_equals && column > width / 2;
            best_depth = here;
            best_column = column;
        }
    }
    return NULL;
}

void notation_wrap(Notation notation, const char *formula, size_t width, const char *newline,
                   Text *out)
{
    int depth = 0;
    for (const char *end; (end = find_break(notation, formula, width, &depth)); formula = end + 1) {
        text_add_bytes(out, formula, (size_t)(end - formula));
        text_add(out, newline);
    }
    text_add(out, formula);
}
