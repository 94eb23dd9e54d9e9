#include "lsp/site.h"

#include <string.h>

#include "grammar/parser.h"

enum { MAX_BRACKETS = 64, ANY_PLACE = IN_INPUTS | IN_OUTPUTS | IN_NETWORK };

#define KIND(kind) (1U << (kind))
#define FORMULA (KIND(WORD_FUNCTION) | KIND(WORD_LET) | KIND(WORD_PARAMETER))

/* What may come next. */
typedef struct {
    unsigned kinds;     /* of words; a bit for each */
    unsigned places;    /* of the stages among them */
    int piped;          /* the arguments that a function gets without their being written */
    const Param *param; /* whose choices may come too */
} Want;

/* A statement or a bracket, as far as it has been read. */
typedef struct {
    Want want;
    Want outer; /* of a bracket: what was wanted where it opened */
    const Word *callee;
    int argument;
} Frame;

typedef struct {
    Arena *arena;
    const Source *source;
    Words words; /* that are not choices or arguments; of two with one name, the first counts */
    const char *block;
    unsigned places; /* of a stage in this statement */
} TokenReader;

static Want want_stage(unsigned places)
{
    return (Want){FORMULA | KIND(WORD_STAGE), places, .piped = 1};
}

static bool is_wanted(const Word *word, Want want)
{
    if (!(want.kinds & KIND(word->kind)))
        return false;
    if (word->kind == WORD_FUNCTION && want.piped == 2)
        return word->param_count >= 2;
    return !word->stage || word->stage->places & want.places;
}

static const Word *find_word(Words words, const char *name)
{
    for (size_t i = 0; i < words.count; i++)
        if (strcmp(words.items[i].name, name) == 0)
            return &words.items[i];
    return NULL;
}

static void add_wanted(const TokenReader *reader, Words *words, Want want)
{
    if (want.param)
        add_choices(reader->arena, words, want.param);
    for (size_t i = 0; i < reader->words.count; i++)
        if (is_wanted(&reader->words.items[i], want))
            LIST_PUSH(reader->arena, *words, reader->words.items[i]);
}

static const Word *find_wanted(const TokenReader *reader, Want want, const char *name)
{
    Words words = {0};
    add_wanted(reader, &words, want);
    return find_word(words, name);
}

static Want want_value(const TokenReader *reader, const Param *param, Want outer)
{
    unsigned others = ACCEPTS_TRUTH | ACCEPTS_TEXT | ACCEPTS_NONE | ACCEPTS_LIST;
    if (param->accepts & ACCEPTS_LOSS)
        return (Want){FORMULA, .piped = 2, .param = param};
    Want want = param->accepts & ACCEPTS_PIPELINE ? want_stage(reader->places) : (Want){0};
    want.kinds |= param->accepts & ~others ? FORMULA : KIND(WORD_LET) | KIND(WORD_PARAMETER);
    want.kinds |= outer.kinds & KIND(WORD_SELECTOR) ? 0 : outer.kinds & KIND(WORD_COLUMN);
    want.param = param;
    return want;
}

static int first_written(const Frame *frame)
{
    return frame->callee->kind == WORD_FUNCTION ? frame->outer.piped : 0;
}

static void start_argument(const TokenReader *reader, Frame *frame, int argument)
{
    bool exists = argument >= 0 && argument < frame->callee->param_count;
    frame->argument = exists ? argument : -1;
    frame->want =
        exists ? want_value(reader, &frame->callee->params[argument], frame->outer) : (Want){0};
}

static Frame open_bracket(const TokenReader *reader, Want outer, const Token *opener)
{
    Frame frame = {outer, outer, .argument = -1};
    if (opener->kind == '(' && opener[-1].kind == TOKEN_NAME) {
        /* A call is never of a column, whatever its name. */
        outer.kinds &= ~KIND(WORD_COLUMN);
        frame.callee = find_wanted(reader, outer, opener[-1].text);
    }
    if (frame.callee)
        start_argument(reader, &frame, first_written(&frame));
    return frame;
}

static bool in_block(const TokenReader *reader, const char *name)
{
    return reader->block && strcmp(reader->block, name) == 0;
}

static Want want_at_start(const TokenReader *reader)
{
    if (!reader->block)
        return (Want){.kinds = KIND(WORD_KEYWORD) | KIND(WORD_BLOCK)};
    if (in_block(reader, "inputs") || in_block(reader, "outputs"))
        return (Want){.kinds = KIND(WORD_COLUMN) | KIND(WORD_SELECTOR)};
    if (in_block(reader, "network"))
        return want_stage(IN_NETWORK);
    return (Want){.kinds = in_block(reader, "train")    ? KIND(WORD_SETTING)
                           : in_block(reader, "data")   ? KIND(WORD_DATA_SETTING)
                           : in_block(reader, "device") ? KIND(WORD_DEVICE_SETTING)
                                                        : 0};
}

/* After the `=` of the statement that starts with `first`. */
static Want want_after_equals(const TokenReader *reader, const Token *first)
{
    if (first->kind == TOKEN_LET)
        return (Want){FORMULA | KIND(WORD_STAGE), .places = ANY_PLACE};
    Want start = want_at_start(reader);
    if (first->kind == TOKEN_FN || start.kinds & KIND(WORD_COLUMN))
        return (Want){.kinds = FORMULA | (start.kinds & KIND(WORD_COLUMN))};
    const Word *setting =
        first->kind == TOKEN_NAME ? find_wanted(reader, start, first->text) : NULL;
    return setting && setting->value ? want_value(reader, setting->value, start)
                                     : (Want){.kinds = KIND(WORD_LET)};
}

static int param_position(const Word *callee, const Token *name)
{
    for (int i = 0; name->kind == TOKEN_NAME && i < callee->param_count; i++)
        if (strcmp(callee->params[i].name, name->text) == 0)
            return i;
    return -1;
}

/* Read from a statement's first token up to `end`.  Returns the innermost frame, or NULL. */
static Frame *read_statement(const TokenReader *reader, Frame *frames, const Token *first,
                             const Token *end)
{
    Frame *frame = frames;
    *frame = (Frame){want_at_start(reader), .argument = -1};
    for (const Token *token = first; token < end; token++) {
        int kind = token->kind;
        if (kind == '(' || kind == '[') {
            if (++frame == frames + MAX_BRACKETS)
                return NULL;
            *frame = open_bracket(reader, frame[-1].want, token);
        } else if ((kind == ')' || kind == ']') && frame > frames) {
            frame--;
        } else if (kind == TOKEN_LET || kind == TOKEN_FN) {
            frame->want = (Want){0};
        } else if (kind == '|') {
            frame->want = want_stage(reader->places);
        } else if (kind == ',' && frame->callee) {
            start_argument(reader, frame, frame->argument < 0 ? -1 : frame->argument + 1);
        } else if (kind == '=' && frame->callee) {
            start_argument(reader, frame, param_position(frame->callee, token - 1));
        } else if (kind == '=') {
            frame->want = want_after_equals(reader, first);
        }
    }
    return frame;
}

static void add_argument_names(Arena *arena, Words *words, const Frame *frame)
{
    const Word *callee = frame->callee;
    for (int i = first_written(frame); callee->kind != WORD_SELECTOR && i < callee->param_count;
         i++)
        LIST_PUSH(arena, *words,
                  (Word){WORD_ARGUMENT, callee->params[i].name,
                         param_synopsis(arena, &callee->params[i]), callee->doc,
                         .value = &callee->params[i],
                         .place = callee->param_places ? callee->param_places[i] : NO_SPAN});
}

/* The parameters of the definition that starts with `first`. */
static void add_parameters(TokenReader *reader, Words own, const Token *first)
{
    for (size_t i = 0; i < own.count; i++) {
        const Word *definition = &own.items[i];
        for (int k = 0; definition->body.begin == first->begin && k < definition->param_count; k++)
            LIST_PUSH(reader->arena, reader->words,
                      (Word){WORD_PARAMETER, definition->params[k].name, definition->synopsis, "",
                             .place = definition->param_places[k]});
    }
}

static void gather_words(TokenReader *reader, const Token *first, Words columns)
{
    Arena *arena = reader->arena;
    Words own = {0};
    add_definitions(arena, &own, reader->source);
    add_parameters(reader, own, first);
    for (size_t i = 0; i < columns.count; i++)
        LIST_PUSH(arena, reader->words, columns.items[i]);
    for (size_t i = 0; i < own.count; i++)
        LIST_PUSH(arena, reader->words, own.items[i]);
    Words builtin = builtin_words(arena);
    for (const Word *word = builtin.items; word < builtin.items + builtin.count; word++) {
        bool can_be_shadowed = (FORMULA | KIND(WORD_STAGE)) & KIND(word->kind);
        if (!can_be_shadowed || !find_word(own, word->name))
            LIST_PUSH(arena, reader->words, *word);
    }
}

/* The name of the block that a token stands in, or NULL. */
static const char *block_around(Tokens tokens, const Token *token)
{
    for (; token > tokens.items; token--) {
        if (token->kind == TOKEN_BLOCK_OPEN)
            return token[-1].kind == TOKEN_BLOCK_NAME ? token[-1].text : "";
        if (token->kind == TOKEN_BLOCK_CLOSE || token->kind == TOKEN_MISSING_BLOCK_CLOSE)
            break;
    }
    return NULL;
}

static bool has_name(const Token *token)
{
    int kind = token->kind;
    return kind == TOKEN_NAME || kind == TOKEN_BLOCK_NAME || kind == TOKEN_LET ||
           kind == TOKEN_FN || kind == TOKEN_IN;
}

/* Also what is on its way to a name: `or` to `ordinal`, and a backtick that is still open. */
static bool is_wordlike(const Source *source, const Token *token)
{
    return has_name(token) || token->kind == TOKEN_AND || token->kind == TOKEN_OR ||
           token->kind == TOKEN_NOT || token->flaw == FLAW_DOTTED_NAME ||
           (token->flaw == FLAW_UNCLOSED_QUOTE && source->text[token->begin] == '`');
}

/* The word that a token is.  A definition's name and parameters are found by their places. */
static const Word *word_of(const TokenReader *reader, const Site *site, const Token *token)
{
    for (const Word *word = reader->words.items; word < reader->words.items + reader->words.count;
         word++)
        if (word->place.begin == token->begin && word->place.source == reader->source)
            return word;
    for (size_t i = 0; i < site->candidates.count; i++) {
        const Word *word = &site->candidates.items[i];
        bool fits = word->kind == WORD_ARGUMENT ? token[1].kind == '='
                    : word->kind == WORD_COLUMN ? token[1].kind != '('
                                                : true;
        if (fits && strcmp(word->name, token->text) == 0)
            return word;
    }
    return NULL;
}

static void read_site(TokenReader *reader, const Token *first, const Token *token, Site *site)
{
    Frame frames[MAX_BRACKETS];
    const Frame *frame = read_statement(reader, frames, first, token);
    if (!frame)
        return;
    bool starts_argument = frame->callee && (token[-1].kind == '(' || token[-1].kind == ',');
    if (starts_argument)
        add_argument_names(reader->arena, &site->candidates, frame);
    add_wanted(reader, &site->candidates, frame->want);
    site->word = has_name(token) ? word_of(reader, site, token) : NULL;

    while (frame > frames && !frame->callee)
        frame--;
    site->callee = frame->callee;
    site->argument = frame->argument;
}

static const Source *with_word_at(Arena *arena, const Source *source, size_t offset)
{
    return source_new(
        arena, source->name,
        string_format(arena, "%.*s _ %s", (int)offset, source->text, source->text + offset));
}

static bool is_literal(const Source *source, const Token *token)
{
    return !is_wordlike(source, token) &&
           (token->kind == TOKEN_NUMBER || token->kind == TOKEN_STRING ||
            token->kind == TOKEN_FLAWED);
}

/* An open quote runs on over the blanks after it. */
static size_t reach_of(const Source *source, const Token *token)
{
    bool is_open = token->flaw == FLAW_UNCLOSED_QUOTE;
    return token->end + (is_open ? strspn(source->text + token->end, " ") : 0);
}

/* The word or literal that `offset` touches, or NULL. */
static const Token *token_at(const Source *source, Tokens tokens, size_t offset)
{
    for (const Token *token = tokens.items; token < tokens.items + tokens.count; token++)
        if (token->begin <= offset && offset <= reach_of(source, token) &&
            (is_wordlike(source, token) || is_literal(source, token)))
            return token;
    return NULL;
}

Site site_at(Arena *arena, const Source *source, size_t offset, Words columns)
{
    Site site = {offset, offset, .argument = -1};
    Syntax syntax = {0};
    Tokens tokens = scan_program(arena, source, &syntax);
    for (size_t i = 0; i < syntax.comments.count; i++)
        if (syntax.comments.items[i].begin < offset && offset <= syntax.comments.items[i].end)
            return site;

    /* Between words, a stand-in shows which statement a new one would join. */
    const Token *token = token_at(source, tokens, offset);
    bool is_between = !token;
    if (is_between) {
        source = with_word_at(arena, source, offset);
        tokens = scan_program(arena, source, &syntax);
        token = token_at(source, tokens, offset + 1);
    }
    if (!token)
        return site;

    const Token *first = token;
    while (!first->starts_statement)
        first--;
    TokenReader reader = {arena, source, .block = block_around(tokens, first)};
    reader.places = in_block(&reader, "inputs")    ? IN_INPUTS
                    : in_block(&reader, "outputs") ? IN_OUTPUTS
                    : reader.block                 ? IN_NETWORK
                                                   : ANY_PLACE;
    gather_words(&reader, first, columns);
    read_site(&reader, first, token, &site);
    if (is_between) {
        site.word = NULL;
    } else if (is_literal(source, token)) {
        site.candidates = (Words){0};
    } else {
        site.begin = token->begin;
        site.end = token->flaw == FLAW_UNCLOSED_QUOTE ? offset : token->end;
    }
    return site;
}
