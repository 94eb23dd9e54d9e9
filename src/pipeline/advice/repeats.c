/* Test rows that are copies of training rows.
 *
 * A sample of the test rows is hashed, and every training row is looked up in it.  Rows of a few
 * coarse columns coincide by nature, which is no fault.  Those are told from copies in two ways:
 * chance accounts for them, or their targets differ at times. */
#include <math.h>

#include "language/syntax/print.h"
#include "pipeline/advice/adviser.h"

enum { MOST_TEST_ROWS = 1000, BLOCK_ROWS = 512, ROWS_PAIRED = 256, LEAST_COPIES = 5 };

static const double least_share = 0.05;         /* of the test rows */
static const double least_agreement = 0.97;     /* in targets, of the rows whose inputs agree */
static const double most_share_by_chance = 0.1; /* of the copies */

typedef struct {
    const Batch *batch;
    RowSet rows;
    size_t *input_numbers, *row_numbers; /* of each row, in these: */
    Dictionary *inputs, *wholes;
    bool *inputs_met;    /* for each of `inputs` */
    uint32_t *originals; /* for each of `wholes`: 1 more than the training row, or 0 */
} Tested;

static size_t *number_hashes(Arena *arena, Dictionary *seen, const uint64_t *hashes, size_t count)
{
    size_t *numbers = ARENA_ARRAY(arena, size_t, count);
    for (size_t i = 0; i < count; i++)
        numbers[i] = dictionary_add(seen, dictionary_key(&hashes[i]));
    return numbers;
}

static void index_tested(const Adviser *adviser, Tested *it)
{
    Arena *arena = adviser->arena;
    const Model *model = adviser->model;
    size_t count = it->rows.count;
    uint64_t *hashes = ARENA_ARRAY(arena, uint64_t, count);
    batch_hash(it->batch, it->rows, 0, model->inputs.count, hashes);
    it->input_numbers = number_hashes(arena, it->inputs = dictionary_new(arena), hashes, count);
    batch_hash(it->batch, it->rows, model->inputs.count, model->columns.count, hashes);
    it->row_numbers = number_hashes(arena, it->wholes = dictionary_new(arena), hashes, count);
    it->inputs_met = ARENA_ARRAY(arena, bool, count);
    it->originals = ARENA_ARRAY(arena, uint32_t, count);
}

static void look_up_rows(const Adviser *adviser, const Tested *tested, RowSet rows)
{
    const Model *model = adviser->model;
    for (size_t first = 0; first < rows.count; first += BLOCK_ROWS) {
        RowSet block = rows_part(rows, first, BLOCK_ROWS);
        uint64_t hashes[BLOCK_ROWS] = {0};
        batch_hash(&adviser->batch, block, 0, model->inputs.count, hashes);
        for (size_t i = 0; i < block.count; i++) {
            size_t number = dictionary_find(tested->inputs, dictionary_key(&hashes[i]));
            if (number == NOT_IN_DICTIONARY)
                continue;
            tested->inputs_met[number] = true;
            batch_hash(&adviser->batch, rows_part(block, i, 1), model->inputs.count,
                       model->columns.count, &hashes[i]);
            number = dictionary_find(tested->wholes, dictionary_key(&hashes[i]));
            if (number != NOT_IN_DICTIONARY && tested->originals[number] == 0)
                tested->originals[number] = block.items[i] + 1;
        }
    }
}

static double chance_in_field(const Adviser *adviser, Dictionary *seen, RowSet rows, int field)
{
    uint64_t hashes[ROWS_PAIRED] = {0};
    uint16_t counts[ROWS_PAIRED] = {0};
    batch_hash(&adviser->batch, rows, field, field + 1, hashes);
    size_t agreeing = 1; /* so that a chance is never 0 for want of rows */
    for (size_t i = 0; i < rows.count; i++)
        agreeing += counts[dictionary_add(seen, dictionary_key(&hashes[i]))]++;
    dictionary_clear(seen);
    return (double)agreeing / (1 + (double)(rows.count * (rows.count - 1)) / 2);
}

/* The chance that two rows would agree in their inputs if the columns were unrelated, and the two
 * columns in which rows agree least. */
static double chance_of_agreeing(const Adviser *adviser, int finest[2])
{
    Dictionary *seen = dictionary_new(adviser->arena);
    double chance = 1;
    double lowest[2] = {INFINITY, INFINITY};
    for (int field = 0; field < adviser->model->inputs.count; field++) {
        double own =
            chance_in_field(adviser, seen, rows_part(adviser->distinct, 0, ROWS_PAIRED), field);
        chance *= own;
        int worse = lowest[1] > lowest[0];
        if (own < lowest[worse]) {
            lowest[worse] = own;
            finest[worse] = field;
        }
    }
    return chance;
}

/* `rest()` passes over the columns in `by`, so they must be named to stay inputs. */
static void offer_grouping(const Adviser *adviser, Diag *diag, const int finest[2])
{
    const Field *fields = adviser->model->columns.fields;
    Text names = {.arena = adviser->arena};
    print_name(&names, fields[finest[0]].name);
    if (finest[1] != finest[0]) {
        text_add(&names, ", ");
        print_name(&names, fields[finest[1]].name);
    }
    diag_help(diag,
              "remove the repeats, or keep them together with `train { split = by(%s) }` and name "
              "those columns in `inputs`, since `rest()` then leaves them out",
              text_string(&names));
}

static void judge_copies(const Adviser *adviser, const Tested *tested, double chance,
                         const int finest[2])
{
    double alike = 0;
    double copies = 0;
    uint32_t copy = UINT32_MAX;
    uint32_t original = 0;
    for (size_t i = 0; i < tested->rows.count; i++) {
        alike += tested->inputs_met[tested->input_numbers[i]];
        uint32_t met = tested->originals[tested->row_numbers[i]];
        copies += met > 0;
        if (met > 0 && tested->rows.items[i] < copy) {
            copy = tested->rows.items[i];
            original = met - 1;
        }
    }
    double share = copies / (double)tested->rows.count;
    if (copies < LEAST_COPIES || share < least_share || copies < least_agreement * alike ||
        chance > most_share_by_chance * share)
        return;

    const Program *program = adviser->program;
    Span split = setting_value(&program->settings, "split")->span;
    Diag *diag =
        diag_warning(adviser->diags, written_or(program, split, program->outputs.items->span),
                     "%.0f%% of the test rows repeat a training row, so the scores will "
                     "reward learning by heart",
                     100 * share);
    diag_note(diag, NO_SPAN, "line %zu of %s has the inputs and outputs of line %zu%s%s",
              batch_line(tested->batch, copy), tested->batch->name,
              batch_line(&adviser->batch, original), adviser->input.test ? " of " : "",
              adviser->input.test ? adviser->batch.name : "");
    if (adviser->input.test)
        diag_help(diag, "remove the repeated rows from one of the files");
    else
        offer_grouping(adviser, diag, finest);
}

void advise_on_repeats(const Adviser *adviser)
{
    const Split *split = &adviser->input.split;
    int finest[2] = {0};
    double chance = chance_of_agreeing(adviser, finest) *
                    (double)(split->train.count + split->validation.count);
    if (chance > most_share_by_chance)
        return;
    /* Of a test file, only the first batch is to hand. */
    const RowSource *file = adviser->input.test;
    Tested tested = {file ? &file->batch : &adviser->batch,
                     .rows =
                         file ? rows_in_order(adviser->arena, file->batch.row_count) : split->test};
    if (tested.rows.count < LEAST_COPIES)
        return;
    tested.rows = rows_sample(adviser->arena, tested.rows, MOST_TEST_ROWS);
    index_tested(adviser, &tested);
    look_up_rows(adviser, &tested, split->train);
    look_up_rows(adviser, &tested, split->validation);
    judge_copies(adviser, &tested, chance, finest);
}
