/* Test rows that are copies of training rows.
 *
 * A sample of the test rows is hashed, and every training row is looked up in it.  Rows of a few
 * coarse columns coincide by nature, which is no fault.  Those are told from copies in two ways:
 * chance accounts for them, or their targets differ at times. */
#include <math.h>

#include "base/file.h"
#include "language/syntax/print.h"
#include "pipeline/advice/adviser.h"
#include "pipeline/advice/row_hash.h"

enum { MOST_TEST_ROWS = 1000, BLOCK_ROWS = 512, ROWS_PAIRED = 256, LEAST_COPIES = 5 };

static const double least_share = 0.05;         /* of the test rows */
static const double least_agreement = 0.97;     /* in targets, of the rows whose inputs agree */
static const double most_share_by_chance = 0.1; /* of the copies */

typedef struct {
    const Frame *frame;
    RowSet rows;
    uint64_t *input_hashes, *row_hashes;
    HashSet inputs, wholes;
    bool *inputs_met;    /* for each slot of `inputs` */
    uint32_t *originals; /* for each slot of `wholes`: 1 more than the training row, or 0 */
} Tested;

static void index_tested(const Adviser *adviser, Tested *it)
{
    Arena *arena = adviser->arena;
    const Design *design = adviser->model->design;
    size_t count = it->rows.count;
    it->input_hashes = ARENA_ARRAY(arena, uint64_t, count);
    hash_rows(it->frame, it->rows, 0, design->input_field_count, it->input_hashes);
    it->row_hashes = ARENA_COPY(arena, uint64_t, it->input_hashes, count);
    hash_rows(it->frame, it->rows, design->input_field_count, design->field_count, it->row_hashes);
    it->inputs = hash_set_new(arena, count);
    it->wholes = hash_set_new(arena, count);
    for (size_t i = 0; i < count; i++) {
        *hash_set_slot(&it->inputs, it->input_hashes[i]) = it->input_hashes[i];
        *hash_set_slot(&it->wholes, it->row_hashes[i]) = it->row_hashes[i];
    }
    it->inputs_met = ARENA_ARRAY(arena, bool, it->inputs.size);
    it->originals = ARENA_ARRAY(arena, uint32_t, it->wholes.size);
}

static void look_up_rows(const Adviser *adviser, const Tested *tested, RowSet rows)
{
    const Design *design = adviser->model->design;
    for (size_t first = 0; first < rows.count; first += BLOCK_ROWS) {
        RowSet block = rows_part(rows, first, BLOCK_ROWS);
        uint64_t hashes[BLOCK_ROWS] = {0};
        hash_rows(&adviser->frame, block, 0, design->input_field_count, hashes);
        for (size_t i = 0; i < block.count; i++) {
            const uint64_t *slot = hash_set_slot(&tested->inputs, hashes[i]);
            if (*slot == 0)
                continue;
            tested->inputs_met[slot - tested->inputs.slots] = true;
            hash_rows(&adviser->frame, rows_part(block, i, 1), design->input_field_count,
                      design->field_count, &hashes[i]);
            slot = hash_set_slot(&tested->wholes, hashes[i]);
            if (*slot != 0 && tested->originals[slot - tested->wholes.slots] == 0)
                tested->originals[slot - tested->wholes.slots] = block.items[i] + 1;
        }
    }
}

static double chance_in_field(const Adviser *adviser, RowSet rows, int field)
{
    uint64_t hashes[ROWS_PAIRED] = {0};
    uint64_t slots[2 * ROWS_PAIRED] = {0};
    uint16_t counts[2 * ROWS_PAIRED] = {0};
    hash_rows(&adviser->frame, rows, field, field + 1, hashes);
    size_t agreeing = 1; /* so that a chance is never 0 for want of rows */
    for (size_t i = 0; i < rows.count; i++) {
        uint64_t *slot = hash_set_slot(&(HashSet){slots, COUNT_OF(slots)}, hashes[i]);
        *slot = hashes[i];
        agreeing += counts[slot - slots]++;
    }
    return (double)agreeing / (1 + (double)(rows.count * (rows.count - 1)) / 2);
}

/* The chance that two rows would agree in their inputs if the columns were unrelated, and the two
 * columns in which rows agree least. */
static double chance_of_agreeing(const Adviser *adviser, int finest[2])
{
    double chance = 1;
    double lowest[2] = {INFINITY, INFINITY};
    for (int field = 0; field < adviser->model->design->input_field_count; field++) {
        double own = chance_in_field(adviser, rows_part(adviser->distinct, 0, ROWS_PAIRED), field);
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
    const Field *fields = adviser->model->fields;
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
        alike += tested->inputs_met[hash_set_slot(&tested->inputs, tested->input_hashes[i]) -
                                    tested->inputs.slots];
        uint32_t met = tested->originals[hash_set_slot(&tested->wholes, tested->row_hashes[i]) -
                                         tested->wholes.slots];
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
    Span split = program->settings[setting_find("split") - setting_table].span;
    Diag *diag =
        diag_warning(adviser->diags, written_or(program, split, program->outputs.items->span),
                     "%.0f%% of the test rows repeat a training row, so the scores will "
                     "reward learning by heart",
                     100 * share);
    diag_note(diag, NO_SPAN, "line %zu of %s has the inputs and outputs of line %zu%s%s",
              frame_line(tested->frame, copy), tested->frame->name,
              frame_line(&adviser->frame, original), adviser->setup->test.path ? " of " : "",
              adviser->setup->test.path ? adviser->frame.name : "");
    if (adviser->setup->test.path)
        diag_help(diag, "remove the repeated rows from one of the files");
    else
        offer_grouping(adviser, diag, finest);
}

/* The first chunk of the test file, unless reading it would use it up. */
static Tested test_file_rows(const Adviser *adviser)
{
    const Model *model = adviser->model;
    const FrameRequest *request = &adviser->setup->test;
    FrameStream *stream = file_can_be_read_twice(request->path)
                              ? frame_stream_open(adviser->arena, model->design, model->fields,
                                                  request, adviser->unheard)
                              : NULL;
    if (!stream || !frame_stream_next(stream, adviser->unheard))
        return (Tested){0};
    return (Tested){&stream->frame, .rows = rows_in_order(adviser->arena, stream->frame.row_count)};
}

void advise_on_repeats(const Adviser *adviser)
{
    const Split *split = &adviser->setup->split;
    int finest[2] = {0};
    double chance = chance_of_agreeing(adviser, finest) *
                    (double)(split->train.count + split->validation.count);
    if (chance > most_share_by_chance)
        return;
    Tested tested = adviser->setup->test.path ? test_file_rows(adviser)
                                              : (Tested){&adviser->frame, .rows = split->test};
    if (tested.rows.count < LEAST_COPIES)
        return;
    tested.rows = rows_sample(adviser->arena, tested.rows, MOST_TEST_ROWS);
    index_tested(adviser, &tested);
    look_up_rows(adviser, &tested, split->train);
    look_up_rows(adviser, &tested, split->validation);
    judge_copies(adviser, &tested, chance, finest);
}
