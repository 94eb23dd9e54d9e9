/* Cuts valid UTF-8 into tokens.  What is no token becomes one with a flaw, for the parser to report
 * when it gets there.  src/language/syntax/statements.c decides what line ends and braces mean. */

%option reentrant extra-type="Scan *"
%option 8bit never-interactive nodefault warn
%option noyywrap noinput nounput noyyalloc noyyrealloc noyyfree

%top{
#include "grammar/parser.h"
#include "language/syntax/literal.h"
#include "language/syntax/parse.h"
#include "language/syntax/tokens.h"

typedef struct {
    Arena *arena, *scratch;
    const Source *source;
    Syntax *syntax;
    Tokens tokens;
    size_t begin, end; /* of the current match */
} Scan;
}

%{
#define YY_USER_ACTION                             \
    if (yyextra->tokens.count > SYNTAX_MAX_TOKENS) \
        yyterminate();                             \
    yyextra->begin = yyextra->end;                 \
    yyextra->end += (size_t)yyleng;

#define YY_FATAL_ERROR(message) ((void)yy_fatal_error, arena_out_of_memory())

static Token *add(Scan *scan, int kind);
static void add_flawed(Scan *scan, Flaw flaw);
static void add_newline(Scan *scan);
static void add_comment(Scan *scan);
static void add_word(Scan *scan);
static void add_number(Scan *scan, const char *text);
static void add_size(Scan *scan, const char *text);
static void add_quoted(Scan *scan, int kind);
static int add_unclosed(Scan *scan);
%}

NO_BREAK_SPACE \xc2\xa0

/* Any other character past ASCII may be a letter; add_word looks closer. */
LETTER   [A-Za-z_\x80-\xc1\xc3-\xff]|\xc2[^\xa0]
WORD     {LETTER}({LETTER}|[0-9])*
NUMBER   ([0-9]+|[0-9]*"."[0-9]+)([eE][-+]?[0-9]+)?
STRING   \"([^"\\\r\n]|\\[^\r\n])*
BACKTICK `([^`\\\r\n]|\\[^\r\n])*

%%

([ \t]|{NO_BREAK_SPACE})+ ;
[\r\n]+        add_newline(yyextra);
#[^\r\n]*      add_comment(yyextra);

"and"          add(yyextra, TOKEN_AND);
"or"           add(yyextra, TOKEN_OR);
"not"          add(yyextra, TOKEN_NOT);
"=="           add(yyextra, TOKEN_EQUAL);
"!="           add(yyextra, TOKEN_NOT_EQUAL);
"<="           add(yyextra, TOKEN_LESS_EQUAL);
">="           add(yyextra, TOKEN_GREATER_EQUAL);
".."           add(yyextra, TOKEN_DOTS);
[-+*/^<>=|,;(){}[\]] add(yyextra, yytext[0]);

{WORD}         add_word(yyextra);
{NUMBER}       add_number(yyextra, yytext);
[0-9]+/".."    add_number(yyextra, yytext);
{NUMBER}[kM]   add_size(yyextra, yytext);
{STRING}\"     add_quoted(yyextra, TOKEN_STRING);
{BACKTICK}`    add_quoted(yyextra, TOKEN_NAME);

{STRING}|{BACKTICK}              { int kept = add_unclosed(yyextra); yyless(kept); }
{WORD}("."({LETTER}|[0-9])+)+    add_flawed(yyextra, FLAW_DOTTED_NAME);
{NUMBER}{WORD}                   add_flawed(yyextra, FLAW_LEADING_DIGIT);
[0-9]+"."                        add_flawed(yyextra, FLAW_BARE_POINT);
'[^'\r\n]*'                      add_flawed(yyextra, FLAW_SINGLE_QUOTES);
"&&"|"||"|"**"|"//"|"/*"|"..."   |
"->"|"|>"|"%>%"|"=>"|"=<"|"<>"   |
.                                add_flawed(yyextra, FLAW_SYMBOL);

%%

static Token *add(Scan *scan, int kind)
{
    Token token = {.kind = kind, .begin = (uint32_t)scan->begin, .end = (uint32_t)scan->end};
    LIST_PUSH(scan->scratch, scan->tokens, token);
    return &scan->tokens.items[scan->tokens.count - 1];
}

static void add_flawed(Scan *scan, Flaw flaw)
{
    add(scan, TOKEN_FLAWED)->flaw = flaw;
}

/* A flaw that lies in `size` bytes at `offset` into the match. */
static void add_flawed_part(Scan *scan, Flaw flaw, size_t offset, size_t size)
{
    Token *token = add(scan, TOKEN_FLAWED);
    token->flaw = flaw;
    token->begin += (uint32_t)offset;
    token->end = token->begin + (uint32_t)size;
}

static void add_newline(Scan *scan)
{
    if (scan->tokens.count && scan->tokens.items[scan->tokens.count - 1].kind != '\n')
        add(scan, '\n');
}

static void add_comment(Scan *scan)
{
    LIST_PUSH(scan->arena, scan->syntax->comments, (Span){scan->source, scan->begin, scan->end});
}

static void add_word(Scan *scan)
{
    const char *word = scan->source->text + scan->begin;
    size_t length = scan->end - scan->begin, valid = word_length(word, length);
    if (valid < length)
        add_flawed_part(scan, FLAW_SYMBOL, valid, character_size(word + valid));
    else
        add(scan, TOKEN_NAME)->text = string_copy(scan->arena, word, length);
}

static void add_number(Scan *scan, const char *text)
{
    double number;
    if (literal_to_number(text, &number))
        add(scan, TOKEN_NUMBER)->number = number;
    else
        add_flawed(scan, FLAW_OUT_OF_RANGE);
}

/* Bytes, as in 16k or 1M. */
static void add_size(Scan *scan, const char *text)
{
    const double kilobyte = 1024;
    size_t digits = scan->end - scan->begin - 1;
    double number;
    if (literal_to_number(string_copy(scan->scratch, text, digits), &number) && number <= INT32_MAX)
        add(scan, TOKEN_NUMBER)->number = number * kilobyte * (text[digits] == 'M' ? kilobyte : 1);
    else
        add_flawed(scan, FLAW_OUT_OF_RANGE);
}

static void add_quoted(Scan *scan, int kind)
{
    const char *literal = scan->source->text + scan->begin;
    Text text = {.arena = scan->arena};
    const char *bad = literal_unquote(&text, literal, scan->end - scan->begin);
    if (bad)
        add_flawed_part(scan, FLAW_ESCAPE, (size_t)(bad - literal), 1 + character_size(bad + 1));
    else
        add(scan, kind)->text = text_string(&text);
}

/* Closing brackets at the line's end are given back, so that they are not missed as well.
 * Returns the length that is kept. */
static int add_unclosed(Scan *scan)
{
    while (strchr(" \t)]}", scan->source->text[scan->end - 1]))
        scan->end--;
    add_flawed(scan, FLAW_UNCLOSED_QUOTE);
    return (int)(scan->end - scan->begin);
}

void *yyalloc(yy_size_t size, yyscan_t scanner)
{
    return arena_alloc(yyget_extra(scanner)->scratch, 1, size);
}

/* Flex grows only buffers that it reads files into, and its stack of buffers. */
void *yyrealloc(void *block, yy_size_t size, yyscan_t scanner)
{
    (void)block, (void)size, (void)scanner;
    abort();
}

void yyfree(void *block, yyscan_t scanner)
{
    (void)block, (void)scanner;
}

Tokens scan_source(Arena *arena, Arena *scratch, const Source *source, Syntax *syntax)
{
    Scan scan = {.arena = arena, .scratch = scratch, .source = source, .syntax = syntax};
    if (strncmp(source->text, "\xef\xbb\xbf", 3) == 0)
        scan.end = 3;

    yyscan_t scanner;
    yylex_init_extra(&scan, &scanner);
    yy_scan_bytes(source->text + scan.end, (int)(source->length - scan.end), scanner);
    yylex(scanner);

    scan.begin = scan.end;
    add(&scan, TOKEN_YYEOF);
    return scan.tokens;
}
