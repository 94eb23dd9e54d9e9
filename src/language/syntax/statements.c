/* Stands between the lexer and the grammar.  It ends each statement with END, drops the other line
 * ends, and tells keywords and blocks from names and stray braces.
 *
 * Brackets are paired first.  One that is never closed then does not swallow the lines after it,
 * so the parser finds the mistake on its own line, and goes on with the next. */
#include "language/syntax/tokens.h"

#include <limits.h>
#include <string.h>

#include "grammar/parser.h"

/* Whether the token is this name, written without backticks. */
static bool token_is_word(const Source *source, const Token *token, const char *word)
{
    return token->kind == TOKEN_NAME && source->text[token->begin] != '`' &&
           strcmp(token->text, word) == 0;
}

bool token_starts_definition(const Source *source, const Token *token)
{
    return (token_is_word(source, token, "let") || token_is_word(source, token, "fn")) &&
           token[1].kind == TOKEN_NAME;
}

static bool starts_block(const Token *token)
{
    if (token->kind != TOKEN_NAME)
        return false;
    const Token *brace = token[1].kind == '\n' ? &token[2] : &token[1];
    return brace->kind == '{' || brace->kind == TOKEN_BLOCK_OPEN;
}

static bool starts_definition_or_block(const Source *source, const Token *token)
{
    return token_starts_definition(source, token) || starts_block(token);
}

/* The brackets that are open, innermost last, and how many of each kind. */
typedef struct {
    Token **stack;
    size_t depth;
    size_t count[CHAR_MAX];
} OpenBrackets;

static Token *pop_bracket(OpenBrackets *open)
{
    Token *opener = open->stack[--open->depth];
    open->count[opener->kind]--;
    return opener;
}

static void abandon_brackets(OpenBrackets *open)
{
    while (open->depth)
        pop_bracket(open);
}

/* Pair with the innermost opener of the right kind or, failing that, with the innermost. */
static void close_bracket(OpenBrackets *open, Token *closer, int opener_kind)
{
    if (!open->depth)
        return;
    bool has_partner = open->count[opener_kind] > 0;
    Token *opener = pop_bracket(open);
    while (has_partner && opener->kind != opener_kind)
        opener = pop_bracket(open);
    opener->paired = closer->paired = true;
}

static void pair_brackets(Arena *scratch, const Source *source, Tokens tokens)
{
    ptrdiff_t missing_braces = 0;
    for (size_t i = 0; i < tokens.count; i++)
        missing_braces += (tokens.items[i].kind == '{') - (tokens.items[i].kind == '}');

    OpenBrackets open = {.stack = ARENA_ARRAY(scratch, Token *, tokens.count)};
    bool in_block = false;
    for (Token *token = tokens.items; token->kind != TOKEN_YYEOF; token++) {
        if (in_block && missing_braces > 0 && token[-1].kind == '\n' &&
            starts_definition_or_block(source, token)) {
            abandon_brackets(&open);
            token->after_unclosed_block = true;
            in_block = false;
            missing_braces--;
        }
        if (in_block ? token->kind == '}' && !open.count['{'] : token->kind == '{') {
            abandon_brackets(&open);
            token->kind = in_block ? TOKEN_BLOCK_CLOSE : TOKEN_BLOCK_OPEN;
            in_block = !in_block;
        } else if (token->kind == '(' || token->kind == '[' || token->kind == '{') {
            open.stack[open.depth++] = token;
            open.count[token->kind]++;
        } else if (token->kind == ')' || token->kind == ']' || token->kind == '}') {
            close_bracket(&open, token, token->kind == ')' ? '(' : token->kind == ']' ? '[' : '{');
        }
    }
    tokens.items[tokens.count - 1].after_unclosed_block = in_block;
}

typedef struct {
    Arena *scratch;
    const Source *source;
    Tokens out;
    bool is_program, in_block, in_statement, in_let_or_fn, after_line_end;
    size_t depth; /* of paired brackets */
} StatementMarker;

static const Token *last_token(const StatementMarker *marker)
{
    return &marker->out.items[marker->out.count - 1];
}

bool token_ends_operand(const Token *token)
{
    int kind = token->kind;
    return kind == TOKEN_NAME || kind == TOKEN_NUMBER || kind == TOKEN_STRING || kind == ')' ||
           kind == ']' || kind == '}' || kind == TOKEN_FLAWED;
}

static bool line_goes_on(const StatementMarker *marker, const Token *next)
{
    if (marker->depth > 0 || next->kind == '|' || next->kind == TOKEN_BLOCK_OPEN)
        return true;
    return !token_ends_operand(last_token(marker)) &&
           !starts_definition_or_block(marker->source, next);
}

/* Add a token that stands for no text, right after the last one. */
static void add_implied(StatementMarker *marker, int kind)
{
    uint32_t at = last_token(marker)->end;
    LIST_PUSH(marker->scratch, marker->out,
              (Token){.kind = kind, .begin = at, .end = at, .starts_statement = kind != TOKEN_END});
}

static void end_statement(StatementMarker *marker)
{
    if (marker->in_statement)
        add_implied(marker, TOKEN_END);
    marker->in_statement = marker->in_let_or_fn = marker->after_line_end = false;
}

/* What a token is, given where it stands. */
static int kind_in_context(const StatementMarker *marker, const Token *token)
{
    if (marker->is_program && !marker->in_block && !marker->in_statement) {
        if (starts_block(token))
            return TOKEN_BLOCK_NAME;
        if (token_is_word(marker->source, token, "let"))
            return TOKEN_LET;
        if (token_is_word(marker->source, token, "fn"))
            return TOKEN_FN;
    }
    if (marker->in_let_or_fn && token_ends_operand(last_token(marker)) &&
        token_is_word(marker->source, token, "in"))
        return TOKEN_IN;
    return token->kind;
}

static void add_token(StatementMarker *marker, const Token *token)
{
    Token marked = *token;
    marked.kind = kind_in_context(marker, token);
    marked.starts_statement = !marker->in_statement;
    marked.after_line_end = marker->after_line_end;
    LIST_PUSH(marker->scratch, marker->out, marked);

    marker->after_line_end = false;
    marker->in_let_or_fn |= marked.kind == TOKEN_LET || marked.kind == TOKEN_FN;
    marker->in_statement = marked.kind != TOKEN_BLOCK_OPEN && marked.kind != TOKEN_BLOCK_CLOSE;
    if (!marker->in_statement) {
        marker->in_block = marked.kind == TOKEN_BLOCK_OPEN;
        marker->in_let_or_fn = false;
    }
    if (token->paired)
        marker->depth = token_ends_operand(token) ? marker->depth - 1 : marker->depth + 1;
}

Tokens mark_statements(Arena *scratch, const Source *source, Tokens tokens, bool is_program)
{
    pair_brackets(scratch, source, tokens);

    StatementMarker marker = {.scratch = scratch, .source = source, .is_program = is_program};
    LIST_PUSH(scratch, marker.out,
              (Token){.kind = is_program ? TOKEN_START_PROGRAM : TOKEN_START_EXPRESSION,
                      .starts_statement = true});
    for (const Token *token = tokens.items; token < tokens.items + tokens.count; token++) {
        if (token->after_unclosed_block) {
            end_statement(&marker);
            add_implied(&marker, TOKEN_MISSING_BLOCK_CLOSE);
            marker.in_block = false;
        }
        if (token->kind == '\n' && marker.in_statement && line_goes_on(&marker, token + 1)) {
            marker.after_line_end = true;
        } else if (token->kind == '\n' || (token->kind == ';' && marker.depth == 0)) {
            end_statement(&marker);
        } else {
            if (token->kind == TOKEN_BLOCK_CLOSE || token->kind == TOKEN_YYEOF)
                end_statement(&marker);
            add_token(&marker, token);
        }
    }
    return marker.out;
}
