#include "data/table/prose.h"

#include "base/bytes.h"
#include "base/random.h"
#include "base/text.h"
#include "data/table/tokenizer.h"
#include "runtime/counts.h"

enum {
    LEAST_TEXTS = 20,
    MOST_ROWS_FOR_TEXT = 5, /* a label that recurs more often can be learnt as it is */
    TEXTS_JUDGED = 500,
    WORDS_IN_PHRASE = 3,
    WORDS_IN_SENTENCE = 7,
    LETTERS_IN_UNSPACED_WORD = 6, /* in a script without spaces, such as Thai */
};

double text_fingerprint(CellText text)
{
    text = cell_text_trim(text);
    TextToken first = before_tokens(text.bytes, text.length);
    if (!next_token(&first))
        return NAN;
    uint64_t hash = text.length;
    for (size_t at = 0; at < text.length; at += sizeof hash) {
        char word[sizeof hash] = {0};
        memcpy(word, text.bytes + at, SMALLER(sizeof word, text.length - at));
        hash = mix_bits(hash ^ load_word(word));
    }
    return (double)(hash >> 11);
}

typedef struct {
    double words, capitalised;
} WordCounts;

static bool is_ideograph_or_kana(uint32_t code)
{
    return code >= 0x3040 && code <= 0x9fff;
}

static bool is_emoji(uint32_t code)
{
    return (code >= 0x2600 && code <= 0x27bf) || (code >= 0x1f300 && code <= 0x1faff);
}

/* Thai and Lao, Myanmar, and Khmer. */
static bool is_unspaced(uint32_t code)
{
    return (code >= 0xe00 && code <= 0x109f) || (code >= 0x1780 && code <= 0x17ff);
}

/* Only a run of letters after a space counts, so that a path or a code is at most one word. */
static void count_words(CellText text, WordCounts *counts)
{
    const char *previous_end = NULL;
    for (TextToken token = before_tokens(text.bytes, text.length); next_token(&token);
         previous_end = token.end) {
        const char *at = token.begin;
        uint32_t first = decode_character(&at, token.end), folded = fold_character(first);
        bool has_digit = false;
        for (const char *c = token.begin; c < token.end; c++)
            has_digit |= ascii_is_digit(*c);
        if (is_ideograph_or_kana(first)) {
            counts->words += 0.5;
        } else if (is_emoji(first)) {
            counts->words++;
        } else if (is_unspaced(first)) {
            counts->words += (double)(token.end - token.begin) / 3 / LETTERS_IN_UNSPACED_WORD;
        } else if (character_role(folded) == WORD_CHARACTER && !has_digit &&
                   token.begin != previous_end) {
            counts->words++;
            counts->capitalised += folded != first;
        }
    }
}

bool looks_like_prose(Arena *parent, const Dictionary *spellings, const int32_t *codes,
                      size_t row_count)
{
    size_t count = dictionary_count(spellings);
    if (count < LEAST_TEXTS)
        return false;
    size_t judged = SMALLER(count, TEXTS_JUDGED);
    WordCounts counts = {0};
    for (size_t i = 0; i < judged; i++)
        count_words(dictionary_text(spellings, size_share(count, i, judged)), &counts);
    double words = counts.words / (double)judged;
    if (words < (2 * counts.capitalised < counts.words ? WORDS_IN_PHRASE : WORDS_IN_SENTENCE))
        return false;

    /* A blank or a stock reply may fill most rows, so the commonest does not count. */
    Arena *arena = arena_new(parent);
    size_t *rows = ARENA_ARRAY(arena, size_t, count), most = 0;
    for (size_t row = 0; row < row_count; row++) {
        rows[codes[row]]++;
        most = LARGER(most, rows[codes[row]]);
    }
    arena_free(arena);
    return row_count - most < MOST_ROWS_FOR_TEXT * count;
}

void make_prose(Arena *arena, const Dictionary *spellings, const int32_t *codes, size_t row_count,
                Column *column)
{
    Arena *scratch = arena_new(arena);
    size_t count = dictionary_count(spellings);
    CellText *texts = ARENA_ARRAY(scratch, CellText, count);
    double *fingerprints = ARENA_ARRAY(scratch, double, count);
    for (size_t i = 0; i < count; i++) {
        CellText text = dictionary_text(spellings, i);
        texts[i] = (CellText){string_copy(arena, text.bytes, text.length), text.length};
        fingerprints[i] = text_fingerprint(text);
    }
    *column = (Column){{column->field.name, KIND_PROSE, .declared = column->field.declared},
                       column->unnamed,
                       .numbers = ARENA_ARRAY(arena, double, row_count),
                       .texts = ARENA_ARRAY(arena, CellText, row_count)};
    for (size_t row = 0; row < row_count; row++) {
        column->texts[row] = texts[codes[row]];
        column->numbers[row] = fingerprints[codes[row]];
        column->field.missing_count += isnan(column->numbers[row]) != 0;
    }
    arena_free(scratch);
}
