#include "tools/explain/words.h"

#include "base/keys.h"
#include "data/table/prose.h"
#include "data/table/tokenizer.h"
#include "runtime/counts.h"

enum { WORDS_AT_ONCE = 64 };

typedef struct {
    CellText text;
    size_t word; /* its place among the distinct ones */
} WordUse;

typedef struct {
    LIST(WordUse) uses;
    LIST(CellText) distinct;
} Wording;

static Wording wording_of(Arena *arena, CellText text)
{
    const NgramRule no_ngrams = {.shortest = 1};
    KeyIndex hashes = keys_new(arena, 0);
    Wording it = {0};
    TextToken token = before_tokens(text.bytes, text.length);
    while (it.uses.count < MOST_WORDS && next_token(&token)) {
        WordUse use = {cell_text_between(token.begin, token.end),
                       keys_add(hashes, visit_characters(&no_ngrams, token, NULL, NULL))};
        if (use.word == it.distinct.count)
            LIST_PUSH(arena, it.distinct, use.text);
        LIST_PUSH(arena, it.uses, use);
    }
    return it;
}

static CellText text_without(Arena *arena, const Wording *wording, size_t word, size_t length)
{
    char *bytes = ARENA_ARRAY(arena, char, length + wording->uses.count), *end = bytes;
    for (size_t i = 0; i < wording->uses.count; i++) {
        WordUse use = wording->uses.items[i];
        if (use.word == word)
            continue;
        end = mempcpy(end, use.text.bytes, use.text.length);
        *end++ = ' ';
    }
    return cell_text_between(bytes, end);
}

/* Plain punctuation sways a model, but tells its reader nothing. */
static bool is_worth_naming(CellText word)
{
    return word.length > 1 || !strchr(".,;:'\"()-/", *word.bytes);
}

static void offer(TellingWords *best, WordEffect word)
{
    int at = best->count;
    for (; at > 0 && fabs(word.effect) > fabs(best->items[at - 1].effect); at--)
        if (at < MOST_TELLING_WORDS)
            best->items[at] = best->items[at - 1];
    if (at == MOST_TELLING_WORDS)
        return;
    best->items[at] = word;
    best->count += best->count < MOST_TELLING_WORDS;
}

const TellingWords *telling_words(Arena *arena, Permuter *permuter, const Batch *batch,
                                  uint32_t row, uint32_t field, const Attribution *reasons)
{
    const Model *model = permuter->model;
    TellingWords *best = ARENA_ARRAY(arena, TellingWords, model->targets.count);
    Arena *own = arena_new(arena);
    CellText text = batch_text(batch, (int)field, row), texts[WORDS_AT_ONCE];
    Wording wording = wording_of(own, text);
    double fingerprints[WORDS_AT_ONCE];
    uint32_t rows[WORDS_AT_ONCE];
    Swap swaps[WORDS_AT_ONCE];
    Batch donors = {.columns = ARENA_ARRAY(own, Cells, field + 1)};
    donors.columns[field] = (Cells){fingerprints, .texts = texts};

    for (size_t first = 0; first < wording.distinct.count; first += WORDS_AT_ONCE) {
        Arena *scratch = arena_new(own);
        donors.row_count = SMALLER(WORDS_AT_ONCE, wording.distinct.count - first);
        for (uint32_t i = 0; i < donors.row_count; i++) {
            texts[i] = text_without(scratch, &wording, first + i, text.length);
            fingerprints[i] = text_fingerprint(texts[i]);
            rows[i] = row;
            swaps[i] = (Swap){i, {&field, 1}};
        }
        const double *answers = permuter_run(permuter, scratch, batch,
                                             (RowSet){rows, donors.row_count}, &donors, swaps);
        for (size_t i = 0; i < donors.row_count; i++, answers += model->answers.count) {
            for (size_t k = 0; k < model->targets.count && !isnan(*answers); k++) {
                double effect = reasons[k].prediction - answers[reasons[k].answer];
                if (effect != 0 && is_worth_naming(wording.distinct.items[first + i]))
                    offer(&best[k], (WordEffect){wording.distinct.items[first + i], effect});
            }
        }
        arena_free(scratch);
    }
    arena_free(own);
    return best;
}
