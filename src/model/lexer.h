/* Splits the text of an expression into tokens. */
#ifndef MODEL_LEXER_H
#define MODEL_LEXER_H

#include "model/expression.h"

typedef enum {
    TOKEN_END,
    TOKEN_ERROR, /* already reported */
    TOKEN_NUMBER,
    TOKEN_BOOL,
    TOKEN_NAME,
    TOKEN_WORD,
    TOKEN_TARGET_FIELD,
    TOKEN_INTENT_FIELD,
    TOKEN_OPERATOR,
    TOKEN_OPEN,
    TOKEN_CLOSE,
    TOKEN_COMMA,
} TokenKind;

typedef struct {
    TokenKind kind;
    ExpressionKind operation;
    double number;
    Span text;
    Span name; /* without quotes, `target.` or `intent.` */
    Place place;
} Token;

typedef struct {
    Span rest;
    Diagnostics *diagnostics;
    Token token;
    const char *previous_end; /* of the token before */
} Lexer;

void lexer_start(Lexer *lexer, const Json *string, Diagnostics *diagnostics);
void lexer_advance(Lexer *lexer);
/* Like lexer_advance, but all up to the closing parenthesis is one name, unless it is quoted. */
void lexer_advance_to_name(Lexer *lexer);

/* Whether an expression can spell this name without backticks. */
bool lexer_is_plain_name(const char *name);

#endif
