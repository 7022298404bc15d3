#include "draw/print.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/base/utf8.h"
#include "draw/glyphs.h"
#include "draw/must.h"

/* Some terminals widen the character before this mark, which would shift the rest of the row. */
enum { EMOJI_SELECTOR = 0xFE0F };

/* The cells that one character of a text fills. A mark that combines has no width. */
typedef struct {
    uint32_t cells[SPELLING_LONGEST];
    int width;
} Piece;

static Piece next_piece(Look look, const char **text)
{
    uint32_t character = utf8_harmless(utf8_next(text));
    Piece piece = {{character}, utf8_width(character)};
    if (character >= 0x80 && look.glyphs == GLYPHS_ASCII && piece.width > 0) {
        char spelling[SPELLING_LONGEST];
        glyph_spell(character, spelling);
        for (piece.width = 0; spelling[piece.width]; piece.width++)
            piece.cells[piece.width] = (uint32_t)spelling[piece.width];
    }
    return piece;
}

/* Printable ASCII: nearly all of any text, so it gets a short cut. */
static bool is_plain(char byte)
{
    return byte >= ' ' && byte <= '~';
}

static int next_width(Look look, const char **text)
{
    if (!is_plain(**text))
        return next_piece(look, text).width;
    ++*text;
    return 1;
}

int print_width(Look look, const char *text)
{
    int width = 0;
    while (*text)
        width += next_width(look, &text);
    return width;
}

/* Prints up to `end`, or up to the column `limit` if that comes first. */
static int print_span(const Canvas *canvas, int x, int y, int limit, Ink ink, const char *text,
                      const char *end)
{
    if (limit > canvas->area.width)
        limit = canvas->area.width;
    while (text < end) {
        if (is_plain(*text) && x < limit) {
            canvas_put(canvas, x++, y, (uint32_t)*text++, ink);
            continue;
        }
        Piece piece = next_piece(canvas->look, &text);
        if (piece.width == 0 && canvas->look.glyphs != GLYPHS_ASCII &&
            piece.cells[0] != EMOJI_SELECTOR)
            canvas_combine(canvas, x - 1, y, piece.cells[0]);
        if (piece.width > 0 && x >= limit)
            break;
        bool wide = piece.width == 2 && piece.cells[1] == 0;
        if (wide && (x < 0 || x + 2 > limit))
            piece = (Piece){{' ', ' '}, 2};
        for (int i = 0; i < piece.width && x < limit; i++)
            canvas_put(canvas, x++, y, piece.cells[i], ink);
    }
    return x;
}

int print(const Canvas *canvas, int x, int y, Ink ink, const char *text)
{
    return print_span(canvas, x, y, canvas->area.width, ink, text, text + strlen(text));
}

int print_format(const Canvas *canvas, int x, int y, Ink ink, const char *format, ...)
{
    char text[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    return print(canvas, x, y, ink, text);
}

int print_within(const Canvas *canvas, int x, int y, int width, Ink ink, const char *text)
{
    if (width > canvas->area.width - x)
        width = canvas->area.width - x;
    const char *ellipsis = canvas->look.glyphs == GLYPHS_ASCII ? ".." : "…";
    int kept = width - print_width(canvas->look, ellipsis);
    if (kept < 1 || print_width(canvas->look, text) <= width)
        return print_span(canvas, x, y, x + width, ink, text, text + strlen(text));
    x = print_span(canvas, x, y, x + kept, ink, text, text + strlen(text));
    return print(canvas, x, y, ink, ellipsis);
}

int print_right(const Canvas *canvas, int right, int y, Ink ink, const char *text)
{
    int x = right - print_width(canvas->look, text);
    print(canvas, x, y, ink, text);
    return x;
}

void print_centred(const Canvas *canvas, int y, Ink ink, const char *text)
{
    int spare = canvas->area.width - print_width(canvas->look, text);
    print_within(canvas, spare > 0 ? spare / 2 : 0, y, canvas->area.width, ink, text);
}

/* Where the first line of a text ends. It holds at least one character, unless it is empty. */
static const char *line_end(const Canvas *canvas, const char *text)
{
    const char *at = text, *space = NULL;
    for (int width = 0; *at && *at != '\n';) {
        const char *before = at;
        if (*at == ' ' && at > text)
            space = at;
        width += next_width(canvas->look, &at);
        if (width > canvas->area.width && before > text)
            return space ? space : before;
    }
    return at;
}

int print_wrapped(const Canvas *canvas, int y, Ink ink, const char *text)
{
    for (; *text; y++) {
        const char *end = line_end(canvas, text);
        print_span(canvas, 0, y, canvas->area.width, ink, text, end);
        text = end + (*end == ' ' || *end == '\n');
    }
    return y;
}

static char *join_lines(const char *text)
{
    char *joined = must(strdup(text));
    for (char *at = strchr(joined, '\n'); at; at = strchr(at, '\n'))
        *at = ' ';
    return joined;
}

int print_prose(const Canvas *canvas, int y, Ink ink, const char *text)
{
    char *joined = join_lines(text);
    y = print_wrapped(canvas, y, ink, joined);
    free(joined);
    return y;
}

size_t print_prose_that_fits(const Canvas *canvas, const char *text)
{
    char *joined = join_lines(text);
    const char *end = joined;
    for (int y = 0; y < canvas->area.height; y++)
        end = line_end(canvas, end + (*end == ' '));
    size_t length = (size_t)(end - joined);
    free(joined);
    return length;
}

void print_rule(const Canvas *canvas, int x, int y, int length, Ink ink)
{
    for (int i = 0; i < length; i++)
        canvas_put(canvas, x + i, y, canvas_glyph(canvas, U'─', '-'), ink);
}

void print_upright_rule(const Canvas *canvas, int x, int y, int length, Ink ink)
{
    for (int i = 0; i < length; i++)
        canvas_put(canvas, x, y + i, canvas_glyph(canvas, U'│', '|'), ink);
}
