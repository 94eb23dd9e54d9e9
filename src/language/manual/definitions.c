/* Lists a source's definitions as words.  It reads tokens rather than the tree, which a half-typed
 * program does not have. */
#include <string.h>

#include "grammar/parser.h"
#include "language/manual/words.h"

typedef struct {
    Arena *arena;
    const Source *source;
    Syntax syntax; /* its comments alone */
    size_t next_comment;
} Finder;

static const char *text_between(const Finder *finder, size_t begin, size_t end)
{
    return string_copy(finder->arena, finder->source->text + begin, end - begin);
}

/* Whether just one line end, and blanks, lie between two places. */
static bool on_next_line(const char *text, size_t from, size_t to)
{
    from += text[from] == '\r' && text[from + 1] == '\n';
    return from + 1 + strspn(text + from + 1, " \t") == to;
}

/* The comments on the lines right above a definition, or else the one at its end.  Those before
 * `floor` belong to something else. */
static const char *doc_of(Finder *finder, Span body, size_t floor)
{
    const char *text = finder->source->text;
    const Span *comments = finder->syntax.comments.items;
    size_t count = finder->syntax.comments.count;
    while (finder->next_comment < count && comments[finder->next_comment].begin < body.begin)
        finder->next_comment++;

    size_t end = finder->next_comment;
    size_t first = end;
    for (size_t below = body.begin; first > 0 && comments[first - 1].begin >= floor &&
                                    on_next_line(text, comments[first - 1].end, below);)
        below = comments[--first].begin;
    if (first == end && end < count &&
        comments[end].begin == body.end + strspn(text + body.end, " \t"))
        end++;

    Text doc = {.arena = finder->arena};
    for (size_t i = first; i < end; i++) {
        size_t begin = comments[i].begin + strspn(text + comments[i].begin, "# \t");
        text_addf(&doc, "%s%s", i > first ? " " : "", text_between(finder, begin, comments[i].end));
    }
    return text_string(&doc);
}

/* `token` follows the definition's name, and `end` is its last. */
static void read_params(const Finder *finder, const Token *token, const Token *end, Word *word)
{
    unsigned accepts = ACCEPTS_NUMBER | (word->kind == WORD_LET ? ACCEPTS_PIPELINE : 0);
    LIST(Param) params = {0};
    LIST(Span) places = {0};
    for (int depth = 0; token < end && (depth > 0 || token->kind == '('); token++) {
        depth +=
            (token->kind == '(' || token->kind == '[') - (token->kind == ')' || token->kind == ']');
        bool starts_param = depth == 1 && (token[-1].kind == '(' || token[-1].kind == ',');
        if (starts_param && token->kind == TOKEN_NAME) {
            LIST_PUSH(finder->arena, params, (Param){token->text, .accepts = accepts});
            LIST_PUSH(finder->arena, places, (Span){finder->source, token->begin, token->end});
        }
        if (depth == 0)
            break;
    }
    word->params = params.items;
    word->param_places = places.items;
    word->param_count = (int)params.count;
}

void add_definitions(Arena *arena, Words *words, const Source *source)
{
    Finder finder = {arena, .source = source};
    Tokens tokens = scan_program(arena, source, &finder.syntax);
    for (const Token *token = tokens.items + 1; token < tokens.items + tokens.count; token++) {
        if ((token->kind != TOKEN_LET && token->kind != TOKEN_FN) || token[1].kind != TOKEN_NAME)
            continue;
        /* A stray brace ends a statement too, and has no END. */
        const Token *end = token;
        while (!end[1].starts_statement)
            end++;
        Word word = {token->kind == TOKEN_LET ? WORD_LET : WORD_FUNCTION, token[1].text,
                     text_between(&finder, token->begin, end->end),
                     .place = {source, token[1].begin, token[1].end},
                     .body = {source, token->begin, end->end}};

        /* A comment on the line of the token before is that token's. */
        size_t floor = token[-1].end;
        floor += floor > 0 ? strspn(source->text + floor, " \t;") + 1 : 0;
        word.doc = doc_of(&finder, word.body, floor);
        read_params(&finder, token + 2, end, &word);
        LIST_PUSH(arena, *words, word);
    }
}
