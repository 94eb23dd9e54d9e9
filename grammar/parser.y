/* The grammar.  Actions only build nodes; src/language/syntax/mistakes.c words the errors.
 *
 * Every statement ends with END, and `let`, `fn`, `in` and a block's name are tokens of their own
 * only where they can be nothing else: see src/language/syntax/statements.c. */

%require "3.8"
%expect 0
%define api.pure full
%define api.token.prefix {TOKEN_}
%define api.value.type union
%define api.location.type {Span}
%define parse.lac full
%define parse.error custom
%locations
%param {Parser *parser}

%code requires {
#include "language/syntax/parser_state.h"
}

%code provides {
int next_token(YYSTYPE *value, Span *span, Parser *parser);
}

%code {
#include "language/syntax/build.h"
#include "language/syntax/mistakes.h"

#define yylex next_token

/* With a custom reporter, Bison calls this only when its stack is full. */
#define yyerror(span, parser, message) report_too_deep(parser, *(span))

#define YYLLOC_DEFAULT(span, parts, count)                                \
    ((span) = YYRHSLOC(parts, count),                                     \
     (span).begin = (count) ? YYRHSLOC(parts, 1).begin : (span).end)
}

%token START_PROGRAM START_EXPRESSION
%token END LET FN IN BLOCK_OPEN BLOCK_CLOSE MISSING_BLOCK_CLOSE
%token <const char *> NAME BLOCK_NAME STRING
%token <double> NUMBER
%token AND "and" OR "or" NOT "not"
%token EQUAL "==" NOT_EQUAL "!=" LESS_EQUAL "<=" GREATER_EQUAL ">=" DOTS ".."
%token FLAWED /* no rule takes it */

%nterm <const Expr *> value columns pipeline expr search
%nterm <Exprs> stages column_list items item_list
%nterm <Binding> line argument parameter
%nterm <Bindings> lines arguments argument_list parameters parameter_list let_parameters

%left "or"
%left "and"
%precedence "not"
%nonassoc "==" "!=" '<' "<=" '>' ">="
%nonassoc ".."
%left '+' '-'
%left '*' '/'
%precedence NEGATE
%right '^'

%%

start
    : START_PROGRAM program
    | START_EXPRESSION value END        { parser->expression = $value; }
    ;

/* After an error, all is skipped up to the next definition or block. */
program
    : %empty
    | program definition END
    | program block
    | program error
    ;

recovered
    : %empty                            { yyerrok; }
    ;

definition
    : LET recovered NAME let_parameters '=' value search
        { add_definition(parser, (Definition){DEFINITION_LET, @$, $NAME, @NAME, $let_parameters,
                                              $value, $search}); }
    | FN recovered NAME parameters '=' value search
        { add_definition(parser, (Definition){DEFINITION_FN, @$, $NAME, @NAME, $parameters,
                                              $value, $search}); }
    ;

search
    : %empty                            { $$ = NULL; }
    | IN expr                           { $$ = $expr; }
    ;

let_parameters
    : %empty                            { $$ = (Bindings){0}; }
    | parameters
    ;

parameters
    : '(' parameter_list last_comma ')' { $$ = $parameter_list; }
    ;

parameter_list
    : parameter                         { $$ = with_argument(parser, (Bindings){0}, $1); }
    | parameter_list ',' parameter      { $$ = with_argument(parser, $1, $3); }
    ;

parameter
    : NAME                              { $$ = (Binding){$NAME, @NAME, NULL}; }
    | NAME '=' pipeline                 { $$ = (Binding){$NAME, @NAME, $pipeline}; }
    ;

block
    : BLOCK_NAME recovered BLOCK_OPEN lines BLOCK_CLOSE
        { add_block(parser, (Block){@$, $BLOCK_NAME, @BLOCK_NAME, $lines}); }
    | BLOCK_NAME recovered BLOCK_OPEN lines MISSING_BLOCK_CLOSE
        { report_unclosed_block(parser, @BLOCK_OPEN, @MISSING_BLOCK_CLOSE); }
    ;

/* After an error, the rest of its line is skipped. */
lines
    : %empty                            { $$ = (Bindings){0}; }
    | lines line END                    { $$ = with_line(parser, $1, $line); }
    | lines error END recovered
    ;

line
    : value                             { $$ = (Binding){.value = $value}; }
    | NAME '=' value                    { $$ = (Binding){$NAME, @NAME, $value}; }
    ;

/* A pipeline that may start with a list without brackets. */
value
    : pipeline
    | columns
    | columns '|' stages                { $$ = new_pipe(parser, @$, $columns, $stages); }
    ;

columns
    : column_list   { $$ = new_expr(parser, (Expr){EXPR_LIST, @$, .items = $1}); }
    ;

column_list
    : expr ',' expr     { $$ = with_item(parser, with_item(parser, (Exprs){0}, $1), $3); }
    | column_list ',' expr              { $$ = with_item(parser, $1, $3); }
    ;

pipeline
    : expr
    | expr '|' stages                   { $$ = new_pipe(parser, @$, $expr, $stages); }
    ;

stages
    : expr                              { $$ = with_item(parser, (Exprs){0}, $1); }
    | stages '|' expr                   { $$ = with_item(parser, $1, $3); }
    ;

expr
    : NUMBER                  { $$ = new_expr(parser, (Expr){EXPR_NUMBER, @$, .number = $1}); }
    | STRING                  { $$ = new_expr(parser, (Expr){EXPR_STRING, @$, .text = $1}); }
    | NAME                    { $$ = new_name(parser, @$, $1); }
    | NAME '(' arguments ')'
        { $$ = new_expr(parser, (Expr){EXPR_CALL, @$, @1, .text = $1, .arguments = $3}); }
    | '[' items ']'           { $$ = new_expr(parser, (Expr){EXPR_LIST, @$, .items = $2}); }
    | '(' pipeline ')'        { $$ = $2; }
    | "not" expr              { $$ = new_operation(parser, @$, NULL, OPERATOR_NOT, @1, $2); }
    | '-' expr %prec NEGATE   { $$ = new_operation(parser, @$, NULL, OPERATOR_NEGATE, @1, $2); }
    | expr "or" expr          { $$ = new_operation(parser, @$, $1, OPERATOR_OR, @2, $3); }
    | expr "and" expr         { $$ = new_operation(parser, @$, $1, OPERATOR_AND, @2, $3); }
    | expr "==" expr          { $$ = new_operation(parser, @$, $1, OPERATOR_EQUAL, @2, $3); }
    | expr "!=" expr          { $$ = new_operation(parser, @$, $1, OPERATOR_NOT_EQUAL, @2, $3); }
    | expr '<' expr           { $$ = new_operation(parser, @$, $1, OPERATOR_LESS, @2, $3); }
    | expr "<=" expr          { $$ = new_operation(parser, @$, $1, OPERATOR_LESS_EQUAL, @2, $3); }
    | expr '>' expr           { $$ = new_operation(parser, @$, $1, OPERATOR_GREATER, @2, $3); }
    | expr ">=" expr        { $$ = new_operation(parser, @$, $1, OPERATOR_GREATER_EQUAL, @2, $3); }
    | expr '+' expr           { $$ = new_operation(parser, @$, $1, OPERATOR_ADD, @2, $3); }
    | expr '-' expr           { $$ = new_operation(parser, @$, $1, OPERATOR_SUBTRACT, @2, $3); }
    | expr '*' expr           { $$ = new_operation(parser, @$, $1, OPERATOR_MULTIPLY, @2, $3); }
    | expr '/' expr           { $$ = new_operation(parser, @$, $1, OPERATOR_DIVIDE, @2, $3); }
    | expr '^' expr           { $$ = new_operation(parser, @$, $1, OPERATOR_POWER, @2, $3); }
    | expr ".." expr
        { $$ = new_expr(parser, (Expr){EXPR_RANGE, @$, @2, .left = $1, .right = $3}); }
    ;

items
    : %empty                            { $$ = (Exprs){0}; }
    | item_list last_comma
    ;

item_list
    : pipeline                          { $$ = with_item(parser, (Exprs){0}, $1); }
    | item_list ',' pipeline            { $$ = with_item(parser, $1, $3); }
    ;

arguments
    : %empty                            { $$ = (Bindings){0}; }
    | argument_list last_comma
    ;

argument_list
    : argument                          { $$ = with_argument(parser, (Bindings){0}, $1); }
    | argument_list ',' argument        { $$ = with_argument(parser, $1, $3); }
    ;

argument
    : pipeline                          { $$ = (Binding){.value = $pipeline}; }
    | NAME '=' pipeline                 { $$ = (Binding){$NAME, @NAME, $pipeline}; }
    ;

last_comma
    : %empty
    | ','
    ;

%%

static int yyreport_syntax_error(const yypcontext_t *context, Parser *parser)
{
    yysymbol_kind_t symbols[YYNTOKENS];
    int count = yypcontext_expected_tokens(context, symbols, YYNTOKENS);

    bool accepts[YYNTOKENS] = {false};
    for (int i = 0; i < count; i++)
        accepts[symbols[i]] = true;

#define ACCEPTS(token) accepts[YYTRANSLATE(token)]
    report_unexpected(parser, (Expected){
        .definition = ACCEPTS(TOKEN_LET),
        .value = ACCEPTS(TOKEN_NUMBER),
        .name = ACCEPTS(TOKEN_NAME),
        .arithmetic = ACCEPTS('*'),
        .assign = ACCEPTS('='),
        .comma = ACCEPTS(','),
        .open_parenthesis = ACCEPTS('('),
        .close_parenthesis = ACCEPTS(')'),
        .close_bracket = ACCEPTS(']'),
        .end = ACCEPTS(TOKEN_END),
    });
    return 0;
}
