/* Cuts decoded text into statements, and each statement into tokens. */
#pragma once

#include "core/base/error.h"

/* A mark of one character is its own kind: + - * / ^ ( ) [ ] | , : . ' = < > */
typedef enum {
    TOKEN_END = 128,
    TOKEN_NUMBER,
    TOKEN_NAME,
    TOKEN_STRING,
    TOKEN_WORDS,   /* taken as they are: a title, or the name of a system or preset */
    TOKEN_KEYWORD, /* a name that a statement has claimed, such as a range's `for` */
    TOKEN_DOT,
    TOKEN_CROSS,
    TOKEN_DEGREE,
    TOKEN_AT_MOST,
    TOKEN_AT_LEAST,
    TOKEN_NOT_EQUAL,
    TOKEN_THROUGH /* the .. of a range, or its `to` once that is claimed */
} TokenKind;

typedef struct {
    int kind;    /* a TokenKind or a mark */
    bool spaced; /* from the token before */
    bool starts_line;
    bool ends_index; /* a ] that the parser has found to close no unit */
    size_t reach;    /* from an opening bracket to its partner, in tokens; else 0 */
    double number;
    const char *text; /* of a name (in ASCII), a string or words */
    SourceSpan place;
} Token;

typedef struct {
    const char *file, *source;
    size_t offset;
    bool is_inline; /* a typed value, which has no keywords */
    Arena *arena;
    LIST(Token) tokens; /* of the latest statement, ending in TOKEN_END; the owner frees them */
} Lexer;

/* Reads the next statement, with its brackets matched. After the last, there is only TOKEN_END. */
bool lexer_next_statement(Lexer *lexer, Error *error);

/* Whether the token is this keyword, in any case. */
bool token_is_word(const Token *token, const char *word);
