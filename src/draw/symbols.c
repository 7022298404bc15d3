#include "draw/symbols.h"

#include <stdio.h>
#include <string.h>

#include "core/language/syntax/transliteration.h"

static const char numerals[] = "0123456789";
static const char letters[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";

static bool is_one_of(char character, const char *set)
{
    return character && strchr(set, character);
}

static bool is_rate_suffix(const char *text)
{
    return strncmp(text, "_dot", 4) == 0 && !is_one_of(text[4], letters) &&
           !is_one_of(text[4], "0123456789_");
}

/* A run of letters and the numerals after it. Returns what follows. */
static const char *add_word(const char *word, Text *out)
{
    size_t length = strspn(word, letters), index = strspn(word + length, numerals);
    uint32_t greek = glyph_greek(word, length);
    if (length == 3 && strncmp(word, "deg", 3) == 0 && index == 0) {
        if (out->length > 1 && out->bytes[out->length - 1] == ' ' &&
            is_one_of(out->bytes[out->length - 2], numerals))
            out->length--;
        text_add(out, "°");
    } else if (greek) {
        text_add_character(out, greek);
    } else {
        text_add_bytes(out, word, length);
    }
    word += length;
    for (; (greek || length == 1) && index > 0; index--)
        text_add_character(out, U'₀' + (uint32_t)(*word++ - '0'));
    return word;
}

static size_t number_length(const char *text)
{
    size_t length = strspn(text, "0123456789.");
    return length + (text[length] == 'e' ? 1 + strspn(text + length + 1, numerals) : 0);
}

/* Adds the symbol at the start of a text, and returns what follows. */
static const char *add_symbol(const char *text, Text *out)
{
    if (is_one_of(*text, letters))
        return add_word(text, out);
    if (*text == '\'') {
        text_add(out, "′");
        return text + 1;
    }
    if (*text == '^' && is_one_of(text[1], "234") && number_length(text + 1) == 1) {
        text_add_character(out, U"²³⁴"[text[1] - '2']);
        return text + 2;
    }
    size_t length = is_one_of(*text, numerals) ? number_length(text) : 1;
    text_add_bytes(out, text, length);
    return text + length;
}

Symbols symbols_of(Look look, const char *text)
{
    Text out = {0};
    while (*text) {
        if (is_rate_suffix(text)) {
            text_add(&out, look.glyphs == GLYPHS_ASCII ? "'" : "′");
            text += strlen("_dot");
        } else if (look.glyphs == GLYPHS_ASCII) {
            text_add_bytes(&out, text++, 1);
        } else {
            text = add_symbol(text, &out);
        }
    }
    Symbols symbols;
    snprintf(symbols.text, sizeof symbols.text, "%s", text_string(&out));
    text_destroy(&out);
    return symbols;
}

Symbols symbols_quantity(Look look, double value, Unit unit, int digits)
{
    return symbols_of(look, number_with_unit(value, unit, digits).text);
}
