/* Each rule below either applies, or leaves the table to the next.  Without a test file its shares
 * are NaN, so no comparison with them holds. */
#include "pipeline/split/choose.h"

#include <math.h>

#include "data/open.h"
#include "pipeline/split/copies.h"
#include "pipeline/split/series.h"
#include "pipeline/split/split.h"
#include "pipeline/split/structure.h"
#include "pipeline/split/test_file.h"

static const double most = 0.5, nearly_all = 0.8; /* of a test file's rows */

typedef struct {
    Arena *arena; /* of the rule */
    Surveyor surveyor;
    TestFile test;
    SeriesFacts series;
    SplitRule rule;
} Chooser;

static ColumnList only(Arena *arena, size_t column)
{
    ColumnList list = {0};
    LIST_PUSH(arena, list, column);
    return list;
}

static bool adopt(Chooser *it, SplitRule rule)
{
    it->rule = rule;
    return true;
}

/* A rule that the test file overrides leaves that as the reason for a random split. */
static bool pass_over(Chooser *it, const char *reason)
{
    it->rule.reason = reason;
    return false;
}

static bool by_recording(Chooser *it)
{
    const SeriesFacts *series = &it->series;
    if (series->key == NO_COLUMN || series->share_calendar)
        return false;
    TimeShares shares = test_series_times(&it->test, series->key, series->clock);
    if (shares.among > most)
        return pass_over(it, "the test file's rows are mixed in among each series'");
    SplitRule rule = {SPLIT_GROUPS, only(it->arena, series->key), series->clock,
                      series->key_is_label, "each is a recording with a clock of its own"};
    if (shares.later > most) {
        rule.kind = SPLIT_ENDS;
        rule.ignores_groups = false;
        rule.reason = "the test file goes on from them";
    } else if (series->are_few) {
        rule.kind = SPLIT_ENDS;
        rule.reason = "the series are too few to hold out whole";
    }
    return adopt(it, rule);
}

static SplitRule rule_in_time(Arena *arena, RowTime time, const char *reason)
{
    SplitRule rule = {SPLIT_TIME, .clock = time.clock, .reason = reason};
    for (size_t i = 0; i < time.parts.count; i++)
        LIST_PUSH(arena, rule.groups, time.parts.items[i]);
    return rule;
}

static bool by_time(Chooser *it)
{
    RowTime time = it->series.share_calendar ? (RowTime){.clock = it->series.clock}
                                             : find_row_time(&it->surveyor);
    SplitRule rule = rule_in_time(it->arena, time, "the test file is later");
    if (time.clock == NO_COLUMN) {
        for (rule.clock = 0; it->test.paths && rule.clock < it->test.data->table->column_count;
             rule.clock++)
            if (may_be_row_time(&it->surveyor, rule.clock) &&
                test_times(&it->test, rule.clock, time.parts).later > most)
                return adopt(it, rule);
        return false;
    }
    TimeShares shares = test_times(&it->test, time.clock, time.parts);
    if (shares.among > most)
        return pass_over(it, "the test file's times are mixed in among these");
    if (!(shares.later > most))
        rule.reason = it->series.share_calendar ? "the series share that calendar"
                      : time.parts.count > 0    ? "the rows follow them"
                      : time.rows_follow        ? "the rows follow it"
                                                : "nearby dates have similar targets";
    return adopt(it, rule);
}

/* Labels can't be sorted by time, but the table's order stands in for them. */
static bool by_period(Chooser *it)
{
    size_t labels = find_period_labels(&it->surveyor);
    if (labels == NO_COLUMN)
        return false;
    if (test_known_keys(&it->test, labels) > most)
        return pass_over(it, "the test file's times are mixed in among these");
    const char *name = it->test.data->table->columns[labels].field.name;
    return adopt(it, (SplitRule){SPLIT_ORDERED,
                                 .reason = string_format(it->arena, "the rows follow `%s`", name)});
}

static bool by_key(Chooser *it)
{
    size_t key = find_key(&it->surveyor);
    if (key == NO_COLUMN)
        return false;
    double known = test_known_keys(&it->test, key);
    if (known > nearly_all)
        return pass_over(it, "the test file has the keys that these rows have");
    if (1 - known > nearly_all)
        return adopt(it, (SplitRule){SPLIT_GROUPS, only(it->arena, key), .ignores_groups = true,
                                     .reason = "the test file has new ones"});
    return adopt(it, (SplitRule){SPLIT_KEY, only(it->arena, key),
                                 .reason = isnan(known) ? "its values may or may not recur in use"
                                                        : "the test file has both kinds"});
}

static double share_of_copies(const Dataset *data)
{
    double copies = 0;
    for (size_t i = 0; i < data->rows.count; i++)
        copies += data->originals[data->rows.items[i]] != data->rows.items[i];
    return copies / (double)data->rows.count;
}

/* `ordered` asks that later rows be held out, which the table's order may not give. */
static void check_order(Chooser *it, Dataset *data, Diagnostics *diags)
{
    RowTime time = find_row_time(&it->surveyor);
    if (time.clock == NO_COLUMN)
        return;
    const Column *column = &data->table->columns[time.clock];
    RowSet sorted =
        rows_sorted(it->surveyor.arena, data->rows,
                    clock_times(it->surveyor.arena, data->table, time.clock, time.parts));
    RowSet last = rows_part(sorted, sorted.count / 2, sorted.count);
    RowSet strays = rows_without(it->surveyor.arena, last,
                                 rows_part(data->rows, sorted.count / 2, sorted.count));
    if (strays.count <= last.count / 10)
        return;
    diag_help(diag_warning(diags, data->rule_span,
                           "the rows are not in the order of `%s`, so they are split by it instead",
                           column->field.name),
              "say which column gives their order with `split = time(column)`");
    dataset_set_rule(
        it->arena, data,
        rule_in_time(it->arena, time, "the program asks for order, and the table has none"));
}

/* Count the series or keys, and those that the program's shares hold out whole to test on. */
static void count_groups(Arena *arena, const Settings *settings, Dataset *data)
{
    Split split;
    SplitShares shares = {settings->validation, settings->test, settings->train.seed};
    if (!split_rows(arena, data, data->rows, shares, &split, diagnostics_new(arena)))
        return;
    const Column *key = &data->table->columns[data->rule.groups.items[0]];
    RowSet learnt = rows_joined(arena, split.train, split.validation);
    if (data->rule.kind == SPLIT_GROUPS) /* a copy follows its original, whatever its own series */
        learnt = without_copies(arena, data, learnt);
    data->group_count = count_distinct(arena, key, data->rows);
    data->tested_groups =
        count_distinct(arena, key, rows_with_new_values(arena, key, learnt, split.test));
}

static void split_series(Chooser *it, Dataset *data, Diagnostics *diags)
{
    const Settings *settings = &it->test.own->program.settings;
    Arena *scratch = it->surveyor.arena;
    if (settings->split == SPLIT_RANDOM && data->reach >= settings->series.hop)
        diag_help(diag_warning(diags, data->rule_span,
                               "a split at random puts overlapping stretches of a series in the "
                               "training and the test rows, so the scores will flatter the model"),
                  "leave `split` out");
    if (settings->split != SPLIT_AUTO && settings->split != SPLIT_ORDERED)
        return;
    RowSet order = data->table->timeline->order;
    data->rows = rows_without(it->arena, order, rows_without(scratch, order, data->rows));
    dataset_set_rule(it->arena, data,
                     settings->split == SPLIT_AUTO
                         ? series_rule(it->arena, &it->test, diags)
                         : series_ends(it->arena, it->test.own, data->table, data->rule.reason));
    if (!it->test.paths && data->rule.kind == SPLIT_GROUPS && data->rule.groups.count == 1)
        count_groups(scratch, settings, data);
}

void split_choose(Arena *arena, const BoundProgram *own, Dataset *data, const Strings *test_paths,
                  const TableOptions *test_options, Diagnostics *diags)
{
    Arena *scratch = arena_new(arena);
    bool can_peek = test_paths && table_can_be_read_twice(test_paths);
    Chooser it = {arena,
                  {scratch, own, .data = data},
                  {scratch, can_peek ? test_paths : NULL, test_options, own, data},
                  .rule = {SPLIT_RANDOM, .reason = "the rows have no time, series or key"}};
    if (own->series) {
        split_series(&it, data, diags);
    } else if (own->program.settings.split == SPLIT_ORDERED) {
        check_order(&it, data, diags);
    } else if (own->program.settings.split == SPLIT_AUTO) {
        Schema columns = copied_columns(scratch, own, data);
        data->originals = find_originals(arena, data, &columns);
        it.series = find_series(&it.surveyor);
        (void)(by_recording(&it) || by_time(&it) || by_period(&it) || by_key(&it));
        if (data->originals && test_repeats(&it.test, &columns) > share_of_copies(data) / 2)
            data->originals = NULL;
        dataset_set_rule(arena, data, it.rule);
        if (!test_paths && (it.rule.kind == SPLIT_KEY || it.rule.kind == SPLIT_GROUPS))
            count_groups(scratch, &own->program.settings, data);
    }
    arena_free(scratch);
}
