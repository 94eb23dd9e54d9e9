#include "tools/explain/words.h"

#include <float.h>
#include <math.h>

#include "base/bytes.h"
#include "base/keys.h"
#include "data/table/prose.h"
#include "data/table/tokenizer.h"
#include "runtime/counts.h"

enum { PHRASES_AT_ONCE = 64, LONGEST_PHRASE = 8 };

/* A token joins the one that it touches if it has this share of that one's effect. */
static const double least_share_to_join = 0.125;

typedef struct {
    CellText text;
    size_t word; /* its place among the distinct ones */
} WordUse;

/* A run of tokens, by their positions among the uses. */
typedef struct {
    size_t first, count;
} Phrase;

typedef struct {
    LIST(WordUse) uses;
    LIST(Phrase) distinct; /* each word's first use */
} Wording;

/* One text of one row. */
typedef struct {
    Permuter *permuter;
    const Batch *batch;
    uint32_t row, field;
    const Attribution *reasons;
    const double *answers; /* with the whole text */
    Wording wording;
} WordTrial;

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
            LIST_PUSH(arena, it.distinct, (Phrase){it.uses.count, 1});
        LIST_PUSH(arena, it.uses, use);
    }
    return it;
}

static bool recurs_at(const Wording *wording, Phrase phrase, size_t at)
{
    const WordUse *uses = wording->uses.items;
    for (size_t i = 0; i < phrase.count; i++)
        if (at + i == wording->uses.count || uses[at + i].word != uses[phrase.first + i].word)
            return false;
    return true;
}

static CellText text_without(Arena *arena, const Wording *wording, Phrase phrase, size_t length)
{
    char *bytes = ARENA_ARRAY(arena, char, length + wording->uses.count), *end = bytes;
    for (size_t i = 0; i < wording->uses.count;) {
        if (recurs_at(wording, phrase, i)) {
            i += phrase.count;
            continue;
        }
        CellText text = wording->uses.items[i++].text;
        end = put_bytes(end, text.bytes, text.length);
        *end++ = ' ';
    }
    return cell_text_between(bytes, end);
}

/* Of a class, the log odds, since words that settle it hardly move a probability that is near 1. */
static double explained_value(const Target *target, const Attribution *reasons,
                              const double *answers)
{
    if (!has_classes(target))
        return answers[reasons->answer];
    double others = 0;
    for (int i = target->probabilities; i < target->probabilities + target->classes.count; i++)
        others += i == reasons->answer ? 0 : answers[i];
    return log(fmax(answers[reasons->answer], FLT_MIN) / fmax(others, FLT_MIN));
}

/* Each phrase's effect on each target; 0 if the row would be invalid without it. */
static const double *effects_of(Arena *arena, const WordTrial *it, const Phrase *phrases,
                                size_t count)
{
    const Model *model = it->permuter->model;
    double *effects = ARENA_ARRAY(arena, double, count * model->targets.count), *next = effects;
    size_t length = batch_text(it->batch, (int)it->field, it->row).length;
    CellText texts[PHRASES_AT_ONCE];
    double fingerprints[PHRASES_AT_ONCE];
    uint32_t rows[PHRASES_AT_ONCE];
    Swap swaps[PHRASES_AT_ONCE];
    Batch donors = {.columns = ARENA_ARRAY(arena, Cells, it->field + 1)};
    donors.columns[it->field] = (Cells){fingerprints, .texts = texts};

    for (size_t first = 0; first < count; first += PHRASES_AT_ONCE) {
        Arena *scratch = arena_new(arena);
        donors.row_count = SMALLER(PHRASES_AT_ONCE, count - first);
        for (uint32_t i = 0; i < donors.row_count; i++) {
            texts[i] = text_without(scratch, &it->wording, phrases[first + i], length);
            fingerprints[i] = text_fingerprint(texts[i]);
            rows[i] = it->row;
            swaps[i] = (Swap){i, {&it->field, 1}};
        }
        const double *answers = permuter_run(it->permuter, scratch, it->batch,
                                             (RowSet){rows, donors.row_count}, &donors, swaps);
        for (size_t i = 0; i < donors.row_count; i++, answers += model->answers.count)
            for (size_t k = 0; k < model->targets.count; k++)
                *next++ =
                    isnan(*answers)
                        ? 0
                        : explained_value(&model->targets.items[k], &it->reasons[k], it->answers) -
                              explained_value(&model->targets.items[k], &it->reasons[k], answers);
        arena_free(scratch);
    }
    return effects;
}

/* Plain punctuation sways a model, but tells its reader nothing. */
static bool is_worth_naming(CellText word)
{
    return word.length > 1 || !strchr(".,;:'\"()-/", *word.bytes);
}

static void insert_by_size(TellingWords *best, WordEffect word)
{
    int at = best->count++;
    for (; at > 0 && fabs(word.effect) > fabs(best->items[at - 1].effect); at--)
        best->items[at] = best->items[at - 1];
    best->items[at] = word;
}

/* Whether the token at `other` goes with a word of that effect, across the gap before `seam`. */
static bool joins(const Wording *wording, const double *effects, double effect, size_t seam,
                  size_t other)
{
    const WordUse *uses = wording->uses.items;
    return seam > 0 && seam < wording->uses.count &&
           uses[seam - 1].text.bytes + uses[seam - 1].text.length == uses[seam].text.bytes &&
           effects[uses[other].word] / effect >= least_share_to_join;
}

/* Chinese and Japanese come a character at a time.  Those that touch and pull the same way are most
 * likely one word, so this is the longest such run around any use of `word`. */
static Phrase phrase_around(const Wording *wording, const double *effects, size_t word)
{
    Phrase longest = {0};
    for (size_t at = 0; at < wording->uses.count; at++) {
        if (wording->uses.items[at].word != word)
            continue;
        size_t first = at, end = at + 1;
        while (end - first < LONGEST_PHRASE && joins(wording, effects, effects[word], end, end))
            end++;
        while (end - first < LONGEST_PHRASE &&
               joins(wording, effects, effects[word], first, first - 1))
            first--;
        if (end - first > longest.count)
            longest = (Phrase){first, end - first};
    }
    return longest;
}

/* `effects` are those of the distinct words on that target, and are used up. */
static TellingWords choose_words(Arena *arena, const WordTrial *it, size_t target, double *effects)
{
    const Wording *wording = &it->wording;
    TellingWords best = {0};
    for (int i = 0; i < MOST_TELLING_WORDS && wording->distinct.count > 0; i++) {
        size_t word = 0;
        for (size_t k = 1; k < wording->distinct.count; k++)
            word = fabs(effects[k]) > fabs(effects[word]) ? k : word;
        if (effects[word] == 0)
            break;
        Phrase phrase = phrase_around(wording, effects, word);
        const WordUse *uses = wording->uses.items + phrase.first;
        CellText last = uses[phrase.count - 1].text;
        insert_by_size(&best,
                       (WordEffect){cell_text_between(uses->text.bytes, last.bytes + last.length),
                                    phrase.count > 1 ? effects_of(arena, it, &phrase, 1)[target]
                                                     : effects[word]});
        for (size_t k = 0; k < phrase.count; k++)
            effects[uses[k].word] = 0;
    }
    return best;
}

const TellingWords *telling_words(Arena *arena, Permuter *permuter, const Batch *batch,
                                  uint32_t row, uint32_t field, const Attribution *reasons)
{
    size_t targets = permuter->model->targets.count;
    TellingWords *best = ARENA_ARRAY(arena, TellingWords, targets);
    Arena *own = arena_new(arena);
    Wording wording = wording_of(own, batch_text(batch, (int)field, row));
    WordTrial it = {permuter, batch,   row,
                    field,    reasons, permuter_answer(permuter, own, batch, (RowSet){&row, 1}),
                    wording};
    const double *all = effects_of(own, &it, wording.distinct.items, wording.distinct.count);
    double *effects = ARENA_ARRAY(own, double, wording.distinct.count);
    for (size_t target = 0; target < targets; target++) {
        for (size_t i = 0; i < wording.distinct.count; i++) {
            CellText word = wording.uses.items[wording.distinct.items[i].first].text;
            effects[i] = is_worth_naming(word) ? all[i * targets + target] : 0;
        }
        best[target] = choose_words(own, &it, target, effects);
    }
    arena_free(own);
    return best;
}
