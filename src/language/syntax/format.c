/* Tokens and comments become pieces, each knowing what parts it from the one before.  The pieces
 * are then lined up in columns, and written out.
 *
 * Within a statement the author's line breaks stay, so no rule here has to know where a break is
 * allowed, and every comment keeps its place. */
#include "language/syntax/format.h"

#include "base/render.h"
#include "grammar/parser.h"
#include "language/syntax/parse.h"
#include "runtime/counts.h"

/* Nothing is lined up further right than the limits: one long line must not push all the others. */
enum { INDENT = 2, COMMENT_GAP = 2, CODE_LIMIT = 48, COMMENT_LIMIT = 72 };

/* What is lined up with its like in the same paragraph, from left to right. */
typedef enum { STOP_NONE, STOP_NAME, STOP_BRACE, STOP_EQUALS, STOP_PIPE, STOP_COMMENT } Stop;

typedef struct Piece Piece;

/* Where a line starts: `offset` cells right of a piece, or of the margin if there is none. */
typedef struct {
    const Piece *anchor;
    size_t offset;
} Indent;

struct Piece {
    const char *text;
    size_t width;
    int breaks;    /* line ends before it: 2 leaves a blank line */
    Indent indent; /* if it starts a line */
    size_t gap;    /* blanks before it, if it does not */
    const Piece *line_start;
    size_t paragraph;
    Stop stop;
    size_t column;
};

/* A statement, or a bracket within one. */
typedef struct {
    Indent inner;      /* of the lines that go on with it */
    Indent closer;     /* of its closing bracket */
    const Piece *pipe; /* its first `|`, under which the others go */
} Nesting;

typedef struct {
    Arena *arena;
    const Source *source;
    const Span *comment, *comments_end; /* those not yet placed */
    size_t at;                          /* where the last piece ends in the source */
    Piece *pieces;
    size_t count, paragraph;
    Nesting *levels, *level;
    enum { OUTSIDE_BLOCK, ONE_LINE_BLOCK, TALL_BLOCK } block;
    bool after_tall_brace;
} Layout;

/* Line ends from `begin` up to `end`, counting no further than two. */
static int breaks_between(const Source *source, size_t begin, size_t end)
{
    int breaks = 0;
    for (const char *at = source->text + begin; at < source->text + end && breaks < 2; at++)
        breaks += ends_line(at);
    return breaks;
}

static Piece *add_piece(Layout *layout, size_t begin, size_t end, int breaks, Indent indent)
{
    Piece *piece = &layout->pieces[layout->count++];
    const char *text = layout->source->text;
    layout->at = end;
    while (text[end - 1] == ' ' || text[end - 1] == '\t')
        end--;
    if (breaks && layout->after_tall_brace) {
        layout->paragraph++;
        layout->after_tall_brace = false;
        breaks = layout->block == TALL_BLOCK ? 1 : breaks;
    }
    bool is_first = piece == layout->pieces;
    layout->paragraph += breaks == 2;
    *piece = (Piece){string_copy(layout->arena, text + begin, end - begin),
                     .breaks = is_first ? 0 : breaks, .indent = indent,
                     .line_start = is_first || breaks ? piece : piece[-1].line_start,
                     .paragraph = layout->paragraph};
    piece->width = display_width(piece->text);
    return piece;
}

/* Place the comments that come before `end`.  Returns whether there were any. */
static bool add_comments(Layout *layout, size_t end, Indent indent)
{
    const Span *first = layout->comment;
    for (; layout->comment < layout->comments_end && layout->comment->begin < end;
         layout->comment++) {
        Span span = *layout->comment;
        Piece *piece = add_piece(layout, span.begin, span.end,
                                 breaks_between(layout->source, layout->at, span.begin), indent);
        piece->gap = COMMENT_GAP;
        piece->stop = piece->line_start == piece ? STOP_NONE : STOP_COMMENT;
    }
    return layout->comment != first;
}

static bool is_opener(const Token *token)
{
    return token->kind == '(' || token->kind == '[';
}

static bool is_closer(const Token *token)
{
    return token->kind == ')' || token->kind == ']';
}

static bool wants_blank_before(const Source *source, const Token *token)
{
    const Token *before = token - 1;
    if (is_opener(before) || is_closer(token) || token->kind == ',')
        return false;
    if (before->kind == TOKEN_DOTS)
        return source->text[token->begin] == '.'; /* three points are no token */
    if (token->kind == TOKEN_DOTS || token->kind == '^' || before->kind == '^')
        return false;
    if (before->kind == '-')
        return token_ends_operand(before - 1);
    return token->kind != '(' || before->kind != TOKEN_NAME;
}

static bool block_is_tall(const Source *source, const Token *open)
{
    const Token *close = open;
    while (close->kind != TOKEN_BLOCK_CLOSE)
        close++;
    return breaks_between(source, open->end, close->begin) > 0;
}

/* Of the token, if it starts a line, and of the comments above it. */
static Indent indent_at(const Layout *layout, const Token *token)
{
    if (token->starts_statement || token->kind == TOKEN_BLOCK_OPEN)
        return (Indent){.offset = layout->block == TALL_BLOCK ? INDENT : 0};
    if (token->kind == '|' && layout->level->pipe)
        return (Indent){.anchor = layout->level->pipe};
    return layout->level->inner;
}

static int breaks_before(const Layout *layout, const Token *token, bool after_comment)
{
    int breaks = breaks_between(layout->source, layout->at, token->begin);
    if (token->kind == TOKEN_BLOCK_OPEN)
        return after_comment;
    if (token->kind == TOKEN_BLOCK_CLOSE)
        return layout->block == TALL_BLOCK;
    if (token->starts_statement && layout->block != ONE_LINE_BLOCK)
        return breaks ? breaks : 1;
    return breaks;
}

static Stop stop_of(const Layout *layout, const Token *token, const Piece *piece)
{
    if (piece->breaks || layout->level != layout->levels ||
        piece->line_start != layout->level->closer.anchor)
        return STOP_NONE;
    if (token[-1].kind == TOKEN_LET || token[-1].kind == TOKEN_FN)
        return STOP_NAME;
    if (token->kind == TOKEN_BLOCK_OPEN && layout->block == ONE_LINE_BLOCK)
        return STOP_BRACE;
    if (token->kind == '=' && token[-2].kind == TOKEN_LET)
        return STOP_EQUALS;
    if (layout->block != TALL_BLOCK)
        return STOP_NONE;
    if (token->kind == '=')
        return STOP_EQUALS;
    return token->kind == '|' && !layout->level->pipe ? STOP_PIPE : STOP_NONE;
}

/* Lines within a bracket start under its first item, unless that starts a line itself. */
static Nesting bracket_level(const Layout *layout, const Token *opener, const Piece *piece)
{
    Indent line = {.anchor = piece->line_start};
    bool hangs = breaks_between(layout->source, opener->end, opener[1].begin) > 0;
    return (Nesting){hangs ? (Indent){line.anchor, INDENT} : (Indent){piece, 1}, .closer = line};
}

static void add_token(Layout *layout, const Token *token)
{
    Indent indent = indent_at(layout, token);
    bool after_comment = add_comments(layout, token->begin, indent);
    int breaks = breaks_before(layout, token, after_comment);
    bool has_neighbour = token->starts_statement && token[-1].kind == TOKEN_END && !breaks &&
                         token->kind != TOKEN_BLOCK_CLOSE;
    if (has_neighbour) {
        Piece *last = &layout->pieces[layout->count - 1];
        last->text = string_format(layout->arena, "%s;", last->text);
        last->width++;
    }
    if (is_closer(token))
        indent = (layout->level--)->closer;
    else if (token->kind == TOKEN_BLOCK_CLOSE)
        indent = (Indent){0};
    else if (token->kind == TOKEN_BLOCK_OPEN)
        layout->block = block_is_tall(layout->source, token) ? TALL_BLOCK : ONE_LINE_BLOCK;

    bool is_tall_brace = layout->block == TALL_BLOCK &&
                         (token->kind == TOKEN_BLOCK_OPEN || token->kind == TOKEN_BLOCK_CLOSE);
    layout->paragraph += is_tall_brace;
    Piece *piece = add_piece(layout, token->begin, token->end, breaks, indent);
    layout->after_tall_brace |= is_tall_brace;
    if (token->starts_statement)
        *layout->level = (Nesting){{piece, INDENT}, .closer = {.anchor = piece}};
    piece->gap = wants_blank_before(layout->source, token);
    piece->stop = stop_of(layout, token, piece);

    if (is_opener(token))
        *++layout->level = bracket_level(layout, token, piece);
    else if (token->kind == '|' && !layout->level->pipe)
        layout->level->pipe = piece;
    else if (token->kind == ',')
        layout->level->pipe = NULL;
    else if (token->kind == TOKEN_BLOCK_CLOSE)
        layout->block = OUTSIDE_BLOCK;
}

static size_t indent_column(Indent indent)
{
    if (!indent.anchor)
        return indent.offset;
    size_t column = indent.anchor->column + indent.offset;
    if (column > CODE_LIMIT)
        column = indent.anchor->line_start->column + INDENT;
    return SMALLER(column, CODE_LIMIT);
}

static void set_columns(Piece *pieces, size_t count)
{
    for (Piece *piece = pieces; piece < pieces + count; piece++)
        piece->column = piece->line_start == piece
                            ? indent_column(piece->indent)
                            : piece[-1].column + piece[-1].width + piece->gap;
}

static void align_paragraph(Piece *pieces, size_t count)
{
    for (Stop stop = STOP_NAME; stop <= STOP_COMMENT; stop++) {
        set_columns(pieces, count);
        size_t limit = stop == STOP_COMMENT ? COMMENT_LIMIT : CODE_LIMIT;
        size_t column = 0;
        for (const Piece *piece = pieces; piece < pieces + count; piece++)
            if (piece->stop == stop && piece->column <= limit && piece->column > column)
                column = piece->column;
        for (Piece *piece = pieces; piece < pieces + count; piece++)
            if (piece->stop == stop && piece->column < column)
                piece->gap += column - piece->column;
    }
    set_columns(pieces, count);
}

static void align(Piece *pieces, size_t count)
{
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && pieces[end].paragraph == pieces[first].paragraph)
            end++;
        align_paragraph(pieces + first, end - first);
    }
}

static void write_pieces(Text *out, const Piece *pieces, size_t count)
{
    for (const Piece *piece = pieces; piece < pieces + count; piece++)
        text_addf(out, "%.*s%*s%s", piece->breaks, "\n\n",
                  (int)(piece->line_start == piece ? piece->column : piece->gap), "", piece->text);
    text_add(out, count ? "\n" : "");
}

/* Needs: a source without syntax errors. */
static void lay_out(Text *out, Arena *scratch, const Source *source)
{
    Syntax syntax = {0};
    Tokens tokens = scan_program(scratch, source, &syntax);
    Layout layout = {scratch, source,
                     .pieces = ARENA_ARRAY(scratch, Piece, tokens.count + syntax.comments.count)};
    if (syntax.comments.count) {
        layout.comment = syntax.comments.items;
        layout.comments_end = layout.comment + syntax.comments.count;
    }
    layout.level = layout.levels = ARENA_ARRAY(scratch, Nesting, tokens.count);
    for (const Token *token = tokens.items + 1; token->kind != TOKEN_YYEOF; token++)
        if (token->kind != TOKEN_END)
            add_token(&layout, token);
    add_comments(&layout, source->length, (Indent){0});
    align(layout.pieces, layout.count);
    write_pieces(out, layout.pieces, layout.count);
}

const Source *format_program(Arena *arena, const Source *source, Diagnostics *diags)
{
    Arena *scratch = arena_new(arena);
    Source *formatted = NULL;
    if (parse_program(scratch, source, diags)) {
        Text text = {.arena = arena};
        lay_out(&text, scratch, source);
        formatted = source_new(arena, string_format(arena, "%s, once formatted,", source->name),
                               text_string(&text));
    }
    /* The blanks and line ends that it gains could take a program past the parser's limits. */
    if (formatted && !parse_program(scratch, formatted, diags))
        formatted = NULL;
    arena_free(scratch);
    return formatted;
}
