#include "pipeline/model/text_scorer.h"

#include <omp.h>

#include "base/keys.h"
#include "base/numbers.h"
#include "base/threads.h"
#include "data/table/tokenizer.h"
#include "runtime/counts.h"

enum { MOST_TEXTS_KEPT = 1 << 14, MOST_SCORES_KEPT = 1 << 22, BYTES_FOR_THREAD = 1 << 14 };

struct TextScorer {
    const Model *model;
    const TextPort *port;
    const Tensor *held_out; /* or NULL */
    int threads;
    Arena *parent, *memory; /* the latter holds the rest */
    KeyIndex known;         /* the texts' fingerprints */
    LIST(float *) scores;   /* of each */
};

static void start_afresh(TextScorer *it)
{
    it->memory = arena_new(it->parent);
    it->known = keys_new(it->memory, 0);
    it->scores.count = it->scores.capacity = 0;
}

TextScorer *text_scorer_new(Arena *arena, const Model *model, const TextPort *port, int threads)
{
    TextScorer *it = ARENA_NEW(arena, TextScorer);
    *it = (TextScorer){model, port, store_find(&model->held_out, port->scope), threads,
                       .parent = arena};
    start_afresh(it);
    return it;
}

void text_scorer_tidy(TextScorer *it)
{
    if (it->scores.count <= MOST_TEXTS_KEPT &&
        it->scores.count * (size_t)it->port->model->width <= MOST_SCORES_KEPT)
        return;
    arena_free(it->memory);
    start_afresh(it);
}

/* Fill in the scores that were added last, one for each of the texts. */
static void score_texts(const TextScorer *it, Arena *arena, const CellText *texts, size_t count)
{
    const NgramModel *model = it->port->model;
    size_t bytes = 0, width = (size_t)model->width;
    for (size_t i = 0; i < count; i++)
        bytes += texts[i].length;
    int threads = (int)SMALLER((size_t)it->threads, 1 + bytes / BYTES_FOR_THREAD);
    size_t sums_pitch = 2 * width + CACHE_LINE_FLOATS;
    size_t seen_pitch = model->feature_count / 32 + CACHE_LINE_FLOATS;
    float *sums = ARENA_ARRAY(arena, float, sums_pitch *(size_t)threads);
    uint32_t *seen = ARENA_ARRAY(arena, uint32_t, seen_pitch * (size_t)threads);
#pragma omp parallel for schedule(guided) num_threads(threads_wake(threads))
    for (size_t i = 0; i < count; i++) {
        size_t thread = (size_t)omp_get_thread_num();
        float *own = sums + thread * sums_pitch;
        score_ngrams(model, before_tokens(texts[i].bytes, texts[i].length), own,
                     seen + thread * seen_pitch);
        memcpy(it->scores.items[it->scores.count - count + i], own, width * sizeof *own);
    }
}

RowScores text_scorer_run(TextScorer *it, Arena *arena, const Batch *batch, RowSet rows)
{
    const Tensor *held_out = batch->table == it->model->learnt_table ? it->held_out : NULL;
    RowScores scores = ARENA_ARRAY(arena, const float *, rows.count);
    LIST(CellText) unknown = {0};
    for (size_t i = 0; i < rows.count; i++) {
        uint32_t row = rows.items[i];
        scores[i] = held_out ? tensor_at(held_out, row * (size_t)it->port->model->width, 0) : NULL;
        if (scores[i] && !isnan(*scores[i]))
            continue;
        size_t number = keys_add(it->known, number_bits(batch_value(batch, it->port->field, row)));
        if (number == it->scores.count) {
            LIST_PUSH(it->memory, it->scores,
                      ARENA_ARRAY(it->memory, float, it->port->model->width));
            LIST_PUSH(arena, unknown, batch_text(batch, it->port->field, row));
        }
        scores[i] = it->scores.items[number];
    }
    score_texts(it, arena, unknown.items, unknown.count);
    return scores;
}

void feed_scores(const Tensor *input, RowScores scores, size_t count)
{
    for (size_t row = 0; row < count; row++)
        for (size_t unit = 0; unit < (size_t)input->extent[0]; unit++)
            tensor_set(input, unit, row, scores[row][unit]);
}
