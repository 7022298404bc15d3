#include "core/base/utf8.h"

#include <langinfo.h>
#include <locale.h>
#include <string.h>
#include <wchar.h>

#include "core/base/memory.h"

static bool continues(char byte)
{
    return ((unsigned char)byte & 0xC0) == 0x80;
}

uint32_t utf8_next(const char **string)
{
    static const uint32_t least[] = {0, 0x80, 0x800, 0x10000};
    uint32_t character = (unsigned char)*(*string)++;
    if (character < 0x80)
        return character;
    if (character < 0xC0 || character > 0xF4)
        return UTF8_INVALID;

    size_t more = character >= 0xF0 ? 3 : character >= 0xE0 ? 2 : 1;
    character &= 0x3FU >> more;
    for (size_t i = 0; i < more; i++) {
        if (!continues((*string)[i]))
            return UTF8_INVALID;
        character = character << 6 | ((unsigned char)(*string)[i] & 0x3FU);
    }
    bool surrogate = character >= 0xD800 && character < 0xE000;
    if (character < least[more] || character > 0x10FFFF || surrogate)
        return UTF8_INVALID;
    *string += more;
    return character;
}

size_t utf8_encode(uint32_t character, char bytes[UTF8_LONGEST])
{
    static const uint32_t lead[] = {0, 0xC0, 0xE0, 0xF0};
    size_t more = character < 0x80 ? 0 : character < 0x800 ? 1 : character < 0x10000 ? 2 : 3;
    for (size_t i = more; i > 0; i--, character >>= 6)
        bytes[i] = (char)(0x80 | (character & 0x3F));
    bytes[0] = (char)(lead[more] | character);
    return more + 1;
}

size_t utf8_count(const char *string, size_t length)
{
    size_t count = 0;
    for (size_t i = 0; i < length; i++)
        count += !continues(string[i]);
    return count;
}

uint32_t utf8_harmless(uint32_t character)
{
    if (character == '\t')
        return ' ';
    bool control = character < 0x20 || (character >= 0x7F && character < 0xA0);
    bool reorders = (character >= 0x2028 && character <= 0x202E) ||
                    (character >= 0x2066 && character <= 0x2069);
    return control || reorders ? '?' : character;
}

bool utf8_adopt_locale(void)
{
    static const char *const locales[] = {"C.UTF-8", "en_US.UTF-8", "UTF-8", ""};
    for (size_t i = 0; i < COUNT(locales); i++)
        if (setlocale(LC_CTYPE, locales[i]) && strcmp(nl_langinfo(CODESET), "UTF-8") == 0)
            return true;
    return false;
}

int utf8_width(uint32_t character)
{
    int width = wcwidth((wchar_t)character);
    return width < 0 ? 1 : width; /* what the C library does not know is shown as one '?' */
}

size_t utf8_columns(const char *string, size_t length)
{
    size_t columns = 0;
    for (const char *end = string + length; string < end;)
        columns += (size_t)utf8_width(utf8_harmless(utf8_next(&string)));
    return columns;
}
