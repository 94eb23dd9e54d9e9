#include "pipeline/split/groups.h"

#include <math.h>

#include "base/keys.h"
#include "base/sort.h"

typedef struct {
    uint64_t key;
    uint32_t stratum, size;
    uint32_t number; /* in the order of first rows */
} RowGroup;

typedef LIST(RowGroup) RowGroups;

static uint64_t mix(uint64_t key, uint64_t bits)
{
    return mix_bits(key ^ bits);
}

/* A seeded hash, so it shuffles the groups too.  A collision would only keep two together. */
static uint64_t key_of(const GroupSplit *request, uint32_t row)
{
    const Dataset *data = request->data;
    uint64_t key = request->random.state;
    for (size_t i = 0; i < data->rule.groups.count; i++)
        key = mix(key, column_bits(&data->table->columns[data->rule.groups.items[i]], row));
    return data->rule.groups.count > 0 ? key : mix(key, row);
}

static RowGroups find_groups(Arena *arena, const GroupSplit *request, uint32_t *group_of_row)
{
    KeyIndex keys = keys_new(arena, 0);
    RowGroups groups = {0};
    for (size_t i = 0; i < request->rows.count; i++) {
        uint32_t row = request->rows.items[i];
        uint64_t key = key_of(request, row);
        size_t number = request->data->rule.groups.count ? keys_add(keys, key) : i;
        if (number >= groups.count)
            LIST_PUSH(arena, groups,
                      (RowGroup){key, stratum_of(request->data, row), .number = (uint32_t)number});
        group_of_row[i] = (uint32_t)number;
        groups.items[number].size++;
    }
    return groups;
}

static int by_stratum_and_key(const void *left, const void *right)
{
    const RowGroup *a = left;
    const RowGroup *b = right;
    if (a->stratum != b->stratum)
        return a->stratum < b->stratum ? -1 : 1;
    return (a->key > b->key) - (a->key < b->key);
}

/* The part that is furthest behind its share of `rows`, perhaps among those with none yet. */
static int neediest(const GroupSplit *request, const size_t *sizes, size_t rows, bool only_empty)
{
    int chosen = 0;
    double most = -INFINITY;
    for (int part = 0; part < request->part_count; part++) {
        double owed = request->shares[part] * (double)rows - (double)sizes[part];
        if (request->shares[part] > 0 && !(only_empty && sizes[part] > 0) && owed > most) {
            most = owed;
            chosen = part;
        }
    }
    return chosen;
}

static RowSet *gather_parts(Arena *arena, Arena *scratch, const GroupSplit *request,
                            RowGroups groups, size_t empty_parts, const uint32_t *group_of_row)
{
    size_t *sizes = ARENA_ARRAY(scratch, size_t, request->part_count);
    int *part_of_group = ARENA_ARRAY(scratch, int, groups.count);
    bool *is_trained = ARENA_ARRAY(scratch, bool, request->data->stratum_count);
    int last = request->part_count - 1;
    for (size_t i = 0, rows = 0; i < groups.count; i++) {
        const RowGroup *group = &groups.items[i];
        rows += group->size;
        int part = neediest(request, sizes, rows, groups.count - i == empty_parts);
        bool is_last_of_several = i > 0 && group[-1].stratum == group->stratum &&
                                  (i + 1 == groups.count || group[1].stratum != group->stratum);
        if (request->last_part_trains && is_last_of_several && !is_trained[group->stratum] &&
            groups.count - i > empty_parts)
            part = last;
        is_trained[group->stratum] |= part == last;
        empty_parts -= sizes[part] == 0;
        sizes[part] += group->size;
        part_of_group[group->number] = part;
    }

    RowSet *parts = ARENA_ARRAY(arena, RowSet, request->part_count);
    uint32_t **items = ARENA_ARRAY(scratch, uint32_t *, request->part_count);
    for (int part = 0; part < request->part_count; part++)
        parts[part].items = items[part] = ARENA_ARRAY(arena, uint32_t, sizes[part]);
    for (size_t i = 0; i < request->rows.count; i++) {
        int part = part_of_group[group_of_row[i]];
        items[part][parts[part].count++] = request->rows.items[i];
    }
    return parts;
}

RowSet *assign_groups(Arena *arena, const GroupSplit *request, size_t *group_count)
{
    Arena *scratch = arena_new(arena);
    uint32_t *group_of_row = ARENA_ARRAY(scratch, uint32_t, request->rows.count);
    RowGroups groups = find_groups(scratch, request, group_of_row);
    size_t wanted = 0;
    for (int part = 0; part < request->part_count; part++)
        wanted += request->shares[part] > 0;

    RowSet *parts = NULL;
    if (groups.items && groups.count >= wanted) {
        sort_items(groups.items, groups.count, sizeof *groups.items, by_stratum_and_key);
        parts = gather_parts(arena, scratch, request, groups, wanted, group_of_row);
    }
    *group_count = groups.count;
    arena_free(scratch);
    return parts;
}
