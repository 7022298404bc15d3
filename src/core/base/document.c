#include "core/base/document.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/base/utf8.h"

typedef enum { ENCODING_UTF8, ENCODING_UTF16_LITTLE, ENCODING_UTF16_BIG } Encoding;

enum { BYTE_ORDER_MARK = 0xFEFF, DOS_END_OF_FILE = 0x1A };

typedef struct {
    const unsigned char *at, *end;
    Encoding encoding;
} Reader;

/* Without a mark, UTF-16 shows as a zero in every other byte of mostly ASCII text. */
static Encoding guess_encoding(const unsigned char *bytes, size_t length)
{
    if (length >= 2 && bytes[0] == 0xFF && bytes[1] == 0xFE)
        return ENCODING_UTF16_LITTLE;
    if (length >= 2 && bytes[0] == 0xFE && bytes[1] == 0xFF)
        return ENCODING_UTF16_BIG;
    size_t zeros[2] = {0, 0};
    for (size_t i = 0; i < length; i++)
        zeros[i % 2] += bytes[i] == 0;
    if (zeros[1] > length / 4)
        return ENCODING_UTF16_LITTLE;
    return zeros[0] > length / 4 ? ENCODING_UTF16_BIG : ENCODING_UTF8;
}

static uint32_t from_windows_1252(unsigned char byte)
{
    switch (byte) {
    case 0x80: return 0x20AC;
    case 0x85: return 0x2026;
    case 0x91: return 0x2018;
    case 0x92: return 0x2019;
    case 0x93: return 0x201C;
    case 0x94: return 0x201D;
    case 0x95: return 0x2022;
    case 0x96: return 0x2013;
    case 0x97: return 0x2014;
    default: return byte;
    }
}

static uint32_t read_utf8(Reader *reader)
{
    char window[UTF8_LONGEST + 1] = {0};
    size_t left = (size_t)(reader->end - reader->at);
    memcpy(window, reader->at, left < UTF8_LONGEST ? left : UTF8_LONGEST);
    const char *next = window;
    uint32_t character = utf8_next(&next);
    if (character == UTF8_INVALID && next == window + 1)
        character = from_windows_1252(*reader->at);
    reader->at += next - window;
    return character;
}

static uint32_t read_utf16_unit(Reader *reader)
{
    if (reader->end - reader->at < 2) {
        reader->at = reader->end;
        return '\n';
    }
    uint32_t first = *reader->at++;
    uint32_t second = *reader->at++;
    return reader->encoding == ENCODING_UTF16_BIG ? first << 8 | second : second << 8 | first;
}

static uint32_t read_utf16(Reader *reader)
{
    uint32_t high = read_utf16_unit(reader);
    if (high < 0xD800 || high >= 0xE000)
        return high;
    Reader ahead = *reader;
    uint32_t low = read_utf16_unit(&ahead);
    if (high >= 0xDC00 || low < 0xDC00 || low >= 0xE000)
        return UTF8_INVALID;
    *reader = ahead;
    return 0x10000 + ((high - 0xD800) << 10) + (low - 0xDC00);
}

bool document_decode(const char *name, const char *bytes, size_t length, Text *out, Error *error)
{
    if (length > DOCUMENT_SIZE_LIMIT)
        return error_set(error, "%s is larger than the limit of 1 MiB for a file", name);
    const unsigned char *start = (const unsigned char *)bytes;
    Reader reader = {start, start + length, guess_encoding(start, length)};
    bool rich_text = length >= 5 && memcmp(bytes, "{\\rtf", 5) == 0;
    uint32_t previous = 0;
    while (reader.at < reader.end) {
        uint32_t character =
            reader.encoding == ENCODING_UTF8 ? read_utf8(&reader) : read_utf16(&reader);
        if (character == 0 || rich_text)
            return error_set(error, "%s is not a plain text file: save it as plain text", name);
        bool padding = character == BYTE_ORDER_MARK || (character == '\n' && previous == '\r') ||
                       (character == DOS_END_OF_FILE && reader.at == reader.end);
        bool ends_line = character == '\r' || character == 0x2028 || character == 0x2029;
        if (!padding)
            text_add_character(out, ends_line ? '\n' : character);
        previous = character;
    }
    return !out->failed || error_no_memory(error);
}

bool document_read(const char *path, Text *out, Error *error)
{
    bool standard_input = strcmp(path, "-") == 0;
    FILE *file = standard_input ? stdin : fopen(path, "rb");
    if (!file)
        return error_set(error, "cannot open %s: %s", path, strerror(errno));
    char *bytes = malloc(DOCUMENT_SIZE_LIMIT + 1);
    size_t length = bytes ? fread(bytes, 1, DOCUMENT_SIZE_LIMIT + 1, file) : 0;
    bool read = false;
    if (!bytes)
        error_no_memory(error);
    else if (ferror(file))
        error_set(error, "cannot read %s: %s", path, strerror(errno));
    else
        read = document_decode(standard_input ? "the input" : path, bytes, length, out, error);
    free(bytes);
    if (!standard_input)
        fclose(file);
    return read;
}
