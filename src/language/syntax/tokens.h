/* The tokens between the lexer and the parser. */
#ifndef NETC_SYNTAX_TOKENS_H
#define NETC_SYNTAX_TOKENS_H

#include <stdint.h>

#include "language/syntax/ast.h"

/* Why a piece of text is no token. */
typedef enum {
    FLAW_NONE,
    FLAW_SYMBOL,         /* $, && */
    FLAW_DOTTED_NAME,    /* Sepal.Length */
    FLAW_LEADING_DIGIT,  /* 2x */
    FLAW_BARE_POINT,     /* 1. */
    FLAW_OUT_OF_RANGE,   /* 1e999 */
    FLAW_SINGLE_QUOTES,  /* 'red' */
    FLAW_UNCLOSED_QUOTE, /* "red */
    FLAW_ESCAPE,         /* \q */
} Flaw;

typedef struct {
    int kind; /* a character, or a token of grammar/parser.y */
    Flaw flaw;
    uint32_t begin, end;
    union {
        const char *text; /* of a name or a string */
        double number;
    };
    bool paired;               /* a bracket that has a partner */
    bool starts_statement;     /* or closes a block */
    bool after_line_end;       /* its statement goes on from the line before */
    bool after_unclosed_block; /* the block before it lacks its closing brace */
} Token;

/* The last one is the end of the input. */
typedef LIST(Token) Tokens;

/* Split a source, which must be valid UTF-8 without NUL.  Text goes into `arena`, comments into
 * `syntax`, and the list itself into `scratch`.  Stops once it is past SYNTAX_MAX_TOKENS. */
Tokens scan_source(Arena *arena, Arena *scratch, const Source *source, Syntax *syntax);

/* Turn what `scan_source` gave into what the grammar reads, for a program or a lone expression. */
Tokens mark_statements(Arena *scratch, const Source *source, Tokens tokens, bool is_program);

/* Both steps, for a tool that reads a program's tokens. */
static inline Tokens scan_program(Arena *arena, const Source *source, Syntax *syntax)
{
    return mark_statements(arena, source, scan_source(arena, arena, source, syntax), true);
}

/* Whether a value can end with it, so that a `-` after it subtracts. */
bool token_ends_operand(const Token *token);

/* Whether it and the next one read `let NAME` or `fn NAME`. */
bool token_starts_definition(const Source *source, const Token *token);

#endif
