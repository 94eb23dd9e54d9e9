#include "pipeline/split/groups.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    uint64_t key;
    uint32_t stratum, size;
    uint32_t number; /* in the order of first rows */
} Group;

typedef LIST(Group) Groups;

/* Missing is a value like any other, and -0 is 0. */
static uint64_t cell_bits(const Column *column, uint32_t row)
{
    if (column->type == COLUMN_CATEGORY)
        return (uint64_t)column->codes[row];
    double value = isnan(column->numbers[row]) ? NAN : column->numbers[row] + 0.0;
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

static uint64_t mix(uint64_t key, uint64_t bits)
{
    return random_bits(&(Random){key ^ bits});
}

/* A seeded hash, so it shuffles the groups too.  A collision would only keep two together. */
static uint64_t key_of(const GroupDeal *deal, uint32_t row)
{
    const Design *design = deal->design;
    uint64_t key = deal->random.state;
    for (size_t i = 0; i < design->group_columns.count; i++)
        key = mix(key, cell_bits(&deal->table->columns[design->group_columns.items[i]], row));
    return design->group_columns.count > 0 ? key : mix(key, row);
}

static Groups find_groups(Arena *arena, const GroupDeal *deal, uint32_t *group_of_row)
{
    size_t slot_count = 2 * deal->rows.count + 1;
    uint32_t *slots = ARENA_ARRAY(arena, uint32_t, slot_count); /* a group's number, plus 1 */
    Groups groups = {0};
    for (size_t i = 0; i < deal->rows.count; i++) {
        uint64_t key = key_of(deal, deal->rows.items[i]);
        size_t at = key % slot_count;
        while (slots[at] && groups.items[slots[at] - 1].key != key)
            at = (at + 1) % slot_count;
        if (!slots[at]) {
            slots[at] = (uint32_t)groups.count + 1;
            LIST_PUSH(arena, groups, (Group){key, deal->strata[i], .number = slots[at] - 1});
        }
        group_of_row[i] = slots[at] - 1;
        groups.items[slots[at] - 1].size++;
    }
    return groups;
}

static int by_stratum_and_key(const void *left, const void *right)
{
    const Group *a = left;
    const Group *b = right;
    if (a->stratum != b->stratum)
        return a->stratum < b->stratum ? -1 : 1;
    return (a->key > b->key) - (a->key < b->key);
}

/* The part that is furthest behind its share of `rows`, perhaps among those with none yet. */
static int neediest(const GroupDeal *deal, const size_t *sizes, size_t rows, bool only_empty)
{
    int chosen = 0;
    double most = -INFINITY;
    for (int part = 0; part < deal->part_count; part++) {
        double owed = deal->shares[part] * (double)rows - (double)sizes[part];
        if (deal->shares[part] > 0 && !(only_empty && sizes[part] > 0) && owed > most) {
            most = owed;
            chosen = part;
        }
    }
    return chosen;
}

static RowSet *gather_parts(Arena *arena, Arena *scratch, const GroupDeal *deal, Groups groups,
                            size_t empty_parts, const uint32_t *group_of_row)
{
    size_t *sizes = ARENA_ARRAY(scratch, size_t, deal->part_count);
    int *part_of_group = ARENA_ARRAY(scratch, int, groups.count);
    for (size_t i = 0, rows = 0; i < groups.count; i++) {
        const Group *group = &groups.items[i];
        rows += group->size;
        int part = neediest(deal, sizes, rows, groups.count - i == empty_parts);
        empty_parts -= sizes[part] == 0;
        sizes[part] += group->size;
        part_of_group[group->number] = part;
    }

    RowSet *parts = ARENA_ARRAY(arena, RowSet, deal->part_count);
    uint32_t **items = ARENA_ARRAY(scratch, uint32_t *, deal->part_count);
    for (int part = 0; part < deal->part_count; part++)
        parts[part].items = items[part] = ARENA_ARRAY(arena, uint32_t, sizes[part]);
    for (size_t i = 0; i < deal->rows.count; i++) {
        int part = part_of_group[group_of_row[i]];
        items[part][parts[part].count++] = deal->rows.items[i];
    }
    return parts;
}

RowSet *deal_groups(Arena *arena, const GroupDeal *deal, size_t *group_count)
{
    Arena *scratch = arena_new(arena);
    uint32_t *group_of_row = ARENA_ARRAY(scratch, uint32_t, deal->rows.count);
    Groups groups = find_groups(scratch, deal, group_of_row);
    size_t wanted = 0;
    for (int part = 0; part < deal->part_count; part++)
        wanted += deal->shares[part] > 0;

    RowSet *parts = NULL;
    if (groups.items && groups.count >= wanted) {
        qsort(groups.items, groups.count, sizeof *groups.items, by_stratum_and_key);
        parts = gather_parts(arena, scratch, deal, groups, wanted, group_of_row);
    }
    *group_count = groups.count;
    arena_free(scratch);
    return parts;
}
