/* Scores each group of rows apart, such as each region or each series. */
#ifndef NETC_SCORE_GROUPS_H
#define NETC_SCORE_GROUPS_H

#include "data/table/source.h"
#include "pipeline/score/metrics.h"

/* Says which group a row is in. */
typedef struct {
    const char *name; /* what the groups are values of, for people */
    /* The label of one of the source's rows at hand, which may be made in `scratch`. */
    const char *(*label)(const void *context, Arena *scratch, const RowSource *source,
                         uint32_t row);
    const void *context;
    bool is_by_series;
} RowGrouping;

/* By the values of one of a source's fields.  Gaps have the label "". */
const RowGrouping *grouping_by_field(Arena *arena, const RowSource *source, int field);

/* By the series of a forecast's timeline.  NULL for any other model, for one series, and for more
 * than can be scored apart. */
const RowGrouping *grouping_by_series(Arena *arena, const Model *model, const Timeline *timeline);

/* Numbers the groups in the order in which they are met. */
typedef struct GroupIndex GroupIndex;

GroupIndex *group_index_new(Arena *arena, const RowGrouping *grouping, const Model *model);

/* The group of each of the source's rows at hand.  NULL, with an error, once there are too many. */
const uint32_t *group_index_add(GroupIndex *index, Arena *scratch, const RowSource *source);

/* A meter for each group.  Start one with its first three fields. */
typedef struct {
    Arena *arena;
    const Model *model, *judge;
    LIST(Meter *) meters;
} GroupMeters;

Meter *group_meter(GroupMeters *meters, uint32_t group);

typedef struct {
    const char *label;
    size_t row_count;
    Metrics *model, *constant, *linear, *naive; /* as in Scores */
} GroupScore;

typedef struct {
    const char *name;        /* the grouping's; NULL if there was none */
    LIST(GroupScore) groups; /* in the order of their labels, numbers by their values */
    bool are_series;
} GroupScores;

/* `linear` and `naive` may be NULL. */
GroupScores group_scores(const GroupIndex *index, GroupMeters *model, GroupMeters *constant,
                         GroupMeters *linear, GroupMeters *naive);

#endif
