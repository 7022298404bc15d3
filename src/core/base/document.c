#include "core/base/document.h"

#include <errno.h>
#include <iconv.h>
#include <stdio.h>
#include <string.h>

#include "core/base/utf8.h"

enum { BYTE_ORDER_MARK = 0xFEFF, DOS_END_OF_FILE = 0x1A };

typedef struct {
    const char *name;  /* for iconv */
    size_t unit;       /* in bytes */
    const char *stray; /* the encoding of a unit that is not valid in this one, if any */
} Encoding;

static const Encoding utf8 = {"UTF-8", 1, "WINDOWS-1252"};
static const Encoding utf16_little = {"UTF-16LE", 2, NULL}, utf16_big = {"UTF-16BE", 2, NULL};

/* Without a mark, UTF-16 shows as a zero in every other byte of mostly ASCII text. */
static Encoding guess_encoding(const char *bytes, size_t length)
{
    if (length >= 2 && memcmp(bytes, "\xFF\xFE", 2) == 0)
        return utf16_little;
    if (length >= 2 && memcmp(bytes, "\xFE\xFF", 2) == 0)
        return utf16_big;
    size_t zeros[2] = {0, 0};
    for (size_t i = 0; i < length; i++)
        zeros[i % 2] += bytes[i] == 0;
    return zeros[1] > length / 4 ? utf16_little : zeros[0] > length / 4 ? utf16_big : utf8;
}

/* Adds as much as is valid, and returns how many bytes that was. */
static size_t convert_valid(iconv_t converter, const char *bytes, size_t length, Text *out)
{
    char *from; /* iconv does not write to it, but its prototype has no const */
    memcpy(&from, &bytes, sizeof from);
    for (bool more = true; more;) {
        char block[1 << 15], *to = block;
        size_t room = sizeof block;
        more = iconv(converter, &from, &length, &to, &room) == (size_t)-1 && errno == E2BIG;
        text_add_bytes(out, block, (size_t)(to - block));
    }
    return (size_t)(from - bytes);
}

static bool open_converter(const char *encoding, iconv_t *converter, Error *error)
{
    *converter = iconv_open("UTF-8", encoding);
    return (intptr_t)*converter != -1 ||
           error_set(error, "cannot read text in %s: %s", encoding, strerror(errno));
}

/* Half a unit at the end is dropped: it is a newline that some tool added. */
static bool convert(Encoding encoding, const char *bytes, size_t length, Text *out, Error *error)
{
    iconv_t converter, for_strays = NULL;
    if (!open_converter(encoding.name, &converter, error))
        return false;
    length -= length % encoding.unit;
    size_t done = convert_valid(converter, bytes, length, out);
    bool strays = done < length && encoding.stray;
    bool opened = !strays || open_converter(encoding.stray, &for_strays, error);
    while (opened && done < length) {
        if (!strays || convert_valid(for_strays, bytes + done, encoding.unit, out) == 0)
            text_add_character(out, UTF8_INVALID);
        done += encoding.unit;
        done += convert_valid(converter, bytes + done, length - done, out);
    }
    if (strays && opened)
        iconv_close(for_strays);
    iconv_close(converter);
    return opened && (!out->failed || error_no_memory(error));
}

static void add_with_plain_line_ends(const char *text, Text *out)
{
    for (uint32_t previous = 0; *text;) {
        uint32_t character = utf8_next(&text);
        bool padding = character == BYTE_ORDER_MARK || (character == '\n' && previous == '\r') ||
                       (character == DOS_END_OF_FILE && !*text);
        bool ends_line = character == '\r' || character == 0x2028 || character == 0x2029;
        if (!padding)
            text_add_character(out, ends_line ? '\n' : character);
        previous = character;
    }
}

bool document_decode_within(const char *name, const char *bytes, size_t length, size_t limit,
                            Text *out, Error *error)
{
    if (length > limit)
        return error_set(error, "%s is larger than the limit of %zu MiB for a file", name,
                         limit >> 20);
    Text text = {0};
    bool decoded = convert(guess_encoding(bytes, length), bytes, length, &text, error);
    const char *string = text_string(&text);
    if (decoded && (strlen(string) < text.length || strncmp(string, "{\\rtf", 5) == 0))
        decoded = error_set(error, "%s is not a plain text file: save it as plain text", name);
    if (decoded)
        add_with_plain_line_ends(string, out);
    text_destroy(&text);
    return decoded && (!out->failed || error_no_memory(error));
}

bool document_decode(const char *name, const char *bytes, size_t length, Text *out, Error *error)
{
    return document_decode_within(name, bytes, length, DOCUMENT_SIZE_LIMIT, out, error);
}

bool document_read_within(const char *path, size_t limit, Text *out, Error *error)
{
    bool standard_input = strcmp(path, "-") == 0;
    FILE *file = standard_input ? stdin : fopen(path, "rb");
    if (!file)
        return error_set(error, "cannot open %s: %s", path, strerror(errno));
    Text bytes = {0};
    char block[1 << 15];
    while (bytes.length <= limit && !bytes.failed && !feof(file) && !ferror(file))
        text_add_bytes(&bytes, block, fread(block, 1, sizeof block, file));
    bool read = false;
    if (bytes.failed)
        error_no_memory(error);
    else if (ferror(file))
        error_set(error, "cannot read %s: %s", path, strerror(errno));
    else
        read = document_decode_within(standard_input ? "the input" : path, text_string(&bytes),
                                      bytes.length, limit, out, error);
    text_destroy(&bytes);
    if (!standard_input)
        fclose(file);
    return read;
}

bool document_read(const char *path, Text *out, Error *error)
{
    return document_read_within(path, DOCUMENT_SIZE_LIMIT, out, error);
}
