#include "core/algebra/textbook/latex_text.h"

#include <ctype.h>
#include <iconv.h>
#include <string.h>

#include "core/base/memory.h"
#include "core/base/utf8.h"

typedef struct {
    uint32_t character;
    const char *command;
} Spelling;

static const Spelling signs[] = {{'\\', "\\textbackslash{}"},
                                 {'^', "\\textasciicircum{}"},
                                 {'~', "\\textasciitilde{}"},
                                 {'<', "\\textless{}"},
                                 {'>', "\\textgreater{}"},
                                 {'|', "\\textbar{}"},
                                 {U'≈', "$\\approx$"},
                                 {U'≠', "$\\neq$"},
                                 {U'≤', "$\\leq$"},
                                 {U'≥', "$\\geq$"},
                                 {U'≪', "$\\ll$"},
                                 {U'≫', "$\\gg$"},
                                 {U'≡', "$\\equiv$"},
                                 {U'∼', "$\\sim$"},
                                 {U'∝', "$\\propto$"},
                                 {U'∞', "$\\infty$"},
                                 {U'∂', "$\\partial$"},
                                 {U'∇', "$\\nabla$"},
                                 {U'∫', "$\\int$"},
                                 {U'∑', "$\\sum$"},
                                 {U'√', "$\\surd$"},
                                 {U'−', "$-$"},
                                 {U'⋅', "$\\cdot$"},
                                 {U'→', "$\\to$"},
                                 {U'←', "$\\gets$"},
                                 {U'↔', "$\\leftrightarrow$"},
                                 {U'⊥', "$\\perp$"},
                                 {U'∥', "$\\parallel$"},
                                 {U'′', "$'$"},
                                 {U'″', "$''$"},
                                 {U'ℓ', "$\\ell$"},
                                 {U'ℏ', "$\\hbar$"},
                                 {U'ϑ', "$\\vartheta$"},
                                 {U'ϕ', "$\\phi$"},
                                 {U'ϵ', "$\\epsilon$"},
                                 {U'ς', "$\\varsigma$"},
                                 {U'ο', "$o$"},
                                 {0x2126, "$\\Omega$"},
                                 {0x2206, "$\\Delta$"},
                                 {U'⁰', "$^0$"},
                                 {U'⁻', "$^-$"},
                                 {U'⁺', "$^+$"},
                                 {U'«', "``"},
                                 {U'»', "''"},
                                 {U'„', ",,"},
                                 {U'ё', "e"},
                                 {U'Ё', "E"},
                                 {U'і', "i"},
                                 {U'І', "I"},
                                 {U'ї', "yi"},
                                 {U'є', "ye"},
                                 {U'ј', "j"}};

static const Spelling accents[] = {{0x300, "`"}, {0x301, "'"}, {0x302, "^"}, {0x303, "~"},
                                   {0x304, "="}, {0x306, "u"}, {0x307, "."}, {0x308, "\""},
                                   {0x30A, "r"}, {0x30B, "H"}, {0x30C, "v"}, {0x323, "d"},
                                   {0x327, "c"}};

/* The letters from а to я. */
static const char *const cyrillic[] = {
    "a", "b", "v", "g", "d", "e",  "zh", "z",  "i",  "y",    "k", "l", "m", "n", "o",  "p",
    "r", "s", "t", "u", "f", "kh", "ts", "ch", "sh", "shch", "",  "y", "'", "e", "yu", "ya"};

static const char *find(const Spelling *spellings, size_t count, uint32_t character)
{
    for (size_t i = 0; i < count; i++)
        if (spellings[i].character == character)
            return spellings[i].command;
    return NULL;
}

/* LaTeX reads these in UTF-8, and has them in its standard fonts. */
static bool is_known(uint32_t character, const char *bytes)
{
    return (character <= U'ž' && !strstr("ÐÞðþĄąĐđĘęĦħĮįĸĿŀŉŊŋŦŧŲų", bytes)) ||
           strstr("ȘșȚț–—‘’“”…†•€", bytes);
}

static void add_transliteration(char *bytes, Text *out)
{
    char plain[32] = "", *to = plain;
    size_t length = strlen(bytes), room = sizeof plain - 1;
    iconv_t converter = iconv_open("ASCII//TRANSLIT", "UTF-8");
    if ((intptr_t)converter != -1) {
        iconv(converter, &bytes, &length, &to, &room);
        iconv_close(converter);
    }
    for (const char *at = length == 0 ? plain : "?"; *at;)
        latex_add_character(&at, out);
}

static void add_alone(uint32_t character, Text *out)
{
    char bytes[UTF8_LONGEST + 1] = {0};
    utf8_encode(character, bytes);
    const char *sign = find(signs, COUNT(signs), character);
    if (sign) {
        text_add(out, sign);
    } else if (is_known(character, bytes)) {
        text_printf(out, "%s%s", strchr("#$%&_{}", bytes[0]) ? "\\" : "", bytes);
    } else if (character >= U'₀' && character <= U'₉') {
        text_printf(out, "$_%u$", character - U'₀');
    } else if (character >= U'⁴' && character <= U'⁹') {
        text_printf(out, "$^%u$", character - U'⁰');
    } else if (character >= U'а' && character <= U'я') {
        text_add(out, cyrillic[character - U'а']);
    } else if (character >= U'А' && character <= U'Я') {
        const char *small = cyrillic[character - U'А'];
        if (*small)
            text_printf(out, "%c%s", toupper(*small), small + 1);
    } else if (utf8_width(character) > 0) {
        add_transliteration(bytes, out);
    }
}

void latex_add_character(const char **string, Text *out)
{
    uint32_t character = utf8_harmless(utf8_next(string));
    const char *after = *string;
    const char *accent = *after ? find(accents, COUNT(accents), utf8_next(&after)) : NULL;
    if (accent && character < 0x80 && isalpha((int)character)) {
        text_printf(out, "\\%s{%c}", accent, (char)character);
        *string = after;
    } else {
        add_alone(character, out);
    }
}
