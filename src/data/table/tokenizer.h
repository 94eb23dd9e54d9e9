/* Cuts UTF-8 text into words, hashes their n-grams, and sums the weights of those.
 *
 * Generated C gets a copy of all that follows the includes.  So this is C99 that allocates nothing,
 * and the copy must call every function.  Saved models depend on each hash. */
#ifndef NETC_TABLE_TOKENIZER_H
#define NETC_TABLE_TOKENIZER_H

#include <math.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

/* The tokeniser.  It reads so many words of a text, and ignores the rest. */
enum { MOST_WORDS = 5000, LONGEST_NGRAM = 8 };

/* A run of letters and digits; or one punctuation mark, symbol, or Chinese or Japanese character.
 * `limit` is the end of its text. */
typedef struct {
    const char *begin, *end, *limit;
} TextToken;

typedef enum { SPACE_CHARACTER, WORD_CHARACTER, LONE_CHARACTER } CharacterRole;

/* Reads one character and moves past it.  A byte that is no UTF-8 is taken for Latin-1. */
static inline uint32_t decode_character(const char **at, const char *limit)
{
    const unsigned char *bytes = (const unsigned char *)(*at)++;
    uint32_t code = bytes[0];
    int more = code >= 0xf0 ? 3 : code >= 0xe0 ? 2 : 1;
    if (code < 0xc0 || limit - *at < more)
        return code;
    code &= 0x3fU >> more;
    for (int i = 1; i <= more; i++) {
        if ((bytes[i] & 0xc0) != 0x80)
            return bytes[0];
        code = code << 6 | (bytes[i] & 0x3fU);
    }
    *at += more;
    return code;
}

/* Capitals become small letters, and digits become 0. */
static inline uint32_t fold_character(uint32_t code)
{
    /* A `step` of 2 is for alphabets in which each capital comes just before its small letter. */
    static const struct {
        uint16_t first, last, first_folded, step;
    } folds[] = {
        {0xc0, 0xd6, 0xe0, 1},     {0xd8, 0xde, 0xf8, 1},       {0x100, 0x12e, 0x101, 2},
        {0x130, 0x130, 0x69, 1},   {0x132, 0x136, 0x133, 2},    {0x139, 0x147, 0x13a, 2},
        {0x14a, 0x176, 0x14b, 2},  {0x179, 0x17d, 0x17a, 2},    {0x1a0, 0x1a0, 0x1a1, 1},
        {0x1af, 0x1af, 0x1b0, 1},  {0x218, 0x21a, 0x219, 2},    {0x386, 0x386, 0x3ac, 1},
        {0x388, 0x38a, 0x3ad, 1},  {0x38c, 0x38c, 0x3cc, 1},    {0x38e, 0x38f, 0x3cd, 1},
        {0x391, 0x3ab, 0x3b1, 1},  {0x3c2, 0x3c2, 0x3c3, 1},    {0x400, 0x40f, 0x450, 1},
        {0x410, 0x42f, 0x430, 1},  {0x48a, 0x4be, 0x48b, 2},    {0x4d0, 0x52e, 0x4d1, 2},
        {0x531, 0x556, 0x561, 1},  {0x1e00, 0x1e94, 0x1e01, 2}, {0x1ea0, 0x1efe, 0x1ea1, 2},
        {0x2019, 0x2019, 0x27, 1},
    };
    if (code >= 0xff01 && code <= 0xff5e) /* the wide twins of ASCII */
        code -= 0xff01 - '!';
    if (code < 0x80)
        return code - 'A' < 26 ? code - 'A' + 'a' : code - '0' < 10 ? '0' : code;
    for (size_t i = 0; i < sizeof folds / sizeof *folds && code >= folds[i].first; i++)
        if (code <= folds[i].last && (code - folds[i].first) % folds[i].step == 0)
            return code - folds[i].first + folds[i].first_folded;
    return code;
}

/* Needs: a folded character. */
static inline CharacterRole character_role(uint32_t code)
{
    static const struct {
        uint32_t first, last;
        CharacterRole role;
    } ranges[] = {
        {0x80, 0xa0, SPACE_CHARACTER},
        {0xa1, 0xbf, LONE_CHARACTER},
        {0x60c, 0x61f, LONE_CHARACTER}, /* Arabic punctuation */
        {0x6d4, 0x6d4, LONE_CHARACTER},
        {0x964, 0x965, LONE_CHARACTER}, /* Indic full stops */
        {0x1361, 0x1368, LONE_CHARACTER},
        {0x2000, 0x200f, SPACE_CHARACTER},
        {0x2010, 0x2027, LONE_CHARACTER},
        {0x2028, 0x202f, SPACE_CHARACTER},
        {0x2030, 0x2bff, LONE_CHARACTER}, /* punctuation and symbols */
        {0x3000, 0x3000, SPACE_CHARACTER},
        {0x3001, 0x9fff, LONE_CHARACTER}, /* kana and ideographs */
        {0xf900, 0xfaff, LONE_CHARACTER},
        {0xfe00, 0xfe0f, SPACE_CHARACTER}, /* variation selectors */
        {0xfeff, 0xfeff, SPACE_CHARACTER},
        {0xff5f, 0xffef, LONE_CHARACTER},
        {0x1f000, 0x3ffff, LONE_CHARACTER}, /* emoji and rare ideographs */
    };
    if (code < 0x80)
        return code - 'a' < 26 || code == '0' ? WORD_CHARACTER
               : code <= ' '                  ? SPACE_CHARACTER
                                              : LONE_CHARACTER;
    for (size_t i = 0; i < sizeof ranges / sizeof *ranges && code >= ranges[i].first; i++)
        if (code <= ranges[i].last)
            return ranges[i].role;
    return WORD_CHARACTER;
}

/* The place before a text's first token. */
static inline TextToken before_tokens(const char *text, size_t length)
{
    TextToken token = {text, text, text + length};
    return token;
}

/* Moves on to the next token.  Returns 0 if there is none. */
static inline int next_token(TextToken *token)
{
    CharacterRole role = SPACE_CHARACTER;
    while (role == SPACE_CHARACTER && token->end < token->limit) {
        token->begin = token->end;
        role = character_role(fold_character(decode_character(&token->end, token->limit)));
    }
    for (const char *at = token->end; role == WORD_CHARACTER && at < token->limit; token->end = at)
        if (character_role(fold_character(decode_character(&at, token->limit))) != WORD_CHARACTER)
            break;
    return role != SPACE_CHARACTER;
}

/* Which n-grams count.  Those of words go to the first `word_buckets`, and those of characters to
 * the others. */
typedef struct {
    int words;             /* in the longest n-gram of words */
    int shortest, longest; /* n-grams of characters, within a word that has a mark at each end */
    uint32_t word_buckets, buckets;
} NgramRule;

typedef void NgramVisitor(void *context, uint32_t bucket);

/* `hashes[n]` is the FNV-1a hash of the last `n` items.  This adds an item. */
static inline void extend_hashes(uint32_t *hashes, int longest, uint32_t item)
{
    hashes[0] = 2166136261U;
    for (int n = longest; n > 0; n--)
        hashes[n] = (hashes[n - 1] ^ item) * 16777619U;
}

static inline uint32_t bucket_of_hash(uint32_t hash, uint32_t buckets)
{
    hash = (hash ^ hash >> 15) * 0x85ebca6bU;
    return (uint32_t)((uint64_t)hash * buckets >> 32);
}

/* Visits the n-grams of a token's characters, and returns the hash of all of it. */
static inline uint32_t visit_characters(const NgramRule *rule, TextToken token, NgramVisitor *visit,
                                        void *context)
{
    uint32_t hashes[LONGEST_NGRAM + 1] = {0}, whole = 0;
    int length = 1, is_over = 0;
    extend_hashes(hashes, rule->longest, ' ');
    while (!is_over) {
        is_over = token.begin == token.end;
        uint32_t code = is_over ? ' ' : fold_character(decode_character(&token.begin, token.end));
        whole = (whole ^ whole >> 15 ^ code) * 0x9e3779b1U;
        extend_hashes(hashes, rule->longest, code);
        length += length < rule->longest;
        for (int n = rule->shortest; n <= length && n <= rule->longest; n++)
            visit(context, rule->word_buckets +
                               bucket_of_hash(hashes[n], rule->buckets - rule->word_buckets));
    }
    return whole;
}

/* Visits the bucket of each n-gram, as often as it occurs.  A blank text has just bucket 0. */
static inline void visit_ngrams(const NgramRule *rule, TextToken token, NgramVisitor *visit,
                                void *context)
{
    uint32_t hashes[LONGEST_NGRAM + 1] = {0};
    int count = 0;
    while (count < MOST_WORDS && next_token(&token)) {
        extend_hashes(hashes, rule->words, visit_characters(rule, token, visit, context));
        count++;
        for (int n = 1; n <= rule->words && n <= count; n++)
            visit(context, bucket_of_hash(hashes[n], rule->word_buckets));
    }
    if (count == 0)
        visit(context, 0);
}

/* A linear model of a text.  Its features are the buckets that training kept, in their order. */
typedef struct NgramModel {
    NgramRule rule;
    uint32_t feature_count;
    int width;              /* how many scores it gives */
    const uint32_t *kept;   /* a bit for each bucket */
    const uint32_t *before; /* for each item of `kept`, how many bits the earlier ones have set */
    const float *rarity;    /* of each feature: the root of its inverse document frequency */
    const float *weights;   /* for each feature, one for each score */
    const float *bias;
} NgramModel;

/* A text's sums so far: first for its words, and then for its characters. */
typedef struct {
    const NgramModel *model;
    uint32_t *seen; /* a bit for each feature, since it counts only once */
    float *sums[2], squares[2];
} NgramSums;

static inline uint32_t count_bits(uint32_t bits)
{
    bits -= bits >> 1 & 0x55555555U;
    bits = (bits & 0x33333333U) + (bits >> 2 & 0x33333333U);
    return ((bits + (bits >> 4)) & 0x0f0f0f0fU) * 0x01010101U >> 24;
}

static inline void add_ngram(void *context, uint32_t bucket)
{
    NgramSums *it = (NgramSums *)context;
    const NgramModel *model = it->model;
    uint32_t kept = model->kept[bucket / 32], bit = (uint32_t)1 << bucket % 32;
    if (!(kept & bit))
        return;
    uint32_t feature = model->before[bucket / 32] + count_bits(kept & (bit - 1));
    if (it->seen[feature / 32] >> feature % 32 & 1)
        return;
    it->seen[feature / 32] |= (uint32_t)1 << feature % 32;
    int part = bucket >= model->rule.word_buckets;
    const float *weights = model->weights + (size_t)feature * (size_t)model->width;
    float rarity = model->rarity[feature], *sums = it->sums[part];
    it->squares[part] += rarity * rarity;
    for (int i = 0; i < model->width; i++)
        sums[i] += rarity * weights[i];
}

/* The features of words have length 1 together, and so have those of characters.  `sums` needs room
 * for twice the model's width, and gets the scores; `seen` needs a bit for each feature. */
static inline void score_ngrams(const NgramModel *model, TextToken start, float *sums,
                                uint32_t *seen)
{
    NgramSums it = {model, seen, {sums, sums + model->width}, {0, 0}};
    float scales[2];
    memset(seen, 0, (size_t)((model->feature_count + 31) / 32) * sizeof *seen);
    memset(sums, 0, 2 * (size_t)model->width * sizeof *sums);
    visit_ngrams(&model->rule, start, add_ngram, &it);
    for (int part = 0; part < 2; part++)
        scales[part] = it.squares[part] > 0 ? 1 / sqrtf(it.squares[part]) : 0;
    for (int i = 0; i < model->width; i++)
        sums[i] = model->bias[i] + scales[0] * it.sums[0][i] + scales[1] * it.sums[1][i];
}

#endif
