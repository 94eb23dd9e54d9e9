/* One-of-N coding: a category, or a number that serves as one, becomes a slot.
 *
 * Numbers first become codes, by a search among the `values` seen in training.  The fitted table
 * `slots` then maps each unit's codes, after two entries for unseen and for missing. */
#include "language/stages/categories.h"

#include <stdlib.h>

#include "core/graph/arithmetic.h"
#include "language/stages/search.h"
#include "language/syntax/literal.h"

enum { ENTRY_UNSEEN, ENTRY_MISSING, FIRST_CODE_ENTRY };
enum { NO_SLOT = -1 };

static int entry_count(const Tally *tally)
{
    return FIRST_CODE_ENTRY + tally->count;
}

static size_t entry_rows(const Tally *tally, int entry)
{
    if (entry >= FIRST_CODE_ENTRY)
        return tally->rows[entry - FIRST_CODE_ENTRY];
    return entry == ENTRY_MISSING ? tally->missing_rows : 0;
}

typedef struct {
    size_t rows;
    int entry;
} Frequency;

static int commonest_first(const void *left, const void *right)
{
    const Frequency *a = left;
    const Frequency *b = right;
    return a->rows != b->rows ? (a->rows < b->rows) - (a->rows > b->rows) : a->entry - b->entry;
}

/* Give a slot to each entry that training saw, in order with missing last.  Those that the quota
 * leaves out share the last slot. */
static void assign_slots(Arena *arena, const Tally *tally, Quota quota, int *slots)
{
    int entries = entry_count(tally);
    Frequency *seen = ARENA_ARRAY(arena, Frequency, entries);
    int seen_count = 0;
    int common_count = 0;
    for (int entry = 0; entry < entries; entry++) {
        slots[entry] = NO_SLOT;
        if (entry_rows(tally, entry) > 0)
            seen[seen_count++] = (Frequency){entry_rows(tally, entry), entry};
        common_count += entry_rows(tally, entry) >= quota.least_rows;
    }
    int most = common_count < quota.most_slots ? common_count + 1 : quota.most_slots;
    if (seen_count > most) {
        qsort(seen, (size_t)seen_count, sizeof *seen, commonest_first);
        for (int i = most - 1; i < seen_count; i++)
            slots[seen[i].entry] = most - 1;
    }
    int next = 0;
    for (int i = 0; i < entries; i++) {
        int entry = (i + FIRST_CODE_ENTRY) % entries;
        if (entry_rows(tally, entry) > 0 && slots[entry] == NO_SLOT)
            slots[entry] = next++;
    }
}

static void store_values(Fit *fit, const Tally *tallies, int total)
{
    Tensor *counts = fit_store(fit, "counts", fit->input.width, 1);
    Tensor *values = fit_store(fit, "values", total > 0 ? total : 1, 1);
    for (int unit = 0, at = 0; unit < fit->input.width; unit++) {
        tensor_set(counts, unit, 0, tallies[unit].count);
        for (int i = 0; i < tallies[unit].count; i++)
            tensor_set(values, at++, 0, tallies[unit].values[i]);
    }
}

void store_slots(Fit *fit, const Call *call, const Tally *tallies, Quota quota)
{
    int width = fit->input.width;
    size_t total = 0;
    for (int unit = 0; unit < width; unit++)
        total += (size_t)entry_count(&tallies[unit]);
    if (total > MAX_SIGNAL_WIDTH)
        fit_fail(fit, call->span, "these columns have over %d levels", MAX_SIGNAL_WIDTH);
    if (fit->failed)
        return;

    if (fit->input.kind == KIND_NUMBER)
        store_values(fit, tallies, (int)total - width * FIRST_CODE_ENTRY);
    Tensor *table = fit_store(fit, "slots", (int)total, 1);
    for (int unit = 0, at = 0; unit < width; unit++) {
        int *slots = ARENA_ARRAY(fit->arena, int, entry_count(&tallies[unit]));
        assign_slots(fit->arena, &tallies[unit], quota, slots);
        for (int entry = 0; entry < entry_count(&tallies[unit]); entry++)
            tensor_set(table, at++, 0, slots[entry]);
    }
}

/* Turn numbers into categories, whose levels have no names. */
static void code_numbers(Lowering *lowering, Signal *signal)
{
    Node *x = signal->node;
    Node *values = fitted(lowering, "values", ANY_EXTENT);
    const int *counts = fitted_wholes(lowering, "counts", signal->width, 0, values->extent[0]);
    Tables tables = tables_of(values, counts, signal->width);

    Node *position = tables_search(&tables, x);
    Node *found = node_mul(node_equal(tables_entry(&tables, position), x),
                           node_less(position, tables.lengths));
    Node *unseen = node_select(found, node_number(x, 0), node_equal(x, x));
    caution_if(lowering, unseen, signal, CAUTION_UNSEEN_NUMBER);

    Levels *levels = ARENA_ARRAY(lowering->graph->arena, Levels, signal->width);
    for (int unit = 0; unit < signal->width; unit++)
        levels[unit].count = counts[unit];
    signal->levels = levels;
    signal->node =
        node_select(found, position, node_select(unseen, node_number(x, CODE_UNSEEN), x));
}

/* Turn categories into slots.  Returns the fitted table. */
static const int *look_up_slots(Lowering *lowering, Signal *signal)
{
    Arena *arena = lowering->graph->arena;
    int *lengths = ARENA_ARRAY(arena, int, signal->width);
    size_t total = 0;
    for (int unit = 0; unit < signal->width; unit++) {
        lengths[unit] = FIRST_CODE_ENTRY + signal->levels[unit].count;
        total += (size_t)lengths[unit];
    }
    if (total > MAX_SIGNAL_WIDTH) {
        lowering_fail(lowering, NO_SPAN, "the model has over %d levels", MAX_SIGNAL_WIDTH);
        return NULL;
    }
    const int *slots = fitted_wholes(lowering, "slots", (int)total, NO_SLOT, MAX_SIGNAL_WIDTH);
    Levels *sizes = ARENA_ARRAY(arena, Levels, signal->width);
    for (int unit = 0, at = 0; unit < signal->width; unit++) {
        sizes[unit].count = 1;
        for (int entry = 0; entry < lengths[unit]; entry++, at++)
            if (slots[at] >= lengths[unit])
                lowering_fail(lowering, NO_SPAN, "the model has more slots than levels");
            else if (slots[at] >= sizes[unit].count)
                sizes[unit].count = slots[at] + 1;
    }

    Node *code = signal->node;
    Node *known = node_map(OP_AT_MOST, node_number(code, 0), code, NULL);
    Node *special = node_select(node_equal(code, code), node_number(code, ENTRY_UNSEEN),
                                node_number(code, ENTRY_MISSING));
    Tables tables = tables_of(fitted(lowering, "slots", (int)total), lengths, signal->width);
    signal->node =
        tables_entry(&tables, node_select(known, node_plus(code, FIRST_CODE_ENTRY), special));
    signal->levels = sizes;
    return slots;
}

void fit_slots(Fit *fit, const Call *call)
{
    Quota quota = {(int)call_number(call, "max"), (size_t)call_number(call, "min_rows")};
    store_slots(fit, call, fit_tallies(fit), quota);
}

void code_slots(Lowering *lowering, const Call *call, Signal *signal)
{
    (void)call;
    if (signal->kind == KIND_NUMBER)
        code_numbers(lowering, signal);
    look_up_slots(lowering, signal);
}

void code_labels(Lowering *lowering, const Call *call, Signal *signal)
{
    Arena *arena = lowering->graph->arena;
    const Tensor *values = NULL;
    if (signal->kind == KIND_NUMBER) {
        values = fitted_tensor(lowering, "values", ANY_EXTENT, 1);
        code_numbers(lowering, signal);
    }
    const Levels *codes = signal->levels;
    Node *given = signal->node;
    const int *slots = look_up_slots(lowering, signal);
    if (lowering->failed)
        return;
    signal->node = node_select(node_is_nan(given), given, signal->node);

    const char **labels = ARENA_ARRAY(arena, const char *, codes->count);
    int count = 0;
    for (int code = 0; code < codes->count; code++)
        if (slots[FIRST_CODE_ENTRY + code] == count)
            labels[count++] =
                values ? number_literal(arena, tensor_get(values, code, 0)) : codes->names[code];
    if (count < 2 || count != signal->levels->count)
        lowering_fail(lowering, call->span, "the model's classes do not match its labels");
    signal->levels = ARENA_COPY(arena, Levels, (&(Levels){count, labels, codes->exact}), 1);
}

static const Stage stages[] = {
    {
        {"onehot",
         "One-hot encoding: an input for each level of a categorical column, in sorted order.  The "
         "rarest past `max`, and those with under `min_rows` rows, share the last.",
         .params = {{"max", ACCEPTS_COUNT, .fallback = "64"},
                    {"min_rows", ACCEPTS_COUNT, .fallback = "1"}}},
        IN_INPUTS,
        .tensors = SLOT_TENSORS,
        CODES_LEVELS,
        .fit = fit_slots,
        .prepare = code_slots,
    },
};

const Choices category_stages = CHOICES(stages);
