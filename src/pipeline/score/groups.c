#include "pipeline/score/groups.h"

#include <float.h>
#include <math.h>
#include <string.h>

#include "base/render.h"
#include "data/table/dictionary.h"
#include "data/table/value.h"
#include "pipeline/score/naive.h"
#include "runtime/counts.h"

/* Each group's meters have a confusion matrix, and other tallies, for each target. */
enum { MOST_GROUPS = 100000, MOST_CELLS = 1 << 25, CELLS_OF_A_TARGET = 64 };

struct GroupIndex {
    Arena *arena;
    const RowGrouping *grouping;
    Dictionary *labels;
    LIST(size_t) row_counts;
    size_t most;
};

static const char *field_label(const void *context, Arena *scratch, const RowSource *source,
                               uint32_t row)
{
    int field = *(const int *)context;
    const CellText *texts = source->batch.columns[field].texts;
    if (texts)
        return name_tidy(scratch, name_from_cell(scratch, texts[row]));
    const Field *own = &source->schema.fields[field];
    double value = batch_value(&source->batch, field, row);
    if (own->kind == KIND_CATEGORY && value == CODE_UNSEEN)
        return "(new)";
    return isnan(value) ? "" : field_value_text(scratch, own, value, DBL_DIG);
}

const RowGrouping *grouping_by_field(Arena *arena, const RowSource *source, int field)
{
    RowGrouping grouping = {source->schema.fields[field].name, field_label,
                            .context = ARENA_COPY(arena, int, &field, 1)};
    return ARENA_COPY(arena, RowGrouping, &grouping, 1);
}

static size_t most_groups(const Model *model)
{
    size_t cells = 1;
    for (size_t i = 0; i < model->targets.count; i++) {
        size_t classes = (size_t)model->targets.items[i].classes.count;
        cells += CELLS_OF_A_TARGET + classes * classes;
    }
    return SMALLER(MOST_GROUPS, MOST_CELLS / cells);
}

static const char *series_label(const void *timeline, Arena *scratch, const RowSource *source,
                                uint32_t row)
{
    (void)source;
    return timeline_label(scratch, timeline, row);
}

const RowGrouping *grouping_by_series(Arena *arena, const Model *model, const Timeline *timeline)
{
    if (!model_forecasts(model) || timeline->series_count < 2 ||
        timeline->series_count > most_groups(model))
        return NULL;
    RowGrouping grouping = {timeline_key_names(arena, timeline), series_label, timeline, true};
    return ARENA_COPY(arena, RowGrouping, &grouping, 1);
}

GroupIndex *group_index_new(Arena *arena, const RowGrouping *grouping, const Model *model)
{
    GroupIndex index = {arena, grouping, dictionary_new(arena), .most = most_groups(model)};
    return ARENA_COPY(arena, GroupIndex, &index, 1);
}

const uint32_t *group_index_add(GroupIndex *index, Arena *scratch, const RowSource *source)
{
    const RowGrouping *grouping = index->grouping;
    uint32_t *groups = ARENA_ARRAY(scratch, uint32_t, source->rows.count);
    for (size_t i = 0; i < source->rows.count; i++) {
        const char *label =
            grouping->label(grouping->context, scratch, source, source->rows.items[i]);
        size_t group = dictionary_add(index->labels, cell_text(label));
        if (group == index->most) {
            diag_help(diag_error(source->diags, NO_SPAN,
                                 "`%s` has over %s values in %s, too many to score apart",
                                 grouping->name, count_text(scratch, index->most),
                                 source->batch.name),
                      "group by a column whose values each have many rows");
            return NULL;
        }
        if (group == index->row_counts.count)
            LIST_PUSH(index->arena, index->row_counts, 0);
        index->row_counts.items[group]++;
        groups[i] = (uint32_t)group;
    }
    return groups;
}

Meter *group_meter(GroupMeters *meters, uint32_t group)
{
    while (meters->meters.count <= group)
        LIST_PUSH(meters->arena, meters->meters,
                  meter_judged_as(meters->arena, meters->model, meters->judge));
    return meters->meters.items[group];
}

/* Other labels come after all numbers. */
static double label_value(const char *label)
{
    double number;
    return parse_plain_label(cell_text(label), &number) ? number : INFINITY;
}

static int by_label(const void *left, const void *right)
{
    const GroupScore *a = left, *b = right;
    double first = label_value(a->label), second = label_value(b->label);
    return first != second ? (first > second) - (first < second) : strcmp(a->label, b->label);
}

GroupScores group_scores(const GroupIndex *index, GroupMeters *model, GroupMeters *constant,
                         GroupMeters *linear, GroupMeters *naive)
{
    GroupScores all = {index->grouping->name, .are_series = index->grouping->is_by_series};
    for (uint32_t i = 0; i < index->row_counts.count; i++) {
        CellText label = dictionary_text(index->labels, i);
        GroupScore score = {string_copy(index->arena, label.bytes, label.length),
                            index->row_counts.items[i],
                            meter_read(group_meter(model, i)),
                            meter_read(group_meter(constant, i)),
                            linear ? meter_read(group_meter(linear, i)) : NULL,
                            naive ? naive_scores(naive->model, meter_read(group_meter(naive, i)))
                                  : NULL};
        LIST_PUSH(index->arena, all.groups, score);
    }
    if (all.groups.count > 1)
        qsort(all.groups.items, all.groups.count, sizeof *all.groups.items, by_label);
    return all;
}
