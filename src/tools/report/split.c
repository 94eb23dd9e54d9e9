/* Says how the rows were split, and why. */
#include "tools/report/results.h"
#include "tools/report/sections.h"

static const struct {
    const char *name;  /* in JSON */
    const char *words; /* which its columns follow */
} kinds[] = {
    [SPLIT_RANDOM] = {"random", "rows at random"},
    [SPLIT_ORDERED] = {"ordered", "the last rows"},
    [SPLIT_GROUPS] = {"by", "whole groups by "},
    [SPLIT_TIME] = {"time", "the latest rows by "},
    [SPLIT_ENDS] = {"ends", "the latest rows of each "},
    [SPLIT_KEY] = {"key", "both new and known values of "},
};

static Strings column_names(Arena *arena, const Dataset *data)
{
    const SplitRule *rule = &data->rule;
    Strings names = {0};
    if (rule->kind == SPLIT_TIME)
        LIST_PUSH(arena, names, data->table->columns[rule->clock].field.name);
    for (size_t i = 0; i < rule->groups.count; i++)
        LIST_PUSH(arena, names, data->table->columns[rule->groups.items[i]].field.name);
    return names;
}

const char *split_words(Arena *arena, const Dataset *data)
{
    Text text = {.arena = arena};
    text_addf(&text, "%s", kinds[data->rule.kind].words);
    Strings names = column_names(arena, data);
    for (size_t i = 0; i < names.count; i++)
        text_addf(&text, "%s`%s`", list_separator(i, names.count), names.items[i]);
    text_addf(&text, ", since %s", data->rule.reason);
    if (data->originals)
        text_add(&text, splits_in_time(&data->rule) ? "; copies of earlier rows are not scored"
                                                    : "; duplicate rows stay together");
    if (data->tested_groups > 0)
        text_addf(&text,
                  data->rule.kind == SPLIT_KEY
                      ? "; a run's score on new ones rests on %zu of the %zu"
                      : "; a run's score rests on %zu of the %zu series",
                  data->tested_groups, data->group_count);
    return text_string(&text);
}

void add_split(const Report *report, const Dataset *data)
{
    text_addf(report->text, "Held out %s\n",
              string_escaped(report->arena, split_words(report->arena, data)));
}

void draw_split(const Report *report, const Dataset *data)
{
    page_element(report->page, "p", "Held out %s.", split_words(report->arena, data));
}

json_t *with_split(Arena *arena, json_t *result, const Dataset *data)
{
    json_t *columns = json_array();
    Strings names = column_names(arena, data);
    for (size_t i = 0; i < names.count; i++)
        json_push(columns, json_string(names.items[i]));
    json_put(result, "split",
             json_pack("{ss so ss sb}", "kind", kinds[data->rule.kind].name, "columns", columns,
                       "reason", data->rule.reason, "copies", data->originals != NULL));
    return result;
}

const char *key_kind_name(KeyKind kind)
{
    return kind == KEYS_NEW ? "new" : "known";
}

const char *key_kind_words(Arena *arena, const Dataset *data, KeyKind kind)
{
    return string_format(arena, "with a %s `%s`", key_kind_name(kind),
                         data->table->columns[data->rule.groups.items[0]].field.name);
}
