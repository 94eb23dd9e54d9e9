#include "data/files/alignment.h"

#include "data/gather/match.h"
#include "data/gather/verdict.h"

/* A file's own column comes before a folder's of the same name. */
static Strings with_partitions(Arena *arena, const Feed *file, const Partitions *partitions,
                               Strings *values)
{
    Strings names = {file->names, .count = file->width};
    const NameIndex *own =
        partitions->keys.count ? name_index_new(arena, file->names, file->width) : NULL;
    for (size_t i = 0; i < partitions->keys.count; i++) {
        if (name_index_find(own, partitions->keys.items[i]) != NAME_NOT_FOUND)
            continue;
        LIST_PUSH(arena, names, partitions->keys.items[i]);
        LIST_PUSH(arena, *values, partitions->values.items[i]);
    }
    return names;
}

void table_columns(Arena *arena, const Feed *first, const Partitions *partitions, Feed *table)
{
    Strings names = with_partitions(arena, first, partitions, &(Strings){0});
    table->names = names.items;
    table->width = names.count;
    table->used_width = names.count > first->width ? names.count : first->used_width;
    table->unnamed = ARENA_ARRAY(arena, bool, names.count);
    memcpy(table->unnamed, first->unnamed, first->width * sizeof *first->unnamed);
    table->stored_formats = NULL;
    if (first->stored_formats) {
        table->stored_formats = ARENA_ARRAY(arena, const char *, names.count);
        memcpy((void *)table->stored_formats, (const void *)first->stored_formats,
               first->width * sizeof(char *));
    }
}

/* Row names, and the columns that trailing separators make, need not be in every file. */
static bool is_incidental(const Feed *feed, size_t column)
{
    return column < feed->width && feed->unnamed[column] &&
           (feed->form.header || column >= feed->used_width);
}

/* A stream passes over the columns that it was not asked for, unless the first file lacked one. */
static bool would_matter(Arena *arena, const char *name, const FeedRequest *request)
{
    const Schema *schema = request->schema;
    if (request->is_whole)
        return true;
    const Field *last = schema->count ? &schema->fields[schema->count - 1] : NULL;
    return last && last->is_optional &&
           strcmp(name_key(arena, name), name_key(arena, last->name)) == 0;
}

static void report_difference(const Feed *table, const Feed *file, Strings absent, Strings extra,
                              Diagnostics *diags)
{
    Arena *arena = diags->arena;
    Text how = {.arena = arena};
    if (absent.count)
        text_addf(&how, "lacks the column%s %s", plural_ending(absent.count),
                  list_names(arena, absent.items, absent.count));
    if (extra.count)
        text_addf(&how, "%shas the further column%s %s", absent.count ? ", and " : "",
                  plural_ending(extra.count), list_names(arena, extra.items, extra.count));
    Diag *diag = diag_error(diags, NO_SPAN, "%s differs from %s: it %s", file->name,
                            table->files->names[0], text_string(&how));
    diag_help(
        diag,
        "the files of a table need the same columns, %s; or name only those that belong together",
        table->form.header ? "under a header in each" : "in the same order if they have no header");
}

/* Each of the table's columns' position among `names`.  A name is matched only once, and first
 * where it is the same and in the same place. */
static size_t *match_columns(Arena *arena, const Feed *table, Strings names, bool *taken)
{
    size_t *positions = ARENA_ARRAY(arena, size_t, table->width);
    for (size_t i = 0; i < table->width; i++) {
        bool stays = i < names.count && strcmp(table->names[i], names.items[i]) == 0;
        positions[i] = stays ? i : NAME_NOT_FOUND;
        if (stays)
            taken[i] = true;
    }
    const NameIndex *index = NULL;
    for (size_t i = 0; i < table->width; i++) {
        if (positions[i] != NAME_NOT_FOUND)
            continue;
        index = index ? index : name_index_new(arena, names.items, names.count);
        size_t found = name_index_find(index, table->names[i]);
        if (found != NAME_NOT_FOUND && !taken[found]) {
            positions[i] = found;
            taken[found] = true;
        }
    }
    return positions;
}

const ColumnHome *align_columns(Arena *arena, const Feed *table, const Feed *file,
                                const Partitions *partitions, const ColumnDemand *demands,
                                const FeedRequest *request, Diagnostics *diags)
{
    Strings values = {0}, absent = {0}, extra = {0};
    Strings names = with_partitions(arena, file, partitions, &values);
    bool *taken = ARENA_ARRAY(arena, bool, names.count);
    const size_t *positions = match_columns(arena, table, names, taken),
                 *twins = feed_twins(arena, file);
    ColumnHome *homes = ARENA_ARRAY(arena, ColumnHome, table->width);
    for (size_t i = 0; i < table->width; i++) {
        size_t at = positions[i];
        homes[i] = at < file->width ? (ColumnHome){at, NULL}
                   : at < names.count
                       ? (ColumnHome){NAME_NOT_FOUND, values.items[at - file->width]}
                       : (ColumnHome){NAME_NOT_FOUND, is_incidental(table, i) ? "" : NULL};
        if (demands[i].wanted && at == NAME_NOT_FOUND && !homes[i].constant)
            LIST_PUSH(arena, absent, table->names[i]);
        if (demands[i].wanted && at < file->width && twins[at] != NAME_NOT_FOUND &&
            !taken[twins[at]]) {
            ColumnSite site = {arena, file->name, file->names[at], NULL};
            problem_report(twin_problem(&site, file, at, twins[at]), NO_SPAN, diags);
            return NULL;
        }
    }
    for (size_t i = 0; i < names.count; i++)
        if (!taken[i] && !is_incidental(file, i) && would_matter(arena, names.items[i], request))
            LIST_PUSH(arena, extra, names.items[i]);
    if (absent.count == 0 && extra.count == 0)
        return homes;
    report_difference(table, file, absent, extra, diags);
    return NULL;
}
