/* Free text.  A linear model of its hashed n-grams scores each target, and the network gets those
 * scores.
 *
 * A text has no fixed length, so the tokeniser works beside the graph and feeds it through a port.
 * The model's own training rows are fed their held-out scores, or the network would learn to trust
 * the scores far too much. */
#include <math.h>

#include "core/graph/arithmetic.h"
#include "core/train/sparse_linear.h"
#include "data/table/tokenizer.h"
#include "language/stages/line.h"
#include "runtime/counts.h"

enum { LEAST_BUCKETS = 64, MOST_BUCKETS = 1 << 22, MOST_TEXT_WEIGHTS = 1 << 25 };

/* A bucket that only one row has tells nothing of any other. */
enum { LEAST_ROWS_FOR_FEATURE = 2 };

/* Logits are divided by this, to give the network inputs of a usual size. */
#define TYPICAL_LOGIT 4

static NgramRule rule_of(const Call *call)
{
    const Value *characters = call_argument(call, "characters");
    NgramRule rule = {(int)call_number(call, "words"), 1, 0,
                      .buckets = (uint32_t)call_number(call, "buckets")};
    if (characters->kind == VALUE_RANGE) {
        rule.shortest = (int)characters->list.items[0].number;
        rule.longest = (int)characters->list.items[1].number;
    } else if (characters->kind == VALUE_NUMBER) {
        rule.shortest = rule.longest = (int)characters->number;
    }
    rule.word_buckets = rule.words == 0 ? 1 : rule.longest == 0 ? rule.buckets : rule.buckets / 2;
    return rule;
}

static const char *text_objection(const Call *call)
{
    NgramRule rule = rule_of(call);
    if (rule.words > LONGEST_NGRAM || rule.longest > LONGEST_NGRAM)
        return "`words` and `characters` are at most 8";
    if (rule.words == 0 && rule.longest == 0)
        return "with no `words` and no `characters`, nothing is left of a text";
    return rule.buckets < LEAST_BUCKETS || rule.buckets > MOST_BUCKETS
               ? "`buckets` must be from 64 to 4194304"
               : NULL;
}

/* Lists the distinct buckets of one row after another. */
typedef struct {
    uint32_t word_buckets;
    uint32_t row;                                  /* counted from 1 */
    uint32_t *last_row, *row_counts;               /* of each bucket */
    SparsePart words_and_characters[SPARSE_PARTS]; /* of the row at hand */
} BucketCensus;

static inline void note_bucket(void *context, uint32_t bucket)
{
    BucketCensus *it = context;
    if (it->last_row[bucket] == it->row)
        return;
    it->last_row[bucket] = it->row;
    it->row_counts[bucket]++;
    SparsePart *part = &it->words_and_characters[bucket >= it->word_buckets];
    part->features[part->count++] = bucket;
}

/* Fills in `rows` with buckets for features, and returns how many rows have each bucket. */
static uint32_t *find_buckets(Fit *fit, const NgramRule *rule, const CellText *texts,
                              SparseRow *rows)
{
    BucketCensus it = {rule->word_buckets, 0, ARENA_ARRAY(fit->arena, uint32_t, rule->buckets),
                       .row_counts = ARENA_ARRAY(fit->arena, uint32_t, rule->buckets)};
    for (int k = 0; k < SPARSE_PARTS; k++)
        it.words_and_characters[k].features = ARENA_ARRAY(fit->arena, uint32_t, rule->buckets);
    for (size_t row = 0; row < fit->row_count; row++) {
        it.row++;
        visit_ngrams(rule, before_tokens(texts[row].bytes, texts[row].length), note_bucket, &it);
        for (int k = 0; k < SPARSE_PARTS; k++) {
            SparsePart *part = &it.words_and_characters[k];
            rows[row].parts[k] =
                (SparsePart){ARENA_COPY(fit->arena, uint32_t, part->features, part->count),
                             .count = part->count};
            part->count = 0;
        }
    }
    return it.row_counts;
}

/* Bucket 0, which a blank text has, is always kept, so that there is at least one. */
static bool is_kept(const uint32_t *row_counts, uint32_t bucket, uint32_t least_rows)
{
    return bucket == 0 || row_counts[bucket] >= least_rows;
}

/* Store the buckets to keep, and leave only those in the rows.  Returns their `rarity`. */
static const Tensor *choose_features(Fit *fit, const NgramRule *rule, uint32_t *row_counts,
                                     int width, SparseRow *rows)
{
    uint32_t least_rows = LEAST_ROWS_FOR_FEATURE - 1;
    int count;
    do {
        least_rows += 1 + least_rows / 4;
        count = 0;
        for (uint32_t bucket = 0; bucket < rule->buckets; bucket++)
            count += is_kept(row_counts, bucket, least_rows);
    } while ((double)count * width > MOST_TEXT_WEIGHTS);

    float *buckets = fit_store_floats(fit, "buckets", count)->data;
    const Tensor *stored = fit_store_floats(fit, "rarity", count);
    float *rarity = stored->data;
    uint32_t *features = row_counts; /* each bucket's, counted from 1 */
    for (uint32_t bucket = 0, next = 0; bucket < rule->buckets; bucket++) {
        if (!is_kept(row_counts, bucket, least_rows)) {
            features[bucket] = 0;
            continue;
        }
        buckets[next] = (float)bucket;
        rarity[next] =
            (float)sqrt(1 + log((1.0 + (double)fit->row_count) / (1.0 + row_counts[bucket])));
        features[bucket] = ++next;
    }
    for (size_t i = 0; i < fit->row_count * SPARSE_PARTS; i++) {
        SparsePart *part = &rows[i / SPARSE_PARTS].parts[i % SPARSE_PARTS];
        uint32_t kept = 0;
        for (uint32_t k = 0; k < part->count; k++) {
            uint32_t feature = features[part->features[k]];
            part->features[kept] = feature - 1;
            kept += feature > 0;
        }
        part->count = kept;
        float squares = 0;
        for (uint32_t k = 0; k < kept; k++)
            squares += rarity[part->features[k]] * rarity[part->features[k]];
        part->scale = kept > 0 ? 1 / sqrtf(squares) : 0;
    }
    return stored;
}

/* Scores, and for each unit of the output the score that it starts from and the factor on that. */
static void learn_targets(Fit *fit, Lesson *lesson, const SparseRows *data, int width)
{
    int units = 0;
    for (size_t i = 0; i < lesson->targets.count; i++)
        units += LARGER(lesson->targets.items[i].classes, 1);
    float *sources = fit_store_floats(fit, "source", units)->data;
    float *factors = fit_store_floats(fit, "factor", units)->data;
    SparseFit all = {fit_store_floats(fit, "weight", (int)data->feature_count * width)->data,
                     fit_store_floats(fit, "bias", width)->data,
                     ARENA_ARRAY(fit->arena, float, fit->row_count *(size_t)width), (size_t)width};
    lesson->held_out = all.held_out;
    lesson->score_count = width;
    for (size_t i = 0, first = 0; i < lesson->targets.count; i++) {
        LessonTarget it = lesson->targets.items[i];
        SparseTarget target = {lesson->values + i, lesson->targets.count, it.classes,
                               .unit = it.classes ? TYPICAL_LOGIT : 1};
        SparseFit part = {all.weights + first, all.bias + first, all.held_out + first, all.stride};
        double size = lesson->is_wanted ? sparse_linear_fit(fit->arena, data, target, part) : 1;
        for (int unit = 0; unit < LARGER(it.classes, 1); unit++) {
            *sources++ = (float)first + (it.classes > 2 ? (float)unit : 0);
            *factors++ = (float)(it.is_direct * size * (it.classes == 2 ? unit - 0.5 : 1));
        }
        first += (size_t)sparse_score_count(it.classes);
    }
}

static void fit_text(Fit *fit, const Call *call)
{
    Lesson *lesson = fit->lesson(fit->context);
    if (!lesson)
        return;
    int width = 0;
    for (size_t i = 0; i < lesson->targets.count; i++)
        width += sparse_score_count(lesson->targets.items[i].classes);
    NgramRule rule = rule_of(call);
    SparseRow *rows = ARENA_ARRAY(fit->arena, SparseRow, fit->row_count);
    const Tensor *rarity =
        choose_features(fit, &rule, find_buckets(fit, &rule, lesson->texts, rows), width, rows);
    SparseRows data = {rows,
                       fit->row_count,
                       (size_t)rarity->extent[0],
                       rarity->data,
                       lesson->weights,
                       lesson->folds,
                       lesson->fold_count,
                       fit->seed,
                       engine_threads(fit->engine)};
    learn_targets(fit, lesson, &data, width);
}

/* Turn the stored buckets into the model's bits.  False unless they rise, and are in range. */
static bool index_buckets(Arena *arena, const float *buckets, NgramModel *model)
{
    size_t words = DIVIDE_UP(model->rule.buckets, 32);
    uint32_t *kept = ARENA_ARRAY(arena, uint32_t, words);
    uint32_t *before = ARENA_ARRAY(arena, uint32_t, words);
    model->kept = kept;
    model->before = before;
    for (uint32_t i = 0; i < model->feature_count; i++) {
        if (!(buckets[i] >= (i ? floorf(buckets[i - 1]) + 1 : 0) &&
              buckets[i] < (float)model->rule.buckets))
            return false;
        uint32_t bucket = (uint32_t)buckets[i];
        kept[bucket / 32] |= (uint32_t)1 << bucket % 32;
    }
    for (size_t i = 1; i < words; i++)
        before[i] = before[i - 1] + count_bits(kept[i - 1]);
    return true;
}

static void open_text_port(Lowering *lowering, const Call *call, Signal *signal)
{
    for (size_t i = 0; i < lowering->text_ports.count; i++) {
        if (strcmp(lowering->text_ports.items[i].scope, lowering->scope) == 0) {
            *signal = signal_of(lowering->text_ports.items[i].scores);
            return;
        }
    }
    const Tensor *buckets = fitted_floats(lowering, "buckets", ANY_EXTENT);
    const Tensor *bias = fitted_floats(lowering, "bias", ANY_EXTENT);
    const Tensor *weights = fitted_floats(lowering, "weight", ANY_EXTENT);
    NgramModel model = {rule_of(call),
                        (uint32_t)buckets->extent[0],
                        bias->extent[0],
                        .rarity = fitted_floats(lowering, "rarity", buckets->extent[0])->data,
                        .weights = weights->data,
                        .bias = bias->data};
    if ((size_t)weights->extent[0] != model.feature_count * (size_t)model.width ||
        !index_buckets(lowering->graph->arena, buckets->data, &model))
        lowering_fail(lowering, NO_SPAN, "the model's buckets do not suit its program");
    if (lowering->failed)
        return;
    *signal = signal_of(graph_input(lowering->graph, TYPE_F64, model.width, ORDER_BY_ROW));
    LIST_PUSH(lowering->graph->arena, lowering->text_ports,
              (TextPort){ARENA_COPY(lowering->graph->arena, NgramModel, &model, 1), lowering->scope,
                         lowering->line->fields[0], signal->node});
}

/* The network starts from the scores as they are, and so has only to learn what it can add. */
static void add_scores_to_output(Lowering *lowering, const Call *call, Signal *signal)
{
    (void)call;
    const Tensor *sources = fitted_floats(lowering, "source", ANY_EXTENT);
    int units = sources->extent[0];
    if (units != lowering->network.output_width - lowering->network.gate_count)
        return; /* some output has several units for one column */
    Node *factor = node_add(graph_tensor(lowering->graph, fitted_floats(lowering, "factor", units)),
                            trained(lowering, (Weights){"gain", .extent = {units, 1}}));
    Node *scores = node_lookup(signal->node, graph_tensor(lowering->graph, sources));
    scores = node_mul(scores, factor);
    if (lowering->network.gate_count > 0) {
        Node *zeros =
            node_broadcast(node_number(scores, 0), TYPE_F32, lowering->network.gate_count, ROWS);
        scores = node_concat((Node *[]){scores, zeros}, 2);
    }
    lowering->network.shortcut = node_accumulate(lowering->network.shortcut, scores);
}

static bool always(const Call *call)
{
    (void)call;
    return true;
}

static const Stage stages[] = {
    {
        {"text",
         "Scores for each output, from a linear model of a text's n-grams: runs of up to `words` "
         "words, and of so many `characters` within a word, hashed into `buckets`.  The network "
         "gets the scores, and they are added to `output`.  A training row is scored by a model "
         "that has not learnt from it.  Only the first 5,000 words count.",
         .params = {{"words", ACCEPTS_WHOLE, .fallback = "2"},
                    {"characters", ACCEPTS_COUNT | ACCEPTS_RANGE | ACCEPTS_NONE,
                     .fallback = "3..5"},
                    {"buckets", ACCEPTS_COUNT, .fallback = "262144"}},
         text_objection},
        IN_INPUTS,
        TRAIT_TRAINS,
        "In float32: the `buckets` kept and the `rarity` of each; `weight`, a bucket's for each "
        "score in turn; each score's `bias`; for each unit of the output, its `source` among the "
        "scores and the `factor` on that.  Trained: `gain`, which adds to the factor",
        .takes = KIND_PROSE,
        .gives = KIND_NUMBER,
        .gaps = GAPS_FILLED,
        .fit = fit_text,
        .prepare = open_text_port,
        .layer = add_scores_to_output,
        .fits_slowly = always,
    },
};

const Choices text_stages = CHOICES(stages);
