#include "core/language/syntax/transliteration.h"

#include <string.h>

#include "core/base/memory.h"
#include "core/base/utf8.h"

/* Where a character stands in a string of them, or NOT_FOUND. */
static size_t position(const char *characters, uint32_t character)
{
    for (size_t i = 0; *characters; i++)
        if (utf8_next(&characters) == character)
            return i;
    return NOT_FOUND;
}

uint32_t glyph_plain(uint32_t character)
{
    static const struct {
        uint32_t plain;
        const char *marks;
    } table[] = {
        {' ', "\u00A0\u2002\u2003\u2007\u2009\u200A\u200B\u202F\u205F\u3000"},
        {'-', "−–—‐‑‒"},
        {'\'', "′’‘´ʼʹ\u0307"},
        {'"', "“”„«»"},
        {'*', "∗"},
        {'/', "÷⁄∕"},
        {'^', "ˆ"},
        {'|', "∣‖"},
        {GLYPH_DOT, "⋅∙•"},
        {GLYPH_CROSS, "⨯"},
        {GLYPH_DEGREE, "º˚"},
    };
    if (character < 0x80)
        return character == '\t' || character == '\f' || character == '\v' ? ' ' : character;
    for (size_t i = 0; i < COUNT(table); i++)
        if (position(table[i].marks, character) != NOT_FOUND)
            return table[i].plain;
    return character;
}

static const char letters[] = "αβγδεζηθικλμνξπρστυφχψω"
                              "ΓΔΘΛΞΠΣΦΨΩ"
                              "ϑϕϵ\u00B5\u2126\u2206ℓ"
                              "₀₁₂₃₄₅₆₇₈₉";
static const char *const spellings[] = {
    "alpha",  "beta", "gamma", "delta", "epsilon", "zeta",    "eta",    "theta", "iota",    "kappa",
    "lambda", "mu",   "nu",    "xi",    "pi",      "rho",     "sigma",  "tau",   "upsilon", "phi",
    "chi",    "psi",  "omega", "Gamma", "Delta",   "Theta",   "Lambda", "Xi",    "Pi",      "Sigma",
    "Phi",    "Psi",  "Omega", "theta", "phi",     "epsilon", "mu",     "Omega", "Delta",   "l",
    "0",      "1",    "2",     "3",     "4",       "5",       "6",      "7",     "8",       "9"};

uint32_t glyph_greek(const char *word, size_t length)
{
    for (size_t i = 0; i < COUNT(spellings) && length > 1; i++) {
        if (spellings[i][0] != word[0] || strncmp(spellings[i], word, length) != 0 ||
            spellings[i][length])
            continue;
        const char *letter = letters;
        while (i-- > 0)
            utf8_next(&letter);
        return utf8_next(&letter);
    }
    return 0;
}

const char *glyph_in_name(uint32_t character)
{
    size_t i = character < 0x80 ? NOT_FOUND : position(letters, character);
    return i < COUNT(spellings) ? spellings[i] : NULL;
}

static char plain_of(const char *marks, const char *plain, uint32_t character)
{
    size_t i = character < 0x80 ? NOT_FOUND : position(marks, character);
    return (char)(i == NOT_FOUND ? '\0' : plain[i]);
}

char glyph_superscript(uint32_t character)
{
    return plain_of("⁰¹²³⁴⁵⁶⁷⁸⁹⁻", "0123456789-", character);
}

char glyph_dotted(uint32_t character)
{
    return plain_of("ẋẏżṙṡ", "xyzrs", character);
}

double glyph_fraction(uint32_t character)
{
    static const double values[] = {1.0 / 2, 1.0 / 3, 2.0 / 3, 1.0 / 4,
                                    3.0 / 4, 1.0 / 5, 2.0 / 5, 1.0 / 6};
    size_t i = character < 0x80 ? NOT_FOUND : position("½⅓⅔¼¾⅕⅖⅙", character);
    return i < COUNT(values) ? values[i] : 0;
}
