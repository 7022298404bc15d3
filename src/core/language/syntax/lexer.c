#include "core/language/syntax/lexer.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "core/base/utf8.h"
#include "core/language/model.h"
#include "core/language/syntax/transliteration.h"

typedef struct {
    Lexer *lexer;
    Error *error;
    const char *at;
    Text spelling;
    Token next; /* what is known of the coming token */
    size_t open[MODEL_NESTING_LIMIT + 1], depth;
} Scan;

static bool is_digit(uint32_t c)
{
    return c >= '0' && c <= '9';
}

static bool is_letter(uint32_t c)
{
    return ((c | 0x20) >= 'a' && (c | 0x20) <= 'z') || c == '_';
}

static bool is_among(uint32_t c, const char *marks)
{
    return c > 0 && c < 0x80 && strchr(marks, (int)c);
}

static uint32_t peek(const char *at)
{
    return glyph_plain(utf8_next(&at));
}

static const char *skip_spaces(const char *at)
{
    while (peek(at) == ' ')
        utf8_next(&at);
    return at;
}

static const char *line_end(const char *at)
{
    return at + strcspn(at, "\n");
}

static SourceSpan place_from(const Scan *scan, const char *start)
{
    const Lexer *lexer = scan->lexer;
    return (SourceSpan){lexer->file, lexer->source, (size_t)(start - lexer->source),
                        (size_t)(scan->at - start)};
}

static bool add(Scan *scan, int kind, const char *start)
{
    Token token = scan->next;
    token.kind = kind;
    token.text = token.text ? token.text : "";
    token.place = place_from(scan, start);
    scan->next = (Token){0};
    return LIST_ADD(scan->lexer->tokens, token) || error_no_memory(scan->error);
}

static bool add_spelled(Scan *scan, TokenKind kind, const char *start)
{
    Text *spelling = &scan->spelling;
    scan->next.text = arena_string(scan->lexer->arena, text_string(spelling), spelling->length);
    text_clear(spelling);
    if (!scan->next.text || spelling->failed)
        return error_no_memory(scan->error);
    return add(scan, (int)kind, start);
}

static const char *skip_digits(const char *at)
{
    return at + strspn(at, "0123456789");
}

static bool scan_number(Scan *scan)
{
    const char *start = scan->at;
    scan->at = skip_digits(start);
    if (*scan->at == '.' && scan->at[1] != '.')
        scan->at = skip_digits(scan->at + 1);
    text_add_bytes(&scan->spelling, start, (size_t)(scan->at - start));
    if (*scan->at == 'e' || *scan->at == 'E') {
        const char *digits = scan->at + 1;
        uint32_t sign = peek(digits);
        if (sign == '+' || sign == '-')
            utf8_next(&digits);
        if (is_digit(peek(digits))) {
            scan->at = skip_digits(digits);
            text_add(&scan->spelling, sign == '-' ? "e-" : "e");
            text_add_bytes(&scan->spelling, digits, (size_t)(scan->at - digits));
        }
    }
    scan->next.number = strtod(text_string(&scan->spelling), NULL);
    text_clear(&scan->spelling);
    if (!isfinite(scan->next.number))
        return error_at(scan->error, place_from(scan, start), "this number is too large");
    return add(scan, TOKEN_NUMBER, start);
}

static bool scan_superscript(Scan *scan)
{
    const char *start = scan->at;
    if (!add(scan, '^', start))
        return false;
    const char *after = start;
    if (glyph_superscript(utf8_next(&after)) == '-') {
        scan->at = after;
        if (!add(scan, '-', start))
            return false;
    }
    start = after = scan->at;
    for (char digit; is_digit((uint32_t)(digit = glyph_superscript(utf8_next(&after))));) {
        scan->next.number = fmin(10 * scan->next.number + (digit - '0'), 1e9);
        scan->at = after;
    }
    return scan->at == start || add(scan, TOKEN_NUMBER, start);
}

static bool scan_name(Scan *scan)
{
    const char *start = scan->at;
    for (const char *after = start;; scan->at = after) {
        uint32_t c = utf8_next(&after);
        if (glyph_in_name(c))
            text_add(&scan->spelling, glyph_in_name(c));
        else if (is_letter(c) || is_digit(c))
            text_add_character(&scan->spelling, c);
        else
            return add_spelled(scan, TOKEN_NAME, start);
    }
}

/* A straight quote pairs with a straight one if it can, so that curly ones may stand inside. */
static bool scan_string(Scan *scan)
{
    const char *start = scan->at;
    bool straight = utf8_next(&scan->at) == '"';
    const char *text = scan->at;
    const char *close = text + strcspn(text, "\"\n");
    if (!straight || *close != '"')
        for (close = text; *close && *close != '\n' && peek(close) != '"';)
            utf8_next(&close);
    if (peek(close) != '"')
        return error_at(scan->error, place_from(scan, start),
                        "this quote is not closed on its line");
    text_add_bytes(&scan->spelling, text, (size_t)(close - text));
    scan->at = close;
    utf8_next(&scan->at);
    return add_spelled(scan, TOKEN_STRING, start);
}

static bool refuse_character(Scan *scan, const char *start, uint32_t c)
{
    SourceSpan place = place_from(scan, start);
    if (c < ' ' || utf8_harmless(c) != c)
        return error_at(scan->error, place, "a control character (U+%04X) has no meaning here",
                        (unsigned)c);
    const char *advice = c == ';'            ? ": give each statement a line of its own"
                         : is_among(c, "%/") ? ": a comment starts with #"
                         : is_among(c, "{}") ? ": group with ( and )"
                         : is_among(c, "\\$")
                             ? ": write names and fractions plainly, as in theta and 1/2"
                         : c == '?'         ? ": a choice is written if(COMPARISON, A, B)"
                         : is_among(c, "&") ? ": join comparisons with and, or with or"
                         : c >= 0xC0 ? ": names are made of a to z, Greek letters, digits and _"
                                     : "";
    return error_at(scan->error, place, "'%.*s' has no meaning here%s", (int)place.length, start,
                    advice);
}

static bool refuse_unclosed(Scan *scan)
{
    const Token *opening = &scan->lexer->tokens.items[scan->open[scan->depth - 1]];
    return error_at(scan->error, opening->place, "this '%c' is never closed: a '%c' is missing",
                    opening->kind, opening->kind == '(' ? ')' : ']');
}

static bool match_bracket(Scan *scan, uint32_t c, const char *start)
{
    if (c == '(' || c == '[') {
        if (scan->depth == MODEL_NESTING_LIMIT)
            return error_at(scan->error, place_from(scan, start),
                            "brackets are nested past the limit of %d", MODEL_NESTING_LIMIT);
        scan->open[scan->depth++] = scan->lexer->tokens.count;
    } else if (c == ')' || c == ']') {
        if (scan->depth == 0)
            return error_at(scan->error, place_from(scan, start), "this '%c' closes no bracket",
                            (char)c);
        if (scan->lexer->tokens.items[scan->open[scan->depth - 1]].kind != (c == ')' ? '(' : '['))
            return refuse_unclosed(scan);
        size_t opening = scan->open[--scan->depth];
        scan->lexer->tokens.items[opening].reach = scan->lexer->tokens.count - opening;
    }
    return true;
}

static bool scan_mark(Scan *scan)
{
    static const struct {
        const char *spelling;
        int kind;
    } pairs[] = {{"**", '^'},
                 {"==", '='},
                 {"...", TOKEN_THROUGH},
                 {"..", TOKEN_THROUGH},
                 {"\u2026", TOKEN_THROUGH},
                 {"<=", TOKEN_AT_MOST},
                 {">=", TOKEN_AT_LEAST},
                 {"!=", TOKEN_NOT_EQUAL}};
    const char *start = scan->at;
    for (size_t i = 0; i < COUNT(pairs); i++)
        if (strncmp(start, pairs[i].spelling, strlen(pairs[i].spelling)) == 0) {
            scan->at += strlen(pairs[i].spelling);
            return add(scan, pairs[i].kind, start);
        }
    uint32_t c = glyph_plain(utf8_next(&scan->at));
    switch (c) {
    case GLYPH_DOT: return add(scan, TOKEN_DOT, start);
    case GLYPH_CROSS: return add(scan, TOKEN_CROSS, start);
    case GLYPH_DEGREE: return add(scan, TOKEN_DEGREE, start);
    case GLYPH_AT_MOST: return add(scan, TOKEN_AT_MOST, start);
    case GLYPH_AT_LEAST: return add(scan, TOKEN_AT_LEAST, start);
    case GLYPH_NOT_EQUAL: return add(scan, TOKEN_NOT_EQUAL, start);
    case GLYPH_ROOT: scan->next.text = "sqrt"; return add(scan, TOKEN_NAME, start);
    default: break;
    }
    if (c == GLYPH_DOUBLE_PRIME || c == GLYPH_DOUBLE_DOT) {
        if (!add(scan, '\'', start))
            return false;
        c = '\'';
    }
    if (glyph_fraction(c) > 0) {
        scan->next.number = glyph_fraction(c);
        return add(scan, TOKEN_NUMBER, start);
    }
    if (glyph_dotted(c)) {
        text_add_character(&scan->spelling, (uint32_t)glyph_dotted(c));
        return add_spelled(scan, TOKEN_NAME, start) && add(scan, '\'', start);
    }
    if (c == ';' && strchr("\n#", *skip_spaces(scan->at)))
        return true; /* a programmer's habit at the end of a line */
    if (!is_among(c, "+-*/^()[]|,:.'=<>") || strncmp(start, "//", 2) == 0)
        return refuse_character(scan, start, c);
    return match_bracket(scan, c, start) && add(scan, (int)c, start);
}

static bool scan_token(Scan *scan)
{
    uint32_t c = peek(scan->at);
    if (is_digit(c) || (c == '.' && is_digit(peek(scan->at + 1))))
        return scan_number(scan);
    if (is_letter(c) || (glyph_in_name(c) && !is_digit((uint32_t)*glyph_in_name(c))))
        return scan_name(scan);
    if (glyph_superscript(c))
        return scan_superscript(scan);
    return c == '"' ? scan_string(scan) : scan_mark(scan);
}

/* What follows title, about, use and preset is not cut up as mathematics. */
static bool scan_words(Scan *scan)
{
    const Token *keyword = &scan->lexer->tokens.items[0];
    const char *start = skip_spaces(scan->at);
    if (*start == '=' || strncmp(scan->at, "(t)", 3) == 0)
        return true;
    if (token_is_word(keyword, "title") || token_is_word(keyword, "about")) {
        const char *end = start;
        for (scan->at = start; *scan->at && *scan->at != '\n';)
            if (glyph_plain(utf8_next(&scan->at)) != ' ')
                end = scan->at;
        text_add_bytes(&scan->spelling, start, (size_t)(end - start));
        return add_spelled(scan, TOKEN_WORDS, start);
    }
    if (!token_is_word(keyword, "use") && !token_is_word(keyword, "preset"))
        return true;
    for (scan->at = start; *scan->at && !is_among(peek(scan->at), " \n#:=\"");)
        text_add_character(&scan->spelling, glyph_plain(utf8_next(&scan->at)));
    return scan->at == start || add_spelled(scan, TOKEN_WORDS, start);
}

/* The first character that is not space, a comment or a line's end. */
static const char *skip_blank_lines(const char *at)
{
    for (at = skip_spaces(at); *at == '\n' || *at == '#'; at = skip_spaces(at))
        at = *at == '#' ? line_end(at) : at + 1;
    return at;
}

/* An indented `for i`, as a long statement may end. */
static bool continues_with_range(const char *line)
{
    return (line[-1] == ' ' || line[-1] == '\t') && strncmp(line, "for ", 4) == 0 &&
           is_letter(peek(skip_spaces(line + 4)));
}

static bool goes_on(const Scan *scan, const char *next_line)
{
    int last = scan->lexer->tokens.items[scan->lexer->tokens.count - 1].kind;
    uint32_t first = peek(next_line);
    if (scan->lexer->is_inline || scan->depth > 0)
        return true;
    bool last_waits =
        is_among((uint32_t)last, "+-*/^,:=<>") || (last >= TOKEN_DOT && last != TOKEN_DEGREE);
    bool first_joins = is_among(first, "+-*/^<>") || first == GLYPH_DOT || first == GLYPH_CROSS;
    return last != TOKEN_WORDS && (last_waits || first_joins || continues_with_range(next_line));
}

/* Whether an open bracket is that of a sum or an if, in which '=' has a meaning. */
static bool may_hold_equals(const Scan *scan)
{
    for (size_t i = 0; i < scan->depth; i++) {
        const Token *opening = &scan->lexer->tokens.items[scan->open[i]];
        if (scan->open[i] > 0 &&
            (token_is_word(opening - 1, "sum") || token_is_word(opening - 1, "if")))
            return true;
    }
    return false;
}

static bool scan_statement(Scan *scan)
{
    Lexer *lexer = scan->lexer;
    bool crossed_line = false; /* with a bracket open */
    for (scan->at = skip_blank_lines(scan->at); *scan->at;) {
        const char *start = skip_spaces(scan->at);
        const char *next = skip_blank_lines(start);
        if (!*next || (next != start && lexer->tokens.count > 0 && !goes_on(scan, next)))
            break;
        crossed_line = scan->depth > 0 && (crossed_line || next != start);
        scan->next = (Token){.spaced = next != scan->at, .starts_line = next != start};
        scan->at = next;
        /* What cannot stand in brackets shows that the next statement has begun. */
        if (crossed_line && is_among(peek(next), may_hold_equals(scan) ? ":\"" : "=:\""))
            return refuse_unclosed(scan);
        size_t before = lexer->tokens.count;
        if (!scan_token(scan))
            return false;
        if (before == 0 && lexer->tokens.count == 1 && !lexer->is_inline && !scan_words(scan))
            return false;
    }
    return scan->depth > 0 ? refuse_unclosed(scan) : add(scan, TOKEN_END, scan->at);
}

bool lexer_next_statement(Lexer *lexer, Error *error)
{
    Scan scan = {.lexer = lexer, .error = error, .at = lexer->source + lexer->offset};
    lexer->tokens.count = 0;
    bool scanned = scan_statement(&scan);
    lexer->offset = (size_t)(scan.at - lexer->source);
    text_destroy(&scan.spelling);
    return scanned;
}

bool token_is_word(const Token *token, const char *word)
{
    return token->kind == TOKEN_NAME && strcasecmp(token->text, word) == 0;
}
